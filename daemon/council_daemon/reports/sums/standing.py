"""`standing.md`, which the outcome embeds at its top: what has changed since the verdict, and whether it holds."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Mark
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps import steps
from council_daemon.protocol.sums import facts, sums
from council_daemon.protocol.sums.facts import Standing, Told
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.sums.numerals import rounded
from council_daemon.protocol.sums.worksheet import Row, Sums
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.messages import OFFER, Message, Reply, Rewritten, Superseded
from council_daemon.reports.figures import figure
from council_daemon.reports.render import Report
from council_daemon.reports.sums.sums import SumsReport, report, short_report


@dataclass(frozen=True)
class Change:
    label: str
    was: str
    now: str


@dataclass(frozen=True)
class Receipt:
    """A fact, as the council took it."""

    text: str
    date: dt.date
    change: Change | None
    is_current: bool = True


@dataclass(frozen=True)
class News:
    receipts: list[Receipt]
    standing: Standing
    sums: SumsReport | None
    """None if no fact changed a figure."""
    ahead: str


@dataclass(frozen=True)
class Reworked:
    """The sums below a reply in the talk, after what it reported or supposed."""

    supposed: list[Change]
    sums: SumsReport
    rows: tuple[Row, ...]
    is_current: bool
    """No figure has changed since."""


@dataclass(frozen=True)
class StandingNote(Report):
    layout = "standing"

    unused: tuple[Fault, ...]
    is_shared: bool
    open_steps: list[str]
    """The notes that have a step which is not ticked."""
    superseded: Superseded | None = None
    has_old_figures: bool = False
    """It is superseded, and a figure had been corrected."""
    news: News | None = None
    offer: str | None = None
    """If it offers to reconsider, the id of the message that a tick would send."""
    reconsidered_in: str = ""
    drafts: Sequence[Rewritten] = ()


def standing(session: Session, *, is_shared: bool = False) -> StandingNote:
    told = facts.current(session)
    open_steps = sorted({steps.note_of(each) for each in steps.current(session) if not each.done})
    if session.superseded:
        late = Fault(_("A change to the worksheet was not used."), _("Make it in the newer session."))
        unused = (late,) * facts.has_new_figures(session)
        return StandingNote(unused, is_shared, open_steps, session.superseded, bool(facts.figures(told)))
    found = news(session)
    asked = [each for each in session.messages if each.kind == "reconsider" and told and each.number > told[-1].after]
    started = session.get(step_names.reconsidered(asked[-1].number), Mark) if asked else None
    return StandingNote(
        news=found,
        offer=f"{OFFER}{len(session.messages)}" if found and found.standing != "holds" and not asked else None,
        reconsidered_in=started.detail if started else "",
        drafts=facts.drafts(session),
        open_steps=open_steps,
        unused=session.controls.inbox.worksheet.unused,
        is_shared=is_shared,
    )


def news(session: Session) -> News | None:
    if not (told := facts.current(session)):
        return None
    now = facts.sums_with(session, told) if facts.figures(told) else None
    return News(
        receipts=[_receipt(each, sums.at_verdict(session)) for each in told],
        standing=facts.standing(session, told),
        sums=short_report(now) if now else None,
        ahead=now.ahead if now else "",
    )


def receipts(session: Session, message: Message) -> list[Receipt]:
    """For the facts that one message told."""
    if not (told := facts.told_in(session, message)):
        return []
    before = facts.sums_with(session, facts.current(session, message.number))
    current = [each.fact for each in facts.current(session) if each.after == message.number]
    return [_receipt(Told(fact, message.date, message.number), before, is_current=fact in current) for fact in told]


def reworked(session: Session, message: Message, reply: Reply) -> Reworked | None:
    """Of several replies that report the same figure, only the last has the sums below it."""
    told, is_last = facts.at_reply(session, message), reply is [*talk.replies(session, message).values()][-1]
    is_reported = is_last and any(fact.name for fact in facts.told_in(session, message))
    if not (reply.what_if or is_reported):
        return None
    before, after = facts.sums_with(session, told), facts.sums_with(session, told, reply)
    if not (before and after):
        return None
    supposed = {each.name: each.value for each in reply.what_if}
    return Reworked(
        supposed=[_change(each, supposed[each.name]) for each in before.inputs if each.name in supposed],
        sums=report(after, after.rows, []),
        rows=after.rows,
        is_current=facts.figures(told) == facts.figures(facts.current(session)) and not session.superseded,
    )


def _receipt(told: Told, before: Sums | None, *, is_current: bool = True) -> Receipt:
    given = next((each for each in (before.inputs if before else ()) if each.name == told.fact.name), None)
    return Receipt(told.fact.text, told.date, _change(given, *told.fact.ends) if given else None, is_current)


def _change(given: Input, *ends: float) -> Change:
    was = rounded(given.value, 4) if given.formula else given.value
    return Change(given.label, figure(was, given.unit), " – ".join(figure(end, given.unit) for end in sorted({*ends})))
