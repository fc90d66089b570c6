"""Random scripts that end, touch only their own folder, and mean the same to dash."""

import random

VALUES = ["", " ", "a", "a b", " a  b ", "a:b", ":a::b:", "*", "f?", "[ab]", "-n", "12", "a*b/c.d"]
PATTERNS = [
    "*",
    "?",
    "a",
    "a*",
    "*b",
    "*:*",
    "[a-c]",
    "[!a]*",
    "* ",
    "'*'",
    "\\?",
    "*/",
    ".*",
    "?*?",
]
SEPARATORS = ["':'", "' '", "''", "'a'", "'2'", "':/'"]
ARITHMETIC = ["+", "-", "*", "<", "<=", "==", "!=", "&", "|", "^", "&&", "||", ">>"]

PRELUDE = """\
show() { printf '<%s>' "$@"; echo; }
: >f1; : >f2; : >a; echo 'one two' >data
x='a b' y=a:b n=3 m=-7
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *choices):
        """One of the choices, called if it is a function."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def some(self, make, most, separator=" "):
        return separator.join(make() for _ in range(self.random.randint(1, most)))

    def script(self):
        function = f"f() {{ local y; {self.commands(2, calls=False)}; }}\n"
        options = self.pick("", "", "", "set -e\n", "set -f\n", "trap 'echo exit $?' EXIT\n")
        return PRELUDE + function + options + self.some(lambda: self.command(3), 6, "\n") + "\n"

    def variable(self):
        return self.pick("x", "y", "z")

    def expression(self, depth):
        if depth == 0:
            return self.pick(
                "n", "m", "$n", "$m", "0", "1", "7", "010", "0x1f", "4611686018427387904"
            )
        a, b, c = (self.expression(depth - 1) for _ in range(3))
        binary = f"{a} {self.pick(*ARITHMETIC)} {b}"
        return self.pick(
            binary,
            binary,
            f"({binary})",
            f"({a}) % 5",
            f"({a}) / -3",
            f"!{a}",
            f"({a} ? {b} : {c})",
        )

    def expansion(self, depth):
        name = self.pick("x", "y", "z", "1", "2")
        if depth == 0:
            return self.pick(f"${name}", f"${{#{name}}}", "$#", "$*", "$n")
        return self.pick(
            f"${{{name}}}",
            lambda: f"${{{name}{self.pick('#', '##', '%', '%%')}{self.pick(*PATTERNS)}}}",
            lambda: f"${{{name}{self.pick('-', ':-', '+', ':+')}{self.word(depth - 1)}}}",
            lambda: f"$(({self.expression(2)}))",
            lambda: f"$( {self.command(depth - 1, calls=False)})",
            lambda: self.expansion(0),
        )

    def word(self, depth):
        return self.some(
            lambda: self.pick(
                lambda: self.pick("a", "b", ":", "f*", "\\*", "''"),
                lambda: f"'{self.pick(*VALUES)}'",
                lambda: self.expansion(depth),
                lambda: f'"{self.expansion(depth)}"',
            ),
            3,
            "",
        )

    def words(self, depth):
        # dash loses an empty last field of "$@" if an expansion follows, so none does.
        return self.some(lambda: self.word(depth) + self.pick(*[""] * 6, "$@", '"$@"'), 3)

    def simple(self, depth, calls):
        return self.pick(
            lambda: f"show {self.words(depth)}",
            lambda: f"show {self.words(depth)}",
            lambda: f"{self.variable()}={self.word(depth)}",
            lambda: f"set -- {self.words(depth)}",
            lambda: f"IFS={self.pick(*SEPARATORS)}",
            lambda: f"unset {self.pick('IFS', 'x', 'z')}",
            lambda: f"[ \"${self.variable()}\" {self.pick('=', '!=')} '{self.pick(*VALUES)}' ]",
            lambda: f'[ "$n" {self.pick("-lt", "-ge", "-ne")} {self.pick("3", "-1", "10")} ]',
            lambda: f"n=$(({self.expression(2)} & 255))",
            lambda: f"f {self.words(depth)}" if calls else "true",
            lambda: self.pick(
                "echo $?",
                "false",
                "(exit 3)",
                "cat data",
                "sed s/o/0/ data",
                "wc -l <data",
                "read x y <data",
            ),
        )

    def commands(self, depth, calls=True):
        return self.some(lambda: self.command(depth, calls), 3, "; ")

    def command(self, depth, calls=True):
        if depth == 0 or self.random.random() < 0.4:
            return self.simple(min(depth, 2), calls)

        def body():
            return self.commands(depth - 1, calls)

        def one():
            return f"{{ {body()}; }}"

        readers = ("cat", "wc -c", "sed s/a/A/", "while read -r x z; do show $z; done")
        return self.pick(
            lambda: f"if {body()}; then {body()}; else {body()}; fi",
            lambda: (
                f"for z in a '' 'b c'; do {body()}; {self.pick(':', 'break', 'continue')}; done"
            ),
            lambda: f"case {self.word(1)} in {self.pick(*PATTERNS)}) {body()};; *) {body()};; esac",
            lambda: f"{one()} {self.pick('&&', '||')} {one()}",
            lambda: f"{one()} | {self.pick(*readers)}",
            lambda: f"show {self.words(1)} | {self.pick(*readers)}",
            lambda: f"! {one()}",
            lambda: f"( {body()} )",
            lambda: f"( cd .. && {self.pick('cd home', 'export x', 'ls home', 'ls home | cat')} )",
            lambda: f"{one()} {self.pick('>/dev/null', '2>&1', '3>&1', '<data')}",
        )
