"""The interview's answers in a distributed run."""

import subprocess


def test_agents_get_the_harnesss_answers_and_keep_none(lab, suite):
    script = """
        ask FOLDER 'Where?'
        FOLDER=$FOLDER/bin
        ask ORIGIN 'Who?' --default "${WHERE-harness}"
        ask PIN 'PIN?' --secret
        if [ -n "$WHERE" ]; then ask OWN 'And here?' --default "$WHERE"; fi
        echo "has $PIN"
    """
    suite.shell_tests({"t": 'echo "$FOLDER $ORIGIN $OWN $PIN ${#PIN}"'})
    suite.write({"tonga.sh": script, "tonga.local.sh": "FOLDER='x; $(y)'\nPIN=open-sesame\n"})
    suite.write({"inner/tonga.local.sh": "PIN=open-sesame\n"})
    (suite.root / "link").symlink_to("tonga.local.sh")
    lab.agent("a")
    run = lab.run(stdin=subprocess.DEVNULL)
    assert run.text("t", "stdout") == "x; $(y)/bin harness a $PIN 11\n", run
    home = suite.root.parent / "a"
    assert "has $PIN" in (home / "said").read_text()
    files = [path for top in (home, run.folder) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if b"open-sesame" in path.read_bytes()] == []
