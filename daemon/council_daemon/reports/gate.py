"""A gate's note, `questions-N.md`. Each `Phrase` here names a macro in `layouts/gate-words.md`.

A new kind of gate needs a case in `_opening`, `_hint` or `_label` only if its wording shows facts about the session.
"""

import math
from dataclasses import dataclass

from council_daemon.protocol.gates.gate import Gate, Item
from council_daemon.protocol.opening import also_read, interview
from council_daemon.protocol.records.depth import DEPTHS
from council_daemon.protocol.records.material import EXPERTS, RESIDENTS, Lack
from council_daemon.protocol.records.replies import TieDigest
from council_daemon.protocol.records.rulings import Estimate, Estimates, Outage, Shortfall
from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts
from council_daemon.reports.debate import views
from council_daemon.reports.opening import not_read
from council_daemon.reports.outcome import verdict
from council_daemon.reports.render import Phrase, Report
from council_daemon.reports.review import review
from council_daemon.roles import tasks
from council_daemon.settings.vendors import title_of

_ALSO_TAKE_WORDS = {
    "did",
    "went",
    "same",
    "threads",
    "options",
    "assumptions",
    "criteria",
    "cross_examination",
    "wildcard",
}
"""The items that offer a line for the user's own words, besides open questions and dates."""


@dataclass(frozen=True)
class Choice:
    label: Phrase
    ticked: bool
    details: Phrase | None
    """A passage that stands under the box."""


@dataclass(frozen=True)
class Question:
    title: Phrase
    unclear: str
    hint: Phrase
    choices: list[Choice]
    takes_words: bool


@dataclass(frozen=True)
class GateNote(Report):
    layout = "gate"
    cites_originals = True

    kind: str
    opening: Phrase
    questions: list[Question]


def report(session: Session, gate: Gate) -> GateNote:
    return GateNote(gate.kind, _opening(session, gate), [_question(session, item) for item in gate.items])


def _opening(session: Session, gate: Gate) -> Phrase:
    request, title = session.request, session.request.title
    match gate.kind:
        case _ if gate.again:
            return Phrase("again", title=title)
        case "interview":
            return Phrase(
                "interview",
                title=title,
                needs_consent=not request.confirmed,
                costs_money=not request.reach.local,
                follows=request.follows,
                private=request.private,
                read=request.sources,
                unread=request.unread,
                not_read=not_read.lines(also_read.not_offered(session)),
                shape=session.shape,
                readers=[title_of(name) for name in session.vendors],
                lacks=_lacks(request.lacks),
                settled=_settled_depth(session, gate),
            )
        case "clarify":
            return Phrase("clarify", title=title, from_members=bool(session.rounds))
        case "interlude" | "deadlock":
            number = len(session.rounds)
            return Phrase(gate.kind, title=title, round=number, sides=views.head_count(session, number))
        case "tie":
            return Phrase("tie", title=title, votes=max(session.tally.votes.values()))
        case "failure":
            failures = parts.failures(session)
            return Phrase("failure", title=title, failures=[failures[step] for step in gate.about])
        case "outage":
            outages = [session.need(step, Outage) for step in gate.about]
            return Phrase(
                "outage",
                title=title,
                down={title_of(each.vendor): each for each in outages},
                waiting=[tasks.title(session, each.call) for each in outages],
                others=[title_of(name) for name in session.vendors if all(each.vendor != name for each in outages)],
            )
        case "budget":
            shortfall = session.need(gate.about[0], Shortfall)
            if shortfall.limit == "month":
                return Phrase("monthly_cap", title=title, shortfall=shortfall)
            if shortfall.message:
                at_cap = "retry" in gate.items[0].choices
                return Phrase("talk_budget", title=title, shortfall=shortfall, budget=session.budget, at_cap=at_cap)
            likely = session.estimated_usd if session.estimated_usd > shortfall.spent else 0
            at_cap = "retry" in gate.items[0].choices
            return Phrase(
                "budget", title=title, shortfall=shortfall, budget=session.budget, likely=likely, at_cap=at_cap
            )
        case "review":
            return Phrase(
                "review",
                title=title,
                date=request.date,
                verdict=verdict.sentence(session),
                tripwires=gate.about,
                reviewed=session.reviewed,
                delays=review.delays(session),
            )
    return Phrase(gate.kind, title=title)


