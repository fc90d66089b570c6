"""Times tonga beside its peers: python -m tests.bench [ROW...]"""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

_NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
_MODULES = [import_module(f"tests.bench.{name}") for name in _NAMES]
ROWS = {name: row for module in _MODULES for name, row in getattr(module, "ROWS", {}).items()}


def main(names):
    if unknown := set(names) - set(ROWS):
        sys.exit(f"no such row: {' '.join(unknown)}; the rows are {' '.join(ROWS)}")
    # An installed tonga has its byte code, as the peers have theirs.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # lit runs its tests with no locale, and loading one is a quarter of a small program's time.
    for name in [name for name in os.environ if name.startswith(("LANG", "LC_"))]:
        if not os.environ.get("BENCH_KEEP_LOCALE"):
            del os.environ[name]
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    missed = []
    for name in names or ROWS:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{name}: {ROWS[name].__doc__}", flush=True)
            if not ROWS[name](Path(folder)):
                missed.append(name)
    print(f"targets missed: {' '.join(missed)}" if missed else "every target is met")
    return bool(missed)


sys.exit(main(sys.argv[1:]))
