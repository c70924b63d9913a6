"""The checkpoint after a round: hear what was raised, ask the user once, and rule on whether to go on."""

import re

from council_daemon.protocol.gates.gate import Gate, GateKind, Item, open_questions, pick
from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.depth import MAX_SEATS
from council_daemon.protocol.records.replies import SOMETHING_ELSE, Experts, Merge, Question
from council_daemon.protocol.records.rulings import Close, Directive, Round
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Call, Decide
from council_daemon.protocol.stages import Stages, ask, attempts, first_due

_NOT_NAMES = {"the", "sister", "brother", "aunt", "uncle", "mother", "father", "doctor"}
"""A persona's name may hold these, and so may a question about the user's own family."""


def checkpoint(session: Session, round: Round) -> Stages:
    number, name = round.number, step_names.numbered("checkpoint", round.number)
    if any(to_merge(session, number).values()):
        yield attempts(session, [Call(step_names.merge(number), "merge", round=number)])

    gate = _gate(session, number) if can_go_on(session, number) and session.attended else None
    waiting = first_due(session, ask(session, name, gate)) if gate else []
    searches = research.calls(session, 2) if research.takes_gaps(session, number) else []
    yield [*waiting, *attempts(session, searches)]

    wildcard = session.answer(name, "wildcard")
    if session.answer(name, "vote").ticked:
        yield [Decide("close", Close(after=number, reason="called"))]
    if wildcard.text:
        yield attempts(
            session, [Call(step_names.wildcard(number), "experts", round=number, subject=wildcard.own_words)]
        )

    following = _following(session, round)
    researched = any(session.has(call.name) for call in searches)
    something_new = researched or following.news or following.directives or following.wildcard
    if number < session.depth.rounds:
        if _has_agreed(session, number) and not something_new:
            yield [Decide("close", Close(after=number, reason="agreed"))]
    elif not (can_go_on(session, number) and (something_new or session.pick(name, "deadlock") == "follow-up")):
        yield [Decide("close", Close(after=number, reason="planned"))]
    yield [Decide(step_names.numbered("round", following.number), following)]


def _has_agreed(session: Session, number: int) -> bool:
    """A review looks for faults rather than agreement, so where the depth insists on a debate it holds every round."""
    needed = session.depth.agreeing_rounds
    if number < needed or (needed > 1 and not session.seeks_agreement):
        return False
    return all(session.standing(number - back).agreed for back in range(needed))


def can_go_on(session: Session, number: int) -> bool:
    return number < session.depth.rounds + session.depth.follow_up


def to_merge(session: Session, number: int) -> dict[str, tuple[str, ...]]:
    """What the Moderator must sort out, under the names of the reply's fields."""
    asks = can_go_on(session, number) and session.attended
    positions = session.standing(number).positions.values()
    return {
        "questions": questions(session, number) if asks else (),
        "gaps": research.gaps(session) if research.takes_gaps(session, number) else (),
        "proposals": tuple(p.member for p in positions if p.round == number and p.turn.stance == SOMETHING_ELSE),
    }


def questions(session: Session, number: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for turn in session.turns(number).values() for text in turn.questions_for_user))


def _unmerged(session: Session, number: int) -> list[Question]:
    """The members' questions in their own words, for when the Moderator could not merge them."""
    turns = session.turns(number)
    return [
        Question(text=text, asked_by=tuple(member for member, turn in turns.items() if text in turn.questions_for_user))
        for text in questions(session, number)
    ]


def disengaged(session: Session, round: Round, member: str) -> bool:
    """The member repeated its last answer word for word, or left a directive unanswered."""
    turn, before = session.turn(round.number, member), session.turn(round.number - 1, member)
    if turn is None:
        return False
    directives = round.directives_for(member)
    repeated = before is not None and before.answer.split() == turn.answer.split() and "steelman" not in directives
    return repeated or any(not getattr(turn, field) for field in directives)


def _gate(session: Session, number: int) -> Gate | None:
    merge = session.merge(number)
    items = open_questions(merge.questions if merge else _unmerged(session, number))
    kind: GateKind = "clarify"
    if number == session.depth.rounds and session.seeks_agreement and session.standing(number).deadlocked:
        kind, items = "deadlock", (*items, pick("deadlock", ("vote", "follow-up"), "vote"))
    elif number < session.depth.rounds and session.agenda.interrupt == "always":
        kind, items = "interlude", (*items, *_interlude_cards(session))
    return Gate(kind=kind, items=items) if items else None


def _interlude_cards(session: Session) -> list[Item]:
    room = len(session.members) < MAX_SEATS
    return [
        Item(key="fact", kind="open"),
        Item(key="cross_examination", kind="checklist", choices=session.present),
        Item(key="steelman", kind="checklist", choices=session.present),
        *([Item(key="wildcard", kind="checklist", choices=("add",))] if room else []),
        Item(key="vote", kind="checklist", choices=("now",)),
    ]


def _following(session: Session, round: Round) -> Round:
    """The round that would come next."""
    name = step_names.numbered("checkpoint", round.number)
    answers = (
        f"{item.text} {answer.text}".strip() if item.kind == "open" else answer.own_words
        for item, answer in session.said(name)
        if item.kind != "checklist" and answer.text
    )
    proposals = (proposal.option for proposal in (session.merge(round.number) or Merge()).proposals)
    invited = session.get(step_names.wildcard(round.number), Experts)
    wildcard = invited.experts[0] if invited else None
    directives, misaimed = _directives(session, name)
    return Round(
        number=round.number + 1,
        seats=(*session.present, *([wildcard.slug] if wildcard else [])),
        options=tuple(dict.fromkeys((*round.options, *proposals))),
        facts=len(session.facts),
        news=tuple(filter(None, (*answers, *session.remarks(name), *session.facts[round.facts :]))),
        directives=directives,
        wildcard=wildcard,
        misaimed=misaimed,
    )


def _directives(session: Session, gate: str) -> tuple[tuple[Directive, ...], tuple[str, ...]]:
    """A directive goes to the members who were ticked, or failing that to those whom its text names."""
    directives, misaimed = [], []
    for kind in ("cross_examination", "steelman"):
        answer = session.answer(gate, kind)
        added = {label: _named(session, label) for label in answer.added}
        aimed = [*answer.ticked, *(member for named in added.values() for member in named)]
        aimed = aimed or _named(session, answer.typed)
        directives += [Directive(kind=kind, member=member, text=answer.typed) for member in dict.fromkeys(aimed)]
        misaimed += [label for label, named in added.items() if not named]
        if answer.typed and not aimed:
            misaimed.append(answer.typed)
    return tuple(directives), tuple(misaimed)


def _named(session: Session, text: str) -> list[str]:
    words = set(re.findall(r"\w{3,}", text.casefold()))
    names = {member: f"{member} {session.members[member].name}".casefold() for member in session.present}
    return [member for member, name in names.items() if words & set(re.findall(r"\w{3,}", name)) - _NOT_NAMES]
