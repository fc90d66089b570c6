"""What can be known about a command before it runs, in order to save a fork."""

from collections.abc import Container, Iterable

from tonga.sh.execute import dispatch, redirects
from tonga.sh.expand.shapes import constant_field, constant_text, substitutes
from tonga.sh.state import Function, State
from tonga.sh.syntax import nodes
from tonga.sh.syntax.nodes import Node, Place, Redirect, Simple, Word

_QUIET_BUILTINS = frozenset(
    {
        ":",
        "[",
        "break",
        "cd",
        "continue",
        "exit",
        "false",
        "local",
        "return",
        "shift",
        "test",
        "true",
    }
)
_QUIET_FORMS = frozenset({"export NAME", "readonly NAME", "set --", "unset NAME"})
_HARMLESS = _QUIET_BUILTINS.union(
    _QUIET_FORMS, ("command -v", "command -V", "echo", "getopts", "printf", "pwd", "read", "type")
)
"""They change nothing that an inline subshell cannot undo."""

_Use = tuple[str, str]
"""A command's name and its form."""


def _use(name: str, first_argument: str) -> _Use:
    """`first_argument` may be only its start."""
    if name in ("command", "set"):
        return name, f"{name} {first_argument}"
    if name in ("export", "readonly", "unset") and first_argument[:1].isidentifier():
        return name, f"{name} NAME"
    return name, name


def words_of(node: Simple) -> list[Word]:
    values = [value for _, value in node.assignments]
    return node.words + values + [redirect.target for redirect in node.redirects]


def last_places(node: Node | None) -> tuple[Place, ...]:
    """The simple commands after which `node` has nothing more to run."""
    if isinstance(node, Simple):
        return (node.place,)
    if isinstance(node, nodes.Sequence | nodes.AndOr):
        return last_places(node.commands[-1]) if node.commands else ()
    if isinstance(node, nodes.Redirected):
        return last_places(node.body)
    if isinstance(node, nodes.Subshell):
        return (node.place,)
    if isinstance(node, nodes.If):
        ends = [body for _, body in node.branches]
        return tuple(place for end in (*ends, node.otherwise) for place in last_places(end))
    if isinstance(node, nodes.Case):
        ends = [item.body for item in node.items if not item.falls_through]
        return tuple(place for end in ends for place in last_places(end))
    return ()


class Profile:
    """The commands that a piece of script names, and what else it does."""

    def __init__(self, node: Node | None = None) -> None:
        self.commands: set[_Use] = set()
        self.last_commands: set[_Use] = set()
        """Those after which nothing more runs."""
        self._last_places = last_places(node)
        self.needs_process = False
        self.pipes = False
        self.needs_real_streams = False
        self.substitutes = False
        self.loops = False
        if node is not None:
            self._visit(node)

    def _visit(self, node: Node | None) -> None:
        inner: Iterable[Node | None] = ()
        if isinstance(node, Simple):
            self._simple(node)
        elif isinstance(node, nodes.Sequence | nodes.AndOr):
            inner = node.commands
        elif isinstance(node, nodes.If):
            inner = (*(part for branch in node.branches for part in branch), node.otherwise)
        elif isinstance(node, nodes.Case):
            self._words([node.subject, *(word for item in node.items for word in item.patterns)])
            inner = (item.body for item in node.items)
        elif isinstance(node, nodes.For):
            self._words(node.words)
            inner = (node.body,)
        elif isinstance(node, nodes.While):
            self.loops = True
            inner = (node.condition, node.body)
        elif isinstance(node, nodes.Redirected):
            self._words([redirect.target for redirect in node.redirects])
            self._redirects(node.redirects)
            inner = (node.body,)
        elif isinstance(node, nodes.Not | nodes.Subshell):
            inner = (node.body,)
        elif isinstance(node, nodes.Pipeline):
            self.pipes = True
        elif node is not None:
            self.needs_process = True
        for each in inner:
            self._visit(each)

    def _simple(self, node: Simple) -> None:
        self._words(words_of(node))
        self._redirects(node.redirects)
        if not node.words:
            return
        name = constant_field(node.words[0])
        if name is None:
            self.needs_process = True
            return
        argument = node.words[1] if len(node.words) > 1 else ()
        use = _use(
            name, constant_text(argument if name in ("command", "set") else argument[:1]) or ""
        )
        (self.last_commands if node.place in self._last_places else self.commands).add(use)

    def _words(self, words: list[Word]) -> None:
        self.substitutes = self.substitutes or any(map(substitutes, words))

    def _redirects(self, listed: list[Redirect]) -> None:
        known = [
            (each.fd, each.operator, constant_text(each.target) or "")
            for each in listed
            if not each.operator.startswith("<<")
        ]
        # Any other target could be a FIFO, or a name for a stream that is only in memory.
        safe = all(
            bool(target) if operator in redirects.DUPLICATIONS else target == "/dev/null"
            for _, operator, target in known
        )
        if not safe or redirects.refers_to(known, 0) or redirects.refers_to(known, 1):
            self.needs_real_streams = True


