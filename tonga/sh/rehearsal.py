"""A script that takes the shell down its usual paths, and changes nothing.

Python rewrites a function's bytecode and fills caches during its first few calls. A fork that does
so must copy each page that it writes to, so the process that forks does it once for them all.
"""

import os

from tonga.sh import builtins, utilities
from tonga.sh.execute.programs import find_program
from tonga.sh.state import State

ROUNDS = 4

_BUILTINS_ONLY = r"""
f() { local a="$1"; case $a in *.c) return 1 ;; esac; [ "${a%.*}" != b ]; }
for i in 1 2; do
    printf '%s\n' "a $i" | read -r y z
    if f "$(echo a$i)" && test -d /; then n=$((i + 1)); fi
    echo "$n" 'a\tb' >/dev/null
done
"""

_WITH_SHORTCUTS = """
for i in 1 2; do
    mkdir -p "$folder"
    cat "$file" | grep -q shell
    [ "$(wc -l <"$file")" -eq 3 ]
    cmp "$file" "$file"
    diff "$file" "$file"
done >/dev/null 2>&1
"""


def prepare(sh: State) -> str:
    """Import what scripts use, and return the script for `sh`."""
    builtins.load_all()
    utilities.warm_up()
    sh.variables.set("file", __file__)
    sh.variables.set("folder", os.path.dirname(__file__))
    names = ("mkdir", "cat", "grep", "wc", "cmp", "diff")
    if all(utilities.find_shortcut(name, find_program(sh, name) or "") for name in names):
        return _BUILTINS_ONLY + _WITH_SHORTCUTS
    return _BUILTINS_ONLY
