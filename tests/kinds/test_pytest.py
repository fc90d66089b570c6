"""The type `pytest`."""

import subprocess
import sys

import pytest

MIXED = """
    import pytest
    from helper import double

    @pytest.fixture
    def broken():
        raise OSError("no db")

    @pytest.mark.parametrize("n", [0, 1])
    def test_double(n, given):
        print("said \\x1b", n)
        assert double(n) == given

    def test_fixture(broken): pass

    @pytest.mark.xfail(reason="bug 7")
    def test_known(): assert False

    class TestLater:
        @pytest.mark.skip("later")
        def test_it(self): pass
"""
ENDINGS = {
    "fine": ("def test_a(cache, tmp_path): cache.set('a/b', 1)", "passed", None),
    "empty": ("x = 1", "error", "empty"),
    "broken": ("import no_such_module", "error", "subtest"),
    "skipped": ("import pytest; pytest.importorskip('no_such_module')", "skipped", "skip"),
    "dies": ("import os\ndef test_a(): pass\ndef test_b(): os._exit(0)", "error", "incomplete"),
    "quits": ("import pytest\ndef test_a(): pytest.exit('', 0)", "error", "incomplete"),
}


@pytest.mark.parametrize("flags", [[], ["--same-vm"]])
def test_cases_and_endings(suite, flags):
    files = {f"t/{name}.py": text for name, (text, *_) in ENDINGS.items()} | {
        "t/mixed.py": MIXED,
        "helper.py": "def double(n): return 2 * n",
        "conftest.py": "import pytest\n@pytest.fixture\ndef given(): return 0",
        "all.testlist": "t/*.py pytest",
    }
    run = suite.write(files).run(*flags)
    assert {name: run.verdict(f"t/{name}") for name in ENDINGS} == {
        name: (status, reason) for name, (_, status, reason) in ENDINGS.items()
    }
    assert run.cases("t/mixed") == {
        "test_double[0]": "passed",
        "test_double[1]": "failed",
        "test_fixture": "error",
        "test_known": "known-failure",
        "TestLater::test_it": "skipped",
    }
    assert "  FAIL test_double[1]\n    t/mixed.py:11: assert 2 == 0\n" in run.out
    assert "said \\x1b 1" in run.out
    assert run.case_message("t/mixed", "test_fixture") == "t/mixed.py:6: in setup: OSError: no db"
    assert run.case_message("t/broken", "t/broken.py").startswith("t/broken.py:1: ModuleNotFound")
    assert run.text("t/dies", "message") == "pytest ended in test_b"
    made = {str(path.relative_to(suite.root)) for path in suite.root.rglob("*") if path.is_file()}
    assert {name for name in made if not name.startswith("tonga-results")} == set(files)


def test_a_timeout_names_the_case(suite):
    source = "import time\ndef test_a(): pass\ndef test_b(): time.sleep(600)"
    suite.write({"test_slow.py": source})
    # On a busy machine, pytest may need longer to get there.
    for seconds in (1.5, 6, 24):
        run = suite.run("test_slow.py", "-D", f"TIMEOUT={seconds}")
        if "test_b" in run.cases("test_slow"):
            break
    assert run.cases("test_slow") == {"test_a": "passed", "test_b": "error"}
    assert run.text("test_slow", "message") == f"timed out after {seconds} s, in test_b"


def test_folders_options_and_a_missing_pytest(suite):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", suite.root / "bare"], check=True)
    lines = """
        t            pytest  TEST_ARGS='-k good'
        t/test_a#how pytest  TEST_ARGS=--no-such-option
        t/test_a#dry pytest  TEST_ARGS=--collect-only
        t/test_a#who pytest  PYTHON=bare/bin/python
    """
    source = "def test_good(): pass\ndef test_bad(): assert 0"
    run = suite.write({"all.testlist": lines, "t/test_a.py": source}).run()
    assert run.cases("t") == {"t/test_a.py::test_good": "passed"}
    assert "unrecognized arguments: --no-such-option" in run.text("t/test_a#how", "message")
    assert run.verdict("t/test_a#dry") == ("error", "incomplete")
    assert "bare/bin/python has no pytest" in run.text("t/test_a#who", "message")
