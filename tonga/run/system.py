"""The calls that only Linux has."""

import os
import sys
from functools import cache

ADOPTS_ORPHANS = sys.platform == "linux"
"""Elsewhere, only a test's process group is cleaned up, and leaks go unrecorded."""

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Make this process the parent of every descendant whose own parent ends."""
    if ADOPTS_ORPHANS:
        import ctypes

        if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
            raise OSError(ctypes.get_errno(), "can't become a child subreaper")


def private_file(folder: str) -> tuple[int, str]:
    """A scratch file, and a path by which this process's descendants can open it."""
    if sys.platform == "linux":
        fd = os.memfd_create("tonga")
        return fd, f"/proc/{os.getpid()}/fd/{fd}"
    import tempfile

    return tempfile.mkstemp(dir=folder, prefix=".")


def peak_bytes(maximum_resident_size: int) -> int:
    return maximum_resident_size * (1 if sys.platform == "darwin" else 1024)


@cache
def usable_cpus() -> int:
    """The CPUs that this process may use, within its container's quota."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    count = len(os.sched_getaffinity(0))
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return count
    return max(1, min(count, -(-quota // period)))
