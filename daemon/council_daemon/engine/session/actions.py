"""The steps that need no model: reading a gate, and each action in the vault. Slow ones run in a thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import assert_never

from council_daemon.context import history, linked, memory, privacy
from council_daemon.context.sources import candidate_at
from council_daemon.context.suggestions.suggestions import Suggestion, suggest
from council_daemon.context.taken_back import TakenBack
from council_daemon.engine.intake import request_edits, start
from council_daemon.engine.publish.announcing import Announcer
from council_daemon.engine.served import Served
from council_daemon.engine.session import talk
from council_daemon.engine.session.estimate import estimates
from council_daemon.engine.session.results import Result
from council_daemon.engine.watch.indexer import Indexer
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.protocol.gates.gate import Offered
from council_daemon.protocol.opening import also_read
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Facts, Mark
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Ask
from council_daemon.protocol.talk import reconsidering
from council_daemon.vault.memory import forgotten
from council_daemon.vault.session import filing, gates, packing, sessions
from council_daemon.vault.session.stored import StoredSession


class Actions:
    def __init__(
        self, served: Served, workers: Workers, indexer: Indexer, announcer: Announcer, look_at: Callable[[str], None]
    ) -> None:
        """`look_at` is called with the id of another session that has been given a record."""
        self._served, self._workers, self._look_at = served, workers, look_at
        self._indexer, self._announcer = indexer, announcer

    async def ask(self, stored: StoredSession, ask: Ask) -> Result | None:
        """The gate's offer if it has none, or else its answer if there is one."""
        if ask.offer_name == step_names.offer("interview") and not stored.session.has(ask.offer_name):
            ask = await self._with_suggestions(stored.session, ask)
        return await self._workers.run(_offer_or_read_gate, self._served, stored, ask)

    async def perform(self, stored: StoredSession, act: Act) -> Result:
        if act.action in (Action.ASK_AGAIN, Action.RECONVENE, Action.RECONSIDER):
            return Result(act.name, Mark(detail=await self._start_another(stored, act)))
        if act.action == Action.SUPERSEDE:
            return Result(act.name, talk.supersede(self._served, stored, self._look_at))
        result = await self._workers.run(_perform_in_session, self._served, stored, act)
        if act.action == Action.FILE_OUTCOME:
            self._announcer.alert("decided", stored.id, stored.session.request, stored.path("outcome"))
        return result

    async def _start_another(self, stored: StoredSession, act: Act) -> str:
        """Return the new session's id."""
        served, origin = self._served, f"{stored.session.request.session}/{act.name}"
        if started := next((row for row in served.receipts.rows if row.origin == origin), None):
            return started.session  # A crash came between the new session's record and this one's.
        try:
            id = start.open_session(served, await self._workers.run(_prepare_another, served, stored, act, origin))
        except Fault as fault:
            raise Fault(_("The request cannot be asked again. %(cause)s", cause=fault.cause), fault.remedy) from None
        self._look_at(id)
        return id

    async def _with_suggestions(self, session: Session, ask: Ask) -> Ask:
        """The interview, with earlier decisions and the notes that the search finds. They come unticked."""
        request = session.request
        sources = request.linked
        offered = (*request.candidates, *(embed for source in sources for embed in source.embeds))
        paths = (
            request_edits.request_path(self._served, request),
            *(each.path for each in sources),
            *(each.path for each in offered),
        )
        search = partial(
            suggest,
            access=self._served.access(request),
            question=" ".join((request.question, *request.options)),
            search_words=session.interview.search_words,
            linked=list(dict.fromkeys(filter(None, paths))),
        )
        found, is_whole = await self._indexer.search(search)
        taken_back, decisions = TakenBack(self._served.access(request)), self._served.summaries.decisions
        candidates = await self._workers.run(history.to_offer, taken_back, session, decisions)
        candidates += [candidate_at(each.path).model_copy(update={"why": _why(each)}) for each in found]
        return replace(ask, gate=also_read.with_suggestions(session, ask.gate, candidates, still_indexing=not is_whole))