def profile_of_call(argv: list[str]) -> Profile:
    profile = Profile()
    if argv:
        profile.commands.add(_use(argv[0], "".join(argv[1:2])))
    return profile


def can_run_inline(
    sh: State, profile: Profile, must_end: bool, callers: tuple[Function, ...] = ()
) -> bool:
    """Whether the commands can be a subshell without a process.

    With `must_end`, something else is waiting to start, so nothing may block or go on for ever.
    """
    streams = sh.streams
    if profile.needs_process or profile.pipes:
        return False
    if profile.substitutes and (must_end or streams.feed):
        return False
    if profile.needs_real_streams and (must_end or streams.feed or streams.capture is not None):
        return False
    # A signal that this process catches would have ended a real subshell's loop.
    if profile.loops and (must_end or sh.traps.caught()):
        return False
    uses = profile.commands | profile.last_commands
    if not callers and _is_quiet(sh, profile):
        # A real subshell would become its last program, so even that has the same parent.
        uses = profile.commands | {
            use for use in profile.last_commands if dispatch.resolve(sh, use[0])
        }
    return all(_is_harmless(sh, use, must_end, callers) for use in uses)


def _is_quiet(sh: State, profile: Profile) -> bool:
    """Whether next to nothing is written before the last command."""
    return not profile.loops and all(
        (form in _QUIET_BUILTINS or form in _QUIET_FORMS) and name not in sh.functions
        for name, form in profile.commands
    )


def _is_harmless(sh: State, use: _Use, must_end: bool, callers: tuple[Function, ...]) -> bool:
    name, form = use
    target = dispatch.resolve(sh, name)
    if isinstance(target, Function):
        if target.definition.place.library or sh.place.library:
            return False
        if target in callers:
            return not must_end
        return can_run_inline(sh, _profile_of(target), must_end, (*callers, target))
    if name == "read" and sh.streams.feed is None:
        return not must_end and not sh.traps.caught()
    return form in _HARMLESS and name not in sh.added_builtins


def _profile_of(function: Function) -> Profile:
    if not isinstance(function.profile, Profile):
        function.profile = Profile(function.definition.body)
    return function.profile


def can_be_undone(sh: State, argv: list[str], tame: Container[str]) -> bool:
    """As `can_run_inline`, but its programs may be this process's children rather than a fork's.

    `tame` names the library's functions that change only variables.
    """
    if sh.traps.caught() or sh.streams.feed or sh.streams.capture is not None:
        return False
    waiting, seen = [profile_of_call(argv)], set[str]()
    while waiting:
        profile = waiting.pop()
        if profile.needs_process:
            return False
        for name, form in profile.commands | profile.last_commands:
            if function := sh.functions.get(name):
                waiting += [] if name in seen else [_profile_of(function)]
                seen.add(name)
            elif name in sh.builtins:
                if form not in _HARMLESS or name in sh.added_builtins:
                    return False
            elif name in sh.library and name not in tame:
                return False
    return True
