"""`tonga merge`."""

from collections.abc import Sequence

from tonga.cli import status
from tonga.cli.display import Display
from tonga.cli.saving import refuse_inputs, save
from tonga.cli.streams import complain, say, uses_colour, warn
from tonga.results.merging import Merge
from tonga.results.reading import file_of
from tonga.results.records import title_of
from tonga.results.text import counted


def merge_results(paths: Sequence[str], output: str) -> int:
    refuse_inputs(output, map(file_of, paths))
    merge = Merge(paths)
    written = save(merge.document(), output)
    if merge.repeated:
        tests, first = counted(len(merge.repeated), "test"), title_of(*next(iter(merge.repeated)))
        warn(
            [
                f"several results for {tests}, such as {first}: the worst counts."
                " To keep runs apart, give each a --label"
            ]
        )
    if written:
        counts = Display(uses_colour(), False, "").counts(merge.summary, merge.seconds)
        say(f"results: {written}\n{counts}")
    complain(*merge.gaps, prefix="tonga: incomplete: ")
    return status.TESTS_FAILED if merge.gaps else status.ALL_WELL
