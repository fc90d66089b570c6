"""Writes the parts of results.xml that describe the run: its environment and selection."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from tonga import __version__
from tonga.results.render import variables
from tonga.results.text import attributes, content


class Vm(NamedTuple):
    name: str
    version: str
    path: str
    vendor: str = ""


class SuiteFacts(NamedTuple):
    root: str
    revision: str
    vms: list[Vm]
    variables: Iterable[tuple[str, str | None]]
    answers: Iterable[tuple[str, str, str | None]] = ()
    """Each one's name, question and value. A secret has none."""


def environment(suites: list[SuiteFacts], jobs: int, agent: str) -> str:
    system = os.uname()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    python = ".".join(map(str, sys.version_info[:3]))
    distribution = _field("/etc/os-release", "PRETTY_NAME", "=").strip('"')
    processor = _field("/proc/cpuinfo", "model name", ":")
    parts = [
        _empty("host", {"name": system.nodename}),
        _empty(
            "os", {"name": system.sysname, "release": system.release, "distribution": distribution}
        ),
        _empty("cpu", {"arch": system.machine, "count": os.cpu_count(), "model": processor}),
        _empty("memory", {"bytes": memory}),
        _empty("harness", {"version": __version__, "python": python, "jobs": jobs}),
        *map(_suite, suites),
    ]
    return _block("environment", parts, attributes({"agent": agent}))


def _field(path: str, name: str, separator: str) -> str:
    with suppress(OSError), open(path, errors="replace") as file:
        for line in file:
            key, _, value = line.partition(separator)
            if key.strip() == name:
                return value.strip()
    return ""


def _suite(suite: SuiteFacts) -> str:
    vms = "".join(_empty("vm", vm._asdict()) for vm in suite.vms)
    start = attributes({"root": suite.root, "revision": suite.revision})
    answers = "".join(_answer(*answer) for answer in suite.answers)
    return f"<suite{start}>{vms}{variables(suite.variables)}{answers}</suite>"


def _answer(name: str, question: str, value: str | None) -> str:
    secret = "true" if value is None else None
    start = attributes({"name": name, "question": question, "secret": secret})
    return f"<answer{start}>{content(value or '')}</answer>"


def selection(command: str, lists: Iterable[str], options: Iterable[tuple[str, str]]) -> str:
    parts = [
        f"<command-line>{content(command)}</command-line>",
        *(f"<list>{content(path)}</list>" for path in lists),
        *(f'<option name="{name}">{content(value)}</option>' for name, value in options),
    ]
    return _block("selection", parts)


def _empty(name: str, values: Mapping[str, object]) -> str:
    return f"<{name}{attributes(dict(values))}/>"


def _block(name: str, parts: list[str], start: str = "") -> str:
    return f"  <{name}{start}>\n" + "".join(f"    {part}\n" for part in parts) + f"  </{name}>\n"
