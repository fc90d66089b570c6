"""The shell and XSLT files that ship with tonga."""

import os


def data_path(*parts: str) -> str:
    """The real path of a shipped file, such as ``data_path("xslt", "page.xsl")``."""
    # Programs need real paths, and importing importlib.resources would add 20 ms to every run.
    return os.path.realpath(os.path.join(os.path.dirname(__file__), *parts))
