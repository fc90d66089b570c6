"""`tonga export`."""

from tonga.cli import status
from tonga.cli.choosing import choose
from tonga.cli.request import Request
from tonga.cli.streams import say, warn
from tonga.export.bundle import Bundle
from tonga.export.destination import Destination
from tonga.model import NothingSelected
from tonga.results.text import counted, visible
from tonga.run.services import Services


def export_tests(request: Request, output: str, extras: tuple[str, ...]) -> int:
    destination = Destination(output)
    services = Services(request.defines())
    try:
        choice = choose(request, services, None, {})
        area = services.open_work_area()
        plan = choice.plan(request, area, area)
        if not plan.entries:
            raise NothingSelected("nothing selected: all of these tests are excluded")
        services.start_for(plan)
        bundle = Bundle(plan, services.compile_server, choice.catalogue.entries.values())
        destination.write(bundle.pack(extras))
    finally:
        services.close()
    warn(bundle.warnings)
    count = counted(len(plan.entries), "test")
    needs = f"; its run.sh needs {', '.join(bundle.inputs)}" if bundle.inputs else ""
    say(visible(f"exported {count} to {output}{needs}\n"))
    return status.ALL_WELL
