"""Signals as messages name them, and as an exception."""

import signal


class Interrupted(BaseException):
    """A signal has asked tonga to stop."""

    def __init__(self, number: int) -> None:
        self.number = number


def signal_name(number: int) -> str:
    return signal.Signals(number).name if number in list(signal.Signals) else f"signal {number}"
