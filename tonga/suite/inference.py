"""Tells a file's type from its name and text, and a framework's tests from their helpers."""

import os
import re

EXTENSIONS = {
    ".sh": "shell",
    ".py": "python",
    ".java": "execute_positive",
    ".conan": "conan",
    ".t": "tap",
    ".bats": "tap",
}
"""The type that each has, unless its text says otherwise."""
_MOST_READ = 2**22
_LONGEST_ANCESTRY = 20

_PRINTS_TAP = (
    r"""(?m)^[ \t]*+(echo|printf|print)[ (f]+["']?(TAP version \d|1\.\.[\d$%{])[^|>\n]*$"""
)
_PERL = r"\A#!|(?m:^[ \t]*+(use|require) +[\w'\"])"
_PYTEST_NAME = r"test_.*\.py|.*_test\.py"
_PYTEST_CASE = r"(?m)^((async )?def test|class Test|class \w+\(.*Test)"
_PYTEST_IMPORT = r"(?m)^(import|from) (pytest|unittest)\b"
_PYTHON_IMPORT = r"(?m)^[ \t]*+(?:import|from) .*"
_SHELL_SOURCING = r"(?m)^[ \t]*+(?:\.|source)[ \t]+([^#;&|\n]*)"
_LIBRARY_NAME = r"(?i)lib|common|helper|util|func|setup|init|env|sharness|shunit|assert"
_JAVA_REMARK = r'"(?:\\.|[^"\\\n])*+"|//.*|/\*(?s:.*?)(?:\*/|\Z)'
_JAVA_CASE = (
    r"@([\w.]+\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|RunWith|Suite)\b"
    r"|\bextends\s+([\w.]+\.)?TestCase\b|\bstatic\s+[\w.]+\s+suite\s*\("
)
_JAVA_MAIN = r"\bvoid\s+main\s*\("


def inferred_type(path: str) -> str | None:
    """The type of a file given in place of a list, or None if it is a list."""
    extension = os.path.splitext(path)[1]
    if extension == ".java":
        return _java_type(path, {}) or EXTENSIONS[extension]
    if extension in (".sh", ".py"):
        return _script_type(path)
    if extension in EXTENSIONS or extension == ".tap":
        return EXTENSIONS.get(extension, "tap")
    executable = os.path.isfile(path) and os.access(path, os.X_OK)
    if executable and (text := _text(path)).startswith(("#!", "\x7fELF")):
        return "tap" if text[0] == "#" and re.search(_PRINTS_TAP, text) else "command"
    return None


def types_in_folder(folder: str, files: list[str]) -> dict[str, str]:
    """The types of those files, below the folder, that are tests."""
    java = {os.path.basename(file): f"{folder}/{file}" for file in files if file.endswith(".java")}
    found = {file: kind for file in files if (kind := _type_if_test(f"{folder}/{file}", java))}
    helpers = _helpers(folder, found)
    return {file: kind for file, kind in found.items() if file not in helpers}


def _type_if_test(path: str, java: dict[str, str]) -> str | None:
    if path.endswith(".java"):
        return _java_type(path, java)
    if path.endswith(".t") and not re.search(_PERL, _text(path)):
        return None  # Cram's tests have this extension too.
    return inferred_type(path)


def _script_type(path: str) -> str:
    text, name = _text(path), os.path.basename(path)
    if re.search(_PRINTS_TAP, text):
        return "tap"
    if not name.endswith(".py"):
        return "shell"
    has_cases, imports_it = re.search(_PYTEST_CASE, text), re.search(_PYTEST_IMPORT, text)
    if re.fullmatch(_PYTEST_NAME, name):
        imports_cases = re.search(r"(?m)^from \S*test_\S* import", text)
        is_for_pytest = has_cases or imports_cases or (imports_it and re.search(r"\btest_", text))
        return "pytest" if is_for_pytest else "python"
    return "pytest" if has_cases and imports_it and "main(" not in text else "python"


def _java_type(path: str, others: dict[str, str]) -> str | None:
    text, name = _java_code(path), re.escape(os.path.basename(path).removesuffix(".java"))
    is_abstract = re.search(rf"\b(abstract\s+(\w+\s+)?class|interface)\s+{name}\b", text)
    if not is_abstract and (framework := _java_framework(path, text, others)):
        return framework
    return "execute_positive" if re.search(_JAVA_MAIN, text) else None


def _java_framework(path: str, text: str, others: dict[str, str]) -> str | None:
    """That of the class's own cases, or of those that it inherits."""
    imported, is_named_as_test = None, "Test" in os.path.basename(path)
    for _ in range(_LONGEST_ANCESTRY):
        imported = imported or _imported_framework(text)
        if imported and re.search(_JAVA_CASE, text):
            return imported
        name = re.escape(os.path.basename(path).removesuffix(".java"))
        parent = re.search(rf"\bclass\s+{name}\b[^{{]*\b(?:extends|implements)\s+([\w.]+)", text)
        if not parent:
            return None
        file = parent[1].rpartition(".")[2] + ".java"
        beside = f"{os.path.dirname(path) or '.'}/{file}"
        path = beside if os.path.isfile(beside) else others.get(file, "")
        if not path:
            break
        text = _java_code(path)
    return imported if is_named_as_test and not re.search(_JAVA_MAIN, text) else None


def _imported_framework(text: str) -> str | None:
    """The one that @Test comes from: a test may take its assertions from the other."""
    if "org.testng.annotations" in text:
        return "testng"
    return "junit" if re.search(r"\b(org\.junit|junit\.framework)\.", text) else None


def _helpers(folder: str, types: dict[str, str]) -> set[str]:
    """The scripts that only serve tests, and alone would pass or do harm."""
    imported, mentioned, sourced = set[str](), set[str](), set[str]()
    for file, kind in types.items():
        if kind == "pytest":
            lines = re.findall(_PYTHON_IMPORT, _text(f"{folder}/{file}"))
            imported.update(re.findall(r"\w+", " ".join(lines)))
        elif kind == "tap":
            mentioned.update(re.findall(r"[\w.-]+", _text(f"{folder}/{file}")))
        elif kind == "shell":
            lines = re.findall(_SHELL_SOURCING, _text(f"{folder}/{file}"))
            sourced.update(re.findall(r"[\w.-]+", " ".join(lines)))
    has_pytest = "pytest" in types.values()

    def serves(file: str) -> bool:
        name = os.path.basename(file)
        if name in mentioned or (name.endswith(".py") and name[:-3] in imported):
            return True
        # One test may source another, so only a library's name settles it.
        if name in sourced and re.search(_LIBRARY_NAME, file):
            return True
        return has_pytest and name.endswith(".py") and _is_in_pytest_tree(folder, file)

    return {
        file
        for file, kind in types.items()
        if kind in ("shell", "python") and serves(file) and not _has_own_files(f"{folder}/{file}")
    }


def _is_in_pytest_tree(folder: str, file: str) -> bool:
    parts = file.split("/")
    parents = ("/".join([folder, *parts[:depth]]) for depth in range(len(parts)))
    marks = (f"{parent}/{name}" for parent in parents for name in ("conftest.py", "__init__.py"))
    return not re.fullmatch(_PYTEST_NAME, parts[-1]) and any(map(os.path.exists, marks))


def _has_own_files(path: str) -> bool:
    return any(os.path.exists(os.path.splitext(path)[0] + end) for end in (".cfg", ".gold"))


def _java_code(path: str) -> str:
    return re.sub(_JAVA_REMARK, " ", _text(path))


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(_MOST_READ)
    except OSError:
        return ""  # Running it will say so.
