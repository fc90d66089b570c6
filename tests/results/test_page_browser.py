"""The page in a real Chromium, as tonga writes it and as xsltproc does."""

import copy
import random
import subprocess
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import url2pathname

import pytest
from lxml import etree
from playwright.sync_api import expect

from tests.conftest import PROJECT, Suite, require

GIF = b"GIF89a\x02\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x02\0\x01\0\0\x02\x02D\n\0;"
MARKUP = "</script></template></pre><!--\"'--><img src=x onerror=document.title=1>&lt;]]>"
SUITE = {
    "tonga.sh": "ask CODEC 'Which codec?' --default zstd\nexport API_TOKEN=hunter2hunter2",
    "all.testlist": """
        cli/*.sh      shell    quick
        net/*.sh      shell    net
        net/retried   shell    net    RETRIES=1
        net/ldap      command  net    COMMAND=true FIXTURES=ldap
        sort#huge     command  stress COMMAND='echo sorted'
        old           command         COMMAND=true
    """,
    "problems": "old 8012 generic-all hangs without IPv6\n",
    "fixtures/ldap.sh": "start() { echo no licence; return 1; }",
    "cli/sound.sh": r"printf 'a \033[1;31mneedle\033[0m in the output\n'",
    "cli/listing.sh": "echo size 12 KiB",
    "cli/listing.gold": "size 12 KB\n",
    "cli/parts.sh": "subtest good true\nsubtest bad assert_equal 1 2",
    "net/get.sh": "echo fetching; fail port 8001 refused",
    "net/put.sh": "\nfail port 8002 refused",
    "net/absent.sh": "skip no device",
    "net/retried.sh": 'test -e "$TESTBASE/tried" || { touch "$TESTBASE/tried"; fail reset; }',
}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    suite = Suite(tmp_path_factory.mktemp("page").resolve() / "suite").write(SUITE)
    return suite, suite.run("-j", "2", "-x", "problems", "--label", "a", "--html")


@pytest.fixture
def results(ran):
    """A copy of the run's results, to change."""
    return copy.deepcopy(ran[1].xml)


@pytest.fixture
def visit(browser, ran, tmp_path):
    """Opens the run's page, or that of other results. It must not fail, or ask for anything."""
    pages, faults = [], []

    def write(results, xsltproc):
        source, path = tmp_path / "results.xml", tmp_path / "page.html"
        source.write_bytes(etree.tostring(results))
        if xsltproc:
            command = [require("xsltproc"), "-o", path, PROJECT / "xslt/page.xsl", source]
            subprocess.run(command, check=True)
        else:
            assert (done := ran[0].tonga("report", source, "-o", path)).status == 0, done
        return path

    def visit(fragment="", results=None, xsltproc=False, **options):
        path = ran[1].folder / "results.html" if results is None else write(results, xsltproc)
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked))
        page.goto(f"{path.as_uri()}#{fragment}")
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


def names(page):
    return page.locator(".shown .card > .test > .row > b:not(.body *)")


def find(results, name):
    return results.find(f"test[@name='{name}']")


def add(results, test):
    summary = results.find("summary")
    summary.addprevious(test)
    for word in ("total", test.get("status")):
        summary.set(word, str(int(summary.get(word)) + 1))


@pytest.mark.parametrize("xsltproc", [False, True])
def test_failures_come_first_by_cause_and_open(visit, results, xsltproc):
    page = visit(results=results, xsltproc=xsltproc)
    expect(page.locator("h1")).to_have_text("5 of 10 tests failed or had an error")
    expect(page.locator("#list h2").first).to_have_text("Failures5")
    first = page.locator(".cause").first
    expect(first.locator("h3 code")).to_have_text("port … refused")
    expect(first.locator(".row > b")).to_have_text(["net/get", "net/put"])
    expect(first.locator("pre.stdout")).to_have_text("fetching")
    expect(first.locator("pre.command")).to_contain_text("net/get.sh")

    names(page).get_by_text("cli/listing").click()
    expect(page.locator("#list .diff del")).to_have_text("-size 12 KB")
    expect(page.locator("#list .diff ins b")).to_have_text("i")
    names(page).get_by_text("cli/parts").click()
    expect(page.locator("#list .body .row > b")).to_have_text(["bad", "good"])
    expect(page.locator("#list .body .body pre.message")).to_contain_text("assert_equal")
    names(page).get_by_text("net/retried").click()
    expect(page.locator("#list .passed .body .failed q")).to_contain_text("reset")


