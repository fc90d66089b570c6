"""The exceptions that unwind a running script."""


class ShellExit(Exception):
    """The shell, or the subshell that is running, must end with `status`."""

    def __init__(self, status: int) -> None:
        self.status = status


class ShellError(ShellExit):
    """An error that has been printed. It ends the shell unless a regular builtin contains it."""


class Return(Exception):
    """`return`: leaves a function or a sourced file.

    This and LoopJump have no `__init__`, which would double the cost of raising them.
    """

    args: tuple[int]
    """The status."""


class LoopJump(Exception):
    """`break` or `continue`."""

    args: tuple[int, bool]
    """How many loops it concerns, and whether the last of them goes on."""


class Interrupted(Exception):
    """A trapped signal arrived while `wait` or `read` was blocked."""

    def __init__(self, number: int) -> None:
        self.number = number


class ParseError(Exception):
    """Text that is not shell. `str()` gives the place, the cause, the line and a caret."""

    def __init__(self, message: str, path: str, line: int, column: int, source: str) -> None:
        margin = "".join(c if c == "\t" else " " for c in source[: column - 1])
        super().__init__(f"{path}:{line}:{column}: {message}\n{source}\n{margin}^")
        self.message = message
        self.path = path
        self.line = line
        self.source = source
