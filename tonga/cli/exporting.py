"""`tonga export`."""

import os
import tempfile

from tonga.cli import status
from tonga.cli.choosing import choose
from tonga.cli.request import Request
from tonga.cli.running import policy_of
from tonga.cli.streams import say, warn
from tonga.export.bundle import Bundle
from tonga.export.destination import Destination
from tonga.model import NothingSelected
from tonga.results.text import visible
from tonga.run.services import Services
from tonga.suite.plan import Plan


def export_tests(request: Request, output: str, extras: tuple[str, ...]) -> int:
    destination = Destination(output)
    services = Services(request.defines())
    with tempfile.TemporaryDirectory(prefix="tonga-export-") as scratch:
        try:
            choice = choose(request, services, None, {})
            entries = [entry for entry in choice.entries if entry.name not in choice.excluded]
            if not entries:
                raise NothingSelected("nothing selected: all of these tests are excluded")
            plan = Plan(
                entries,
                choice.catalogue.configurations,
                choice.fixtures,
                frozenset(),
                policy_of(request),
                os.path.realpath(scratch),
            )
            services.start_for(plan)
            bundle = Bundle(plan, services.compile_server, choice.catalogue.entries.values())
            destination.write(bundle.pack(extras))
        finally:
            services.close()
    warn(bundle.warnings)
    count = f"{len(entries):,} test{'s' * (len(entries) != 1)}"
    needs = f"; its run.sh needs {', '.join(bundle.inputs)}" if bundle.inputs else ""
    say(visible(f"exported {count} to {output}{needs}\n"))
    return status.ALL_WELL
