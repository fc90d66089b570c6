"""What stays behind when a suite's files go to an agent or into an export."""

import os

from tonga.model import DEFAULT_DATABASE, RESULTS_MARKER

KEYS_MARKER = "TONGA-KEYS"
DATABASE_FILES = {DEFAULT_DATABASE + ending for ending in ("", "-wal", "-shm", "-journal")}
"""They are large, and change while `tonga serve` follows the run."""
_FOLDERS = (".git", ".hg", ".svn", "__pycache__")
_MARKS = (RESULTS_MARKER, KEYS_MARKER, "pyvenv.cfg")


def is_left_out(folder: str) -> bool:
    marked = any(os.path.exists(f"{folder}/{mark}") for mark in _MARKS)
    return marked or os.path.basename(folder) in _FOLDERS
