"""The moves that the protocol is written in: ask the user, run a wave of calls, try a call that may fail.

A procedure is a generator of stages. A stage is a list of steps that can run together, and the code after a `yield`
is reached only once all of them are recorded, so it may read their results.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count

from council_daemon.protocol.gates.gate import Answer, Gate, Item, pick
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Failure
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Ask, Call, Step

Stages = Iterator[Iterable[Step]]

TRIES = 2


def first_due(session: Session, stages: Stages) -> list[Step]:
    """The unrecorded steps of the first stage that has any."""
    for stage in stages:
        if due := [step for step in stage if not session.has(step.name)]:
            return due
    return []


def ask(session: Session, name: str, gate: Gate) -> Stages:
    """Offer a gate, and offer again whatever in it had no clear answer."""
    if asking := still_to_ask(session, name, gate, lambda item, answer: item.doubt(answer, *session.languages)):
        yield [asking]


def still_to_ask(session: Session, name: str, gate: Gate, doubt: Callable[[Item, Answer], str]) -> Ask | None:
    """The whole gate until it is answered, and then the items whose last answer left a `doubt`."""
    askings = list(session.askings(name))
    if askings:
        offered, answered = askings[-1]
        doubts = ((item, doubt(item, answered.answers[item.key])) for item in offered.gate.items)
        unclear = tuple(item.model_copy(update={"unclear": why}) for item, why in doubts if why)
        if not unclear:
            return None
        gate = offered.gate.model_copy(update={"items": unclear})
    return Ask(step_names.offer(name, len(askings)), gate)


def attempts(session: Session, calls: Iterable[Call], retries: int = 0) -> list[Step]:
    """The next attempt at each call that has neither succeeded nor used its tries. Each Retry gives new ones."""
    due: list[Step] = []
    for call in calls:
        if _is_settled(session, call):
            continue
        for number in range(retries * TRIES + 1, (retries + 1) * TRIES + 1):
            attempt = replace(call, attempt=number)
            failure = session.get(attempt.failure_name, Failure)
            if not failure:
                due.append(attempt)
            if not failure or failure.final:
                break
    return due


def wave(session: Session, name: str, calls: list[Call]) -> Stages:
    """Run calls that the session needs. If some still fail once the rest are in, the user says what to do."""
    for retries in count():
        yield attempts(session, calls, retries)
        failed = [call for call in calls if not _is_settled(session, call)]
        if not failed:
            return
        gate = step_names.failure_gate(name, retries + 1)
        choices = ("retry", "skip", "stop") if can_go_on_without(session, failed) else ("retry", "stop")
        about = tuple(call.name for call in failed)
        yield from ask(session, gate, Gate(kind="failure", items=(pick("failure", choices, "retry"),), about=about))
        if session.pick(gate, "failure") == "skip":
            return


def _is_settled(session: Session, call: Call) -> bool:
    return session.has(call.name) or call.member in session.dropped


def can_go_on_without(session: Session, failed: list[Call]) -> bool:
    """The ballot needs over half the seats. The Moderator's interview and brief can be done without, given options."""
    if all(call.member for call in failed):
        return 2 * len(set(session.present) - {call.member for call in failed}) > len(session.members)
    return all(
        call.task == "interview"
        or (call.task == "brief" and session.options)
        or (call.task == "experts" and session.agenda.residents)
        for call in failed
    )
