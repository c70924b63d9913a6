"""The moves that the protocol is written in: ask the user, run a wave of calls, try a call that may fail.

A procedure is a generator of stages. A stage is a list of steps that can run together, and the code after a `yield`
is reached only once all of them are recorded, so it may read their results.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from council_daemon.protocol.gates import Gate, pick
from council_daemon.protocol.records import Failure
from council_daemon.protocol.session import Session, offer_name
from council_daemon.protocol.steps import Ask, Call, Step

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
    times = 0
    for offered, answered in session.askings(name):
        doubts = ((item, item.doubt(answered.answers[item.key])) for item in offered.gate.items)
        unclear = tuple(item.model_copy(update={"unclear": doubt}) for item, doubt in doubts if doubt)
        if not unclear:
            return
        gate, times = offered.gate.model_copy(update={"items": unclear}), times + 1
    yield [Ask(offer_name(name, times), gate)]


def attempts(session: Session, calls: Iterable[Call], retries: int = 0) -> list[Step]:
    """The next attempt at each call that has neither succeeded nor used its tries. Each Retry gives new ones."""
    due: list[Step] = []
    for call in calls:
        if session.has(call.name):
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
        failed = [call for call in calls if not session.has(call.name)]
        if not failed:
            return
        gate = f"failure-{name}-{retries + 1}"
        choices = ("retry", "skip", "stop") if _can_go_on_without(session, failed) else ("retry", "stop")
        about = tuple(call.name for call in failed)
        yield from ask(session, gate, Gate(kind="failure", items=(pick("failure", choices, "retry"),), about=about))
        if session.pick(gate, "failure") == "skip":
            return


def last_failure(session: Session, step: str) -> Failure | None:
    """Why a step has no reply."""
    failures = [record.data for name, record in session.records.items() if name.startswith(f"{step}.failed-")]
    return failures[-1] if failures and isinstance(failures[-1], Failure) and not session.has(step) else None


def _can_go_on_without(session: Session, failed: list[Call]) -> bool:
    """The ballot needs over half the seats. The Moderator's interview and brief can be done without, given options."""
    if all(call.member for call in failed):
        return 2 * len(set(session.present) - {call.member for call in failed}) > len(session.members)
    return all(
        call.task == "interview"
        or (call.task == "brief" and (session.request.options or session.interview.options))
        or (call.task == "experts" and session.plan.residents)
        for call in failed
    )
