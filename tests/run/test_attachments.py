"""`attach` and $ATTACHMENTS."""

import random
from base64 import b64decode

from lxml import etree

MIB = 2**20


def attached(test):
    return {each.get("name"): b64decode(each.text or "") for each in test.iterfind("attachment")}


def test_attach_copies_a_file_as_it_is_then(suite):
    data = random.Random(1).randbytes(3000)
    script = """
        echo one > log; attach log
        echo two > log; (attach log); rm log
        : > empty; attach empty '../<é> "x"'
        attach "$TESTDIR/a picture.PNG"
    """
    suite.shell_tests({"t": script, "next": "true"}).write({"a picture.PNG": data})
    run = suite.run("-j", "1")
    assert run.status == 0, run
    assert attached(run["t"]) == {
        "log": b"one\n",
        "log-2": b"two\n",
        '.._<é> "x"': b"",
        "a picture.PNG": data,
    }
    types = {each.get("name"): each.get("type") for each in run["t"].iterfind("attachment")}
    assert (types["log"], types["a picture.PNG"]) == ("text/plain", "image/png")
    assert not attached(run["next"])
    assert not list(run.folder.glob("work/*"))


def test_any_type_can_use_the_folder_and_none_spoils_it_for_the_next(suite):
    lines = """
        removes  command COMMAND='rmdir "$ATTACHMENTS"'
        replaces command COMMAND='rmdir "$ATTACHMENTS"; ln -s "$TESTBASE/kept" "$ATTACHMENTS"'
        py#1     python
        py#2     python
        nested   command COMMAND='cd "$ATTACHMENTS"; mkdir a; echo deep > a/b; false' RETRIES=1
    """
    python = "import os\nopen(os.environ['ATTACHMENTS'] + '/n', 'x').write(os.environ['TESTNAME'])"
    suite.write({"all.testlist": lines, "py.py": python})
    (suite.root / "kept").mkdir()
    for options in ([], ["--same-vm"]):
        run = suite.run("-j", "1", *options)
        assert [attached(run[n]) for n in ("py#1", "py#2")] == [{"n": b"py#1"}, {"n": b"py#2"}]
        for attempt in (run["nested"], run["nested"].find("attempt")):
            assert attached(attempt) == {"a/b": b"deep\n"}
        assert "attached: a/b" in run.out
        assert not list((suite.root / "kept").iterdir())


def test_secrets_are_masked(suite):
    script = r"""
        printf 'a\0 %s' "$API_TOKEN" > "$API_TOKEN.log"; attach "$API_TOKEN.log"
        echo "$API_TOKEN" | iconv -t UTF-16 > "$ATTACHMENTS/wide"
        { head -c 5000000 /dev/zero; echo "$API_TOKEN"; } > "$ATTACHMENTS/big-$API_TOKEN"
    """
    run = suite.shell_tests({"t": script}).run("-D", "API_TOKEN=hunter2hunter2")
    found = attached(run["t"])
    assert found["$API_TOKEN.log"] == b"a\0 $API_TOKEN"
    assert found["wide"].decode("utf-16") == "$API_TOKEN\n"
    big = run.folder / run["t"].xpath("string(attachment/@file)")
    assert big.read_bytes() == bytes(5_000_000) + b"$API_TOKEN\n"
    assert b"hunter2" not in etree.tostring(run.xml)


def test_what_cannot_be_attached_is_named(suite):
    scripts = {
        "missing": "attach nothing",
        "tolerated": "attach nothing || true",
        "pipe": "mkfifo p; attach p",
        "usage": "attach",
        "huge": "truncate -s 65M core; attach core",
        "many": ": > f; for n in $(seq 101); do attach f; done",
        "dropped-pipe": 'mkfifo "$ATTACHMENTS/p"',
        "dropped-huge": 'truncate -s 1T "$ATTACHMENTS/core"',
        "dropped-many": 'cd "$ATTACHMENTS"; touch $(seq 101)',
        "failed": 'truncate -s 65M "$ATTACHMENTS/core"; fail the real cause',
    }
    run = suite.shell_tests(scripts).run()
    assert {name: run.verdict(name) for name in scripts} == {
        "tolerated": ("passed", None),
        "usage": ("error", "usage"),
        "failed": ("failed", "assertion"),
        **dict.fromkeys(["missing", "pipe"], ("failed", "exit")),
        **dict.fromkeys(["huge", "many"], ("error", "limit")),
        **{name: ("error", "attachment") for name in scripts if name.startswith("dropped")},
    }
    assert "attach: nothing: No such file" in run.text("missing", "stderr")
    assert run.text("huge", "message").startswith("huge.sh:1: attach: core is over the limit")
    assert len(attached(run["many"])) == len(attached(run["dropped-many"])) == 100
    assert "core is over the limit" in run.text("failed", "diagnostics")


def test_large_files_lie_beside_the_results_and_the_rest_survive_a_merge(suite):
    script = 'cd "$ATTACHMENTS"; truncate -s 4194305 0; truncate -s 4M 1 2 3 4 5'
    run = suite.shell_tests({"t": script}).run()
    files = {each.get("name"): each.get("file") for each in run["t"].iterfind("attachment")}
    sizes = {name: (run.folder / file).stat().st_size for name, file in files.items() if file}
    assert sizes == {"0": 4 * MIB + 1, "5": 4 * MIB}
    assert suite.tonga("merge", run.folder, "-o", "merged.xml").status == 0
    merged = attached(etree.parse(suite.root / "merged.xml").find("test"))
    assert merged == {"0": b"", "5": b""} | dict.fromkeys("1234", bytes(4 * MIB))
