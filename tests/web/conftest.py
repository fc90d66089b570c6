import io
import os
import sys

import pytest
from lxml import html

from tests.conftest import PROJECT, require
from tests.web.servers import is_outside_setting, postgres_cluster
from tonga.results.reading import ValidStream
from tonga.web.access import access_for
from tonga.web.app import make_app
from tonga.web.site import Site
from tonga.web.store.database import Database
from tonga.web.store.importing import import_runs

V1 = PROJECT / "tests/data/v1"
TOKEN = "a-token-for-the-tests"
WITHOUT_THE_EXTRA = [
    sys.executable,
    "-c",
    "import sys; sys.modules['sqlalchemy'] = sys.modules['flask'] = None; del sys.argv[0]\n"
    "from tonga.cli.main import main; main()",
]


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(filter(is_outside_setting, os.environ)):
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def new_postgres_database(tmp_path_factory):
    require("psql")
    with postgres_cluster(tmp_path_factory.mktemp("postgres") / "suite") as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """What --db takes, for an empty database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "results.db")
    return request.getfixturevalue("new_postgres_database")()


class Application:
    """The web application within this process, which saves starting it for each test."""

    def __init__(self, db, folders=(), access=None):
        self.database = Database(db)
        access = access or access_for("127.0.0.1", (), TOKEN, False)
        self.client = make_app(Site(self.database, access, 2**20, folders)).test_client()

    def store(self, *files):
        streams = [ValidStream("made up", io.BytesIO(data)) for data in files]
        return list(map(str, import_runs(self.database, streams)))

    def page(self, path, **arguments):
        response = self.client.get(path, query_string=arguments or None)
        assert response.status_code == 200, response.text
        return html.fromstring(response.text)

    def text(self, path, part, **arguments):
        found = self.page(path, **arguments).xpath("//h1" if part == "h1" else f"id('{part}')")
        return words(found[0]) if found else None

    def table(self, path, name, /, **arguments):
        rows = self.page(path, **arguments).xpath(f"id('{name}')//tr[td]")
        return [[words(cell) for cell in row] for row in rows]

    def column(self, path, name, /, **arguments):
        return [row[0] for row in self.table(path, name, **arguments)]


def words(element):
    return " ".join(element.text_content().split())


@pytest.fixture
def app(db):
    made = Application(db)
    yield made
    made.database.close()
