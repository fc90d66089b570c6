"""The clock of timeouts and durations, which stands still while Ctrl-Z has stopped the run."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_paused_seconds = memoryview(mmap.mmap(-1, 8)).cast("d")
"""Shared with every fork of this process."""


def now() -> float:
    return monotonic() - _paused_seconds[0]


@contextmanager
def paused() -> Iterator[None]:
    """Every other process that reads the clock must be stopped meanwhile."""
    began = monotonic()
    try:
        yield
    finally:
        _paused_seconds[0] += monotonic() - began
