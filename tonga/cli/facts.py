"""Gathers what the results say about each suite: its revision and the VMs under test."""

import os
import sys
from collections.abc import Collection

from tonga.jvm.jdk import describe
from tonga.masking import Mask
from tonga.results.head import SuiteFacts, Vm
from tonga.run.work_area import checkout_of
from tonga.suite.configuration import Configuration, inheritable

_PATIENCE = 10


def suite_facts(configuration: Configuration, kinds: Collection[str]) -> SuiteFacts:
    variables = configuration.settings()
    vms = []
    if jdk := describe(variables):
        vms.append(Vm("java", jdk["version"], jdk["home"], jdk["vendor"]))
    if "python" in kinds or "pytest" in kinds:
        from tonga.kinds.python import interpreter

        if python := interpreter(variables, configuration.root):
            vms.append(Vm("python", _python_version(python), python))
    mask = Mask(configuration.secrets())
    recorded = mask.variables(configuration.variables)
    answers = [
        (name, mask.text(question), mask.variables({name: value})[0][1])
        for name, question, value in configuration.answers
    ]
    return SuiteFacts(configuration.root, _revision(configuration.root), vms, recorded, answers)


def _python_version(python: str) -> str:
    if os.path.realpath(python) == os.path.realpath(sys.executable):
        return sys.version.split()[0]
    return _answer([python, "--version"]).removeprefix("Python ")


def _revision(root: str) -> str:
    if not checkout_of(root):
        return ""
    return _answer(["git", "-C", root, "rev-parse", "--verify", "--quiet", "HEAD"])


def _answer(argv: list[str]) -> str:
    """The first line that a program prints, or nothing if it fails."""
    import subprocess

    try:
        done = subprocess.run(
            argv,
            env=inheritable(os.environ),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(done.stdout).partition("\n")[0][:200]
