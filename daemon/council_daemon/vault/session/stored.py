"""One session's folder: the session that it holds, and where each of its notes is."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from council_daemon.language import speaking
from council_daemon.protocol.records.session import Session
from council_daemon.reports.links import Links
from council_daemon.reports.render import Report, lay_out
from council_daemon.vault.paths import Vault


@dataclass(frozen=True)
class StoredSession:
    vault: Vault
    id: str
    """The folder's name. It is the request's own `session`, unless the user renamed the folder."""
    session: Session

    @cached_property
    def folder(self) -> Path:
        return self.vault.session_folders.of(self.id)

    def path(self, note: str) -> Path:
        return self.folder / f"{note}.md"

    @cached_property
    def links(self) -> Links:
        vault = self.vault
        links = Links.of(self.session, self.id, vault.relative(vault.council), vault.relative(self.folder))
        return replace(links, locate=vault.session_path)

    def render(self, report: Report) -> str:
        with speaking(self.session.language):
            return lay_out(report, self.links.citing_originals() if report.cites_originals else self.links)
