"""The steps that need no model: reading a gate, and each action in the vault. They run beside the loop."""

from typing import assert_never

from council_daemon.context import linked, memory, privacy
from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.intake import request_edits, start
from council_daemon.engine.session import talk
from council_daemon.engine.session.estimate import estimates
from council_daemon.engine.session.results import Result
from council_daemon.faults import Fault
from council_daemon.placeholders import NotDownloaded
from council_daemon.protocol.gates.gate import Offered
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Facts, Mark
from council_daemon.protocol.records.steps import Act, Action, Ask
from council_daemon.protocol.talk import reconsidering
from council_daemon.protocol.talk.messages import Replaced
from council_daemon.vault.session import filing, gates, sessions
from council_daemon.vault.session.stored import StoredSession


def offer_or_read_gate(deps: Dependencies, stored: StoredSession, ask: Ask) -> Result | None:
    """The gate's offer if it has none, or else its answer if there is one."""
    session = stored.session
    offered = session.get(ask.offer_name, Offered)
    if offered is None:
        return Result(ask.offer_name, gates.offer(stored, ask.gate))
    answered = gates.read(stored, offered)
    if answered is None:
        return None if ask.waits else Result(step_names.unsent(ask.offer_name), Mark())
    origin = deps.vault.relative(gates.path(stored, offered))
    return Result(ask.name, linked.at_send(deps.access(session.request), session, offered.gate, answered, origin))


async def perform(deps: Dependencies, stored: StoredSession, act: Act) -> Result:
    if act.action in (Action.ASK_AGAIN, Action.RECONVENE, Action.RECONSIDER):
        return Result(act.name, Mark(detail=await _start_another(deps, stored, act)))
    result = await deps.workers.run(_perform_in_session, deps, stored, act)
    if act.action == Action.FILE_OUTCOME:
        deps.alert("decided", stored.id, stored.session.request, stored.path("outcome"))
    for name in result.data.sessions if isinstance(result.data, Replaced) else ():
        deps.look_at(deps.vault.session_folders.find(name).name)
    return result


def _perform_in_session(deps: Dependencies, stored: StoredSession, act: Act) -> Result:
    assert act.action not in (Action.ASK_AGAIN, Action.RECONVENE, Action.RECONSIDER)
    session, notices = stored.session, []
    match act.action:
        case Action.ESTIMATE:
            past = sorted(deps.summaries.by_id.values(), key=lambda summary: summary.started)
            return Result(act.name, estimates(session, deps.settings, (summary.cost_ratio for summary in past)))
        case Action.READ_FACTS:
            steer = deps.vault.relative(stored.path("steer"))
            sources = linked.gather(
                deps.access(session.request), session.request, "\n\n".join(session.new_facts), steer, session.sources
            )
            return Result(act.name, Facts(lines=session.new_facts, sources=sources))
        case Action.READ_MESSAGES:
            return Result(act.name, talk.read_messages(deps, stored))
        case Action.CARRY_OVER:
            earlier = sessions.load(deps.vault, session.request.follows, deps.today)
            return Result(act.name, reconsidering.carried_from(earlier.session))
        case Action.SUPERSEDE:
            return Result(act.name, talk.supersede(deps, stored))
        case Action.FILE_SOURCES:
            filing.sources(stored)
        case Action.FILE_EXPERTS:
            filing.experts(stored)
        case Action.FILE_RESEARCH:
            filing.research_notes(stored)
        case Action.FILE_INITIAL_ANSWERS:
            filing.transcript(stored, "initial-answers")
        case Action.FILE_REVISED_ANSWERS:
            filing.transcript(stored, "revised-answers")
        case Action.FILE_VOTES:
            filing.transcript(stored, "votes")
        case Action.FILE_WORKSHEET:
            filing.worksheet(stored)
        case Action.FILE_OUTCOME:
            filing.outcome(stored, request_edits.request_path(deps, session.request))
        case Action.FILE_MEMORY:
            notices = filing.memories(stored)
            memory.release()
        case Action.PROMOTE:
            filing.promote(stored)
        case Action.FILE_REVIEW:
            notices = filing.review_note(stored)
        case Action.REMEMBER:
            notices = _remember(deps, stored, act.about)
        case _:
            assert_never(act.action)
    return Result(act.name, Mark(), notices=tuple(notices))


def _remember(deps: Dependencies, stored: StoredSession, step: str) -> list[str]:
    try:
        deps.access(stored.session.request).check(privacy.Earlier(stored.id))
    except NotDownloaded:
        raise
    except Fault as fault:
        return [f"The members will not remember what you said. {fault.cause}"]
    return filing.reported_words(stored, step)


async def _start_another(deps: Dependencies, stored: StoredSession, act: Act) -> str:
    """Return the new session's id."""
    origin = f"{stored.session.request.session}/{act.name}"
    if started := next((row for row in deps.receipts.rows if row.origin == origin), None):
        return started.session  # A crash came between the new session's record and this one's.
    try:
        return start.open_session(deps, await deps.workers.run(_prepare_another, deps, stored, act, origin))
    except Fault as fault:
        raise Fault(f"The request cannot be asked again. {fault.cause}", fault.remedy) from None


def _prepare_another(deps: Dependencies, stored: StoredSession, act: Act, origin: str) -> start.Prepared:
    request = stored.session.request
    path = request_edits.request_path(deps, request)
    if act.action == Action.RECONVENE:
        return start.reconvene(deps, stored, path, origin)
    if act.action == Action.RECONSIDER:
        message = next(each for each in stored.session.messages if step_names.reconsidered(each.number) == act.name)
        return start.reconsider(deps, stored, message, path, origin)
    note = request_edits.note_now(deps, request)
    if note is None:
        raise Fault("The request note is gone.", "Put it back, or write a new request in other words.")
    if note.send is False and request_edits.asks_otherwise(deps, note, request):
        raise Fault("The request note now holds another question, as a draft.", "Untick Ask again, and send it there.")
    return start.from_note(deps, path, note, confirmed=False, origin=origin, like=request)
