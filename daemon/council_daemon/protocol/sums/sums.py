"""A session's sums: when its worksheet is written, which one counts, and what it comes to."""

from collections.abc import Sequence
from functools import lru_cache

from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.stages import Stages, attempts
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.sums.origins import doubts
from council_daemon.protocol.sums.worksheet import Problem, Sums, Worksheet, work_out

FIRST, SECOND, MENDED = "worksheet", "worksheet-2", "worksheet-3"


def written(session: Session) -> Stages:
    """A worksheet in which code finds a problem is asked for once more."""
    yield attempts(session, [Call(FIRST, "worksheet", dispensable=True)])
    first = session.get(FIRST, Worksheet)
    if first and faults(first):
        yield attempts(session, [Call(SECOND, "worksheet", dispensable=True)])


def faults(worksheet: Worksheet) -> list[Problem]:
    return [*worked_out(worksheet).problems, *doubts(worksheet)]


def mended(session: Session, flaws: Sequence[str]) -> Stages:
    """The worksheet is written again, once, if the check of the reply found flaws before it was filed."""
    if flaws and sheet(session) and not session.has(step_names.filed("worksheet")):
        yield attempts(session, [Call(MENDED, "worksheet", subject="\n".join(flaws), dispensable=True)])


def sheet(session: Session) -> Worksheet | None:
    """The worksheet that counts: the latest, unless an earlier one has fewer problems."""
    tries = filter(None, (session.get(step, Worksheet) for step in (MENDED, SECOND, FIRST)))
    return min((each for each in tries if each.results), key=lambda each: len(worked_out(each).problems), default=None)


def at_verdict(session: Session) -> Sums | None:
    """The sums that the council argues from, and that the outcome shows."""
    return worked_out(found) if (found := sheet(session)) else None


def inputs(session: Session) -> tuple[Input, ...]:
    return found.inputs if (found := at_verdict(session)) else ()


@lru_cache(maxsize=64)
def worked_out(worksheet: Worksheet, changes: tuple[tuple[str, float], ...] = ()) -> Sums:
    """Every prompt holds the sums, and working them out takes tens of milliseconds."""
    return work_out(worksheet, dict(changes))
