"""What a session can honestly cite, and the check of each reply against it, before the reply is recorded.

Every note, command and later prompt is made from the records, so a mark made here shows wherever the words go.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

from council_daemon.obsidian.markdown.web_links import addresses_in
from council_daemon.protocol.citations.marking import Citable, marked
from council_daemon.protocol.opening import briefing, research
from council_daemon.protocol.records.material import Data
from council_daemon.protocol.records.replies import Research
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.sums import sums
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.sums.origins import with_true_origin
from council_daemon.protocol.talk.messages import Reply

D = TypeVar("D", bound=Data)

_NOT_PROSE = {
    *("member", "full_answer_of", "vote", "stance", "option", "options", "criteria", "slug"),
    *("name", "formula", "unit", "quote"),
    *("threads", "topics", "gaps", "search_words", "lasting", "facts", "evidence"),
}
"""Fields that are matched or searched for, and so must stay as they are."""


def citable(session: Session) -> Citable:
    read = [source for source in session.sources if not source.problem]
    notes = {each.name: each.research for each in research.topics(session) if each.research}
    sheet = sums.sheet(session)
    texts = (
        {source.name: source.text for source in read if source.text}
        | {name: f"{note.summary}\n{note.uncertainty}" for name, note in notes.items()}
        | ({"worksheet": "\n".join(each.label for each in sheet.inputs)} if sheet else {})
    )
    said = briefing.users_words(session)
    answers = [turn.answer for round in session.rounds for turn in session.turns(round.number).values()]
    found = [page.url for note in notes.values() for page in note.evidence]
    return Citable(
        texts=texts,
        opaque=[source.name for source in read if source.media_type or not source.text],
        other_texts=[*said, *answers, *_said_since_the_vote(session)],
        addresses=[*found, *(address for text in said for address in addresses_in(text))],
    )


def checked(reply: D, session: Session) -> D:
    """The reply, with each quotation, source, web address and input that does not check out marked as unverified."""
    known = citable(session)
    if isinstance(reply, Research):  # It quotes pages, of which code sees only the addresses.
        known = Citable(opaque=["pages"], addresses=[*known.addresses, *(page.url for page in reply.evidence)])
    result: D = _checked(reply, known, briefing.users_words(session))
    return result


def _checked(value: Any, known: Citable, said: list[str]) -> Any:
    match value:
        case str():
            return marked(value, known)
        case tuple():
            return tuple(_checked(each, known, said) for each in value)
        case Input():
            return with_true_origin(value, known, said)
        case Data():
            changes = {name: _checked(each, known, said) for name, each in value if name not in _NOT_PROSE}
            if (quote := getattr(value, "quote", "")) and not known.may_hold(quote):
                changes["verified"] = False
            return value.model_copy(update=changes)
    return value


def _said_since_the_vote(session: Session) -> Iterator[str]:
    """A reply may quote the outcome, or an earlier reply."""
    if session.decided and (plan := session.synthesis):
        yield from (plan.verdict, plan.why, plan.first_step, plan.minority_view)
        yield from (*plan.open_risks, *plan.revisit_conditions, *(draft.text for draft in plan.drafts))
        yield from (text for step in plan.steps for text in (step.action, *step.branches))
    yield from (record.data.answer for record in session.records.values() if isinstance(record.data, Reply))
