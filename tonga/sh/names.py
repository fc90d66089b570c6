"""The command names that mean something to the shell itself."""

RESERVED_WORDS = frozenset(
    {"!", "{", "}", "case", "do", "done", "elif", "else", "esac", "fi", "for", "if", "in"}
    | {"then", "until", "while"}
)

SPECIAL_BUILTINS = frozenset(
    {".", ":", "break", "continue", "eval", "exec", "exit", "export", "local", "readonly"}
    | {"return", "set", "shift", "times", "trap", "unset"}
)
"""Their errors end the shell, their assignments last, and no function can replace them."""

BUILTIN_MODULES = {
    "aliases": ("alias", "unalias"),
    "conditions": ("test", "["),
    "declarations": ("export", "local", "readonly", "unset"),
    "directories": ("cd", "pwd"),
    "flow": (":", "true", "false", "break", "continue", "return", "exit", "eval", ".", "exec"),
    "getopts": ("getopts",),
    "limits": ("times", "ulimit", "umask"),
    "lookup": ("command", "hash", "type"),
    "printing": ("echo", "printf"),
    "processes": ("bg", "fg", "jobs", "kill", "trap", "wait"),
    "reading": ("read",),
    "settings": ("set", "shift"),
}
"""The builtins that each module of `tonga.sh.builtins` has."""

NOT_PROGRAMS = RESERVED_WORDS.union(*BUILTIN_MODULES.values())
