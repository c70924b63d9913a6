"""What the user tells the council after a verdict. The members remember it, and it outranks their older notes."""

import datetime as dt
from dataclasses import dataclass

from council_daemon.protocol.citations.quotations import Wording
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Step
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.lasting import is_confided, is_of_oneself, lasting
from council_daemon.protocol.talk.messages import OFFER, Message
from council_daemon.protocol.talk.recipients import reason_to_reconsider

_TELLS = ("question", "reconsider", "happened")
_NOT_REMEMBERED = ("hunch", "when")
"""Items of a review: no model sees the hunch, and the date of the next review is no news."""


@dataclass(frozen=True)
class Reported:
    date: dt.date
    words: str


def said_in(session: Session, step: str) -> list[Reported]:
    """What is to be remembered of the user's words in a review, or in the message named `message-N`."""
    if (name := step_names.parse(step)).family == "message" and name.number:
        message = session.messages[name.number - 1]
        return [Reported(message.date, words)] if (words := remembered_of(session, message)) else []
    if not session.said(step):
        return []
    date = session.answered_on(step)
    typed = (answer.own_words for item, answer in session.said(step) if item.key not in _NOT_REMEMBERED)
    return [Reported(date, words) for text in (*typed, *session.remarks(step)) if (words := " ".join(lasting(text)))]


def remembered_of(session: Session, message: Message) -> str:
    """The lasting facts in a message. A model may choose among the user's words, but not add to them."""
    if message.file.startswith(OFFER):
        return ""
    if message.kind != "question":
        return " ".join(lasting(reason_to_reconsider(message.text) or message.text)) * (message.kind in _TELLS)
    chosen = next((reply.lasting for reply in talk.replies(session, message).values()), ())
    if chosen is None:
        return " ".join(filter(is_of_oneself, lasting(message.text)))
    said = Wording("" if is_confided(message.text) else message.text)
    return " ".join(sentence for words in chosen if said.holds(words) for sentence in lasting(words))


def is_remembered(session: Session, message: Message) -> bool:
    filed = session.records.get(step_names.filed(step_names.reported(step_names.numbered("message", message.number))))
    return filed is not None and not filed.notices


def from_talk(session: Session) -> list[Step]:
    """A message is remembered once it is answered, so that no reply waits for the members' notes."""
    sent = (each for each in session.messages if each.kind in _TELLS and not talk.came_to_nothing(session, each))
    answered = (step_names.numbered("message", each.number) for each in sent if not talk.still_due(session, each))
    return [step for name in answered for step in to_remember(session, name)]


def to_remember(session: Session, step: str) -> list[Step]:
    if session.request.private or not said_in(session, step):
        return []
    return [Act(step_names.filed(step_names.reported(step)), Action.REMEMBER, about=step)]
