import os
import random

from tonga.masking import Mask
from tonga.run.capture import Overflow


def test_any_bytes_in_output_and_names_give_valid_xml_and_a_safe_console(suite):
    name = b"odd\x1b\xff<&"
    suite.write({"all.testlist": "*.sh shell"})
    script = r"printf '\033[2J \a \0 \377 \302\233 \357\277\276 é ]]> <b>\r\n'; false"
    (suite.root / os.fsdecode(name + b".sh")).write_text(script)
    run = suite.run()
    shown = "␛[2J ␇ ␀ \\xff \\u009b \\ufffe é ]]> <b>␍\n"
    assert run.text("odd␛\\xff<&", "stdout") == shown
    assert shown in run.out and "\x1b" not in run.out
    assert suite.names() == ["odd␛\\xff<&"]
    assert suite.run("--failed")["odd␛\\xff<&"].findtext("attempt/stdout") == shown


def test_a_flood_keeps_its_head_and_tail_in_flat_memory(suite):
    flood = "echo first; head -c $1 /dev/zero | tr '\\0' x; echo last\n"
    flood += "grep VmHWM /proc/$PPID/status >&2"
    suite.write({"t.sh": flood, "all.testlist": "t#1 shell TEST_ARGS=1M\nt#2 shell TEST_ARGS=500M"})
    run = suite.run("-j", "1")
    small, large = (int(run.text(name, "stderr").split()[1]) for name in ("t#1", "t#2"))
    assert large - small < 2000
    kept = run["t#2"].find("stdout")
    assert kept.text.startswith("first\nxx") and kept.text.endswith("xxlast\n")
    assert len(kept.text) < 66_000 and int(kept.get("size")) == 500 * 2**20 + 11
    log = (run.folder / kept.get("log")).read_bytes()
    assert 2**24 < len(log) < 2**24 + 66_000 and log.endswith(b"xlast\n")
    assert (run.folder / run["t#1"].find("stdout").get("log")).stat().st_size == 2**20 + 11


def test_max_output(suite):
    run = suite.shell_tests({"t": "seq 10000"}).run("--max-output", "1k")
    assert 1024 < len(run.text("t", "stdout")) < 1200


def test_no_secret_reaches_any_file_or_the_console(suite):
    secrets = {name: f"{name}-it's-s3cret" for name in ("caller", "define", "suite", "line", "cfg")}
    everything = '"$CI_TOKEN $API_KEY $DB_PASSWORD $MY_SECRET $PRIVATE_KEY $URL"'
    suite.write(
        {
            "tonga.sh": f'DB_PASSWORD="{secrets["suite"]}" URL=db://$DB_PASSWORD PIN_SECRET=8q1z',
            "all.testlist": f't shell MY_SECRET="{secrets["line"]}"',
            "t.cfg": f'PRIVATE_KEY="{secrets["cfg"]}"',
            "t.sh": f"""
                yes {everything} | head -n 20000
                sh -c 'sleep 600; :' {everything} &
                subtest {everything} assert_equal {everything} other
                test {everything} = other
            """,
        }
    )
    defines = ["-D", f"API_KEY={secrets['define']}", "-D", "SHORT_TOKEN=7w2y"]
    run = suite.run(*defines, "--html", "--trace", env={"CI_TOKEN": secrets["caller"]})
    listed = suite.tonga("list", "--json")
    files = [path.read_text("latin-1") for path in run.folder.rglob("*") if path.is_file()]
    for text in [run.out, run.err, listed.out, *files]:
        assert not any(part in text for part in ("s3cret", "8q1z", "7w2y"))
    masked = "$CI_TOKEN $API_KEY $DB_PASSWORD $MY_SECRET $PRIVATE_KEY db://$DB_PASSWORD\n"
    assert run.text("t", "stdout").startswith(masked)
    recorded = {v.get("name"): v.text for v in run.xml.iterfind("environment/suite/variable")}
    assert recorded["URL"] == "db://$DB_PASSWORD" and "CI_TOKEN" not in recorded


def test_a_secret_is_masked_when_it_is_escaped_trimmed_or_split_into_lines(suite):
    secrets = {
        "PRIVATE_KEY": "key follows\ns3cret-first-line\ns3cret-second-line",
        "A_TOKEN": "s3cret-ä\\b",
        "B_TOKEN": "s3cret-from-dos\r",
    }
    script = f"""
        import os, pytest
        @pytest.mark.parametrize("value", [os.environ[name] for name in {list(secrets)}])
        def test_it(value):
            raise Exception(value)
        """
    run = suite.write({"test_it.py": script}).run("test_it.py", env=secrets)
    assert list(run.cases("test_it")) == [f"test_it[${name}]" for name in secrets]
    assert "s3cret" not in run.out + (run.folder / "results.xml").read_text()


def test_masking_a_stream_in_pieces_equals_masking_it_whole(tmp_path):
    chance = random.Random(4)
    mask = Mask({"<abcdefg>": "$A", "<abcdefg>+longer": "$B", "[0123456]": "$C"})
    atoms = [b"<abcdefg>", b"+longer", b"[0123456]", b"<abc", b" ", b"]"]
    for _ in range(300):
        data = b"".join(chance.choices(atoms, k=40))
        overflow = Overflow(64, mask, str(tmp_path), "log", 0)
        cuts = sorted(chance.sample(range(len(data)), 20))
        for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True):
            overflow.add(data[start:end])
        overflow.close()
        assert (tmp_path / "log").read_bytes() == mask.data(data)
