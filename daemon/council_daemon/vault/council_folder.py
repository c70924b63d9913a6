"""Finding the council's folder after it was renamed or moved, so that no vault is given a second one."""

import os
from collections.abc import Iterator
from pathlib import Path

from council_daemon import placeholders
from council_daemon.faults import Fault
from council_daemon.vault.paths import Vault
from council_daemon.vault.session.session_folders import has_records

_LITTER = {".ds_store", ".localized", ".directory", "desktop.ini", "thumbs.db", "lost+found"}
"""What a system puts into any folder."""


def is_blank(root: Path) -> bool:
    """Whether a folder is missing or holds nothing, like the place where a drive is not mounted."""
    return not root.is_dir() or all(path.name.lower() in _LITTER for path in root.iterdir())


def absence(vault: Vault) -> Fault | None:
    """A vault that has vanished, leaving perhaps an empty mount point, is not one in which everything was deleted."""
    if not Path(os.path.realpath(vault.council)).is_relative_to(vault.root):
        return Fault(f"{vault.council} is a link that leads out of the vault.", "Put the real folder in its place.")
    try:
        with os.scandir(vault.council) as entries:
            if any(entries):
                return None
    except OSError:
        pass
    remedy = "Mount it or put it back, and the daemon goes on. To start afresh, run `council-daemon init`."
    return Fault(f"The folder {vault.council} is gone, or cannot be read.", remedy)


def find_council(expected: Vault) -> Vault:
    """The vault with its council where it is now. That is where it was expected, unless there is one elsewhere."""
    if _holds_council(expected):
        return expected
    found = list(_councils_in(expected.root))
    served = [vault for vault in found if placeholders.exists(vault.receipts_note)]
    if len(found := served or found) > 1:
        names = " and ".join(sorted(vault.folder for vault in found))
        raise Fault(
            f"There is no council in {expected.folder}, but there is one in each of {names}.",
            "Set `folder` to the one that should be served.",
        )
    return found[0] if found else expected


def _holds_council(vault: Vault) -> bool:
    """A move may leave empty folders or a note of the daemon's behind, and those do not count."""
    journals = placeholders.glob(vault.members, "*/journal.md")
    return any(journals) or any(has_records(vault.session_folders.last_seen(id)) for id in vault.session_ids())


def _councils_in(root: Path) -> Iterator[Vault]:
    for folder, inside, _ in os.walk(root):
        if ".obsidian" in inside and folder != str(root):  # Another vault, kept in this one.
            inside.clear()
        inside[:] = [name for name in inside if not name.startswith(".")]
        if "members" in inside or "sessions" in inside:
            vault = Vault(root, Path(folder).relative_to(root).as_posix())
            # People have members and journals of their own, so one of the council's files must be there too.
            if (
                placeholders.exists(vault.receipts_note) or any(vault.council.glob("council-*.base"))
            ) and _holds_council(vault):
                yield vault
