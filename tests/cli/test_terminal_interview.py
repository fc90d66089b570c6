"""The interview at a real terminal."""

import fcntl
import os
import pty
import select
import termios

import pytest

SCRIPT = """
    trap 'touch trapped' EXIT
    echo About the server
    ask TARGET 'Where?' --choices local,remote --default local
    ask SERVER 'Host?'
    ask PIN 'PIN?' --secret
"""


class Terminal:
    def __init__(self, suite, *args):
        self.suite, self.screen, self._seen = suite, "", 0
        self.keyboard, self.device = pty.openpty()
        self.process = suite.start(
            *args,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.device),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def _look(self):
        while select.select([self.keyboard], [], [], 0)[0]:
            self.screen += os.read(self.keyboard, 4096).decode(errors="replace")
        return self.screen[self._seen :]

    def answer(self, prompt, keys):
        self.suite.wait_until(lambda: prompt in self._look())
        self._seen = len(self.screen)
        os.write(self.keyboard, keys.encode())
        return self

    def finish(self):
        """Its status, once the terminal is seen to echo."""
        self.suite.wait_until(lambda: self._look() is None or self.process.poll() is not None)
        self.suite.wait_until(lambda: not self.suite.processes())
        self._look()
        assert termios.tcgetattr(self.device)[3] & termios.ECHO
        os.close(self.keyboard)
        os.close(self.device)
        return self.process.returncode


@pytest.fixture
def asking(suite):
    test = 'printf "%s|" "$TARGET" "$SERVER" "$PIN" > "$TESTBASE/got"'
    return suite.shell_tests({"t": test}).write({"tonga.sh": SCRIPT})


def test_configure_asks_until_an_answer_will_do_and_offers_it_again(asking):
    first = Terminal(asking, "configure")
    first.answer("About the server\r\nWhere? (local, remote) [local] ", "far\n")
    first.answer("not one of the choices", "remote\n").answer("Host? ", "\n")
    first.answer("needs an answer", "x; $(y)\n").answer("PIN? ", "4711\n")
    assert first.finish() == 0
    again = Terminal(asking, "configure")
    again.answer("[remote] ", "\n").answer("[x; $(y)] ", "\n").answer("[hidden] ", "\n")
    assert again.finish() == 0 and "4711" not in first.screen + again.screen
    assert Terminal(asking, "run").finish() == 0
    assert (asking.root / "got").read_text() == "remote|x; $(y)|4711|"


def test_run_asks_only_for_what_is_missing_and_saves_nothing(asking):
    asking.write({"tonga.local.sh": "TARGET=remote\n"})
    terminal = Terminal(asking, "run", "-D", "SERVER=given").answer("PIN? ", "4711\n")
    assert terminal.finish() == 0 and "4711" not in terminal.screen
    assert (asking.root / "got").read_text() == "remote|given|4711|"
    assert (asking.root / "tonga.local.sh").read_text() == "TARGET=remote\n"


@pytest.mark.parametrize(
    ("command", "keys", "status"),
    [
        ("configure", "47\x03", 130),
        ("configure", "\x04", 2),
        ("configure", "4" * 5000 + "\n", 2),
        ("run", "\x03", 130),
        ("list", "\x03", 130),
    ],
    ids=["configure", "end of input", "too long", "run", "list"],
)
def test_leaving_at_a_hidden_question_restores_the_terminal(asking, command, keys, status):
    asking.write({"tonga.local.sh": "TARGET=remote\n"})
    terminal = Terminal(asking, command, "-D", "TARGET=local").answer("Host? ", "lab\n")
    assert terminal.answer("PIN? ", keys).finish() == status, terminal.screen
    assert "Traceback" not in terminal.screen and (asking.root / "trapped").exists()
    (only,) = asking.root.glob("tonga.local.sh*")
    assert only.read_text() == "TARGET=remote\n"
