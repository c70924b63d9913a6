"""The notes that the daemon keeps up to date for each session."""

from pathlib import Path

from council_daemon import files
from council_daemon.obsidian import notes
from council_daemon.protocol.records import step_names
from council_daemon.reports import steps, talk
from council_daemon.reports.opening import brief
from council_daemon.reports.status import Status, report
from council_daemon.reports.sums.standing import standing
from council_daemon.vault.session import share
from council_daemon.vault.session.records import FORMAT
from council_daemon.vault.session.steps import write_calendar
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.session.sums import ticked_offer

KEPT = ("status.md", "replies.md", "standing.md")
"""The notes that are written again at once, if the user edits or deletes them."""


def write_status(stored: StoredSession, status: Status) -> None:
    session, links = stored.session, stored.links
    if session.has("plan"):
        files.replace(stored.path("brief"), stored.render(brief.report(session, links)), within=stored.folder)
    if session.messages or stored.path("talk").exists():
        files.replace(stored.path("replies"), stored.render(talk.replies(session, links, status)), within=stored.folder)
    if is_shared := share.is_wanted(stored):
        share.write(stored)
    sent = {message.file for message in session.messages}
    if session.decided and all(tick.id in sent for tick in ticked_offer(stored)):  # A tick stays until it is heard.
        files.replace(
            stored.path("standing"), stored.render(standing(session, is_shared=is_shared)), within=stored.folder
        )
    if session.has(step_names.numbered("progress", 1)):
        write_calendar(stored.folder / "steps.ics", steps.days(session, status.review_on))
    files.replace(stored.path("status"), stored.render(report(session, links, status, FORMAT)), within=stored.folder)


def says_nothing_is_due(folder: Path) -> bool:
    """Whether the `status.md` in a folder shows a session that has ended, with no review to come."""
    note = notes.read_or_blank(folder / "status.md")
    return note.text("council_status") in ("done", "cancelled") and not note.text("review_on")
