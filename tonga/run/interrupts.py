"""Turns INT, TERM and HUP into an orderly end of the run, and TSTP into a pause."""

import os
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from time import monotonic
from types import FrameType

from tonga.signals import Interrupted

_ECHO_SECONDS = 0.05
"""`timeout` and other wrappers deliver one signal twice: to this process, and to its group."""


class Interrupts:
    """Until `defer` a signal raises Interrupted. Then it is only noted, and wakes `wakeup`."""

    def __init__(self) -> None:
        self.received: list[int] = []
        self.wakeup, self._wake = os.pipe()
        self._deferred = False
        self._received_at = 0.0
        self.on_repeat: Callable[[], None] = lambda: None
        self.pause: Callable[[], AbstractContextManager[None]] = nullcontext
        """Holds the rest of the run still while Ctrl-Z has stopped this process."""
        os.set_blocking(self._wake, False)
        signal.set_wakeup_fd(self._wake, warn_on_full_buffer=False)
        # Handled so that a worker's death or stop wakes the dispatcher. And if the caller
        # ignored it, no child's status could be read.
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            numbers.append(signal.SIGHUP)
        for number in numbers:
            signal.signal(number, self._receive)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [*numbers, signal.SIGCHLD])
        if signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL:
            signal.signal(signal.SIGTSTP, self._suspend)

    def defer(self) -> None:
        self._deferred = True

    def check(self) -> None:
        """For a long wait: Python drops an exception that is raised in a finalizer."""
        if self.received:
            raise Interrupted(self.received[0])

    def _suspend(self, number: int, frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_IGN)
        try:
            with self.pause():
                # By the signal's default effect, which is none if no shell could continue it.
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)
                signal.signal(number, signal.SIG_IGN)
        finally:
            signal.signal(number, self._suspend)

    def _receive(self, number: int, frame: FrameType | None) -> None:
        if self.received[-1:] == [number] and monotonic() < self._received_at + _ECHO_SECONDS:
            return
        self.received.append(number)
        self._received_at = monotonic()
        if not self._deferred:
            self._deferred = True
            raise Interrupted(number)
        if len(self.received) > 1:
            self.on_repeat()
