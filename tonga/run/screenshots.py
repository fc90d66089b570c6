"""Pictures of the display that a test has from its fixture, and never of any other."""

import os
import time

from tonga.run.framebuffer import Frame, read_frame

_CLOSING = ".closing"
"""Beside the framebuffer: the screen at each of these moments, when a window last closed."""
_MOMENTS = (", just before a window closed", ", as a window closed")
_RECENT_SECONDS = 1.0
_SETTLING_SECONDS = 0.02
_SETTLING_TRIES = 5


class Screenshot:
    """Taken at once, and encoded only if it turns out to be wanted."""

    def __init__(self, framebuffer: str, since: float) -> None:
        """A window that closed before `since` is no part of the story."""
        self.problem = ""
        self._frames: dict[Frame, str] = {}
        try:
            self._take(framebuffer, since)
        except (OSError, ValueError) as problem:
            self.problem = f"no screenshot could be taken from {framebuffer}: {problem}"

    def _take(self, framebuffer: str, since: float) -> None:
        now = _settled(framebuffer)
        # Beside windows that are still up, one that closed matters only if it has just done so.
        if not now.is_blank:
            since = max(since, time.time() - _RECENT_SECONDS)
        closing = framebuffer + _CLOSING
        if os.path.exists(closing) and os.path.getmtime(closing) >= since:
            with open(closing, "rb") as file:
                for moment in _MOMENTS:
                    if not (frame := read_frame(file)).is_blank:
                        self._frames[frame] = moment
        if not (self._frames and now.is_blank):
            self._frames[now] = ""

    def images(self, name: str) -> list[tuple[str, bytes]]:
        """Each with a file name."""
        return [(f"{name}{when}.png", frame.png()) for frame, when in self._frames.items()]


def _current(framebuffer: str) -> Frame:
    with open(framebuffer, "rb") as file:
        return read_frame(file)


def _settled(framebuffer: str) -> Frame:
    """Gives a program that is in the middle of drawing a moment to finish."""
    frame = _current(framebuffer)
    for _ in range(_SETTLING_TRIES):
        time.sleep(_SETTLING_SECONDS)
        earlier, frame = frame, _current(framebuffer)
        if frame == earlier:
            break
    return frame
