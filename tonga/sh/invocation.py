"""The command line of `sh`: options, and where the script comes from."""

import os
import signal

from tonga.sh.builtins.settings import apply_options
from tonga.sh.environment import original_environment
from tonga.sh.errors import ParseError, ShellError
from tonga.sh.execute import subshells
from tonga.sh.execute.programs import NOT_FOUND
from tonga.sh.shell import Shell
from tonga.sh.signals import KEYBOARD_SIGNALS, WRITE_SIGNALS
from tonga.sh.syntax.nodes import Place
from tonga.sh.syntax.parser import Parser

USAGE = """\
usage: tonga-sh [--real-tools] [OPTIONS] [SCRIPT [ARG...]]
       tonga-sh [--real-tools] [OPTIONS] -c TEXT [NAME [ARG...]]

Runs a POSIX shell script: SCRIPT, TEXT or standard input.

  OPTIONS       those of `set`, such as -e, -u, -x and -o pipefail; -n only checks the syntax
  --real-tools  always start the real cat, grep, rm and so on, never the built-in shortcuts

Examples:
  tonga-sh -e build.sh
  tonga sh -c 'echo "$((6 * 7))"'
"""


def run_shell(args: list[str]) -> int:
    """Be the shell, from start to EXIT trap, in a process that has no other purpose."""
    _undo_python_signals()
    shell = Shell(original_environment())
    return shell.finish(subshells.status_of(shell, lambda: _run(shell, args)))


def _undo_python_signals() -> None:
    for number in WRITE_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def _run(shell: Shell, args: list[str]) -> int:
    if args[:1] == ["--help"]:
        shell.print(USAGE)
        return 0
    if args[:1] == ["--real-tools"]:
        shell.real_tools, args = True, args[1:]
    letters: list[str] = []

    def accept_letter(letter: str) -> bool:
        letters.append(letter)
        return letter in "cl"

    operands = apply_options(shell, args, accept_letter) or []
    if shell.options.interactive:
        _become_interactive(shell)
    if "c" in letters:
        return _run_text(shell, operands)
    if operands and not shell.options.stdin:
        return _run_script(shell, operands[0], operands[1:])
    shell.options.stdin, shell.args = True, operands
    return shell.run_top_level(lambda: _run_input(shell))


def _become_interactive(shell: Shell) -> None:
    # A handler, unlike ignoring, is not passed on to programs.
    for number in (signal.SIGTERM, *KEYBOARD_SIGNALS):
        shell.traps.set(number, ":", shell.place)
    startup = shell.expand_prompt(shell.get("ENV") or "")
    if os.path.isfile(startup):
        shell.run_file(startup)


def _run_text(shell: Shell, operands: list[str]) -> int:
    if not operands:
        raise shell.error("-c requires an argument")
    if len(operands) > 1:
        shell.set_arguments(operands[1], operands[2:])
    parser = Parser(operands[0], Place(shell.zero, 1), shell.aliases)
    return shell.run_top_level(lambda: shell.runner.run_parsed(parser, is_whole_life=True))


def _run_script(shell: Shell, path: str, args: list[str]) -> int:
    if not os.path.exists(path):
        raise shell.error(f"cannot open {path}: No such file or directory", NOT_FOUND)
    shell.set_arguments(path, args)
    return shell.run_file(path)


def _run_input(shell: Shell) -> int:
    """Read no further than each command's last line: the rest is that command's input."""
    line, text, status = 1, "", 0
    while True:
        if shell.options.interactive:
            shell.write_error(shell.get("PS2" if text else "PS1") or "")
        more = os.fsdecode(shell.streams.read_line())
        text += more
        if more and _is_incomplete(shell, text):
            continue
        try:
            parser = Parser(text, Place(shell.zero, line), shell.aliases)
            status = shell.runner.run_parsed(parser, status)
        except ShellError as error:
            if not shell.options.interactive:
                raise
            status = shell.status = error.status
        if not more:
            return status
        line, text = line + text.count("\n"), ""


def _is_incomplete(shell: Shell, text: str) -> bool:
    parser = Parser(text, shell.place, shell.aliases)
    try:
        return parser.next_command() is not None and parser.ran_out
    except ParseError:
        return parser.ran_out
