"""The sums follow the facts: what the user has reported since the verdict, and whether the verdict still holds.

A fact is told in the talk, where the model that replies picks it out, or typed over a figure in `worksheet.md`.
"""

import datetime as dt
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from council_daemon.protocol.records.material import Data, stored_as
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Decide, Step
from council_daemon.protocol.sums import sums
from council_daemon.protocol.sums.worksheet import Row, Sums
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.messages import Fact, Message, Reply, Rewritten

_SERIES = "figures"
_SLIGHT = 0.1
"""An estimate that moves by less than this share of itself is much the same."""

Standing = Literal["holds", "doubted", "turned"]


@stored_as("typed")
class Typed(Data):
    """All the figures that stand typed over in `worksheet.md`."""

    facts: tuple[Fact, ...]
    after: int
    """How many messages the talk had by then."""


@dataclass(frozen=True)
class Told:
    fact: Fact
    date: dt.date
    after: int
    """The number of the message that told it, or of the last one before it was typed."""
    number: int = 0
    """What a later fact calls it, to replace it. One that was typed has none."""


def to_record(session: Session) -> list[Step]:
    """The step that records a change to the figures in `worksheet.md`, unless its verdict has been replaced."""
    if not has_new_figures(session) or session.superseded:
        return []
    typed = Typed(facts=session.controls.inbox.worksheet.facts or (), after=len(session.messages))
    return [Decide(session.next_in(_SERIES), typed)]


def has_new_figures(session: Session) -> bool:
    now, before = session.controls.inbox.worksheet.facts, session.series(_SERIES, Typed)
    return now is not None and now != (before[-1].facts if before else ())


def told_in(session: Session, message: Message) -> tuple[Fact, ...]:
    """Several members may reply, and each picks out the same facts in other words."""
    return next((reply.facts for reply in talk.replies(session, message).values() if reply.facts), ())


def current(session: Session, before: float = math.inf) -> list[Told]:
    """The facts that stand, oldest first: now, or as they did `before` the message of that number."""
    return _standing(each for each in _all(session) if each.after < before)


def at_reply(session: Session, message: Message) -> list[Told]:
    """The facts that stood once a message was answered."""
    return _standing(each for each in _all(session) if each.after < message.number + bool(each.number))


def sums_with(session: Session, told: Iterable[Told], reply: Reply | None = None) -> Sums | None:
    """The sums with these facts, and with whatever a reply supposes."""
    if not (sheet := sums.sheet(session)):
        return None
    new = {each.fact.name: each.fact for each in told if each.fact.name}
    inputs = (each.as_told(fact.value, fact.ends) if (fact := new.get(each.name)) else each for each in sheet.inputs)
    supposed = tuple((each.name, each.value) for each in reply.what_if) if reply else ()
    return sums.worked_out(sheet.model_copy(update={"inputs": tuple(inputs)}), supposed)


def figures(told: Iterable[Told]) -> list[Fact]:
    return [each.fact for each in told if each.fact.name]


def drafts(session: Session) -> list[Rewritten]:
    """The latest wording of each text that was written in the talk."""
    replies = (reply for message in session.messages for reply in talk.replies(session, message).values())
    return list({draft.title.casefold(): draft for reply in replies for draft in reply.drafts}.values())


def standing(session: Session, told: list[Told]) -> Standing:
    before, after = sums.at_verdict(session), sums_with(session, told)
    chosen = session.won.stance if session.council_sat else ""
    by_the_sums = compared(before, after, chosen) if before and after and figures(told) else "holds"
    return "doubted" if by_the_sums == "holds" and any(each.fact.casts_doubt for each in told) else by_the_sums


def compared(before: Sums, after: Sums, chosen: str) -> Standing:
    """What new sums do to a verdict for the `chosen` option, which the old ones need not have favoured."""
    old, new = before.deciding, after.deciding
    if not (old and new) or old.margin is None:
        return "holds"
    if new.margin is None:
        return "doubted"
    if not new.compares:
        is_foreseen = before.odds and before.odds.low <= new.margin <= before.odds.high
        return "holds" if is_foreseen or math.isclose(old.margin, new.margin, rel_tol=_SLIGHT) else "doubted"
    spelled = {option.casefold(): option for option in (cell.option for cell in new.cells)}
    option = spelled.get(chosen.casefold().strip(), before.ahead)
    if after.ahead and after.ahead not in (option, before.ahead):
        return "turned"
    if after.ahead == option:
        return "holds"
    if option == before.ahead:
        return "doubted"
    was_close = not before.ahead and not after.ahead
    return "holds" if was_close or _behind(new, option) <= 1.5 * _behind(old, option) else "doubted"


def _behind(row: Row, option: str) -> float:
    values = {cell.option: cell.value or 0.0 for cell in row.cells}
    return abs((max if row.higher_is_better else min)(values.values()) - values[option])


def _all(session: Session) -> list[Told]:
    return sorted((*_from_talk(session), *_typed(session)), key=lambda each: each.after)


def _standing(told: Iterable[Told]) -> list[Told]:
    kept: list[Told] = []
    for new in told:
        kept = [*(old for old in kept if not _replaces(new.fact, old)), new]
    return kept


def _replaces(new: Fact, old: Told) -> bool:
    return bool(new.name and new.name == old.fact.name) or bool(new.replaces and new.replaces == old.number)


def _from_talk(session: Session) -> Iterator[Told]:
    told = ((message, fact) for message in session.messages for fact in told_in(session, message))
    for number, (message, fact) in enumerate(told, start=1):
        yield Told(fact, message.date, message.number, number)


def _typed(session: Session) -> Iterable[Told]:
    """Each dates from when it was typed. One that was put back as it had been is gone."""
    standing: dict[Fact, Told] = {}
    for step in session.series_steps(_SERIES):
        typed, date = session.need(step, Typed), session.records[step].at.date()
        standing = {fact: standing.get(fact, Told(fact, date, typed.after)) for fact in typed.facts}
    return standing.values()
