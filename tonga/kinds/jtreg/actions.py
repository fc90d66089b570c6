"""Reads a test's actions. All are checked before any runs, as in jtreg."""

import os
import re
from typing import NamedTuple

from tonga.jvm.jtreg.expressions import BadExpression
from tonga.kinds.java.settings import TAKES_VALUE
from tonga.kinds.jtreg.facts import Facts
from tonga.kinds.jtreg.setting import Setting

_POLICIES = ("policy", "java.security.policy")
_OF_MAIN = ("fail", "timeout", "othervm", "native", "bootclasspath", "secure", *_POLICIES)
_OPTIONS = {
    "main": _OF_MAIN,
    "testng": _OF_MAIN,
    "junit": _OF_MAIN,
    "driver": ("fail", "timeout"),
    "shell": ("fail", "timeout"),
    "compile": ("fail", "timeout", "ref", "process"),
    "build": ("implicit",),
    "clean": (),
    "ignore": (),
}
_VALUES = {"timeout": r"\d{1,9}", "implicit": "none", "fail": ""}
_VALUES |= dict.fromkeys(("ref", "secure", *_POLICIES), ".+")
_CLASSES = r"\*|[^\W\d][\w.$]*(?:\.\*|\.package-info)?"


class Action(NamedTuple):
    line: int
    name: str
    options: dict[str, str]
    args: list[str]
    """For an action that runs a class: that class and its arguments."""
    vm_options: list[str]

    @property
    def timeout(self) -> int | None:
        return int(self.options["timeout"]) if "timeout" in self.options else None

    @property
    def policy(self) -> str:
        """The file's name, after a = if it replaces the system's policy."""
        if "policy" in self.options:
            return "=" + self.options["policy"]
        return self.options.get("java.security.policy", "")


class _Refused(Exception):
    reason = "config"


class _Unsupported(_Refused):
    reason = "unsupported"


def parse_actions(setting: Setting, facts: Facts) -> list[Action]:
    actions = []
    for line, text in setting.description.actions:
        try:
            verb, *words = text.split() or [""]
            action = _parse(line, verb, [_expanded(word, setting, facts) for word in words])
            _check_files(action, setting)
        except _Refused as problem:
            raise setting.error(line, str(problem), problem.reason) from None
        actions.append(action)
    return actions


def _expanded(word: str, setting: Setting, facts: Facts) -> str:
    def value_of(match: re.Match[str]) -> str:
        try:
            value = setting.properties.get(match[1])
            value = facts.value(match[1]) if value is None else value
        except BadExpression as problem:
            raise _Refused(problem) from None
        if value == "null":
            raise _Refused(f"{match[0]} has no value")
        return value

    expands = "${" in word and setting.folder.expands_arguments
    return re.sub(r"\$\{([A-Za-z0-9._]+)}", value_of, word) if expands else word


def _parse(line: int, verb: str, args: list[str]) -> Action:
    name, *given = verb.split("/")
    if name not in _OPTIONS:
        raise _Unsupported(f"the action '{name}' is not supported")
    options = dict(option.partition("=")[::2] for option in given)
    for option, value in options.items():
        if option not in _OPTIONS[name]:
            raise _Unsupported(f"the option /{option} of {name} is not supported")
        if not re.fullmatch(_VALUES.get(option, ".*"), value):
            raise _Refused(f"{name}/{option} can't have the value '{value}'")
    if not args and name != "ignore":
        raise _Refused(f"{name} needs an argument")
    action = Action(line, name, options, args, [])
    if name in ("build", "clean"):
        _check_classes(args)
    return _with_class(action) if name in ("main", "driver", "testng", "junit") else action


def _check_classes(names: list[str]) -> None:
    for name in names:
        if re.fullmatch(r"[\w.]+/[\w.$*-]+", name):
            raise _Unsupported(f"{name}: classes in modules are not supported")
        if not re.fullmatch(_CLASSES, name):
            raise _Refused(f"{name} is no class's name")


def _with_class(action: Action) -> Action:
    """Split the JVM's options from the class and its arguments."""
    args, count = action.args, 0
    while count < len(args) and args[count].startswith("-"):
        count += 2 if TAKES_VALUE.fullmatch(args[count]) else 1
    if count >= len(args):
        raise _Refused(f"{action.name} names no class")
    _check_classes([args[count]])
    needs_own = args[:count] or [f"/{o}" for o in action.options if o in ("secure", *_POLICIES)]
    if needs_own and "othervm" not in action.options:
        raise _Refused(f"{needs_own[0]} needs main/othervm")
    if action.name in ("testng", "junit") and args[count + 1 :]:
        raise _Refused(f"{action.name} takes one class, and no arguments")
    return action._replace(args=args[count:], vm_options=args[:count])


def _check_files(action: Action, setting: Setting) -> None:
    if action.name in setting.folder.words("disallowedActions"):
        raise _Refused(f"the suite's disallowedActions has {action.name}")
    names = [action.options.get("ref", ""), action.policy.removeprefix("=")]
    names += action.args[:1] if action.name == "shell" else []
    names += _sources_of(action) if action.name == "compile" else []
    for name in filter(None, names):
        # What an earlier action generates is named by its whole path.
        if not os.path.isabs(name) and not os.path.exists(f"{setting.own.sources}/{name}"):
            raise _Refused(f"there is no file {name}")


def _sources_of(action: Action) -> list[str]:
    if assembly := [name for name in action.args if name.endswith((".jasm", ".jcod"))]:
        raise _Unsupported(f"{assembly[0]}: .jasm and .jcod files are not supported")
    if "-d" in action.args:
        raise _Refused("compile can't have -d")
    sources = [name for name in action.args if name.endswith(".java")]
    if not sources and "process" not in action.options:
        raise _Refused("compile names no .java file")
    return sources
