"""The type `tap`: the protocol's rules, and the programs that speak it."""

import random
import subprocess

from tests.conftest import require
from tonga.kinds.tap_stream import read_tap

V14 = "TAP version 14\n"
NESTED = "# Subtest: a\n    1..{}\n    {} 1 - b\n{}\n1..1\n"
STREAMS = {
    "plan first": ("1..2\nok 1\nok 2\n", "passed", None),
    "plan last, no numbers": (V14 + "ok\nnoise\n\nok - b\n1..2\n", "passed", None),
    "any order": ("1..3\nok 2\nok 3\nok 1\n", "passed", None),
    "CRLF and a mark": ("\ufeff1..1\r\nok 1 - é\r\n", "passed", None),
    "colours": ("1..1\n\x1b[32mok\x1b[0m 1\n", "passed", None),
    "a long line": ("1..1\nnot ok\n  ---\n  at: " + "(" * 10**6, "failed", "subtest"),
    "failure": ("1..2\nok 1\nnot ok 2\n", "failed", "subtest"),
    "nothing": ("", "error", "incomplete"),
    "no plan": ("ok 1\n", "error", "incomplete"),
    "too few": ("1..3\nok 1\nok 2\n", "error", "incomplete"),
    "too many": ("1..1\nok 1\nok 2\n", "error", "report"),
    "a number twice": ("1..2\nok 1\nok 1\n", "error", "report"),
    "outside the plan": ("1..2\nok 1\nok 3\n", "error", "report"),
    "plan in the middle": ("ok 1\n1..2\nok 2\n", "error", "report"),
    "two plans": ("1..1\nok 1\n1..1\n", "error", "report"),
    "okay is no point": ("1..1\nokay\n", "error", "incomplete"),
    "bail out": ("1..1\nok 1\nbail OUT! no db\n", "error", "bail-out"),
    "bail out inside": ("1..1\n    Bail out!\nok 1\n", "error", "bail-out"),
    "empty plan": ("1..0\n", "error", "empty"),
    "skipped plan": ("1..0 # SKIP no db\n", "skipped", "skip"),
    "all skipped": ("1..1\nok 1 # Skipped: no db\n", "skipped", "skip"),
    "todo": ("1..2\nok 1\nnot ok 2 # todo\n", "passed", None),
    "only todo": ("1..1\nnot ok 1 # TODO\n", "known-failure", "subtest"),
    "escaped todo": ("1..1\nnot ok 1 a \\# TODO\n", "failed", "subtest"),
    "todo in a URL": ("1..1\nnot ok 1 http://a/#todo\n", "failed", "subtest"),
    "todo after a comment": ("1..1\nnot ok 1 a # b # todo\n", "failed", "subtest"),
    "failed skip, 14": (V14 + "1..2\nok\nnot ok # SKIP\n", "passed", None),
    "failed skip, 12": ("1..2\nok\nnot ok # SKIP\n", "failed", "subtest"),
    "points in YAML": (
        "1..1\nok\n  ---\n  a: |\n    not ok\n    Bail out!\n  ...\n",
        "passed",
        None,
    ),
    "unclosed YAML": ("1..2\nok\n  ---\n  a: b\nnot ok\n", "failed", "subtest"),
    "strict": ("pragma +strict\n1..1\nnoise\nok\n", "error", "report"),
    "nested": (NESTED.format(1, "ok", "ok 1 - a"), "passed", None),
    "nested failure": (NESTED.format(1, "not ok", "ok 1 - a"), "failed", "subtest"),
    "nested too few": (NESTED.format(2, "ok", "ok 1 - a"), "failed", "subtest"),
    "nested todo": (NESTED.format(1, "not ok", "not ok # TODO"), "known-failure", "subtest"),
    "nested, never ended": ("1..1\nok 1\n    ok 1\n    1..1\n", "error", "subtest"),
    "braces": ("ok 1 - a {\n    ok 1\n    1..1\n}\nok 2\n1..2\n", "passed", None),
    "too deep": ("1..1\n" + "    " * 5000 + "ok\nok\n", "error", "report"),
}


def test_streams(suite):
    suite.write({f"{name}.tap": text.encode() for name, (text, *_) in STREAMS.items()})
    run = suite.write({"all.testlist": "*.tap tap"}).run()
    found = {name: run.verdict(f"{name}.tap") for name in STREAMS}
    assert found == {name: (status, reason) for name, (_, status, reason) in STREAMS.items()}
    assert run.cases("nested.tap") == {"a/b": "passed", "a": "passed"}
    assert list(run.cases("braces.tap")) == ["a/1", "a", "2"]
    assert run.text("too few.tap", "message") == "the plan is 1..3, but 2 ran"
    assert run.text("bail out.tap", "message") == "Bail out! no db"
    assert run.text("skipped plan.tap", "message") == "no db"


