"""Makes Python lack what some systems, or some builds of it, lack.

With this folder on PYTHONPATH, every Python process does without the features named in $LACKING,
and adds its id to the file $LACKING_LOG. To try one by hand:

    PYTHONPATH=$PWD/tests/run/lacking LACKING='prctl proc' tonga run
"""

import errno
import os
import sys

HUGE_LIMIT = 2**30


def remove(module_name, *prefixes):
    module = __import__(module_name)
    for name in [name for name in dir(module) if name.startswith(prefixes)]:
        delattr(module, name)
        if name in getattr(module, "__all__", ()):
            module.__all__.remove(name)


def hide_symbol(symbol):
    def hook(event, args):
        if event == "ctypes.dlsym" and args[1] == symbol:
            raise AttributeError(symbol)

    sys.addaudithook(hook)


def hide_folders(*folders):
    """psutil still sees them, since on other systems it has other ways to the same facts."""
    prefixes = tuple(f"{folder}/" for folder in folders)

    def refuse(path):
        if isinstance(path, str | bytes) and f"{os.fsdecode(path)}/".startswith(prefixes):
            frame = sys._getframe()
            while frame and not frame.f_globals.get("__name__", "").startswith("psutil"):
                frame = frame.f_back
            if not frame:
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)

    def hook(event, args):
        if event in ("open", "os.listdir", "os.scandir"):
            refuse(args[0])

    def stat(path, real=os.stat, **options):
        refuse(path)
        return real(path, **options)

    sys.addaudithook(hook)
    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        supported.add(stat)
    os.stat = stat


def list_only_standard_descriptors():
    """As FreeBSD's /dev/fd does."""
    real = os.listdir

    def listdir(path="."):
        return ["0", "1", "2"] if path in ("/dev/fd", "/proc/self/fd") else real(path)

    os.supports_fd.add(listdir)
    os.listdir = listdir


def refuse_setsid():
    real = os.posix_spawn

    def posix_spawn(*args, setsid=False, **options):
        if setsid:
            raise NotImplementedError("posix_spawn: setsid unavailable on this platform")
        return real(*args, **options)

    os.posix_spawn = posix_spawn


def close_one_by_one():
    """With a container's limit on descriptors. What would take minutes fails instead."""
    real_closerange, real_sysconf = os.closerange, os.sysconf

    def closerange(low, high):
        if high - low > 2**16:
            raise TimeoutError(f"closing {high - low} descriptors one by one")
        real_closerange(low, high)

    os.closerange = closerange
    os.sysconf = lambda name: HUGE_LIMIT if name == "SC_OPEN_MAX" else real_sysconf(name)


def refuse_memfd():
    """As an old kernel or a sandbox does, although Python has the function."""

    def memfd_create(*args):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    os.memfd_create = memfd_create


def remove_the_rest():
    """The other names that Python's manual gives for Linux only, or only for some Unixes."""
    remove("os", "pidfd_", "P_PIDFD", "eventfd", "timerfd", "splice", "copy_file_range", "unshare")
    remove("os", "setns", "getrandom", "pipe2", "posix_fa", "fdatasync", "getres", "setres")
    remove("os", "O_PATH", "O_TMPFILE", "O_NOATIME", "ST_NOEXEC", "preadv")
    remove("os", "pwritev", "POSIX_SPAWN_CLOSEFROM")
    remove("signal", "pidfd_", "sigtimedwait", "sigwaitinfo", "SIGRT", "SIGPWR", "SIGSTKFLT")
    remove("fcntl", "F_GETPIPE_SZ", "F_SETPIPE_SZ", "F_OFD_", "FICLONE")
    remove("resource", "prlimit", "RUSAGE_THREAD", "RLIMIT_MSGQUEUE", "RLIMIT_NICE", "RLIMIT_RT")
    remove("resource", "RLIMIT_SIGPENDING", "RLIMIT_AS", "RLIMIT_RSS", "RLIMIT_MEMLOCK")
    remove("resource", "RLIMIT_NPROC")
    remove("select", "epoll", "EPOLL")
    remove("socket", "MSG_NOSIGNAL", "SO_PEERCRED", "SOCK_CLOEXEC", "SOCK_NONBLOCK")
    remove("time", "CLOCK_BOOTTIME", "CLOCK_TAI", "pthread_getcpuclockid")


FEATURES = {
    "close_range": (close_one_by_one, "os.closerange(2**20, 2**21)"),
    "ctypes": (lambda: sys.modules.update(_ctypes=None), "import ctypes"),
    "descriptor_list": (list_only_standard_descriptors, "os.listdir('/dev/fd')[3]"),
    "memfd": (lambda: remove("os", "memfd_create", "MFD_"), "os.memfd_create"),
    "memfd_in_kernel": (refuse_memfd, "os.memfd_create('name')"),
    "prctl": (lambda: hide_symbol("prctl"), "import ctypes; ctypes.CDLL(None).prctl"),
    "proc": (lambda: hide_folders("/proc", "/sys"), "open('/proc/self/stat')"),
    "sched": (lambda: remove("os", "sched_", "SCHED_"), "os.sched_getaffinity"),
    "sched_policy": (lambda: remove("os", "sched_getscheduler"), "os.sched_getscheduler"),
    "seals": (lambda: remove("fcntl", "F_ADD_SEALS", "F_SEAL_"), "fcntl.F_ADD_SEALS"),
    "setsid": (refuse_setsid, "os.posix_spawn('/bin/sh', ['sh', '-c', ''], {}, setsid=True)"),
    "setsig": (lambda: remove("fcntl", "F_SETSIG", "F_GETSIG"), "fcntl.F_SETSIG"),
    "signalfd": (lambda: hide_symbol("signalfd"), "import ctypes; ctypes.CDLL(None).signalfd"),
    "waitid": (lambda: remove("os", "waitid"), "os.waitid"),
    "xattr": (lambda: remove("os", "listxattr", "getxattr", "setxattr"), "os.listxattr"),
    "the_rest": (remove_the_rest, "os.O_PATH"),
}
"""How to take each away, and a statement that then fails."""

if __name__ == "sitecustomize":
    for feature in os.environ.get("LACKING", "").split():
        FEATURES[feature][0]()
    if "LACKING_LOG" in os.environ:
        with open(os.environ["LACKING_LOG"], "a") as log:
            print(os.getpid(), file=log)
