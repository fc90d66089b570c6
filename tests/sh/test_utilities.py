"""Every shortcut against the real program, on generated commands and file trees.

TONGA_TEST_CASES sets how many commands each utility gets (default 250).
"""

import contextlib
import errno
import os
import random
import shutil
import stat
import subprocess
import tempfile
from dataclasses import dataclass, field

import pytest

from tonga.sh.utilities import WRITES_FILES, Done, files, find_shortcut, remove, system, warm_up

CASES = int(os.environ.get("TONGA_TEST_CASES", "250"))
NOBODY = 65534
LONG_AGO = 1_000_000_000


@dataclass
class Around:
    env: dict = field(default_factory=dict)
    stdin: bytes | None = b""
    output: str | None = None

    def getenv(self, name):
        return self.env.get(name)

    def peek_stdin(self):
        return self.stdin

    def is_output(self, st):
        return self.output is not None and os.path.samestat(st, os.stat(self.output))


def shortcut_for(name):
    shortcut = find_shortcut(name, shutil.which(name, path="/usr/bin:/bin") or "")
    if shortcut is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the system has no GNU {name}")
    return shortcut


def run(command, **around):
    name, *args = command.split()
    return shortcut_for(name)(args, Around(**around))


@pytest.fixture
def scratch(monkeypatch):
    # Not tmp_path, whose parents are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        monkeypatch.chdir(folder)
        yield folder


# Generated inputs

WORDS = [
    "a",
    "b",
    "ab",
    "A",
    "Ab",
    "I",
    "i",
    "a.b",
    "a b",
    " ",
    "\t",
    "*",
    "$",
    "^",
    "\\",
    "+",
    "]",
]
ODD_BYTES = [b"\0", b"\xff", b"\r", b"\x01", b"\xed\xa0\x80", *map(str.encode, "é\xa0\u0131")]
FILES = ["f", "g", "same", "d/f", "d/e/f", "sp ace", "é", "\udcff"]
FOLDERS = ["d", "d/e", "empty"]
LINKS = {"to-f": "f", "to-d": "d", "d/up": "../g", "dangling": "new", "loop": "loop"}
NEW = ["new", "other", "d/new", "empty/new", "to-d/new", "new/a", "new/a/b", "new//a/"]
ODD_PATHS = ["", ".", "-", "+2", "f/", "d/", "d/.", "d/e/..", "d/../f", "./f", "d//f", "to-d/"]
ODD_PATHS += ["to-d/f", "new/", "new/.", "new/../other", "f/x", "hard", "x" * 300, *LINKS]
LOCALES = [{}, {"LANG": "C.UTF-8"}, {"LC_ALL": "C", "LANG": "C.UTF-8"}, {"LANG": "en_US.UTF-8"}]


def some(rng, *groups):
    """One item, from each group about a third as often as from the group before."""
    return rng.choice(rng.choices(groups, [3**-rank for rank in range(len(groups))])[0])


def several(rng, make):
    return [make() for _ in range(some(rng, [1], [2], [0, 3]))]


def flags(rng, *choices):
    return some(rng, choices, choices, choices, ["--", "-Z", "--nonsense"]).split()


