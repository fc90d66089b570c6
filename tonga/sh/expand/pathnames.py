"""Pathname expansion."""

import os

from tonga.sh import pattern


def matching_paths(text: str) -> list[str]:
    """The paths that the pattern `text` matches, in byte order. Empty if it has no wildcard."""
    components = text.replace("\\/", "/").split("/") if "\\\\/" not in text else text.split("/")
    literals = [pattern.literal_text(component) for component in components]
    if None not in literals:
        return []
    paths = [""]
    for index, (component, literal) in enumerate(zip(components, literals, strict=True)):
        if index:
            paths = [path + "/" for path in paths]
        if literal is None:
            paths = [path + name for path in paths for name in _names(path, component)]
        else:
            paths = [path + literal for path in paths]
    if literals[-1] is not None:
        paths = [path for path in paths if os.path.lexists(path)]
    return sorted(paths, key=os.fsencode)


def _names(folder: str, component: str) -> list[str]:
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return []
    if component.startswith((".", "\\.")):
        names += (".", "..")
    else:
        names = [name for name in names if name[0] != "."]
    return list(filter(pattern.matcher(component), names))
