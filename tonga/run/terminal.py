"""Talks to the person who started tonga: prompts on standard error, answers on standard input."""

import os
import select
import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import FrameType

from tonga.model import UserError
from tonga.sh.environment import write_all

_LONGEST_TYPED = 4094
"""Linux's terminals silently drop what is typed after 4,095 bytes."""
_LONGEST_PIPED = 100_000
_LEAVING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP)


def is_attended() -> bool:
    """Whether someone would see a question, and could answer it."""
    if not (os.isatty(0) and os.isatty(2)):
        return False
    try:
        # A background job that reads would be stopped.
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return True


def show(text: str) -> None:
    safe = "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
    with suppress(OSError):
        write_all(2, safe.encode())


def prompt(text: str, hidden: bool) -> str | None:
    """One line, or None at the end of the input."""
    typed, line = os.isatty(0), None
    try:
        with _without_echo() if hidden and typed else nullcontext():
            show(text)
            line = _read_line(_LONGEST_TYPED if typed else _LONGEST_PIPED)
    finally:
        if line is None or hidden or not typed:
            show("\n")
    return line


def _read_line(limit: int) -> str | None:
    """Byte by byte, so that nothing is taken from whoever reads next."""
    line = bytearray()
    while not line.endswith(b"\n") and len(line) <= limit + 1 and (byte := _read_byte()):
        line += byte
    if len(line) > limit + 1:
        raise UserError(f"an answer is longer than the limit of {limit:,} bytes: give it with -D")
    if b"\0" in line:
        raise UserError("the answers have NUL bytes, as UTF-16 does: give them as UTF-8 text")
    text = line.decode("utf-8-sig", "surrogateescape")
    return text.removesuffix("\n").removesuffix("\r") if line else None


def _read_byte() -> bytes:
    select.select([0], [], [])
    try:
        return os.read(0, 1)
    except OSError:
        return b""  # The terminal has gone, or the input isn't open for reading.


@contextmanager
def _without_echo() -> Iterator[None]:
    """Unlike getpass, it restores the terminal also for a signal that kills or suspends."""
    import termios

    usual, quiet = termios.tcgetattr(0), termios.tcgetattr(0)
    quiet[3] &= ~(termios.ECHO | termios.ECHONL)

    def switch(to: "termios._AttrReturn", when: int = termios.TCSANOW) -> None:
        with suppress(termios.error):
            termios.tcsetattr(0, when, to)

    def pass_on(number: int, frame: FrameType | None) -> None:
        # Flushed, or the shell would show the part of the secret that was typed.
        switch(usual, termios.TCSAFLUSH)
        signal.signal(number, handlers[number])
        signal.raise_signal(number)
        signal.signal(number, pass_on)
        switch(quiet)

    handlers = {int(number): signal.getsignal(number) for number in _LEAVING}
    try:
        for number in handlers:
            signal.signal(number, pass_on)
        switch(quiet)
        yield
    finally:
        switch(usual)
        for number, handler in handlers.items():
            signal.signal(number, handler)
