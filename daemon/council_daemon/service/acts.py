"""The steps that need no model: reading a gate, and each action in the vault."""

from typing import assert_never

from council_daemon.faults import Fault
from council_daemon.protocol.gates import Offered
from council_daemon.protocol.records import Facts, Mark
from council_daemon.protocol.steps import Act, Ask
from council_daemon.service import afterthoughts, context, opening
from council_daemon.service.calls import Result
from council_daemon.service.chamber import Chamber
from council_daemon.service.estimate import estimates
from council_daemon.vault import filing, gates, recall
from council_daemon.vault.pages import Pages


def hear(chamber: Chamber, pages: Pages, ask: Ask) -> Result | None:
    """The gate's offer if it has none, or else its answer if there is one."""
    session, request = pages.session, pages.session.request
    offered = session.get(ask.offer_name, Offered)
    if offered is None:
        return Result(ask.offer_name, gates.offer(pages, ask.gate))
    answered = gates.read(pages, offered)
    if answered is None:
        return None
    consents = request.unread and ask.offer_name == "gates/interview"
    sources = context.of_request(chamber, request)[len(request.sources) :] if consents else ()
    if not session.close:
        typed = "\n\n".join((*(answer.own_words for answer in answered.answers.values()), answered.remarks))
        origin = chamber.vault.relative(gates.path(pages, offered))
        sources += context.gather(chamber, request, typed, origin, (*session.sources, *sources))
    return Result(ask.name, answered.model_copy(update={"sources": sources}))


def perform(chamber: Chamber, pages: Pages, act: Act) -> Result:
    session, detail, notices = pages.session, "", []
    match act.action:
        case "estimate":
            past = sorted(chamber.archive.summaries.values(), key=lambda summary: summary.started)
            return Result(act.name, estimates(session, chamber.settings, (summary.cost_ratio for summary in past)))
        case "facts":
            steer = chamber.vault.relative(pages.path("steer"))
            sources = context.gather(chamber, session.request, "\n\n".join(act.subjects), steer, session.sources)
            return Result(act.name, Facts(lines=act.subjects, sources=sources))
        case "sources":
            filing.sources(pages)
        case "experts":
            filing.expert(pages, act.subjects[0])
        case "research":
            filing.research_notes(pages, int(act.subjects[0]))
        case "transcript":
            filing.transcript(pages, act.subjects[0])
        case "outcome":
            filing.outcome(pages)
            chamber.alert("decided", pages.id, session.request, pages.path("outcome"))
        case "memory":
            notices = filing.memories(pages, act.subjects)
            recall.release()
        case "promote":
            filing.promote(pages)
        case "review":
            notices = filing.review_note(pages)
        case "ask-again" | "reconvene":
            detail = _start_another(chamber, pages, act)
        case _:
            assert_never(act.action)
    return Result(act.name, Mark(detail=detail), notices=tuple(notices))


def _start_another(chamber: Chamber, pages: Pages, act: Act) -> str:
    request = pages.session.request
    origin, path = f"{request.session}/{act.name}", afterthoughts.request_path(chamber, request)
    if started := next((row for row in chamber.receipts.rows if row.origin == origin), None):
        return started.session  # A crash came between the new session's record and this one's.
    try:
        if act.action == "reconvene":
            return opening.reconvene(chamber, pages, path, origin)
        note = afterthoughts.note_now(chamber, request)
        if note is None:
            raise Fault("The request note is gone.", "Put it back, or write a new request in other words.")
        if note.send is False and afterthoughts.asks_otherwise(note, request):
            raise Fault(
                "The request note now holds another question, as a draft.", "Untick Ask again, and send it there."
            )
        return opening.from_note(chamber, path, note, confirmed=False, origin=origin, like=request)
    except Fault as fault:
        raise Fault(f"The request cannot be asked again. {fault.cause}", fault.remedy) from None
