"""`talk.md`, which is the user's, and `replies.md`, which it embeds.

The daemon never writes to `talk.md` once it is there. So a message that stands in it is folded in the replies, and
when its boxes are used up, a link has Obsidian add another.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, urlencode

from markupsafe import Markup

from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.obsidian import inert
from council_daemon.obsidian.markdown.links import without_links
from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.replies import Evidence, PlanStep
from council_daemon.protocol.records.rulings import Mark
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call
from council_daemon.protocol.talk import new_messages, orders, reported, talk
from council_daemon.protocol.talk.messages import Message, Superseded, Ticked
from council_daemon.protocol.talk.recipients import MAX_LENGTH, seated_members
from council_daemon.reports.links import Links
from council_daemon.reports.render import Phrase, Report
from council_daemon.reports.status import Status
from council_daemon.reports.sums.standing import Receipt, Reworked, receipts, reworked

_SHOWN_OF_A_LONG_MESSAGE = 200
_LONGEST_LEAD = 32
_AGAIN = later("To send it again, untick it, wait a few seconds, and tick it.")


@dataclass(frozen=True)
class Answer:
    member: str
    text: str
    what_if: Reworked | None = None
    steps: tuple[PlanStep, ...] = ()
    is_quoted: bool = False
    """It is the member's final answer, from the records."""


@dataclass(frozen=True)
class Exchange:
    """One message, and all that has come of it."""

    text: str
    lead: str
    """Its first words, if the whole of it can be seen in `talk.md`."""
    read: list[Source]
    answers: list[Answer]
    looked_up: research.Topic | None
    pages: list[Evidence]
    """Those that the look-up cites."""
    steps_note: str
    receipts: list[Receipt]
    notices: list[Fault]
    """Whatever was not sent, read or answered."""
    reconsidered_in: str
    receipt: Phrase | None
    """What came of an order."""
    remembered: str
    waits_for: list[str] | None
    """Whose replies are still to come. Empty while the web is searched, and None once nothing more is due."""


@dataclass(frozen=True)
class TalkNote(Report):
    layout = "talk"

    title: str


@dataclass(frozen=True)
class SaidNote(Report):
    layout = "said"

    id: str
    text: Markup

    @classmethod
    def of(cls, id: str, text: str) -> Self:
        """The user's Markdown, links and all, without a command for Templater."""
        return cls(id, Markup(inert.terminal(text).strip().replace("<%", "< %")))


@dataclass(frozen=True)
class RepliesNote(Report):
    layout = "replies"
    cites_originals = True

    has_tips: bool
    members: list[str]
    has_web: bool
    promotable: bool
    exchanges: list[tuple[Exchange, Phrase | None]]
    """Each with what it is waiting for, if anything."""
    troubles: tuple[Fault, ...]
    unheard: Phrase | None
    new_box: Markup | None
    """If `talk.md` has no box left, the address at which Obsidian adds one."""
    superseded: Superseded | None
    cost_usd: float | None
    """None for a local session."""
    budget: float


def replies(session: Session, to: Links, status: Status) -> RepliesNote:
    exchanges = [exchange(session, message) for message in session.messages]
    first_due = next((each for each in exchanges if each.waits_for is not None), None)
    has_a_box = any(not line.ticked for line in session.controls.inbox.lines)
    return RepliesNote(
        has_tips=session.decided,
        members=[persona.slug for persona in seated_members(session)] if session.decided else [],
        has_web=session.request.reach.web,
        promotable=status.promotable,
        exchanges=[(each, _wait(session, status, each, is_next=each is first_due)) for each in exchanges],
        troubles=session.controls.inbox.troubles,
        unheard=_unheard(session, status),
        new_box=None if has_a_box else _address_of_a_new_box(to),
        superseded=session.superseded,
        cost_usd=None if session.request.reach.local else session.cost_usd,
        budget=session.budget,
    )


def exchange(session: Session, message: Message) -> Exchange:
    text, due = message.text, talk.still_due(session, message)
    started = session.get(step_names.reconsidered(message.number), Mark)
    topics = research.topics(session) if message.look_up else ()
    looked_up = next((each for each in topics if each.call.message == message.number and each.research), None)
    is_in_the_talk = Ticked(message=message.number) in new_messages.latest(session).ticked
    return Exchange(
        text=text if len(text) <= MAX_LENGTH else f"{text[:_SHOWN_OF_A_LONG_MESSAGE]}…",
        lead=_lead(text) if is_in_the_talk else "",
        read=[source for source in _linked(session, message) if not source.problem],
        answers=list(_answers(session, message)),
        looked_up=looked_up,
        pages=looked_up.research.cited if looked_up and looked_up.research else [],
        steps_note=talk.steps_note(message) if session.has(step_names.filed(talk.steps_note(message))) else "",
        receipts=receipts(session, message),
        notices=[*_not_read(session, message), *_not_answered(session, message), *_not_sent(session, message)],
        reconsidered_in=started.detail if started else "",
        receipt=_receipt(session, message),
        remembered=reported.remembered_of(session, message) if reported.is_remembered(session, message) else "",
        waits_for=[step.member for step in due if isinstance(step, Call) and step.task == "reply"] if due else None,
    )


