"""The three arms that go through the engine: write a request note, serve its vault, and tick what a user must.

Each session has a vault to itself and is private, so that it has no web and no memory of its twin.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from council_daemon import Fault, Settings, ask, files, list_sessions, serve
from council_daemon.api.naming import open_session
from council_daemon.models.call import OverBudget
from council_daemon.obsidian import markdown
from council_daemon.protocol.audit import audit
from council_daemon.protocol.debate import findings
from council_daemon.protocol.debate.convergence import Standing
from council_daemon.protocol.gates.gate import Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Failure, Record, Shortfall
from council_daemon.protocol.records.session import Session
from council_daemon.vault.session.stored import StoredSession
from evaluation.cases import Answer, Case, middle, tokens_in
from evaluation.workspace import OutOfMoney, Workspace

_NO_MONEY = {OverBudget("session", 0, 0).remedy, OverBudget("month", 0, 0).remedy}


async def sit(workspace: Workspace, case: Case, *, audit: bool) -> Session:
    """Run the case's session to its end, or on from where it stopped. It may end without a verdict."""
    vault = _vault(workspace, case, audit=audit)
    settings = replace(workspace.capped(), audit=audit)
    if not any(vault.glob(f"{settings.folder}/requests/*.md")):
        files.make_folder(vault / ".obsidian")
        hands_off: dict[str, Any] = {"depth": workspace.setup.depth, "interrupt": "never", "shape": case.shape}
        ask(vault, case.note, options=case.options, private=True, settings=settings, **hands_off)
    return await see_through(vault, settings, case.id, case.by_lot)


async def see_through(
    vault: Path, settings: Settings, name: str, by_lot: Callable[[Sequence[str]], str], answers: str = ""
) -> Session:
    """Serve a vault until its session ends. `answers` is what the user types into the interview."""
    has_retried = False
    while True:
        await serve(vault, settings, once=True)
        if not (stored := _opened(vault, settings)):
            raise Fault(f"No session started for {name}.", f"See why in {vault / settings.folder / 'Daemon.md'}.")
        session = stored.session
        if _ran_short(session):
            raise OutOfMoney
        if session.ended:
            return session
        offered = _open_gate(session)
        if offered and offered.gate.kind == "tie":
            _tick(stored, offered, by_lot(session.tally.leaders))
        elif offered and offered.gate.kind == "failure":
            _tick(stored, offered, _give_up(session, offered) if has_retried else "retry")
            has_retried = True
        elif offered and offered.gate.kind in ("interview", "clarify", "deadlock"):
            _send(stored, offered, answers if offered.gate.kind == "interview" else "")
        else:
            raise Fault(f"The session for {name} cannot go on.", f"See why in {stored.path('status')}.")


def verdict(session: Session) -> Answer:
    """What the outcome tells the user, and what the whole session took."""
    taken = _taken(session.records.values())
    if not session.decided:
        return taken
    from_members = (group.summary for group in findings.groups(session) if group.fate == "correction")
    said = {
        "choice": session.final.positions[session.winner].stance,
        "percent": _median_figure(session.final),
        "corrections": ("\n".join((*_auditors_words(session), *from_members)),),
    }
    return taken.model_copy(update=said)


def blind_round(session: Session, case: Case) -> Answer:
    """The same session as it stood after round 1: the members have read the Auditor, and not one another."""
    standing = session.standing(1)
    turns = {session.turn_step(1, member) for member in standing.positions}
    ended = max((session.records[step].at for step in turns), default=None)
    said = {
        "choice": case.most_chosen(position.stance for position in standing.positions.values()),
        "percent": _median_figure(standing),
        "corrections": ("\n".join(_auditors_words(session)),),
    }
    return _taken(each for each in session.records.values() if not ended or each.at <= ended).model_copy(update=said)


def _vault(workspace: Workspace, case: Case, *, audit: bool) -> Path:
    """A session that ran short of money may have skipped steps. It is never scored, and a new one takes its place."""
    name = "council" if audit else "no-auditor"
    vaults = (workspace.folder_of(case) / step_names.numbered(name, number) for number in count(1))
    return next(
        vault for vault in vaults if not ((stored := _opened(vault, workspace.settings)) and _ran_short(stored.session))
    )


def _opened(vault: Path, settings: Settings) -> StoredSession | None:
    is_there = vault.is_dir() and list_sessions(vault, settings=settings)
    return open_session(None, vault, settings) if is_there else None


def _ran_short(session: Session) -> bool:
    found = (record.data for record in session.records.values())
    return any(
        isinstance(data, Shortfall) or (isinstance(data, Failure) and data.remedy in _NO_MONEY) for data in found
    )


def _open_gate(session: Session) -> Offered | None:
    return next((offered for step, offered in session.offers.items() if not session.has(step_names.answer(step))), None)


def _give_up(session: Session, offered: Offered) -> str:
    """A model that keeps giving unusable replies has earned its score. One that gave none is not set up right."""
    failures = [record for record in session.records.values() if isinstance(record.data, Failure)]
    last = max(failures, key=lambda record: record.at)
    if isinstance(last.data, Failure) and not last.bill:
        raise Fault(last.data.cause, last.data.remedy)
    return "skip" if "skip" in offered.gate.items[0].choices else "stop"


def _tick(stored: StoredSession, offered: Offered, choice: str) -> None:
    """Tick one choice of a gate that has one question, and then Send, which is its last box."""
    note, choices = markdown.outline(offered.note), offered.gate.items[0].choices
    lines = list(note.lines)
    for box in (note.boxes[choices.index(choice)], note.boxes[-1]):
        lines[box.line] = lines[box.line].replace("[ ]", "[x]", 1)
    files.replace(stored.path(offered.note_name), "\n".join(lines), within=stored.folder)


def _send(stored: StoredSession, offered: Offered, words: str) -> None:
    """Leave a gate's boxes as they come, type these words at its end, and tick Send."""
    before, _, send = offered.note.rpartition("- [ ]")
    files.replace(stored.path(offered.note_name), f"{before}- [x]{send}\n{words}\n", within=stored.folder)


def _auditors_words(session: Session) -> list[str]:
    return [f"{each.problem} {each.correction}" for each in audit.corrections(session)]


def _median_figure(standing: Standing) -> float | None:
    return middle(position.turn.figure for position in standing.positions.values())


def _taken(records: Iterable[Record]) -> Answer:
    bills = [record.bill for record in records if record.bill]
    return Answer(tokens=sum(map(tokens_in, bills)), usd=sum(bill.cost_usd for bill in bills))
