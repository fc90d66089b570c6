"""Generated scripts against dash, and mangled ones against the parser.

TONGA_TEST_CASES sets how many of each there are (default 250).
"""

import os
import random

from tests.conftest import require
from tests.sh.generator import Generator
from tests.sh.harness import TONGA_SH, run_each
from tonga.sh.errors import ParseError
from tonga.sh.shell import Shell
from tonga.sh.syntax.nodes import Place
from tonga.sh.syntax.parser import Parser

CASES = int(os.environ.get("TONGA_TEST_CASES", "250"))
FRAGMENTS = [
    *"\n\t ;&|<>(){}[]'\"\\$`#!~=*?:-%0é\r\0\udcff",
    *("$(", "${", "$((", "))", "$'", "<<E\n", "\nE\n", "<<-", ";;", "\\\n", "2>&", "f()", " e "),
    *(" if ", " then ", " fi ", " case ", " in ", " esac ", " for ", " do ", " done "),
]


def test_generated_scripts_behave_as_in_dash(tmp_path):
    scripts = [Generator(seed).script() for seed in range(CASES)]
    expected = run_each(require("dash"), scripts, tmp_path / "dash")
    actual = run_each(TONGA_SH, scripts, tmp_path / "tonga")
    assert sum(bool(result.stdout) for result in expected) > CASES / 2
    for script, ours, theirs in zip(scripts, actual, expected, strict=True):
        assert ours[:2] == theirs[:2], script


def mangled(seed):
    chance = random.Random(seed)
    text = Generator(seed).command(2)
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice(FRAGMENTS) + text[at + chance.choice((0, 0, 1, 5, 999)) :]
    return text


def test_mangled_scripts_compile_or_get_a_located_error():
    compiler = Shell({}).runner.compiler
    rejected = 0
    for seed in range(CASES * 8):
        text = mangled(seed)
        try:
            for node in Parser(text, Place("t.sh", 1), {"e": "f() { e "}).all_commands():
                compiler.compile(node)
        except ParseError as error:
            assert 1 <= error.line <= text.count("\n") + 1, text
            rejected += 1
    assert 0 < rejected < CASES * 8
