"""Carries out --update-gold for one test, once its verdict is final."""

import os
from contextlib import suppress

from tonga.model import ERROR, FAILED, PASSED, GoldChange, Result, Verdict
from tonga.trees import remove_tree, replacing


def with_gold_updated(result: Result) -> Result:
    """Its message then lists every change. A test that didn't pass changes nothing."""
    changes = list(dict.fromkeys(result.gold_changes))
    if result.verdict.status != PASSED:
        advice = "no gold file was updated, since the test did not pass otherwise"
        return result._replace(diagnostics=f"{result.diagnostics}\n{advice}".lstrip("\n"))
    if disputed := _disputed(changes):
        message = f"{disputed} is compared with two different things, so it was not updated"
        return result._replace(verdict=Verdict(FAILED, "gold", message), flaky=False)
    verdict, said = result.verdict, []
    # Removals come first, so that none is made through a link that another change has made.
    for change in sorted(changes, key=lambda change: change.kind != "nothing"):
        try:
            said += [change.remark, *_apply(change)]
        except OSError as problem:
            verdict = Verdict(ERROR, "gold", f"{change.path}: {problem.strerror}")
            break
    message = "\n".join(filter(None, [verdict.message, *said]))
    return result._replace(verdict=verdict._replace(message=message))


def _disputed(changes: list[GoldChange]) -> str:
    made: dict[str, GoldChange] = {}
    for change in [change for change in changes if change.kind != "nothing"]:
        if made.setdefault(change.path, change)[2:] != change[2:]:
            return change.path
    return ""


def _apply(change: GoldChange) -> list[str]:
    """Returns a sentence for everything that had to stay."""
    path, _, kind, data = change
    if kind == "nothing":
        return remove_tree(path)
    os.makedirs(path if kind == "folder" else os.path.dirname(path), exist_ok=True)
    if kind == "link":
        os.symlink(data, path)
    elif kind == "file":
        with replacing(path) as file:
            file.write(data)
            with suppress(FileNotFoundError):
                os.fchmod(file.fileno(), os.stat(path).st_mode & 0o777)
    return []
