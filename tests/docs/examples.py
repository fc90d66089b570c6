"""Turns a page's examples into one bash script. docs/architecture.md describes the marks."""

import re
import shlex
import textwrap
from typing import NamedTuple

from markdown_it import MarkdownIt

MARKS = ("file", "run", "background", "output", "ci", "fragment")


class Block(NamedTuple):
    line: int
    mark: str
    words: list[str]
    text: str


def blocks(page):
    """The fenced blocks, and the comments that hold commands or name programs."""
    found = []
    for token in MarkdownIt().parse(page):
        if token.type in ("fence", "code_block"):
            mark, *words = shlex.split(token.info)[1:] or [""]
            found.append(Block(token.map[0] + 1, mark, words, token.content))
        elif token.type == "html_block":
            for mark, text in re.findall(r"<!-- (run|needs)\b(.*?)-->", token.content, re.DOTALL):
                found.append(Block(token.map[0] + 1, mark, [], textwrap.dedent(text)))
    return found


def problems(found):
    """What would let an example go untested."""
    last_run = max((block.line for block in found if block.mark == "run"), default=0)
    for block in found:
        if block.mark not in (*MARKS, "needs"):
            yield f"{block.line}: after the block's language, write one of {', '.join(MARKS)}"
        elif block.mark == "file" and block.line > last_run:
            yield f"{block.line}: no command follows this file"
        elif block.mark in ("run", "background"):
            for old, _ in _swaps(block):
                if old not in block.text:
                    yield f"{block.line}: '{old}' is not in the block"


def script(found):
    steps = (f"block={b.line}\n{_STEPS[b.mark](b)}\n" for b in found if b.mark in _STEPS)
    return "".join(steps)


def _swaps(block):
    return [word.split("=", 1) for word in block.words]


def _commands(block):
    text = block.text
    for old, new in _swaps(block):
        text = text.replace(old, new)
    return text


_STEPS = {
    "file": lambda block: shlex.join(["write", *block.words, block.text]),
    "run": lambda block: f'{{\n{_commands(block)}\n}} >"$OUTPUT" 2>&1',
    "background": lambda block: f"(exec {_commands(block)}\n) &",
    "output": lambda block: shlex.join(["printed", block.text]),
    "ci": lambda block: shlex.join(["run_by_ci", block.text]),
}
