"""The options of `set`."""

LETTERS = {
    "h": "hashall",
    "p": "privileged",
    "u": "nounset",
    "b": "notify",
    "a": "allexport",
    "C": "noclobber",
    "E": "emacs",
    "V": "vi",
    "v": "verbose",
    "x": "xtrace",
    "s": "stdin",
    "n": "noexec",
    "m": "monitor",
    "i": "interactive",
    "I": "ignoreeof",
    "f": "noglob",
    "e": "errexit",
}
"""In the order in which dash shows them in `$-`."""

NAMES = (*reversed(LETTERS.values()), "nolog", "pipefail")


class Options:
    """One attribute for each of NAMES. Those not declared here have no effect on a script."""

    errexit: bool
    interactive: bool
    noclobber: bool
    noexec: bool
    noglob: bool
    nounset: bool
    pipefail: bool
    stdin: bool
    verbose: bool
    xtrace: bool

    __slots__ = NAMES

    def __init__(self) -> None:
        for name in NAMES:
            setattr(self, name, False)

    def letters(self) -> str:
        return "".join(letter for letter, name in LETTERS.items() if getattr(self, name))
