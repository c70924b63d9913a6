"""A council, from top to bottom. `next_steps` replays it over a session's records and stops at what is still due.

The order guards against known habits of models in debate:

- Copies of one model conform. So round 1 is blind, members never see a tally, and the minority is always reported.
- A model sides with its asker. So members get the question retold, and never the first opinion or the user's hunch.
- Extra rounds drift. So every call restates the brief, and only dissent or something new earns another round.
- Stated confidence inflates. So each member has one vote, and conviction is never shown as a probability.
- Order and authorship sway a vote. So each member starts at a different answer and gives reasons before voting, and
  the tally is also shown without self-votes.
"""

from council_daemon.protocol.audit import audit
from council_daemon.protocol.ballot import ballot
from council_daemon.protocol.debate.checkpoint import checkpoint, disengaged
from council_daemon.protocol.gates.budget_gate import offer_more_budget
from council_daemon.protocol.gates.outage import outage_gate
from council_daemon.protocol.opening import first_opinion, interview, research
from council_daemon.protocol.outcome import advice
from council_daemon.protocol.paperwork import paperwork, source_filings
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Close, Mark, Round
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Ask, Call, Decide, Step
from council_daemon.protocol.review.review import review
from council_daemon.protocol.stages import Stages, ask, attempts, first_due, wave
from council_daemon.protocol.steps import steps
from council_daemon.protocol.sums import facts
from council_daemon.protocol.talk import new_messages, orders, reconsidering, reported, talk


def next_steps(session: Session) -> list[Step]:
    """All that can be done now, in any order. It depends on which records exist, never on the order they came in."""
    controls = session.controls
    wishes: list[Step] = []
    if controls.ask_again:
        wishes.append(orders.ASK_AGAIN)
    if controls.promote and session.decided and not session.request.private:
        wishes.append(orders.PROMOTE)
    if not controls.pause:
        wishes += new_messages.to_record(session)

    if session.has("cancel"):
        due = []
    elif session.has("done"):
        due = [] if controls.pause else _afterwards(session)
    elif not session.decided and (controls.cancel or _chose(session, "stop")):
        due = [Decide("cancel", Mark())]
    elif controls.pause:
        due = []
    else:
        due = [*first_opinion.beside(session), *first_due(session, _council(session))]
        due += [*outage_gate(session, due), *paperwork(session)]
    return list({step.name: step for step in (*due, *wishes) if not session.has(step.name)}.values())


def _afterwards(session: Session) -> list[Step]:
    """The talk and the review go on side by side, once both can know which steps are ticked."""
    return [*steps.to_record(session)] or [
        *first_due(session, talk.answering(session)),
        *facts.to_record(session),
        *orders.due(session),
        *source_filings(session),
        *reported.from_talk(session),
        *first_due(session, review(session)),
    ]


def _council(session: Session) -> Stages:
    if session.request.reconsiders:
        yield from reconsidering.carry_over(session)
    if session.new_facts and not session.close:
        yield [Act(session.next_in("facts"), Action.READ_FACTS)]
    if session.complete_rounds and not session.close and (session.controls.call_vote or _chose(session, "vote")):
        called = Close(after=session.complete_rounds, reason="called" if session.controls.call_vote else "budget")
        unread = (step for step in session.offers if not session.has(step_names.unsent(step)))
        yield [Ask(step, session.offers[step].gate, waits=False) for step in unread]  # It may have been sent too.
        yield [Decide("close", called)]
    yield from offer_more_budget(session)

    if not session.has("plan") and session.request.depth != "instant":
        yield from _interview(session)
    if first_opinion.is_the_answer(session):
        yield from first_opinion.as_the_answer(session)
    else:
        if not session.rounds:
            yield from _convene(session)
        if not session.close:
            yield from _debate(session)
        yield from ballot.vote(session)
        yield from advice.verdict(session)
    yield from _conclude(session)


def _interview(session: Session) -> Stages:
    yield from wave(session, "interview", [Call("interview", "interview")])
    yield [Act("estimates", Action.ESTIMATE)]
    if interview.is_held(session):
        yield first_opinion.beside(session)  # The interview opens with it.
        yield from ask(session, "interview", interview.gate(session))


def _convene(session: Session) -> Stages:
    yield [Decide("plan", interview.agenda(session))]

    experts = [Call("experts", "experts")] if session.agenda.experts[1] else []
    brief = wave(session, "brief", [Call("brief", "brief"), *experts])
    yield [*first_due(session, brief), *audit.audit(session)]
    yield [Decide("seats", interview.seats(session))]
    yield from research.first_run(session)
    yield from audit.worksheet(session)

    blind = Round(number=1, seats=session.present, options=session.options, facts=len(session.facts))
    yield [Decide(step_names.numbered("round", 1), blind)]


def _debate(session: Session) -> Stages:
    """Only the latest round is open: its checkpoint records either the next round or the close."""
    round = session.rounds[-1]
    yield from wave(session, step_names.numbered("round", round.number), [_turn(round, seat) for seat in round.seats])

    idle = (seat for seat in round.seats if disengaged(session, round, seat))
    yield attempts(session, (_turn(round, seat, fresh=True) for seat in idle))
    yield from checkpoint(session, round)


def _turn(round: Round, member: str, *, fresh: bool = False) -> Call:
    return Call(step_names.turn(round.number, member, fresh=fresh), "turn", member, round.number)


def _conclude(session: Session) -> Stages:
    yield paperwork(session)
    yield [Act(step_names.FILED_OUTCOME, Action.FILE_OUTCOME)]
    yield reconsidering.supersede(session)

    if session.council_sat and not session.request.private:
        memories = (Call(step_names.memory(member), "memory", member, dispensable=True) for member in session.residents)
        yield attempts(session, memories)
        yield [Act(step_names.FILED_MEMORY, Action.FILE_MEMORY)]
    yield [Decide("done", Mark())]


def _chose(session: Session, choice: str) -> bool:
    """Whether the user picked this at a failure, budget or outage gate."""
    return any(session.pick(gate, key) == choice for gate in session.gates for key in ("failure", "budget", "outage"))
