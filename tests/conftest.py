"""Drives the real `tonga` command on suites that a test writes."""

import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
from lxml import etree

PROJECT = Path(__file__).resolve().parent.parent
PROGRAMS = Path(sys.executable).parent
SCHEMA = etree.XMLSchema(file=str(PROJECT / "xslt" / "results.xsd"))
_NOT_INHERITED = (
    *("CI", "GITHUB_ACTIONS", "GITHUB_WORKSPACE"),
    *("NO_COLOR", "FORCE_COLOR", "PYTHONDONTWRITEBYTECODE"),
)


def require(program):
    """The program's path. A user's machine may lack it; CI may not."""
    path = shutil.which(program)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def own_mounts():
    """What to put before a command, so that it may mount things and nothing else sees them."""
    unshare = [require("unshare"), "--mount", "--map-root-user"]
    if subprocess.run([*unshare, "true"], check=False).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("can't make a mount namespace")
    return unshare


class Run:
    """A finished command. `run["name"]` is that test's element in results.xml."""

    def __init__(self, status, out, err, folder):
        self.status, self.out, self.err, self.folder = status, out, err, folder
        assert "Traceback (most recent call last)" not in err, err
        self.xml = None
        if (folder / "results.xml").exists():
            parser = etree.XMLParser(huge_tree=True)
            self.xml = etree.parse(str(folder / "results.xml"), parser).getroot()
            SCHEMA.assertValid(self.xml)
            assert len(self.statuses) == int(self.xml.find("summary").get("total"))

    def __repr__(self):
        return f"status {self.status}\n{self.out}{self.err}"

    def __getitem__(self, name):
        (test,) = self.xml.xpath("test[@name=$name]", name=name)
        return test

    @property
    def statuses(self):
        return {test.get("name"): test.get("status") for test in self.xml.iterfind("test")}

    def verdict(self, name):
        return self[name].get("status"), self[name].get("reason")

    def text(self, name, element):
        return self[name].findtext(element) or ""

    def cases(self, name):
        return {case.get("name"): case.get("status") for case in self[name].iterfind("subtest")}

    def case_message(self, name, case):
        return self[name].xpath("string(subtest[@name=$case]/message)", case=case)


class Suite:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)
        self.env = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        self.env["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
        self.env["XDG_CACHE_HOME"] = str(root.parent / "cache")
        # Every process of this suite's runs inherits the mark, so strays can be found by it.
        self.env["SUITE_MARK"] = str(root)

    def write(self, files):
        """Write {path: text or bytes}. Text is dedented; a file with #! is made executable."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = os.fsencode(textwrap.dedent(content).removeprefix("\n"))
            path.write_bytes(content)
            if content.startswith(b"#!"):
                path.chmod(0o755)
        return self

    def shell_tests(self, scripts, variables=""):
        """Write each script as a shell test, and a list of them all."""
        lines = "".join(f"{name} shell {variables}\n" for name in scripts)
        return self.write({"all.testlist": lines} | {f"{n}.sh": s for n, s in scripts.items()})

    def start(self, *args, env=None, before=(), **options):
        options = {"cwd": self.root, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [*before, PROGRAMS / "tonga", *map(str, args)]
        return subprocess.Popen(command, env=self.env | (env or {}), **options)

    def finish(self, process, folder="tonga-results"):
        out, err = (os.fsdecode(data or b"") for data in process.communicate(timeout=240))
        return Run(process.returncode, out, err, self.root / folder)

    def tonga(self, *args, **options):
        folder = args[args.index("-o") + 1] if args[0] == "run" and "-o" in args else None
        return self.finish(self.start(*args, **options), folder or "tonga-results")

    def run(self, *args, **options):
        return self.tonga("run", *args, **options)

    def names(self, *args):
        listed = self.tonga("list", *args)
        assert listed.status == 0, listed
        return listed.out.splitlines()

    def git(self, *args):
        identity = [
            "-c",
            "user.name=A",
            "-c",
            "user.email=a@example.org",
            "-c",
            "commit.gpgsign=no",
        ]
        command = [require("git"), *identity, *args]
        return subprocess.check_output(command, cwd=self.root, env=self.env, text=True)

    def commit(self):
        """Make the suite a checkout, with all its files committed."""
        self.git("init", "-q")
        self.git("add", ".")
        self.git("commit", "-qm", "all")
        return self

    def processes(self):
        """The living processes that this suite's runs started."""
        return [
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("SUITE_MARK") == str(self.root)
        ]

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)

    def wait_for(self, *names):
        self.wait_until(lambda: all((self.root / name).exists() for name in names))


@pytest.fixture
def suite(tmp_path):
    """An empty suite. The test fails if a run of it leaves any process behind."""
    made = Suite(tmp_path.resolve() / "suite")
    yield made
    left = made.processes()
    commands = [process.cmdline() for process in left]
    for process in left:
        process.kill()
    assert not commands


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"))
