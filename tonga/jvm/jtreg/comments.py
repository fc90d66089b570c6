"""Finds the comments that describe tests, and splits them into tags."""

import re
from collections.abc import Iterator

Tag = tuple[int, str, str]
"""Its line, its name without the @, and its value."""

_JAVA = re.compile(
    r"""/\*(?>([^*]*\*+(?:[^/*][^*]*\*+)*)/|.*) | //.*?$
      | "(?>[^"\\]*(?:\\.[^"\\]*)*)"? | '(?>[^'\\]*(?:\\.[^'\\]*)*)'?""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_JAVA_MARGIN = re.compile(r"^[ \t*]+|\*\Z", re.MULTILINE)
_SHELL = re.compile(r"((?:^[ \t\f]*#.*\n?)+)", re.MULTILINE)
_SHELL_MARGIN = re.compile(r"^[ \t\f#]+", re.MULTILINE)
_HTML = re.compile(r"<!--(?:(.*?)-->|.*)", re.DOTALL)
_SYNTAX = {
    ".java": (_JAVA, _JAVA_MARGIN),
    ".jasm": (_JAVA, _JAVA_MARGIN),
    ".jcod": (_JAVA, _JAVA_MARGIN),
    ".sh": (_SHELL, _SHELL_MARGIN),
    ".html": (_HTML, re.compile(r"\A\s*?(?=\S|\n)")),
}
EXTENSIONS = tuple(_SYNTAX)
_TAG_START = re.compile(r"@(?<!\S@)(?=\S)")


def described_tests(text: str, extension: str) -> list[tuple[str, list[Tag]]]:
    """The id and the tags of each comment whose first tag is @test. A lone test has no id."""
    comments = list(_comments(text, extension))
    tests: list[tuple[str, list[Tag]]] = []
    for index, (line, comment) in enumerate(comments):
        tags = _tags(comment, line) if "@test" in comment else []
        if tags and tags[0][1] == "test":
            following = comments[index + 1][1] if index + 1 < len(comments) else ""
            # jtreg looks just one comment ahead, so the first of two may have no id.
            has_id = tests or following.lstrip().startswith("@test")
            tests.append((_id(tags[0][2], len(tests)) if has_id else "", tags))
    return tests


def _id(value: str, number: int) -> str:
    given = re.match(r"id=([A-Za-z0-9_-]+)\b", value)
    return given[1] if given else f"id{number}"


def _comments(text: str, extension: str) -> Iterator[tuple[int, str]]:
    """Each comment's first line and its text, as far as the last that can matter."""
    pattern, margin = _SYNTAX[extension]
    last = text.rfind("@test")
    line, counted = 1, 0
    for match in pattern.finditer(text) if last >= 0 else ():
        if match.start() > last:
            return
        comment = match[1]
        if comment and "@test" in comment:
            line += text.count("\n", counted, match.start())
            counted = match.start()
            yield line, margin.sub("", comment)
        elif comment is not None:
            yield line, ""
        if match.end() > last:
            return


def _tags(comment: str, line: int) -> list[Tag]:
    before, *parts = _TAG_START.split(comment)
    tags = []
    line += before.count("\n")
    for part in parts:
        name = part.split(None, 1)[0]
        tags.append((line, name, part[len(name) :].strip().replace("\n", " ")))
        line += part.count("\n")
    return tags
