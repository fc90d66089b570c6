"""Compares a file or folder that a test made with the one that it should equal."""

import os
from collections.abc import Callable, Iterator

from tonga.masking import Mask
from tonga.run.case import Case
from tonga.run.gold import LARGEST, Gold, Mismatch
from tonga.trees import remove_tree

_DIFFS_SHOWN = 20


def assert_gold(
    case: Case, mask: Mask, actual: str, expected: str, on_update: Callable[[str], None] | None
) -> Mismatch | None:
    """With `on_update`, the expected tree is first rewritten, and that hears of each change."""
    among_sources = os.path.join(case.location.directory, expected)
    if os.path.lexists(among_sources) or not os.path.lexists(expected):
        expected = among_sources
    if not os.path.exists(actual):
        return Mismatch(f"there is no {actual}", "")
    if os.path.exists(expected) and os.path.samefile(actual, expected):
        return Mismatch(f"{actual} is compared with itself", "")
    gold = Gold(case.folders(), mask, case.entry.root)
    actual, expected = os.path.normpath(actual), os.path.normpath(expected)
    try:
        if on_update and not case.settings.expect_failure and _may_rewrite(case, expected):
            for remark in _update(gold, actual, expected):
                on_update(remark)
        return _summed(list(_compare(gold, actual, expected))[:_DIFFS_SHOWN])
    except OSError as problem:
        return Mismatch(f"{problem.filename}: {problem.strerror}", "")


def _may_rewrite(case: Case, expected: str) -> bool:
    """Only gold among the sources, and never a folder that holds the test or its results."""
    path = os.path.realpath(expected) + "/"
    held = (case.location.directory + "/", case.workdir + "/")
    results = os.path.dirname(case.workdir) + "/"
    return (
        path.startswith(case.entry.root + "/")
        and not path.startswith(results)
        and not any(folder.startswith(path) for folder in held)
    )


def _summed(mismatches: list[Mismatch]) -> Mismatch | None:
    summary = "\n".join(mismatch.summary for mismatch in mismatches)
    return Mismatch(summary, "".join(each.diff for each in mismatches)) if mismatches else None


def _compare(gold: Gold, actual: str, expected: str) -> Iterator[Mismatch]:
    for name, actual_kind, expected_kind in _pairs(actual, expected):
        made, wanted = actual + name, expected + name
        if actual_kind != expected_kind:
            yield Mismatch(f"{made} is {actual_kind}, but {wanted} is {expected_kind}", "")
        elif actual_kind == "a file" and (mismatch := gold.compare(_read(made), wanted, made)):
            yield mismatch


def _update(gold: Gold, actual: str, expected: str) -> Iterator[str]:
    """Make the expected tree equal the actual one, and say what changed."""
    for name, actual_kind, expected_kind in list(_pairs(actual, expected)):
        made, wanted = actual + name, expected + name
        if actual_kind != expected_kind:
            remove_tree(wanted)
            if actual_kind == "a folder":
                os.makedirs(wanted)
            elif actual_kind.startswith("a link"):
                os.symlink(os.readlink(made), wanted)
            elif actual_kind == "missing":
                yield f"removed {wanted}"
        if actual_kind == "a file":
            data = _read(made)
            if expected_kind != "a file" or gold.compare(data, wanted):
                yield gold.update(data, wanted)


def _pairs(actual: str, expected: str) -> Iterator[tuple[str, str, str]]:
    """Each path in either tree, parents first, with what it is in each."""
    made, wanted = _kinds(actual), _kinds(expected)
    for name in sorted(made | wanted):
        yield name, made.get(name, "missing"), wanted.get(name, "missing")


def _kinds(top: str) -> dict[str, str]:
    kinds = {"": _kind(os.path.realpath(top))}
    for folder, folders, files in os.walk(top, onerror=_raise if os.path.isdir(top) else None):
        for name in folders + files:
            path = os.path.join(folder, name)
            kinds["/" + os.path.relpath(path, top)] = _kind(path)
    return kinds


def _raise(problem: OSError) -> None:
    raise problem


def _kind(path: str) -> str:
    if os.path.islink(path):
        return f"a link to {os.readlink(path)}"
    if os.path.isdir(path):
        return "a folder"
    if os.path.isfile(path):
        return "a file"
    return "a special file" if os.path.exists(path) else "missing"


def _read(path: str) -> bytes:
    if os.path.getsize(path) > LARGEST:
        raise OSError(0, f"larger than the limit of {LARGEST >> 20} MiB", path)
    with open(path, "rb") as file:
        return file.read()
