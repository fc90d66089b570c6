"""Wires up distributed runs: the harness's side, `tonga keys` and `tonga agent`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tonga.cli.extras import require_extra
from tonga.cli.request import Request
from tonga.cli.streams import complain
from tonga.events import Notice
from tonga.model import UserError
from tonga.results.text import counted
from tonga.run.clock import now
from tonga.run.interrupts import Interrupts
from tonga.run.services import Services
from tonga.run.system import usable_cpus
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.cluster.agents import Agents

_DEFAULT_WAIT = 180.0


def check_request(request: Request) -> None:
    if request.listen and request.cluster:
        raise UserError("give --listen or --cluster, not both")
    if not (request.listen or request.cluster):
        raise UserError("--agents, --keys and --wait go with --listen or --cluster")
    if request.listen and not request.keys:
        raise UserError("--listen needs --keys DIR: make the folder with `tonga keys DIR`")
    if request.update_gold:
        raise UserError("--update-gold would change only the agents' copies: run it without agents")
    require_extra("cluster")


class Gathering:
    """The agents of one run, from the wait for them until they are sent home."""

    def __init__(self, request: Request, plan: Plan, interrupts: Interrupts) -> None:
        from tonga.cluster import agents, hub, keys, shipping, talk

        security = keys.load_keys(request.keys) if request.keys else None
        private = [keys.key_file(request.keys)] if request.keys else []
        cargo = shipping.Cargo(plan.configurations, private)
        briefing = talk.Briefing(
            os.urandom(2).hex(),
            plan.entries,
            cargo.suites,
            request.defines(),
            plan.quarantined,
            plan.policy,
        )
        self._interrupts = interrupts
        self._patience = request.wait or _DEFAULT_WAIT
        self._hub = hub.Hub(request.listen, request.cluster, security)
        self.agents: Agents = agents.Agents(
            plan, self._hub.mailbox, briefing, cargo, interrupts, self._patience
        )
        self._wanted = request.agents or (self._hub.count_workers() if request.cluster else 0) or 1
        self._address = request.listen or request.cluster

    def wait(self) -> None:
        """Until enough agents have joined. Raises UserError."""
        agents, deadline = self.agents, now() + self._patience
        complain(f"waiting for {counted(self._wanted, 'agent')} at {self._address}")
        while len(agents.names) < self._wanted:
            self._interrupts.check()
            if now() > deadline:
                here = f" ({', '.join(agents.names)})" if agents.names else ""
                raise UserError(
                    f"only {len(agents.names)} of {self._wanted} agents{here} joined in"
                    f" {self._patience:g} s: start `tonga agent HOST:PORT --keys DIR` on the others"
                )
            agents.wait()
            for notice in [event for event in agents.early_events if isinstance(event, Notice)]:
                agents.early_events.remove(notice)
                complain(notice.text)
        agents.check_pins()

    @contextmanager
    def paused(self, services: Services) -> Iterator[None]:
        with self.agents.paused(), services.paused():
            yield

    def close(self) -> None:
        self.agents.close()
        self._hub.close()


def run_agent(address: str, folder: str, name: str | None, jobs: int | None) -> None:
    require_extra("cluster")
    from tonga.cluster.agent import serve_forever
    from tonga.cluster.keys import load_keys

    name = name or os.uname().nodename
    serve_forever(address, load_keys(folder), name, jobs or usable_cpus(), complain)
