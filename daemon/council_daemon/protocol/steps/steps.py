"""How far the user has come. Each change to `steps.md` is recorded, so that every later reader knows it, at no cost."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import TypeVar

from council_daemon.protocol.records.replies import PlanStep
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Decide
from council_daemon.protocol.steps.todos import Decision, Progress, Todo

Dated = TypeVar("Dated", Todo, PlanStep)


def to_record(session: Session) -> list[Decide]:
    recorded, now = session.series("progress", Progress), session.controls.progress
    if now is None or recorded[-1:] == [now]:
        return []
    return [Decide(session.next_in("progress"), now)]


def progress(session: Session) -> Progress:
    return next(reversed(session.series("progress", Progress)), Progress())


def current(session: Session) -> list[Todo]:
    """Every step, done or not, in order of date."""
    return in_order_of_date(progress(session).steps)


def still_to_do(session: Session) -> list[Todo]:
    return [step for step in current(session) if not step.done] if is_open(session) else []


def note_of(step: Todo) -> str:
    """`steps`, or `steps-3` for one that the reply to the third message offered."""
    return f"steps-{offered[1]}" if (offered := re.fullmatch(r"step-(\d+)-\d+", step.id)) else "steps"


def decision(session: Session) -> Decision | None:
    return progress(session).decision


def is_open(session: Session) -> bool:
    """Whether the verdict is still being acted on: it stands, and nobody has said how it went."""
    return session.decided and not (session.superseded or session.reviewed)


def review_on(session: Session) -> dt.date | None:
    """The wait for the review starts again on the day of deciding, unless the user has chosen the date themselves."""
    chosen, verdict, decided = session.controls.review_on, session.verdict, decision(session)
    if decided and verdict and chosen and chosen == verdict.review_on and decided.date < chosen:
        return decided.date + (chosen - verdict.date)
    return chosen


def in_order_of_date(steps: Iterable[Dated]) -> list[Dated]:
    """A step with no date stays after the one that it followed."""
    date, dated = dt.date.min, []
    for step in steps:
        date = step.by or date
        dated.append((date, step))
    return [step for _, step in sorted(dated, key=lambda each: each[0])]