def _settled_depth(session: Session, gate: Gate) -> Phrase | None:
    """What the session will take, if the request has settled its depth, so that no question shows it."""
    request = session.request
    if not request.depth or any(item.key == "depth" for item in gate.items):
        return None
    estimate = session.need("estimates", Estimates).depths[request.depth]
    return Phrase(
        "settled_depth", depth=request.depth, estimate=takes(estimate), budget=estimate.usd and request.budget
    )


def _lacks(lacks: tuple[Lack, ...]) -> dict[str, list[str]]:
    """What each vendor lacks."""
    return {title_of(lack.vendor): [each.of for each in lacks if each.vendor == lack.vendor] for lack in lacks}


def _question(session: Session, item: Item) -> Question:
    return Question(
        title=parts.item_title(item),
        unclear=item.unclear,
        hint=_hint(session, item),
        choices=[
            Choice(label(session, item, choice), choice in item.defaults, _details(session, item, choice))
            for choice in item.choices
        ],
        takes_words=item.kind in ("open", "date") or item.key in _ALSO_TAKE_WORDS,
    )


def _hint(session: Session, item: Item) -> Phrase:
    request = session.request
    match item.key:
        case "depth":
            costs_money = session.need("estimates", Estimates).depths["quick"].usd > 0
            return Phrase(
                "depth_hint",
                small_model=request.embedded,
                raised=session.interview.irreversible and not request.depth,
                advised=session.interview.irreversible and request.depth not in (None, "deep"),
                reason=session.interview.depth_reason,
                budget=request.budget if costs_money else None,
                own_model=request.reach.local and not request.embedded,
            )
        case "hunch":
            return Phrase("hunch_hint", hunch=request.hunch)
    if item.asked_by or item.why:
        return Phrase("asked_hint", members=item.asked_by, why=item.why)
    if item.kind == "open":
        return Phrase("hint", key=item.key, usual="pick or write" if item.choices else "write")
    return Phrase("hint", key=item.key, usual="pick" if item.required else "pick or skip")


def label(session: Session, item: Item, choice: str) -> Phrase:
    """The words beside a box. The record of the answer repeats them."""
    request = session.request
    match parts.wording_key(item):
        case "depth":
            name = next(name for name in DEPTHS if name == choice)
            estimate = session.need("estimates", Estimates).depths[name]
            over = estimate.usd > request.budget
            return Phrase("depth_label", depth=name, rounds=DEPTHS[name].rounds, estimate=takes(estimate), over=over)
        case "seats" if choice == RESIDENTS:
            quick, _ = interview.seating(session, (RESIDENTS,), "quick")
            fewer = resident_names(session, quick) if len(quick) < len(request.residents) else []
            return Phrase("residents_label", count=len(request.residents), at_quick_depth=fewer)
        case "seats" if choice != EXPERTS:
            return Phrase("cast_label", names=resident_names(session, tuple(choice.split(","))))
        case also_read.KEY:
            return Phrase("candidate_label", file=next(each for each in item.candidates if each.target == choice))
        case "threads" if choice in request.addresses:
            return Phrase("page_label", address=choice)
        case "cross_examination" | "steelman":
            held = session.standing(len(session.rounds)).positions.get(choice)
            return Phrase("member_label", member=choice, stance=held.stance if held else "")
        case "tie":
            return Phrase("tie_label", member=choice, stance=session.final.positions[choice].stance)
        case "budget" if choice.startswith("raise:"):
            return Phrase("raise_label", amount=float(choice.removeprefix("raise:")))
    return Phrase("label", key=parts.wording_key(item), choice=choice)


def _details(session: Session, item: Item, choice: str) -> Phrase | None:
    if item.key != "tie":
        return None
    turn, digest = session.final.positions[choice].turn, session.get("tie", TieDigest) or TieDigest(answers=())
    summary = next((each.summary for each in digest.answers if each.member == choice), turn.headline)
    return Phrase("tied_answer", summary=summary, answer=turn.answer)


def takes(estimate: Estimate) -> Phrase:
    """The money and time that a depth would take."""
    return Phrase("takes", usd=estimate.usd, minutes=math.ceil(estimate.minutes))


def resident_names(session: Session, slugs: tuple[str, ...]) -> list[str]:
    names = {persona.slug: persona.name for persona in session.request.residents}
    return [names.get(slug, slug) for slug in slugs]
