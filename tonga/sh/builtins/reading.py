"""`read`."""

import os
import re

from tonga.sh.builtins.arguments import split_options, variable_name
from tonga.sh.errors import Interrupted
from tonga.sh.expand.splitting import delimiter, whitespace_of
from tonga.sh.state import Builtin, State
from tonga.sh.variables import DEFAULT_IFS

_ESCAPE = r"(?s)\\(.?)"


def _read_logical_line(sh: State, end: bytes, raw: bool) -> tuple[str, bool]:
    """The text up to `end`, with its backslashes, and whether `end` was reached."""
    data = b""
    while True:
        chunk = sh.streams.read_line(end)
        if not chunk.endswith(end):
            return os.fsdecode((data + chunk).replace(b"\0", b"")), False
        body = chunk[:-1]
        if raw or (len(body) - len(body.rstrip(b"\\"))) % 2 == 0:
            return os.fsdecode((data + body).replace(b"\0", b"")), True
        data += chunk


def _unescaped(line: str) -> tuple[str, str]:
    """The line without its escapes, and a copy in which escaped characters are no delimiters."""
    text = re.sub(_ESCAPE, lambda found: found[1].strip("\n"), line)
    return text, re.sub(_ESCAPE, lambda found: "\0" * len(found[1].strip("\n")), line)


def _split(text: str, mask: str, ifs: str, wanted: int) -> list[str]:
    """Exactly `wanted` fields, of which the last has the rest of the line."""
    if ifs == DEFAULT_IFS and mask is text and text.isprintable():
        # Printable text has no white space but spaces, so Python splits it as the shell does.
        fields = text.strip().split(None, wanted - 1)
        return fields + [""] * (wanted - len(fields))
    if not ifs:
        return [text] + [""] * (wanted - 1)
    space = whitespace_of(ifs)
    start, end = len(mask) - len(mask.lstrip(space)), len(mask.rstrip(space))
    search = delimiter(ifs).search
    fields = []
    while found := search(mask, start, end):
        if len(fields) == wanted - 1:
            # A delimiter that only ends the last field is not part of it.
            end = found.start() if found.end() == end else end
            break
        fields.append(text[start : found.start()])
        start = found.end()
    fields.append(text[start:end])
    return fields + [""] * (wanted - len(fields))


def _read(sh: State, args: list[str]) -> int:
    raw, end = args[:1] == ["-r"], b"\n"
    names = args[raw:]
    # Unless the names are known to be good, and so not options, take the long way.
    checked = bool(names) and sh.variables.plain.issuperset(names)
    if not checked:
        options, names = split_options(sh, "read", args, "rd:p:")
        if not names:
            raise sh.error("read: a variable name is needed")
        if "p" in options and sh.streams.feed is None and os.isatty(0):
            sh.write_error(options["p"])
        raw, end = "r" in options, os.fsencode(options.get("d", "\n"))[:1] or b"\0"
    try:
        sh.traps.interruptible = not sh.inline
        try:
            line, complete = _read_logical_line(sh, end, raw)
        finally:
            sh.traps.interruptible = False
    except (Interrupted, OSError):
        line, complete = "", False
    text, mask = (line, line) if raw or "\\" not in line else _unescaped(line)
    variables = sh.variables
    fields = _split(text, mask, variables.values.get("IFS", DEFAULT_IFS), len(names))
    for index, name in enumerate(names):
        variables.set(name if checked else variable_name(sh, "read", name), fields[index])
    return 0 if complete else 1


BUILTINS: dict[str, Builtin] = {"read": _read}
