"""The interview's "Also read?", and the account of all that the user linked but the council did not read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from council_daemon.obsidian.markdown.links import folded, folded_part
from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.protocol.gates.gate import Answer, Answered, Gate, Item
from council_daemon.protocol.opening import pasted, research
from council_daemon.protocol.records.material import Candidate, Source
from council_daemon.protocol.records.session import Session

KEY = "also_read"
MAX_LINKED = 12
MAX_WITH_SUGGESTIONS = 6
"""Suggestions fill the list up to this length, and no further."""

Reason = Literal["problem", "hands-off", "unticked", "not offered", "no web", "not fetched"]


@dataclass(frozen=True)
class NotRead:
    candidate: Candidate
    reason: Reason


def with_suggestions(
    session: Session, gate: Gate, suggestions: Iterable[Candidate] = (), *, still_indexing: bool = False
) -> Gate:
    """The interview with its "Also read?" after the Moderator's questions, if there is anything to offer or say."""
    linked, sources = offerable(session), session.request.linked
    known = {each.path for each in sources} | {each.path for each in _found(session, sources)}
    new = {each.path: each for each in suggestions if each.path not in known and not each.problem}
    offered = _told_apart([*linked, *list(new.values())[: max(0, MAX_WITH_SUGGESTIONS - len(linked))]])
    item = Item(
        key=KEY,
        kind="checklist",
        choices=tuple(each.target for each in offered),
        defaults=tuple(each.target for each in linked if each.linked),
        candidates=offered,
        still_indexing=still_indexing,
    )
    items = [other for other in gate.items if other.key != KEY]
    items.insert(sum(other.sends or other.key.startswith("question-") for other in items), item)
    return gate.model_copy(update={"items": tuple(items)}) if offered or still_indexing else gate


def ticked(gate: Gate, answered: Answered) -> list[Candidate]:
    chosen = answered.answers.get(KEY, Answer()).ticked
    return [each for item in gate.items for each in item.candidates if each.target in chosen]


def without_unticked(gate: Gate, answered: Answered) -> Answered:
    """A line whose box was deleted or broken passes for the user's words, and its link would then be read."""
    if (answer := answered.answers.get(KEY)) is None:
        return answered
    labels = [f"|{each.name}]]" for item in gate.items for each in item.candidates if each.target not in answer.ticked]
    typed = "\n".join(line for line in answer.typed.split("\n") if not any(label in line for label in labels))
    return answered.model_copy(update={"answers": answered.answers | {KEY: answer.model_copy(update={"typed": typed})}})


def not_offered(session: Session) -> list[NotRead]:
    """The links that the interview has no room to offer, or cannot read. It only names them."""
    request, offered = session.request, offerable(session)
    files = (each for each in _found(session, session.request.linked) if each not in offered)
    pages = (each for each in request.addresses if each not in pasted.offered(request))
    return [*(_file(each, "not offered") for each in files), *(_page(session, each) for each in pages)]


def not_read(session: Session) -> list[NotRead]:
    """All that the user linked and the council did not read. A suggestion left unticked is not among them."""
    said = [(item, answer) for item, answer in session.said("interview") if item.key == KEY]
    offered = {choice: choice in answer.ticked for item, answer in said for choice in item.choices}
    otherwise: Reason = "not offered" if "interview" in session.gates else "hands-off"
    files = (each for each in _found(session, session.sources) if not offered.get(each.target))
    fetched = addresses_in("\n".join(found.call.subject for found in research.topics(session)))
    given = dict.fromkeys((*session.request.addresses, *addresses_in(_typed_later(session))))
    return [
        *(_file(each, "unticked" if each.target in offered else otherwise) for each in files),
        *(_page(session, each) for each in given if each not in fetched),
    ]


def offerable(session: Session) -> list[Candidate]:
    """The files that the user linked or embedded, which "Also read?" offers before any suggestion."""
    return [each for each in _found(session, session.request.linked) if not each.problem][:MAX_LINKED]


def _found(session: Session, sources: Sequence[Source]) -> list[Candidate]:
    """The request's other links and the embeds of these sources, once each, unless a source stands for them."""
    found: dict[tuple[str, str], Candidate] = {}
    for each in (*session.request.candidates, *(embed for source in sources for embed in source.embeds)):
        if not any(_stands_for(source, each) for source in sources):
            found.setdefault((each.path or folded(each.name), folded_part(each.part)), each)
    return list(found.values())


def _stands_for(source: Source, candidate: Candidate) -> bool:
    if not candidate.path:
        return source.name == candidate.name and not source.path
    part = folded_part(source.name.partition("#")[2])
    return source.path == candidate.path and part in ("", folded_part(candidate.part))


def _told_apart(offered: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Files of one name are shown with their folders."""
    names = [folded(each.name) for each in offered]
    return tuple(
        each.model_copy(update={"name": each.path.removesuffix(".md") + each.target.removeprefix(each.path)})
        if names.count(folded(each.name)) > 1
        else each
        for each in offered
    )


def _typed_later(session: Session) -> str:
    answers = (answer.own_words for gate in session.gates for _, answer in session.said(gate))
    remarks = (remark for gate in session.gates for remark in session.remarks(gate))
    return "\n".join((*answers, *remarks, *session.facts))


def _file(candidate: Candidate, reason: Reason) -> NotRead:
    return NotRead(candidate, "problem" if candidate.problem else reason)


def _page(session: Session, address: str) -> NotRead:
    return NotRead(Candidate(name=address), "not fetched" if session.request.web else "no web")
