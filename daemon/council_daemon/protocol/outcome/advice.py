"""The council's reply: the first opinion amended with what was found, then checked, mended and checked again."""

import datetime as dt

from council_daemon.protocol.audit import audit
from council_daemon.protocol.opening import first_opinion
from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.step_names import ADVICE, MENDED_ADVICE, SECOND_CHECK
from council_daemon.protocol.records.steps import Call, Decide, Step
from council_daemon.protocol.stages import Stages, attempts
from council_daemon.protocol.sums import sums

DEFAULT_REVIEW_DAYS = 30


def verdict(session: Session) -> Stages:
    """The vote has chosen the course, so the session ends with a verdict even if every one of these calls fails."""
    if not (session.has("synthesis") or session.verdict):
        yield first_opinion.beside(session)
        yield _call(session, ADVICE, "advice")
    if session.has(ADVICE):
        yield from _check_and_draw_card(session)
    today = session.controls.today
    days = session.synthesis.review_in_days if session.synthesis else DEFAULT_REVIEW_DAYS
    yield [Decide("verdict", Verdict(winner=session.winner, date=today, review_on=today + dt.timedelta(days)))]


def _check_and_draw_card(session: Session) -> Stages:
    if session.request.has_auditor:
        yield _call(session, "check", "check")
    if flaws := audit.flaws(session):
        yield from sums.mended(session, [f"{flaw.problem} {flaw.fix}" for flaw in flaws if flaw.in_worksheet])
        yield _call(session, MENDED_ADVICE, "advice")
    second_check = _call(session, SECOND_CHECK, "check") if session.has(MENDED_ADVICE) else []
    yield [*second_check, *_call(session, "synthesis", "synthesis")]


def _call(session: Session, step: str, task: str) -> list[Step]:
    return attempts(session, [Call(step, task, dispensable=True)])
