"""Who spoke on which model, and what that means for how much their agreement is worth."""

from collections import defaultdict
from dataclasses import dataclass, field

from council_daemon.protocol.debate import voices
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Failure
from council_daemon.protocol.records.session import Session
from council_daemon.roles.tasks import TASKS
from council_daemon.settings.vendors import vendor_of


@dataclass(frozen=True)
class Speakers:
    members: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Voices:
    count: int
    source: str
    """What the members' answers are grouped by: "vendor", or "model" where one vendor served them all."""
    sources: int
    split: voices.Split
    by_model: dict[str, Speakers]


def report(session: Session) -> Voices:
    models = voices.models(session, session.complete_rounds)
    sources, source = {member: vendor_of(model) for member, model in models.items()}, "vendor"
    if len(set(sources.values())) < 2 and (session.request.deal or len(set(models.values())) < 2):
        sources, source = models, "model"
    stances = {member: position.stance for member, position in session.final.positions.items()}
    return Voices(len(stances), source, len(set(sources.values())), voices.split(stances, sources), _by_model(session))


def _by_model(session: Session) -> dict[str, Speakers]:
    """In a fixed order, whatever order the replies came in."""
    spoke: defaultdict[str, set[str]] = defaultdict(set)
    roles: defaultdict[str, set[str]] = defaultdict(set)
    for step, record in session.records.items():
        name = step_names.parse(step)
        if record.bill and name.task in TASKS and not isinstance(record.data, Failure):
            (spoke if name.member else roles)[record.bill.model].add(name.member or TASKS[name.task].role)
    return {
        model: Speakers([member for member in session.members if member in spoke[model]], sorted(roles[model]))
        for model in sorted({*spoke, *roles})
    }
