"""Keeps the values of secret variables out of everything that tonga records."""

import os
import re
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache

SHORTEST_MASKED = 8
"""Replacing a shorter value everywhere would garble ordinary text, and so reveal it."""

_SECRET_PART = re.compile(
    r"token(?!i[sz])|pass(w(or)?d|_?phrase|code)|secret|credential|(private|api|access)_?key", re.I
)
_LAST_WORDS = {"PASS", "PWD", "PW", "KEY", "CREDS", "JWT", "AUTHORIZATION"}
_JOINED_WORDS = {f"{first}PASS" for first in ("PG", "SSH", "DB", "KEY", "STORE", "USER", "ADMIN")}
_LAST_PAIRS = {"BASIC_AUTH", "REDIS_AUTH", "REDISCLI_AUTH", "GH_PAT", "GITHUB_PAT", "GITLAB_PAT"}
_QUALIFIERS = {"", "PROD", "LIVE", "TEST", "DEV", "STAGING", "OLD", "NEW", "B64", "BASE64", "PEM"}
"""These may follow a name's last word, as a number may."""
_HARMLESS = {
    *("PWD", "KEY", "PUBLIC_KEY", "PUB_KEY", "SORT_KEY", "PRIMARY_KEY", "FOREIGN_KEY"),
    *("PARTITION_KEY", "CACHE_KEY", "HOT_KEY", "OPT_PASS", "LLVM_PASS", "COMPILER_PASS"),
}
_NONE, _LIKELY, _CERTAIN = range(3)
"""How strongly a name suggests a secret."""
_SWITCHES = {"", "true", "false", "yes", "no", "on", "off", "none", "null"}
_KEY_FILES = (".pem", ".key", ".pub", ".der", ".p12", ".json")
_PASSWORDS = (
    r"(?:://[^\s/:@]*|^\w+(?=:\S*@(?:tcp|unix)\())"
    r"(:)(?!\d+[/?#])((?:[^\s@]|@(?=[^\s/@,]*@)){1,999})(@)",
    r"(://)([\w.~-]{20,})(@)",
    r"(jdbc:oracle:\w+:\w+/)([^\s@]+)(@)",
    r"""(?i)(password=['"]?|[?&;](?:pwd|sig|\w*(?:token|secret)|(?:api|access|account)_?key)=)"""
    r"""([^\s;&'"]+)()""",
)
"""In a URL, as a URL's user and in a connection string. Each has what stands before and after."""
_KEY_ENDINGS = ("word=", "pwd=", "sig=", "token=", "secret=", "key=")
"""Looking for these first spares most runs from compiling those patterns."""
_LINE_OF_A_KEY = r"(?m)^[ \t]*(\S{16,})[ \t\r]*$"
"""A shorter line of a secret, or one of several words, may well be ordinary text."""
_NO_ORDINARY_WORD = r"(?=.*[A-Za-z])(?=.*[^\sA-Za-z_./-]).{6,}"
_TRACE_LINE = rb"(?m)^\++ .*"
_declared: set[str] = set()


def declare_secret(name: str) -> None:
    """Make a name a secret's, as `ask --secret` does: in this process, and in its later forks."""
    _declared.add(name)


def is_secret(name: str, value: str | None = None) -> bool:
    """With its value, SHOULD_PASS=1 and SSH_KEY=/a/file are told from a password and a key."""
    sign = _CERTAIN if name in _declared else _sign_in(name)
    if sign == _LIKELY and value is not None:
        return not (_is_switch(value) or _is_path(value))
    return sign != _NONE


@lru_cache(maxsize=4096)
def _sign_in(name: str) -> int:
    if _SECRET_PART.search(name):
        return _CERTAIN
    words = [word.rstrip("0123456789") for word in name.upper().split("_")]
    while words[1:] and words[-1] in _QUALIFIERS:
        words.pop()
    last, pair = words[-1], "_".join(words[-2:])
    is_telling = last in _LAST_WORDS or last in _JOINED_WORDS or pair in _LAST_PAIRS
    return _LIKELY if is_telling and pair not in _HARMLESS else _NONE


def _is_switch(value: str) -> bool:
    return value.strip().lower() in _SWITCHES or (len(value) <= 2 and value.isdigit())


def _is_path(value: str) -> bool:
    return value.endswith(_KEY_FILES) or (value.startswith("/") and os.path.exists(value))


def secrets_among(variables: Mapping[str, str], known: Container[str] = ()) -> dict[str, str]:
    """The values that must be masked, each with the text that stands for it, such as `$NAME`."""
    secrets, compounds = {}, []
    for name, value in variables.items():
        if is_secret(name, value) and not _is_switch(value):
            secrets[value] = f"${name}"
        if "@" in value or "=" in value:
            compounds.append((name, value))
    for name, value in compounds:
        for before, password, after in _passwords_in(value):
            if password in secrets or password in known or password.startswith("$"):
                continue
            # As in postgres://postgres:postgres@host, it may be an ordinary word.
            is_distinct = len(password) >= SHORTEST_MASKED and value.count(password) == 1
            stand_in = f"${name}_PASSWORD"
            if is_distinct:
                secrets[password] = stand_in
            else:
                secrets[before + password + after] = before + stand_in + after
    return secrets


def _passwords_in(value: str) -> list[tuple[str, str, str]]:
    if "@" not in value and not any(map(value.lower().__contains__, _KEY_ENDINGS)):
        return []
    found = [each for pattern in _PASSWORDS for each in re.findall(pattern, value)]
    return [each for each in found if each[2] or not _is_switch(each[1])]


def names_in(stand_ins: Iterable[str]) -> list[str]:
    return [name for text in stand_ins for name in re.findall(r"\$(\w+)", text)]


