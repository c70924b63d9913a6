"""What the outcome says of the council's work, below the reply: how sure it is, and all that is folded."""

from dataclasses import dataclass
from typing import Literal

from council_daemon.protocol.audit import audit
from council_daemon.protocol.audit.audit import Correction, Flaw
from council_daemon.protocol.debate import checkpoint, findings
from council_daemon.protocol.debate.convergence import Position
from council_daemon.protocol.debate.figures import Spread, spread
from council_daemon.protocol.opening import briefing, research
from council_daemon.protocol.records.rulings import Round
from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts
from council_daemon.reports.debate import timeline, views, voices
from council_daemon.reports.outcome.verdict import VerdictReport
from council_daemon.reports.sums import sums
from council_daemon.reports.sums.sums import MatrixReport, SumsReport

Unity = Literal["at once", "unanimous", "most", "split", "tie"]


@dataclass(frozen=True)
class Answer:
    """What a member said when the user cross-examined it, or had it argue the other side."""

    member: str
    steelman: bool
    question: str
    answer: str


@dataclass(frozen=True)
class CouncilReport:
    changed: tuple[str, ...] | None
    """What the first opinion missed. None if the reply was not compared with one."""
    unity: Unity
    is_in_doubt: bool
    """It was a close call, a vote is missing, or a check could not be made."""
    against: str
    """The best case against."""
    unchecked: list[str]
    """The Auditor's tasks that gave nothing."""
    won: Position
    winner_votes: int
    winner_is_from_an_earlier_round: bool
    unseen_by_winner: list[str]
    tie_reasons: list[str]
    dissent: Position | None
    corrections: list[tuple[Correction, str]]
    """Each with the reason why it may itself be wrong, if one was given."""
    mended: tuple[Flaw, ...]
    small_flaws: list[Flaw]
    """Those that are still in the reply, and do not block."""
    findings: list[findings.Group]
    overlooked: int
    spread: Spread | None
    sums: SumsReport | None
    matrix: MatrixReport | None
    answers: list[Answer]
    assumptions: tuple[str, ...]
    timeline: timeline.Timeline
    close_reason: str
    raised_at_vote: list[str]
    unasked: list[str]
    tally: list[parts.StanceVotes]
    voices: voices.Voices
    research: dict[str, str]
    """The topic of each research note, by the note's name."""
    searched_in_vain: list[str]
    spare_threads: int
    """How many more threads the user allowed than this depth has topics for."""
    idle_turns: list[tuple[int, str]]
    """The round and member of each turn that a fresh start did not mend."""
    depth: str
    headlines: dict[int, dict[str, str | None]]
    """By round and member. None stands for a turn that argued the other side."""


def report(session: Session, verdict: VerdictReport) -> CouncilReport:
    card, won, dissent = session.synthesis, session.won, views.firmest_dissent(session)
    doubts = {each.correction: each.because for each in card.doubted_corrections} if card else {}
    groups, unasked, standing = findings.groups(session), briefing.unasked(session), audit.standing(session)
    seats = [(round, member) for round in session.rounds for member in round.seats]
    compared = session.first_opinion and not (session.request.embedded or session.request.reconsiders)
    unity, unchecked = _unity(session, verdict), audit.unchecked(session)
    return CouncilReport(
        changed=card.changed if card and compared else None,
        unity=unity,
        is_in_doubt=unity in ("split", "tie") or bool(unchecked or verdict.did_not_vote),
        against=(card.minority_view if card else "") or (dissent.turn.headline if dissent else won.turn.concession),
        unchecked=unchecked,
        won=won,
        winner_votes=session.tally.votes.get(session.winner, 0),
        winner_is_from_an_earlier_round=won.round < session.complete_rounds,
        unseen_by_winner=briefing.unseen_by_winner(session),
        tie_reasons=briefing.typed_at(session, "tie"),
        dissent=dissent,
        corrections=[(each, doubts.get(number, "")) for number, each in enumerate(audit.corrections(session), 1)],
        mended=() if standing == audit.flaws(session) else audit.flaws(session),
        small_flaws=[flaw for flaw in standing if not flaw.blocking],
        findings=groups,
        overlooked=sum(group.fate == "overlooked" for group in groups),
        spread=spread(session),
        sums=sums.in_outcome(session),
        matrix=sums.scores(session),
        answers=_answers(session),
        assumptions=session.assumptions,
        timeline=timeline.report(session),
        close_reason=session.close.reason if session.close else "planned",
        raised_at_vote=[question for question in briefing.open_at_vote(session) if question not in unasked],
        unasked=unasked,
        tally=parts.tally(session),
        voices=voices.report(session),
        research={found.name: found.call.subject for found in research.topics(session) if found.research},
        searched_in_vain=research.sent_in_vain(session),
        spare_threads=max(0, len(session.agenda.threads) - session.depth.topics[1]),
        idle_turns=[(round.number, member) for round, member in seats if checkpoint.disengaged(session, round, member)],
        depth=session.agenda.depth,
        headlines={
            round.number: {
                member: None if "steelman" in round.directives_for(member) else turn.headline
                for member, turn in session.turns(round.number).items()
            }
            for round in session.rounds
        },
    )


def _unity(session: Session, verdict: VerdictReport) -> Unity:
    if session.pick("tie", "tie"):
        return "tie"
    if verdict.split:
        return "split"
    if views.firmest_dissent(session):
        return "most"
    return "at once" if session.close and session.close.reason == "agreed" and session.close.after == 1 else "unanimous"


def _answers(session: Session) -> list[Answer]:
    """A directive for a round that never came, or that its member did not answer, has an empty answer."""
    return [
        Answer(
            member=each.member,
            steelman=each.kind == "steelman",
            question=each.text,
            answer=getattr(session.turn(round.number, each.member), each.kind, ""),
        )
        for round in session.series("round", Round)
        for each in round.directives
        if each.member in session.members
    ]
