import resource

import pytest

from tests.conftest import own_mounts


def test_a_folder_with_other_files_is_not_touched(suite):
    suite.shell_tests({"t": "true"}).write({"mine/notes": "keep", "xml/results.xml": "<mine/>"})
    for folder in ("mine", "xml", ".", "t.sh"):
        before = sorted(suite.root.rglob("*"))
        process = suite.start("run", "-o", folder)
        assert suite.finish(process).status == 2
        assert sorted(suite.root.rglob("*")) == before


def test_a_folder_that_another_run_is_using_is_not_touched(suite):
    suite.shell_tests({"t": 'cd "$TESTBASE"; touch on; until [ -e off ]; do sleep 0.01; done'})
    first = suite.start("run")
    suite.wait_for("on")
    second = suite.run()
    assert second.status == 2 and "another run" in second.err
    assert suite.write({"off": ""}).finish(first).statuses == {"t": "passed"}


def test_a_folder_with_only_restored_results_can_be_continued(suite):
    run = suite.shell_tests({"a": "true", "b": "false"}).run()
    suite.write({"restored/results.xml": (run.folder / "results.xml").read_bytes(), "b.sh": ""})
    assert suite.run("--failed", "-o", "restored").statuses == {"a": "passed", "b": "passed"}


def test_damaged_earlier_results_stop_only_a_run_that_needs_them(suite):
    suite.shell_tests({"a": "true", "b": "false"}).run()
    (suite.root / "tonga-results/results.xml").write_text("<results")
    refused = suite.finish(suite.start("run", "--failed"), "elsewhere")
    assert refused.status == 2 and "not a whole XML file" in refused.err
    assert suite.run().status == 1


def write_talkative_tests(suite):
    suite.write({"all.testlist": "".join(f"t{n} command COMMAND='seq 3000'\n" for n in range(60))})


def test_a_file_that_cannot_grow_is_a_clear_error_and_the_run_can_resume(suite):
    write_talkative_tests(suite)
    run = suite.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2))
    assert (run.status, run.xml) == (4, None)
    assert "File too large" in run.err and "--resume" in run.err
    assert 0 < len(suite.names("--resume")) < 60
    assert list(suite.run("--resume").statuses.values()) == ["passed"] * 60


@pytest.mark.parametrize("size", ["16k", "300k", "1200k"])
def test_a_full_disk_is_a_clear_error(suite, size):
    write_talkative_tests(suite)
    (suite.root / "small").mkdir()
    mount = f'mount -t tmpfs -o size={size} none small && exec "$@"'
    run = suite.run("-o", "small/results", before=[*own_mounts(), "sh", "-c", mount, "sh"])
    assert run.status == 4 and "No space left on device" in run.err
