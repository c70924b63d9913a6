"""Writing a session's page to share. Once there, it is kept up to date, so that it never shows an old figure as new."""

from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import speaking
from council_daemon.reports import share
from council_daemon.vault.intake.titles import title_of
from council_daemon.vault.session.stored import StoredSession

PAGE = "share.html"


def write(stored: StoredSession) -> Path:
    session, path = stored.session, stored.folder / PAGE
    if not session.decided:
        raise Fault("This session has no outcome yet.", "Share it once it has one.")
    with speaking(session.language):
        title = title_of(share.Nameless(session)(session.request.question))  # The session's own title may name a note.
        files.replace(path, share.page(session, title), within=stored.folder)
    return path


def is_wanted(stored: StoredSession) -> bool:
    return stored.session.decided and (stored.session.controls.share or (stored.folder / PAGE).is_file())
