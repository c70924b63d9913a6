"""What the user reported and decided before, for those who keep no notes: the Moderator, the Auditor and the reply."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from council_daemon.context import memory
from council_daemon.context.memory import Recall
from council_daemon.context.origins import session_told_of
from council_daemon.context.search import Index
from council_daemon.context.taken_back import TakenBack
from council_daemon.language import _
from council_daemon.protocol.records.material import Candidate
from council_daemon.protocol.records.session import Session
from council_daemon.reports.review.journal import Entry
from council_daemon.roles.templates import template

_MOST_TOLD = 3
_MOST_OFFERED = 2


def history(taken_back: TakenBack, session: Session, decisions: Sequence[Entry], room_tokens: int) -> Recall:
    """A line on each decision, no more than a member's journal would tell. The rest of a session needs a tick."""
    request, vault = session.request, taken_back.access.vault

    def left_of(name: str, text: str, by_user: bool) -> str:
        return taken_back.left_of(name, text, by_user) if name != request.session else ""

    recalled = memory.reported_to_all(
        vault, request.title, reach=request.reach, left_of=left_of, room_tokens=room_tokens
    )
    remembered = (each for each in _on_the_subject(session, decisions) if memory.is_in_a_journal(vault, each.names))
    lines = ((each.names[1], template("earlier-decision").render(decision=each).strip()) for each in remembered)
    for name, line in islice(((name, line) for name, line in lines if left_of(name, line, False)), _MOST_TOLD):
        recalled.decided.append(line)
        recalled.credit(name, line)
    return recalled


def to_offer(taken_back: TakenBack, session: Session, decisions: Sequence[Entry]) -> list[Candidate]:
    """Earlier decisions on the subject, for "Also read?"."""
    vault = taken_back.access.vault
    allowed = (each for each in _on_the_subject(session, decisions) if taken_back.is_open(each.names[0]))
    return [
        Candidate(
            name=each.question,
            path=vault.relative(vault.session_folders.of(each.names[0]) / "outcome.md"),
            why=_("decided on %(date)s", date=each.date),
        )
        for each in islice(allowed, _MOST_OFFERED)
    ]


def _on_the_subject(session: Session, decisions: Sequence[Entry]) -> Iterator[Entry]:
    """The closest first, of the verdicts that still stand and that the session does not read anyway."""
    request = session.request
    linked = (source for source in (*session.sources, *request.unread) if source.kind == "session")
    known = {request.session, request.follows, *(session_told_of(session, source) for source in linked)}
    standing = [each for each in decisions if not (each.private or each.superseded_by)]
    standing.sort(key=lambda each: each.date, reverse=True)
    closest = _index(tuple((each.question, each.verdict) for each in standing)).relevant(request.title)
    return (standing[n] for n in closest if not known & {*standing[n].names})


_index = lru_cache(maxsize=1)(Index)
"""Several calls of a session ask, and the decisions seldom change."""
