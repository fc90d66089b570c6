"""Answers a shell's request to complete a command line.

click finds what belongs at the cursor. The scripts in shell/completion/ replace click's own, which
put a name on bash's command line unquoted, and cut it at a comma in fish.
"""

import os
import re
from collections.abc import Iterable, Iterator

import click
from click.shell_completion import CompletionItem, ShellComplete, split_arg_string

from tonga.model import Entry, UserError

_CURSOR = "\0"
_NOTHING = CompletionItem("", type="nothing")
"""Keeps file names from being offered instead."""


def answer(program: click.Command, shell: str, line: str, word: str) -> Iterator[str]:
    """Lines of kind, text and help. `line` ends at the cursor; bash replaces its end, `word`."""
    _, *arguments, typed = _words(line)
    items = ShellComplete(program, {}, "tonga", "").get_completions([*arguments], typed)
    option = "".join(re.findall(r"^--[^=]*=", typed))
    if not items and arguments and (not typed.startswith("-") or option):
        yield "files\n"
    for item in items:
        text = option + item.value
        if item is not _NOTHING and text.isprintable():
            text = _for_bash(text, line.removesuffix(word)) if shell == "bash" else text
            yield f"{item.type}\t{text}\t{' '.join((item.help or '').split())}\n"


def _words(line: str) -> list[str]:
    """Without their quotes. The last is the one at the cursor, and may be empty."""
    *before, last = split_arg_string(line + _CURSOR)
    return [*(before or [""]), last.removesuffix(_CURSOR)]


def _for_bash(text: str, kept: str) -> str:
    """bash inserts text as it is, and only after the last :, = or open quote."""
    text = text.removeprefix(_words(kept)[-1])
    if kept.endswith("'"):
        return text.replace("'", r"'\''")
    if kept.endswith('"'):
        return re.sub(r'[$`"\\]', r"\\\g<0>", text).replace("!", '"\\!"')
    return re.sub(r"[^\w/.,+%-](?<!\w#)", r"\\\g<0>", text)


def keywords(context: click.Context, typed: str) -> list[CompletionItem]:
    """Completes the last keyword of an expression."""
    start = re.split(r"[\s!&|()]", typed)[-1]
    groups = {(entry.kind, *entry.keywords) for entry in _entries(context)}
    words = {word for group in groups for word in group if word.startswith(start)}
    return [CompletionItem(typed.removesuffix(start) + w) for w in sorted(words)] or [_NOTHING]


def names(context: click.Context, typed: str) -> list[CompletionItem]:
    """Completes one folder at a time, since a suite can have many thousands of tests."""
    rests = (e.name[len(typed) :] for e in _entries(context) if e.name.startswith(typed))
    steps = sorted({typed + "".join(rest.partition("/")[:2]) for rest in rests})
    items = [CompletionItem(step, "folder" if step.endswith("/") else "plain") for step in steps]
    return items or [_NOTHING]


def _entries(context: click.Context) -> Iterable[Entry]:
    """The tests of the lists on the command line, as far as they can be read."""
    from tonga.kinds.registry import EXTENSIONS
    from tonga.suite.loading import default_lists, read_tests

    # click leaves the arguments unassigned when the last option still lacks its value.
    lists = [os.path.expanduser(path) for path in context.params.get("lists") or context.args]
    try:
        return read_tests(lists or default_lists(), EXTENSIONS).entries.values()
    except (UserError, OSError):
        return ()
