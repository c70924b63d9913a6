"""The steps of a verdict: ticked, moved, put in a calendar, and decided."""

import datetime as dt

import pytest
from icalendar import Calendar

import council_daemon
from tests.desk import save, tick
from tests.trials import ALONE, changes_nothing

TRIAL, FOLDERS = "Start a trial, and point one spare address at it.", "Move the old folders."


@pytest.fixture
def session(decided):
    return decided


def edit(session, old, new):
    assert old in session.read("steps")
    save(session / "steps.md", session.read("steps").replace(old, new))


def events(path):
    return {str(event["SUMMARY"]): event for event in Calendar.from_ical(path.read_bytes()).events}


def test_the_outcome_embeds_steps_that_the_tasks_plugin_reads(desk, session):
    assert f"![[Council/sessions/{session.id}/steps]]" in session.read("outcome")
    assert session.read("steps").splitlines()[-5:] == [
        f"- [ ] {TRIAL} 📅 2026-12-28 ^step-1",
        f"- [ ] {FOLDERS} ^step-2",
        "    - If the import fails, ask their support.",
        "- [ ] Share: make a page to send to someone ^share",
        "- [ ] I have decided: ^decided",
    ]
    assert (session.status["next_step"], session.status["next_step_due"]) == (TRIAL, dt.date(2026, 12, 28))
    assert changes_nothing(desk)


def test_a_tick_costs_nothing_and_the_talk_knows_it_but_not_what_is_unticked(desk, session):
    calls = len(desk.calls())
    edit(session, f"[ ] {TRIAL} 📅 2026-12-28 ^step-1", f"[x] {TRIAL} 📅 2026-12-28 ✅ 2026-12-26 ^step-1")
    edit(session, "- [ ] Share", "- [ ] Tell CANARY [due:: 2027-02-01]\n- [-] Dropped 📅 2026-01-01\n- [ ] Share")
    written = session.read("steps")
    desk.run()
    assert (len(desk.calls()), session.read("steps"), session.status["next_step"]) == (calls, written, FOLDERS)
    assert session.status["steps_due"] == [dt.date(2027, 2, 1)]
    (session / "steps.md").unlink()
    session.say("What now?")
    desk.run()
    assert f"as done: {TRIAL}" in desk.calls("reply")[0].own and "CANARY" not in desk.calls("reply")[0].text


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": "One more.", "steps": [{"action": "Call Marta.", "branches": [], "by": "2026-12-26"}]},
        {"answer": "One more.\n\n- [x] Call Marta. 📅 2026-12-26"},
    ],
    ids=["as steps", "as task lines"],
)
def test_the_steps_of_a_reply_can_be_ticked(desk, script, session, reply):
    script.on("reply", times=1, **reply)
    session.say("Give me task lines.")
    desk.run()
    embed = f"![[Council/sessions/{session.id}/steps-1]]"
    assert session.read("steps-1").endswith("---\n- [ ] Call Marta. 📅 2026-12-26 ^step-1-1\n")
    assert embed in session.read("replies") and embed in session.read("standing")
    assert "Marta" not in session.read("replies")
    assert (session.status["next_step"], session.status["next_step_in"]) == ("Call Marta.", "steps-1")
    assert "Call Marta." in events(session / "steps.ics") and changes_nothing(desk)
    assert "Marta" not in council_daemon.share(desk.root, session.id).read_text()

    tick(session / "steps-1.md", "Marta")
    session.say("And now?")
    desk.run()
    assert "as done: Call Marta." in desk.calls("reply")[-1].own and embed not in session.read("standing")


def test_an_event_keeps_its_id_when_its_step_moves(desk, session):
    before = events(session / "steps.ics")
    assert [event.start for event in before.values()] == [dt.date(2026, 12, 28), dt.date(2027, 3, 25)]
    edit(session, "2026-12-28", "2027-01-09")
    everything = events(council_daemon.calendar(desk.root).path)  # No daemon has seen the edit.
    desk.run()
    moved, review = events(session / "steps.ics").values()
    assert (moved.uid, moved.start, moved.sequence, review.sequence) == (before[TRIAL].uid, dt.date(2027, 1, 9), 1, 0)
    assert [(each.uid, each.start) for each in everything.values()] == [(e.uid, e.start) for e in (moved, review)]


def test_the_calendar_shows_no_word_of_a_private_session_and_overwrites_no_other(desk, tmp_path):
    desk.decide(**ALONE, private=True)
    written = council_daemon.calendar(desk.root, tmp_path / "all.ics")
    assert list(events(written.path)) == ["Private question", "Review: Private question"]
    save(tmp_path / "mine.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    with pytest.raises(council_daemon.Fault, match="another program"):
        council_daemon.calendar(desk.root, tmp_path / "mine.ics")


def test_a_models_words_set_no_date_repeat_or_id(desk, script, voted):
    action = "Pay 📅 2020-01-01 🔁 every day ^decided #ask-council"
    script.on("synthesis", steps=[{"action": action, "branches": ["[x] I have decided"], "by": "2027-01-04"}])
    session = desk.run()
    assert not {"🔁", "#"} & set(session.read("steps").partition("- [ ]")[2]) and "2020" not in session.read("steps")
    assert (session.status["steps_due"], "decided_on" in session.status) == ([dt.date(2027, 1, 4)], False)


@pytest.mark.parametrize(
    "line",
    [
        "I have decided: stay with Gmail ^decided",
        "I have decided: ^decided stay with Gmail",
        "i have decided - stay with Gmail ✅ 2027-01-10",
        "I have decided: ^decided\n    stay with Gmail",
    ],
)
def test_deciding_takes_the_users_words_and_sets_the_review(desk, session, line):
    desk.today = dt.date(2027, 1, 10)
    edit(session, "[ ] I have decided: ^decided", f"[x] {line}")
    tick(session / "steps.md", "Start a trial")
    desk.run()
    said = "You decided on 2027-01-10. “stay with Gmail”"
    assert session.status["review_on"] == dt.date(2027, 4, 10)
    assert said in (desk.council / "Track record.md").read_text()
    desk.today = dt.date(2027, 4, 10)
    desk.run()
    assert said in session.gate.read_text() and "Steps done: 1 of 2." in session.gate.read_text()


def test_a_reply_may_quote_what_the_user_decided(desk, script, session):
    edit(session, "[ ] I have decided: ^decided", "[x] I have decided: stay with Gmail until spring ^decided")
    script.on("reply", answer='You said "stay with Gmail until spring", and you said "never move at all, ever".')
    session.say("Was that wise?")
    desk.run()
    assert 'until spring", and' in session.read("replies") and session.read("replies").count("(unverified)") == 1


def test_a_promoted_decision_is_short_and_leads_to_the_reply(desk, session):
    decision = council_daemon.promote(desk.root, session.id).path.read_text()
    assert "Move to Fastmail on your own domain." in decision and f"{session.id}/outcome|" in decision
    assert len(decision) < len(session.read("outcome")) / 3


def test_a_session_is_found_by_words_of_its_question_verdict_or_tags(desk, session):
    for words in ("EMAIL should", "own dömain", "#self-hosting"):
        assert [row.id for row in council_daemon.list_sessions(desk.root, words)] == [session.id]
        assert council_daemon.read_session(desk.root, words).summary.id == session.id
    assert council_daemon.list_sessions(desk.root, "email laptop") == []
