"""`steps.md`, which is the user's, and the dates in it as a calendar."""

import datetime as dt
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from council_daemon.language import _
from council_daemon.obsidian import inert
from council_daemon.obsidian.markdown.task_plugins import without_fields
from council_daemon.protocol.records.replies import PlanStep
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps import steps
from council_daemon.reports.render import Report

PRODUCT = "-//council-daemon//EN"

_OURS = uuid.uuid5(uuid.NAMESPACE_OID, "council-daemon")


@dataclass(frozen=True)
class StepsNote(Report):
    layout = "steps"
    cites_originals = True

    title: str
    steps: list[PlanStep]
    message: int | None
    """The message of the talk whose reply offers them. None for the verdict's own."""


@dataclass(frozen=True)
class Day:
    """An all-day event. Calendars on phones ignore to-dos."""

    uid: str
    date: dt.date
    summary: str
    description: str
    is_cancelled: bool
    stamp: dt.datetime


def report(session: Session, planned: Sequence[PlanStep], message: int | None = None) -> StepsNote:
    def as_text(step: PlanStep) -> PlanStep:
        """The Tasks plugin would act on a model's signs for a date or a repeat."""
        return step.model_copy(update={"action": without_fields(step.action) or "…"})

    return StepsNote(session.request.title, list(map(as_text, planned)), message)


def days(session: Session, review_on: dt.date | None) -> list[Day]:
    """Each dated step, and the review. A calendar leaves the vault, so a private session's has no words of its own."""
    request, began = session.request, session.records["request"].at

    def day(id: str, date: dt.date, summary: str, *, is_cancelled: bool = False) -> Day:
        uid = uuid.uuid5(_OURS, f"{request.session} {began.isoformat()} {id}")
        return Day(str(uid), date, inert.terminal(summary), inert.terminal(request.problem), is_cancelled, began)

    found = [
        day(
            step.id,
            step.by,
            "✓ " * step.done + (request.problem if request.private else step.action),
            is_cancelled=not (step.done or steps.is_open(session)),
        )
        for step in steps.current(session)
        if step.by
    ]
    review = _("Review: %(question)s", question=request.problem)
    return [*found, *([day("review", review_on, review)] if review_on else [])]


def calendar(days: Iterable[Day], before: bytes = b"") -> bytes:
    """An iCalendar file. An event that differs from the one in the file `before` gets the next sequence number."""
    from icalendar import STATUS, TRANSP, Calendar, Event

    earlier = {}
    with suppress(ValueError):
        earlier = {event.uid: event for event in Calendar.from_ical(before).events}
    whole = Calendar.new(uid=_OURS, prodid=PRODUCT)
    for day in days:
        event = Event.new(
            uid=day.uid,
            stamp=day.stamp,
            start=day.date,
            end=day.date + dt.timedelta(day.date < dt.date.max),
            summary=day.summary,
            description=day.description,
            status=STATUS.CANCELLED if day.is_cancelled else STATUS.CONFIRMED,
            transparency=TRANSP.TRANSPARENT,
        )
        old = earlier.get(day.uid, event)
        event.sequence = old.sequence + any(old.get(key) != event.get(key) for key in ("DTSTART", "SUMMARY", "STATUS"))
        whole.add_component(event)
    written: bytes = whole.to_ical()
    return written
