"""The conan type, through the real command and real JVMs. Each run holds many sequences."""

import os
import re
import subprocess
import sys
import textwrap

import pytest

from tests.conftest import PROJECT, require

DEMO = PROJECT / "testlists" / "conan"
SCRIPT = (DEMO / "buffer.conan").read_text()
MONITOR = (DEMO / "BoundedBuffer.java").read_text()
WITH_LOCK = """
import java.util.*;
import java.util.concurrent.locks.*;
class BoundedBuffer<T> {
    final Lock lock = new ReentrantLock();
    final Condition changed = lock.newCondition();
    final Queue<T> items = new ArrayDeque<>();
    final int capacity;
    BoundedBuffer(int capacity) { this.capacity = capacity; }
    void put(T item) throws InterruptedException {
        lock.lock();
        try {
            while (items.size() == capacity) changed.await();
            items.add(item);
            changed.signalAll();
        } finally { lock.unlock(); }
    }
    T take() throws InterruptedException {
        lock.lock();
        try {
            while (items.isEmpty()) changed.await();
            changed.signalAll();
            return items.poll();
        } finally { lock.unlock(); }
    }
    int size() { return items.size(); }
}
"""
LOCK_SCRIPT = re.sub(
    r"synchronized \(buffer\) \{(.*)\}", r"buffer.lock.lock();\1buffer.lock.unlock()", SCRIPT
)
HEADING = """
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
setup {
    BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    Object a = new Object(), b = new Object();
}
"""


@pytest.fixture(autouse=True)
def _jdk():
    require("javac")


def write_buffers(suite, **versions):
    for name, (script, source) in versions.items():
        suite.write({f"{name}/s.conan": script, f"{name}/BoundedBuffer.java": source})
    suite.write({"all.testlist": "*/s.conan conan\n"})


def subtests(run, name):
    return {each.get("name"): each for each in run[name].iterfind("subtest")}


def said(subtest):
    return "".join(subtest.itertext())


def play(suite, sequences, variables=""):
    """Runs {name: what follows `sequence NAME`}, in which ` | ` is a line break."""
    text = HEADING + "".join(f"sequence {name}\n{body}\n" for name, body in sequences.items())
    suite.write({"s.conan": text.replace(" | ", "\n"), "all.testlist": f"s conan {variables}"})
    return suite.run()


def line_of(suite, words, path="s.conan"):
    text = (suite.root / path).read_text()
    return text.count("\n", 0, text.index(words)) + 1


def test_a_right_buffer_passes_every_time_under_load(suite):
    write_buffers(suite, monitor=(SCRIPT, MONITOR), lock=(LOCK_SCRIPT, WITH_LOCK))
    for path in suite.root.glob("*/s.conan"):
        heading, *sequences = path.read_text().split("\nsequence ")
        path.write_text(
            heading + "".join(f"\nsequence {n} {each}" for n in range(10) for each in sequences)
        )
    # They share one processor with the JVMs, so a woken thread has to wait for it.
    cpu = {min(os.sched_getaffinity(0))}
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, cpu)}
    assert suite.run().status == 0
    hog = subprocess.Popen([sys.executable, "-c", "while True: pass"], **pinned)
    try:
        run = suite.run(**pinned)
    finally:
        hog.kill()
        hog.wait()
    assert run.status == 0, run
    assert [each.get("status") for each in run.xml.iter("subtest")] == ["passed"] * 100


def test_the_classic_faults_are_told_apart(suite):
    write_buffers(
        suite,
        notify=(SCRIPT, MONITOR.replace("notifyAll", "notify")),
        signal=(LOCK_SCRIPT, WITH_LOCK.replace("signalAll", "signal")),
        once=(SCRIPT, MONITOR.replace("while", "if")),
        once_locked=(LOCK_SCRIPT, WITH_LOCK.replace("while", "if")),
    )
    run = suite.run()
    for name in ("notify/s", "signal/s"):
        assert run.verdict(name) == ("failed", "liveness"), run
        assert run.text(name, "message").startswith("0 value errors, 0 exception errors, 2 live")
        evidence = said(subtests(run, name)["no wake-up is lost"])
        line = line_of(suite, "Holding the monitor", f"{name}.conan") + 1
        assert '"producer" is WAITING' in evidence and f"at {name}.conan:{line}" in evidence
        assert "BoundedBuffer.put(" in evidence and "tonga." not in evidence
    for name in ("once/s", "once_locked/s"):
        assert run.verdict(name) == ("failed", "value"), run
        evidence = said(subtests(run, name)["one item serves one of two consumers"])
        assert 'buffer.take() returned null, not "a" or "b"' in evidence


