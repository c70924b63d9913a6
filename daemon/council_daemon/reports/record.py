"""A record's note in `turns/`: prose for people, above the JSON block that the daemon reads back.

`layouts/record-prose.md` has a macro for each kind of record. A kind with no macro gets its sentences listed.
"""

from dataclasses import dataclass
from typing import Any

from council_daemon.language import typed
from council_daemon.protocol.gates.gate import Answered, Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import KINDS, Request
from council_daemon.protocol.records.replies import Merge, Turn
from council_daemon.protocol.records.rulings import Agenda, Estimates, Failure, Mark, Record, Reminder, Round
from council_daemon.protocol.records.session import Session
from council_daemon.reports import gate, parts
from council_daemon.reports.links import Links
from council_daemon.reports.render import Phrase, Report, has_macro
from council_daemon.roles import tasks


@dataclass(frozen=True)
class RecordNote(Report):
    layout = "record"

    frontmatter: dict[str, Any]
    title: str
    """The title of a call. Any other record's prose brings its own."""
    prose: Phrase
    notices: tuple[str, ...]
    json: str


@dataclass(frozen=True)
class BareRecord(Report):
    """The JSON block alone, for a record whose prose could not be written."""

    layout = "record-bare"

    json: str


def kind_of(record: Record) -> str:
    return next(kind for kind, shape in KINDS.items() if shape is type(record.data))


def report(session: Session, to: Links, record: Record, json: str) -> RecordNote:
    """The session does not hold the record yet."""
    title = tasks.title(session, record.step) or ""
    heading = "" if isinstance(record.data, Failure) else title
    return RecordNote(_frontmatter(session, to, record), heading, _prose(session, record, title), record.notices, json)


def _prose(session: Session, record: Record, title: str) -> Phrase:
    name, kind = step_names.parse(record.step), kind_of(record)
    match data := record.data:
        case Request():
            return Phrase("request", question=data.question)
        case Estimates():
            return Phrase("estimates", depths={depth: gate.takes(each) for depth, each in data.depths.items()})
        case Offered():
            return Phrase("offered", kind=data.gate.kind, number=data.number, again=data.gate.again)
        case Answered():
            kind = session.offers[step_names.offer_of(record.step)].gate.kind
            return Phrase("answered", kind=kind, said=answers(session, record.step, data))
        case Agenda():
            names = {persona.slug: persona.name for persona in session.request.residents}
            residents = [names.get(slug, slug) for slug in data.residents]
            return Phrase("plan", data=data, residents=residents, most_experts=data.experts[1])
        case Turn() if name.member and (round := _round_of(session, record)):
            return Phrase("turn", turn=parts.turn(session, round, name.member, data))
        case Turn():
            return Phrase("late_turn", answer=data.answer)
        case Merge():
            return Phrase("merge", data=data, options=list(dict.fromkeys(each.option for each in data.proposals)))
        case Reminder():
            return Phrase("reminder", data=data, is_change=step_names.is_change(record.step))
        case Failure():
            return Phrase("failure", data=data, title=title)
        case Mark():
            return Phrase("mark", event="ask-again" if step_names.is_reconvened(record.step) else name.family)
    if has_macro("record-prose", kind):
        return Phrase(kind, data=data)
    return Phrase("any", titled=bool(title), sentences=_sentences(data.model_dump(mode="json")))


def answers(session: Session, step: str, answered: Answered) -> Phrase:
    """What the user ticked and typed in a gate."""
    asked = session.offers[step_names.offer_of(step)].gate
    given = [(item, answered.answers[item.key]) for item in asked.items if item.key in answered.answers]
    worded = [
        (parts.item_title(item), [gate.label(session, item, choice) for choice in said.ticked], said.own_words)
        for item, said in given
    ]
    return Phrase("answers", given=worded, remarks=answered.remarks)


def _sentences(value: Any) -> list[str]:
    """What any JSON value says in words. Its names, flags and ids are English, and stay in the JSON block."""
    if isinstance(value, list | dict):
        return [line for each in (value.values() if isinstance(value, dict) else value) for line in _sentences(each)]
    return [value] if isinstance(value, str) and len(typed.split(value)) > 1 else []


def _round_of(session: Session, record: Record) -> Round | None:
    """A turn's round. None if the vote was called before that round was complete."""
    number = step_names.parse(record.step).number
    return next((round for round in session.rounds if round.number == number), None)


def _frontmatter(session: Session, to: Links, record: Record) -> dict[str, Any]:
    name, bill = step_names.parse(record.step), record.bill
    found: dict[str, Any] = {"type": "council-record", "slug": to.id, "step": record.step, "kind": kind_of(record)}
    if name.member in session.members:
        found |= {"member": name.member, "member_name": to.name(name.member)}
    if bill:
        found |= {"model": bill.model, "cost_usd": bill.cost_usd}
    return found | {"cssclasses": ["council", "council-record"]}
