"""Each framework under tonga and alone: one test, a typical suite, and ten times that."""

import subprocess
from functools import partial

from tests.bench import peers
from tests.bench.timing import Contender, race

SIZES = {"one": 1, "typical": 4, "tenfold": 40}
CASES = 10
JARS = "/usr/share/java/{}.jar".format
JAVA = {
    "junit4": ("junit", "org.junit.Test", ["junit4"]),
    "junit5": ("junit", "org.junit.jupiter.api.Test", ["junit-platform-console-standalone"]),
    "testng": ("testng", "org.testng.annotations.Test", ["testng", "jcommander"]),
}


def under_tonga(name, target, passes, *options):
    argv = ["tonga", "run", target, "-j", "2", "-o", "".join(filter(str.isalpha, name)), *options]
    return Contender(name, argv, rf" {passes} passed, 0 failed")


def three_ways(folder, kind, count, *options):
    peers.write(folder, {"suite/whole.list": f"t {kind}\n", "suite/each.list": f"t/* {kind}\n"})
    return [
        under_tonga("tonga", "suite/each.list", count, *options),
        under_tonga("tonga --same-vm", "suite/each.list", count, "--same-vm", *options),
        under_tonga("tonga, folder as one test", "suite/whole.list", 1, *options),
    ]


def java_suite(framework, folder, count):
    """The framework alone gets its classes compiled, as tonga's cache has after the first round."""
    kind, annotation, jars = JAVA[framework]
    methods = "".join(f"@{annotation} public void m{n}() {{}}\n" for n in range(CASES))
    names, path = [f"Test{n}" for n in range(count)], ":".join(map(JARS, jars))
    sources = {f"suite/t/{name}.java": f"public class {name} {{\n{methods}}}" for name in names}
    peers.write(folder, sources)
    subprocess.run(["javac", "-cp", path, "-d", "classes", *sources], cwd=folder, check=True)
    total, selected = count * CASES, [f"-c={name}" for name in names]
    argv, proof = {
        "junit4": (["org.junit.runner.JUnitCore", *names], rf"OK \({total} tests"),
        "junit5": (
            ["org.junit.platform.console.ConsoleLauncher", "--details=summary", *selected],
            rf" {total} tests successful",
        ),
        "testng": (
            ["org.testng.TestNG", "-usedefaultlisteners", "false", "-testclass", ",".join(names)],
            rf"run: {total}, Failures: 0",
        ),
    }[framework]
    bare = Contender(framework, ["java", "-ea", "-cp", f"classes:{path}", *argv], proof)
    return three_ways(folder, kind, count, "-D", f"CLASSPATH={path}"), bare


def pytest_suite(folder, count):
    text = "".join(f"def test_{n}():\n    assert {n} + 0 == {n}\n" for n in range(CASES))
    peers.write(folder, {f"suite/t/test_{n}.py": text for n in range(count)})
    argv = ["python3", "-B", "-m", "pytest", "-q", "suite/t"]
    return three_ways(folder, "pytest", count), Contender(
        "pytest", argv, rf"\b{count * CASES} pass"
    )


def tap_suite(folder, count):
    text = f"use Test::More tests => {CASES};\nis($_ + 0, $_) for 1..{CASES};\n"
    peers.write(folder, {f"suite/t/{n}.t": text for n in range(count)})
    prove = Contender("prove", ["prove", "-j2", "suite/t"], rf"Tests={count * CASES},")
    return [under_tonga("tonga", "suite/t", count)], prove


SUITES = {name: partial(java_suite, name) for name in JAVA} | {
    "pytest": pytest_suite,
    "tap": tap_suite,
}


def row(make_suite):
    def measure(folder):
        """files of 10 cases, under tonga and under the bare framework"""
        for size, count in SIZES.items():
            print(f" {size}: {count} x {CASES} cases")
            ours, bare = make_suite(folder / size, count)
            race(folder / size, ours, [bare], None, rounds=2)
        return True

    return measure


ROWS = {name: row(make_suite) for name, make_suite in SUITES.items()}
