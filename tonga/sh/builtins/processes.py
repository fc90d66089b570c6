"""Signals and background jobs: `trap`, `kill`, `wait`, `jobs`, `fg` and `bg`."""

import os
import signal

from tonga.sh.builtins.arguments import count, integer, split_options
from tonga.sh.errors import Interrupted
from tonga.sh.jobs import UNKNOWN_STATUS, Job
from tonga.sh.signals import signal_name, signal_number
from tonga.sh.state import Builtin, State
from tonga.sh.syntax.escapes import single_quote


def _trap(sh: State, args: list[str]) -> int:
    options, operands = split_options(sh, "trap", args, "p")
    if options or not operands:
        return _list_traps(sh, operands)
    resets_all = len(operands) == 1 or (
        operands[0].isdigit() and signal_number(operands[0]) is not None
    )
    action = None if resets_all or operands[0] == "-" else operands[0]
    for condition in operands if resets_all else operands[1:]:
        number = signal_number(condition)
        if number is None:
            return _bad_trap(sh, condition)
        sh.traps.set(number, action, sh.place)
    return 0


def _list_traps(sh: State, conditions: list[str]) -> int:
    actions = sh.traps.inherited or sh.traps.actions
    for condition in conditions or map(str, sorted(actions)):
        number = signal_number(condition)
        if number is None:
            return _bad_trap(sh, condition)
        action = single_quote(actions[number]) if number in actions else "-"
        sh.print(f"trap -- {action} {signal_name(number)}\n")
    return 0


def _bad_trap(sh: State, condition: str) -> int:
    sh.complain(f"trap: {condition}: bad trap")
    return 1


def _job(sh: State, command: str, spec: str) -> Job:
    table, key = sh.jobs.table, spec[1:]
    if key in ("", "%", "+"):
        found = table[-1:]
    elif key == "-":
        found = table[-2:][:1]
    elif key.isdigit():
        found = [job for job in table if str(job.number) == key]
    elif key.startswith("?"):
        found = [job for job in table if key[1:] in job.source]
    else:
        found = [job for job in table if job.source.startswith(key)]
    if len(found) != 1 or not spec.startswith("%"):
        raise sh.error(f"{command}: no such job: {spec}")
    return found[0]


def _kill(sh: State, args: list[str]) -> int:
    if args[:1] == ["-l"]:
        return _list_signals(sh, args[1:])
    number, targets = _signal_to_send(sh, args)
    if not targets:
        raise sh.error("kill: usage: kill [-s signal | -signal] pid... or kill -l [status]")
    sh.jobs.poll()
    status = 0
    for target in targets:
        is_job = target.startswith("%")
        for pid in _job(sh, "kill", target).pids if is_job else [integer(sh, "kill", target)]:
            try:
                os.kill(pid, number)
            except (OSError, OverflowError) as error:
                sh.complain(f"kill: {target}: {getattr(error, 'strerror', 'No such process')}")
                status = 1
    return status


def _signal_to_send(sh: State, args: list[str]) -> tuple[int, list[str]]:
    name = "TERM"
    if args[:1] == ["-s"] and len(args) > 1:
        name, args = args[1], args[2:]
    elif args and args[0].startswith("-") and args[0] != "--":
        name, args = args[0][1:], args[1:]
    number = signal_number(name)
    if number is None and name.startswith("s"):
        number = signal_number(name[1:])
    if number is None:
        raise sh.error(f"kill: invalid signal number or name: {name}")
    return number, args[1:] if args[:1] == ["--"] else args


def _list_signals(sh: State, args: list[str]) -> int:
    if not args:
        sh.print("0\n" + "".join(f"{signal_name(number)}\n" for number in range(1, signal.NSIG)))
        return 0
    number = count(sh, "kill", args[0])
    number -= 128 if number > 128 else 0
    if not 0 < number < signal.NSIG:
        raise sh.error(f"kill: invalid signal number or exit status: {args[0]}")
    sh.print(f"{signal_name(number)}\n")
    return 0


def _wait(sh: State, args: list[str]) -> int:
    operands = split_options(sh, "wait", args, "")[1]
    traps, jobs = sh.traps, sh.jobs
    try:
        traps.interruptible = True
        try:
            if arrived := [number for number in traps.pending if number != signal.SIGCHLD]:
                return 128 + arrived[0]
            if operands:
                return [_wait_for_one(sh, operand) for operand in operands][-1]
            for job in list(jobs.table):
                jobs.wait_for_job(job)
                jobs.forget(job)
            return 0
        finally:
            traps.interruptible = False
    except Interrupted as interruption:
        return 128 + interruption.number


def _wait_for_one(sh: State, operand: str) -> int:
    if operand.startswith("%"):
        return sh.jobs.wait_for_job(_job(sh, "wait", operand))
    pid = count(sh, "wait", operand)
    job = next((job for job in reversed(sh.jobs.table) if pid in job.pids), None)
    return UNKNOWN_STATUS if job is None else sh.jobs.wait_for_job(job)


def _jobs(sh: State, args: list[str]) -> int:
    options, specs = split_options(sh, "jobs", args, "lp")
    jobs = sh.jobs
    jobs.poll()
    marks = dict(zip(reversed(jobs.table), "+-", strict=False))
    for job in [_job(sh, "jobs", spec) for spec in specs] or list(jobs.table):
        if "p" in options:
            sh.print(f"{job.pids[0]}\n")
            continue
        state = "Running"
        if jobs.has_ended(job):
            status = jobs.wait_for_job(job)
            state = f"Done({status})" if status else "Done"
            jobs.forget(job)
        pid = f"{job.pids[0]} " if options else ""
        sh.print(f"[{job.number}] {marks.get(job, ' ')} {pid}{state:27}{job.source}\n")
    return 0


def _without_job_control(sh: State, args: list[str]) -> int:
    raise sh.error("fg and bg need job control, which this shell does not have")


BUILTINS: dict[str, Builtin] = {
    "trap": _trap,
    "kill": _kill,
    "wait": _wait,
    "jobs": _jobs,
    "fg": _without_job_control,
    "bg": _without_job_control,
}
