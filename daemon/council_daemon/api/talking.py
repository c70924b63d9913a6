"""Saying something to a session. Each message is a new file, so no note is edited."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from council_daemon.api.naming import open_session
from council_daemon.api.vaults import NeedsAnEdit, VaultPath
from council_daemon.faults import Fault, not_waiting
from council_daemon.host.ownership import serving_host
from council_daemon.protocol.records.replies import Evidence
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Ask
from council_daemon.protocol.stages import first_due
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.messages import Message
from council_daemon.protocol.talk.recipients import addressed
from council_daemon.reports.figures import figure
from council_daemon.reports.talk import Answer, exchange
from council_daemon.settings import Settings
from council_daemon.vault.session import controls
from council_daemon.vault.session.records import RecordFolder
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.session.talk import write_said

_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Replied:
    member: str | None
    """None for the Moderator."""
    name: str
    text: str
    supposed: dict[str, str]
    """After a "what if", the inputs that were changed, by label."""
    sums: dict[str, dict[str, str]]
    """What code worked out from `supposed` or from a new figure, by the result's label and the option."""
    steps: list[str] = field(default_factory=list)
    """New things to do, each with its date if it has one."""
    sources: list[str] = field(default_factory=list)
    """After `Look up:`, the addresses of the pages that were cited."""


@dataclass(frozen=True)
class Said:
    id: str
    """The id of the session."""
    path: Path
    served_by: str | None
    """The machine whose daemon serves the vault. With none, nothing happens until one is started."""
    replies: list[Replied] = field(default_factory=list)
    """This, `notices` and `reconsidered_in` are filled in only if the caller waited."""
    notices: list[str] = field(default_factory=list)
    """Whatever was not sent, read or answered, with the fix."""
    reconsidered_in: str | None = None
    """The session that the message started."""


@not_waiting()
def say(
    vault: VaultPath,
    message: str,
    session: str | None = None,
    *,
    wait: bool = False,
    timeout: float = 600,
    settings: Settings | None = None,
) -> Said:
    """Send a message to a session, or to the latest. `wait` waits for its reply, for up to `timeout` seconds."""
    stored, text = open_session(session, vault, settings), message.strip()
    if not text:
        raise NeedsAnEdit("The message is empty.", "Give one as the argument, or on standard input.")
    understood = addressed(stored.session, Message(number=0, date=stored.session.controls.today, text=text))
    if understood.kind == "refused":
        raise NeedsAnEdit(f"The message was not sent. {understood.cause}", understood.remedy)
    said = Said(stored.id, write_said(stored, text), serving_host(stored.vault))
    return _once_answered(stored, said, time.monotonic() + timeout) if wait else said


def _once_answered(stored: StoredSession, said: Said, deadline: float) -> Said:
    turns = RecordFolder(stored.folder)
    while True:
        served = serving_host(stored.vault)  # Before reading, in case the daemon answers and then stops.
        turns.refresh()
        session = Session(turns.records, stored.session.controls)
        message = next((each for each in session.messages if each.file == said.path.stem), None)
        if message and not talk.still_due(session, message):
            came = exchange(session, message)
            return replace(
                said,
                replies=[_replied(session, answer, came.pages) for answer in came.answers],
                notices=[str(notice).strip() for notice in came.notices],
                reconsidered_in=came.reconsidered_in or None,
            )
        cause = _why_not(replace(stored, session=session)) if served else "No daemon is serving this vault."
        if cause or time.monotonic() > deadline:
            remedy = f"The message is kept, so do not send it again. Its reply will be in {stored.path('replies')}"
            raise Fault(cause or "No reply has come yet.", remedy)
        time.sleep(_POLL_SECONDS)


def _why_not(stored: StoredSession) -> str:
    """Why the reply waits for the user, if it does."""
    session = stored.session
    if controls.read_steer(stored.path("steer"), session.controls, ended=True).pause:
        return "The session is paused: untick Pause in its steer.md."
    for step in first_due(session, talk.answering(session)):
        if isinstance(step, Ask) and (offered := session.offers.get(step.offer_name)):
            return f"The budget is spent: to raise it, answer {stored.path(offered.note_name)}"
    return ""


def _replied(session: Session, answer: Answer, pages: list[Evidence]) -> Replied:
    what_if = answer.what_if
    return Replied(
        member=answer.member or None,
        name=session.members[answer.member].name if answer.member else "The Moderator",
        text=answer.text,
        supposed={each.label: each.now for each in what_if.supposed} if what_if else {},
        sums={
            row.label: {
                cell.option: "?" if cell.roughly is None else figure(cell.roughly, cell.unit) for cell in row.cells
            }
            for row in (what_if.rows if what_if else ())
        },
        steps=[f"{step.action} ({step.by})" if step.by else step.action for step in answer.steps],
        sources=[page.url for page in pages],
    )
