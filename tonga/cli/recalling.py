"""Records a request in the results, and recalls it for --resume and --failed."""

import os
import shlex
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tonga.cli.request import DEFAULT_FOLDER, Request
from tonga.cli.streams import complain, warn
from tonga.masking import Mask, is_secret
from tonga.model import UserError
from tonga.results.text import visible
from tonga.suite.textfile import shown_path

if TYPE_CHECKING:
    from tonga.results.earlier import Earlier

_ALWAYS_RECALLED: dict[str, Any] = {"label": str, "quarantine": list}
_RESUMED: dict[str, Any] = {
    "define": list,
    "retries": int,
    "repeat": int,
    "timeout_factor": float,
    "max_output": int,
    "update_gold": bool,
    "real_tools": bool,
    "same_vm": bool,
}
_ONLY_RECORDED = ("keywords", "test", "exclude", "shard", "timings", "failed", "resume")
_PATHS = ("exclude", "quarantine", "timings")


def recorded_options(request: Request, mask: Mask, split: str) -> Iterator[tuple[str, str]]:
    if split:
        yield "split", split
    for name in (*_ONLY_RECORDED, *_ALWAYS_RECALLED, *_RESUMED):
        given = getattr(request, name)
        for value in given if isinstance(given, tuple) else [given]:
            if value is None or value is False:
                continue
            text = os.path.abspath(value) if name in _PATHS else str(value)
            if name == "define" and (_hides_value(text, mask) or visible(text) != text):
                text = text.partition("=")[0]
            yield name.replace("_", "-"), "true" if value is True else mask.text(text)


def _hides_value(define: str, mask: Mask) -> bool:
    return is_secret(define.partition("=")[0]) or mask.text(define) != define


def recall(request: Request, last: str | None, has_run: bool) -> tuple[Request, "Earlier | None"]:
    """The request, with what it leaves out taken from the run that it continues.

    `has_run` without `last` means that a run was stopped before it had listed its tests.
    """
    if not (request.failed or request.resume) or (has_run and not last):
        return request._replace(failed=False, resume=False), None
    if not last:
        flag = "--failed" if request.failed else "--resume"
        raise UserError(f"{flag}: there is no earlier run in {request.output}")
    from tonga.results.earlier import read_earlier

    earlier = read_earlier(last)
    if earlier.missing or len(earlier.labels) > 1:
        cause = earlier.missing[0] if earlier.missing else "it has several labels"
        raise UserError(
            f"can't continue the merge in {request.output}, since {cause}:"
            " continue each part in its own folder, and merge again"
        )
    recalled = _recalled(request, earlier, _ALWAYS_RECALLED)
    if request.label and request.label != dict(earlier.options).get("label"):
        raise UserError(f"--label {request.label} isn't the last run's label: give -o a new folder")
    if request.resume and not request.failed:
        recalled |= _recalled(request, earlier, _RESUMED)
    elif missing := _defines_left_out(request, earlier):
        warn([f"the last run had -D {', '.join(missing)}, and this one doesn't"])
    _check_defines(recalled.get("define", ()))
    lists = request.lists or tuple(map(shown_path, earlier.lists))
    return request._replace(lists=lists, **recalled), earlier


def _recalled(request: Request, earlier: "Earlier", kinds: dict[str, Any]) -> dict[str, Any]:
    recalled = {}
    for name, kind in kinds.items():
        values = tuple(v for option, v in earlier.options if option == name.replace("_", "-"))
        if values and getattr(request, name) is Request._field_defaults[name]:
            recalled[name] = values if kind is list else kind(values[0])
    return recalled


def _defines_left_out(request: Request, earlier: "Earlier") -> list[str]:
    defines = [value for option, value in earlier.options if option == "define"]
    return [define for define in defines if define.partition("=")[0] not in request.defines()]


def _check_defines(defines: tuple[str, ...]) -> None:
    unrecorded = [define for define in defines if "=" not in define]
    if unrecorded:
        raise UserError(
            f"--resume: the value of {', '.join(unrecorded)} wasn't recorded:"
            " give the last run's -D options again"
        )
    if defines:
        complain(f"resuming with {shlex.join(word for d in defines for word in ('-D', d))}")


def command_line(request: Request, mask: Mask) -> str:
    words = sys.argv[1:]
    for define in request.define:
        name = define.partition("=")[0]
        if is_secret(name):
            words = [word.replace(define, f"{name}=${name}") for word in words]
    return shlex.join(["tonga", *map(mask.text, words)])


def rerun_command(request: Request, mask: Mask) -> str:
    """The command that runs one test again, up to its name."""
    words = ["tonga", "run", *map(shlex.quote, request.lists)]
    for define in request.define:
        name = define.partition("=")[0]
        words += ["-D", f'{name}="${name}"' if _hides_value(define, mask) else shlex.quote(define)]
    if request.output != DEFAULT_FOLDER:
        words += ["-o", shlex.quote(request.output)]
    if request.timeout_factor:
        words += ["--timeout-factor", f"{request.timeout_factor:g}"]
    if request.real_tools:
        words.append("--real-tools")
    if request.same_vm:
        words.append("--same-vm")
    return " ".join([*words, "-t"])
