"""Adds to an interview the notes that the search finds. They come unticked."""

from dataclasses import replace
from functools import partial

from council_daemon.context.sources import candidate_at
from council_daemon.context.suggestions import Suggestion, suggest
from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.intake.request_edits import request_path
from council_daemon.protocol.opening import also_read
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Ask


async def with_suggestions(deps: Dependencies, session: Session, ask: Ask) -> Ask:
    """Any other gate stays as it is, and so does an interview that has been offered."""
    if ask.offer_name != step_names.offer("interview") or session.has(ask.offer_name):
        return ask
    request = session.request
    sources = (*request.sources, *request.unread)
    offered = (*request.candidates, *(embed for source in sources for embed in source.embeds))
    paths = (request_path(deps, request), *(each.path for each in sources), *(each.path for each in offered))
    search = partial(
        suggest,
        access=deps.access(request),
        question=" ".join((request.question, *request.options)),
        search_words=session.interview.search_words,
        linked=list(dict.fromkeys(filter(None, paths))),
    )
    found = await deps.indexer.search(search) or []
    candidates = [candidate_at(each.path).model_copy(update={"why": _why(each)}) for each in found]
    return replace(ask, gate=also_read.with_suggestions(session, ask.gate, candidates))


def _why(suggestion: Suggestion) -> str:
    linked = candidate_at(suggestion.links_to).name if suggestion.links_to else ""
    reasons = [f"links to {linked}"] if linked else []
    if suggestion.tag:
        reasons.append(f"shares the tag {suggestion.tag}")
    if words := [f"“{word}”" for word in suggestion.words if word.lower() not in linked.lower()]:
        reasons.append(f"matches {', '.join(words[:3])}")
    return "; ".join(reasons[:2])
