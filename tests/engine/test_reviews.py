import datetime as dt
import html
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from council_daemon.protocol.council import next_steps
from council_daemon.protocol.records.session import Session
from council_daemon.settings.places import state_dir
from council_daemon.vault.session import sessions
from council_daemon.vault.upgrade import up_to_date
from tests.council import FASTMAIL, SELF_HOST
from tests.desk import SessionFolder, properties, save, tick, type_under, wait_for
from tests.trials import ALONE, run_until

DUE = dt.date(2027, 3, 25)  # 90 days after the desk's first day.
PRICE, OUTAGES = "The price passes", "Two outages"
FIRST, SECOND = "No mail is lost", "under an hour"


@pytest.fixture
def decide(desk, script):
    def decide(question="Should I self-host my email?", **options):
        name = f"Request {len(desk.sessions)}"
        return desk.decide(
            question, **{"name": name, "depth": "quick", "cast": ["holt", "vaasa"], "web": False} | options
        )

    return decide


@pytest.fixture
def due(desk, decide, played_once):
    """A session whose review has just opened."""

    def opening():
        decide()
        return [on(desk, DUE)]

    return played_once(opening)[0]


def on(desk, day):
    desk.today = day
    return desk.run()


def days(number):
    return dt.timedelta(number)


def set_date(session, text):
    save(session / "outcome.md", re.sub(r"(?m)^review_on:.*$", f"review_on: {text}", session.read("outcome")))


def resolve(session, first, second):
    for forecast, label in ((FIRST, first), (SECOND, second)):
        tick(session.gate, label, under=forecast)


def track(desk):
    return (desk.council / "Track record.md").read_text(encoding="utf-8")


def scores(desk):
    notes = (properties(path) for path in desk.council.glob("track-record/*.md"))
    return {note["member"]: (note["brier"], note["forecasts"]) for note in notes}


def test_the_review_opens_at_the_first_start_after_its_day_and_waits_for_free(desk, decided):
    session = decided
    calls = len(desk.calls())
    on(desk, DUE - days(1))
    assert (session.gates, session.status["review_on"], session.status["review_due"]) == ([], DUE, False)

    on(desk, DUE + days(3))
    assert (session.gate_kinds, session.state, session.status["review_due"]) == (["review"], "done", True)
    before = desk.snapshot()
    on(desk, DUE + days(5))
    assert (desk.snapshot(), len(desk.calls())) == (before, calls)


def test_a_waiting_review_is_not_read_from_its_records_at_each_start(desk, due):
    desk.run()
    record = due / "record.md"
    whole, was = record.read_bytes(), record.stat()
    record.write_bytes(whole.replace(b'"records"', b'"recordz"'))  # Opening the session would report this.
    os.utime(record, ns=(was.st_atime_ns, was.st_mtime_ns))
    desk.run()
    assert "need a fix" not in desk.daemon_note

    record.write_bytes(whole)
    due.send("I followed")
    desk.run()
    assert due.status["reviewed"]


def test_a_watching_daemon_opens_the_review_after_midnight_and_hears_the_answer(desk, decided):
    session = decided
    desk.today, desk.settings["rescan_seconds"] = DUE - days(1), 1
    with desk.watching():
        wait_for(lambda: "Watching" in desk.daemon_note)
        assert not session.gates
        desk.today = DUE
        wait_for(lambda: session.status["review_due"])
        resolve(session, "came true", "came true")
        session.send("I followed")
        wait_for(lambda: scores(desk) == {"holt": (0.04, 2), "vaasa": (0.04, 2)})


def test_the_date_can_be_mistyped_cleared_and_changed(desk, decided):
    session = decided
    desk.today = DUE
    for text in ("03/04/2027", "after the exams", "0202-03-04"):
        set_date(session, text)
        desk.run()
        assert text in desk.daemon_note
        assert (session.state, session.gates, session.status.get("review_on")) == ("done", [], None)

    set_date(session, "")
    desk.run()
    assert "review date" not in desk.daemon_note
    assert (session.gates, session.status.get("review_on")) == ([], None)

    set_date(session, "2 April 2027")
    desk.run()
    assert (session.gates, session.status["review_on"]) == ([], dt.date(2027, 4, 2))
    on(desk, dt.date(2027, 4, 2))
    assert session.gate_kinds == ["review"]


