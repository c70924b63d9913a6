"""Sorting the watcher's hints into what is to be looked at now, and what must first come to rest."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from council_daemon.vault.paths import Vault


@dataclass
class Hints:
    sessions: set[str] = field(default_factory=set)
    """The sessions in which the user may have ticked or typed something."""
    moving: set[str] = field(default_factory=set)
    """Sessions whose folder or records another tool has touched. An empty name stands for a folder of sessions."""
    places: set[Path] = field(default_factory=set)
    """Notes that may be requests, and folders that may hold some."""
    overview: bool = False
    """Something that `Daemon.md` or `Requests.md` tells of has changed, or one of those notes has."""
    receipts: bool = False
    owner: bool = False
    everything: bool = False


def sort(vault: Vault, paths: Collection[Path], is_echo: Callable[[Path, Path], bool]) -> Hints:
    """`is_echo` says whether a path in a session's folder changed through the daemon's own write."""
    ours = {path for path in paths if _on_one_branch(path, vault.council)}  # Sync can bring thousands of others.
    hints = Hints(places=set(paths) - ours, receipts=vault.receipts_note in ours, owner=vault.daemon_note in ours)
    for path in ours:
        if vault.sessions.is_relative_to(path):
            hints.everything = True
        elif path.is_relative_to(vault.sessions):
            folder = vault.session_folders.holding(path)
            if folder is None:
                hints.moving |= set() if path.suffix.lower() == ".md" else {""}
            elif not is_echo(folder, path):
                is_record = path == folder or path.is_relative_to(folder / "turns")
                (hints.moving if is_record else hints.sessions).add(folder.name)
        elif path.parent == vault.decisions and path.stem.startswith("decision-"):
            hints.sessions.add(path.stem.removeprefix("decision-"))
        elif path not in (vault.daemon_note, vault.receipts_note):
            hints.places.add(path)
    hints.overview = any(path.is_relative_to(vault.members) or path.parent == vault.council for path in ours)
    return hints


def _on_one_branch(path: Path, other: Path) -> bool:
    """Whether either lies within the other."""
    return all(mine == theirs for mine, theirs in zip(path.parts, other.parts, strict=False))
