"""`outcome.md`: the reply, and below it what the council changed."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from council_daemon.obsidian import inert
from council_daemon.protocol.audit import audit
from council_daemon.protocol.audit.audit import Flaw
from council_daemon.protocol.opening import also_read, briefing, research
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.replies import Brief, Synthesis
from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.talk import reconsidering
from council_daemon.reports import parts
from council_daemon.reports.links import Links, copies
from council_daemon.reports.outcome import council, verdict
from council_daemon.reports.outcome.council import CouncilReport
from council_daemon.reports.render import Report


@dataclass(frozen=True)
class Outcome(Report):
    layout = "outcome"
    cites_originals = True

    frontmatter: dict[str, Any]
    title: str
    request_path: str
    """The vault path of the request's note."""
    ruling: reconsidering.Ruling | None
    brief: Brief
    follows: str
    blocking: list[Flaw]
    reply: str
    """Empty if writing it failed. The winning answer then stands in."""
    small_model: bool
    verdict: verdict.VerdictReport
    card: Synthesis | None
    council: CouncilReport | None
    """None if the first opinion was the answer."""
    answered_in_vain: bool
    """The user answered the interview, and then took the first opinion, which had not seen the answers."""
    hunch: str
    review_on: dt.date | None
    sources: tuple[Source, ...]
    copies: dict[str, str]
    """The session's copy of each source that is cited by its original, by the source's name."""
    unread: list[Source]
    left_out: list[parts.NotReadLine]
    """The embeds, web addresses and other links that were never tried."""
    links_not_read: int
    web: bool
    failures: list[parts.FailedStep]
    unheard: parts.Unheard
    notices: list[str]
    local: bool
    cost_usd: float


def report(session: Session, to: Links, *, request_path: str = "") -> Outcome:
    """`request_path` is where the request is now, if it has moved since it was sent."""
    request, found = session.request, verdict.report(session)
    unread, left_out = [source for source in session.sources if source.problem], also_read.not_read(session)
    return Outcome(
        frontmatter=_frontmatter(session, to, is_split=found.split),
        title=request.title,
        request_path=request_path or request.path,
        ruling=reconsidering.ruling(session),
        brief=session.brief,
        follows=request.follows,
        blocking=audit.blocking(session),
        reply=session.advice,
        small_model=request.embedded,
        verdict=found,
        card=session.synthesis,
        council=council.report(session, found) if session.council_sat else None,
        answered_in_vain=not session.council_sat and any(each.answer for each in briefing.clarifications(session)),
        hunch=request.hunch,
        review_on=session.need("verdict", Verdict).review_on,
        sources=session.sources,
        copies={name: note for name, note in copies(session).items() if name in to.originals},
        unread=unread,
        left_out=parts.not_read(left_out),
        links_not_read=len(unread) + len(left_out),
        web=request.reach.web,
        failures=list(parts.failures(session).values()),
        unheard=parts.unheard(session),
        notices=session.notices,
        local=request.reach.local,
        cost_usd=session.cost_usd,
    )


def _frontmatter(session: Session, to: Links, *, is_split: bool) -> dict[str, Any]:
    request, tied = session.request, bool(session.pick("tie", "tie"))
    phases = {clarification.phase for clarification in briefing.clarifications(session)}
    return {
        "type": "council-session",
        "aliases": None if request.private else [request.title],
        "date": request.date,
        "slug": to.id,
        "problem": request.problem,
        "participants": list(session.members),
        "winner": session.winner or None,
        "tied": tied,
        "tie_broken_by_user": tied,
        "votes": session.tally.votes,
        "had_research_gap_round": any(found.research and found.run == 2 for found in research.topics(session)),
        **{f"had_phase{phase}_clarification": phase in phases for phase in (1, 2, 3)},
        "open_questions_at_vote": [] if request.private else briefing.open_at_vote(session),
        "shape": session.shape,
        "tags": tags(session),
        "review_on": session.need("verdict", Verdict).review_on,
        "split": is_split,
        "cssclasses": ["council", "council-outcome"],
    }


def tags(session: Session) -> list[str]:
    given = session.synthesis.tags if session.synthesis else ()
    return list(dict.fromkeys(filter(None, map(inert.tag, given))))
