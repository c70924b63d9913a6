"""The review: months later, the session asks what happened. It makes no model call."""

import datetime as dt
from functools import partial
from itertools import count

from council_daemon.faults import Fault
from council_daemon.protocol.gates.dates import read_future_date
from council_daemon.protocol.gates.gate import Answer, Gate, Item, pick
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Reminder
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Ask, Decide, Step
from council_daemon.protocol.stages import Stages, still_to_ask
from council_daemon.protocol.steps import steps
from council_daemon.protocol.talk import orders, reported

_WAITS = {"week": "1 week", "month": "1 month", "quarter": "3 months"}


def review(session: Session) -> Stages:
    """Ask on the day, or when a tripwire is ticked, until the answer is not "not yet". Then only a tripwire asks."""
    if session.superseded:  # The verdict that replaced it has a review of its own.
        return
    for number in count(1):
        name = step_names.numbered("review", number)
        if not session.has(name):
            if not _new_tripwires(session) and not _day_has_come(session):
                return
            yield [Decide(name, _reminder(session))]
        if question := _question(session, name):
            yield [question, *_changes(session, name)]
        yield reported.to_remember(session, name)
        if name == concluding_gate(session):
            yield [] if session.reviewed else _changes(session, name)
            yield [Act(step_names.FILED_REVIEW, Action.FILE_REVIEW)]
        if session.answer(name, "reconvene").ticked:
            yield [Act(step_names.reconvened(name), Action.RECONVENE)]


def concluding_gate(session: Session) -> str | None:
    """The review that the user answered with anything but "not yet"."""
    reviews = session.series_steps("review")
    return next((name for name in reviews if session.pick(name, "did") not in ("", "not-yet")), None)


def latest_pick(session: Session, key: str) -> str:
    """The last choice that the user made for an item of any review."""
    picks = (session.pick(name, key) for name in reversed(session.series_steps("review")))
    return next(filter(None, picks), "")


def date_in_force(session: Session) -> dt.date | None:
    """The date given with the last "not yet", unless the user has changed the outcome's date since."""
    if not session.decided or session.superseded or session.reviewed:
        return None
    in_outcome, reviews = steps.review_on(session), session.series_steps("review")
    delays = [n for n in reviews if session.pick(n, "did") == "not-yet" and not _question(session, n)]
    if not delays:
        return in_outcome
    when, answered = _when(session, delays[-1])
    seen = [reminder.review_on for reminder in _reminders(session, delays[-1])]
    moved_while_open = in_outcome not in (None, seen[0])
    if in_outcome != seen[-1] or (moved_while_open and not when.text):
        return in_outcome and max(in_outcome, answered + dt.timedelta(1))  # Never ask twice in a day.
    return read_future_date(when.own_words or _WAITS[when.pick or "month"], answered, *session.languages)


def is_put_off(session: Session) -> bool:
    """Whether the user moved or cleared the date of an open review. Its gate is still read, but no longer due."""
    reviews = session.series_steps("review")
    if not reviews or any(session.askings(reviews[-1])):
        return False
    return not _day_has_come(session) and not any(seen.tripwires for seen in _reminders(session, reviews[-1]))


def _day_has_come(session: Session) -> bool:
    date = date_in_force(session)
    return date is not None and date <= session.controls.today


def _new_tripwires(session: Session) -> tuple[str, ...]:
    return tuple(tripwire for tripwire in orders.tripwires(session) if tripwire not in session.tripwires)


def _reminder(session: Session) -> Reminder:
    return Reminder(date=session.controls.today, review_on=steps.review_on(session), tripwires=_new_tripwires(session))


def _reminders(session: Session, name: str) -> list[Reminder]:
    """How the outcome stood when a review opened, and after each change while it was open."""
    return [session.need(name, Reminder), *session.series(step_names.changes(name), Reminder)]


def _changes(session: Session, name: str) -> list[Step]:
    """What is changed in the outcome before the answer belongs to this review, and must not open the next."""
    before, now = _reminders(session, name), _reminder(session)
    changed = now.tripwires or now.review_on != before[-1].review_on
    return [Decide(session.next_in(step_names.changes(name)), now)] if changed else []


def _question(session: Session, name: str) -> Ask | None:
    return still_to_ask(session, name, _gate(session, name), partial(_doubt, session, name))


def _doubt(session: Session, name: str, item: Item, answer: Answer) -> str:
    """With "not yet" only the date matters, and with any other answer the date does not."""
    did = session.pick(name, "did")
    if did and (did == "not-yet") != (item.key == "when"):
        return ""
    if item.key == "when" and answer.own_words:
        try:
            read_future_date(answer.own_words, _when(session, name)[1], *session.languages)
        except Fault as fault:
            return str(fault)
        return ""
    return item.doubt(answer, *session.languages)


def _when(session: Session, name: str) -> tuple[Answer, dt.date]:
    """The last answer to "when?", and the day on which it was given."""
    return [
        (answered.answers["when"], session.answered_on(name, times))
        for times, (_, answered) in enumerate(session.askings(name))
        if "when" in answered.answers
    ][-1]


def _gate(session: Session, name: str) -> Gate:
    request, about = session.request, session.need(name, Reminder).tripwires
    went = pick("went", ("well", "mixed", "badly"), required=False)
    reconvene = Item(key="reconvene", kind="checklist", choices=("yes",))
    if session.reviewed:
        return Gate(kind="review", items=(went, reconvene), about=about)
    forecasts = (
        pick(f"forecast-{number}", ("true", "false", "unknown"), required=False, text=text)
        for number, text in enumerate(session.forecasts, start=1)
    )
    hunch = pick("hunch", ("agreed", "differed", "unsure"), required=False)
    items = (
        pick("did", ("followed", "otherwise", "not-yet")),
        went,
        pick("same", ("yes", "no", "unsure"), required=False),
        *forecasts,
        *([hunch] if request.hunch and not request.private else []),
        Item(key="when", kind="date", choices=tuple(_WAITS)),
        reconvene,
    )
    return Gate(kind="review", items=items, about=about)
