"""The daemon keeps notes under fixed names, and the user may have had a note of such a name first."""

from pathlib import Path

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian.notes import MAX_PROPERTY_BYTES


def refuse_users_own(path: Path, type: str) -> None:
    """Raise if a note of the user's is where the daemon keeps one of this type. An empty note does not count."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(MAX_PROPERTY_BYTES)
        if type.encode() not in head and not f"---\ntype: {type}".encode().startswith(head.strip()):
            raise Fault(
                _("%(name)s is a note of yours, where the daemon keeps one.", name=path.name), _("Rename or move it.")
            )
