import random

import pytest
from lxml import etree

from tests.conftest import SCHEMA
from tests.results.samples import STATUSES, VERSION_1, result, results


def merge(suite, *parts, output="all.xml"):
    done = suite.tonga("merge", *parts, "-o", output)
    assert done.status in (0, 1), done
    root = etree.parse(suite.root / output).getroot()
    SCHEMA.assertValid(root)
    assert (root.get("complete") == "true") == (done.status == 0)
    return done, root


def statuses(root):
    return {(t.get("label"), t.get("name")): t.get("status") for t in root.iterfind("test")}


@pytest.fixture
def six(suite):
    scripts = {f"t{n}": "true" for n in range(5)} | {"broken": '[ -e "$TESTBASE/mended" ]'}
    return suite.shell_tests(scripts)


def run_shards(suite, count):
    return [suite.run("--shard", f"{n}/{count}", "-o", f"s{n}") for n in range(1, count + 1)]


def test_shards_add_up_and_a_missing_one_shows_everywhere(six):
    run_shards(six, 3)
    done, whole = merge(six, "s1", "s2/results.xml", "s3")
    assert (done.status, "6 tests" in done.out, "5 passed, 1 failed" in done.out) == (0, True, True)
    assert len(statuses(whole)) == 6

    done, _ = merge(six, "s1", "s3", "s3", output="part.xml")
    assert (done.status, done.err) == (1, "tonga: incomplete: shard 2/3 is missing\n")
    assert six.tonga("compare", "all.xml", "part.xml").status == 1
    for format in ("junit", "tap", "markdown", "github"):
        assert "shard 2/3 is missing" in six.tonga("report", "part.xml", "--format", format).out

    done, mended = merge(six, "part.xml", "s2", output="mended.xml")
    assert (done.status, statuses(mended)) == (0, statuses(whole))


def test_shards_of_different_splits_are_not_a_whole(six):
    six.write({"times.xml": results([result("t4", time=90)])})
    six.run("--shard", "1/2", "-o", "s1", "--timings", "times.xml")
    six.run("--shard", "2/2", "-o", "s2")
    done, _ = merge(six, "s1", "s2")
    assert (done.status, "didn't all split the same tests" in done.err) == (1, True)


def test_a_shard_is_still_one_after_its_failures_are_rerun(six):
    assert [run.status for run in run_shards(six, 2)] == [1, 0]
    assert six.write({"mended": ""}).run("--failed", "-o", "s1").status == 0
    assert "shard 2/2 is missing" in merge(six, "s1")[0].err
    done, root = merge(six, "s1", "s2")
    assert (done.status, set(statuses(root).values())) == (0, {"passed"})
    assert root.xpath("test[@name='broken']/attempt/@status") == ["failed"]


def test_carried_results_stay_marked_through_merges(six):
    first, _ = run_shards(six, 2)
    six.write({"mended": ""}).run("--failed", "-o", "s1")
    merge(six, "s1", output="part.xml")
    _, root = merge(six, "part.xml", "s2", "s1")
    origin, carried = first.xml.get("id"), [name for name in first.statuses if name != "broken"]
    assert root.xpath("earlier-run/@id") == [origin]
    assert root.xpath("test[@run=$origin]/@name", origin=origin) == carried
    assert root.xpath("test/attempt/@run") == [origin]
    assert root.find("summary").get("carried") == str(len(carried))


def test_labels_keep_runs_apart_and_without_them_the_worst_counts(six):
    six.run("-o", "bad")
    six.write({"mended": ""}).run("-o", "good")
    six.run("-o", "labelled", "--label", "jdk21")
    done, root = merge(six, "good", "bad", "labelled")
    assert "several results for 6 tests" in done.err
    assert (statuses(root)[None, "broken"], statuses(root)["jdk21", "broken"]) == (
        "failed",
        "passed",
    )
    assert root.xpath("test[@name='broken']/attempt/@status") == ["passed"]


def test_a_merge_of_several_labels_cannot_be_continued(six):
    (six.root / "merged").mkdir()
    merge(six, VERSION_1, output="merged/results.xml")
    done = six.run("--failed", "--output=merged")
    assert (done.status, "can't continue the merge" in done.err) == (2, True)


def test_order_and_grouping_change_no_verdict(suite):
    chance = random.Random(3)
    seen = {}
    for part in "abc":
        chosen = {f"t{n}": chance.choice(STATUSES) for n in chance.sample(range(200), 150)}
        suite.write({f"{part}.xml": results(result(*each) for each in chosen.items())})
        for name, status in chosen.items():
            seen.setdefault(name, set()).add(status)
    _, at_once = merge(suite, "a.xml", "b.xml", "c.xml")
    _, backwards = merge(suite, "c.xml", "b.xml", "a.xml", output="back.xml")
    merge(suite, "c.xml", "a.xml", output="two.xml")
    _, in_steps = merge(suite, "b.xml", "two.xml", "a.xml", output="steps.xml")
    assert statuses(at_once) == statuses(backwards) == statuses(in_steps)
    assert at_once.get("id") == backwards.get("id")
    assert len(at_once.findall("test/attempt")) == len(in_steps.findall("test/attempt"))
    for name, its_statuses in seen.items():
        status = statuses(at_once)[None, name]
        assert status in (its_statuses & {"failed", "error"} or its_statuses)


def test_merging_version_1_keeps_every_test_whole(suite):
    def tests(root):
        return [etree.tostring(test, with_tail=False) for test in root.iterfind("test")]

    _, root = merge(suite, VERSION_1, VERSION_1)
    assert tests(root) == tests(etree.parse(VERSION_1))
    assert root.xpath("missing/text()") == ["shard 2/2 of jdk21 is missing"]
    assert len(root.findall("fixture")) == 2
