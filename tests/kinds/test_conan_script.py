"""Reading conan scripts, which needs no JVM."""

import random
import re

import pytest

from tests.conftest import PROJECT
from tonga.kinds.conan import driver
from tonga.kinds.conan.parser import parse
from tonga.kinds.conan.reader import read_text
from tonga.kinds.conan.script import ScriptError

DEMO = (PROJECT / "testlists/conan/buffer.conan").read_text()
START = "sequence s\ntick 1\n"
MISTAKES = [
    ("", 1, "no sequence"),
    ("sequence s\n", 1, "makes no call"),
    ("sequense s\n", 1, "did you mean 'sequence'"),
    ("tick 1\n", 1, "belongs in a sequence"),
    ("sequence s\nt: f()\n", 2, "belongs in a tick"),
    (START + "f()\n", 3, "THREAD: CODE"),
    (START + "t:\n", 3, "something is missing"),
    (START + "t: f(\n\n", 3, "( is never closed"),
    (START + 't: f("a)\n', 3, '" is never closed'),
    (START + "t: f(]\n", 3, "meets a ]"),
    (START + "t: f() returns\n", 3, "something is missing"),
    (START + "t: f() returns 1 or\n", 3, "something is missing"),
    (START + "t: f()\nretuns 1\n", 4, "did you mean 'returns'"),
    (START + "returns 1\n", 3, "must follow the call"),
    (START + "t: f() returns 1\nthrows Error\n", 4, "conflicts with 'returns' on line 3"),
    (START + "t: f() completes at tick 2\n", 3, "no tick 2"),
    (START + "t: f() completes soon\n", 3, "completes at tick 2 or 3"),
    (START + "tick 2\nt: f() completes at tick 1\n", 4, "only starts at tick 2"),
    (START + "t: f() never completes\nt: g()\n", 4, "still be in its call on line 3"),
    (START + "t: f()\ntick 1\n", 4, "can't follow tick 1"),
    (START + "reader: f()\ninterrupt raeder\n", 4, "did you mean 'reader'"),
    (START + "t: f()\ncovers C1\n", 4, "no condition C1"),
    (START + "t: f()\nsetup { }\n", 4, "before the ticks"),
    (START + "t: f()\nimport a.B;\n", 4, "must come before"),
    ((START + "t: f()\n") * 2, 4, "line 1 has the same name"),
    (START + "t: " + "(" * 101, 3, "limit of 100"),
    (START + "t: f()\n" * 1001, 1003, "limit of 1,000"),
    (START + "".join(f"t{n}: f()\n" for n in range(101)), 1, "limit of 100"),
    ("".join(f"sequence {n}\ntick 1\nt: f()\n" for n in range(501)), 1501, "limit of 500"),
]


@pytest.mark.parametrize(("text", "line", "words"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_is_named_with_its_line(text, line, words):
    with pytest.raises(ScriptError) as caught:
        parse(text)
    assert caught.value.line == line and words in caught.value.problem


def test_keywords_and_comments_mean_nothing_inside_java():
    text = (
        START + 't: f(" returns # or ", a -> { // )\n}) Returns "x or y" or 2, completes at 1 # c'
    )
    (call,) = parse(text).sequences[0].calls()
    assert call.code.text.strip() == 'f(" returns # or ", a -> {  \n})'
    assert [part.strip() for part in call.returns.parts] == ['"x or y"', "2"]
    assert call.checks == {"returns": 4, "completes": 4}


def test_files_as_editors_save_them(tmp_path):
    path = tmp_path / "s.conan"
    path.write_bytes(b"\xef\xbb\xbf" + DEMO.replace("    ", "\t").replace("\n", " \r\n").encode())
    assert driver.plan(parse(read_text(path)), "s") == driver.plan(parse(DEMO), "s")
    for data, words in ((DEMO.encode("utf-16"), "UTF-8"), (b"#" * (2**20 + 1), "1 MiB")):
        path.write_bytes(data)
        with pytest.raises(ScriptError, match=words):
            read_text(path)


def test_a_damaged_script_is_refused_or_keeps_its_line_numbers():
    chance, words, accepted = random.Random(8), re.findall(r"\w+|\s+|.", DEMO), 0
    for _ in range(400):
        damaged = list(words)
        damaged[chance.randrange(len(words))] = chance.choice(["", "\n", "/*\n*/", *words[::9]])
        try:
            script = parse("".join(damaged))
        except ScriptError as fault:
            assert 1 <= fault.line <= "".join(damaged).count("\n") + 1
            continue
        accepted += 1
        lines = driver.source(script).split("\n")
        for call in (call for sequence in script.sequences for call in sequence.calls()):
            assert f"case {call.code.line}:" in lines[call.code.line - 1]
    assert 50 < accepted < 350