def _why(suggestion: Suggestion) -> str:
    linked = candidate_at(suggestion.links_to).name if suggestion.links_to else ""
    reasons = [_("links to %(linked)s", linked=linked)] if linked else []
    if suggestion.tag:
        reasons.append(_("shares the tag %(tag)s", tag=suggestion.tag))
    if words := [f"“{word}”" for word in suggestion.words if word.lower() not in linked.lower()]:
        reasons.append(_("matches %(names)s", names=", ".join(words[:3])))
    return "; ".join(reasons[:2])


def _offer_or_read_gate(served: Served, stored: StoredSession, ask: Ask) -> Result | None:
    session = stored.session
    offered = session.get(ask.offer_name, Offered)
    if offered is None:
        return Result(ask.offer_name, gates.offer(stored, ask.gate))
    answered = gates.read(stored, offered)
    if answered is None:
        return None if ask.waits else Result(step_names.unsent(ask.offer_name), Mark())
    origin = served.vault.relative(gates.path(stored, offered))
    return Result(ask.name, linked.at_send(served.access(session.request), session, offered.gate, answered, origin))


def _perform_in_session(served: Served, stored: StoredSession, act: Act) -> Result:
    assert act.action not in (Action.ASK_AGAIN, Action.RECONVENE, Action.RECONSIDER, Action.SUPERSEDE)
    session, notices = stored.session, []
    match act.action:
        case Action.ESTIMATE:
            past = sorted(served.summaries.by_id.values(), key=lambda summary: summary.receipt.started)
            return Result(act.name, estimates(session, served.settings, (summary.cost_ratio for summary in past)))
        case Action.READ_FACTS:
            steer = served.vault.relative(stored.path("steer"))
            reader = linked.reader_for(served.access(session.request), session.request)
            sources = reader.gather("\n\n".join(session.new_facts), steer, session.sources)
            return Result(act.name, Facts(lines=session.new_facts, sources=sources))
        case Action.READ_MESSAGES:
            return Result(act.name, talk.read_messages(served, stored))
        case Action.CARRY_OVER:
            earlier = sessions.load(served.vault, session.request.follows, served.today)
            allowed = TakenBack(served.access(session.request)).without(earlier.session).session
            return Result(act.name, reconsidering.carried_from(allowed))
        case Action.FILE_RECORD:
            packing.write_prose(stored)
        case Action.FILE_TRANSCRIPT:
            filing.transcript(stored, act.about)
        case Action.FILE_WORKSHEET:
            return Result(act.name, Mark(detail=filing.worksheet(stored)))
        case Action.FILE_FIRST_OPINION:
            filing.first_opinion(stored)
        case Action.FILE_OUTCOME:
            filing.outcome(stored, request_edits.request_path(served, session.request))
        case Action.FILE_STEPS:
            filing.offered_steps(stored, session.messages[int(act.about) - 1])
        case Action.FILE_MEMORY:
            notices = [] if session.request.session in forgotten(served.vault) else filing.memories(stored)
            memory.release()
        case Action.PROMOTE:
            filing.promote(stored)
        case Action.FILE_REVIEW:
            notices = filing.review_note(stored)
        case Action.REMEMBER:
            notices = _remember(served, stored, act.about)
        case _:
            assert_never(act.action)
    return Result(act.name, Mark(), notices=tuple(notices))


def _remember(served: Served, stored: StoredSession, step: str) -> list[str]:
    try:
        served.access(stored.session.request).check(privacy.Earlier(stored.id))
    except Fault as fault:
        return [_("The members will not remember what you said. %(cause)s", cause=fault.cause)]
    return filing.reported_words(stored, step)


def _prepare_another(served: Served, stored: StoredSession, act: Act, origin: str) -> start.Prepared:
    request = stored.session.request
    path = request_edits.request_path(served, request)
    if act.action == Action.RECONVENE:
        return start.reconvene(served, stored, path, origin)
    if act.action == Action.RECONSIDER:
        message = next(each for each in stored.session.messages if step_names.reconsidered(each.number) == act.name)
        return start.reconsider(served, stored, message, path, origin)
    note = request_edits.note_now(served, request)
    if note is None:
        raise Fault(
            _("The request note, or its line, is gone."), _("Put it back, or write a new request in other words.")
        )
    if note.send is False and request_edits.asks_otherwise(served, note, request):
        raise Fault(
            _("The request note now holds another question, as a draft."), _("Untick Ask again, and send it there.")
        )
    return start.from_note(served, path, note, confirmed=False, origin=origin, like=request)
