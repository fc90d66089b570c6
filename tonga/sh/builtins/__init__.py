"""The builtin commands. Each module is imported when one of its commands first runs."""

from importlib import import_module

from tonga.sh.names import BUILTIN_MODULES
from tonga.sh.state import Builtin, State


def load(module: str) -> None:
    BUILTINS.update(import_module(f"{__name__}.{module}").BUILTINS)


def load_all() -> None:
    for module in BUILTIN_MODULES:
        load(module)


def _on_first_use(module: str, name: str) -> Builtin:
    def builtin(sh: State, args: list[str]) -> int:
        if BUILTINS[name] is builtin:
            load(module)
        sh.builtins[name] = BUILTINS[name]
        return BUILTINS[name](sh, args)

    return builtin


BUILTINS = {
    name: _on_first_use(module, name) for module, names in BUILTIN_MODULES.items() for name in names
}
