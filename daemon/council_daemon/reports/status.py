"""`status.md`, which says how a session is getting on, and `steer.md`, where the user steers it."""

import datetime as dt
from dataclasses import dataclass
from typing import Any, Literal

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.protocol import progress
from council_daemon.protocol.gates.gate import Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import PRIVATE_TITLE
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps import steps
from council_daemon.reports import parts
from council_daemon.reports.debate import board, narration
from council_daemon.reports.links import Links
from council_daemon.reports.outcome import verdict
from council_daemon.reports.render import Phrase, Report, link
from council_daemon.settings.vendors import CHATGPT

State = Literal["running", "waiting", "paused", "done", "cancelled"]

_MOST_NAMED = 3


@dataclass(frozen=True)
class Status:
    """What the daemon knows of a session beyond its records. It has no clock, so an idle session is not rewritten."""

    state: State
    request: str
    """The path of the request note, which may have moved."""
    gate: Offered | None
    thinking: tuple[str, ...]
    hold: Fault | None
    faults: tuple[Fault, ...]
    activity: str
    promotable: bool
    review_on: dt.date | None
    late_gates: tuple[int, ...]
    question_changed: bool
    replying: bool = False
    """A reply to a message is on its way."""
    stopped: bool = False
    """The daemon was stopped while the session had work to do."""
    unrecorded_usd: float = 0
    """What the ledger has charged beyond the records, such as the failed attempts of a call that still waits."""


@dataclass(frozen=True)
class StatusNote(Report):
    layout = "status"

    frontmatter: dict[str, Any]
    title: str
    status: Status
    banner: Phrase | None
    has_brief: bool
    has_talk: bool
    local: bool
    on_plan: bool
    cost_usd: float
    budget: float
    failures: list[parts.FailedStep]
    takes_facts: bool
    unticked_facts: bool
    unheard: parts.Unheard
    vote_called: bool
    has_a_full_round: bool
    promotion_waits: bool
    board: board.Board
    notices: list[str]
    narration: list[Phrase]


@dataclass(frozen=True)
class SteerNote(Report):
    layout = "steer"

    title: str
    paused: bool
    promotable: bool


def report(session: Session, to: Links, status: Status, format: int) -> StatusNote:
    request, controls, goes_on = session.request, session.controls, status.state != "cancelled"
    return StatusNote(
        frontmatter=_frontmatter(session, to, status, format),
        title=_title(session),
        status=status,
        banner=_banner(session, status),
        has_brief=session.has("plan"),
        has_talk=session.decided,
        local=request.reach.local,
        on_plan=CHATGPT in request.reach.vendors,
        cost_usd=session.cost_usd + status.unrecorded_usd,
        budget=session.budget,
        failures=list(parts.failures(session).values()),
        takes_facts=not session.close,
        unticked_facts=controls.unticked_facts and not session.close,
        unheard=parts.unheard(session),
        vote_called=goes_on and controls.call_vote and not session.close,
        has_a_full_round=session.complete_rounds > 0,
        promotion_waits=goes_on and controls.promote and not session.decided and not request.private,
        board=board.report(session, len(session.rounds), () if session.decided else status.thinking),
        notices=session.notices,
        narration=list(narration.paragraphs(session, None if status.gate else status.review_on)),
    )


def steer(session: Session) -> SteerNote:
    return SteerNote(_title(session), session.controls.pause, promotable=not session.request.private)


def _title(session: Session) -> str:
    return _(PRIVATE_TITLE) if session.request.private else session.request.title


def _banner(session: Session, status: Status) -> Phrase | None:
    """The callout at the top. It names a macro in `layouts/status-banners.md`."""
    if status.state == "cancelled":
        return Phrase("cancelled")
    if session.superseded:
        return Phrase("superseded", by=session.superseded)
    if session.decided:
        return Phrase("decided", verdict=verdict.sentence(session), blocked=verdict.report(session).blocked)
    if session.controls.pause:
        return Phrase("paused")
    if status.stopped:
        return Phrase("stopped")
    if status.hold:
        return Phrase("held", hold=status.hold)
    if status.state != "running":
        return None
    phase = step_names.parse(progress.phase(session))
    planned = session.depth.rounds if phase.number else 0
    return Phrase(
        "running",
        phase=phase.family,
        round=phase.number,
        of=planned if len(session.rounds) <= planned else None,
        thinking=status.thinking,
        too_many_to_name=len(status.thinking) > _MOST_NAMED,
        activity=status.activity,
    )


def _frontmatter(session: Session, to: Links, status: Status, format: int) -> dict[str, Any]:
    request, gate, later = session.request, status.gate, session.superseded
    stuck = status.hold or status.stopped or (status.faults and status.state == "paused")
    to_do, decided = steps.still_to_do(session), steps.decision(session)
    stances = {} if request.private else _stances(session)
    return {
        "type": "council-status",
        "council_format": format,
        "slug": to.id,
        "date": request.date,
        "started": session.records["request"].at.isoformat(),
        "council_status": status.state,
        "phase": progress.phase(session),
        "problem": request.problem,
        "request": link(status.request.removesuffix(".md")),
        "waiting_on": to.note(gate.note_name) if gate else to.council("Daemon") if stuck else None,
        "convergence": session.convergence(len(session.rounds)),
        "participants": list(stances) or None,
        "stances": list(stances.values()) or None,
        "cost_usd": session.cost_usd + status.unrecorded_usd,
        "verdict": verdict.sentence(session) if session.decided and not request.private else None,
        "outcome": to.note("outcome") if session.decided else None,
        "superseded_by": to.other_session(later.by, "", "outcome") if later else None,
        "next_step_in": steps.note_of(to_do[0]) if to_do else None,
        "next_step": None if not to_do else request.problem if request.private else to_do[0].action,
        "next_step_due": to_do[0].by if to_do else None,
        "steps_due": [step.by for step in to_do if step.by] or None,
        "decided_on": decided.date if decided else None,
        "promoted": session.has("promotion"),
        "promotable": status.promotable,
        "review_on": status.review_on,
        "review_due": gate is not None and gate.gate.kind == "review",
        "reviewed": session.reviewed,
        "cssclasses": ["council", "council-status"],
    }


def _stances(session: Session) -> dict[str, str]:
    """For the Bases: where each member stood, round by round, as in "Magnus Holt: Stay · 70 → Go · 80"."""
    held: dict[str, list[str]] = {}
    for round in session.rounds:
        for member, position in session.standing(round.number).positions.items():
            if position.round == round.number:
                held.setdefault(member, []).append(f"{position.stance} · {position.turn.conviction}")
    return {member: f"{session.members[member].name}: {' → '.join(path)}" for member, path in held.items()}
