"""What a run does for a CI system. It is loaded before workers are forked, so it stays light."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from tonga.cli.saving import STANDARD_OUTPUT, beginning_of, refuse_results, save
from tonga.cli.streams import say
from tonga.model import UserError

_UNFINISHED = b"""<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tonga" tests="1" failures="0" errors="1" skipped="0">
  <testsuite name="tonga" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="tonga" name="the results are complete">
      <error message="no results" type="incomplete">tonga was killed, or could not start</error>
    </testcase>
  </testsuite>
</testsuites>
"""


def reserve_junit(path: str) -> None:
    """Refuses a wrong path before any test runs, and puts an error in the file.

    However the run ends, CI then can't find the last run's passes there.
    """
    if path in ("", STANDARD_OUTPUT):
        raise UserError("--junit needs a file, as in --junit junit.xml")
    refuse_results(path)
    # As in `--junit all.testlist`, from someone who took the option for a flag.
    there = beginning_of(path)
    if there and b"<testsuite" not in there and not path.lower().endswith(".xml"):
        raise UserError(f"--junit would replace {path}: name a report, as in --junit junit.xml")
    # A pipe's reader would get two documents.
    if os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path):
        save([_UNFINISHED], path)


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def workflow_commands_paused() -> Iterator[None]:
    """GitHub would obey such text as ##[error] anywhere in a failed test's output."""
    token = os.urandom(16).hex()
    say(f"::stop-commands::{token}\n")
    try:
        yield
    finally:
        say(f"::{token}::\n")
