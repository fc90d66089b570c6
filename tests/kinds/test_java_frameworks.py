"""The types `junit` and `testng`, with Debian's jars."""

import os
import subprocess

import pytest

from tests.conftest import require


def jars(names):
    return ":".join(f"/usr/share/java/{name}.jar" for name in names.split())


JUNIT4 = jars("junit4")
JUNIT5 = jars("junit-jupiter-engine junit-jupiter-params junit-platform-launcher")
TESTNG = jars("testng jcommander")
SOURCES = {
    "p/Four.java": """
        package p;
        import org.junit.*;
        public class Four extends Base {
            @Test public void bad() { Assert.assertEquals(1, 2); }
            @Test public void assumed() { Assume.assumeTrue("no db", false); }
            @Test @Ignore public void ignored() {}
        }
    """,
    "p/Base.java": "package p; public class Base { @org.junit.Test public void inherited() {} }",
    "Five.java": """
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;
        class Five {
            @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
            void odd(int n) { Assertions.assertEquals(1, n % 2); }
            @Nested class In { @Test void side() {} }
        }
    """,
    "Ng.java": """
        import org.testng.annotations.*;
        public class Ng {
            @DataProvider Object[][] words() { return new Object[][] {{"a"}, {"b"}}; }
            @DataProvider Object[][] broken() { throw new IllegalStateException("no data"); }
            @Test(dataProvider = "words") public void each(String word) { assert word == "a"; }
            @Test(dataProvider = "broken") public void starved(String word) {}
            @Test(expectedExceptions = Error.class) public void thrown() { throw new Error(); }
        }
    """,
}


def junit4(name, body):
    method = f"@org.junit.Test public void it() throws Exception {{ {body} }}"
    return {f"{name}.java": f"public class {name} {{ {method} }}"}


@pytest.fixture
def java(suite):
    require("javac")
    if not all(map(os.path.exists, f"{JUNIT4}:{JUNIT5}:{TESTNG}".split(":"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("JUnit or TestNG is not installed")
    return suite.write({"tonga.sh": f"CLASSPATH={JUNIT4}\nVM_OPTS=-XX:TieredStopAtLevel=1"})


def test_cases_and_bad_input(java):
    built = java.root.parent / "Built.java"
    built.write_text(junit4("Built", "")["Built.java"])
    subprocess.run(["javac", "-cp", JUNIT4, "-d", java.root / "classes", built], check=True)
    lines = f"""
        p/Four          junit
        p               junit
        Five            junit   CLASSPATH={JUNIT5}
        Ng              testng  CLASSPATH={TESTNG}
        named           junit   CLASSPATH=classes:{JUNIT4} EXECUTE_CLASS=Built
        classes/*.class junit   CLASSPATH=classes:{JUNIT4}
        misnamed        junit   EXECUTE_CLASS=Built
        Exits           junit
        Empty           junit
        Exits#no-jar    junit   CLASSPATH=lib/junit.jar
        Five#no-api     junit
        Five#no-engine  junit   CLASSPATH={jars("junit-jupiter-params junit-platform-launcher")}
        Ng#no-jar       testng
    """
    java.write(SOURCES | junit4("Exits", "System.exit(0);") | {"Empty.java": "class Empty {}"})
    run = java.write({"all.testlist": lines}).run()
    assert run.cases("p/Four") == {
        "p.Four.bad": "failed",
        "p.Four.assumed": "skipped",
        "p.Four.ignored": "skipped",
        "p.Four.inherited": "passed",
    }
    assert run.cases("p") == run.cases("p/Four") | {"p.Base.inherited": "passed"}
    assert "  FAIL p.Four.bad\n    p/Four.java:4: expected:<1> but was:<2>\n" in run.out
    assert "at p.Four.bad(Four.java:4)" in run.out
    assert "at org.junit" not in run.out
    assert run.cases("Five") == {
        "Five.odd[1] 1": "passed",
        "Five.odd[2] 2": "failed",
        "Five$In.side": "passed",
    }
    assert run.cases("Ng") == {
        "Ng.each[1] a": "passed",
        "Ng.each[2] b": "failed",
        "Ng.starved": "error",
        "Ng.thrown": "passed",
    }
    assert "no data" in run.case_message("Ng", "Ng.starved")
    assert run.statuses["named"] == run.statuses["classes/Built.class"] == "passed"
    assert "ClassNotFoundException: Built" in run.case_message("misnamed", "Built")
    assert run.verdict("Exits") == ("error", "incomplete")
    assert run.text("Exits", "message") == "the JVM ended in Exits.it"
    assert run.verdict("Empty") == ("error", "empty")
    for name, advice in {
        "Exits#no-jar": "on CLASSPATH (lib/junit.jar doesn't exist)",
        "Five#no-api": "put junit-jupiter-api.jar",
        "Five#no-engine": "put junit-jupiter-engine.jar on CLASSPATH",
        "Ng#no-jar": "put testng.jar",
    }.items():
        assert run.verdict(name) == ("error", "missing")
        assert advice in run.text(name, "message")


def test_one_jvm_serves_until_a_case_spoils_it(java):
    tell = "System.out.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getName());"
    thread = "new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); })"
    bodies = {"A": "", "B": "", "C": f"{thread}.start();", "D": "assert false;"}
    for name, body in (bodies | {"E": "System.exit(95);"}).items():
        java.write(junit4(name, tell + body))
    counts = f"static int n; @org.junit.jupiter.api.Test void it() {{ assert n++ == 0; {tell} }}"
    java.write({f"five/{name}/Twin.java": f"class Twin {{ {counts} }}" for name in "ab"})
    lines = f"*.java junit\nfive/*/*.java junit CLASSPATH={JUNIT5}"
    run = java.write({"all.testlist": lines}).run("--same-vm", "-j1")
    assert [run.statuses[name] for name in "ABCDE"] == [*["passed"] * 3, "failed", "error"]
    assert run.cases("five/a/Twin") == run.cases("five/b/Twin") == {"Twin.it": "passed"}
    assert run.text("five/a/Twin", "stdout") == run.text("five/b/Twin", "stdout")
    a, b, c, d = (run.text(name, "stdout") for name in bodies)
    assert a == b == c != d


def test_classes_named_in_strings_and_services_are_compiled_but_not_run(java):
    files = {
        "all.testlist": f"p/ATest junit CLASSPATH=resources:{JUNIT5}\nLost junit",
        "Lost.java": "import org.absent.Thing; class Lost {}",
        "resources/META-INF/services/java.lang.Runnable": "# ours\np.Job\n",
        "p/Job.java": "package p; public class Job implements Runnable { public void run() {} }",
        "p/Data.java": """
            package p;
            class Data {
                static int[] rows() { return new int[] {1}; }
                @org.junit.jupiter.api.Test void other() { assert false; }
            }
        """,
        "p/ATest.java": """
            package p;
            import org.junit.jupiter.params.*;
            class ATest {
                @ParameterizedTest @org.junit.jupiter.params.provider.MethodSource("p.Data#rows")
                void it(int row) { java.util.ServiceLoader.load(Runnable.class).iterator().next(); }
            }
        """,
    }
    run = java.write(files).run()
    assert list(run.cases("p/ATest").values()) == ["passed"], run
    assert "org.absent does not exist (is its jar on CLASSPATH" in run.text("Lost", "message")
