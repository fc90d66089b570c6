"""The warm interpreter of --same-vm: a script for the Python under test. See run/hosts.py.

Each test is a fork that leaves `serve`, runs its file as `__main__`, and shuts down as Python
always does. This imports only what a fresh interpreter has anyway, or has built in, and the
modules that its arguments name.
"""

import gc
import os
import sys

_REQUESTS, _REPLIES = 3, 4


def serve() -> "list[str]":
    """Returns a request's fields, in a fork."""
    # The first use of the compiler sets up much that each fork would set up again.
    compile("if __name__:\n    print(f'{1}')", "", "exec")
    gc.freeze()
    while True:
        size = int.from_bytes(os.read(_REQUESTS, 4), "big")
        if not size:
            os._exit(0)
        fields = os.fsdecode(os.read(_REQUESTS, size)).split("\0")
        pid = os.fork()
        if pid == 0:
            return fields
        os.write(_REPLIES, b"pid %d\n" % pid)
        _, ending, usage = os.wait4(pid, 0)
        status = -os.WTERMSIG(ending) if os.WIFSIGNALED(ending) else os.WEXITSTATUS(ending)
        cpu = usage.ru_utime + usage.ru_stime
        os.write(_REPLIES, b"end %d %f %d\n" % (status, cpu, usage.ru_maxrss * 1024))


def become_test(fields: "list[str]") -> "dict[str, object]":
    """Returns the namespace of the new `__main__`."""
    os.closerange(_REQUESTS, _REPLIES + 1)
    os.setsid()
    os.chdir(fields[0])
    end = 2 + int(fields[1])
    for assignment in fields[2:end]:
        name, _, value = assignment.partition("=")
        os.environ[name] = value
    sys.argv = fields[end:]
    if not getattr(sys.flags, "safe_path", False):
        own = os.path.realpath(sys.argv[0]) if os.path.islink(sys.argv[0]) else sys.argv[0]
        sys.path[0] = os.path.dirname(own)
    main = type(sys)("__main__")
    loader = type(globals()["__loader__"])("__main__", sys.argv[0])
    vars(main).update(
        __file__=sys.argv[0],
        __cached__=None,
        __loader__=loader,
        __builtins__=sys.modules["builtins"],
        __annotations__={},
    )
    sys.modules["__main__"] = main
    return vars(main)


def run_test(namespace: "dict[str, object]") -> None:
    try:
        with open(sys.argv[0], "rb", buffering=0) as file:
            source = file.readall()
        exec(compile(source, sys.argv[0], "exec", dont_inherit=True), namespace)
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as problem:
        # Without this function's frame, as if the file had been Python's argument.
        problem.__traceback__ = problem.__traceback__.tb_next if problem.__traceback__ else None
        sys.excepthook(type(problem), problem, problem.__traceback__)
        raise SystemExit(1) from None


def import_ahead(names: "list[str]") -> None:
    search_path, sys.path = sys.path, sys.path[not getattr(sys.flags, "safe_path", False) :]
    for name in names:
        __import__(name)
    sys.path = search_path


if __name__ == "__main__":
    import_ahead(sys.argv[1:])
    run_test(become_test(serve()))
