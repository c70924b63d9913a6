"""Whether there is a council to serve: its folder is there, wherever it has moved, and no other machine claims it."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from council_daemon import files
from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.intake.intake import Intake
from council_daemon.engine.schedule import Schedule
from council_daemon.faults import Fault, as_fault
from council_daemon.host import ownership
from council_daemon.host.heartbeat import is_service
from council_daemon.host.lock import vault_state_dir
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.reports.daemon import Owner
from council_daemon.vault import about_me, setup
from council_daemon.vault.council_folder import find_council, is_blank
from council_daemon.vault.intake.receipts import read_receipts
from council_daemon.vault.intake.scan import Scan
from council_daemon.vault.paths import Vault
from council_daemon.vault.reserved_names import refuse_users_own

log = logging.getLogger(__name__)


class Presence:
    def __init__(
        self, deps: Dependencies, schedule: Schedule, intake: Intake, *, take_over: bool, may_seed: bool
    ) -> None:
        self._deps, self._schedule, self._intake = deps, schedule, intake
        self._take_over, self._may_seed = take_over, may_seed
        self.owner: Owner | None = None
        """This machine's claim on the vault. None until the daemon has entered it."""
        self.taken_over: Fault | None = None
        """Set when another machine has claimed the vault since. Nothing more may be written."""
        self.missing: Fault | None = None
        """Why the council's folder could not be served when `is_there` last looked."""
        self._told_missing = False

    def enter(self) -> None:
        """Claim the vault, set it up if need be, and read its receipts."""
        deps, vault = self._deps, self._deps.vault
        owner = ownership.claim(vault, take_over=self._take_over)
        served_before = vault.daemon_note.exists()
        prepare(vault, may_seed=self._may_seed)
        receipts = read_receipts(vault)
        self.owner, deps.receipts = owner, receipts or Receipts()
        if served_before and receipts is None:  # A request whose session was deleted would look new.
            log.warning("Requests.md is missing or damaged, and is rebuilt from the sessions that are still there.")
            self._intake.suspect_renames()
            deps.history.release_absent(vault)

    def leave(self) -> None:
        """From now on, `Daemon.md` says that the daemon has stopped."""
        self.owner = self.owner and replace(self.owner, serving=False)

    def check_owner(self) -> None:
        try:
            if self.owner:
                ownership.yield_to_later_claim(self._deps.vault, self.owner)
        except Fault as fault:
            self.taken_over = fault
            self._schedule.wake()

    def is_there(self) -> bool:
        """Look for the council's folder. If it has gone, look again soon."""
        missing = absence(self._deps.vault)
        if missing and not self.missing:  # It may only have been renamed, which shows once the vault is still.
            self._deps.stillness.unsettle((), self._deps.settings.settle_seconds)
            self._schedule.wake()
        if missing:
            self._schedule.rescan_soon()
        self.missing = missing
        return not missing

    async def follow_council(self) -> None:
        """Its folder may have been renamed or moved. The sessions go on there, with the replies on their way."""
        deps = self._deps
        with as_fault():
            found = await deps.workers.run(find_council, deps.vault)
        if found != deps.vault:
            log.info("The council's folder is now %s.", found.folder)
            deps.vault, self._intake.scan = found, Scan(found)
            deps.receipts.revision += 1
            self._schedule.rescan_now()

    def tell_if_gone(self, trouble: Fault | None) -> None:
        """Log and alert once, since no note can say it. `trouble` is why the search for it broke off, if it did."""
        deps = self._deps
        missing = absence(deps.vault) if self.owner else None
        if missing and not self._told_missing:
            log.warning("%s", trouble or missing)
            deps.alerts.send("stuck", f"{deps.today} gone", "The vault is gone.", deps.vault.daemon_note)
        self._told_missing = bool(missing)


def may_seed(vault: Vault) -> bool:
    """Whether a daemon that starts now may make a council where there is none. Ask before taking the vault's lock.

    Nobody watches a service start, and what it finds may be a bare mount point, or another drive under the same letter.
    """
    return not is_service() or not (is_blank(vault.root) or vault_state_dir(vault.root).is_dir())


def prepare(vault: Vault, *, may_seed: bool = True) -> None:
    """Set the vault up if it never was, and clear away what a crash left outside the sessions."""
    refuse_users_own(vault.daemon_note, "council-daemon")
    refuse_users_own(vault.receipts_note, "council-receipts")
    if not setup.is_set_up(vault):
        if not may_seed and (fault := absence(vault)):
            raise Fault(fault.cause, "Mount it or put it back. To start afresh there, run `council-daemon init`.")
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