PASSING = {
    "values": "tick 1 | t: 0L returns 0 | t: new int[] {1} returns new int[] {1}"
    " | t: queue.poll() returns null",
    "subclass": "tick 1 | t: queue.remove() throws Error or RuntimeException",
    "left blocked": "tick 1 | t: queue.take() never completes",
    "left for good": "tick 1 | t: new Semaphore(0).acquireUninterruptibly() never completes",
    "early interrupt": "tick 1 | t: queue.size() | tick 2 | interrupt t"
    " | tick 3 | t: queue.take() throws InterruptedException",
    "timed wait": "tick 1 | t: queue.poll(30, TimeUnit.MILLISECONDS) returns null",
    "long wait": "timed waits block | tick 1 | t: queue.poll(1, TimeUnit.HOURS) completes at tick 2"
    ' | u: Thread.sleep(20) | tick 2 | u: queue.put("x")',
    "pool": "setup { ExecutorService pool = Executors.newCachedThreadPool(); }"
    " | teardown { pool.shutdown(); }"
    ' | tick 1 | t: pool.submit(() -> queue.take()).get() returns "x" completes at tick 2'
    ' | tick 2 | u: pool.submit(() -> { Thread.sleep(20); return queue.add("x"); })',
    "common pool": 'tick 1 | t: queue.take() | u: CompletableFuture.runAsync(() -> queue.add("x"))',
    "monitor entry": "tick 1 | t: synchronized (a) { queue.take(); } completes at tick 3"
    ' | tick 2 | u: synchronized (a) { } completes at tick 3 | tick 3 | v: queue.put("x")',
    "fresh setup": 'tick 1 | t: queue.size() returns 0 | t: args returns new String[] {"x y"}',
    "accents: é": 'tick 1 | é: "é".length() returns 1',
}
FAILING = {
    "type": ("tick 1 | t: '7' returns 7", "value", "7 (java.lang.Character), not 7 (java.lang.I"),
    "threw": ("tick 1 | t: queue.element()", "exception", "threw java.util.NoSuchElement"),
    "other": ("tick 1 | t: queue.remove() throws Error", "exception", "but should throw Error"),
    "nothing": ("tick 1 | t: queue.size() throws Error", "exception", "threw nothing"),
    "assert": ("tick 1 | t: assert a == b", "exception", "AssertionError"),
    "check": ("tick 1 | t: 1 returns queue.remove()", "exception", "checking t: 1 threw"),
    "helper": ("tick 1 | t: new Thread(() -> queue.remove()).start()", "exception", "died of"),
    "teardown": (
        "teardown { queue.remove(); } | tick 1 | t: a.hashCode()",
        "exception",
        "teardown",
    ),
    "early": ("tick 1 | t: queue.size() completes at 2 | tick 2", "liveness", "1, not at tick 2"),
    "between": (
        'tick 1 | t: queue.take() completes at 1 or 3 | tick 2 | u: queue.put("") | tick 3',
        *("liveness", "completed at tick 2, not at tick 1 or 3"),
    ),
    "ended": ("tick 1 | t: queue.size() never completes", "liveness", "never should"),
    "deadlock": (
        "tick 1 | t: synchronized (a) { queue.take(); synchronized (b) { } } completes at 3"
        " | tick 2 | u: synchronized (b) { synchronized (a) { } } never completes"
        ' | tick 3 | v: queue.put("")',
        *("liveness", 'held by "t"'),
    ),
}


