"""Writes the same tests for tonga, lit and ctest, each in its fastest form."""

from tests.bench.timing import Contender

LIT_CONFIG = """
import lit.formats
config.name = "bench"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def tonga(folder, lines):
    """A first run, and one that has the last run's results to read and replace."""
    write(folder, {"suite/all.testlist": "".join(f"{line}\n" for line in lines)})
    argv = ["tonga", "run", "suite/all.testlist", "-j", "2"]
    proof = rf" {len(lines)} passed, 0 failed"
    return [
        Contender("tonga", [*argv, "-o", "first"], proof, "first"),
        Contender("tonga, over earlier results", [*argv, "-o", "again"], proof),
    ]


def lit(folder, texts):
    tests = {f"lit/{n // 100}/{n}.test": text for n, text in enumerate(texts)}
    write(folder, {"lit/lit.cfg": LIT_CONFIG} | tests)
    argv = ["lit", "-j", "2", "--succinct", "--no-progress-bar", "lit"]
    return Contender("lit", argv, rf"Passed: {len(texts)} \(100")


def ctest(folder, commands, name="ctest"):
    """Each test starts in a folder of its own, made beforehand."""
    lines = []
    for n, command in enumerate(commands):
        (folder / f"ctest/{n}").mkdir(parents=True)
        lines.append(f"add_test(t{n} {command})\n")
        lines.append(
            f"set_tests_properties(t{n} PROPERTIES WORKING_DIRECTORY {folder}/ctest/{n})\n"
        )
    write(folder, {"ctest/CTestTestfile.cmake": "".join(lines)})
    argv = ["ctest", "--test-dir", "ctest", "-j", "2"]
    # With the costs of an earlier run to sort by, it is no faster.
    return Contender(name, argv, rf" 0 tests failed out of {len(commands)}\b", "ctest/Testing")
