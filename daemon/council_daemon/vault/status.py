"""The two notes that the daemon keeps up to date for each session: `status.md` and `brief.md`."""

from council_daemon import files
from council_daemon.reports import brief
from council_daemon.reports.status import Status, report
from council_daemon.vault.pages import Pages
from council_daemon.vault.records import FORMAT


def write_status(pages: Pages, status: Status) -> None:
    session, links = pages.session, pages.links
    if session.has("plan"):
        files.replace(pages.path("brief"), pages.render(brief.report(session, links)), within=pages.folder)
    files.replace(pages.path("status"), pages.render(report(session, links, status, FORMAT)), within=pages.folder)
