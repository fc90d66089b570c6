"""tonga beside the real jtreg, on a test for each of jtreg's rules."""

import os
import subprocess

from tests.conftest import require
from tests.kinds.jtreg.rules import FILES, VERDICTS

OPTIONS = ("-D", "VM_OPTS=-Dvm=1", "-D", "JAVA_OPTS=-Djava=1")
WORDS = {"Passed. Skipped": "skipped", "Passed": "passed", "Failed": "failed", "Error": "error"}


def jtreg(suite, *arguments):
    home = os.path.dirname(os.path.dirname(os.path.realpath(require("javac"))))
    command = [require("jtreg"), "-w:../work", "-r:../report", *arguments]
    environment = suite.env | {"JAVA_HOME": home, "DROPPED": "1"}
    return subprocess.run(command, cwd=suite.root, env=environment, capture_output=True, text=True)


def test_jtreg_gives_the_verdicts_that_the_rules_state(suite):
    # Its agents are much quicker, and differ only over exits, threads and skips.
    suite.write(FILES | {"TEST.ROOT": FILES["TEST.ROOT"] + "othervm.dirs = exit skip cases/exits"})
    jtreg(suite, "-agentvm", "-a", "-conc:2", "-vmoption:-Dvm=1", "-javaoption:-Djava=1", ".")
    lines = (suite.root.parent / "report/text/summary.txt").read_text().splitlines()
    verdicts = dict.fromkeys(VERDICTS, "skipped")
    for name, text in (line.split(None, 1) for line in lines):
        verdicts[name] = next((v for word, v in WORDS.items() if text.startswith(word)), "skipped")
    assert verdicts == VERDICTS


def test_tonga_gives_them_too(suite):
    require("jtreg")
    run = suite.write(FILES).run(".", *OPTIONS, env={"DROPPED": "1"})
    assert run.statuses == VERDICTS
    assert run.text("exit/Other.java", "message").startswith("exit/Other.java:6: java.lang.Error")
    assert run.text("exit/Zero.java", "message") == (
        "exit/Zero.java:2: the JVM exited with status 0; a test passes by returning from main"
    )
    assert run.text("keys/UnknownTag.java", "message").endswith(":3: unknown tag @colour")
    assert "/quickly" in run.text("run/UnknownOption.java", "message")
    assert "-1 error" not in run.text("compile/WrongRef.java", "diagnostics")
    assert "-Ref.java:6:59" in run.text("compile/WrongRef.java", "diagnostics")
    assert [case.get("status") for case in run["cases/NgBad.java"].iter("subtest")] == ["failed"]
    # Now with everything compiled, and in shared JVMs.
    again = suite.run(".", *OPTIONS, "--same-vm", env={"DROPPED": "1"})
    assert again.statuses == VERDICTS


def test_groups_keywords_and_problem_lists_select_alike(suite):
    suite.write(
        FILES | {"Problems.txt": "ids/Two.java#id1 1234567 generic-all\nexit/Zero.java 1\n"}
    )
    for theirs, ours in [
        ([":small"], [":small"]),
        ([":both", "-k:needs_disk | othervm"], [":both", "-k", "needs_disk | othervm"]),
        (["-exclude:Problems.txt", "ids", "exit"], ["-x", "Problems.txt", "ids", "exit"]),
    ]:
        listed = jtreg(suite, "-l", *sorted(theirs)).stdout.splitlines()
        assert sorted(suite.names(*ours)) == sorted(n for n in listed if n in VERDICTS) != []
