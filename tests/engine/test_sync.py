"""Consent, and one session to a request, whatever an editor or a sync tool does to the files."""

import shutil

import pytest

from tests.desk import QUESTION, SEND, save, tick, type_under, untick, wait_for
from tests.trials import (
    OPENING_CALLS,
    SMALL,
    SMALL_CALLS,
    changes_nothing,
    in_mid_call,
    records,
    run_until,
    wait_briskly,
    wait_for_first_opinion,
    wipe_state,
)

pytestmark = pytest.mark.usefixtures("watched")

ASKS = SMALL | {"interrupt": "needed"}
OTHER = "Should I move house?"
MARKERS = "<<<<<<< HEAD\n{}=======\n{}>>>>>>> theirs\n"


def rewrite(path, old, new):
    save(path, path.read_text().replace(old, new))


def let_it_look(desk, skip_time):
    """Return once a watching daemon has seen all that was saved so far."""
    name = f"Marker {len(list(desk.root.glob('Marker*')))}"
    desk.ask(name=name, question=name, box=" ")
    wait_briskly(skip_time, lambda: name in desk.daemon_note)


@pytest.mark.parametrize("mark", " -?/")
def test_a_draft_sends_nothing_even_while_its_box_is_missing(desk, mark):
    desk.ask(box=mark, depth="instant")
    assert (desk.run(), desk.calls()) == (None, [])
    wipe_state()
    desk.ask(box=None, depth="instant")
    assert (desk.run(), desk.calls()) == (None, [])
    assert "Drafts" in desk.daemon_note
    desk.ask(box="X", depth="instant")
    assert desk.run().state == "done"


def test_a_note_without_a_box_waits_at_the_interview_with_its_links_unread(desk):
    desk.write("Mail setup", "I have three domains.")
    session = desk.decide(f"{QUESTION} [[Mail setup]]", box=None, **SMALL)
    assert session.gate_kinds == ["interview"]
    assert ["three domains" in call.text for call in desk.calls()] == [False]
    session.send()
    run_until(desk, "turn")
    assert "three domains" in desk.calls("turn")[0].text


def test_a_note_without_a_box_is_left_alone_until_it_is_quiet_but_a_tick_is_not(desk, skip_time):
    desk.settings["quiet_seconds"] = 600
    with desk.watching():
        desk.ask("Should I", name="Typing", box=None)
        desk.ask(**ASKS)
        wait_for(lambda: desk.sessions[0].gates)
    assert len(desk.sessions) == 1
    with desk.watching():
        desk.ask(OTHER, name="Typing", box=None)
        wait_for(lambda: len(desk.sessions) == 2 or skip_time(600))
        wait_for(lambda: all(session.gates for session in desk.sessions))
    assert OTHER in desk.calls()[-1].text


def test_a_request_that_arrives_bit_by_bit_starts_once_when_whole(desk, skip_time):
    desk.settings["quiet_seconds"] = 3600
    request = desk.ask(**ASKS)
    whole = request.read_bytes()
    request.write_bytes(b"")
    with desk.watching():
        for end in (2, 30, whole.index(b"Should") + 10, len(whole) - 8):
            request.write_bytes(whole[:end])
            let_it_look(desk, skip_time)
        assert not desk.sessions
        request.write_bytes(whole)
        wait_for(lambda: desk.sessions[0].gates)
    assert [QUESTION in call.text for call in desk.calls()] == [True] * OPENING_CALLS


@pytest.mark.parametrize(
    "name",
    [
        "Templates/Ask",
        ".trash/Ask",
        "Council/sessions/Ask",
        "Ask (conflicted copy 2026-12-25)",
        "Ask.sync-conflict-20261225-120000-ABCDEFG",
    ],
)
def test_templates_trash_and_conflict_copies_start_nothing(desk, name):
    assert (desk.decide(name=name), desk.calls()) == (None, [])


