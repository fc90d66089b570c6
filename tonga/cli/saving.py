"""Writes what a command made to the place that the user named."""

import os
from collections.abc import Iterable
from contextlib import suppress

from tonga.cli.streams import write
from tonga.model import RESULTS_MARKER, UserError
from tonga.results.kept_runs import JOURNAL, RESULTS
from tonga.results.text import one_line

STANDARD_OUTPUT = "-"


def save(pieces: Iterable[bytes], path: str) -> str:
    """Returns the path for showing, or nothing if it is standard output."""
    if path == STANDARD_OUTPUT:
        for piece in pieces:
            write(1, piece)
        return ""
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        file = open(path, "wb")  # noqa: SIM115 - a failure to open is the caller's to mend
    except OSError as problem:
        raise UserError(f"can't write {path}: {problem.strerror}") from None
    try:
        with file:
            file.writelines(pieces)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, path) from None
    return one_line(path)


def refuse_inputs(path: str, inputs: Iterable[str]) -> None:
    for given in inputs:
        with suppress(OSError):
            if os.path.samefile(path, given):
                raise UserError(f"{path} is also being read: name another file to write")


def refuse_results(path: str) -> None:
    """A report can be made again, but the results that it would replace can't."""
    folder, name = os.path.split(os.path.realpath(path))
    reserved = name in (RESULTS, JOURNAL) and os.path.exists(os.path.join(folder, RESULTS_MARKER))
    if reserved or b'<results version="' in beginning_of(path):
        raise UserError(f"{path} is for tonga's own results: name another file to write")


def beginning_of(path: str) -> bytes:
    """Nothing unless it is a regular file that can be read."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(100)
