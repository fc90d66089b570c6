"""Input past a limit is refused, with the limit named, under a memory cap."""

import resource

import pytest


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)


def refusal(suite, *arguments):
    run = suite.run(*arguments, preexec_fn=capped)
    assert run.status == 2, run
    return run.err


def test_a_huge_list(suite):
    with open(suite.root / "all.testlist", "wb") as file:
        file.truncate(2**32)
    assert "limit of 128 MiB" in refusal(suite)


def test_an_endless_list(suite):
    assert "NUL bytes" in refusal(suite, "/dev/zero")


def test_too_many_lines(suite):
    suite.write({"all.testlist": b"t shell\n" * 1_000_001})
    assert "limit of 1,000,000" in refusal(suite)


def test_a_long_line(suite):
    suite.write({"all.testlist": b"t shell " + b"k " * 100_000})
    assert "all.testlist:1: line longer than the limit" in refusal(suite)


def test_a_line_that_is_continued_without_end(suite):
    suite.write({"all.testlist": b"a shell\nt shell \\\n" + b"k \\\n" * 900_000})
    assert "all.testlist:2: line longer than the limit" in refusal(suite)


def test_too_many_lines_through_includes(suite):
    suite.write(
        {"all.testlist": "include a\ninclude b\n", "a": b"\n" * 600_000, "b": b"\n" * 600_000}
    )
    assert "b: with its includers, more lines than the limit" in refusal(suite)


def test_a_list_of_nothing_but_errors(suite):
    suite.write({"all.testlist": b"'\n" * 900_000})
    assert "only the first 100 errors" in refusal(suite)


def test_deep_includes(suite):
    suite.write({f"{n}.list": f"include {n + 1}.list\n" for n in range(40)})
    assert "32.list:1: includes nested deeper than the limit of 32" in refusal(suite, "0.list")


@pytest.mark.parametrize("opening", ["(", "!"])
def test_a_deep_expression(suite, opening):
    suite.shell_tests({"t": ""})
    assert "limit of 100" in refusal(suite, "-k", opening * 50_000 + "shell")


def test_too_much_kept_output(suite):
    assert "limit of 64M" in refusal(suite.shell_tests({"t": ""}), "--max-output", "65M")
