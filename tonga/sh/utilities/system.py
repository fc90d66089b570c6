"""Whether the program that would run is the one that the shortcuts imitate."""

import os
import stat
import sys

from .interface import Surroundings

FOLDERS = ("/usr/bin/", "/bin/")

# A GNU program holds its package's name as a C string, for --version.
_PACKAGES = {"cmp": b"GNU diffutils\0", "diff": b"GNU diffutils\0", "grep": b"GNU grep\0"}
_COREUTILS = b"GNU coreutils\0"
# Anything larger is many programs in one, which may well mention GNU in its help.
_MAX_PROGRAM_BYTES = 1 << 20

_ALTERING_VARIABLES = (
    "POSIXLY_CORRECT",
    "_POSIX2_VERSION",
    "LD_PRELOAD",
    "LD_AUDIT",
    "LD_DEBUG",
    "LD_TRACE_LOADED_OBJECTS",
)

_verdicts: dict[tuple[str, int, int], bool] = {}


def is_gnu_program(name: str, path: str) -> bool:
    if sys.platform != "linux" or path.removesuffix(name) not in FOLDERS:
        return False
    try:
        st = os.lstat(path)
        # Keyed by the file's identity, since a suite may install its own build mid-run.
        key = (name, st.st_ino, st.st_ctime_ns)
        if key not in _verdicts:
            _verdicts[key] = _names_package(path, st, _PACKAGES.get(name, _COREUTILS))
    except OSError:
        return False
    return _verdicts[key]


def _names_package(path: str, st: os.stat_result, package: bytes) -> bool:
    if not stat.S_ISREG(st.st_mode) or st.st_size > _MAX_PROGRAM_BYTES:
        return False
    with open(path, "rb", buffering=0) as file:
        image = file.read()
    # From the end, because the strings follow the code.
    return image.startswith(b"\x7fELF") and image.rfind(package) >= 0


def is_altered(around: Surroundings) -> bool:
    """Whether the environment changes how the programs read arguments, or what code they load."""
    for name in _ALTERING_VARIABLES:
        if around.getenv(name) is not None:
            return True
    # Many machines set this for every process, so it counts only if it replaces the C library.
    folders = around.getenv("LD_LIBRARY_PATH")
    if not folders:
        return False
    return any(os.access(f"{folder or '.'}/libc.so.6", os.F_OK) for folder in folders.split(":"))
