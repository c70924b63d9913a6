"""What to do about a request note. One request starts one session, and only with the user's consent."""

import datetime as dt
from dataclasses import dataclass

from council_daemon.faults import Fault, Postponed
from council_daemon.language import _, later
from council_daemon.protocol.intake.lines import NOTICE
from council_daemon.protocol.intake.receipts import Receipts

_REPEATED = Fault(
    later("This question has had its session."), later("To ask something else, reword it and send it afresh.")
)
_SENT_ELSEWHERE = Postponed(
    later("Another machine served this vault after it was sent, so its session may still be on its way."),
    later("If none comes, untick it, wait a few seconds, and tick it again."),
)


@dataclass(frozen=True)
class Seen:
    """A request note as it reads now, and what this machine knows of it besides the receipts."""

    path: str
    hash: str
    has_question: bool
    send: bool | None
    """None if it has no box."""
    odd_mark: str = ""
    was_a_draft: bool = False
    saved_lately: bool = True
    """Within `NOTICE`."""
    receipt_may_be_late: bool = False
    """Another machine has served the vault since the note was saved, and sync is behind."""
    lost_session: str = ""
    """A session that its question had, of which the vault has lost every trace."""


@dataclass(frozen=True)
class Start:
    at_once: bool
    """The daemon saw the tick arrive. Otherwise the note may be half typed, or part of a sync, and must settle."""


@dataclass(frozen=True)
class Draft:
    """It waits for a question, or a tick."""


@dataclass(frozen=True)
class Refuse:
    fault: Fault
    session: str = ""
    """An earlier session in which asking again would help."""


def decide(note: Seen, receipts: Receipts, today: dt.date) -> Start | Draft | Refuse | None:
    """None if there is nothing to do or to say. The receipts must have been told of the note, by `observe`."""
    receipt, needs_tick = receipts.at(note.path), note.path in receipts.boxed
    if not (note.has_question or note.send):
        return Draft()
    if receipt and receipts.asking(note.hash):
        return Refuse(_REPEATED, receipt.session) if receipt.repeated > (today - NOTICE).isoformat() else None
    if note.odd_mark:
        return Refuse(
            Fault(
                _('Its Send box is marked "%(odd_mark)s", which is no tick.', odd_mark=note.odd_mark),
                _("Make it an x."),
            )
        )
    if note.send is False or (note.send is None and needs_tick and not receipt):
        return Draft()
    if receipt and not (note.send and receipt.unticked and note.hash != receipt.refused):
        afresh = _("To send it as a new question, untick Send, wait a few seconds, and tick it again.")
        with_a_box = _("To send it as a new question, add a Send box and tick it.")
        changed = Fault(_("Its question has changed."), afresh if note.send else with_a_box)
        return Refuse(changed, receipt.session) if note.saved_lately else None
    if note.lost_session:
        return Refuse(_session_lost(note.lost_session))
    if note.receipt_may_be_late:
        return Refuse(_SENT_ELSEWHERE)
    return Start(at_once=bool(note.send) and note.was_a_draft)


def _session_lost(session: str) -> Fault:
    return Fault(
        _(
            "It has had a session, %(session)s, of which the vault has no trace. The vault may have gone backwards.",
            session=session,
        ),
        _("Bring the session back. Or, to ask afresh, leave a Send box unticked for a few seconds, and then tick it."),
    )