def test_not_yet_sets_a_new_date_each_time_and_keeps_what_was_typed(desk, due):
    outcome = due.read("outcome")
    type_under(due.gate, "What did you do?", "Still waiting for the domain.")
    tick(due.gate, "Well", "Badly")  # Unclear, and of no consequence yet.
    due.send("Not yet", "In a week")
    desk.run()
    assert (len(due.gates), due.status["review_on"], due.status["review_due"]) == (1, DUE + days(7), False)

    on(desk, DUE + days(7))
    assert (due.status["review_on"], due.status["review_due"]) == (DUE + days(7), True)
    assert "Still waiting for the domain." in due.gate.read_text(encoding="utf-8")
    due.send("Not yet")
    desk.run()
    assert due.status["review_on"] == dt.date(2027, 5, 1)

    set_date(due, "2027-04-20")
    on(desk, dt.date(2027, 4, 20))
    due.send("I followed")
    desk.run()
    assert "Still waiting for the domain." in due.read("review")
    assert (len(due.gates), due.status.get("review_on")) == (3, None)
    assert due.read("outcome") == outcome.replace(f"review_on: {DUE}", "review_on: 2027-04-20")


def test_not_yet_asks_again_for_a_date_that_is_past_or_unclear(desk, due):
    tick(due.gate, "Not yet")
    for typed, reason in (("2026-06-01", "not in the future"), ("05/06/2027", "could be"), ("in 2 weeks", "")):
        type_under(due.gate, "ask again?", typed)
        due.send()
        desk.run()
        assert reason in due.read(due.gate.stem)
    assert (len(due.gates), due.status["review_on"], due.status["review_due"]) == (3, DUE + days(14), False)


def test_an_unreadable_date_does_not_hold_up_a_finished_review(desk, due):
    type_under(due.gate, "ask again?", "no need, thanks")
    due.send("I followed")
    desk.run()
    assert len(due.gates) == 1
    assert "no need, thanks" in due.read("review")


def test_moving_the_date_puts_an_open_review_off_but_its_gate_is_still_heard(desk, due):
    for text, day, is_due in (("2027-06-01", DUE, False), ("2027-06-01", dt.date(2027, 6, 1), True), ("", DUE, False)):
        set_date(due, text)
        on(desk, max(day, desk.today))
        assert (len(due.gates), due.status["review_due"], "waiting_on" in due.status) == (1, is_due, is_due)
    due.send("I followed")
    desk.run()
    assert due.status["reviewed"]


def test_not_yet_outranks_what_was_changed_while_the_review_was_open(desk, due):
    set_date(due, "2027-12-01")
    due.say(f"Happened: {PRICE}")
    desk.run()
    assert due.status["review_due"]
    due.send("Not yet", "In a week")
    desk.run()
    assert (len(due.gates), due.status["review_on"]) == (1, DUE + days(7))


@pytest.mark.parametrize(("text", "date"), [("2027-12-01", dt.date(2027, 12, 1)), ("", dt.date(2027, 4, 25))])
def test_a_bare_not_yet_takes_the_date_just_set_in_the_outcome_or_else_a_month(desk, due, text, date):
    set_date(due, text)
    desk.run()
    due.send("Not yet")
    desk.run()
    assert due.status["review_on"] == date


def test_a_tripwire_opens_the_review_at_once_and_a_later_one_offers_to_reconvene(desk, decided):
    session = decided
    session.say(f"Happened: {PRICE}")
    desk.run()
    assert PRICE in session.gate.read_text(encoding="utf-8")
    resolve(session, "came true", "did not")
    session.send("I followed", "Well")
    on(desk, DUE)
    filed = (session.read("review"), desk.memory("holt"), track(desk).partition("## Forecasts")[2])
    assert (len(session.gates), PRICE in filed[0]) == (1, True)

    session.say(f"Happened: {OUTAGES}")
    desk.run()
    type_under(session.gate, "How did it go?", "Down all of Tuesday.")
    session.send("Badly", "Reconvene")
    again = desk.run()
    assert (session.read("review"), desk.memory("holt"), track(desk).partition("## Forecasts")[2]) == filed
    assert (len(session.gates), again.gate_kinds) == (2, ["interview"])
    again.send("Quick")
    run_until(desk, "turn")
    assert all(fact in desk.calls("turn")[-1].text for fact in (OUTAGES, "Down all of Tuesday."))


