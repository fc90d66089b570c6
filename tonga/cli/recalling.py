"""Records a request in the results, and recalls it for --resume and --failed."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from tonga.cli.request import DEFAULT_FOLDER, Request
from tonga.cli.streams import complain, warn
from tonga.masking import Mask, is_secret
from tonga.model import BAD, NOT_RUN, UserError
from tonga.results.kept_runs import KeptRuns
from tonga.results.text import visible
from tonga.suite.loading import lists_found_in

if TYPE_CHECKING:
    from tonga.results.earlier import Earlier, Latest, Selection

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
    yield "output", os.path.realpath(request.output)
    if not (request.lists or request.failed or request.resume):
        yield "lists-of", os.getcwd()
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
    name, _, value = define.partition("=")
    return mask.learning({name: value}).variables({name: value}) != ((name, value),)


def recall(request: Request, has_run: bool) -> tuple[Request, "Latest | None"]:
    """The request, with what it leaves out taken from the runs that it continues.

    If `has_run` but there are no results, a run was stopped before it had listed its tests.
    """
    if not (request.failed or request.resume):
        return request, None
    folders = KeptRuns(request.output).folders()
    if not request.failed and folders and folders[0][1] != request.output:
        folders = []
    if not folders and has_run:
        return request._replace(failed=False, resume=False), None
    if not folders:
        flag = "--failed" if request.failed else "--resume"
        raise UserError(f"{flag}: there is no earlier run in {request.output}")
    from tonga.results.earlier import Latest

    latest = Latest(_runs_to_continue(request, folders))
    recalled: dict[str, Any] = {}
    for run in reversed(latest.runs):
        recalled |= _recalled(request, run.own, _ALWAYS_RECALLED)
    if not request.failed:
        recalled |= _recalled(request, latest.runs[-1].own, _RESUMED)
    if "define" not in recalled and (missing := _defines_left_out(request, latest)):
        warn([f"an earlier run had -D {', '.join(missing)}, and this one doesn't"])
    _check_defines(recalled.get("define", ()))
    return request._replace(**recalled), latest


def _runs_to_continue(request: Request, folders: list[tuple[int, str]]) -> list["Earlier"]:
    """Those with the request's label, or else with the last run's. The newest comes first."""
    from tonga.results.earlier import Earlier

    runs: list[Earlier] = []
    for number, folder in folders:
        run = Earlier(folder, number)
        run.selections = [_as_of_today(each, request.output) for each in run.selections]
        if not runs and (run.missing or len(run.labels) > 1):
            cause = run.missing[0] if run.missing else "it has several labels"
            raise UserError(
                f"can't continue the merge in {request.output}, since {cause}:"
                " continue each part in its own folder, and merge again"
            )
        label = runs[0].label if runs else request.label or run.label
        if run.label == label and len(run.labels) <= 1:
            runs.append(run)
            if not request.failed and _has_tests_left(run, runs[:-1]):
                return runs
            if run.own.values("failed"):
                # It has carried over all that was left of the runs before it.
                break
    if not runs:
        raise UserError(f"--label {request.label} isn't the last run's label: give -o a new folder")
    return runs if request.failed else runs[:1]


def _has_tests_left(run: "Earlier", later: list["Earlier"]) -> bool:
    left = (name for name, status in run.statuses.items() if status == NOT_RUN)
    return any(all(name not in other.statuses for other in later) for name in left)


def _as_of_today(selection: "Selection", output: str) -> "Selection":
    """With the lists that its command would take now, in this copy of the checkout."""
    moved = _relocation(selection, os.path.realpath(output))
    lists = [moved(path) for path in selection.lists]
    for folder in selection.values("lists-of"):
        lists = list(map(os.path.abspath, lists_found_in(moved(folder))))
    options = [(name, moved(text) if name in _PATHS else text) for name, text in selection.options]
    return selection._replace(lists=tuple(filter(_is_there, lists)), options=tuple(options))


def _relocation(selection: "Selection", output: str) -> Callable[[str], str]:
    """Where its paths are now, if the suite was copied or moved together with its results."""
    old, new = (selection.values("output") or (output,))[0], output
    while old != new and os.path.basename(old) == os.path.basename(new):
        old, new = os.path.dirname(old), os.path.dirname(new)

    def moved(path: str) -> str:
        is_inside = os.path.isabs(path) and os.path.commonpath([path, old]) == old
        return os.path.normpath(f"{new}/{os.path.relpath(path, old)}") if is_inside else path

    is_here = os.path.isabs(old) and any(_is_there(moved(path)) for path in selection.lists)
    return moved if is_here else str


def _is_there(argument: str) -> bool:
    # A jtreg argument may end in :group or #id.
    return os.path.exists(argument) or os.path.exists(re.sub(r"[:#][^/]*$", "", argument) or ".")


def _recalled(request: Request, selection: "Selection", kinds: dict[str, Any]) -> dict[str, Any]:
    recalled = {}
    for name, kind in kinds.items():
        values = selection.values(name.replace("_", "-"))
        if values and getattr(request, name) is Request._field_defaults[name]:
            recalled[name] = values if kind is list else kind(values[0])
    return recalled


def _defines_left_out(request: Request, latest: "Latest") -> list[str]:
    failing = {run for name, run in latest.source.items() if run.statuses[name] in BAD}
    runs = [run for run in latest.runs if run in failing or run is latest.runs[0]]
    defines = dict.fromkeys(define for run in runs for define in run.own.values("define"))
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
        name, _, value = define.partition("=")
        if is_secret(name, value):
            words = [word.replace(define, f"{name}=${name}") for word in words]
    return shlex.join(["tonga", *map(mask.command, words)])


def rerun_command(request: Request, mask: Mask) -> str:
    """The command that runs one test again, up to its name."""
    words = ["tonga", "run", *map(shlex.quote, request.lists)]
    for define in request.define:
        name = define.partition("=")[0]
        words += [
            "-D",
            f'{name}="${{{name}:?}}"' if _hides_value(define, mask) else shlex.quote(define),
        ]
    if request.output != DEFAULT_FOLDER:
        words += ["-o", shlex.quote(request.output)]
    if request.label:
        words += ["--label", shlex.quote(request.label)]
    if request.timeout_factor:
        words += ["--timeout-factor", f"{request.timeout_factor:g}"]
    if request.real_tools:
        words.append("--real-tools")
    if request.same_vm:
        words.append("--same-vm")
    return " ".join([*words, "-t"])
