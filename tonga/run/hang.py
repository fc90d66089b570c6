"""Learns what it can from a test that ran out of time, before it is killed."""

import os
import resource
import signal
from contextlib import suppress

import psutil

from tonga.model import Call
from tonga.run.capture import Capture
from tonga.run.case import Case
from tonga.run.processes import descendants, signal_all, tree
from tonga.run.supervisor import Process
from tonga.run.workshop import Workshop

_HOOK = "on_timeout"
_HOOK_SECONDS = 30
_DUMP_SECONDS = 15
_DUMP_BYTES = 2**20
_MOST_JVMS = 8
_ANSWER_SECONDS = 1


def diagnose(workshop: Workshop, case: Case, process: Process) -> list[str]:
    family = descendants(workshop.supervisor.idle_residents)
    sections = [f"processes at the timeout:\n{tree(family)}"]
    for jvm in [member for member in family if _is_jvm(member)][:_MOST_JVMS]:
        sections.append(f"threads of JVM {jvm.pid}:\n{_thread_dump(workshop, case, jvm, process)}")
    is_running = process.pid and process.returncode is None
    if _HOOK in case.suite.configuration.functions and is_running:
        sections.append(f"{_HOOK}:\n{_run_hook(workshop, case, process)}")
    # Last, since the signal ends the test.
    if case.kind.stack_signal and is_running and process.returncode is None:
        sections.append(f"stacks:\n{_own_stacks(workshop, case.kind.stack_signal, process)}")
    return [section.rstrip() + "\n" for section in sections]


def _is_jvm(process: psutil.Process) -> bool:
    try:
        # A JVM's launcher can have any name; its library can't.
        maps = process.memory_maps() if process.num_threads() > 1 else []
        return any("/libjvm." in region.path for region in maps)
    except (psutil.Error, AttributeError):
        return False


def _thread_dump(workshop: Workshop, case: Case, jvm: psutil.Process, test: Process) -> str:
    """jstack first: what a JVM prints for QUIT goes wherever the test sent its output."""
    dumper = Process(Capture(_DUMP_BYTES), Capture(_DUMP_BYTES))
    with suppress(OSError, psutil.Error):
        jstack = os.path.join(os.path.dirname(jvm.exe()), "jstack")
        argv = [jstack, "-l", str(jvm.pid)]
        workshop.supervisor.spawn(dumper, jstack, argv, case.suite.environment)
    if workshop.finish(dumper, _DUMP_SECONDS if dumper.pid else 0).returncode == 0:
        return os.fsdecode(dumper.stdout.kept())
    before = test.stdout.size
    signal_all([jvm], signal.SIGQUIT)
    workshop.supervisor.wait(test, _ANSWER_SECONDS)
    return _since(test.stdout, before)


def _run_hook(workshop: Workshop, case: Case, process: Process) -> str:
    limit = workshop.plan.policy.max_output
    hook = workshop.run_beside(case, Call([_HOOK, str(process.pid)]), _HOOK_SECONDS, limit)
    endings = {0: "", None: f"(stopped after {_HOOK_SECONDS} s)"}
    ending = endings.get(hook.returncode, f"(ended with status {hook.returncode})")
    return os.fsdecode(hook.stdout.kept() + hook.stderr.kept()) + ending


def _own_stacks(workshop: Workshop, number: int, process: Process) -> str:
    before = process.stderr.size
    with suppress(psutil.Error, AttributeError):
        psutil.Process(process.pid).rlimit(resource.RLIMIT_CORE, (0, 0))
    os.kill(process.pid, number)
    workshop.supervisor.wait(process, _ANSWER_SECONDS)
    workshop.supervisor.drain()
    return _since(process.stderr, before).removeprefix("Fatal Python error: Aborted").lstrip()


def _since(stream: Capture, size: int) -> str:
    return os.fsdecode(stream.since(size)) or "(it gave none)"
