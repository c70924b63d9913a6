"""Filing a session's notes once they are final. Each is created once, whole, and never touched again."""

from collections.abc import Iterator
from contextlib import contextmanager

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.placeholders import NotDownloaded
from council_daemon.protocol.audit import audit
from council_daemon.protocol.opening import research
from council_daemon.protocol.talk import reported
from council_daemon.reports import status
from council_daemon.reports.debate import transcripts
from council_daemon.reports.debate.canvas import canvas
from council_daemon.reports.links import copies
from council_daemon.reports.memory import ReportedLine, bare_entry, entries
from council_daemon.reports.opening import material
from council_daemon.reports.outcome import outcome as outcomes
from council_daemon.reports.outcome import sums
from council_daemon.reports.outcome.tornado import tornado
from council_daemon.reports.render import Report
from council_daemon.reports.review import review
from council_daemon.reports.talk import StandingNote, TalkNote
from council_daemon.vault import memory
from council_daemon.vault.members import downloaded_members, folder_of
from council_daemon.vault.session.pages import Pages
from council_daemon.vault.setup import blank_memory

NEVER_READ = {"brief.md", "research", "worksheet.md", "tornado.svg", *(f"{note}.md" for note in transcripts.BY_NOTE)}
"""What is written into a session's folder while it runs, and holds no control. A change there calls for no look."""


def steer(pages: Pages) -> None:
    if not pages.path("steer").exists():
        _file(pages, "steer", status.steer(pages.session))


def talk(pages: Pages) -> None:
    if not pages.path("talk").exists():
        _file(pages, "talk", TalkNote(pages.session.request.title))


def sources(pages: Pages) -> None:
    notes = copies(pages.session)
    for source in pages.session.sources:
        if (note := notes.get(source.name)) and not pages.path(note).exists():
            _file(pages, note, material.SourceCopy(source))


def expert(pages: Pages, slug: str) -> None:
    _file(pages, f"experts/{slug}/persona", material.expert(pages.session, slug))


def research_notes(pages: Pages, run: int) -> None:
    for topic in research.topics(pages.session):
        if topic.research and topic.call.round == run:
            _file(pages, f"research/{topic.name}", material.research(pages.session, topic.call))


def transcript(pages: Pages, name: str) -> None:
    _file(pages, name, transcripts.BY_NOTE[name](pages.session, pages.links))


def worksheet(pages: Pages) -> None:
    if worked_out := audit.sums(pages.session):
        if chart := tornado(worked_out):
            files.create(pages.folder / "tornado.svg", chart, within=pages.folder)
        _file(pages, "worksheet", sums.worksheet(pages.session, pages.links, worked_out, has_chart=bool(chart)))


def outcome(pages: Pages, request_path: str = "") -> None:
    files.create(pages.folder / "board.canvas", canvas(pages.session, pages.links), within=pages.folder)
    talk(pages)
    _file(pages, "standing", StandingNote(pages.session.superseded))
    _file(pages, "outcome", outcomes.report(pages.session, pages.links, request_path=request_path))


def promote(pages: Pages) -> bool:
    """File the outcome among the decisions. Return False if it was there already."""
    if pages.session.request.private:
        raise Fault("A private session cannot be promoted.", "Copy what you want to keep from its outcome.")
    if not pages.session.decided:
        raise Fault("This session has no outcome yet.", "Promote it once it has one.")
    _file(pages, "standing", StandingNote(pages.session.superseded))  # An outcome of release 1 had none.
    decision = pages.render(outcomes.report(pages.session, pages.links, promoted=True))
    return files.create(pages.vault.decision(pages.id), decision, within=pages.vault.council)


def memories(pages: Pages, members: tuple[str, ...]) -> list[str]:
    """Give each member its entries. Return a notice for each note that could not take one."""
    notices: list[str] = []
    for member in members:
        for note, report in entries(pages.session, member).items():
            entry, blank = pages.render(report), blank_memory(member, pages.links.name(member), f"{note}.md")
            with _noted(notices, f"members/{member}/{note}.md got no entry."):
                folder = folder_of(pages.vault, pages.session.members[member])
                memory.remember(pages.vault, folder / f"{note}.md", pages.id, entry, blank)
    return notices


def review_note(pages: Pages) -> list[str]:
    """File `review.md`, and add a line on it to each journal that has this session's entry."""
    session = pages.session
    _file(pages, "review", review.report(session, pages.links))
    notices: list[str] = []
    residents = [slug for slug, persona in session.members.items() if not persona.expert]
    for member in () if session.request.private else residents:
        line = pages.render(review.line(session, member))
        with _noted(notices, f"members/{member}/journal.md got no line on the review."):
            memory.annotate(pages.vault, folder_of(pages.vault, session.members[member]) / "journal.md", pages.id, line)
    return notices


def reported_words(pages: Pages, step: str) -> list[str]:
    """Add what the user said to every resident's `on-the-user.md`, since any of them may hold a stale fact."""
    session, vault = pages.session, pages.vault
    heading = pages.render(bare_entry(session))
    lines = [pages.render(ReportedLine(said.date, said.words)) for said in reported.said_in(session, step)]
    residents = [persona for persona in downloaded_members(vault)[0] if persona.voting]
    journals = [folder_of(vault, each) / "journal.md" for each in residents if each.slug in session.final.positions]
    if journals and not any(memory.has_entry(vault, journal, pages.id) for journal in journals):
        return ["The members will not remember what you said, since they have forgotten this session."]
    notices: list[str] = []
    for member in residents:
        with _noted(notices, f"members/{member.slug}/on-the-user.md did not get what you said."):
            path = folder_of(vault, member) / "on-the-user.md"
            memory.remember(vault, path, pages.id, heading, blank_memory(member.slug, member.name, path.name))
            for line in lines:
                memory.annotate(vault, path, pages.id, line)
    return notices


@contextmanager
def _noted(notices: list[str], loss: str) -> Iterator[None]:
    """Turn a fault in one member's note into a notice. A failed write is raised, so that the step is tried again."""
    try:
        yield
    except Fault as fault:
        if type(fault) in (files.WriteFailed, NotDownloaded):
            raise
        notices.append(f"{loss} {fault}")


def _file(pages: Pages, note: str, report: Report) -> None:
    path = pages.path(note)
    if path.is_file() and not path.stat().st_size:  # What a click on a link leaves, if it comes too early.
        files.remove(path)
    files.create(path, pages.render(report), within=pages.folder)
