"""What can be known about a command before it runs, in order to save a fork."""

from collections.abc import Iterable

from tonga.sh.execute import dispatch, redirects
from tonga.sh.expand.shapes import constant_field, constant_text, substitutes
from tonga.sh.state import Function, State
from tonga.sh.syntax import nodes
from tonga.sh.syntax.nodes import Node, Place, Redirect, Simple, Word

_HARMLESS_BUILTINS = frozenset(
    {":", "[", "break", "continue", "echo", "exit", "export", "false", "local", "printf", "pwd"}
    | {"read", "readonly", "return", "shift", "test", "true", "type", "getopts"}
)
"""They change nothing but variables and arguments."""

_HARMLESS_USES = frozenset({("set", "--"), ("command", "-v"), ("command", "-V")})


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
        self.commands: set[tuple[str, str | None]] = set()
        """Each command's name, with its first argument if that is known."""
        self.needs_process = False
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
        elif node is not None:
            self.needs_process = True
        for each in inner:
            self._visit(each)

    def _simple(self, node: Simple) -> None:
        self._words(words_of(node))
        self._redirects(node.redirects)
        if node.words:
            name, argument = (*map(constant_field, node.words[:2]), None)[:2]
            if name is None:
                self.needs_process = True
            else:
                self.commands.add((name, argument if name in ("set", "command") else None))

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
            self.needs_process = True


def profile_of_call(argv: list[str]) -> Profile:
    profile = Profile()
    if argv:
        profile.commands.add((argv[0], argv[1] if len(argv) > 1 else None))
    return profile


def can_run_inline(
    sh: State, profile: Profile, must_end: bool, callers: tuple[Function, ...] = ()
) -> bool:
    """Whether the commands can be a subshell without a process.

    With `must_end`, something else is waiting to start, so nothing may block or go on for ever.
    """
    if profile.needs_process or (profile.substitutes and (must_end or sh.streams.feed)):
        return False
    # A signal that this process catches would have ended a real subshell's loop.
    if profile.loops and (must_end or sh.traps.caught()):
        return False
    return all(_is_harmless(sh, use, must_end, callers) for use in profile.commands)


def _is_harmless(
    sh: State, use: tuple[str, str | None], must_end: bool, callers: tuple[Function, ...]
) -> bool:
    name = use[0]
    target = dispatch.resolve(sh, name)
    if isinstance(target, Function):
        if target.definition.place.library or sh.place.library:
            return False
        if target in callers:
            return not must_end
        if not isinstance(target.profile, Profile):
            target.profile = Profile(target.definition.body)
        return can_run_inline(sh, target.profile, must_end, (*callers, target))
    if name == "read" and sh.streams.feed is None:
        return not must_end and not sh.traps.caught()
    return (name in _HARMLESS_BUILTINS or use in _HARMLESS_USES) and name not in sh.added_builtins
