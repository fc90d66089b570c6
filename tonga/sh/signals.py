"""Traps: which signals the script catches or ignores, and which have arrived."""

import signal
from functools import cache
from types import FrameType

from tonga.sh.errors import Interrupted
from tonga.sh.stopping import Stop, StopRequest
from tonga.sh.syntax.nodes import Place

EXIT = 0
WRITE_SIGNALS = (signal.SIGPIPE, signal.SIGXFSZ)
"""Raised by a write that fails. Python ignores both from its start."""

KEYBOARD_SIGNALS = (signal.SIGINT, signal.SIGQUIT)
_UNCATCHABLE = (EXIT, signal.SIGKILL, signal.SIGSTOP)
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGCONT)
"""Those that come with a StopRequest. The second reaches a script that ignores the first."""


@cache
def _names() -> dict[int, str]:
    names = {EXIT: "EXIT"} | {each.value: each.name.removeprefix("SIG") for each in signal.Signals}
    real_time = [number for number, name in names.items() if name in ("RTMIN", "RTMAX")]
    low, high = min(real_time, default=0), max(real_time, default=0)
    for number in range(low + 1, high):
        above, below = number - low, high - number
        names[number] = f"RTMIN+{above}" if above <= below else f"RTMAX-{below}"
    return names


def signal_name(number: int) -> str:
    """The name without `SIG`, or the number if there is none."""
    return _names().get(number, str(number))


def signal_number(text: str) -> int | None:
    """The signal that a number or a name stands for; 0 is EXIT."""
    if text == "EXIT":
        return EXIT
    if text.isascii() and text.isdigit():
        return int(text) if len(text) < 4 and int(text) < signal.NSIG else None
    return next((number for number, name in _names().items() if name == text.upper()), None)


@cache
def _not_ignored() -> tuple[int, ...]:
    """For this process, until it next ignores one."""
    others = signal.valid_signals().difference(WRITE_SIGNALS)
    return tuple(int(n) for n in others if signal.getsignal(n) != signal.SIG_IGN)


class Traps:
    def __init__(self) -> None:
        self.actions: dict[int, str] = {}
        """An empty action ignores the signal."""
        self.origins: dict[int, Place] = {}
        """Where each action was set: the place that its commands are said to be at."""
        self.inherited: dict[int, str] | None = None
        """What `trap` lists in a subshell that has not yet set any."""
        self.pending: list[int] = []
        self.interruptible = False
        self.status_before: int | None = None
        """While an action runs, `$?` from before it."""
        self.stop_request: StopRequest | None = None
        self._is_stopping = False
        self._awaits_stop = False
        """Whether the stop signals are caught for the sake of an EXIT trap."""

    def set(self, number: int, action: str | None, origin: Place) -> None:
        """Catch or ignore a signal, or with None give it its default effect."""
        self.inherited = None
        if number not in _UNCATCHABLE:
            _not_ignored.cache_clear()
            if self._was_ignored_on_entry(number):
                return
            try:
                signal.signal(number, self._handler(number, action))
            except OSError:
                return  # The C library keeps some numbers for itself.
        if action is None:
            self.actions.pop(number, None)
        else:
            self.actions[number], self.origins[number] = action, origin
        if self.stop_request and (number == EXIT or (self._awaits_stop and action is None)):
            self._await_stop(bool(self.actions.get(EXIT)))

    def _await_stop(self, wanted: bool) -> None:
        self._awaits_stop = wanted
        for number in _STOP_SIGNALS:
            if number not in self.actions and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._note if wanted else signal.SIG_DFL)

    def drop(self, origin: Place) -> None:
        """Give every signal that the script has touched its default effect again."""
        for number in list(self.actions):
            self.set(number, None, origin)
        if self._awaits_stop:
            self._await_stop(False)

    def caught(self) -> list[int]:
        """The signals that the script has an action for."""
        return [n for n, action in self.actions.items() if action and n not in _UNCATCHABLE]

    def handled(self) -> list[int]:
        """The signals that have a handler in this process."""
        for_stop = [n for n in _STOP_SIGNALS if self._awaits_stop and n not in self.actions]
        return self.caught() + for_stop

    def enter_subshell(self) -> None:
        if self._awaits_stop:
            self._await_stop(False)
        if not self.actions:
            return
        for number in self.caught():
            signal.signal(number, signal.SIG_DFL)
        self.inherited = self.inherited or self.actions
        self.actions = {number: "" for number, action in self.actions.items() if not action}
        self.pending.clear()
        self.status_before = None

    def ignore_keyboard(self) -> None:
        """A background job does not get the terminal's signals."""
        _not_ignored.cache_clear()
        for number in KEYBOARD_SIGNALS:
            signal.signal(number, signal.SIG_IGN)

    def defaults_for_programs(self) -> list[int]:
        return [number for number in WRITE_SIGNALS if self.actions.get(number) != ""]

    def all_defaults_for_programs(self) -> tuple[int, ...]:
        """Naming them all spares posix_spawn a system call to ask about each."""
        return (*_not_ignored(), *self.defaults_for_programs())

    def _was_ignored_on_entry(self, number: int) -> bool:
        if number in self.actions or number in WRITE_SIGNALS:
            return False
        return signal.getsignal(number) == signal.SIG_IGN

    def _handler(self, number: int, action: str | None) -> "signal._HANDLER":
        if action:
            return self._note
        # Ignoring SIGCHLD would make the kernel discard the statuses of commands.
        return signal.SIG_DFL if action is None or number == signal.SIGCHLD else signal.SIG_IGN

    def _note(self, number: int, frame: FrameType | None) -> None:
        if self._awaits_stop and number in _STOP_SIGNALS and self._answer_stop(number):
            return
        if number not in self.pending:
            self.pending.append(number)
        if self.interruptible and number != signal.SIGCHLD:
            self.interruptible = False
            raise Interrupted(number)

    def _answer_stop(self, number: int) -> bool:
        """Whether the signal is dealt with. Raises Stop, unless the script is ending already."""
        assert self.stop_request is not None
        if self.stop_request.take_up():
            if self.actions.get(EXIT) and not self._is_stopping:
                self._is_stopping = True
                raise Stop
            return True
        if number == signal.SIGTERM and number not in self.actions:
            # As in dash, a TERM from anyone else ends the script without its EXIT trap.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        return number not in self.actions