def pattern_of(value: str, stand_in: str) -> str:
    """Finds a secret in a command. A short one must be a word, or follow an option as in -pabc."""
    if not _is_short(value, stand_in):
        return re.escape(value)
    return rf"(?:(?<![\w$.-])|(?<=(?<![\w-])-[A-Za-z])){re.escape(value)}(?![\w/]|[.-]\w)"


def _is_short(value: str, stand_in: str) -> bool:
    """A password that comes with its surroundings is never mistaken for ordinary text."""
    return len(value) < SHORTEST_MASKED and stand_in.startswith("$")


def with_secrets(variables: Mapping[str, str], secrets: Mapping[str, str]) -> dict[str, str]:
    """Variables to pass on, with the secrets in them under keys that no name can have."""
    return {**variables, **{f"={value}": text for value, text in secrets.items()}}


def split_secrets(mixed: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Undoes `with_secrets`."""
    variables = {key: value for key, value in mixed.items() if key[0] != "="}
    return variables, {key[1:]: text for key, text in mixed.items() if key[0] == "="}


class Mask:
    """Replaces values by their stand-ins, the longest value first."""

    def __init__(self, secrets: Mapping[str, str], paths: Mapping[str, str] | None = None) -> None:
        """Unlike a secret, each of the `paths` is replaced everywhere, however short it is."""
        self.secrets = secrets
        forms = [_forms(value, stand_in) for value, stand_in in secrets.items()]
        forms += [dict.fromkeys(_quoted(path), text) for path, text in (paths or {}).items()]
        self._stand_ins = {os.fsencode(f): os.fsencode(each[f]) for each in forms for f in each}
        self._values = sorted(self._stand_ins, key=len, reverse=True)
        self._short = {
            form: stand_in
            for value, stand_in in secrets.items()
            if _is_short(value, stand_in)
            for form in _quoted(value)
        }

    def plus(self, secrets: Mapping[str, str]) -> "Mask":
        return Mask({**self.secrets, **secrets}) if secrets else self

    def learning(self, variables: Mapping[str, str]) -> "Mask":
        """With the secrets among these variables too."""
        return self.plus(secrets_among(variables, self.secrets)) if variables else self

    def within(self, variables: Mapping[str, str]) -> dict[str, str]:
        """Its secrets that occur in these variables."""
        text = "\0".join(variables.values())
        return {value: stand_in for value, stand_in in self.secrets.items() if value in text}

    def first_in(self, data: bytes) -> str:
        """The name of a secret that occurs in this, if one does."""
        found = (os.fsdecode(self._stand_ins[value]) for value in self._values if value in data)
        return "".join(names_in(found)[:1])

    def data(self, data: bytes) -> bytes:
        for value in self._values:
            data = data.replace(value, self._stand_ins[value])
        if self._short and b"+ " in data:
            return re.sub(_TRACE_LINE, lambda m: os.fsencode(self._words(os.fsdecode(m[0]))), data)
        return data

    def text(self, text: str) -> str:
        return os.fsdecode(self.data(os.fsencode(text))) if text and self._values else text

    def command(self, text: str) -> str:
        """As `text`, and short secrets too: for commands, and for messages that may quote one."""
        return self._words(self.text(text)) if self._values else text

    def _words(self, text: str) -> str:
        for value, stand_in in self._short.items():
            if value in text:
                text = re.sub(pattern_of(value, stand_in), stand_in, text)
        return text

    def safe_cut(self, data: bytes) -> int:
        """How much of a stream's pending bytes can be masked without splitting a value."""
        if not self._values:
            return len(data)
        return self._outside_values(data, max(0, len(data) - len(self._values[0]) + 1))

    def prompt_cut(self, data: bytes) -> int:
        """As `safe_cut`, but it holds back only what may be a value's start, so prompts show."""
        for cut in range(self.safe_cut(data), len(data)):
            rest = data[cut:]
            if any(value.startswith(rest) and value != rest for value in self._values):
                return self._outside_values(data, cut)
        return len(data)

    def _outside_values(self, data: bytes, cut: int) -> int:
        for value in self._values:
            start = data.find(value, max(0, cut - len(value) + 1))
            if 0 <= start < cut:
                cut = start
        return cut

    def line_cut(self, data: bytes | bytearray) -> int:
        """As `safe_cut`, for a stream that someone is watching: whole lines aren't held back."""
        if any(b"\n" in value for value in self._values):
            return self.safe_cut(bytes(data))
        start = data.rfind(b"\n") + 1
        return start + self.safe_cut(bytes(data[start:]))

    def variables(self, variables: Mapping[str, str]) -> tuple[tuple[str, str | None], ...]:
        """Variables as they may be recorded: a secret has no value."""
        return tuple(
            [(n, None if is_secret(n, v) else self.command(v)) for n, v in variables.items()]
        )


def _quoted(value: str) -> set[str]:
    """A value as it is, and as commands and Python quote it."""
    in_commands = (value.replace("'", "'\"'\"'"), value.replace("'", "'\\''"))
    return {value, *in_commands, repr(value)[1:-1], value.encode("unicode_escape").decode()}


def _forms(value: str, stand_in: str) -> dict[str, str]:
    """What is replaced in any text, each with its replacement."""
    if _is_short(value, stand_in) and not re.fullmatch(_NO_ORDINARY_WORD, value):
        places = (":{}@", stand_in[1:] + "={}", "password={}")
        return {place.format(value): place.format(stand_in) for place in places}
    parts = [value.strip(), " ".join(value.split()), *re.findall(_LINE_OF_A_KEY, value)]
    if "%" in value:
        from urllib.parse import unquote

        parts.append(unquote(value))
    long_parts = [part for part in parts if len(part) >= SHORTEST_MASKED]
    return dict.fromkeys([*_quoted(value), *long_parts], stand_in)
