"""The notes on what a session worked with: copies of sources, research, and the personas of experts."""

import datetime as dt
from dataclasses import dataclass

from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Persona, Source
from council_daemon.protocol.records.replies import Evidence, Research
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.reports.render import Report


@dataclass(frozen=True)
class SourceCopy(Report):
    layout = "source"

    source: Source


@dataclass(frozen=True)
class ResearchNote(Report):
    layout = "research"

    topic: str
    run: int
    summary: str
    cited: list[Evidence]
    uncited: list[Evidence]
    accessed: dt.date
    uncertainty: str
    notices: tuple[str, ...]


@dataclass(frozen=True)
class ExpertNote(Report):
    layout = "expert"

    persona: Persona
    prior_job: str | None
    lens: str | None
    """Both hint at the question, so a private session keeps them out of the properties."""


def research(session: Session, call: Call) -> ResearchNote:
    found, record = session.need(call.name, Research), session.records[call.name]
    return ResearchNote(
        topic=call.subject,
        run=step_names.parse(call.name).number or 1,
        summary=found.summary,
        cited=[page for page in found.evidence if page.cited],
        uncited=[page for page in found.evidence if not page.cited],
        accessed=found.accessed or record.at.date(),
        uncertainty=found.uncertainty,
        notices=record.notices,
    )


def expert(session: Session, slug: str) -> ExpertNote:
    persona = session.members[slug]
    if session.request.private:
        return ExpertNote(persona, prior_job=None, lens=None)
    return ExpertNote(persona, persona.prior_job, persona.lens)
