"""The passages that several notes share. `layouts/parts.md` has a macro for each."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from council_daemon.protocol.gates.gate import Item
from council_daemon.protocol.opening import briefing
from council_daemon.protocol.opening.also_read import NotRead, Reason
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.replies import Digest, Turn
from council_daemon.protocol.records.rulings import Directive, Round
from council_daemon.protocol.records.session import Session
from council_daemon.reports.links import Links
from council_daemon.reports.render import Phrase
from council_daemon.roles import tasks


@dataclass(frozen=True)
class TurnReport:
    said: Turn
    stance: str
    steelman: Directive | None
    cross_examination: Directive | None


@dataclass(frozen=True)
class StanceVotes:
    stance: str
    votes: int
    answers: list[tuple[str, int, int]]
    """Each member whose answer got votes, with how many, and how many of them came from others."""


@dataclass(frozen=True)
class FailedStep:
    title: str
    cause: str
    remedy: str


@dataclass(frozen=True)
class Unheard:
    """What the user said that reached nobody."""

    misaimed: list[str]
    """Directives that named nobody seated."""
    beside_a_tick: list[str]
    late_facts: tuple[str, ...]


@dataclass(frozen=True)
class NotReadLine:
    """All that was found in one place and left for one reason, so that the list stays short on a phone."""

    names: list[str]
    where: str
    reason: Reason
    problem: str


def transcript_frontmatter(type: str, session: Session, to: Links) -> dict[str, Any]:
    request, classes = session.request, ["council", "council-transcript"]
    return {"type": type, "date": request.date, "slug": to.id, "problem": request.problem, "cssclasses": classes}


def turn(session: Session, round: Round, member: str, said: Turn) -> TurnReport:
    directives = round.directives_for(member)
    counts = session.turn(round.number, member) is said
    stance = session.standing(round.number).positions[member].stance if counts else said.stance
    return TurnReport(said, stance, directives.get("steelman"), directives.get("cross_examination"))


def digest(session: Session, number: int) -> Digest | None:
    return session.get(step_names.numbered("digest", number), Digest)


def tally(session: Session) -> list[StanceVotes]:
    counted, positions = session.tally, session.final.positions
    answers = [(member, votes, counted.from_others[member]) for member, votes in counted.votes.items()]
    return [
        StanceVotes(stance, votes, [answer for answer in answers if positions[answer[0]].stance == stance])
        for stance, votes in counted.by_stance.items()
    ]


def failures(session: Session) -> dict[str, FailedStep]:
    failed = session.failures.items()
    return {step: FailedStep(tasks.title(session, step) or step, each.cause, each.remedy) for step, each in failed}


def unheard(session: Session) -> Unheard:
    return Unheard(
        misaimed=[text for round in session.rounds for text in round.misaimed],
        beside_a_tick=briefing.typed_at(session, "failure", "budget", "outage"),
        late_facts=session.new_facts if session.close or session.has("cancel") else (),
    )


def not_read(left: Iterable[NotRead]) -> list[NotReadLine]:
    names = defaultdict(list)
    for each in left:
        names[each.candidate.why, each.reason, each.candidate.problem].append(each.candidate.name)
    return [NotReadLine(alike, *cause) for cause, alike in names.items()]


def wording_key(item: Item) -> str:
    """What a gate's item is worded by. Numbered items, such as `forecast-2`, share their wording."""
    return step_names.parse(item.key).family


def item_title(item: Item) -> Phrase:
    return Phrase("title", key=wording_key(item), text=item.text)
