"""What a run is to do."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from tonga.model import Entry
from tonga.suite.configuration import Configuration

if TYPE_CHECKING:
    from tonga.suite.fixtures import Fixture


class Policy(NamedTuple):
    """The options that apply to every test."""

    jobs: int
    repeat: int
    timeout_factor: float
    fail_fast: bool
    update_gold: bool
    real_tools: bool
    max_output: int
    trace: bool
    same_vm: bool
    debug: bool


class Machine(NamedTuple):
    """Where a plan is carried out."""

    name: str = os.uname().nodename
    address: str = "127.0.0.1"
    """At which tests reach its fixtures."""
    prefix: str = ""
    """For the names of its folders and logs, to keep them apart from other agents'."""


class Plan(NamedTuple):
    entries: list[Entry]
    """The tests to run. Events name one by its position here."""
    configurations: Mapping[str, Configuration]
    fixtures: Mapping[str, tuple["Fixture", ...]]
    """By the name of each test that has any, in starting order."""
    quarantined: frozenset[str]
    policy: Policy
    folder: str
    """The results folder, as an absolute path."""
    work_area: str
    """The temporary folder that holds its tests' own."""
    machine: Machine = Machine()

    def stops_at_failure_of(self, entry: Entry) -> bool:
        return self.policy.fail_fast and entry.name not in self.quarantined
