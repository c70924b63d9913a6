"""What a file's place says: whether it lies in the vault and in an open folder, and whose memory or session it is."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from council_daemon import placeholders
from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.obsidian.markdown.links import folded
from council_daemon.vault.paths import Vault

COPY_WHAT_MATTERS = later("Copy what the council should know into a note of your own, and link that.")

_COPY = r"(?: \d+| \(.*\)|\.sync-conflict-.*)?\.md"
_LISTS_EVERY_SESSION = re.compile(rf"(?:daemon|requests|forgotten|track record){_COPY}")
_MEMORY = re.compile(rf"members/([^/]+)/(?:journal|on-the-user|revisit){_COPY}")


def ordinary_file(vault: Vault, path: str) -> Path:
    """Where a vault path really leads. Raises Fault unless that is a file which the vault shows."""
    file = Path(os.path.realpath(vault.root / path))
    if not file.is_relative_to(vault.root) or any(part[0] == "." for part in file.relative_to(vault.root).parts):
        raise Fault(_("It leads out of the vault, or into a hidden folder."), _("Put a copy of the file in the vault."))
    placeholders.require(file)
    if not file.exists():
        raise Fault(_("It was moved, renamed or deleted."), _("Link it again where it is now."))
    if not file.is_file():
        raise Fault(_("It is not an ordinary file."), _("Put a copy of the file in the vault."))
    return file


def refuse_by_place(vault: Vault, path: str, exclude: Sequence[str], member: str = "") -> None:
    for folder in exclude:
        prefix = folded(folder).strip("/")
        if prefix in ("", ".") or f"{folded(path)}/".startswith(f"{prefix}/"):
            raise Fault(_("It is in a folder that the settings exclude."), _("Move it, or change the setting exclude."))
    if memory_of(vault, path) not in (None, folded(member)):
        raise Fault(_("It is a member's memory, which only that member reads."), COPY_WHAT_MATTERS)
    if _LISTS_EVERY_SESSION.fullmatch(folded(_in_council(vault, path))):
        raise Fault(_("It tells of every session, including private and local ones."), COPY_WHAT_MATTERS)


def unmatched_exclusion(vault: Vault, exclude: Sequence[str]) -> Fault | None:
    """A folder that was misspelt, or renamed since, would protect nothing."""
    for number, folder in enumerate(exclude, start=1):
        places = [vault.root]
        for part in PurePosixPath(folded(folder).strip("/")).parts:
            places = [child for place in places for child in place.glob("*") if folded(child.name) == part]
        if not places:
            return Fault(
                _(
                    "Entry %(number)s of the setting exclude names no folder of this vault, so no link is read.",
                    number=number,
                ),
                _("Make that folder, or give its whole path from the vault's root, with no wildcard."),
            )
    return None


def session_at(vault: Vault, path: str) -> str | None:
    """The session that a file belongs to by where it is."""
    file = vault.root / path
    if file.is_relative_to(vault.sessions) and (folder := vault.session_folders.holding(file.parent)):
        return folder.name
    found = re.match(
        r"sessions/([^/]+)/|decisions/decision-([\w-]+)[^/]*\.md$", _in_council(vault, path), re.IGNORECASE
    )
    return found[1] or found[2] if found else None


def memory_of(vault: Vault, path: str) -> str | None:
    """The member whose memory a file is, if it is anyone's."""
    found = _MEMORY.fullmatch(folded(_in_council(vault, path)))
    return found[1] if found else None


def _in_council(vault: Vault, path: str) -> str:
    """The path from the council's folder, or nothing if it is elsewhere."""
    depth = len(Path(vault.folder).parts)
    parts = path.split("/")
    return "/".join(parts[depth:]) if not depth or folded("/".join(parts[:depth])) == folded(vault.folder) else ""
