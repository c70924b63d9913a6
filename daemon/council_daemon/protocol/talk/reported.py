"""What the user tells the council after a verdict. The members remember it, and it outranks their older notes."""

import datetime as dt
from dataclasses import dataclass

from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Step
from council_daemon.protocol.talk import talk

_TELLS = ("question", "reconsider", "happened")
_NOT_REMEMBERED = ("hunch", "when")
"""Items of a review: no model sees the hunch, and the date of the next review is no news."""


@dataclass(frozen=True)
class Reported:
    date: dt.date
    words: str


def said_in(session: Session, step: str) -> list[Reported]:
    """The user's own words in a review, or in the message of the talk that is named `message-N`."""
    if (name := step_names.parse(step)).family == "message" and name.number:
        message = session.messages[name.number - 1]
        return [Reported(message.date, message.text)]
    if not session.said(step):
        return []
    date = session.answered_on(step)
    typed = (answer.own_words for item, answer in session.said(step) if item.key not in _NOT_REMEMBERED)
    return [Reported(date, words) for words in (*typed, *session.remarks(step)) if words]


def from_talk(session: Session) -> list[Step]:
    """A message is remembered once it is answered, so that no reply waits for the members' notes."""
    sent = (each for each in session.messages if each.kind in _TELLS and not talk.came_to_nothing(session, each))
    answered = (step_names.numbered("message", each.number) for each in sent if not talk.still_due(session, each))
    return [step for name in answered for step in to_remember(session, name)]


def to_remember(session: Session, step: str) -> list[Step]:
    if session.request.private or not said_in(session, step):
        return []
    return [Act(step_names.filed(step_names.reported(step)), Action.REMEMBER, about=step)]
