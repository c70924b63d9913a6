"""The talk after a verdict: each message in turn gets its replies, or starts a session that reconsiders."""

from council_daemon.protocol.gates.budget_gate import offer_more_budget
from council_daemon.protocol.opening import research
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.replies import PlanStep
from council_daemon.protocol.records.rulings import Shortfall
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Call, Step
from council_daemon.protocol.stages import Stages, attempts
from council_daemon.protocol.talk.messages import Message, Reply


def answering(session: Session) -> Stages:
    yield from offer_more_budget(session)
    for message in session.messages:
        yield still_due(session, message)
        if offered_steps(session, message):
            yield [Act(step_names.filed(steps_note(message)), Action.FILE_STEPS, about=str(message.number))]


def still_due(session: Session, message: Message) -> list[Step]:
    if message.kind == "reconsider":
        name = step_names.reconsidered(message.number)
        return [] if session.has(name) else [Act(name, Action.RECONSIDER)]
    if is_dropped(session, message):
        return []
    unanswered = [call for call in research.look_ups(message) if not session.has(call.name)]
    return attempts(session, unanswered or calls(message))  # If the web fails, there is nothing to reply with.


def calls(message: Message) -> list[Call]:
    members = message.to if message.kind == "question" else ()
    return [
        Call(step_names.reply(message.number, member), "reply", member, message=message.number) for member in members
    ]


def replies(session: Session, message: Message) -> dict[str, Reply]:
    """By member, in the order in which they were named."""
    return {call.member: reply for call in calls(message) if (reply := session.get(call.name, Reply))}


def offered_steps(session: Session, message: Message) -> list[PlanStep]:
    return list({step.action: step for reply in replies(session, message).values() for step in reply.steps}.values())


def steps_note(message: Message) -> str:
    """The note in which they can be ticked. It is the user's, as `steps.md` is."""
    return step_names.numbered("steps", message.number)


def is_dropped(session: Session, message: Message) -> bool:
    """Whether the user chose to leave it unanswered, rather than raise the budget."""
    gates = (gate for gate in session.gates if session.pick(gate, "budget") == "drop")
    return any(session.need(gate, Shortfall).message == message.number for gate in gates)


def came_to_nothing(session: Session, message: Message) -> bool:
    """Whether it has had no reply and will get none, so that the same words may be sent again."""
    unanswered = message.kind == "question" and not (replies(session, message) or still_due(session, message))
    return unanswered or message.kind == "refused"


def message_of(session: Session, call: Call) -> Message:
    return session.messages[call.message - 1]


def sources_for(session: Session, call: Call) -> tuple[Source, ...]:
    """What a call may read. A reply does without what the user has withheld since, and what later messages link."""
    if call.task != "reply":
        return session.sources
    later = {name for message in session.messages[call.message :] for name in message.links}
    withheld = message_of(session, call).withheld
    return tuple(each.withheld(withheld.get(each.name, "")) for each in session.sources if each.name not in later)
