"""Small Python tests, beside the interpreter alone and beside pytest-forked."""

import venv

from tests.bench import peers
from tests.bench.timing import Contender, race

COUNT = 500
BODY = "assert sorted(range({n}, 0, -1)) == list(range(1, {n} + 1))\n"
PYTHON = "plain/bin/python"


def tonga(folder, *options):
    # The same interpreter as pytest's, without the .pth files that an installation has gathered.
    venv.create(folder / "plain", symlinks=True)
    peers.write(folder, {f"suite/t{n}.py": BODY.format(n=n) for n in range(COUNT)})
    ours = peers.tonga(folder, [f"t{n} python" for n in range(COUNT)])
    return [c._replace(argv=[*c.argv, "-D", f"PYTHON={folder / PYTHON}", *options]) for c in ours]


def fresh(folder):
    """500 Python tests, fresh interpreters, beside python alone"""
    peers.write(folder, {"files.txt": "".join(f"suite/t{n}.py\n" for n in range(COUNT))})
    bare = Contender("python", ["xargs", "-a", "files.txt", "-P2", "-n1", PYTHON], r"\A\Z")
    return race(folder, tonga(folder), [bare], 1 / 1.1, rounds=5)


def forked(folder):
    """the same with --same-vm"""
    cases = [f"def test_{n}():\n    {BODY.format(n=n)}" for n in range(COUNT)]
    peers.write(folder, {f"cases/test_{n}.py": "".join(cases[n::10]) for n in range(10)})
    plugins = ["-p", "xdist", "-p", "pytest_forked", "-p", "no:cacheprovider"]
    argv = ["env", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "pytest", *plugins, "--forked", "-n2", "-q"]
    peer = Contender("pytest-forked", [*argv, "cases"], rf"\b{COUNT} passed")
    return race(folder, tonga(folder, "--same-vm"), [peer], 2, rounds=5)


ROWS = {"python": fresh, "python-same-vm": forked}
