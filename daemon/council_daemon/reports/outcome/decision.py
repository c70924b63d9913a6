"""The note that an outcome is promoted to: what to remember of it a year on. The reply stays in the outcome."""

import datetime as dt
from dataclasses import dataclass

from council_daemon.protocol.audit import audit
from council_daemon.protocol.audit.audit import Flaw
from council_daemon.protocol.records.replies import Synthesis
from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps import steps
from council_daemon.protocol.steps.todos import Decision
from council_daemon.reports.outcome import outcome, verdict
from council_daemon.reports.render import Report


@dataclass(frozen=True)
class DecisionNote(Report):
    layout = "decision"
    cites_originals = True

    date: dt.date
    title: str
    tags: list[str]
    verdict: str
    blocking: list[Flaw]
    card: Synthesis | None
    decided: Decision | None


def report(session: Session) -> DecisionNote:
    return DecisionNote(
        date=session.need("verdict", Verdict).date,
        title=session.request.title,
        tags=outcome.tags(session),
        verdict=verdict.sentence(session),
        blocking=audit.blocking(session),
        card=session.synthesis,
        decided=steps.decision(session),
    )
