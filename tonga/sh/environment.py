"""What the caller gave: the environment, its PATH, and descriptors. It imports nothing slow."""

import os
import select
from collections.abc import Iterator


def original_environment() -> dict[str, str]:
    """The environment without the LC_CTYPE that Python adds when it starts in the C locale."""
    environ = dict(os.environ)
    if environ.get("LC_CTYPE") == "C.UTF-8" and os.path.exists("/proc/self/environ"):
        with open("/proc/self/environ", "rb") as file:
            entries = os.fsdecode(file.read()).split("\0")
        del environ["LC_CTYPE"]
        environ.update(e.partition("=")[::2] for e in entries if e.startswith("LC_CTYPE="))
    return environ


def files_on_path(search_path: str, name: str, access: int) -> Iterator[str]:
    for folder in search_path.split(":"):
        path = f"{folder}/{name}" if folder else name
        if os.access(path, access) and os.path.isfile(path):
            yield path


def write_all(fd: int, data: bytes | memoryview) -> None:
    """Waits for room even if whoever shares the descriptor has made it non-blocking."""
    while data:
        try:
            data = data[os.write(fd, data) :]
        except BlockingIOError:
            select.select([], [fd], [])
