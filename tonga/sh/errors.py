"""The exceptions that unwind a running script."""


class ShellExit(Exception):
    """The shell, or the subshell that is running, must end with `status`."""

    def __init__(self, status: int) -> None:
        self.status = status


class ShellError(ShellExit):
    """An error that has been printed. It ends the shell unless a regular builtin contains it."""


class Return(Exception):
    """`return`: leaves a function or a sourced file."""

    def __init__(self, status: int) -> None:
        self.status = status


class LoopJump(Exception):
    """`break` or `continue`, with the number of loops still to leave."""

    def __init__(self, levels: int, resumes: bool) -> None:
        self.levels = levels
        self.resumes = resumes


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