def test_a_request_with_conflict_markers_waits_until_they_are_resolved(desk):
    desk.decide(MARKERS.format(f"{QUESTION}\n", f"{OTHER}\n"), **SMALL)
    assert not desk.calls()
    assert "conflict markers" in desk.daemon_note
    assert desk.decide(depth="instant").state == "done"


def test_a_changed_question_needs_a_new_tick_and_a_stale_copy_is_not_one(desk):
    stale = desk.ask(box=" ", depth="instant").read_text()
    first = desk.decide(depth="instant")
    edited = desk.ask(OTHER, depth="instant").read_text()
    for text in (edited, stale, edited):
        request = desk.write("Request", text)
        desk.run()
    assert len(desk.calls()) == 1
    assert f"{first.id}/status|the earlier session" in desk.daemon_note.partition("has changed")[2]
    untick(request, SEND)
    desk.run()
    tick(request, SEND)
    assert (desk.run().state, len(desk.sessions)) == ("done", 2)


def test_a_copied_request_starts_nothing_until_it_is_typed_over_and_ticked_again(desk):
    desk.ask(**ASKS)
    desk.ask(name="Twin", **ASKS)
    desk.run()
    rewrite(desk.root / "Twin.md", QUESTION, OTHER)
    desk.run()
    assert len(desk.sessions) == 1
    assert changes_nothing(desk)
    for action in (untick, tick):
        action(desk.root / "Twin.md", SEND)
        desk.run()
    assert len(desk.sessions) == 2


@pytest.mark.parametrize("stage", ["decided", "interviewed"])
@pytest.mark.parametrize("halves", ["together", "old first", "new first", "after an edit"])
def test_a_renamed_request_keeps_its_session_and_its_link(desk, request, stage, halves):
    session, calls = request.getfixturevalue(stage), len(desk.calls())
    old, new = desk.root / "Request.md", desk.root / "Moved" / "Mail.md"
    if halves == "after an edit":
        rewrite(old, QUESTION, f"{QUESTION} It is urgent.")
        desk.run()
    text = old.read_text()
    old.unlink() if halves != "new first" else save(new, text)
    if halves.endswith("first"):
        desk.run()
    old.unlink(missing_ok=True)
    save(new, text)
    desk.run()
    assert (len(desk.sessions), len(desk.calls()), session.status["request"]) == (1, calls, "[[Moved/Mail]]")
    assert changes_nothing(desk)


def test_moving_a_requests_folder_under_a_running_daemon_updates_the_link(desk, skip_time):
    session = desk.decide(name="Inbox/Mail", depth="instant")
    with desk.watching():
        let_it_look(desk, skip_time)
        (desk.root / "Inbox").rename(desk.root / "Archive")
        wait_for(lambda: session.status["request"] == "[[Archive/Mail]]")
    assert len(desk.calls()) == 1


def test_a_request_that_is_renamed_and_edited_at_once_waits_at_the_interview(desk, decided):
    (desk.root / "Request.md").unlink()
    assert desk.decide(OTHER, name="Renamed", **SMALL).gate_kinds == ["interview"]


def test_a_session_deleted_in_mid_call_stays_deleted(desk, script, skip_time):
    desk.ask(**SMALL)
    with in_mid_call(script, "interview") as asked, desk.watching():
        assert asked.wait(60)
        wait_for_first_opinion(desk)
        shutil.rmtree(desk.sessions[0].path)
        let_it_look(desk, skip_time)
    wipe_state()
    assert (desk.run(), len(desk.calls())) == (None, OPENING_CALLS)


def test_a_duplicated_session_does_not_run_and_a_renamed_one_goes_on(desk, interviewed):
    session = interviewed
    session.send()
    shutil.copytree(session.path, session.path.with_name("copy"))
    tick(session.steer, "Pause")
    desk.run()
    assert len(desk.calls()) == OPENING_CALLS
    assert "is a copy of" in desk.daemon_note
    shutil.rmtree(session.path)
    assert (desk.run().state, len(desk.calls())) == ("done", SMALL_CALLS)
    assert changes_nothing(desk)