def make_text(rng):
    count = some(rng, [2, 3, 5, 12], [0, 1], [15], [3000])
    lines = ["".join(rng.choices(WORDS, k=rng.randrange(3))) for _ in range(min(count, 15))]
    data = "\n".join(lines * (1 + count // 16)).encode() + some(rng, [b"\n"], [b""])
    at = rng.randint(0, len(data))
    return data[:at] + some(rng, [b""], [b""], ODD_BYTES) + data[at:]


def make_tree(seed):
    rng = random.Random(seed)
    texts = {path: make_text(rng) for path in FILES}
    texts["same"] = texts["f"]
    for path in FOLDERS:
        os.mkdir(path)
    for path, text in texts.items():
        with open(path, "wb") as file:
            file.write(text)
        os.utime(path, (LONG_AGO, LONG_AGO))
        os.chmod(path, some(rng, [0o644], [0o755, 0o600, 0o666, 0o444], [0, 0o200, 0o4755]))
    os.link("g", "hard")
    for path, target in LINKS.items():
        os.symlink(target, path)
    for path in reversed(FOLDERS):
        os.chmod(path, some(rng, [0o755], [0o700, 0o2775, 0o1777], [0o555, 0o300, 0o600]))
    return texts["f"]


def an_input(rng):
    return some(rng, FILES, ["f", "-", "to-f"], ODD_PATHS + FOLDERS + NEW)


def inputs(rng):
    return several(rng, lambda: an_input(rng)) if rng.random() < 0.7 else []


def portion_args(rng):
    count = some(
        rng, ["1", "2", "3", "11"], ["0", "+1", "+3", "9999"], ["-1", "+0", "02", "1k", ""]
    )
    forms = [["-n", count], [f"-n{count}"], [f"-{count}"], ["-c", count], []]
    return some(rng, forms, forms, [["-n1", "-c2"], ["-n"], ["-2", "-n1"]]) + inputs(rng)


def pair_args(rng):
    equal = [["f", "same"], ["-", "f"], ["f", "f"], ["g", "hard"], ["to-f", "f"]]
    return some(rng, [*equal, ["f", "g"], [an_input(rng), an_input(rng)]], [inputs(rng)])


def pattern(rng):
    odd = ["", "\\.", "\\*", "\\$", "\\^", "\\\\", "\\+", "a|b", "\\(", "é", "\udcff", "a\nb", "-"]
    body = "".join(some(rng, WORDS[:7], WORDS + odd) for _ in range(some(rng, [1], [0, 2])))
    return some(rng, [""], ["^"]) + body + some(rng, [""], ["$"])


def grep_args(rng):
    options = [f"-{letter}" for letter in rng.sample("qcvxFEnihs", rng.randrange(4))]
    explicit = [word for text in several(rng, lambda: pattern(rng)) for word in ("-e", text)]
    patterns = some(rng, [[pattern(rng)]], [explicit])
    return some(rng, [options + patterns], [patterns + options]) + inputs(rng)


def number(rng):
    odd = ["007", "-0", "+1", "1.5", "", "a", " 1", "1_0", "٣", "9" * 15, "9" * 18, "9" * 30]
    return some(rng, [str(rng.randint(-9, 12))], ["0", "1", "250"], odd)


def expr_args(rng):
    args = [number(rng)]
    for _ in range(some(rng, [1, 2], [0, 3])):
        args += [some(rng, "+-*/%", ["<", "<=", "=", "==", "!=", ">=", ">"], "|:("), number(rng)]
    return some(rng, [args], [args], [args[:-1]])


def path_text(rng):
    return "".join(rng.choices(["/", "/", "a", "b.c", ".", "-", "é", "\udcff"], k=rng.randrange(6)))


def transfer_args(rng):
    source = some(rng, FILES, FOLDERS + ODD_PATHS, NEW)
    target = some(rng, NEW[:5] + FILES + FOLDERS, ODD_PATHS + NEW)
    return flags(rng, "", "", "-f") + some(rng, [[source, target]], [[source, "g", target]])


def targets(rng, *groups):
    return several(rng, lambda: some(rng, *groups))


# Commands that change files name only paths inside the generated tree.
ARGUMENTS = {
    "basename": lambda rng: flags(rng, "") + several(rng, lambda: path_text(rng)),
    "cat": lambda rng: flags(rng, "") + inputs(rng),
    "cmp": lambda rng: flags(rng, "", "-s") + pair_args(rng),
    "cp": transfer_args,
    "diff": lambda rng: flags(rng, "", "-u", "-q", "-ruN", "-b -wB", "-ai") + pair_args(rng),
    "dirname": lambda rng: flags(rng, "") + several(rng, lambda: path_text(rng)),
    "expr": expr_args,
    "grep": grep_args,
    "head": portion_args,
    "mkdir": lambda rng: flags(rng, "", "-p", "-p") + targets(rng, NEW, FOLDERS + ODD_PATHS),
    "mv": transfer_args,
    "rm": lambda rng: (
        flags(rng, "", "-f", "-r", "-rf", "-R -f") + targets(rng, FILES + FOLDERS, ODD_PATHS, NEW)
    ),
    "seq": lambda rng: [number(rng) for _ in range(some(rng, [1, 2, 3], [0, 4]))],
    "tail": portion_args,
    "touch": lambda rng: flags(rng, "") + targets(rng, FILES + NEW, ODD_PATHS + FOLDERS),
    "wc": lambda rng: flags(rng, "-l", "-c", "-w", "-l", "-lw", "") + inputs(rng),
}


# The comparison


def snapshot(folder="."):
    """All that a script could find out about a tree, however closed its modes are."""
    found = {}
    for name in os.listdir(folder):
        path = f"{folder}/{name}"
        st = os.lstat(path)
        if stat.S_ISLNK(st.st_mode):
            content = os.readlink(path)
        else:
            os.chmod(path, 0o700)
            content = snapshot(path) if stat.S_ISDIR(st.st_mode) else read(path)
            os.chmod(path, stat.S_IMODE(st.st_mode))
        untouched = st.st_mtime == LONG_AGO
        found[name] = (oct(st.st_mode), st.st_uid, st.st_gid, st.st_nlink, untouched, content)
    return found


def read(path):
    with open(path, "rb") as file:
        return file.read()


def empty_out(folder="."):
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry, 0o700)
            empty_out(entry.path)
            os.rmdir(entry)
        else:
            os.unlink(entry)


@contextlib.contextmanager
def identity(unprivileged):
    if not unprivileged or os.geteuid() != 0:
        yield
        return
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


@contextlib.contextmanager
def umask(mask):
    before = os.umask(mask)
    try:
        yield
    finally:
        os.umask(before)


def run_real(name, args, around, skipped=b""):
    """The real program's Done and stderr, with stdin in a file after some bytes already read."""
    with open(os.memfd_create("stdin"), "r+b", buffering=0) as stdin:
        stdin.write(skipped + around.stdin)
        stdin.seek(len(skipped))
        env = {"PATH": "/usr/bin:/bin", **around.env}
        real = subprocess.run([name, *args], stdin=stdin, env=env, capture_output=True, timeout=20)
        return Done(real.returncode, real.stdout, stdin.tell() - len(skipped)), real.stderr


def check_command(name, seed, tree_seed, before, text):
    """Run one generated command both ways. Returns whether the shortcut took it."""
    rng = random.Random(f"{name} {seed}")
    args = ARGUMENTS[name](rng)
    around = Around(rng.choice(LOCALES), rng.choice([text, text, make_text(rng)]))
    mask = some(rng, [0o022], [0o077, 0o002, 0], [0o277, 0o133])
    case = f"seed {seed}, umask {mask:o}: {name} {args}"
    with umask(mask):
        done = shortcut_for(name)(args, around)
    if name in WRITES_FILES:
        after = snapshot()
        assert done or after == before, case
        if after != before:
            renew(tree_seed)
    if done:
        with umask(mask):
            real = run_real(name, args, around, rng.choice([b"", b"read\nbefore"]))
        assert (done, b"") == real, case
        if name in WRITES_FILES:
            assert snapshot() == after, case
            if after != before:
                renew(tree_seed)
    return done is not None


def renew(tree_seed):
    empty_out()
    return make_tree(tree_seed)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_matches_the_real_program(name, scratch):
    shortcut_for(name)
    taken = 0
    trees = range(CASES // 10)
    for tree_seed in trees:
        with identity(unprivileged=tree_seed % 2):
            text = make_tree(tree_seed)
            before = snapshot()
            for seed in range(tree_seed * 10, tree_seed * 10 + 10):
                taken += check_command(name, seed, tree_seed, before, text)
            assert snapshot() == before
            empty_out()
    assert 0.2 < taken / CASES < 0.95


# Cases that the generator doesn't reach


@pytest.fixture
def tree(scratch):
    os.makedirs("d/e")
    for path in ("f", "g", "d/e/f"):
        with open(path, "w") as file:
            file.write("one\ntwo\n")
    return scratch


@pytest.mark.parametrize(
    "command",
    [
        *("cat f g", "head -1 f", "tail -n +2", "wc -l", "wc -c f", "grep -q ^two$", "cat {}/f"),
        *("cmp -s f g", "diff -u f g", "mkdir -p {}/a/b", "rm -rf d no", "rm f g", "cp f d"),
        *("mv f g", "touch f new", "basename a/b.c .c", "dirname a/b", "expr 1 + 2", "seq 3"),
    ],
)
def test_everyday_forms_are_taken(command, tree):
    assert run(command.format(tree), stdin=b"one\ntwo\n").status == 0


@pytest.mark.parametrize("command", ["cat {}", "cp {} new", "cp g {}", "touch {}", "grep -q o {}"])
def test_paths_through_the_shells_descriptors_are_declined(command, tree):
    file, folder = os.open("f", os.O_RDWR), os.open(".", os.O_RDONLY)
    os.symlink(f"/dev/fd/{file}", "link")
    os.symlink(f"/proc/self/fd/{folder}", "folder")
    try:
        for path in (f"/dev/fd/{file}", f"/proc/self/fd/{file}", "link", "folder/f"):
            assert run(command.format(path)) is None, path
    finally:
        os.close(file)
        os.close(folder)


def test_special_and_large_inputs_are_declined(tree):
    os.mkfifo("fifo")
    os.truncate("g", files.MAX_BYTES + 1)
    for path in ("fifo", "g", "/dev/null", "/dev/stdin", "/proc/self/status", "/proc/version"):
        assert run(f"cat {path}") is None, path
    assert run("cat", stdin=None) is None
    assert run("cat f", output="f") is None
    os.truncate("g", files.MAX_BYTES)
    assert run("cat g") is not None
    assert run("cp g sparse") is None


@pytest.mark.parametrize("text", [b"one\0\n", b"one\xff\n", b"one\n" * 1000])
def test_binary_and_long_texts_are_left_to_grep(text):
    assert run("grep one", stdin=text, env={"LANG": "C.UTF-8"}) is None


def test_a_large_tree_is_left_to_rm(tree):
    for number in range(remove.MAX_ENTRIES):
        os.mkdir(f"d/{number}")
    before = snapshot()
    assert run("rm -rf f d") is None
    assert snapshot() == before


@pytest.mark.parametrize(
    "env",
    [
        {"POSIXLY_CORRECT": ""},
        {"LD_PRELOAD": "mine.so"},
        {"LD_LIBRARY_PATH": "d:d/e"},
        {"GREP_OPTIONS": "-v"},
        {"LC_CTYPE": "tr_TR.UTF-8"},
    ],
)
def test_variables_that_change_the_program(env, tree):
    os.rename("g", "d/e/libc.so.6")
    assert run("grep -i one f", env={"LD_LIBRARY_PATH": "d"}) is not None
    assert run("grep -i one f", env=env) is None


def test_rm_failing_halfway_leaves_the_real_one_the_same_job(tree, monkeypatch):
    unlink = os.unlink

    def refuse_g(path):
        if path == "g":
            raise OSError(errno.EBUSY, "busy")
        unlink(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", refuse_g)
        assert run("rm -r f d/ g") is None
    assert run_real("rm", ["-r", "f", "d/", "g"], Around()) == (Done(0, b"", 0), b"")
    assert snapshot() == {}


def test_cp_takes_back_a_short_copy(tree, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda fd, data: 1)
        assert run("cp f new") is None
    assert not os.path.exists("new")


def test_only_the_systems_gnu_program_has_a_shortcut(scratch, monkeypatch):
    shortcut_for("grep")
    warm_up()
    real, path = shutil.which("grep", path="/usr/bin:/bin"), f"{scratch}/grep"
    shutil.copy(real, path)
    assert find_shortcut("grep", path) is None
    assert find_shortcut("sed", "/usr/bin/sed") is None
    monkeypatch.setattr(system, "FOLDERS", (f"{scratch}/",))
    assert find_shortcut("grep", path) is not None
    for image in (b"\x7fELF BusyBox\0", b"#!/bin/sh\n# GNU grep\0"):
        with open("next", "wb") as file:
            file.write(image)
        os.replace("next", path)
        assert find_shortcut("grep", path) is None
    os.unlink(path)
    os.symlink(real, path)
    assert find_shortcut("grep", path) is None
