"""The entries that a session adds to a member's memory notes."""

import datetime as dt
from dataclasses import dataclass, replace

from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.replies import Memory
from council_daemon.protocol.records.rulings import Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.talk.lasting import tells_of_another
from council_daemon.reports.render import Phrase, Report


@dataclass(frozen=True)
class MemoryEntry(Report):
    layout = "memory-entry"

    date: dt.date
    title: str
    local: bool
    kept_to: tuple[str, ...]
    body: Phrase | None


@dataclass(frozen=True)
class ReportedLine(Report):
    """`context.memory` knows such a line by its opening words."""

    layout = "memory-reported"

    date: dt.date
    words: str


@dataclass(frozen=True)
class ForgottenNote(Report):
    layout = "forgotten"


def entries(session: Session, member: str) -> dict[str, MemoryEntry]:
    """By the name of the note that takes each. The journal gets one even if the member's memory call failed."""
    tally, positions = session.tally, session.final.positions
    written = session.get(step_names.memory(member), Memory)
    bodies = {
        "journal": Phrase(
            "journal",
            position=positions[member],
            memory=written,
            ballot=tally.ballots.get(member),
            won=session.won,
            votes=list(tally.votes.values()),
            tied=len(tally.leaders) > 1,
        )
    }
    if facts := [fact for fact in (written.on_the_user if written else ()) if not tells_of_another(fact)]:
        bodies["on-the-user"] = Phrase("on_the_user", facts=facts)
    if questions := [each for each in (written.revisit if written else ()) if not tells_of_another(each)]:
        bodies["revisit"] = Phrase("revisit", questions=questions)
    return {note: replace(bare_entry(session), body=body) for note, body in bodies.items()}


def bare_entry(session: Session) -> MemoryEntry:
    """Only the heading, which says how far the entry may travel."""
    request, date = session.request, session.need("verdict", Verdict).date
    return MemoryEntry(date, request.title, request.reach.local, request.vendors if request.confined else (), None)