@pytest.mark.parametrize("left", [None, "", "---\ntype: coun"])
def test_lost_receipts_are_rebuilt_from_the_sessions(desk, decided, left):
    session = decided
    receipts = desk.council / "Requests.md"
    before = receipts.read_text()
    receipts.unlink() if left is None else receipts.write_text(left)
    desk.run()
    assert (receipts.read_text(), len(desk.calls())) == (before, SMALL_CALLS)

    receipts.unlink()
    shutil.rmtree(session.path)
    (desk.root / "Request.md").touch()  # Or the fixture's copy looks like one that sync has just brought.
    assert desk.run().gate_kinds == ["interview"]  # With no trace left of the first, it asks before it spends.


def test_stale_copies_of_the_daemons_own_notes_are_put_right(desk, skip_time):
    desk.run()
    stale = {path: path.read_text() for path in (desk.council / "Requests.md", desk.council / "Daemon.md")}
    desk.ask(**ASKS)
    session = desk.run()
    stale[session / "status.md"] = session.read("status")
    session.send()
    with desk.watching():
        wait_briskly(skip_time, lambda: session.state == "done" and "not promoted" in desk.daemon_note)
        for path, text in stale.items():
            save(path, text)
            wait_briskly(skip_time, lambda path=path, text=text: path.read_text() != text)
        assert session.state == "done"


def test_a_stale_gate_that_comes_back_changes_nothing(desk, interviewed):
    session = interviewed
    blank = session.gate.read_text()
    type_under(session.gate, "How soon", "By Friday.")
    session.send()
    desk.run()
    before = desk.snapshot()
    save(session.gate, blank)
    desk.run(once=True)
    assert desk.snapshot() == before
    assert "By Friday." in session.read("brief")


def test_an_answer_survives_a_half_written_gate_markers_and_a_conflict_copy(desk, interviewed):
    session = interviewed
    gate, blank = session.gate, session.gate.read_text()
    type_under(gate, "How soon", "By Friday.")
    session.send()
    answered = gate.read_text()
    for text in ("", answered[:20], answered[: len(answered) // 2], MARKERS.format(blank, answered)):
        save(gate, text)
        desk.run()
        assert (gate.read_text(), len(desk.calls())) == (text, OPENING_CALLS)
    assert "conflict markers" in session.read("status")

    save(gate, blank)
    copy = session / "questions-1 (conflicted copy).md"
    save(copy, answered)
    desk.run()
    assert "holds answers" in session.read("status")
    copy.replace(gate)
    run_until(desk, "turn")
    assert "By Friday." in desk.calls("turn")[0].text


@pytest.mark.parametrize("step", ["request", "interview"])
def test_a_damaged_record_pauses_its_session_and_is_not_bought_again(desk, interviewed, step):
    session, record = interviewed, interviewed / "turns" / f"{step}.md"
    whole = record.read_text()
    for damage in (None, "", "---\ntype: council-", "\0" * 99, "A note of mine."):
        untick(session.gate, SEND)
        assert (desk.run().state, record.name in desk.daemon_note) == ("waiting", False), ascii(damage)
        record.unlink() if damage is None else record.write_text(damage)
        session.send()
        desk.run()
        assert (len(desk.sessions), len(desk.calls())) == (1, OPENING_CALLS), ascii(damage)
        assert f"turns/{step}.md" in desk.daemon_note, ascii(damage)
        assert step == "request" or session.state == "paused", ascii(damage)
        assert changes_nothing(desk)
        record.write_text(whole)
    assert (desk.run().state, len(desk.calls())) == ("done", SMALL_CALLS)


def test_no_call_is_bought_while_a_stray_file_lies_where_its_record_goes(desk, interviewed):
    session = interviewed
    (session / "turns/brief.md").write_text("\0" * 99)
    session.send()
    assert (desk.run().state, [call.task for call in desk.calls()[OPENING_CALLS:]]) == ("paused", ["audit"])
    assert "turns/brief.md" in session.read("status")
    assert "plan" in records(session)
