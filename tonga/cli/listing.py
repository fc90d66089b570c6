"""`tonga list`."""

from tonga.cli import status
from tonga.cli.choosing import Choice, choose, read_timings
from tonga.cli.recalling import recall
from tonga.cli.request import Request
from tonga.cli.streams import say
from tonga.masking import Mask
from tonga.model import Entry
from tonga.results.text import one_line
from tonga.run.services import Services
from tonga.suite.settings import written_values


def list_tests(request: Request, as_json: bool) -> int:
    request, earlier = recall(request, has_run=False)
    services = Services(request.defines())
    try:
        choice = choose(request, services, earlier, read_timings(request))
    finally:
        services.close()
    entries = choice.to_run()
    if as_json:
        say(_as_json(entries, choice))
    elif entries:
        names = [entry.name for entry in entries]
        say("\n".join(names if "".join(names).isprintable() else map(one_line, names)) + "\n")
    return status.ALL_WELL


def _as_json(entries: list[Entry], choice: Choice) -> str:
    import json

    masks = {root: Mask(c.secrets()) for root, c in choice.catalogue.configurations.items()}
    rows = (
        {
            "name": entry.name,
            "type": entry.kind,
            "keywords": entry.keywords,
            "variables": _masked(masks[entry.root], written_values(entry.assignments)),
            "source": entry.source,
            "root": entry.root,
            "list": entry.list_path,
            "line": entry.line,
            "quarantined": entry.name in choice.quarantined,
        }
        for entry in entries
    )
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"


def _masked(mask: Mask, variables: dict[str, str]) -> dict[str, str | None]:
    return dict(mask.learning(variables).variables(variables))
