"""What can keep the daemon out of the whole vault: git, a first sync, or files that are still in the cloud."""

import os
import time
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from council_daemon import placeholders
from council_daemon.engine.served import Served
from council_daemon.faults import Fault, Postponed, Waiting
from council_daemon.host.git import Git
from council_daemon.language import later
from council_daemon.vault.paths import Vault

BURST = 5
"""This many notes changed together are a tool's work, not a person's."""
CARRIED_SECONDS = 1
"""Sync gives a file the time at which it was saved elsewhere. One that is older than this on arrival was carried."""
_PATIENCE = 5
"""In units of `settle_seconds`: a rebase that takes longer has stopped, and waits for the user."""

GIT_AT_WORK = Fault(later("Git is changing the vault."), later("The daemon goes on when it has finished."))
_ARRIVING = Fault(later("Files are still arriving in the vault."), later("The daemon goes on when they have stopped."))
_REBASING = Fault(
    later("Git is in the middle of a rebase, so the daemon writes and buys nothing."),
    later("Finish it, or run `git rebase --abort`, and the daemon goes on."),
)
OLDER_COMMIT = Fault(
    later(
        "Git has checked out an older commit, where sessions have gone backwards, so the daemon "
        "writes and buys nothing."
    ),
    later(
        "Go back to your branch with `git switch -`, or make one here with `git switch -c NAME`, and "
        "the daemon goes on."
    ),
)
_AWAITS_SYNC = Fault(
    later("The vault is an empty Syncthing folder, so the daemon waits for the first sync."),
    later("If there is nothing to come, run `council-daemon init` on it."),
)
_AWAITS_DOWNLOAD = Postponed(
    later("The council's folder, its Daemon.md or its Requests.md has not been downloaded from the cloud yet."),
    placeholders.GO_ONLINE,
)
FOR_THE_USER = (_REBASING, OLDER_COMMIT, _AWAITS_SYNC, _AWAITS_DOWNLOAD)
"""These do not pass by themselves."""


def find(served: Served, git: Git, before: Fault | None, lasted: float, *, first: bool) -> Fault | None:
    """Before its `first` work the daemon has watched nothing, so it asks the files what has been happening."""
    vault, seconds = served.vault, served.settings.settle_seconds
    git.look()
    if git.is_rebasing:
        return _REBASING if lasted > _PATIENCE * seconds else GIT_AT_WORK
    if git.is_writing:
        return GIT_AT_WORK
    if not _is_downloaded(vault):
        return _AWAITS_DOWNLOAD
    if git.is_on_no_branch and served.history.is_ahead_of(vault):
        return OLDER_COMMIT
    if not first:
        return None
    if os.path.lexists(vault.root / ".stfolder") and not any(vault.root.glob("[!.]*")):
        return _AWAITS_SYNC
    if before is _AWAITS_SYNC:  # The first few files are not yet a burst.
        time.sleep(seconds)
    finished = {each.stamps.folder for each in served.summaries.by_id.values() if each.stamps}
    return _ARRIVING if _is_arriving(vault, seconds, finished) else None


def _is_downloaded(vault: Vault) -> bool:
    """Without these the daemon cannot tell who serves the vault, or which requests have had their session."""
    try:
        for path in (vault.council, vault.members, vault.sessions, vault.daemon_note, vault.receipts_note):
            placeholders.require(path)
    except Waiting:
        return False
    return True


def _is_arriving(vault: Vault, seconds: float, finished: Container[str]) -> bool:
    """Whether the last `seconds` saw a burst, going by the files' times. For a daemon that has only just started.

    Most folders in an old vault lie in `finished` sessions, which are entered only if they have changed themselves.
    """
    since, arrivals, folders = time.time() - seconds, 0, [str(vault.root)]
    while folders and arrivals < BURST:
        folder = folders.pop()
        with suppress(OSError), os.scandir(folder) as entries:
            has_changed = since < os.stat(folder).st_ctime < since + 2 * seconds  # noqa: PTH116
            for entry in entries if has_changed or folder not in finished else ():
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif has_changed and (status := entry.stat(follow_symlinks=False)).st_ctime > since:
                    may_be_ours = Path(folder).is_relative_to(vault.council)
                    arrivals += not may_be_ours or status.st_ctime - status.st_mtime > CARRIED_SECONDS
    return arrivals >= BURST
