"""Whether the council's folder is there to be served."""

import os
from pathlib import Path

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.vault import about_me, setup
from council_daemon.vault.paths import Vault
from council_daemon.vault.reserved_names import refuse_users_own


def prepare(vault: Vault) -> None:
    """Set the vault up if it never was, and clear away what a crash left outside the sessions."""
    refuse_users_own(vault.daemon_note, "council-daemon")
    refuse_users_own(vault.receipts_note, "council-receipts")
    if not setup.is_set_up(vault):
        setup.set_up(vault)
    if fault := absence(vault):
        raise fault
    about_me.offer(vault, setup.blank_about_me())  # Release 1 set its vaults up without one.
    files.sweep(vault.council, deep=False)  # It may be the whole vault.
    for folder in (vault.members, vault.decisions, vault.council / "templates"):
        if not folder.is_symlink():
            files.sweep(folder)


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
