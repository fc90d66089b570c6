"""What the server and `tonga submit` share. It needs nothing from the web extra."""

import ipaddress
import os
import re

from tonga.model import UserError

UPLOAD_PATH = "/api/runs"
TOKEN_VARIABLE = "TONGA_TOKEN"
_TOKEN = re.compile(r"[A-Za-z0-9._~+/-]{16,1000}=*")


def read_token(path: str | None) -> str:
    """From the file, else the environment, else empty. No message repeats it."""
    try:
        text = _first_part(path) if path else os.environ.get(TOKEN_VARIABLE, "")
    except OSError as problem:
        # Without the name, which may be a token that was given by mistake.
        raise UserError(f"can't read the file given to --token-file: {problem.strerror}") from None
    token = text.strip()
    if (token or path) and not _TOKEN.fullmatch(token):
        raise UserError(
            f"{path or '$' + TOKEN_VARIABLE}: a token is one line of 16 or more letters, digits"
            " and -._~+/ in UTF-8: make one with `openssl rand -hex 24`"
        )
    return token


def _first_part(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(4096)


def address_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = address_of(host)
    return address.is_loopback if address else host == "localhost"


def size_text(size: int) -> str:
    return f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{size:,} bytes"
