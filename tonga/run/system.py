"""The calls that only some systems, or some builds of Python, have.

Each is chosen by whether it is there, never by the platform's name: conda's Python for Linux
lacks several that Debian's has.
"""

import fcntl
import os
import resource
import signal
import struct
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from operator import call
from typing import Any

OWN_THREADS_CHILDREN = 0x20000000
"""__WNOTHREAD, a flag for waiting. Orphans become children of the main thread."""

_PR_SET_CHILD_SUBREAPER = 36
_FS_IOC_GETFLAGS = 0x80086601
_IOPRIO_GET = {"x86_64": 252, "aarch64": 31, "riscv64": 31, "loongarch64": 31, "i386": 290}
_IOPRIO_GET |= {"arm": 315, "powerpc64le": 274, "s390x": 283}
"""The system call's number, since no C library has a function for it."""
_RESOURCES = {getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")}
_STACK_BYTES = 64 * 2**20
_CGROUPS = "/sys/fs/cgroup"


@cache
def _linux_libc() -> Any:
    """The C library, if Python can call it and it is Linux's."""
    try:
        import ctypes
    except ImportError:
        return None
    libc = ctypes.CDLL(None)
    return libc if hasattr(libc, "prctl") else None


@cache
def _has_proc() -> bool:
    """Whether a process can open another's descriptors by their names in /proc."""
    return os.path.isdir(f"/proc/{os.getpid()}/fd")


def adopt_orphans() -> bool:
    """Become the parent of every descendant whose own parent ends. Says whether that worked."""
    libc = _linux_libc()
    return libc is not None and libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0


def child_signals() -> int:
    """A descriptor that has something to read after each SIGCHLD, which must be blocked so far."""
    # Linux's signalfd spares each test a handler's run and three system calls.
    if hasattr(libc := _linux_libc(), "signalfd"):
        mask = (1 << signal.SIGCHLD - 1).to_bytes(struct.calcsize("L"), sys.byteorder)
        if (fd := int(libc.signalfd(-1, mask.ljust(128, b"\0"), os.O_CLOEXEC))) >= 0:
            return fd
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda number, frame: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
    return reader


def can_keep_children() -> bool:
    """Whether `start_from_thread` works, and such a child can reach its parent's pipes."""
    return _linux_libc() is not None and hasattr(os, "waitid") and _has_proc()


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

    # A forked child keeps running on this thread's stack, which needs room for nested scripts.
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=parent, daemon=True).start()
    pid = outcome.get()
    if isinstance(pid, OSError):
        raise pid
    return pid


@cache
def can_spawn_sessions() -> bool:
    try:
        with suppress(OSError):
            os.waitpid(os.posix_spawn("", ["probe"], {}, setsid=True), 0)
    except NotImplementedError:
        return False
    return True


