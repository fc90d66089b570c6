"""Running a command whose words are expanded: a function, a builtin or a program."""

from tonga.sh.errors import ParseError, Return, ShellError, ShellExit
from tonga.sh.execute import programs, redirects, subshells
from tonga.sh.execute.redirects import Redirection
from tonga.sh.execute.shortcuts import try_shortcut
from tonga.sh.expand.parameters import Text
from tonga.sh.names import SPECIAL_BUILTINS
from tonga.sh.options import NAMES
from tonga.sh.state import MAX_CALL_DEPTH, Builtin, Function, State
from tonga.sh.variables import FIRST_OPTION, LOCAL_OPTIONS, Saved

Assignments = list[tuple[str, Text]]

REDIRECTION_FAILED = 2
_KEEP_REDIRECTIONS = (["exec"], ["exec", "--"], ["command", "exec"])


def resolve(sh: State, name: str) -> Function | Builtin | None:
    """What the command `name` is; None if it can only be a program."""
    if sh.place.library and (own := sh.builtins.get(name) or sh.library.get(name)):
        return own
    found = sh.functions.get(name) or sh.builtins.get(name)
    if found is None and name in sh.library and programs.find_program(sh, name) is None:
        return sh.library[name]
    return found


def call_function(sh: State, function: Function, argv: list[str]) -> int:
    variables, place = sh.variables, sh.place
    caller = sh.args, sh.calls, sh.loops, variables.locals, variables.option_cursor
    if sh.depth >= MAX_CALL_DEPTH:
        raise sh.too_deep()
    sh.depth += 1
    own: Saved = {}
    sh.args = argv[1:]
    sh.calls = (argv, place, sh.calls)
    sh.loops, variables.locals, variables.option_cursor = 0, own, FIRST_OPTION
    try:
        status = function.run()
    except Return as end:
        (status,) = end.args
    except ShellExit as end:
        _leave_for_exit_trap(end, own)
        raise
    finally:
        sh.depth -= 1
        if own:
            _put_back_locals(sh, own)
        sh.args, sh.calls, sh.loops, variables.locals, variables.option_cursor = caller
    sh.place = place
    return status


def _put_back_locals(sh: State, saved: Saved) -> None:
    if LOCAL_OPTIONS in saved:
        enabled = (saved.pop(LOCAL_OPTIONS)[0] or "").split()
        for name in NAMES:
            sh.set_option(name, name in enabled)
    sh.variables.put_back(saved)


def _leave_for_exit_trap(end: ShellExit, saved: Saved) -> None:
    """An EXIT trap sees the variables of the function that exited, such as a local folder name."""
    if not isinstance(end, ShellError):
        saved.clear()


def call_builtin(sh: State, builtin: Builtin, argv: list[str]) -> int:
    earlier = sh.blamed
    try:
        status = builtin(sh, argv[1:])
    except ShellError as error:
        if sh.blamed is not None and sh.blamed[0] is sh.place:
            sh.blamed = (sh.place, argv, *sh.blamed[2:])
        if argv[0] in SPECIAL_BUILTINS or argv[0] in sh.added_builtins:
            raise
        return error.status
    except OSError as error:
        sh.complain(f"{argv[0]}: {error.strerror}")
        status = 1
    # `eval` and `.` have already blamed the command inside them.
    if status and sh.blamed is earlier:
        sh.blame(status, argv)
    return status


def launch_and_wait(sh: State, path: str, argv: list[str]) -> int:
    sh.streams.make_input_real()
    if sh.place in sh.last_places and not any(sh.traps.actions.values()):
        raise programs.replace_process(sh, path, argv)
    return subshells.wait_for(sh, programs.spawn(sh, path, argv))


def is_program(sh: State, argv: list[str]) -> bool:
    """Whether these words can only start a program, perhaps by way of `command`."""
    if argv[0] != "command" or "command" in sh.functions:
        return resolve(sh, argv[0]) is None
    name = "".join(argv[2:3] if argv[1:2] == ["-p"] else argv[1:2])
    return name[:1] not in ("", "-") and name not in sh.builtins


def call_program(sh: State, argv: list[str], path: str = "") -> int:
    try:
        path = path or programs.require_program(sh, argv[0])
        status = None if sh.real_tools else try_shortcut(sh, path, argv)
        if status is None:
            status = sh.launch(path, argv) if sh.launch else launch_and_wait(sh, path, argv)
    except programs.CannotRun as error:
        status = error.status
    if status:
        sh.blame(status, argv)
    return status


def run_command(
    sh: State, argv: list[str], redirections: list[Redirection], assignments: Assignments
) -> int:
    """Run a simple command, which may have no words, without settling its status."""
    streams = sh.streams
    name = argv[0] if argv else ""
    mark = streams.mark()
    temporary: Saved = {}
    try:
        if redirections and not redirects.apply(sh, redirections):
            sh.blame(REDIRECTION_FAILED, argv)
            if name in SPECIAL_BUILTINS:
                raise ShellError(REDIRECTION_FAILED)
            return REDIRECTION_FAILED
        shown = _assign(sh, argv, assignments, temporary) if assignments else []
        if sh.options.xtrace:
            _trace(sh, shown + argv, streams.before(mark, 2))
        if not argv:
            return sh.substitution_status
        target = resolve(sh, name)
        if target is None:
            return call_program(sh, argv)
        if streams.feed is not mark[1] and (name != "read" or isinstance(target, Function)):
            streams.make_input_real()
        if isinstance(target, Function):
            return call_function(sh, target, argv)
        if redirections and argv in _KEEP_REDIRECTIONS:
            streams.keep(mark)
        return call_builtin(sh, target, argv)
    except ShellExit as end:
        _leave_for_exit_trap(end, temporary)
        raise
    finally:
        streams.restore(mark)
        if temporary:
            sh.variables.put_back(temporary)


def _assign(sh: State, argv: list[str], assignments: Assignments, temporary: Saved) -> list[str]:
    """Make the assignments that precede `argv`, and return them as a trace shows them."""
    variables = sh.variables
    lasting = not argv or argv[0] in SPECIAL_BUILTINS
    shown = []
    for name, expand in assignments:
        value = expand()
        if lasting:
            variables.set(name, value)
            if len(argv) > 1 and argv[0] == "exec":
                variables.export(name)
        else:
            variables.set_temporarily(name, value, temporary)
        shown.append(f"{name}={value}")
    return shown


def _trace(sh: State, words: list[str], fd: int) -> None:
    if sh.place.library or sh.tracing:
        return
    prefix = sh.variables.values.get("PS4", "")
    if "$" in prefix or "`" in prefix or "\\" in prefix:
        outer = sh.substitution_status, sh.blamed
        sh.tracing = True
        try:
            prefix = sh.expand_prompt(prefix)
        except (ParseError, ShellError):
            pass
        finally:
            sh.tracing = False
            sh.substitution_status, sh.blamed = outer
    sh.write_error(f"{prefix}{' '.join(words)}\n", fd)
