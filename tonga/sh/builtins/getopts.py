"""`getopts`."""

from tonga.sh.builtins.arguments import count, variable_name
from tonga.sh.state import Builtin, State


def _getopts(sh: State, args: list[str]) -> int:
    if len(args) < 2:
        raise sh.error("getopts: usage: getopts optstring var [arg ...]")
    letters, name, words = args[0], args[1], args[2:] or sh.args
    variables = sh.variables
    # OPTIND is already past a word whose letters are still being read, as in dash.
    index, offset = variables.option_cursor or (_index_from_optind(sh), 0)
    if index > len(words):
        index = offset = 0
    if not (index and 0 < offset < len(words[index - 1])):
        word = words[index] if index < len(words) else ""
        if not word.startswith("-") or word in ("-", "--"):
            _store(sh, name, "?", index + (word == "--"), 0)
            return 1
        index, offset = index + 1, 1
    letter, attached = words[index - 1][offset], words[index - 1][offset + 1 :]
    offset = offset + 1 if attached else 0
    if letter == ":" or letter not in letters:
        letter = _reject(sh, letters, letter, "illegal option", "?")
    elif letter + ":" not in letters:
        variables.set("OPTARG", "")
    elif attached:
        variables.set("OPTARG", attached)
        offset = 0
    elif index < len(words):
        variables.set("OPTARG", words[index])
        index += 1
    else:
        letter = _reject(sh, letters, letter, "no argument for option", ":")
    _store(sh, name, letter, index, offset)
    return 0


def _index_from_optind(sh: State) -> int:
    text = sh.variables.values.get("OPTIND") or "1"
    return 0 if text == "1" else max(count(sh, "getopts", text) - 1, 0)


def _reject(sh: State, letters: str, letter: str, problem: str, silent_result: str) -> str:
    if letters.startswith(":"):
        sh.variables.set("OPTARG", letter)
        return silent_result
    sh.write_error(f"{sh.zero}: {problem} -{letter}\n")
    sh.variables.unset("OPTARG")
    return "?"


def _store(sh: State, name: str, result: str, index: int, offset: int) -> None:
    sh.variables.set("OPTIND", str(index + 1))
    sh.variables.option_cursor = index, offset
    sh.variables.set(variable_name(sh, "getopts", name), result)


BUILTINS: dict[str, Builtin] = {"getopts": _getopts}
