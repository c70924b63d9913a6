"""Reading a session as a typed report. It needs no daemon, and writes nothing."""

from dataclasses import dataclass, replace
from pathlib import Path

from council_daemon.api.listing import SessionSummary, read_summary
from council_daemon.api.naming import open_session
from council_daemon.api.vaults import VaultPath
from council_daemon.faults import not_waiting
from council_daemon.protocol import progress
from council_daemon.protocol.audit import audit
from council_daemon.protocol.audit.audit import Correction, Flaw
from council_daemon.protocol.records.replies import Synthesis
from council_daemon.protocol.sums import facts
from council_daemon.reports.debate import board
from council_daemon.reports.debate.board import Board
from council_daemon.reports.outcome import verdict
from council_daemon.settings import Settings
from council_daemon.vault.session.stored import StoredSession


@dataclass(frozen=True)
class Outcome:
    path: Path
    verdict: str
    """What to do, in one sentence."""
    winner: str
    """This and `stance` are empty if the first opinion was the answer."""
    stance: str
    answer: str
    """The winning answer, word for word."""
    votes: dict[str, int]
    warnings: list[str]
    synthesis: Synthesis | None
    """The card that is drawn from the reply: the reasons, the first step, the risks. None if that call failed."""
    corrections: tuple[Correction, ...] = ()
    """What the Auditor found wrong in the question and its sources."""
    blocking_flaws: tuple[Flaw, ...] = ()
    reply: str = ""
    """What the outcome opens with, in Markdown."""
    facts: tuple[str, ...] = ()
    """What the user has reported since. It outranks the reply."""
    holds: bool = True
    """False if those facts may overturn the verdict."""


@dataclass(frozen=True)
class SessionReport:
    summary: SessionSummary
    """The session's row in `list_sessions`."""
    folder: Path
    waiting_on: Path | None
    """The note that the user has to act on."""
    title: str
    question: str
    problem: str
    """The title as a list may show it, which for a private session is "Private question"."""
    phase: str
    cost_usd: float
    names: dict[str, str]
    """Each member's name, by slug."""
    board: Board
    """Where the members stand now."""
    rounds: tuple[Board, ...]
    """Where they stood in each round."""
    outcome: Outcome | None


@not_waiting()
def read_session(vault: VaultPath, session: str | None = None, *, settings: Settings | None = None) -> SessionReport:
    """Read the session that has this id, part of an id, or path. With none, read the latest."""
    return report_on(open_session(session, vault, settings))


def report_on(stored: StoredSession) -> SessionReport:
    session, request = stored.session, stored.session.request
    summary, outcome = read_summary(stored.vault, stored.id), _outcome(stored) if session.decided else None
    if outcome and not request.private:  # `status.md` may be behind the records, or written by an earlier release.
        summary = replace(summary, verdict=outcome.verdict)
    if session.superseded:
        summary = replace(summary, superseded_by=stored.vault.session_folders.find(session.superseded.by).name)
    return SessionReport(
        summary=summary,
        folder=stored.folder,
        waiting_on=stored.vault.root / summary.waiting_on if summary.waiting_on else None,
        title=request.title,
        question=request.question,
        problem=request.problem,
        phase="cancelled" if session.has("cancel") else progress.phase(session),
        cost_usd=round(session.cost_usd, 4),
        names=stored.links.names,
        board=board.report(session, len(session.rounds)),
        rounds=tuple(board.report(session, round.number) for round in session.rounds),
        outcome=outcome,
    )


def _outcome(stored: StoredSession) -> Outcome:
    session = stored.session
    found, won = verdict.report(session), session.final.positions.get(session.winner)
    corrections, flaws = audit.corrections(session), tuple(audit.blocking(session))
    told = facts.current(session)
    holds = facts.standing(session, told) == "holds"
    warnings = {
        "The verdict may no longer hold.": not holds,
        **{f"Do not act on this yet. {flaw.problem}": True for flaw in flaws},
        **{f"Correction: {each.correction}": True for each in corrections},
        "The Auditor could not make all its checks.": audit.unchecked(session),
        "This is a split verdict.": found.split,
        "Not everyone voted.": found.did_not_vote,
        "This is hard to undo, and was not debated in depth.": found.too_shallow,
        "Not every link was read. The outcome note says why.": any(each.problem for each in session.sources),
    }
    answer = won.turn.answer if won else session.advice
    return Outcome(
        path=stored.path("outcome"),
        verdict=found.sentence,
        winner=session.winner,
        stance=won.stance if won else "",
        answer=answer,
        votes=session.tally.votes,
        warnings=[warning for warning, applies in warnings.items() if applies],
        synthesis=session.synthesis,
        corrections=corrections,
        blocking_flaws=flaws,
        reply=session.advice or answer,
        facts=tuple(each.fact.text for each in told),
        holds=holds,
    )
