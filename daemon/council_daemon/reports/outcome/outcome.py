"""`outcome.md`, and the decision that it is promoted to, which has other properties and no live boxes."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from council_daemon.obsidian import inert
from council_daemon.protocol import progress
from council_daemon.protocol.audit import audit
from council_daemon.protocol.audit.audit import Judged
from council_daemon.protocol.debate import checkpoint
from council_daemon.protocol.debate.convergence import Position
from council_daemon.protocol.debate.figures import Spread, spread
from council_daemon.protocol.opening import also_read, briefing, research
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.replies import Synthesis
from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.talk import reconsidering
from council_daemon.reports import parts
from council_daemon.reports.debate import timeline, views, voices
from council_daemon.reports.debate.voices import Voices
from council_daemon.reports.links import Links, copies
from council_daemon.reports.opening import not_read
from council_daemon.reports.outcome import advice, verdict
from council_daemon.reports.render import Report
from council_daemon.reports.sums import sums
from council_daemon.reports.sums.sums import MatrixReport, SumsReport


@dataclass(frozen=True)
class Card:
    """The decision card."""

    on_this_side: int
    members: int
    ballots: int
    tied_answers: int
    """How many answers the user chose between, or 0 if there was no tie."""
    tie_reasons: list[str]
    shows_unity: bool
    hunch: str


@dataclass(frozen=True)
class Outcome(Report):
    layout = "outcome"
    cites_originals = True

    frontmatter: dict[str, Any]
    title: str
    promoted: bool
    promotable: bool
    small_model: bool
    verdict: verdict.VerdictReport
    request_path: str
    """The vault path of the request's note."""
    warnings: advice.Warnings
    unchecked: list[str]
    """The Auditor's tasks that gave nothing."""
    ruling: reconsidering.Ruling | None
    follows: str
    card: Card
    voices: Voices
    findings: advice.Findings
    spread: Spread | None
    sums: SumsReport | None
    matrix: MatrixReport | None
    answers: list[advice.Answer]
    risks: advice.Risks
    mended: list[Judged]
    assumptions: list[str]
    """Those that the user has not seen before."""
    agreed: tuple[str, ...]
    """The assumptions that the user left ticked in the interview."""
    unseen_by_winner: list[str]
    winner_is_from_an_earlier_round: bool
    unread: list[Source]
    left_out: list[not_read.Line]
    """The embeds, web addresses and other links that were never tried."""
    links_not_read: int
    synthesis: Synthesis | None
    reasons_of_voters: dict[str, str]
    """Those who voted for the winner. They stand in for a synthesis that failed."""
    winner_votes: int
    timeline: timeline.Timeline
    close_reason: str
    dissent: Position | None
    review_on: dt.date
    raised_at_vote: list[str]
    unasked: list[str]
    tally: list[parts.StanceVotes]
    sources: tuple[Source, ...]
    copies: dict[str, str]
    """The session's copy of each source that is cited by its original, by the source's name."""
    research: dict[str, str]
    """The topic of each research note, by the note's name."""
    web: bool
    spare_threads: int
    """How many more threads the user allowed than this depth has topics for."""
    failures: list[parts.FailedStep]
    idle_turns: list[tuple[int, str]]
    """The round and member of each turn that a fresh start did not mend."""
    unheard: parts.Unheard
    notices: list[str]
    local: bool
    cost_usd: float
    depth: str
    headlines: dict[int, dict[str, str | None]]
    """By round and member. None stands for a turn that argued the other side."""


