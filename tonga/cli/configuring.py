"""`tonga configure`: asks the questions in a suite's tonga.sh, and saves the answers."""

import os
import subprocess
from contextlib import closing, suppress

from tonga.cli import status
from tonga.cli.request import Request
from tonga.cli.streams import complain, say, warn
from tonga.model import UserError
from tonga.results.text import counted, one_line
from tonga.run.interrupts import Interrupts
from tonga.run.interview import Review
from tonga.run.services import Services
from tonga.signals import Interrupted
from tonga.suite.layout import CONFIGURATION, LIST_SUFFIX, find_root
from tonga.suite.saved_answers import SAVED_ANSWERS, save_answers
from tonga.suite.textfile import shown_path


def configure_suite(where: str, request: Request) -> int:
    root, defines = _root_of(where), request.defines()
    interrupts = Interrupts()
    with closing(Services(defines)) as services:
        interrupts.on_repeat = services.kill_everything
        try:
            answers = services.configure(root, Review).answers
            interrupts.defer()
        except Interrupted as stop:
            complain("stopped; nothing was saved")
            return status.STOPPED_BY_SIGNAL + stop.number
        except UserError as problem:
            raise UserError(*problem.args, "nothing was saved") from None
        _save(root, {answer.name: answer.value for answer in answers}, defines)
    return status.ALL_WELL


def _root_of(where: str) -> str:
    """As `tonga run` would find it, from a folder or a list."""
    if not os.path.exists(where):
        raise UserError(f"{where}: no such folder or list")
    start = os.path.realpath(where if os.path.isdir(where) else os.path.dirname(where))
    has_lists = any(name.endswith(LIST_SUFFIX) for name in os.listdir(start))
    if not has_lists and os.path.isdir(f"{start}/testlists"):
        start = os.path.realpath(f"{start}/testlists")
    root = find_root(start, os.stat(start).st_uid)
    if not root:
        raise UserError(f"no {CONFIGURATION} in or above {start}: `tonga init` starts a suite")
    return root


def _save(root: str, answers: dict[str, str], defines: dict[str, str]) -> None:
    warn([f"-D {name} isn't saved: it wasn't asked" for name in defines if name not in answers])
    if not answers:
        say(f"{one_line(shown_path(f'{root}/{CONFIGURATION}'))} asks no questions\n")
        return
    path = save_answers(root, answers)
    say(f"saved {counted(len(answers), 'answer')} in {one_line(path)}\n")
    if _git_would_add_answers(root):
        warn([f"git doesn't ignore {path}: add {SAVED_ANSWERS} to .gitignore"])


def _git_would_add_answers(root: str) -> bool:
    with suppress(OSError):
        command = ["git", "-C", root, "check-ignore", "--quiet", SAVED_ANSWERS]
        return subprocess.run(command, capture_output=True).returncode == 1
    return False
