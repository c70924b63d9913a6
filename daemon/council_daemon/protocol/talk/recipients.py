"""What a message asks for, and of whom."""

import re
from collections.abc import Iterable

from council_daemon.faults import Fault
from council_daemon.language import _, typed
from council_daemon.language.numbers import listed, number
from council_daemon.obsidian.markdown.comments import blank, code_blanked
from council_daemon.obsidian.markdown.links import LINK, WIKILINK
from council_daemon.obsidian.markdown.task_plugins import without_planning
from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.protocol.records.material import Persona
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.talk.messages import MODERATOR, Message

MAX_LENGTH = 4000

_MENTION = re.compile(r"(?<![\w/@.])@([^\W\d][\w-]*+)(?![.@]\w)")
_ORDERS = {"Promote": "promote", "Ask again": "ask_again"}
_EVERYONE = {"all", "alle", "tous", "todos", "全員", "所有人"}
_IN_FULL = {"full", "whole", "complete", "entire"}
_ASKS_TO_QUOTE = {
    *("please", "can", "could", "may", "i", "you", "me", "what", "was", "is", "show", "give", "quote", "print"),
    *("see", "read", "have", "your", "the", "of", "from", "in", "s", "final", "again", "answer", "answers", "and"),
    *_IN_FULL,
}


def addressed(session: Session, message: Message) -> Message:
    """The message with its kind and its hearers, or refused with the reason."""
    try:
        return message.model_copy(update=_understood(session, message.text))
    except Fault as fault:
        return message.refused(fault)


def reason_to_reconsider(text: str) -> str | None:
    """What follows `Reconsider:`, or None if the message does not open so."""
    return "" if typed.is_word(text, "Reconsider") else typed.after_colon(text, "Reconsider")


def what_happened(text: str) -> str | None:
    """What follows `Happened:`, or None if the message does not open so."""
    return typed.after_colon(text, "Happened")


def _understood(session: Session, text: str) -> dict[str, object]:
    if not text.strip():
        raise Fault(_("The message is empty."), _("Write beside a box first, and then tick it."))
    if len(text) > MAX_LENGTH:
        cause = _(
            "The message has %(count)s characters, and the limit is %(length)s.",
            count=number(len(text)),
            length=number(MAX_LENGTH),
        )
        raise Fault(cause, _("Put the long part in a note, and link that from a new message."))
    if session.has("cancel"):
        raise Fault(_("This session was cancelled, so there is nobody to reply."), _("Tick Ask again in Steer."))
    if not session.decided:
        remedy = _("To tell the council now, add it under Facts in Steer. Or send it again after the verdict.")
        raise Fault(_("There was no verdict yet."), remedy)
    if (reason := reason_to_reconsider(text)) is not None:
        _refuse_reconsidering(session, reason)
        return {"kind": "reconsider"}
    if order := _order(session, text):
        return {"kind": order}
    if typed.after_colon(text, "Look up") is not None or typed.is_word(text, "Look up"):
        return {"to": (MODERATOR,), "look_up": _line_for_the_web(session, text)}

    prose = re.sub("\0+", " link ", WIKILINK.sub(blank, code_blanked(text))).replace("\\", "")
    named = [member for name in _MENTION.findall(prose) for member in _meant_by(session, name)]
    words = _words(_MENTION.sub(" ", prose))
    if named and not words and not _MENTION.sub("", prose).strip(" ,:\n"):
        raise Fault(_("The message names someone, and asks nothing."), _("Write your question after the name."))
    if quoted := _wanted_in_full(session, named, words):
        return {"kind": "full_answer", "to": quoted}
    return {"to": tuple(dict.fromkeys(named or [MODERATOR]))}


