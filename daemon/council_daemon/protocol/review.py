"""The review: months later, the session asks what happened. It makes no model call."""

import datetime as dt
from itertools import count

from council_daemon.protocol.dates import read_date
from council_daemon.protocol.gates import Gate, Item, pick
from council_daemon.protocol.records import Reminder
from council_daemon.protocol.session import Session
from council_daemon.protocol.stages import Stages, ask
from council_daemon.protocol.steps import Act, Decide

_WAITS = {"week": 7, "month": 30, "quarter": 91}


def review(session: Session) -> Stages:
    controls = session.controls
    for number in count(1):
        name = f"review-{number}"
        if not session.has(name):
            seen = {tripwire for reminder in session.series("review", Reminder) for tripwire in reminder.tripwires}
            tripped = tuple(tripwire for tripwire in controls.tripwires if tripwire not in seen)
            date = date_in_force(session)
            if not tripped and (date is None or controls.today < date):
                return
            yield [Decide(name, Reminder(date=controls.today, review_on=controls.review_on, tripwires=tripped))]
        yield from ask(session, name, _gate(session, session.need(name, Reminder)))
        if session.pick(name, "did") != "not-yet":
            yield [Act("filed/review", "review")]
        if session.answer(name, "reconvene").ticked:
            yield [Act(f"{name}.reconvened", "reconvene")]
        if session.pick(name, "did") != "not-yet":
            return


def concluding_gate(session: Session) -> str | None:
    """The review that the user answered with anything but "not yet"."""
    reviews = (gate for gate in session.gates if gate.startswith("review-"))
    return next((gate for gate in reviews if session.pick(gate, "did") not in ("", "not-yet")), None)


def date_in_force(session: Session) -> dt.date | None:
    """The date given with the last "not yet", unless the user has changed the outcome's date since."""
    if not session.decided or session.has("filed/review"):
        return None
    reminders = session.series("review", Reminder)
    name = f"review-{len(reminders)}"
    if not reminders or session.pick(name, "did") != "not-yet":
        return session.controls.review_on
    answered = max(r.at for step, r in session.records.items() if step.startswith(f"gates/{name}.")).date()
    when = session.answer(name, "when")
    date = read_date(when.own_words) if when.own_words else answered + dt.timedelta(_WAITS[when.pick or "month"])
    if session.controls.review_on != reminders[-1].review_on:
        if session.controls.review_on is None:
            return None
        date = session.controls.review_on
    return max(date, answered + dt.timedelta(1))  # Never ask twice in a day.


def _gate(session: Session, reminder: Reminder) -> Gate:
    forecasts = (
        pick(f"forecast-{number}", ("true", "false", "unknown"), required=False, text=text)
        for number, text in enumerate(session.forecasts, start=1)
    )
    items = (
        pick("did", ("followed", "otherwise", "not-yet")),
        pick("went", ("well", "mixed", "badly"), required=False),
        pick("same", ("yes", "no", "unsure"), required=False),
        *forecasts,
        Item(key="when", kind="date", choices=tuple(_WAITS)),
        Item(key="reconvene", kind="checklist", choices=("yes",)),
    )
    return Gate(kind="review", items=items, about=reminder.tripwires)
