"""Finds, describes and signals descendants. Nothing is ever chosen by name."""

import os
import shlex
import signal
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

import psutil

KILL_PATIENCE = 10.0
"""Seconds after which a process that KILL does not end is given up on."""


def descendants(spare: Collection[int] = (), of: int | None = None) -> list[psutil.Process]:
    """A process's living descendants, parents first, without the spared children's trees."""
    found = []
    spared = set(spare)
    for process in psutil.Process(of).children(recursive=True):
        with suppress(psutil.Error):
            if process.pid in spared or process.ppid() in spared:
                spared.add(process.pid)
            elif not has_ended(process):
                found.append(process)
    return found


def has_ended(process: psutil.Process) -> bool:
    try:
        # A process whose first thread has ended looks like a zombie while its others run.
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def signal_all(processes: Iterable[psutil.Process], *numbers: int) -> None:
    for process in processes:
        with suppress(psutil.Error):
            for number in numbers:
                process.send_signal(number)


def kill_descendants(spare: Collection[int]) -> None:
    kill_all(lambda: descendants(spare))


def kill_all(find: Callable[[], list[psutil.Process]]) -> None:
    deadline = time.monotonic() + KILL_PATIENCE
    while (left := find()) and time.monotonic() < deadline:
        signal_all(left, signal.SIGKILL)
        time.sleep(0.005)


def with_environment(is_wanted: Callable[[Mapping[str, str]], bool]) -> list[psutil.Process]:
    """The processes that were started with such variables, other than this one and its parents."""
    own = {os.getpid(), *(parent.pid for parent in psutil.Process().parents())}
    found = psutil.process_iter(["environ"])
    return [each for each in found if each.pid not in own and is_wanted(each.info["environ"] or {})]


@contextmanager
def stopped_descendants(spare: Collection[int]) -> Iterator[list[int]]:
    """Stop them for a while, and give their ids. Those that were stopped before stay so."""
    seen: set[psutil.Process] = set()
    stopped = []
    try:
        while new := [each for each in descendants(spare) if each not in seen]:
            seen.update(new)
            for process in new:
                with suppress(psutil.Error):
                    if process.status() != psutil.STATUS_STOPPED:
                        stopped.append(process)
                        process.suspend()
        yield [process.pid for process in stopped]
    finally:
        # Children go on first, so that no parent sees one stopped.
        signal_all(reversed(stopped), signal.SIGCONT)


def reap_children(spare: Collection[int]) -> None:
    for child in psutil.Process().children():
        if child.pid not in spare:
            os.waitpid(child.pid, os.WNOHANG)


def command_line(process: psutil.Process) -> str:
    try:
        words = process.cmdline()
        if words == psutil.Process().cmdline():
            return "tonga-sh (the embedded shell)"
        return shlex.join(words) or f"[{process.name()}]"
    except psutil.Error:
        return "(ended)"


def tree(processes: list[psutil.Process]) -> str:
    """A table of the processes with their states, children indented below their parents."""
    children: dict[int, list[tuple[int, str, str]]] = {}
    for process in processes:
        with suppress(psutil.Error):
            used = sum(process.cpu_times()[:2])
            facts = f"{process.pid:>8}  {process.status():<12}{used:>7.2f}s  "
            row = (process.pid, facts, command_line(process))
            children.setdefault(process.ppid(), []).append(row)
    pids = {process.pid for process in processes}
    pending = [(row, 0) for pid, rows in children.items() if pid not in pids for row in rows]
    lines = [f"{'PID':>8}  {'STATE':<12}{'CPU':>8}  COMMAND"]
    while pending:
        (pid, facts, command), depth = pending.pop()
        lines.append(facts + "  " * depth + command)
        pending += [(row, depth + 1) for row in reversed(children.get(pid, []))]
    return "\n".join(lines)