def test_each_check_passes_and_fails_as_written(suite):
    sequences = {name: case[0] for name, case in FAILING.items()} | PASSING
    run = play(suite, sequences, "TEST_ARGS=\"'x y'\"")
    found = subtests(run, "s")
    assert {name: each.get("status") for name, each in found.items()} == {
        name: "passed" if name in PASSING else "failed" for name in sequences
    }, run
    for name, (_, kind, words) in FAILING.items():
        assert re.match(rf"\s*s\.conan:\d+: {kind} error: ", said(found[name])), said(found[name])
        assert words in said(found[name])
    assert f"s.conan:{line_of(suite, 'queue.element')}: " in said(found["threw"])
    assert run.text("s", "message") == "1 value error, 7 exception errors, 4 liveness errors"


@pytest.mark.parametrize(
    ("code", "words"),
    [("while (true) { }", "is RUNNABLE"), ("queue.poll(1, TimeUnit.HOURS)", "'timed waits block'")],
)
def test_a_thread_that_never_rests_is_a_liveness_error(suite, code, words):
    sequences = {"restless": f"tick 1 | t: {code}", "next": "tick 1 | t: queue.size()"}
    run = play(suite, sequences, "TICK_TIMEOUT=2s")
    assert run.verdict("s") == ("failed", "liveness"), run
    restless, following = subtests(run, "s").values()
    assert words in said(restless) and f"at s.conan:{line_of(suite, code)}" in said(restless)
    assert following.get("status") == "skipped"


def test_broken_scripts_point_at_their_line_and_never_pass(suite):
    start = "sequence s\ntick 1\n"
    scripts = {
        "syntax": start + "t: f()\nretuns 1",
        "java": start + 't: Math.max(1,\n  2)\nreturns "".lenth()',
        "void": start + "t: System.gc() returns 1",
        "assign": "setup { int n = 0; }\n" + start + "t: n++",
        "component": start + "t: new Broken()",
        "setup": 'setup {\n  Integer.parseInt("x");\n}\n' + start + "t: new Object()",
        "exit": start + "t: System.exit(0)",
        "setting": start + "t: new Object()",
    }
    suite.write({f"{name}.conan": text for name, text in scripts.items()})
    suite.write({"Broken.java": "class Broken {\n  int i = true;\n}"})
    suite.write({"all.testlist": "*.conan conan\nsetting conan TICK_TIMEOUT=soon\nabsent conan"})
    run = suite.run()
    expected = {
        "syntax": ("error", "syntax", "syntax.conan:4: 'retuns' is not a keyword"),
        "java": ("failed", "compile", "java.conan:5: cannot find symbol"),
        "void": ("failed", "compile", "void.conan:3: "),
        "assign": ("failed", "compile", "assign.conan:4: "),
        "component": ("failed", "compile", "Broken.java:2: incompatible types"),
        "setup": ("error", "subtest", ""),
        "exit": ("error", "incomplete", ""),
        "setting": ("error", "config", "TICK_TIMEOUT=soon: give a time"),
        "absent": ("error", "missing", ""),
    }
    for name, (status, reason, words) in expected.items():
        assert run.verdict(name) == (status, reason), run
        assert run.text(name, "message").startswith(words), run
    assert "needs a call that has a value" in run.text("void", "message")
    assert "put it in an array" in run.text("assign", "message")
    assert "at setup.conan:2" in said(subtests(run, "setup")["s"])


def test_a_script_in_a_package_and_its_uncovered_conditions(suite):
    script = """
        package a.b;
        condition C1: one
        condition C2: two
        condition C3: three
        sequence s
            covers C2
            tick 1
                t: Hidden.two() returns 2
    """
    source = "package a.b; class Hidden { static int two() { return 2; } }"
    suite.write({"a/b/s.conan": textwrap.dedent(script), "a/b/Hidden.java": source, "tonga.sh": ""})
    run = suite.run("a")
    assert run.status == 0, run
    assert run.text("a/b/s", "message") == "no sequence covers C1, C3"
    assert "no sequence covers C1, C3" in run.out