def report(session: Session, to: Links, *, promoted: bool = False, request_path: str = "") -> Outcome:
    """`request_path` is where the request is now, if it has moved since it was sent."""
    request, tally, unasked = session.request, session.tally, briefing.unasked(session)
    seats = [(round, member) for round in session.rounds for member in round.seats]
    unread, left_out = [source for source in session.sources if source.problem], also_read.not_read(session)
    agreed = session.agenda.assumptions if "interview" in session.gates else ()
    return Outcome(
        frontmatter=_decision_frontmatter(session, to) if promoted else _frontmatter(session, to),
        title=request.title,
        promoted=promoted,
        promotable=not request.private,
        small_model=request.embedded,
        verdict=verdict.report(session),
        request_path=request_path or request.path,
        warnings=advice.warnings(session),
        unchecked=audit.unchecked(session),
        ruling=reconsidering.ruling(session),
        follows=request.follows,
        card=_card(session),
        voices=voices.report(session),
        findings=advice.findings_of(session),
        spread=spread(session),
        sums=sums.in_outcome(session),
        matrix=sums.scores(session),
        answers=advice.answers(session),
        risks=advice.risks(session),
        mended=advice.mended(session),
        assumptions=[each for each in session.assumptions if each not in agreed],
        agreed=agreed,
        unseen_by_winner=briefing.unseen_by_winner(session),
        winner_is_from_an_earlier_round=session.final.positions[session.winner].round < session.complete_rounds,
        unread=unread,
        left_out=not_read.lines(left_out),
        links_not_read=len(unread) + len(left_out),
        synthesis=session.synthesis,
        reasons_of_voters={m: ballot.rationale for m, ballot in tally.ballots.items() if ballot.vote == session.winner},
        winner_votes=tally.votes[session.winner],
        timeline=timeline.report(session),
        close_reason=session.close.reason if session.close else "planned",
        dissent=views.firmest_dissent(session),
        review_on=session.need("verdict", Verdict).review_on,
        raised_at_vote=[question for question in briefing.open_at_vote(session) if question not in unasked],
        unasked=unasked,
        tally=parts.tally(session),
        sources=session.sources,
        copies={name: note for name, note in copies(session).items() if name in to.originals},
        research={found.name: found.call.subject for found in research.topics(session) if found.research},
        web=request.reach.web,
        spare_threads=max(0, len(session.agenda.threads) - session.depth.topics[1]),
        failures=list(parts.failures(session).values()),
        idle_turns=[(round.number, member) for round, member in seats if checkpoint.disengaged(session, round, member)],
        unheard=parts.unheard(session),
        notices=progress.notices(session),
        local=request.reach.local,
        cost_usd=session.cost_usd,
        depth=session.agenda.depth,
        headlines={
            round.number: {
                member: None if "steelman" in round.directives_for(member) else turn.headline
                for member, turn in session.turns(round.number).items()
            }
            for round in session.rounds
        },
    )


def _card(session: Session) -> Card:
    final, leaders = session.final, session.tally.leaders
    return Card(
        on_this_side=len(views.allies(session)),
        members=len(final.positions),
        ballots=len(session.tally.ballots),
        tied_answers=len(leaders) if len(leaders) > 1 else 0,
        tie_reasons=briefing.typed_at(session, "tie"),
        shows_unity=session.seeks_agreement,
        hunch=session.request.hunch,
    )


def _frontmatter(session: Session, to: Links) -> dict[str, Any]:
    request, tied = session.request, len(session.tally.leaders) > 1
    phases = {clarification.phase for clarification in briefing.clarifications(session)}
    return {
        "type": "council-session",
        "date": request.date,
        "slug": to.id,
        "problem": request.problem,
        "participants": list(session.members),
        "winner": session.winner,
        "tied": tied,
        "tie_broken_by_user": tied,
        "votes": session.tally.votes,
        "had_research_gap_round": any(found.research and found.run == 2 for found in research.topics(session)),
        **{f"had_phase{phase}_clarification": phase in phases for phase in (1, 2, 3)},
        "open_questions_at_vote": [] if request.private else briefing.open_at_vote(session),
        "shape": session.shape,
        "tags": _tags(session),
        "review_on": session.need("verdict", Verdict).review_on,
        "split": views.is_split(session),
        "cssclasses": ["council", "council-outcome"],
    }


def _decision_frontmatter(session: Session, to: Links) -> dict[str, Any]:
    return {
        "type": "council-decision",
        "date": session.need("verdict", Verdict).date,
        "slug": to.id,
        "problem": session.request.problem,
        "verdict": verdict.sentence(session),
        "session": to.note("outcome"),
        "tags": _tags(session),
        "cssclasses": ["council", "council-outcome"],
    }


def _tags(session: Session) -> list[str]:
    """The tags of the Scribe's latest digest that has any."""
    digests = (parts.digest(session, round.number) for round in reversed(session.rounds))
    latest = next((digest.tags for digest in digests if digest and digest.tags), ())
    return [] if session.request.private else list(dict.fromkeys(filter(None, map(inert.tag, latest))))
