"""The page to share, in a real browser at a phone's width."""

import re

import pytest

import council_daemon
from tests.obsidian import full_length, judges

pytestmark = pytest.mark.obsidian

WIDE = f"See https://example.org/{'long' * 40}\n\n```\n{'code ' * 40}\n```\n\n|{' Heading |' * 9}\n|{'-|' * 9}\n"


def test_nothing_scrolls_sideways_and_no_table_cuts_a_figure(desk, script):
    desk.write("Fernway offer", full_length.OFFER)
    full_length.job_offer(script)
    script.on("advice", reply=lambda call, usual: f"{usual}\n\n{WIDE}")
    session = desk.decide(full_length.JOB, depth="quick", web=False)
    page = council_daemon.share(desk.root, session.id).read_text(encoding="utf-8")

    open_to_our_script = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", page)
    [found] = judges.measure_pages([open_to_our_script])
    assert (found["overflow"], found["brokenWords"]) == (0, [])
    assert any("longlong" in text for text, _ in found["blocks"])