def _address_of_a_new_box(to: Links) -> Markup:
    """It names no vault, since each device has its own name for one, and Obsidian takes the one in use."""
    wish = {"file": f"{to.folder}/talk", "content": "- [ ] ", "append": "true"}
    return Markup(f"obsidian://new?{urlencode(wish, quote_via=quote, errors='replace')}")


def _lead(text: str) -> str:
    words = " ".join(without_links(text).replace("*", "").split())
    opening = words[: min(_LONGEST_LEAD, len(words) * 2 // 3)]
    return f"{opening.rpartition(' ')[0] or opening}…" if " " in words or len(words) > 12 else words


def _receipt(session: Session, message: Message) -> Phrase | None:
    if message.kind == "promote" and session.has("promotion"):
        return Phrase("promoted")
    if message.kind == "ask_again" and (started := session.get("ask-again", Mark)):
        return Phrase("asked_again", id=started.detail)
    return Phrase("happened") if message.kind == "happened" else None


def _answers(session: Session, message: Message) -> Iterator[Answer]:
    quoted = list(message.to) if message.kind == "full_answer" else []
    for member, reply in talk.replies(session, message).items():
        yield Answer(member, reply.text, reworked(session, message, reply), reply.steps)
        quoted += reply.full_answer_of
    for member in dict.fromkeys(quoted):
        yield Answer(member, session.final.positions[member].turn.answer, is_quoted=True)


def _linked(session: Session, message: Message) -> list[Source]:
    by_name = {source.name: source for source in session.sources}
    return [by_name[name] for name in message.links]


def _not_read(session: Session, message: Message) -> Iterator[Fault]:
    earlier = {name for each in session.messages[: message.number - 1] for name in each.withheld}
    unread = {source.name: source.problem for source in _linked(session, message) if source.problem}
    for name, why in (unread | {name: why for name, why in message.withheld.items() if name not in earlier}).items():
        yield Fault(_("%(name)s was not read.", name=name), why)
    known = {source.path for source in session.sources}
    for embed in (each for source in _linked(session, message) for each in source.embeds if each.path not in known):
        yield Fault(
            _("%(name)s, %(why)s, was not read.", name=embed.name, why=embed.why),
            embed.problem or _("Link it in a new message."),
        )
    if message.kind in ("question", "reconsider") and {*addresses_in(message.text)} - {*addresses_in(message.look_up)}:
        yield Fault(_("Web addresses are not opened here."), _("Paste what matters into a note, and link that."))


def _not_answered(session: Session, message: Message) -> Iterator[Fault]:
    if message.kind == "refused":
        yield Fault(_("Not sent. %(cause)s", cause=message.cause), message.remedy)
    again = (
        _(_AGAIN) if talk.came_to_nothing(session, message) and not message.file else _("Ask again in a new message.")
    )
    due = {step.name for step in talk.still_due(session, message)}
    calls = (*research.look_ups(message), *talk.calls(message))
    for call in calls:
        if call.name not in due and (failure := session.failures.get(call.name)):
            yield Fault(f"{_who_failed(session, call)} {failure.cause}", f"{failure.remedy} {again}")
    if talk.is_dropped(session, message):
        yield Fault(_("You left this unanswered when the budget was spent."), again)
    recorded = (session.records[call.name] for call in calls if session.has(call.name))
    yield from (Fault(notice, "") for notice in dict.fromkeys(each for record in recorded for each in record.notices))


def _who_failed(session: Session, call: Call) -> str:
    if call.task == "research":
        return _("It could not be looked up.")
    name = session.members[call.member].name if call.member else _("The Moderator")
    return _("%(name)s could not reply.", name=name)


def _not_sent(session: Session, message: Message) -> Iterator[Fault]:
    lines = Counter(
        each.edited_to is None for each in new_messages.latest(session).ticked if each.message == message.number
    )
    if lines[False]:
        remedy = _("To send the new words, untick the line, wait a few seconds, and tick it.")
        yield Fault(_("You edited this line after ticking it, and an edit sends nothing."), remedy)
    if lines[True] > 1 and message.text:
        yield Fault(_("These words stand beside more than one tick, and count once."), _("To ask again, reword them."))


def _wait(session: Session, status: Status, exchange: Exchange, *, is_next: bool) -> Phrase | None:
    if exchange.waits_for is None:
        return None
    if not is_next:
        return Phrase("queued")
    if status.gate and status.gate.gate.kind == "budget":
        return Phrase("out_of_budget", gate=status.gate.number)
    if status.hold:
        return Phrase("held", fault=status.hold)
    if status.replying:
        return Phrase("thinking", members=exchange.waits_for) if exchange.waits_for else Phrase("looking_up")
    if status.faults:
        return Phrase("held", fault=status.faults[0])
    return Phrase("paused" if session.controls.pause else "waiting")


def _unheard(session: Session, status: Status) -> Phrase | None:
    """Why something that the user wrote has no line of its own."""
    if status.faults and any(not session.has(step.name) for step in orders.due(session)):
        return Phrase("held", fault=status.faults[0])
    if (session.controls.pause or status.faults) and new_messages.news(session).messages:
        return Phrase("paused") if session.controls.pause else Phrase("held", fault=status.faults[0])
    return Phrase("loose_text") if session.controls.inbox.has_loose_text else None
