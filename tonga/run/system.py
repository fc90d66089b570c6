"""The calls that only Linux has."""

import os
import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

ADOPTS_ORPHANS = sys.platform == "linux"
"""Elsewhere, only a test's process group is cleaned up, and leaks go unrecorded."""

CAN_KEEP_A_CHILD = sys.platform == "linux"
"""Whether a child can be kept out of the way of "has every child ended?"."""

OWN_THREADS_CHILDREN = 0x20000000 if CAN_KEEP_A_CHILD else 0
"""__WNOTHREAD, a flag for waiting. Orphans become children of the main thread."""

_PR_SET_CHILD_SUBREAPER = 36
_RESOURCE_COUNT = 16
_STACK_BYTES = 64 * 2**20


def start_from_thread(start: Callable[[], int]) -> int:
    """Start a child from a thread that then only waits, so that OWN_THREADS_CHILDREN skips it."""
    import threading
    from queue import SimpleQueue

    outcome: SimpleQueue[int | OSError] = SimpleQueue()

    def parent() -> None:
        try:
            pid = start()
        except OSError as problem:
            outcome.put(problem)
            return
        outcome.put(pid)
        with suppress(ChildProcessError):
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)

    # A fork lives on this stack.
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=parent, daemon=True).start()
    pid = outcome.get()
    if isinstance(pid, OSError):
        raise pid
    return pid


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


def returncode_of_zombie(pid: int) -> int:
    """How a process ended, read without being its parent. 0 if that can't be known."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return os.waitstatus_to_exitcode(int(file.read().rpartition(b")")[2].split()[49]))
    except (OSError, ValueError, IndexError):
        return 0


def usage_so_far(pid: int) -> tuple[float, int]:
    """The CPU seconds and peak bytes of a process that goes on."""
    try:
        with open(f"/proc/{pid}/status", "rb", buffering=0) as file:
            peak = int(file.read(4096).partition(b"VmHWM:")[2].split()[0])
        # The clock that clock_getcpuclockid would give.
        return time.clock_gettime(~pid << 3 | 2), peak_bytes(peak)
    except (OSError, IndexError):
        return 0.0, 0


def take_parents_input() -> None:
    with suppress(OSError), open(f"/proc/{os.getppid()}/fd/0", "rb") as file:
        os.dup2(file.fileno(), 0)


def inheritable_attributes() -> tuple[object, ...]:
    """What another program can change in this process, as renice, prlimit and taskset do."""
    limits = [resource.getrlimit(which) for which in range(_RESOURCE_COUNT)]
    return limits, os.getpriority(os.PRIO_PROCESS, 0), os.sched_getaffinity(0)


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