class Tether:
    """Has the kernel kill a process group when this process ends, even by KILL.

    When either end of a pipe closes, the owner of the other end gets a signal of our choice.
    """

    def __init__(self) -> None:
        self._ends = os.pipe() if hasattr(fcntl, "F_SETSIG") else ()
        for fd in self._ends:
            fcntl.fcntl(fd, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(fd, fcntl.F_SETFL, os.O_ASYNC)

    def tie(self, leader: int) -> None:
        try:
            for fd in self._ends:
                fcntl.fcntl(fd, fcntl.F_SETOWN, -leader)
        except ProcessLookupError:
            pass


def open_descriptors() -> list[int]:
    """Every open descriptor, and perhaps some closed ones."""
    for folder in ("/proc/self/fd", "/dev/fd"):
        with suppress(OSError):
            listed = list(map(int, os.listdir(folder)))
            # A real listing has its own descriptor too. FreeBSD's /dev/fd is just 0, 1 and 2.
            if max(listed, default=0) > 2:
                return listed
    return list(range(min(os.sysconf("SC_OPEN_MAX") % 2**31, 2**16)))


def enlarge_pipe(fd: int, size: int) -> None:
    if hasattr(fcntl, "F_SETPIPE_SZ"):
        with suppress(OSError):
            fcntl.fcntl(fd, fcntl.F_SETPIPE_SZ, size)


def private_file(folder: str) -> tuple[int, str]:
    """A scratch file, and a path by which this run's other processes can open it."""
    if _has_proc() and hasattr(os, "memfd_create"):
        with suppress(OSError):
            fd = os.memfd_create("tonga", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
            return fd, f"/proc/{os.getpid()}/fd/{fd}"
    path = f"{folder}/.{os.urandom(8).hex()}"
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600), path


def close_private_file(fd: int, path: str, limit: int) -> None:
    """A process that still has the file can go on writing: in memory, only up to the limit."""
    if not path.startswith("/proc/"):
        with suppress(FileNotFoundError):
            os.unlink(path)
    elif resource.getrlimit(resource.RLIMIT_FSIZE)[0] == resource.RLIM_INFINITY:
        # The file stays sparse, so its new size takes no memory.
        with suppress(PermissionError):
            os.ftruncate(fd, limit)
        fcntl.fcntl(fd, fcntl.F_SETFL, 0)
        _seal(fd)
    os.close(fd)


def stop_growth(path: str) -> None:
    """Make every further write at a private file's end fail, if it is in memory."""
    with suppress(OSError), open(path, "r+b", buffering=0) as file:
        _seal(file.fileno())


def _seal(fd: int) -> None:
    if hasattr(fcntl, "F_ADD_SEALS"):
        fcntl.fcntl(fd, fcntl.F_ADD_SEALS, fcntl.F_SEAL_GROW)


def extended_attributes(fd: int) -> tuple[object, ...]:
    """What a folder passes on to new files beyond its mode: ACLs, labels and chattr's flags."""
    if not hasattr(os, "listxattr"):
        return ()
    try:
        values = [(name, os.getxattr(fd, name)) for name in os.listxattr(fd)]
    except OSError:
        values = []
    try:
        return values, fcntl.ioctl(fd, _FS_IOC_GETFLAGS, bytes(8))
    except OSError:
        return (values,)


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


class Inheritance:
    """All that another program can change in this process, and so in its later children."""

    def __init__(self, may_hold_descriptors: bool) -> None:
        """A held descriptor is quicker, but a script that runs in this process would see it."""
        self._queries = _priority_queries(os.getpid(), may_hold_descriptors)
        self._queries += [partial(resource.getrlimit, each) for each in _RESOURCES]
        self._as_born = list(map(call, self._queries))

    def has_changed(self) -> bool:
        return list(map(call, self._queries)) != self._as_born


def priorities(pid: int) -> list[object]:
    """What renice, ionice, chrt, taskset and choom change in a process, and children inherit."""
    found: list[object] = []
    with suppress(OSError):
        found += map(call, _priority_queries(pid, may_hold_descriptors=False))
    return found


def _priority_queries(pid: int, may_hold_descriptors: bool) -> list[Callable[[], object]]:
    queries: list[Callable[[], object]] = [partial(os.getpriority, os.PRIO_PROCESS, pid)]
    for name in ("sched_getaffinity", "sched_getscheduler"):
        if hasattr(os, name):
            queries.append(partial(getattr(os, name), pid))
    if number := _ioprio_get():
        queries.append(partial(_linux_libc().syscall, number, 1, pid))
    if os.path.exists(path := f"/proc/{pid}/oom_score_adj"):
        if may_hold_descriptors:
            queries.append(partial(os.pread, os.open(path, os.O_RDONLY), 16, 0))
        else:
            queries.append(partial(_content, path))
    return queries


@cache
def _ioprio_get() -> int | None:
    # Python's own architecture, since uname gives the kernel's to a 32-bit program too.
    architecture = getattr(sys.implementation, "_multiarch", "").partition("-")[0]
    return _IOPRIO_GET.get(architecture) if _linux_libc() else None


def peak_bytes(maximum_resident_size: int) -> int:
    return maximum_resident_size * (1 if sys.platform == "darwin" else 1024)


@cache
def usable_cpus() -> int:
    """The CPUs that this process may use, within its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([count or 1, *_cpu_quotas()])


def _cpu_quotas() -> Iterator[int]:
    for folder, names in _cpu_cgroups():
        with suppress(OSError, ValueError):
            quota, period = map(int, b" ".join(_content(f"{folder}/{n}") for n in names).split())
            if quota > 0 and period > 0:
                yield -(-quota // period)


def _cpu_cgroups() -> Iterator[tuple[str, tuple[str, ...]]]:
    """This process's cgroups and those above them, with the files that hold quota and period."""
    with suppress(OSError, ValueError), open("/proc/self/cgroup", "rb") as file:
        for line in file:
            _, controllers, path = os.fsdecode(line.rstrip(b"\n")).split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            top = f"{_CGROUPS}/cpu" if controllers else _CGROUPS
            names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            # A container may see only its own cgroup, at the top, though it is told the whole path.
            parts = path.rstrip("/").split("/")
            yield from ((top + "/".join(parts[: n + 1]), names) for n in range(len(parts)))


def _content(path: str) -> bytes:
    """Of one of the kernel's short files."""
    fd = os.open(path, os.O_RDONLY)
    try:
        return os.read(fd, 4096)
    finally:
        os.close(fd)
