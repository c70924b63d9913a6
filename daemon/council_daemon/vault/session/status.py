"""The notes that the daemon keeps up to date for each session."""

from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.obsidian import notes
from council_daemon.reports import talk
from council_daemon.reports.opening import brief
from council_daemon.reports.status import Status, report
from council_daemon.vault.session.pages import Pages
from council_daemon.vault.session.records import FORMAT

KEPT = ("status.md", "replies.md", "standing.md")
"""The notes that are written again at once, if the user edits or deletes them."""


def write_status(pages: Pages, status: Status) -> None:
    session, links = pages.session, pages.links
    if session.has("plan"):
        files.replace(pages.path("brief"), pages.render(brief.report(session, links)), within=pages.folder)
    if session.messages or pages.path("talk").exists():
        files.replace(pages.path("replies"), pages.render(talk.replies(session, status)), within=pages.folder)
    if session.superseded or (session.decided and session.request.is_format_2):
        files.replace(pages.path("standing"), pages.render(talk.StandingNote(session.superseded)), within=pages.folder)
    files.replace(pages.path("status"), pages.render(report(session, links, status, FORMAT)), within=pages.folder)


def says_nothing_is_due(folder: Path) -> bool:
    """Whether the `status.md` in a folder shows a session that has ended, with no review to come."""
    try:
        note = notes.read(folder / "status.md")
    except (OSError, Fault):
        return False
    return note.text("council_status") in ("done", "cancelled") and not note.text("review_on")