def test_a_point_has_its_name_time_place_and_cause():
    stream = V14 + (
        "1..3\nnot ok 1 - a \\# b\n  ---\n  duration_ms: 1500\n  message: 'too big'\n"
        "  at:\n    file: /suite/t/a.js\n    line: 7\n  ...\n"
        "ok 2 - twin # time=20ms\nok 3 - twin \\\\# SKIP why \\# not\n"
    )
    first, second, third = read_tap(stream.encode(), b"", "/suite").cases
    assert first[:4] == ("a # b", "failed", 1.5, "t/a.js:7: too big")
    assert "line: 7" in first.diagnostics
    assert second[:3] == ("twin", "passed", 0.02)
    assert third[:4] == ("twin \\", "skipped", 0, "why # not")


def test_how_the_program_ends_counts_too(suite):
    scripts = {
        "status": "echo 1..1; echo ok; exit 3",
        "status-77": "echo 1..2; echo ok; exit 77",
        "hang": "echo 1..2; echo ok 1 first; sleep 600",
        "skip": "skip no db",
        "long": "echo 1..30000; seq 29999 | sed 's/^/ok /'; echo not ok",
    }
    suite.write({f"{name}.sh": text for name, text in scripts.items()})
    lines = [f"{name} tap" + " TIMEOUT=0.5" * (name == "hang") for name in [*scripts, "absent"]]
    lines.append("text tap COMMAND='echo 1..1; echo ok'")
    run = suite.write({"all.testlist": "\n".join(lines)}).run()
    assert {name: run.verdict(name) for name in run.statuses} == {
        "status": ("failed", "exit"),
        "status-77": ("error", "incomplete"),
        "hang": ("error", "timeout"),
        "skip": ("skipped", "skip"),
        "long": ("failed", "subtest"),
        "absent": ("error", "missing"),
        "text": ("passed", None),
    }
    assert run.cases("hang") == {"first": "passed"}
    assert run.text("long", "message") == "1 of 30000 subtests failed: 30000"


def test_perl_and_bats(suite):
    require("perl"), require("bats")
    files = {
        "t/sum.t": "use Test::More;\nok(1, 'fine');\nis(1 + 1, 3, 'sum');\ndone_testing;\n",
        "t/taint.t": "#!/no/such/perl -wT\nuse Test::More tests => 1;\nok(${^TAINT});\n",
        "t/cli.bats": '@test "good" { true; }\n@test "bad" {\n  [ 1 = 2 ]\n}\n',
    }
    run = suite.write(files | {"all.testlist": "t/* tap"}).run()
    assert run.statuses == {"t/sum.t": "failed", "t/taint.t": "passed", "t/cli.bats": "failed"}
    assert run.case_message("t/sum.t", "sum") == "t/sum.t:3: got: '2', expected: '3'"
    assert run.cases("t/cli.bats") == {"good": "passed", "bad": "failed"}
    assert "  FAIL bad\n    t/cli.bats:3: `[ 1 = 2 ]' failed\n" in run.out
    assert "PASS good" not in run.out


def test_verdicts_are_those_of_perls_parser(suite):
    chance = random.Random(1)
    points = ["ok"] * 8 + ["not ok", "ok # SKIP", "not ok # TODO a", "not ok # skip", "ok - a # b"]
    for n in range(300):
        lines = chance.choices(points, k=chance.randint(1, 4))
        plan = f"1..{len(lines) + chance.choice([0] * 8 + [-1, 1])}"
        for extra in [plan] * chance.choice([1] * 8 + [0, 2]) + ["# note", "noise"]:
            lines.insert(chance.choice([0, len(lines), chance.randint(0, len(lines))]), extra)
        suite.write({f"{n}.tap": "\n".join(lines) + "\n"})
    script = (
        "for (0..299) { open my $f, '<', qq($_.tap); my $p = TAP::Parser->new({source => $f});"
        " $p->run; print $p->has_problems ? 'bad ' : 'good ' }"
    )
    command = [require("perl"), "-MTAP::Parser", "-e", script]
    theirs = subprocess.check_output(command, cwd=suite.root, text=True).split()
    run = suite.write({"all.testlist": "*.tap tap"}).run()
    bad = [run.statuses[f"{n}.tap"] in ("failed", "error") for n in range(300)]
    assert bad == [verdict == "bad" for verdict in theirs]
    assert 50 < sum(bad) < 250
