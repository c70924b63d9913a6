"""A session that takes up an earlier verdict: what Reconsider carries over, and when a verdict is replaced."""

from dataclasses import dataclass, replace

from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Data, stored_as
from council_daemon.protocol.records.replies import Brief, Interview, Research, Topics, Turn
from council_daemon.protocol.records.rulings import Agenda, Facts, Mark, Seats
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Decide, Step
from council_daemon.protocol.stages import Stages
from council_daemon.protocol.sums import facts
from council_daemon.protocol.talk.recipients import seated_members


@stored_as("carried")
class Carried(Data):
    """What a Reconsider takes over from the earlier session, and so does not buy again."""

    interview: Interview
    plan: Agenda
    brief: Brief
    """With all that was assumed. The Moderator writes it again, without what the user has disproved since."""
    seats: Seats
    facts: tuple[str, ...]
    research: dict[str, Research]
    """By topic."""
    answers: dict[str, Turn]
    """Each member's final answer."""
    stance: str
    """The stance of the earlier winner."""
    figure: float | None


@dataclass(frozen=True)
class Ruling:
    stands: bool
    was: str
    now: str
    """The two stances."""
    figures: tuple[float, float] | None
    """In an estimate, the earlier figure and the new one."""
    because: str


def carried_from(earlier: Session) -> Carried | Mark:
    if not earlier.council_sat:
        return Mark()
    seated, final, won = seated_members(earlier), earlier.final.positions, earlier.won
    options = tuple(dict.fromkeys((*earlier.options, won.stance)))
    notes = {
        each.call.subject: each.research.model_copy(
            update={"accessed": each.research.accessed or earlier.records[each.call.name].at.date()}
        )
        for each in research.topics(earlier)
        if each.research
    }
    rules = replace(earlier.depth, rounds=1, follow_up=False, topics=(len(notes), len(notes)))
    residents = tuple(persona.slug for persona in seated if not persona.expert)
    plan = {"rules": rules, "residents": residents, "experts": (0, 0), "threads": (), "options": options}
    return Carried(
        interview=earlier.interview.model_copy(update={"questions": ()}),
        plan=earlier.agenda.model_copy(update=plan | {"interrupt": "never", "assumptions": ()}),
        brief=earlier.brief.model_copy(update={"options": options, "assumptions": earlier.assumptions}),
        seats=Seats(personas=tuple(seated)),
        facts=(*earlier.facts, *(each.fact.text for each in facts.current(earlier))),
        research=notes,
        answers={persona.slug: final[persona.slug].turn for persona in seated},
        stance=won.stance,
        figure=won.turn.figure,
    )


def carry_over(session: Session) -> Stages:
    """Record what is carried under the usual steps' names, so that the protocol finds those steps done."""
    yield [Act("carried", Action.CARRY_OVER)]
    carried = session.get("carried", Carried)
    if carried is None:  # No council sat then, so one is convened from the start.
        yield [Decide(step_names.numbered("facts", 1), Facts(lines=(session.request.reconsiders,)))]
        return
    yield [Decide(step_names.numbered("facts", 1), Facts(lines=(*carried.facts, session.request.reconsiders)))]
    yield [Decide("interview", carried.interview), Decide("seats", carried.seats)]
    yield [Decide(step_names.RESEARCH_PLAN, Topics(topics=tuple(carried.research)))] if carried.research else []
    yield [Act("estimates", Action.ESTIMATE)]
    yield [Decide("plan", carried.plan)]
    yield [Decide(call.name, carried.research[call.subject]) for call in research.calls(session, 1)]


def earlier_answers(session: Session) -> dict[str, Turn]:
    carried = session.get("carried", Carried)
    return carried.answers if carried else {}


def earlier_brief(session: Session) -> Brief | None:
    carried = session.get("carried", Carried)
    return carried.brief if carried else None


def ruling(session: Session) -> Ruling | None:
    """Whether a reconsidered verdict stands. The vote decides that, and the Synthesizer only says why."""
    if (carried := session.get("carried", Carried)) is None:
        return None
    won = session.won
    stands = won.stance == carried.stance and carried.figure in (None, won.turn.figure)
    because = session.synthesis.because if session.synthesis else ""
    figures = None if carried.figure is None or won.turn.figure is None else (carried.figure, won.turn.figure)
    return Ruling(stands, carried.stance, won.stance, figures, because[:1].upper() + because[1:])


def asks_the_same(session: Session) -> bool:
    """Whether it was started to decide the earlier question again, by Reconsider or from a review."""
    return bool(session.request.reconsiders) or step_names.is_reconvened(session.request.origin)


def supersede(session: Session) -> list[Step]:
    """A follow-up that only asks something further replaces nothing. The Synthesizer says which it is."""
    replaces = asks_the_same(session) or (session.synthesis and session.synthesis.replaces_earlier)
    return [Act("replaced", Action.SUPERSEDE)] if session.request.follows and replaces else []
