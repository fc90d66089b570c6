"""The optional parts of an installation."""

from importlib.util import find_spec

from tonga.model import UserError

_EXTRAS = {
    "cluster": ("distributed runs need", ("distributed", "cryptography")),
    "web": (
        "the results database needs",
        ("sqlalchemy", "alembic", "flask", "waitress", "psycopg"),
    ),
}


def require_extra(name: str) -> None:
    who, modules = _EXTRAS[name]
    if not all(map(find_spec, modules)):
        raise UserError(f"{who} the {name} extra: in tonga's clone, pip install '.[{name}]'")
