"""Writes a test's parts of results.xml. Workers do this, so it needs no XML library."""

import time
from binascii import b2a_base64
from collections.abc import Iterable
from functools import lru_cache

from tonga.model import Attachment, Entry, Output, Problem, Result, Subtest
from tonga.results.text import attribute, attributes, content


def identity(entry: Entry, label: str, problem: Problem | None, quarantined: bool) -> bytes:
    """The attributes that a test has whatever happens to it."""
    text = f'name="{attribute(entry.name)}"{_group(entry.kind, entry.keywords, label)}'
    if problem:
        text += attributes({"bug": problem.bugs})
    if problem and quarantined:
        text += attributes({"quarantined": "true", "quarantine-reason": problem.reason})
    return text.encode()


@lru_cache(maxsize=1024)
def _group(kind: str, keywords: tuple[str, ...], label: str) -> str:
    words = attribute(" ".join(keywords))
    return f' type="{attribute(kind)}" keywords="{words}"{attributes({"label": label})}'


def timestamp(seconds: float) -> str:
    return f"{_whole_second(int(seconds))}.{int(seconds % 1 * 1000):03}Z"


@lru_cache(maxsize=4)
def _whole_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


@lru_cache(maxsize=64)
def _host(name: str) -> str:
    return f' host="{attribute(name)}"'


def outcome(result: Result) -> bytes:
    """The attributes that each attempt has."""
    status, reason, _ = result.verdict
    text = f'status="{status}"'
    if reason:
        text += f' reason="{reason}"'
    text += f' time="{result.seconds:.4f}"'
    if result.host:
        text += _host(result.host)
    if result.started:
        text += (
            f' started="{timestamp(result.started)}"'
            f' cpu="{result.cpu_seconds:.4f}" memory="{result.peak_bytes}"'
        )
    if result.exit_status is not None:
        text += f' exit-status="{result.exit_status}"'
    if result.flaky:
        text += ' flaky="true"'
    if result.workdir:
        text += f' folder="{attribute(result.workdir)}"'
    return text.encode()


def body(result: Result, rerun: str = "") -> bytes:
    texts = {"diff": result.diff, "diagnostics": result.diagnostics, "rerun": rerun}
    parts = [
        element("message", result.verdict.message),
        element("command", result.command),
        variables(result.variables),
    ]
    # Most tests pass quietly, and have none of the rest.
    if result.stdout.size or result.stderr.size or any(texts.values()):
        parts += [_output("stdout", result.stdout), _output("stderr", result.stderr)]
        parts += map(element, texts, texts.values())
    if result.subtests or result.attachments or result.leaks:
        parts += [*map(_subtest, result.subtests), *map(_attachment, result.attachments)]
        parts += [f'<leak pid="{n}" command="{attribute(text)}"/>' for n, text in result.leaks]
    return "".join(parts).encode()


def element(name: str, text: str) -> str:
    return f"<{name}>{content(text)}</{name}>" if text else ""


def variables(pairs: Iterable[tuple[str, str | None]]) -> str:
    return "".join(
        [
            f'<variable name="{attribute(name)}" secret="true"/>'
            if value is None
            else f'<variable name="{attribute(name)}">{content(value)}</variable>'
            for name, value in pairs
        ]
    )


def _output(name: str, output: Output) -> str:
    if not output.size:
        return ""
    extra = attributes({"size": output.size, "log": output.log}) if output.log else ""
    return f"<{name}{extra}>{content(output.text)}</{name}>"


def _subtest(subtest: Subtest) -> str:
    name, status, seconds, message, details = subtest
    inside = element("message", message) + element("diagnostics", details)
    start = f'subtest name="{attribute(name)}" status="{status}" time="{seconds:.4f}"'
    return f"<{start}>{inside}</subtest>"


def _attachment(attachment: Attachment) -> str:
    name, media_type, size, data, file = attachment
    start = attributes({"name": name, "type": media_type, "size": size, "file": file})
    return f"<attachment{start}>{b2a_base64(data, newline=False).decode()}</attachment>"


def fixture(name: str, test: str, start_seconds: float, result: Result) -> bytes:
    start = attributes({"name": name, "test": test, "start-time": f"{start_seconds:.4f}"})
    parts = [
        element("message", result.verdict.message),
        variables(result.variables),
        _output("log", result.stdout),
        element("diagnostics", result.diagnostics),
    ]
    return b"<fixture%s %s>%s</fixture>" % (
        start.encode(),
        outcome(result),
        "".join(parts).encode(),
    )
