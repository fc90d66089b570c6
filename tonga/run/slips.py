"""Names what an editor, or a habit from another language, did to a line of shell that failed."""

import re

from tonga.sh.failure import Failure

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*+"|\\."""
_SLIPS = (
    (r"\xa0", "this line has a no-break space, which the shell doesn't take for a space"),
    (r"[\u2018\u2019\u201c\u201d]", "this line has curly quotes, which quote nothing: use ' or \""),
)
_LONGEST_LINE = 2000


def slip_in(failure: Failure) -> str:
    unquoted = re.sub(_QUOTED, "", failure.source[:_LONGEST_LINE])
    if failure.status == 127 and re.match(r"\s*[A-Za-z_]\w*[ \t]+=", unquoted):
        return "to set a variable, write NAME=VALUE with no spaces around ="
    if failure.source.endswith("\r"):
        return "this line ends in CRLF, though others don't: save the file with one kind"
    return next((slip for pattern, slip in _SLIPS if re.search(pattern, unquoted)), "")
