"""What a new user runs first."""

import os
import signal
import subprocess

import pytest

from tests.conftest import PROJECT, require


@pytest.mark.parametrize("before", [b"", b"*.o", b"*.o\r\n/tonga-results\r\n"])
def test_init_keeps_answers_and_results_out_of_git(suite, before):
    git = [require("git"), "-C", suite.root, "-c", "core.excludesFile="]
    subprocess.run([*git, "init", "-q"], check=True)
    suite.write({".gitignore": before} if before else {}).tonga("init")
    suite.write({"tonga.local.sh": "", "tonga-results/file": "", "x.o": ""})
    seen = subprocess.check_output([*git, "ls-files", "-o", "--exclude-standard"], text=True)
    assert "tonga.sh" in seen and "tonga.local.sh" not in seen and "tonga-results" not in seen
    assert ("x.o" in seen) == (not before)
    after = (suite.root / ".gitignore").read_bytes()
    assert after.startswith(before) and after.count(b"tonga-results") == 1


def test_the_demo_passes_and_shows_each_type(suite):
    require("javac")
    require("git")
    require("curl")
    require("/usr/sbin/slapd")
    require("Xvfb")
    require("xdotool")
    before = set((PROJECT / "testlists").rglob("*"))
    run = suite.run(PROJECT / "testlists")
    others = {name: status for name, status in run.statuses.items() if status != "passed"}
    assert others == {"gui/converter#rounding": "known-failure"}, run
    assert len({test.get("type") for test in run.xml.iterfind("test")}) == 10
    assert set((PROJECT / "testlists").rglob("*")) == before


def test_the_demos_java_tests_skip_without_a_jdk(suite):
    run = suite.run(PROJECT / "testlists", "-t", "java", env={"JAVA_HOME": "/no/jdk"})
    assert (run.status, list(run.statuses.values())) == (0, ["skipped"] * 4)


def test_init_sets_a_maven_module_up(suite):
    require("javac")
    test = """
        package app;
        public class %s {
            @org.junit.Test public void it() {
                assert Sum.ONE == 1 && getClass().getResource("/data") != null;
                assert new java.io.File("pom.xml").exists();
            }
        }
    """
    files = {
        "pom.xml": "",
        "src/main/java/app/Sum.java": "package app; class Sum { static int ONE = 1; }",
        "src/main/java/app/Checker.java": "package app; class Checker { void main() {} }",
        "src/test/resources/data": "",
        "src/test/java/app/SumTest.java": test % "SumTest",
    }
    started = suite.write({f"core/{name}": text for name, text in files.items()}).tonga("init")
    assert "CLASSPATH" in started.out and not (suite.root / "starter").exists()
    run = suite.write({"core/src/test/java/app/NewTest.java": test % "NewTest"}).run()
    names = [f"core/src/test/java/app/{name}Test" for name in ("New", "Sum")]
    assert run.statuses == dict.fromkeys(names, "passed"), run


def test_init_prefers_a_projects_own_jars(suite):
    suite.write(
        {"lib/junit-4.jar": "", "ATest.java": "class ATest { @org.junit.Test void a() {} }"}
    )
    suite.tonga("init")
    assert (suite.root / "tonga.sh").read_text().endswith("\nCLASSPATH='lib/*'\n")


def test_init_starts_pytest_in_its_project_and_lists_no_tools(suite):
    suite.write({"py/pyproject.toml": "", "py/tests/test_a.py": "def test_it(): open('tests/x')"})
    suite.write({"py/tests/x": "", "tests/images/build.sh": "exit 1"})
    suite.write({"t/t01-a.sh": "", "t/t02-b.sh": "", "t/aggregate-results.sh": "exit 1"})
    suite.tonga("init")
    run = suite.write({"t/t03-new.sh": ""}).run()
    names = ("py/tests/test_a", "t/t01-a", "t/t02-b", "t/t03-new")
    assert run.statuses == dict.fromkeys(names, "passed")


CTRL_C_AT_AN_IMPORT = """
    import os, signal, sys

    def plainly():
        signal.raise_signal(signal.SIGINT)

    def in_a_finalizer():
        type("Garbage", (), {"__del__": lambda self: plainly()})()

    def while_a_class_is_made():
        field = type("Field", (), {"__set_name__": lambda *args: plainly()})()
        type("Owner", (), {"field": field})

    def hook(event, args):
        if event == "import" and args[0] == os.environ["MODULE"]:
            globals()[os.environ["HOW"]]()

    sys.addaudithook(hook)
"""


def interrupted_at_import(suite, module, how, *command):
    suite.write({"../python/sitecustomize.py": CTRL_C_AT_AN_IMPORT, "tonga.sh": ""})
    env = {"PYTHONPATH": str(suite.root.parent / "python"), "MODULE": module, "HOW": how}
    return suite.shell_tests({"t": ""}).tonga(*command, env=env)


@pytest.mark.parametrize("how", ["plainly", "in_a_finalizer", "while_a_class_is_made"])
@pytest.mark.parametrize("module", ["typing", "tonga.cli.choosing", "tonga.run.suite_script"])
@pytest.mark.parametrize("command", ["run", "list"])
def test_ctrl_c_while_tonga_loads(suite, command, module, how):
    run = interrupted_at_import(suite, module, how, command)
    (line,) = (run.out + run.err).splitlines()
    assert run.status == 130 and "stopped by SIGINT" in line


def test_ctrl_c_while_the_shell_loads_ends_it_as_any_shell(suite):
    run = interrupted_at_import(suite, "tonga.sh.shell", "plainly", "sh", "-c", ":")
    assert (run.status, run.err) == (-signal.SIGINT, "")


@pytest.mark.parametrize(
    "command", ["run", "list", "export -o bundle", "configure", "fixture http"]
)
def test_ctrl_c_during_tonga_sh(suite, command):
    suite.write({"tonga.sh": "sleep 600 &\ntouch ../began\nsleep 600"}).shell_tests({"t": ""})
    temporary = suite.root.parent / "temporary"
    temporary.mkdir()
    before = set(suite.root.iterdir())
    process = suite.start(*command.split(), env={"TMPDIR": str(temporary)}, start_new_session=True)
    suite.wait_for("../began")
    os.killpg(process.pid, signal.SIGINT)
    process.wait(60)
    assert not suite.processes()
    run = suite.finish(process)
    (line,) = (run.out + run.err).splitlines()
    assert run.status == 130 and "stopped" in line
    assert set(suite.root.iterdir()) == before and not any(temporary.iterdir())
