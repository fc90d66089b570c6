"""The real servers that the tests and the benchmarks start, all on loopback."""

import itertools
import os
import re
import subprocess
from contextlib import contextmanager

import psycopg

from tests.conftest import Suite

HOLDS_THE_FIXTURE = """
    echo "$POSTGRES_URL" > "$TESTBASE/url.tmp"
    mv "$TESTBASE/url.tmp" "$TESTBASE/url"
    cat "$TESTBASE/leash"
"""


def is_outside_setting(name):
    """Whether this variable could send a command to one of the user's own servers."""
    return name.startswith(("PG", "TONGA_")) or name.lower().endswith("_proxy")


@contextmanager
def postgres_cluster(folder):
    """Gives a function that makes an empty schema, and returns a URL for it.

    The cluster is the fixture that tonga ships. It lasts while this process keeps a pipe open.
    """
    suite = Suite(folder).shell_tests({"t": HOLDS_THE_FIXTURE}, "FIXTURES=postgres TIMEOUT=60m")
    os.mkfifo(folder / "leash")
    process, numbers = suite.start("run"), itertools.count()
    suite.wait_until(lambda: (folder / "url").exists() or process.poll() is not None, 120)
    assert process.poll() is None, suite.finish(process)
    url = (folder / "url").read_text().strip()

    def new_database():
        name = f"results{next(numbers)}"
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{url}?options=-csearch_path%3D{name}"

    with open(folder / "leash", "w"):
        yield new_database
    suite.finish(process)


@contextmanager
def serving(suite, *options, **more):
    """Gives the URL of a `tonga serve`, which must have nothing to complain of."""
    with server(suite, *options, **more) as (url, _):
        yield url


@contextmanager
def server(suite, *options, **more):
    """As `serving`, with the process's id too."""
    process = suite.start("serve", "--port", "0", *options, stderr=subprocess.STDOUT, **more)
    try:
        said = process.stdout.readline().decode()
        found = re.fullmatch(r"serving .* at (http://\S+)/\n", said)
        assert found, said
        yield found[1], process.pid
    finally:
        process.terminate()
        rest = process.communicate()[0]
    assert not rest.decode()