def test_the_moderator_of_a_reconvened_session_knows_what_happened(desk, due):
    type_under(due.gate, "How did it go?", "Two folders went missing.")
    due.send("I followed", "Reconvene")
    desk.run()
    assert "Two folders went missing." in desk.calls("interview")[-1].text


def test_the_users_words_reach_the_review_the_journals_and_later_advice_but_the_hunch_does_not(desk, decide):
    session = decide(hunch="my gut says zebra")
    on(desk, DUE)
    type_under(
        session.gate, "How did it go?", "The import took a weekend.\nTwo folders went missing.\n\nCafé mail is fine."
    )
    resolve(session, "did not", "cannot tell")
    session.send("I followed", "Mixed", "It differed", "Reconvene")
    again = desk.run()

    review = session.read("review")
    assert "> The import took a weekend.\n> Two folders went missing.\n>\n> Café mail is fine." in review
    assert "my gut says zebra" in review
    assert scores(desk) == {"holt": (0.64, 1), "vaasa": (0.64, 1)}
    assert "agreed with 0 of your 1 hunch" in track(desk)
    assert (again.state, again.gate_kinds) == ("waiting", ["interview"])
    again.send("Quick")
    desk.run()
    assert "Two folders went missing." in desk.calls("turn")[-1].text

    decide("Should I self-host my work email too?", cast=["holt"])
    advice = desk.calls("turn", member="holt")[-1].text
    assert all(fact in advice for fact in ("the result was mixed", "The import took a weekend.", "I gave 80%"))
    assert not any("zebra" in call.text for call in desk.calls())


@pytest.mark.parametrize("was_filed", [False, True])
def test_a_review_that_release_1_filed_is_not_remembered_afterwards(desk, was_filed):
    shutil.copytree(Path(__file__).parents[1] / "vaults" / "format-1", desk.root, dirs_exist_ok=True)
    folder = SessionFolder(desk.vault.sessions / "2026-12-25_review")
    type_under(folder.gate, "How did it go?", "The import took a weekend.")
    folder.send("I followed")
    on(desk, DUE)

    session = sessions.load(desk.vault, folder.id, DUE).session
    remembered = "filed/reported-review-1"
    left_out = {remembered} if was_filed else {remembered, "filed/review"}
    records = up_to_date({step: record for step, record in session.records.items() if step not in left_out})
    due = [step.name for step in next_steps(Session(records, session.controls))]
    assert due == ([] if was_filed else [remembered])


def test_a_verdict_that_release_1_reviewed_can_be_replaced(desk, script):
    name = "2026-12-25_review"
    shutil.copytree(Path(__file__).parents[1] / "vaults/format-1/Council/sessions" / name, desk.vault.sessions / name)
    folder = SessionFolder(desk.vault.sessions / name)
    folder.send("I followed")
    on(desk, DUE)
    (folder.path / "turns/filed/reported-review-1.md").unlink(missing_ok=True)
    for note in folder.path.glob("turns/**/*.md"):
        save(note, note.read_text(encoding="utf-8").replace('"filed/reported-review-1"', '"review-1"'))

    script.on("synthesis", replaces_earlier=True)
    later = desk.decide("Should I move back?", follows=name, **ALONE)
    assert sessions.load(desk.vault, name, DUE).session.superseded.by == later.id


def test_words_that_look_like_markdown_are_shown_as_typed(desk, due):
    lines = ["See [[Mail log|my log]]: $5 | $6", "- one", "# Then", "`dig` said <none> *twice*"]
    type_under(due.gate, "How did it go?", "\n".join(lines))
    due.send("I followed")
    desk.run()
    assert "\n".join(lines) in html.unescape(MarkdownIt().render(due.read("review")))


def test_forecasts_are_void_if_the_user_chose_otherwise(desk, due):
    resolve(due, "came true", "did not")
    due.send("I chose otherwise", "Well")
    desk.run()
    assert (due.read("review").count("Void"), scores(desk)) == (2, {})
    assert "chose otherwise" in desk.memory("holt")
    assert "I gave" not in desk.memory("holt")


