"""Lets a VM in the C locale read the paths and arguments that it is started with."""

from collections.abc import Mapping

_NAMES = ("LC_ALL", "LC_CTYPE", "LANG")


def reading_utf8(environment: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
    """The environment with UTF-8 for its characters, if the C locale is only the caller's.

    A suite that chose that locale is testing it, and must not pass in another.
    """
    name = next((name for name in _NAMES if environment.get(name)), "LC_CTYPE")
    if environment.get(name, "") not in ("", "C", "POSIX") or settings.get(name):
        return dict(environment)
    return {**environment, "LC_ALL" if name == "LC_ALL" else "LC_CTYPE": "C.UTF-8"}
