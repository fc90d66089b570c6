"""Small Java tests, beside jtreg and beside the JVM alone."""

import os
import shutil
import subprocess

from tests.bench import peers
from tests.bench.timing import Contender, race

COUNT = int(os.environ.get("BENCH_JAVA_TESTS", "100"))
SOURCE = """/* @test
 * @key quick
 * @run main{option} {name}
 */
public class {name} {{
    public static void main(String[] args) {{
        java.util.List<Integer> numbers = new java.util.ArrayList<>();
        for (int i = 0; i < {n}; i++) numbers.add(i);
        if (numbers.size() != {n}) throw new AssertionError("size");
    }}
}}
"""


def write_tests(folder, option="", count=COUNT):
    """Ten to a folder. Returns their paths, without the extension."""
    paths = [f"area{n // 10}/Test{n}" for n in range(count)]
    sources = {
        f"suite/{path}.java": SOURCE.format(option=option, name=f"Test{n}", n=n)
        for n, path in enumerate(paths)
    }
    lists = {"suite/plain.list": "".join(f"{path} execute_positive\n" for path in paths)}
    peers.write(folder, sources | lists | {"suite/TEST.ROOT": "keys = quick\n"})
    return paths


def tonga(*options, cold):
    """As jtreg tests, and as plain ones."""
    return [
        Contender(
            f"tonga, type {kind}",
            ["tonga", "run", target, "-j", "2", "-o", kind, *options],
            rf" {COUNT} passed, 0 failed",
            kind if cold else "",
        )
        for kind, target in (("jtreg", "suite"), ("execute_positive", "suite/plain.list"))
    ]


def jtreg(*options):
    home = os.path.dirname(os.path.dirname(os.path.realpath(shutil.which("javac"))))
    return ["env", f"JAVA_HOME={home}", "jtreg", "-noreport", "-w:work", *options, "suite"]


def agents():
    argv = jtreg("-agentvm", "-conc:2")
    return Contender("jtreg -agentvm", argv, rf"Test results: passed: {COUNT}\b", "work")


def cold(folder):
    """100 small Java tests, fresh JVMs, nothing compiled"""
    write_tests(folder, "/othervm")
    return race(folder, tonga(cold=True), [agents()], 2, rounds=3)


def compiled(folder):
    """the same, all compiled, beside java alone"""
    paths = write_tests(folder)
    sources = [f"suite/{path}.java" for path in paths]
    subprocess.run(["javac", "-d", "classes", *sources], cwd=folder, check=True)
    peers.write(folder, {"classes.txt": "".join(f"Test{n}\n" for n in range(COUNT))})
    bare = ["xargs", "-a", "classes.txt", "-P2", "-n1", "java", "-cp", "classes"]
    return race(folder, tonga(cold=False), [Contender("java", bare, r"\A\Z")], 1 / 1.1, rounds=5)


def same_vm(folder):
    """the same with --same-vm, all compiled"""
    write_tests(folder)
    warm = agents()._replace(fresh="")
    subprocess.run(warm.argv, cwd=folder, check=True, capture_output=True)
    # jtreg keeps classes for each of its workers, so either may lack any test's.
    for source, target in ("01", "10"):
        classes = folder / "work/classes"
        shutil.copytree(classes / source, classes / target, dirs_exist_ok=True)
    return race(folder, tonga("--same-vm", cold=False), [warm], 5, rounds=5)


def same_vm_cold(folder):
    """the same with --same-vm, nothing compiled"""
    write_tests(folder)
    return race(folder, tonga("--same-vm", cold=True), [agents()], None, rounds=3)


def listing(folder):
    """listing 30,000 jtreg tests"""
    write_tests(folder, count=30_000)
    ours = Contender("tonga", ["tonga", "list", "suite"], r"\A(.+\n){30000}\Z")
    return race(folder, [ours], [Contender("jtreg", jtreg("-l"), "found: 30,000")], 2, rounds=3)


ROWS = {
    "java": cold,
    "java-compiled": compiled,
    "java-same-vm": same_vm,
    "java-same-vm-cold": same_vm_cold,
    "jtreg-list": listing,
}
