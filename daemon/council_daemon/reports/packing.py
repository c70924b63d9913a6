"""`record.md`: what a session read, what each member said, and every step with its bill.

Its headings are the names that `Links` leads to, so they are the same in every language.
"""

import datetime as dt
from dataclasses import dataclass

from council_daemon.protocol.gates.gate import Answered
from council_daemon.protocol.opening import research
from council_daemon.protocol.records.material import Persona, Source
from council_daemon.protocol.records.replies import Evidence, Research
from council_daemon.protocol.records.rulings import Bill, Failure
from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts, record
from council_daemon.reports.links import readings
from council_daemon.reports.render import Phrase, Report
from council_daemon.roles import tasks


@dataclass(frozen=True)
class Researched:
    topic: research.Topic
    uncited: list[Evidence]
    accessed: dt.date
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Paid:
    title: str
    bill: Bill
    failed: bool


@dataclass(frozen=True)
class RecordOfSession(Report):
    layout = "packing"

    original_id: str
    title: str
    question: str
    answers: list[Phrase]
    facts: tuple[str, ...]
    sources: dict[str, Source]
    research: dict[str, Researched]
    experts: list[Persona]
    turns: list[tuple[int, str, parts.TurnReport]]
    """Each with its round and member."""
    paid: list[Paid]
    cost_usd: float
    steps: int | None
    """How many records `json` holds, or None while there is none."""
    json: str


def report(session: Session, json: str = "") -> RecordOfSession:
    request, records = session.request, session.records.values()
    return RecordOfSession(
        original_id=request.session,
        title=request.title,
        question=request.question,
        answers=[record.answers(session, each.step, each.data) for each in records if isinstance(each.data, Answered)],
        facts=session.facts,
        sources=readings(session),
        research={topic.name: _researched(session, topic) for topic in research.topics(session) if topic.research},
        experts=[persona for persona in session.members.values() if persona.expert],
        turns=[
            (round.number, member, parts.turn(session, round, member, said))
            for round in session.rounds
            for member, said in session.turns(round.number).items()
        ],
        paid=[
            Paid(tasks.title(session, each.step) or each.step, each.bill, isinstance(each.data, Failure))
            for each in records
            if each.bill
        ],
        cost_usd=session.cost_usd,
        steps=len(records) if json else None,
        json=json,
    )


def _researched(session: Session, topic: research.Topic) -> Researched:
    found, kept = session.need(topic.call.name, Research), session.records[topic.call.name]
    uncited = [page for page in found.evidence if not page.cited]
    return Researched(topic, uncited, found.accessed or kept.at.date(), kept.notices)