def test_a_private_session_is_reviewed_and_leaves_no_other_trace(desk, decide):
    desk.run()
    before = (track(desk), desk.memory("holt"))
    session = decide(private=True, hunch=FASTMAIL, depth="standard", cast=["holt"])
    on(desk, DUE)
    assert "Forecast" not in session.gate.read_text(encoding="utf-8")
    session.send("I followed", "Well", "Reconvene")
    again = desk.run()
    assert properties(session / "review.md")["problem"] == again.status["problem"] == "Private question"
    assert (again.id != session.id, again.gate_kinds) == (True, ["interview"])
    assert (track(desk), desk.memory("holt")) == before


def test_the_track_record_is_there_from_the_first_start_but_never_replaces_a_note_of_the_users(desk):
    mine = desk.write("Council/Track record", "My running times")
    desk.run()
    assert (track(desk), "Track record.md is a note of yours" in desk.daemon_note) == ("My running times", True)

    mine.unlink()
    desk.run()
    assert properties(mine)["type"] == "council-track-record"
    assert "too early" in track(desk)
    assert "Track record" not in desk.daemon_note


def test_a_year_of_decisions(desk, script, decide):
    """Six decisions, one every 55 days. Holt always says 90% and 30%, and Vaasa 60% and 60%."""
    script.on("memory", member="holt", forecast_1=90, forecast_2=30)
    script.on("memory", member="vaasa", forecast_1=60, forecast_2=60)
    desk.settings["audit"] = "no"  # It has no part in the scores.
    script.on("synthesis", review_in_days=50)
    script.convictions = {"holt": 90, "vaasa": 60}  # Vaasa opposes Holt at first, or there would be no debate.
    swayed = {1: SELF_HOST, 2: FASTMAIL}
    year = [
        # stance, hunch, what the user did, how it went, the two forecasts
        (swayed, "self-host", "I followed", "Well", "came true", "did not"),
        (FASTMAIL, "use fastmail", "I followed", "Well", "came true", "came true"),
        (swayed, "something hosted", "I followed", "Badly", "did not", "did not"),
        (swayed, "", "I chose otherwise", "Well", "came true", "came true"),
        (FASTMAIL, "", "I followed", "Mixed", "came true", "did not"),
        (FASTMAIL, "", "I followed", "Well", "came true", "did not"),
    ]
    chart, start = desk.council / "track-record/calibration.svg", desk.today
    for number, (stance, hunch, did, went, *results) in enumerate(year):
        assert not chart.exists()
        opposed = FASTMAIL if stance == swayed else swayed
        script.stances, desk.today = {"holt": stance, "vaasa": opposed}, start + days(55 * number)
        session = decide(f"Should I move mailbox {number}?", depth="standard", hunch=hunch)
        on(desk, desk.today + days(50))
        resolve(session, *results)
        session.send(did, went)
    on(desk, start + days(365))

    # The first forecast came true 4 times of 5, and the second once.
    # Holt: (4 * 0.01 + 0.81 + 0.49 + 4 * 0.09) / 10. Vaasa: (5 * 0.16 + 5 * 0.36) / 10.
    assert scores(desk) == {"holt": (0.17, 10), "vaasa": (0.26, 10)}
    whole = track(desk)
    assert "too early" not in whole
    assert all(fact in whole for fact in ("| 0.170 | 10 |", "in 3 of 6 debates", "agreed with 1 of your 2 hunches"))
    assert re.findall(r"\| (\d) \| (\d) \|", whole) == [("1", "2"), ("0", "1"), ("1", "0"), ("1", "0")]
    dots = ElementTree.parse(chart).findall("{*}circle")
    assert [(dot.get("cx"), dot.get("cy")) for dot in dots] == [("160", "270"), ("250", "180"), ("340", "90")]

    before = desk.snapshot()
    desk.run()
    assert desk.snapshot() == before
    shutil.rmtree(state_dir())
    (desk.council / "Track record.md").unlink()
    desk.run()
    assert track(desk) == whole

    shutil.rmtree(desk.sessions[0].path)
    desk.run()
    assert (scores(desk)["holt"], chart.exists()) == ((0.2, 8), False)  # (1.7 - 0.01 - 0.09) / 8

    mine = desk.write("Council/track-record/Thoughts", "Holt is sharp.")
    shutil.rmtree(desk.vault.sessions)
    desk.run()
    assert list(mine.parent.iterdir()) == [mine]
