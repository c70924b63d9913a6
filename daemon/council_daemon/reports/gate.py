"""A gate's note, `questions-N.md`. Each `Phrase` here names a macro in `layouts/gate-words.md`.

A new kind of gate needs a case in `_opening`, `_hint` or `_label` only if its wording shows facts about the session.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from council_daemon.protocol.gates.gate import Gate, Item
from council_daemon.protocol.opening import also_read, interview
from council_daemon.protocol.records.depth import DEPTHS
from council_daemon.protocol.records.material import Lack
from council_daemon.protocol.records.replies import TieDigest
from council_daemon.protocol.records.rulings import Estimate, Estimates, Outage, Shortfall
from council_daemon.protocol.records.session import Session
from council_daemon.reports import parts
from council_daemon.reports.debate import views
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
    "cross_examination",
    "wildcard",
}
"""The items that offer a line for the user's own words, besides open questions and dates."""

_FOLDED = (also_read.KEY, "threads", "options", "assumptions", "depth")
"""The interview is its questions and then Send. These items are right for most people as they come."""


@dataclass(frozen=True)
class Choice:
    label: Phrase
    ticked: bool
    details: Phrase | None
    """A passage that stands under the box."""


@dataclass(frozen=True)
class Question:
    number: int | None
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
    fold: Phrase | None = None
    """The title of the interview's fold, which counts what is in it."""
    reading: Phrase | None = None
    """What stands in the fold above its questions."""
    folded: Sequence[Question] = ()
    closing: Phrase | None = None
    """What a tick on Send will send and cost. No fold hides that."""


def report(session: Session, gate: Gate) -> GateNote:
    is_interview = gate.kind == "interview" and not gate.again
    folded = [item for item in gate.items if is_interview and item.key in _FOLDED]
    numbers = count(1)
    shown = [
        _question(session, item, None if item.sends else next(numbers)) for item in gate.items if item not in folded
    ]
    note = GateNote(gate.kind, _opening(session, gate), shown)
    if not is_interview:
        return note
    request, counts = session.request, _counts(session, gate)
    return replace(
        note,
        fold=Phrase("fold", readers=[title_of(name) for name in session.vendors], **counts),
        reading=Phrase(
            "reading",
            question="" if request.question == request.title else request.question,
            sources=[each for each in request.linked if not each.problem],
        ),
        folded=[_question(session, item, None) for item in folded],
        closing=_closing(session, counts),
    )


def _counts(session: Session, gate: Gate) -> dict[str, int]:
    """How much the interview comes with ticked, and how much more it offers."""
    request = session.request
    ticked = Counter({item.key: len(item.defaults) for item in gate.items})
    offered = sum(len(item.choices) for item in gate.items if item.key == also_read.KEY)
    return {
        "notes": sum(not each.problem for each in request.linked) + ticked[also_read.KEY],
        "suggested": offered - ticked[also_read.KEY],
        "topics": ticked["threads"],
        "assumptions": ticked["assumptions"],
    }


def _closing(session: Session, counts: dict[str, int]) -> Phrase:
    request, estimates = session.request, session.get("estimates", Estimates)
    depth = interview.proposed_depth(session) if estimates else None
    estimate = estimates.depths[depth] if estimates and depth else None
    return Phrase(
        "closing",
        readers=[title_of(name) for name in session.vendors],
        lacks=_lacks(request.lacks),
        notes=counts["notes"],
        topics=counts["topics"],
        private_words=session.interview.private_words,
        depth=depth,
        estimate=estimate and takes(estimate),
        budget=request.budget if estimate and estimate.usd else 0,
        deep_is_advised=session.interview.irreversible and depth != "deep",
    )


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
                has_read=bool(request.sources),
                has_links=bool(request.unread),
                unreadable=[each for each in request.linked if each.problem],
                not_read=parts.not_read(also_read.not_offered(session)),
            )
        case "clarify":
            return Phrase("clarify", title=title, from_members=bool(session.rounds))
        case "interlude" | "deadlock":
            number = len(session.rounds)
            return Phrase(gate.kind, title=title, round=number, sides=views.head_count(session, number))
        case "tie":
            return Phrase("tie", title=title, votes=max(session.tally.by_stance.values()))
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
            return _budget_opening(session, gate)
        case "review":
            return Phrase(
                "review",
                title=title,
                date=request.date,
                verdict=verdict.sentence(session),
                tripwires=gate.about,
                reviewed=session.reviewed,
                delays=review.delays(session),
                so_far=review.so_far(session),
            )
    return Phrase(gate.kind, title=title)


def _budget_opening(session: Session, gate: Gate) -> Phrase:
    title, shortfall = session.request.title, session.need(gate.about[0], Shortfall)
    if shortfall.limit == "month":
        return Phrase("monthly_cap", title=title, shortfall=shortfall)
    at_cap = "retry" in gate.items[0].choices
    if shortfall.message:
        return Phrase("talk_budget", title=title, shortfall=shortfall, budget=session.budget, at_cap=at_cap)
    likely = session.estimated_usd if session.estimated_usd > shortfall.spent else 0
    return Phrase("budget", title=title, shortfall=shortfall, budget=session.budget, likely=likely, at_cap=at_cap)


def _lacks(lacks: tuple[Lack, ...]) -> dict[str, list[str]]:
    """What each vendor lacks."""
    return {title_of(lack.vendor): [each.of for each in lacks if each.vendor == lack.vendor] for lack in lacks}


def _question(session: Session, item: Item, number: int | None) -> Question:
    return Question(
        number=number,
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
            return Phrase(
                "depth_hint",
                small_model=request.embedded,
                raised=session.interview.irreversible and not request.depth,
                reason=session.interview.depth_reason,
            )
        case "enough":
            return Phrase("first_opinion")
        case also_read.KEY if item.still_indexing:
            return Phrase("indexing_hint")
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
            over = interview.is_over_budget(session, name)
            return Phrase("depth_label", depth=name, rounds=DEPTHS[name].rounds, estimate=takes(estimate), over=over)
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
