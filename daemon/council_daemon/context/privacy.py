"""Which files a link may not bring to the council. Whatever is unclear counts as forbidden."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from council_daemon.faults import Fault
from council_daemon.obsidian.links import folded
from council_daemon.obsidian.notes import Note
from council_daemon.settings.values import YES_NO
from council_daemon.vault.paths import Vault

_SESSION_ID = re.compile(r"\d{4}-\d\d-\d\d_[\w-]+")
_COPY = r"(?: \d+| \(.*\)|\.sync-conflict-.*)?\.md"
_LISTS_EVERY_SESSION = re.compile(rf"(?:daemon|requests|track record){_COPY}")
_MEMORY = re.compile(rf"members/[^/]+/(?:journal|on-the-user|revisit){_COPY}")
_TYPES_WITHOUT_SESSIONS = {"council-request", "council-member", "council-persona", "council-home"}
_COPY_WHAT_MATTERS = "Copy what the council should know into a note of your own, and link that."


def real_path(vault: Vault, path: str) -> str:
    """Where a vault path really leads. Raises Fault if that is outside the vault, or hidden in it."""
    real = Path(os.path.realpath(vault.root / path))
    if not real.is_relative_to(vault.root) or any(part[0] == "." for part in real.relative_to(vault.root).parts):
        raise Fault("It leads out of the vault, or into a hidden folder.", "Put a copy of the file in the vault.")
    return vault.relative(real)


def refuse_by_place(vault: Vault, path: str, exclude: Sequence[str]) -> None:
    for folder in exclude:
        prefix = folded(folder).strip("/")
        if prefix in ("", ".") or f"{folded(path)}/".startswith(f"{prefix}/"):
            raise Fault("It is in a folder that the settings exclude.", "Move it, or change the setting exclude.")
    inside = folded(_in_council(vault, path))
    if _MEMORY.fullmatch(inside):
        raise Fault("It is a member's memory, which only that member reads.", _COPY_WHAT_MATTERS)
    if _LISTS_EVERY_SESSION.fullmatch(inside):
        raise Fault("It tells of every session, including private and local ones.", _COPY_WHAT_MATTERS)


def unmatched_exclusion(vault: Vault, exclude: Sequence[str]) -> Fault | None:
    """A folder that was misspelt, or renamed since, would protect nothing."""
    for number, folder in enumerate(exclude, start=1):
        places = [vault.root]
        for part in PurePosixPath(folded(folder).strip("/")).parts:
            places = [child for place in places for child in place.glob("*") if folded(child.name) == part]
        if not places:
            return Fault(
                f"Entry {number} of the setting exclude names no folder of this vault, so no link is read.",
                "Make that folder, or give its whole path from the vault's root, with no wildcard, and restart.",
            )
    return None


def refuse_by_mark(note: Note) -> None:
    if note.text("council").lower() == "never":
        raise Fault("It is marked council: never.", "Remove that property if the council may read it.")
    if note.values("council"):
        raise Fault(
            "Its council property has a value that the daemon does not know, so it counts as never.",
            "Remove that property if the council may read it.",
        )


def refuse_by_type(note: Note, *, private: bool, local: bool) -> None:
    """For a note that belongs to no session."""
    if _council_types(note) - _TYPES_WITHOUT_SESSIONS:
        raise Fault("It is one of the council's own notes, and may tell of private sessions.", _COPY_WHAT_MATTERS)
    if not is_request(note):
        return
    if not private and any(YES_NO.get(value.lower(), True) for value in note.values("private")):
        raise Fault("It is a private request.", "Link it from a request that has private: true.")
    if not local and any(value.lower() != "claude" for value in note.values("provider")):
        raise Fault("It is a request for the local model.", "Link it from a request that has provider: local.")


def is_request(note: Note) -> bool:
    return "council-request" in _council_types(note)


def session_at(vault: Vault, path: str) -> str | None:
    """The session that a file belongs to by where it is."""
    found = re.match(
        r"sessions/([^/]+)/|decisions/decision-([\w-]+)[^/]*\.md$", _in_council(vault, path), re.IGNORECASE
    )
    return found[1] or found[2] if found else None


def session_of_copy(note: Note) -> str | None:
    """The session that one of the council's notes names, wherever it was copied to."""
    return session_named(f"{note.text('session')} {note.text('slug')}") if _council_types(note) else None


def session_named(text: str) -> str | None:
    found = _SESSION_ID.search(text)
    return found[0] if found else None


def _council_types(note: Note) -> set[str]:
    return {kind.lower() for kind in note.values("type") if kind.lower().startswith("council-")}


def _in_council(vault: Vault, path: str) -> str:
    """The path from the council's folder, or nothing if it is elsewhere."""
    depth = len(Path(vault.folder).parts)
    parts = path.split("/")
    return "/".join(parts[depth:]) if not depth or folded("/".join(parts[:depth])) == folded(vault.folder) else ""
