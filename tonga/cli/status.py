"""The exit statuses."""

ALL_WELL = 0
TESTS_FAILED = 1
WRONG_CALL = 2
NOTHING_SELECTED = 3
OWN_FAULT = 4
STOPPED_BY_SIGNAL = 128
"""Plus the signal's number."""


class OwnFault(Exception):
    """tonga can't go on, through no fault of the tests: a full disk, say."""
