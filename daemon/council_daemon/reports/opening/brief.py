"""`brief.md`: the question, and all that the user has added to it."""

from dataclasses import dataclass
from typing import Any

from council_daemon.protocol.opening import briefing
from council_daemon.protocol.opening.briefing import Clarification
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts
from council_daemon.reports.links import Links
from council_daemon.reports.render import Report


@dataclass(frozen=True)
class BriefNote(Report):
    layout = "brief"

    frontmatter: dict[str, Any]
    title: str
    question: str
    interviewed: bool
    reconsiders: bool
    from_interview: list[Clarification]
    options: tuple[str, ...]
    shows_assumptions: bool
    assumptions: tuple[str, ...]
    unasked: list[str]
    threads: tuple[str, ...]
    web: bool
    good_answer: str
    sources: tuple[Source, ...]
    later: dict[int, list[Clarification]]
    """What the user said after the interview, by phase."""
    facts: tuple[str, ...]


def report(session: Session, to: Links) -> BriefNote:
    request, brief = session.request, session.brief
    by_phase: dict[int, list[Clarification]] = {}
    for each in briefing.clarifications(session):
        by_phase.setdefault(each.phase, []).append(each)
    return BriefNote(
        frontmatter=parts.transcript_frontmatter("council-brief", session, to),
        title=request.title,
        question=request.question,
        interviewed="interview" in session.gates,
        reconsiders=bool(request.reconsiders),
        from_interview=by_phase.pop(0, []),
        options=session.options,
        shows_assumptions=bool(session.assumptions) or not session.attended,
        assumptions=session.assumptions,
        unasked=briefing.unasked(session),
        threads=session.agenda.threads,
        web=request.reach.web,
        good_answer=brief.good_answer,
        sources=session.sources,
        later=by_phase,
        facts=session.facts,
    )
