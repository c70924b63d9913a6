"""The decision journal that opens `Track record.md`: what was decided, what the user did, and how it went."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.review.review import concluding_gate, latest_pick
from council_daemon.protocol.steps import steps
from council_daemon.protocol.steps.todos import Decision
from council_daemon.reports.links import Links
from council_daemon.reports.outcome import verdict
from council_daemon.reports.status import Status

_UNFOLDED = 10


@dataclass(frozen=True)
class Entry:
    """One decided session. That of a private one holds no words, and only serves to lead to its outcome."""

    names: tuple[str, str]
    """The session's id, and its id when it began."""
    folder: str
    date: dt.date
    private: bool
    question: str
    verdict: str
    decided: Decision | None
    did: str
    """`followed`, `otherwise`, `not-yet`, or empty before the first review."""
    went: str
    words: str
    reviewed: bool
    review_on: dt.date | None
    open_review: int | None
    """The number of the gate, while a review is due."""
    superseded_by: str


@dataclass(frozen=True)
class Row:
    entry: Entry
    standing: Entry | None
    """The verdict that stands in this one's place, if it was replaced by one that is still in the vault."""


@dataclass(frozen=True)
class Journal:
    """Newest first, but a review that is due is never folded away."""

    shown: Sequence[Row] = ()
    folded: Sequence[Row] = ()
    due: int = 0


def entry(session: Session, to: Links, status: Status) -> Entry | None:
    if not session.decided:
        return None
    request, gate = session.request, status.gate
    concluded = concluding_gate(session)
    words = [session.answer(concluded, key).own_words for key in ("did", "went")] if concluded else []
    return Entry(
        names=(to.id, request.session),
        folder=to.folder,
        date=session.need("verdict", Verdict).date,
        private=request.private,
        question=request.problem,
        verdict="" if request.private else verdict.sentence(session),
        decided=None if request.private else steps.decision(session),
        did=latest_pick(session, "did"),
        went=latest_pick(session, "went") if concluded else "",
        words="" if request.private else " / ".join(filter(None, words)),
        reviewed=session.reviewed,
        review_on=status.review_on,
        open_review=gate.number if gate and gate.gate.kind == "review" else None,
        superseded_by=session.superseded.by if session.superseded else "",
    )


def report(newest_first: Sequence[Entry]) -> Journal:
    by_name = {name: each for each in newest_first for name in each.names}
    listed = sorted((each for each in newest_first if not each.private), key=lambda each: each.date, reverse=True)
    shown: list[Row] = []
    folded: list[Row] = []
    for number, each in enumerate(listed):
        (shown if number < _UNFOLDED or each.open_review else folded).append(Row(each, _standing(each, by_name)))
    return Journal(shown, folded, due=sum(each.open_review is not None for each in listed))


def _standing(first: Entry, by_name: dict[str, Entry]) -> Entry | None:
    chain = [first]
    while (later := by_name.get(chain[-1].superseded_by)) and later not in chain:
        chain.append(later)
    return chain[-1] if chain[1:] else None
