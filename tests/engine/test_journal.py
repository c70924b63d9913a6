"""The decision journal in `Track record.md`, and how the user hears that reviews are due."""

# ruff: noqa: F811  Fixtures from other test modules.

import datetime as dt

import pytest

import council_daemon
from tests.canaries import canaries
from tests.desk import tick, type_under
from tests.engine.test_reviews import DUE, days, decide, on, set_date, track  # noqa: F401
from tests.host.test_alerts import phone  # noqa: F401

ONE = ["holt"]


def journal(desk):
    return track(desk).partition("# Track record\n\n## Your decisions\n")[2].partition("\n## ")[0]


def test_the_track_record_opens_with_what_was_decided_what_was_done_and_how_it_went(desk, decide, decided):
    session = decided
    decide("Sell CANARY_boat?", private=True, cast=ONE)
    assert f"{session.id}/outcome|Should I self-host my email or use Fastmail?]]" in journal(desk)
    assert session.status["verdict"] in journal(desk) and f"Review on {DUE}." in journal(desk)

    on(desk, DUE)
    assert "1 review is due" in journal(desk) and f"{session.id}/questions-1|" in journal(desk)
    session.send("Not yet")
    desk.run()
    assert "You had not acted yet. Review on 2027-04-2" in journal(desk) and "due" not in journal(desk)

    on(desk, DUE + days(40))
    tick(session.gate, "Well")
    type_under(session.gate, "How did it go", "No mail lost. ![[Diary]]")
    session.send("I followed")
    desk.run()
    assert "You followed it, and it went well. “No mail lost." in journal(desk) and "![[Diary]]" not in journal(desk)
    assert journal(desk).count("The verdict:") == 1 and not canaries(track(desk))

    before = desk.snapshot()
    desk.run()
    assert desk.snapshot() == before


@pytest.mark.parametrize("watches", [False, True])
def test_reviews_that_open_together_raise_one_alert_and_never_a_second(desk, decide, played_once, phone, watches):
    words = ("mail", "photos", "files", "notes")
    first, _, _, later = played_once(lambda: [decide(f"Move CANARY_{word}?", cast=ONE) for word in words])
    set_date(later, DUE + days(1))
    desk.settings["notify"], desk.watches = phone.url, watches
    on(desk, DUE)
    alert = phone.alerts.get(timeout=30)
    assert alert["message"].startswith("3 reviews are due.\nobsidian://") and not canaries(str(alert))

    (first / "outcome.md").touch()  # So that it is opened again.
    on(desk, DUE + days(1))
    assert canaries(phone.alerts.get(timeout=30)["message"]) == {"notes"}
    assert phone.alerts.empty()


def test_the_list_shows_a_review_as_due_once_it_opens_or_its_day_has_come(desk, decide):
    desk.today = dt.date(2020, 1, 1)  # The list goes by the real day, which lies between this year and 2099.
    overdue, ticked, waiting = (decide(f"Move my {what}?", cast=ONE) for what in ("mail", "photos", "files"))
    for session in (ticked, waiting):
        set_date(session, dt.date(2099, 1, 1))
    ticked.say("Happened: Two outages")
    desk.run()
    assert {row.id for row in council_daemon.list_sessions(desk.root, due=True)} == {overdue.id, ticked.id}
