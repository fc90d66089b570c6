import random
import re

from tonga.suite.keywords import parse_expression


def random_expression(chance, depth):
    if not depth or chance.random() < 0.2:
        return chance.choice("abc")
    left, right = (random_expression(chance, depth - 1) for _ in range(2))
    return chance.choice([f"!{left}", f"({left})", f"{left}&{right}", f"{left} | {right}"])


def test_expressions_agree_with_python():
    chance = random.Random(2)
    for _ in range(500):
        text = random_expression(chance, 5)
        python = re.sub(r"[!&|]", lambda m: {"!": " not ", "&": " and ", "|": " or "}[m[0]], text)
        present = set(chance.sample("abc", chance.randrange(4)))
        expected = eval(python, {name: name in present for name in "abc"})
        assert parse_expression(text, "abc")(present) == expected, text


def test_shards_are_disjoint_complete_and_balanced(suite):
    lines = [f"t{n} command COMMAND=/bin/true\n" for n in range(10)]
    suite.write({"all.testlist": "".join(lines) + "slow command COMMAND='sleep 1'\n"})
    everything = suite.names()
    plain = [suite.names("--shard", f"{n}/3") for n in (1, 2, 3)]
    assert sorted(name for part in plain for name in part) == sorted(everything)
    assert sorted(map(len, plain)) == [3, 4, 4]

    suite.run()
    timings = ["--timings", "tonga-results/results.xml"]
    assert suite.names("--shard", "1/2", *timings) == ["slow"]
    run = suite.run("--shard", "2/2", *timings, "--label", "jdk 17")
    assert list(run.statuses) == everything[:-1]
    assert run["t0"].get("label") == "jdk 17"
    assert run.xml.findtext("selection/option[@name='shard']") == "2/2"


def test_an_empty_shard_still_has_results(suite):
    run = suite.shell_tests({"a": "", "b": ""}).run("--shard", "9/9")
    assert (run.status, run.statuses) == (0, {})


def test_exclude_lists(suite):
    names = ["Plain", "here", "elsewhere", "twice", "v#1", "v#2", "jtx", "bare", "kept"]
    suite.write({"all.testlist": "".join(f"{name} command COMMAND=true\n" for name in names)})
    problems = """
        # A comment.
        Plain.java 8001 generic-all  breaks the build
        here       8002,8003 linux-all,macosx-all
        elsewhere  8004 windows-x64,linux-s390x not here
        twice      1 windows-all
        twice      2 generic-all second
        v          9 flaky on every platform
        kpet       5 generic-all
    """
    jtx = "\ufeff### title Old\r\njtx[one,two] 77 generic-all\r\n\r\nbare\r\ntwice 3\r\n"
    run = suite.write({"problems": problems, "old.jtx": jtx.encode()}).run(
        "-x", "problems", "-x", "old.jtx"
    )
    assert run.status == 0
    assert [n for n, status in run.statuses.items() if status != "excluded"] == [
        "elsewhere",
        "kept",
    ]
    assert (run["Plain"].get("bug"), run.text("Plain", "message")) == ("8001", "breaks the build")
    assert run["twice"].get("bug") == "2,3"
    assert run.text("v#2", "message") == "flaky on every platform"
    assert "problems:8: 'kpet' names no test; did you mean 'kept'?" in run.err
    assert suite.names("-x", "problems") == ["elsewhere", "jtx", "bare", "kept"]
    assert suite.run("-x", "absent").status == 2


def test_quarantined_tests_run_but_cannot_fail_the_run(suite):
    suite.shell_tests({"shaky": "false", "sound": "true"}).write({"q": "shaky 12 generic-all why"})
    run = suite.run("--quarantine", "q", "--fail-fast", "-j", "1")
    assert (run.status, run.statuses) == (0, {"shaky": "failed", "sound": "passed"})
    assert (run["shaky"].get("quarantined"), run["shaky"].get("bug")) == ("true", "12")
    assert "1 in quarantine" in run.out
    assert suite.write({"sound.sh": "false"}).run("--quarantine", "q").status == 1
