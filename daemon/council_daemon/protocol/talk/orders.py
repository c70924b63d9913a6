"""The messages that need no model: `Promote`, `Ask again` and `Happened:`."""

from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Step
from council_daemon.protocol.talk.recipients import what_happened

PROMOTE, ASK_AGAIN = Act("promotion", Action.PROMOTE), Act("ask-again", Action.ASK_AGAIN)
_ACTS = {"promote": PROMOTE, "ask_again": ASK_AGAIN}


def due(session: Session) -> list[Step]:
    """An order holds only while its line is ticked, so one that keeps failing can be taken back."""
    ticked = {line.message for heard in session.heard[-1:] for line in heard.ticked}
    standing = (message for message in session.messages if message.file or message.number in ticked)
    return [_ACTS[message.kind] for message in standing if message.kind in _ACTS]


def tripwires(session: Session) -> tuple[str, ...]:
    """The conditions for thinking again that have come about: told in the talk, or ticked in the outcome."""
    told = (what_happened(message.text) or "" for message in session.messages if message.kind == "happened")
    return tuple(dict.fromkeys((*session.controls.tripwires, *told)))
