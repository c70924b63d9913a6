"""`council-daemon say`, and the same from Python."""

import shutil

import pytest

import council_daemon
from tests.desk import wait_for


@pytest.fixture
def session(with_sums):
    return with_sums


def test_each_message_is_a_new_file_and_is_bought_once(desk, cli, session):
    before = desk.snapshot()
    assert "No daemon" in cli("say", "Why?").out
    assert cli("say", session.id, "-", stdin=b"\xef\xbb\xbf@holt Why?\r\n").code == 0
    after = desk.snapshot()
    assert after | before == after
    first, _ = sorted(after.keys() - before.keys())

    shutil.copy(first, first.with_name("copy.md"))
    desk.run()
    assert len(desk.calls("reply")) == 2
    assert session.read("replies").index("Moderator on") < session.read("replies").index("holt on")


def test_the_daemon_does_not_sweep_away_a_message_that_is_being_written(desk, cli, session):
    cli("say", "Why?")
    staged = session / "said" / ".council-0123456789ab.tmp"
    staged.write_text("Half a mess")
    desk.run()
    assert staged.exists()


def test_wait_prints_the_reply_with_the_sums_that_code_did(desk, script, cli, session):
    script.on("reply", times=1, answer="It flips.", what_if=[{"name": "Monthly fee", "value": 30}])
    with desk.watching():
        wait_for(lambda: "serving: true" in desk.daemon_note.lower())
        printed = cli("say", "What if it cost $30?", "--wait").out
        said = council_daemon.say(desk.root, "@all why?", session.id, wait=True)
        started = cli("say", "Reconsider: it costs $30.", "--wait", "--json").json["reconsidered_in"]
        wait_for(lambda: "superseded_by" in session.status)

    assert printed.startswith("The Moderator\n  It flips.")
    assert "Cost a year: Use Fastmail $360; Self-host $288" in printed
    assert [reply.member for reply in said.replies] == ["holt", "vaasa"]
    assert f"council-daemon show {started}" in cli("show", session.id).out
    assert f"superseded  Should I self-host my email or use Fastmail? (see {started})" in cli("list").out


def test_wait_does_not_hang_when_no_reply_can_come(desk, cli, session):
    unserved = cli("say", "Why?", "--wait")
    assert (unserved.code, "No daemon" in unserved.err) == (1, True)
    session.steer.write_text("- [x] Pause\n")
    with desk.watching():
        wait_for(lambda: "serving: true" in desk.daemon_note.lower())
        assert "untick Pause" in cli("say", "Why not?", "--wait").err


def test_a_message_that_would_be_refused_is_not_written(desk, cli, session):
    before = desk.snapshot()
    for words, cause in {("@vale why?",): "no seat", (" ",): "empty", ("why", "not", "then"): "in quotes"}.items():
        refused = cli("say", *words)
        assert (refused.code, cause in refused.err) == (2, True)
    assert desk.snapshot() == before