def test_filters_combine_and_live_in_the_url(visit):
    page = visit()
    page.get_by_role("button", name="4 failed").click()
    expect(names(page)).to_have_count(4)
    page.get_by_label("keyword").select_option("net")
    expect(names(page)).to_have_text(["net/get", "net/put"])
    page.get_by_role("searchbox").fill("REFUSED 8002")
    expect(names(page)).to_have_text(["net/put"])
    assert page.url.endswith("#status=failed&keyword=net&q=REFUSED+8002")

    page.reload()
    expect(names(page)).to_have_text(["net/put"])
    expect(page.get_by_role("searchbox")).to_have_value("REFUSED 8002")
    page.go_back()
    expect(names(page)).to_have_count(4)
    page.get_by_role("button", name="Clear").click()
    page.locator("[data-folder=cli]").click()
    expect(page.locator("#found")).to_have_text("3 of 10 tests, in cli")
    expect(page.locator("[data-folder=cli]")).to_have_attribute("title", "2 failed, 1 passed")
    page.get_by_role("link", name="1 Output differs").click()
    expect(names(page)).to_have_text(["cli/listing"])
    page.goto(page.url.replace("folder=cli&reason=gold", "type=command&status=error,flaky"))
    expect(names(page)).to_have_text(["net/ldap"])


@pytest.mark.parametrize("xsltproc", [False, True])
def test_output_is_searched_when_asked(visit, results, xsltproc):
    page = visit("q=needle", results, xsltproc)
    expect(page.locator("#list")).to_contain_text("No test matches")
    page.get_by_label("and output").check()
    expect(names(page)).to_have_text(["cli/sound"])
    expect(page.locator("#list pre.stdout")).to_have_text("a needle in the output")
    expect(page.locator("#list pre.stdout b")).to_have_attribute("style", "color:var(--failed)")


def test_deep_links_tell_labels_apart(visit, results):
    other = copy.deepcopy(find(results, "sort#huge"))
    other.attrib.update({"label": "b & c", "status": "failed", "host": "far"})
    add(results, other)
    page = visit(urlencode({"test": "sort#huge", "label": "b & c"}), results)
    expect(page.locator("#test .test")).to_have_class("test failed")
    expect(page.locator("#test pre.command")).to_contain_text("echo sorted")
    base = page.url.partition("#")[0]
    page.goto(f"{base}#test=sort#huge")
    expect(page.locator("#test .row mark")).to_have_text(["a", "b & c"])
    page.goto(f"{base}#test=sort")
    expect(page.locator("#test")).to_contain_text("This run has no test sort.")
    page.get_by_role("link", name="All tests").click()
    for menu, value in ("host", "far"), ("label", "b & c"):
        page.get_by_label(menu, exact=True).select_option(value)
        expect(names(page)).to_have_text(["sort#huge"])
        page.get_by_role("button", name="Clear").click()


def test_a_copied_link_leads_back_whatever_the_name(visit, results):
    name = "c++/é 100%2F,a&b=c#x"
    find(results, "net/get").set("name", name)
    page = visit("", results, permissions=["clipboard-read"])
    page.get_by_role("button", name="Copy link").click()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator("#test .row > b")).to_have_text(name)


def test_the_keyboard_alone_finds_a_failure_and_copies_its_rerun_command(visit, ran):
    page = visit(permissions=["clipboard-read"])
    expect(names(page)).to_have_count(10)
    page.keyboard.type("/cli/\nj")
    expect(page.locator(":focus > b")).to_have_text("cli/parts")
    page.keyboard.press("k")
    expect(page.locator(":focus > b")).to_have_text("cli/listing")
    page.locator("#list h3", has_text="rerun").first.get_by_role("button").press("Enter")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == ran[1].text("cli/listing", "rerun") != ""


def test_the_other_views(visit, results):
    find(results, "sort#huge").set("time", "9000")
    page = visit("view=timeline", results, color_scheme="dark")
    expect(names(page).first).to_have_text("sort#huge")
    page.get_by_role("link", name="Fixtures").click()
    expect(page.locator("#fixtures pre.log")).to_be_visible()
    expect(page.locator("#fixtures pre.log")).to_have_text("no licence")
    page.get_by_role("link", name="Exclusions").click()
    expect(page.get_by_role("cell")).to_have_text(["old", "8012", "hangs without IPv6"])
    page.get_by_role("link", name="Environment").click()
    expect(page.locator("#environment")).to_be_visible()
    shown = page.locator("main").inner_text()
    assert "Which codec?\nzstd" in shown and "API_TOKEN\nsecret, not recorded" in shown


