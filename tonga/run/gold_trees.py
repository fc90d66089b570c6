"""Compares a file or folder that a test made with the one that it should equal."""

import os
from collections.abc import Iterator

from tonga.masking import Mask
from tonga.model import GoldChange
from tonga.run.case import Case
from tonga.run.gold import LARGEST, Gold, Mismatch

_DIFFS_SHOWN = 20


def assert_gold(
    case: Case, mask: Mask, actual: str, expected: str, updating: bool
) -> tuple[list[GoldChange], Mismatch | None]:
    """When `updating`, the changes that would make them equal stand in for a mismatch."""
    among_sources = os.path.join(case.location.directory, expected)
    if os.path.lexists(among_sources) or not os.path.lexists(expected):
        expected = among_sources
    if not os.path.exists(actual):
        return [], Mismatch(f"there is no {actual}", "")
    if os.path.exists(expected) and os.path.samefile(actual, expected):
        return [], Mismatch(f"{actual} is compared with itself", "")
    gold = Gold(case.named_folders(), mask, case.entry.root)
    actual, expected = os.path.normpath(actual), os.path.normpath(expected)
    try:
        if updating and not case.settings.expect_failure and _may_rewrite(case, actual, expected):
            return list(_changes(gold, actual, os.path.abspath(expected))), None
        return [], _summed(list(_compare(gold, actual, expected))[:_DIFFS_SHOWN])
    except OSError as problem:
        return [], Mismatch(f"{problem.filename}: {problem.strerror}", "")


def _may_rewrite(case: Case, actual: str, expected: str) -> bool:
    """Only gold among the sources, and never a folder that holds the test or its results."""
    path = os.path.realpath(expected) + "/"
    own = [os.path.dirname(folder) + "/" for folder in (case.workdir, case.folders.kept)]
    # A file in place of a whole folder is a slip in the test far more often than a wish.
    is_alike = not os.path.exists(expected) or os.path.isdir(expected) == os.path.isdir(actual)
    return (
        is_alike
        and path.startswith(case.entry.root + "/")
        and not path.startswith(tuple(own))
        and not any(folder.startswith(path) for folder in (case.location.directory + "/", *own))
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


def _changes(gold: Gold, actual: str, expected: str) -> Iterator[GoldChange]:
    """What would make the expected tree equal the actual one, parents first."""
    real = os.path.realpath(expected)
    for name, actual_kind, expected_kind in _pairs(actual, expected):
        made, wanted, shown = actual + name, real + name, gold.shown(expected + name)
        if actual_kind == "a special file":
            raise OSError(0, "a special file can't become a gold file", made)
        if actual_kind != expected_kind and expected_kind != "missing":
            yield GoldChange(wanted, f"removed {shown}, {expected_kind}", "nothing")
        if actual_kind == "a file":
            data = _read(made)
            if expected_kind != "a file" or gold.compare(data, wanted):
                yield gold.rewriting(data, expected + name)._replace(path=wanted)
        elif actual_kind == expected_kind or actual_kind == "missing":
            continue
        elif actual_kind == "a folder":
            yield GoldChange(wanted, f"made {shown}, a folder", "folder")
        else:
            target = os.fsencode(os.readlink(made))
            yield GoldChange(wanted, f"made {shown}, {actual_kind}", "link", target)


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