def _order(session: Session, text: str) -> str | None:
    """An order is the whole message, so that "Promote Marta?" is a question."""
    if (what := what_happened(text)) is not None:
        if not what:
            raise Fault(_("It does not say what happened."), _("Say that after the colon, in a new message."))
        if session.superseded:
            raise Fault(_("A later session has replaced this verdict."), _("Write this in that session's talk."))
        return "happened"
    order = next((order for word, order in _ORDERS.items() if typed.is_word(text, word)), None)
    if order == "promote" and session.request.private:
        raise Fault(_("A private session cannot be promoted."), _("Copy what you want to keep from its outcome."))
    return order


def _line_for_the_web(session: Session, text: str) -> str:
    """What is under the line, and the name of a note that it links, are for the reply alone."""
    if not session.request.reach.web:
        raise Fault(_("This session has no web."), _("Paste what matters into a note, and link that."))
    first = without_planning(typed.after_colon(text.partition("\n")[0], "Look up") or "")
    if (link := WIKILINK.search(first)) and _words(LINK.sub("", first[link.end() :])):
        raise Fault(
            _("A note's name is not sent to the web."), _("Type the words to search for, and link it after them.")
        )
    line = " ".join(LINK.sub(lambda link: " ".join(addresses_in(link[0])), first).split())
    if not _words(line):
        raise Fault(_("It does not say what to look up."), _("Say that after the colon, in a new message."))
    return line


def _refuse_reconsidering(session: Session, reason: str) -> None:
    if not reason:
        raise Fault(_("Reconsider needs a reason."), _("Say what is new after the colon, in a new message."))
    if session.superseded:
        raise Fault(_("A later session has replaced this verdict."), _("Write Reconsider in that session's talk."))


def _meant_by(session: Session, name: str) -> list[str]:
    """A slug counts before a whole word of a name, and that before a part of one."""
    wanted, seated = typed.folded(name).strip("-_"), seated_members(session)
    if wanted in _EVERYONE:
        return [persona.slug for persona in seated]
    everyone = {persona.slug: persona for persona in (*session.request.personas, *session.members.values())}.values()
    found = (
        [each for each in everyone if wanted == typed.folded(each.slug)]
        or _with_word(wanted, seated)
        or _with_word(wanted, everyone)
        or [each for each in seated if wanted in typed.folded(f"{each.slug} {each.name}").replace(" ", "-")]
    )
    if len(found) == 1 and found[0] in seated:
        return [found[0].slug]
    if wanted == "moderator":
        return [MODERATOR]
    if not seated:
        raise Fault(_("No council sat for this answer."), _("Send it with no @, or write Reconsider: to convene one."))
    choices = ", ".join(f"@{persona.slug}" for persona in seated)
    remedy = _("Send it again to %(choices)s or @all, or with no @ for the Moderator.", choices=choices)
    if not found:
        raise Fault(_("Nobody here is called @%(name)s.", name=name[:40]), remedy)
    if found[0] not in seated:
        raise Fault(_("%(name)s had no seat in this session's vote.", name=found[0].name), remedy)
    raise Fault(
        _("@%(name)s could mean %(names)s.", name=name[:40], names=listed([each.name for each in found], either=True)),
        remedy,
    )


def seated_members(session: Session) -> list[Persona]:
    """Those who stayed to the end, and gave an answer."""
    return [session.members[member] for member in session.present if member in session.final.positions]


def _wanted_in_full(session: Session, named: list[str], words: set[str]) -> tuple[str, ...]:
    """The members whose full answers a message asks for, if it asks for nothing else."""
    if not (words & _IN_FULL and words & {"answer", "answers"}):
        return ()
    by_word = [_with_word(word, seated_members(session)) for word in sorted(words - _ASKS_TO_QUOTE)]
    if any(len(found) != 1 for found in by_word):
        return ()
    members = [found[0].slug for found in by_word] or [member for member in named if member != MODERATOR]
    return tuple(dict.fromkeys(members))


def _with_word(word: str, personas: Iterable[Persona]) -> list[Persona]:
    return [each for each in personas if word in _words(f"{each.slug} {each.name}")]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", typed.folded(text)))