def test_the_timeline_has_a_lane_for_each_worker_and_leads_to_tests(visit, results):
    for n, test in enumerate(results.xpath("test[@started] | test/attempt")):
        test.attrib.update({"started": f"2027-01-02T10:00:{n // 2:02}Z", "time": "1"})
    page = visit("view=timeline", results)
    expect(page.locator(".lanes h3")).to_contain_text("2 workers")
    page.locator("canvas").click(position={"x": 20, "y": 30})
    expect(names(page)).to_have_text([results.xpath("test[@started]/@name")[1]])


def test_attachments(visit, results):
    test = find(results, "cli/sound")
    drawing = b"<svg xmlns='http://www.w3.org/2000/svg'/>"
    for name, kind, data in ("a.gif", "image/gif", GIF), ("b.svg", "image/svg+xml", drawing):
        added = etree.SubElement(test, "attachment", name=name, type=kind, size=str(len(data)))
        added.text = b64encode(data)
    etree.SubElement(test, "attachment", name="core", type="a/b", size="9000000", file="kept/core")
    page = visit("test=cli/sound", results)
    expect(page.locator("img")).to_have_js_property("naturalWidth", 2)
    expect(page.locator("figure").last).to_contain_text("9 MiB, in kept/core")
    with page.expect_download() as saved:
        page.get_by_role("link", name="b.svg").click()
    assert Path(saved.value.path()).read_bytes() == drawing


def test_the_summary_and_failures_read_without_javascript(visit):
    shown = visit(java_script_enabled=False).locator("body").inner_text()
    parts = ["4 failed", "port 8001 refused", "+size 12 KiB", "-t net/put", "no licence", "zstd"]
    assert [part for part in parts if part not in shown] == []


@pytest.mark.parametrize("xsltproc", [False, True])
def test_markup_stays_text_everywhere(visit, results, xsltproc):
    free = "name type keywords label host bug folder root question test agent model release"
    for n, element in enumerate(results.iter()):
        if element.text and element.text.strip():
            element.text = MARKUP
        for name in set(free.split()) & set(element.attrib):
            if element.tag != "option":
                element.set(name, f"{MARKUP}{n}")
    page = visit("", results, xsltproc)
    expect(names(page)).to_have_count(10)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    expect(page.locator("#list .card > .test > .body:not(.body *)")).to_have_count(10)
    for part in ("#list pre.stdout", "#list pre.message", "#failures pre.message", "dd code"):
        expect(page.locator(part).first).to_have_text(MARKUP)
    expect(names(page).first).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0 and "tests failed" in page.title()


def test_an_incomplete_run_says_what_it_lacks(visit, results):
    results.set("complete", "false")
    results.find("selection").addnext(etree.XML("<missing>shard 2/2 is missing</missing>"))
    page = visit("", results)
    expect(page.locator("h1")).to_contain_text("incomplete")
    expect(page.locator("header")).to_contain_text("shard 2/2 is missing")


def test_a_run_too_large_for_the_page_keeps_every_verdict_and_the_rare_failure(visit, results):
    chance = random.Random(1)
    for n in range(601):
        test = etree.Element("test", name=f"many/{n}", type="a", status="failed", time="0")
        etree.SubElement(test, "message").text = "rare" if n == 600 else f"lost {n} bytes"
        etree.SubElement(test, "stdout").text = chance.randbytes(8000).hex()
        add(results, test)
    page = visit("test=many/600", results)
    expect(page.locator("#test pre.stdout")).to_have_text(test.findtext("stdout"))
    page.goto(page.url.replace("many/600", "many/599"))
    expect(page.locator("#test")).to_contain_text("lost 599 bytes")
    expect(page.locator("#test")).to_contain_text("only in results.xml")
    page.goto(page.url.replace("test=many/599", "q=lost&output=1"))
    expect(page.locator("#found")).to_contain_text("600 of 611 tests. This page lacks the output")
    page.get_by_role("button", name="Show more").click()
    expect(names(page)).to_have_count(250)
    assert Path(url2pathname(urlsplit(page.url).path)).stat().st_size < 5_000_000


def test_nothing_sticks_out_on_a_phone(visit, results):
    find(results, "net/get").set("name", "net/" + "long" * 40)
    find(results, "net/put").set("label", "wide" * 30)
    page = visit("", results, viewport={"width": 360, "height": 700})
    expect(names(page)).to_have_count(10)
    for link in page.locator("#views a").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "true")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, link.inner_text()


def test_folders_that_hold_only_one_other_share_a_row(visit, results):
    for name in ("src/test/java/A", "src/test/java/deep/er/B"):
        add(results, etree.Element("test", name=name, type="a", status="passed", time="0"))
    rows = visit("folder=src/test/java", results).locator("[data-folder^=src] span")
    expect(rows).to_have_text(["src/test/java", "deep/er"])
