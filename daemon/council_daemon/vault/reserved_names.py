"""The daemon keeps notes under fixed names, and the user may have had a note of such a name first."""

from pathlib import Path

from council_daemon.faults import Fault
from council_daemon.obsidian.notes import MAX_PROPERTY_BYTES


def refuse_users_own(path: Path, type: str) -> None:
    """Before the daemon takes a name for a note of this type. An empty or half-synced note is nobody's."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(MAX_PROPERTY_BYTES)
        if type.encode() not in head and not f"---\ntype: {type}".encode().startswith(head.strip()):
            raise Fault(f"{path.name} is a note of yours, where the daemon keeps one.", "Rename or move it.")
