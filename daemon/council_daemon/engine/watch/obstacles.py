"""What keeps the daemon out of the whole vault, and how it says so without touching a file that git or sync holds."""

import logging
import os
import time
from contextlib import suppress

from council_daemon import placeholders
from council_daemon.engine.dependencies import Dependencies
from council_daemon.engine.watch.stillness import is_arriving
from council_daemon.faults import Fault
from council_daemon.host.git import Git
from council_daemon.placeholders import NotDownloaded
from council_daemon.vault.daemon_note import remove_waiting_note, waiting_note, write_waiting_note
from council_daemon.vault.paths import Vault

log = logging.getLogger(__name__)

_PATIENCE = 5
"""In units of `settle_seconds`: a rebase that takes longer has stopped, and waits for the user."""

_GIT_AT_WORK = Fault("Git is changing the vault.", "The daemon goes on when it has finished.")
_ARRIVING = Fault("Files are still arriving in the vault.", "The daemon goes on when they have stopped.")
_REBASING = Fault(
    "Git is in the middle of a rebase, so the daemon writes and buys nothing.",
    "Finish it, or run `git rebase --abort`, and the daemon goes on.",
)
_OLDER_COMMIT = Fault(
    "Git has checked out an older commit, where sessions have gone backwards, so the daemon writes and buys nothing.",
    "Go back to your branch with `git switch -`, or make one here with `git switch -c NAME`, and the daemon goes on.",
)
_AWAITS_SYNC = Fault(
    "The vault is an empty Syncthing folder, so the daemon waits for the first sync.",
    "If there is nothing to come, run `council-daemon init` on it.",
)
_AWAITS_DOWNLOAD = placeholders.not_downloaded("The council's folder, its Daemon.md or its Requests.md")


class Obstacles:
    def __init__(self, deps: Dependencies, git: Git) -> None:
        self._deps, self._git = deps, git
        self.current: Fault | None = None
        self._since = 0.0

    @property
    def waits_for_user(self) -> bool:
        return self.current in (_REBASING, _OLDER_COMMIT, _AWAITS_SYNC, _AWAITS_DOWNLOAD)

    async def look(self, *, first: bool) -> Fault | None:
        """Before its `first` work the daemon has watched nothing, so it asks the files what has been happening."""
        deps, before = self._deps, self.current
        self._since = self._since if before else time.monotonic()
        finished = {each.stamps.folder for each in deps.summaries.by_id.values() if each.stamps} if first else set()
        self.current = found = await deps.workers.run(self._find, finished, first=first)
        if found and found is not before and found is not _GIT_AT_WORK:
            log.warning("%s", found)
        with suppress(Fault):  # The log has it.
            if found is _OLDER_COMMIT and found is not before:
                deps.alerts.send("stuck", f"{deps.today} older commit", found.cause, waiting_note(deps.vault))
                write_waiting_note(deps.vault, found)
            elif not found and (first or before):
                remove_waiting_note(deps.vault)
        return found

    def _find(self, finished: set[str], *, first: bool) -> Fault | None:
        deps, git = self._deps, self._git
        seconds = deps.settings.settle_seconds
        git.look()
        if git.is_rebasing:
            return _REBASING if time.monotonic() > self._since + _PATIENCE * seconds else _GIT_AT_WORK
        if git.is_writing:
            return _GIT_AT_WORK
        if not _is_downloaded(deps.vault):
            return _AWAITS_DOWNLOAD
        if git.is_on_no_branch and deps.history.is_ahead_of(deps.vault):
            return _OLDER_COMMIT
        if first and os.path.lexists(deps.vault.root / ".stfolder") and not any(deps.vault.root.glob("[!.]*")):
            return _AWAITS_SYNC
        if first and self.current is _AWAITS_SYNC:  # The first few files are not yet a burst.
            time.sleep(seconds)
        return _ARRIVING if first and is_arriving(deps.vault, seconds, finished) else None


def _is_downloaded(vault: Vault) -> bool:
    """Without these the daemon cannot tell who serves the vault, or which requests have had their session."""
    try:
        for path in (vault.council, vault.members, vault.sessions, vault.daemon_note, vault.receipts_note):
            placeholders.require(path)
    except NotDownloaded:
        return False
    return True
