"""--same-vm: what is shared, and that nothing else is."""

from tests.conftest import require

PID = "System.out.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getName());"
CLEAN = """
    if (System.getProperty("left") != null || count++ > 0) throw new Error();
    if (java.util.Locale.getDefault().getLanguage().equals("tr")) throw new Error();
    if (!System.getenv("TESTNAME").endsWith("-after")) throw new Error();
    if (new java.io.File(".").list().length > 0) throw new Error();
    """
FOREVER = "try { Thread.sleep(60000); } catch (Exception e) {}"
DAEMON = f"Thread t = new Thread(() -> {{ {FOREVER} }}); t.setDaemon(true); t.start();"
JAVA = {
    # What a test does, its status, and whether the next one gets the same JVM.
    "untidy": (
        'System.setProperty("left", ""); count++; new java.io.File("left").createNewFile();'
        'java.util.Locale.setDefault(new java.util.Locale("tr"));'
        "System.setOut(new java.io.PrintStream(new java.io.ByteArrayOutputStream()));",
        "passed",
        True,
    ),
    "exits": ("System.exit(0);", "passed", False),
    "exits-badly": ("System.exit(3);", "failed", False),
    "throws": ("assert false;", "failed", False),
    "hangs": (FOREVER, "error", False),
    "leaves-a-thread": (DAEMON, "passed", False),
    "fails-late": (
        "new Thread(() -> { try { Thread.sleep(100); } catch (Exception e) {} System.exit(4); })"
        ".start();",
        "failed",
        False,
    ),
    "closes-the-descriptor": (
        "new java.io.FileOutputStream(java.io.FileDescriptor.out).close();",
        "passed",
        False,
    ),
    "closes": ("System.out.close();", "passed", False),
}


def main(body):
    return f"""public class Main {{ static int count;
        public static void main(String[] args) throws Exception {{ {PID} {body} }} }}"""


def test_a_jvm_serves_the_next_test_only_if_it_is_as_it_was(suite):
    require("javac")
    lines = []
    for name, (body, _, _) in JAVA.items():
        suite.write({f"{name}/Main.java": main(body), "after/Main.java": main(CLEAN)})
        lines += [f"{name}/Main execute_positive{' TIMEOUT=3' * (name == 'hangs')}"]
        lines += [f"after/Main#{name}-after execute_positive"]
    run = suite.write({"all.testlist": "\n".join(lines)}).run("--same-vm", "-j", "1")
    for name, (_, status, is_reused) in JAVA.items():
        first, second = f"{name}/Main", f"after/Main#{name}-after"
        assert (run.statuses[first], run.statuses[second]) == (status, "passed"), name
        assert (run.text(first, "stdout") == run.text(second, "stdout")) == is_reused, name
        assert run.text(second, "stdout"), name


def test_a_java_tests_children_have_its_variables_and_the_system_loader_its_classes(suite):
    require("javac")
    child = """String[] check = {"sh", "-c", "test $TESTNAME = child/Main"};
        assert Runtime.getRuntime().exec(check).waitFor() == 0;"""
    loader = 'assert ClassLoader.getSystemResource("Main.class") != null;'
    suite.write({"child/Main.java": main(child), "loader/Main.java": main(loader)})
    run = suite.write({"all.testlist": "*/Main.java execute_positive"}).run("--same-vm")
    assert run.statuses == {"child/Main": "passed", "loader/Main": "passed"}


def test_other_options_and_othervm_get_another_jvm(suite):
    require("javac")
    tags = {"a": "", "b": "", "own": "@run main/othervm Main", "options": ""}
    suite.write({f"{n}/Main.java": f"/* @test\n{tag} */ {main('')}" for n, tag in tags.items()})
    suite.write({"TEST.ROOT": "", "all.testlist": ". jtreg\noptions/Main jtreg JAVA_OPTS=-Dx"})
    run = suite.run("--same-vm", "-j", "1")
    jvms = {name: run.text(f"{name}/Main.java", "stdout") for name in tags}
    assert jvms["a"] == jvms["b"] != ""
    assert len(set(jvms.values())) == 3


PYTHON = {
    "facts": "import os, sys\nprint(__name__, sys.argv[1:], os.listdir(), os.environ['TESTNAME'])",
    "sibling": "import helper, sys\nsys.left = 1\nprint(helper.VALUE)",
    "after": "import sys\nprint(hasattr(sys, 'left'), 'helper' in sys.modules)",
    "raises": "def f():\n    raise ValueError('no')\nf()",
    "exits": "import sys\nsys.exit('why')",
    "skips": "raise SystemExit(77)",
    "killed": "import os\nos.abort()",
    "syntax": "def",
    "shutdown": "import atexit, threading, time\natexit.register(print, 'last')\n"
    "threading.Thread(target=lambda: (time.sleep(0.05), print('thread'))).start()",
    "leaks": "import subprocess\nsubprocess.Popen(['sleep', '600'])",
    "hangs": "import time\ntime.sleep(600)",
}


def test_a_python_fork_behaves_as_a_fresh_interpreter(suite):
    lines = [f"{name} python TEST_ARGS='a b'" + " TIMEOUT=1" * (name == "hangs") for name in PYTHON]
    suite.write({f"{name}.py": text + "\n" for name, text in PYTHON.items()})
    suite.write({"helper.py": "VALUE = 7\n", "all.testlist": "\n".join(lines)})

    def seen(run):
        return {
            name: (
                run.verdict(name),
                run.text(name, "stdout"),
                run.text(name, "message"),
                len(run[name].findall("leak")),
            )
            for name in PYTHON
        }

    fresh, shared = suite.run("-j", "1"), suite.run("-j", "1", "--same-vm")
    assert seen(shared) == seen(fresh)
    assert shared.text("raises", "stderr") == fresh.text("raises", "stderr")
    assert shared.text("shutdown", "stdout") == "thread\nlast\n"
    assert "hangs.py" in shared.text("hangs", "diagnostics")


def test_python_tests_are_forks_of_one_interpreter(suite):
    suite.write({"t.py": "print(hash('text'))\n", "all.testlist": "t#a python\nt#b python\n"})
    run = suite.run("-j", "1", "--same-vm", env={"PYTHONHASHSEED": "random"})
    assert run.text("t#a", "stdout") == run.text("t#b", "stdout") != ""


def test_a_relative_pythonpath_is_relative_to_where_each_test_starts(suite):
    lines = "t#root python CWD=. PYTHONPATH=lib\nt#elsewhere python PYTHONPATH=lib"
    suite.write({"all.testlist": lines, "t.py": "import helper", "lib/helper.py": ""})
    run = suite.run("--same-vm", "-j", "1")
    assert run.statuses == {"t#root": "passed", "t#elsewhere": "failed"}


def test_output_blocks_again_after_a_test_that_changed_that(suite):
    script = "import os\nassert os.get_blocking(1)\nos.set_blocking(1, False)"
    run = suite.write({"t.py": script}).run("t.py", "--same-vm", "--repeat", "2")
    assert run.statuses == {"t": "passed"}
