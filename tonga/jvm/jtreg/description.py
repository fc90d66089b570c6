"""The tests that a file describes, with their tags checked as jtreg checks them."""

import os
import re

from tonga.jvm.jtreg.comments import EXTENSIONS, Tag, described_tests
from tonga.jvm.jtreg.properties import Folder

_ACTION_TAGS = ("compile", "clean", "build", "ignore")
_PLAIN_TAGS = ("test", "summary", "author", "comment")
_DEFAULT_ACTIONS = {".sh": "shell", ".java": "main"}
_BUG = re.compile(r"([A-Z]+-)?[0-9]{7}|14[0-9]{6}")
_NAME = r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*"
_MODULE = rf"{_NAME}(?:/{_NAME}(?::(?:\+?open|private)(?:,(?:\+?open|private))*)?)?"
IMPLIED_KEYWORDS = ("shell", "junit", "testng", "driver", "ignore", "othervm", "manual", "native")
_IMPLYING = re.compile(
    r"(?m)^(shell|junit|testng|driver|ignore)\b|/(othervm|bootclasspath|manual|native)(?=[/= \t])"
)
_NOT_CLASSES = ("module-info.java", "package-info.java")


class Description:
    """One test. Actions and requirements are kept with their lines."""

    def __init__(self, path: str, folder: Folder, id_: str, text: str) -> None:
        self.path = path
        self.folder = folder
        self.id = id_
        self.line = 1
        self.actions: list[tuple[int, str]] = []
        self.requires: list[tuple[int, str]] = []
        self.libraries: list[str] = []
        self.modules: list[str] = []
        self.keys: list[str] = []
        self.bugs: list[str] = []
        self.preview = folder.value("enablePreview")
        self._text = text
        self.error: tuple[int, str] | None = None
        """The first thing wrong with it. It is still a test, whose result is that error."""

    @property
    def keywords(self) -> list[str]:
        found = _IMPLYING.findall("\n".join([text for _, text in self.actions]))
        implied = [action or option.replace("bootclasspath", "othervm") for action, option in found]
        return self.keys + self.bugs + implied

    @property
    def class_name(self) -> str:
        return class_name(self.path, self._text) if self.path.endswith(".java") else ""

    def fail(self, line: int, cause: str) -> None:
        self.error = self.error or (line, cause)

    def take(self, line: int, name: str, value: str) -> None:
        if name in _PLAIN_TAGS:
            return
        if name == "run" or name.startswith(_ACTION_TAGS):
            self.actions.append((line, value if name == "run" else f"{name} {value}"))
        elif name == "enablePreview":
            self.preview = value or "true"
            if self.preview not in ("true", "false"):
                self.fail(line, f"@enablePreview takes true or false, not {value}")
        elif name not in _LIST_TAGS:
            self.fail(line, f"unknown tag @{name}")
        elif not value:
            self.fail(line, f"@{name} has no value")
        elif cause := _LIST_TAGS[name](self, line, value):
            self.fail(line, cause)

    def _bug(self, line: int, value: str) -> str:
        bugs = value.split()
        bad = [bug for bug in bugs if not _BUG.fullmatch(bug)]
        if bad and self.folder.files[0][1].get("checkBugID") != "false":
            return f"@bug {bad[0]} is no bug's id; checkBugID=false in TEST.ROOT allows any"
        self.bugs += [f"bug{bug}" for bug in bugs]
        return ""

    def _key(self, line: int, value: str) -> str:
        # Of several, jtreg keeps the last.
        keys = value.replace("-", "_").split()
        self.keys = [key for key in keys if key in self.folder.keys]
        bad = [key for key in keys if key not in self.keys]
        return f"@key {bad[0]} is not among the keys that TEST.ROOT declares" if bad else ""

    def _library(self, line: int, value: str) -> str:
        self.libraries[:0] = value.split()
        return "@library must come before the first action" if self.actions else ""

    def _modules(self, line: int, value: str) -> str:
        bad = [word for word in value.split() if not re.fullmatch(_MODULE, word)]
        self.modules += [] if bad else value.split()
        return f"@modules {bad[0]}: write MODULE[/PACKAGE[:open|:+open]]" if bad else ""

    def _requires(self, line: int, value: str) -> str:
        self.requires.append((line, value))
        return ""


_LIST_TAGS = {
    name: getattr(Description, f"_{name}")
    for name in ("bug", "key", "library", "modules", "requires")
}


def may_describe_tests(name: str) -> bool:
    """jtreg takes all that follows a name's first dot as its extension."""
    return name[name.find(".") :] in EXTENSIONS


def class_name(path: str, text: str) -> str:
    """That of the class that a source is named after."""
    from tonga.jvm.files import package_of

    package, name = package_of(text), os.path.basename(path).removesuffix(".java")
    return f"{package}.{name}" if package else name


def read_descriptions(path: str, folder: Folder) -> list[Description]:
    """Raises OSError."""
    with open(path, "rb", buffering=0) as file:
        data = file.readall()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        # UTF-16. The test must be found, for javac or the shell to say that it can't run.
        data = data.decode("utf-16", errors="replace").encode()
    if b"@test" not in data and not folder.framework:
        return []
    text = data.decode(errors="surrogateescape").removeprefix("\ufeff")
    if "\r" in text:
        text = re.sub(r"\r\n?", "\n", text)
    name = path[len(folder.path) + 1 :]
    stem, dot, extension = name.partition(".")
    described = described_tests(text, dot + extension)
    if folder.framework:
        is_class = extension == "java" and name not in _NOT_CLASSES
        return [_framework_test(path, folder, text, described)] if is_class else []
    action = _DEFAULT_ACTIONS.get(dot + extension, "applet")
    default = f"{action} {stem if action == 'main' else name}"
    return [
        _describe(Description(path, folder, id_, text), tags, default) for id_, tags in described
    ]


def _describe(test: Description, tags: list[Tag], default: str) -> Description:
    folder, test.line = test.folder, tags[0][0] if tags else 1
    for tag in tags:
        test.take(*tag)
    if not test.modules and folder.modules:
        test.take(test.line, "modules", " ".join(folder.modules))
    if not test.actions:
        test.actions.append((test.line, default))
    elif test.actions[-1][1].startswith("build"):
        test.fail(test.actions[-1][0], "no action follows @build: add an @run")
    return test


def _framework_test(
    path: str, folder: Folder, text: str, described: list[tuple[str, list[Tag]]]
) -> Description:
    """In a folder of TestNG or JUnit tests, each class is one, with or without a comment."""
    assert folder.framework is not None
    action, root = folder.framework
    name = class_name(path, text)
    default = f"{action} {name}"
    test = _describe(
        Description(path, folder, "", text), described[0][1] if described else [], default
    )
    rooted = [word for word in folder.words("lib.dirs") if word.startswith("/")]
    relative = [f"/{os.path.relpath(each, folder.root)}" for each in folder.paths("lib.dirs")]
    test.libraries = list(dict.fromkeys(relative + rooted)) or test.libraries
    if [text for _, text in test.actions] != [default] or len(described) > 1:
        test.fail(test.line, f"in a folder of {action} tests, a class has one @test and no actions")
    if path.lower() != f"{root}/{name.replace('.', '/')}.java".lower():
        test.fail(1, f"its package doesn't match its place below {os.path.basename(root)}/")
    if action == "testng" and re.search(r"(?m)^\s*import\s+(static\s+)?(org\.)?junit\.", text):
        # jtreg has TestNG run such a class's JUnit cases as well.
        test.actions.append((test.line, f"junit {name}"))
    return test
