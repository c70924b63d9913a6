"""Filing a session's notes once they are final. Each is created once, whole, and never touched again."""

from collections.abc import Iterator
from contextlib import contextmanager

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian import notes
from council_daemon.protocol.sums.sums import at_verdict
from council_daemon.protocol.talk import reported
from council_daemon.protocol.talk import talk as talks
from council_daemon.protocol.talk.messages import Message
from council_daemon.reports import status, steps
from council_daemon.reports.debate import transcripts
from council_daemon.reports.debate.canvas import canvas
from council_daemon.reports.memory import ReportedLine, bare_entry, entries
from council_daemon.reports.opening import first_opinion as opinion
from council_daemon.reports.outcome import decision as decisions
from council_daemon.reports.outcome import outcome as outcomes
from council_daemon.reports.render import Report
from council_daemon.reports.review import review
from council_daemon.reports.sums.standing import standing
from council_daemon.reports.sums.worksheet import worksheet as worksheet_note
from council_daemon.reports.talk import TalkNote
from council_daemon.vault import memory
from council_daemon.vault.members import downloaded_members, folder_of
from council_daemon.vault.session import packing
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.session.sums import fingerprint
from council_daemon.vault.setup import blank_memory

NEVER_READ = {"brief.md", "steps.ics", "share.html", *(f"{note}.md" for note in transcripts.BY_NOTE)}
"""What is written into a session's folder while it runs, and holds no control. A change there calls for no look."""


def steer(stored: StoredSession) -> None:
    if not stored.path("steer").exists():
        _file(stored, "steer", status.steer(stored.session))


def talk(stored: StoredSession) -> None:
    if not stored.path("talk").exists():
        _file(stored, "talk", TalkNote(stored.session.request.title))


def first_opinion(stored: StoredSession) -> None:
    _file(stored, "first-opinion", opinion.report(stored.session, stored.links))


def transcript(stored: StoredSession, name: str) -> None:
    _file(stored, name, transcripts.BY_NOTE[name](stored.session, stored.links))


def worksheet(stored: StoredSession) -> str:
    """Return the note's fingerprint, by which a later edit is known."""
    if not (worked_out := at_verdict(stored.session)):
        return ""
    note = worksheet_note(stored.session, stored.links, worked_out)
    _file(stored, "worksheet", note)
    return fingerprint(notes.split(stored.render(note))[1])


def outcome(stored: StoredSession, request_path: str = "") -> None:
    packing.write_prose(stored)
    if stored.session.council_sat:
        files.create(stored.folder / "board.canvas", canvas(stored.session, stored.links), within=stored.folder)
        card = stored.session.synthesis
        _file(stored, "steps", steps.report(stored.session, card.steps if card else ()))
    talk(stored)
    _file(stored, "standing", standing(stored.session))
    _file(stored, "outcome", outcomes.report(stored.session, stored.links, request_path=request_path))


def offered_steps(stored: StoredSession, message: Message) -> None:
    offered = talks.offered_steps(stored.session, message)
    _file(stored, talks.steps_note(message), steps.report(stored.session, offered, message.number))


def promote(stored: StoredSession) -> bool:
    """File the outcome among the decisions. Return False if it was there already."""
    if stored.session.request.private:
        raise Fault(_("A private session cannot be promoted."), _("Copy what you want to keep from its outcome."))
    if not stored.session.decided:
        raise Fault(_("This session has no outcome yet."), _("Promote it once it has one."))
    decision = stored.render(decisions.report(stored.session))
    return files.create(stored.vault.decision(stored.id), decision, within=stored.vault.council)


def memories(stored: StoredSession) -> list[str]:
    """Give each member its entries. Return a notice for each note that could not take one."""
    notices: list[str] = []
    for member in stored.session.residents:
        for note, report in entries(stored.session, member).items():
            entry, blank = stored.render(report), blank_memory(member, stored.links.name(member), f"{note}.md")
            with _noted(notices, _("members/%(member)s/%(note)s.md got no entry.", member=member, note=note)):
                folder = folder_of(stored.vault, stored.session.members[member])
                memory.remember(stored.vault, folder / f"{note}.md", stored.id, entry, blank)
    return notices


def review_note(stored: StoredSession) -> list[str]:
    """File `review.md`, and add a line on it to each journal that has this session's entry."""
    session = stored.session
    _file(stored, "review", review.report(session, stored.links))
    notices: list[str] = []
    residents = [slug for slug, persona in session.members.items() if not persona.expert]
    for member in () if session.request.private else residents:
        line = stored.render(review.line(session, member))
        with _noted(notices, _("members/%(member)s/journal.md got no line on the review.", member=member)):
            memory.annotate(
                stored.vault, folder_of(stored.vault, session.members[member]) / "journal.md", stored.id, line
            )
    return notices


def reported_words(stored: StoredSession, step: str) -> list[str]:
    """Add what the user said to every resident's `on-the-user.md`, since any of them may hold a stale fact."""
    session, vault = stored.session, stored.vault
    heading = stored.render(bare_entry(session))
    lines = [stored.render(ReportedLine(said.date, said.words)) for said in reported.said_in(session, step)]
    residents = [persona for persona in downloaded_members(vault)[0] if persona.voting]
    journals = [folder_of(vault, each) / "journal.md" for each in residents if each.slug in session.final.positions]
    if journals and not any(memory.has_entry(vault, journal, stored.id) for journal in journals):
        return [_("The members will not remember what you said, since they have forgotten this session.")]
    notices: list[str] = []
    for member in residents:
        with _noted(notices, _("members/%(slug)s/on-the-user.md did not get what you said.", slug=member.slug)):
            path = folder_of(vault, member) / "on-the-user.md"
            memory.remember(vault, path, stored.id, heading, blank_memory(member.slug, member.name, path.name))
            for line in lines:
                memory.annotate(vault, path, stored.id, line)
    return notices


@contextmanager
def _noted(notices: list[str], loss: str) -> Iterator[None]:
    """Turn a fault in one member's note into a notice. A failed write is raised, so that the step is tried again."""
    try:
        yield
    except Fault as fault:
        if type(fault) is files.WriteFailed:
            raise
        notices.append(f"{loss} {fault}")


def _file(stored: StoredSession, note: str, report: Report) -> None:
    path = stored.path(note)
    if path.is_file() and not path.stat().st_size:  # What a click on a link leaves, if it comes too early.
        files.remove(path)
    files.create(path, stored.render(report), within=stored.folder)
