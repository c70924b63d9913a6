"""Where everything lives in a vault."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from council_daemon.vault.session.session_folders import SessionFolders


@dataclass(frozen=True)
class Vault:
    root: Path
    """Absolute, with symbolic links resolved."""
    folder: str = "Council"

    @cached_property
    def council(self) -> Path:
        return self.root / self.folder

    @cached_property
    def sessions(self) -> Path:
        return self.council / "sessions"

    @cached_property
    def members(self) -> Path:
        return self.council / "members"

    @cached_property
    def decisions(self) -> Path:
        return self.council / "decisions"

    @cached_property
    def daemon_note(self) -> Path:
        return self.council / "Daemon.md"

    @cached_property
    def receipts_note(self) -> Path:
        return self.council / "Requests.md"

    @cached_property
    def session_folders(self) -> SessionFolders:
        return SessionFolders(self.sessions)

    def session_ids(self) -> list[str]:
        """The names of the session folders, at any depth, oldest first."""
        return self.session_folders.ids()

    def session_path(self, name: str) -> str:
        """The way from `sessions` to a session's folder, for a link. `name` is its id, or its original id."""
        return self.session_folders.find(name).relative_to(self.sessions).as_posix()

    def decision(self, session: str) -> Path:
        return self.decisions / f"decision-{session}.md"

    def relative(self, path: Path) -> str:
        """The path as Obsidian spells it: from the vault's root, with forward slashes."""
        return path.relative_to(self.root).as_posix()

    def target(self, path: Path) -> str:
        """What goes inside a wikilink to `path`."""
        return self.relative(path).removesuffix(".md")
