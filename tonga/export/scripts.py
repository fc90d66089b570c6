"""What can be told of a test's shell code without running it."""

import os
import re
from functools import cache

from tonga.data import data_path
from tonga.export.own_settings import CHOSEN_THERE
from tonga.model import ERROR, Decided
from tonga.run.case import Case
from tonga.sh.execute.scripts import read_source
from tonga.suite import settings

_NEWER_SHELL = {
    r"\bset\s[^\n#]*o\s+pipefail": "set -o pipefail",
    r"""(?m)^[^#'"\n]*[\s=]\$'""": "[ $'\\x41' = A ]",
    r"(?m)[^;];&[ \t]*$": "case a in a) ;& b) ;; esac",
    r"\bread\s+(-r\s+)?-r?d\b": "echo a: | read -d : x",
    r"\$\{?LINENO\b": '[ -n "$LINENO" ]',
}
"""What the embedded shell has and dash lacks, each with a command that tries it."""
_NOT_A_FIXTURES = {"PATH", *CHOSEN_THERE, *settings.NAMES, *Case.STANDARD_NAMES}


@cache
def exports_of(fixture: str) -> frozenset[str]:
    """The names on its `export` lines, and on those of a shipped fixture that it includes."""
    text = read_source(fixture)
    lines = re.findall(r"(?m)^[^#\n]*?\bexport[ \t]((?:\\\n|.)*)", text)
    bare = re.sub(r"""=(?:"[^"]*"|'[^']*'|[^\s;])*|#.*""", "", "\n".join(lines))
    names = set(re.findall(r"(?<!\S)[A-Za-z_]\w*(?![^\s;])", bare))
    for name in re.findall(r"TONGA_FIXTURES\W+(\w+\.sh)", text):
        if (path := data_path("shell", "fixtures", name)) != fixture and os.path.exists(path):
            names |= exports_of(path)
    return frozenset(names - _NOT_A_FIXTURES)


def shell_needs(case: Case, own: str, scripts: list[str]) -> list[str]:
    """Commands that a shell must accept to run this test. Raises Decided."""
    command = case.test.variables.get("COMMAND", "") if case.test else ""
    text = "\n".join([own, command, *map(read_source, filter(os.path.isfile, scripts))])
    if re.search(r"\$\{?SUBTESTS\b", text):
        raise Decided(ERROR, "type", "it reports through $SUBTESTS, which only tonga can read")
    return needs_of(text)


def needs_of(text: str) -> list[str]:
    return [trial for pattern, trial in _NEWER_SHELL.items() if re.search(pattern, text)]
