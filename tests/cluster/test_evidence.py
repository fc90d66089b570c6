"""Attachments and screenshots come back from agents."""

from base64 import b64decode

from tests.conftest import require


def test_attachments_and_screenshots_come_back(lab, suite):
    require("Xvfb")
    scripts = {
        "passes": "echo small > a; attach a; truncate -s 5M b; attach b",
        "fails": 'test -e "$XAUTHORITY"; dirname "${XAUTHORITY%/*}" "$WORKDIR"; fail',
    }
    suite.shell_tests(scripts, "FIXTURES=display")
    lab.agent("a", "-j", "1")
    lab.agent("b", "-j", "1")
    run = lab.run()
    assert run.statuses == {"passes": "passed", "fails": "failed"}, run
    small, large = run["passes"].iterfind("attachment")
    assert b64decode(small.text) == b"small\n"
    assert (run.folder / large.get("file")).stat().st_size == 5 * 2**20
    assert b64decode(run.text("fails", "attachment")).startswith(b"\x89PNG")
    display_area, own_area = run.text("fails", "stdout").split()
    assert display_area == own_area
