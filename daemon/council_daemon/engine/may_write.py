"""May the daemon write, or buy, just now? `VaultState.may_write` is the one answer.

It may not until it has claimed the vault, once another machine has, while the council's folder is gone, or while git is
at work. A session also waits while another tool moves its records. And in a burst of changes the notes on the whole
vault wait, as does a request that arrives already ticked.
"""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from council_daemon.engine.schedule import Schedule
from council_daemon.engine.served import Served
from council_daemon.engine.watch import obstacles
from council_daemon.engine.workers import Workers
from council_daemon.faults import Fault, as_fault
from council_daemon.host import ownership
from council_daemon.host.alerts import Alerts
from council_daemon.host.git import Git
from council_daemon.language import _
from council_daemon.reports.daemon import Owner
from council_daemon.vault.council_folder import absence, find_council
from council_daemon.vault.daemon_note import read_owner, remove_waiting_note, waiting_note, write_waiting_note

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
"""How often to ask whether git has finished. Its folder is not watched."""
ALL_SESSIONS = "*"
_TYPING_SECONDS = 60
"""A note that changes again within this time is being typed in, and does not prolong a burst."""


class VaultState:
    def __init__(self, served: Served, schedule: Schedule, workers: Workers, alerts: Alerts) -> None:
        self._served, self._schedule, self._workers, self._alerts = served, schedule, workers, alerts
        self._git = Git(served.vault.root)
        self.owner: Owner | None = None
        """This machine's claim on the vault. None until the daemon has entered it."""
        self.taken_over: Fault | None = None
        """Set when another machine has claimed the vault since."""
        self.missing: Fault | None = None
        """Why the council's folder could not be served when `is_there` last looked."""
        self.obstacle: Fault | None = None
        """What keeps the daemon out of the whole vault. Only `look_for_obstacle` lifts it."""
        self.still_at = 0.0
        """The `time.monotonic` at which the vault counts as still, unless more changes."""
        self.unsettled = False
        """The vault is to be looked through once it is still."""
        self._held_sessions: set[str] = set()
        self._changed_at: dict[Path, float] = {}
        self._changes = 0
        self._obstacle_since = 0.0
        self._told_missing = False

    def may_write(self, session: str = "") -> bool:
        """Ask before writing or buying anything, for one session if it is named."""
        return not (self.is_shut_out or self.taken_over or self.missing or session in self._held_sessions)

    # Whose vault it is, and whether it is there

    def leave(self) -> None:
        """From now on, `Daemon.md` says that the daemon has stopped."""
        self.owner = self.owner and replace(self.owner, serving=False)

    def check_owner(self) -> None:
        """See whether another machine has written `Daemon.md`. A stale note that sync brings is an earlier claim."""
        ours, theirs = self.owner, read_owner(self._served.vault)
        if ours and theirs and theirs.host != ours.host:
            self._served.history.note_other_machine(self._served.vault)
            if theirs.serving and (theirs.since, theirs.host) > (ours.since, ours.host):
                self.taken_over = ownership.ServedElsewhere(theirs.host)
                self._schedule.wake()

    def is_there(self) -> bool:
        """Look for the council's folder. If it has gone, look again soon."""
        missing = absence(self._served.vault)
        if missing and not self.missing:  # It may only have been renamed, which shows once the vault is still.
            self.unsettle()
        if missing:
            self._schedule.rescan_soon()
        self.missing = missing
        return not missing

    async def follow_council(self) -> None:
        """Its folder may have been renamed or moved. The sessions go on there, with the replies on their way."""
        with as_fault():
            found = await self._workers.run(find_council, self._served.vault)
        if found != self._served.vault:
            log.info("The council's folder is now %s.", found.folder)
            self._served.move_to(found)
            self._schedule.rescan_now()

    def tell_if_gone(self, trouble: Fault | None) -> None:
        """Log and alert once, since no note can say it. `trouble` is why the search for it broke off, if it did."""
        served = self._served
        missing = absence(served.vault) if self.owner else None
        if missing and not self._told_missing:
            log.warning("%s", trouble or missing)
            self._alerts.send("stuck", f"{served.today} gone", _("The vault is gone."), served.vault.daemon_note)
        self._told_missing = bool(missing)

    # Git, a first sync, and the cloud

    @property
    def is_shut_out(self) -> bool:
        """Whether the daemon has yet to enter the vault, has met an obstacle, or sees a folder of sessions move."""
        if not self.obstacle and (self._git.is_writing or self._git.is_rebasing):
            self.obstacle, self._obstacle_since = obstacles.GIT_AT_WORK, time.monotonic()
        return bool(self.obstacle or not self.owner or ALL_SESSIONS in self._held_sessions)

    @property
    def waits_for_user(self) -> bool:
        return self.obstacle in obstacles.FOR_THE_USER

    async def look_for_obstacle(self) -> None:
        """Say what is found without touching a file that git or sync holds."""
        served, before, first = self._served, self.obstacle, not self.owner
        self._obstacle_since = self._obstacle_since if before else time.monotonic()
        self.obstacle = found = await self._workers.run(
            obstacles.find, served, self._git, before, time.monotonic() - self._obstacle_since, first=first
        )
        if found and found is not before and found is not obstacles.GIT_AT_WORK:
            log.warning("%s", found)
        with suppress(Fault):  # The log has it.
            if found is obstacles.OLDER_COMMIT and found is not before:
                self._alerts.send("stuck", f"{served.today} older commit", found.cause, waiting_note(served.vault))
                write_waiting_note(served.vault, found)
            elif not found and (first or before):
                remove_waiting_note(served.vault)

    # Bursts of changes

    @property
    def is_still(self) -> bool:
        return time.monotonic() >= self.still_at

    def note_changes(self, paths: Iterable[Path]) -> None:
        """These were changed, and not by the daemon. The vault is still once `settle_seconds` pass without more."""
        now = time.monotonic()
        if self.is_still:
            self._changes = 0
            self._changed_at = {path: at for path, at in self._changed_at.items() if at > now - _TYPING_SECONDS}
        for path in paths:
            if self._changed_at.get(path, -_TYPING_SECONDS) <= now - _TYPING_SECONDS:
                self.still_at, self._changes = now + self._served.settings.settle_seconds, self._changes + 1
            self._changed_at[path] = now
        self.unsettled |= self._changes >= obstacles.BURST

    def unsettle(self, sessions: Iterable[str] = ()) -> None:
        """Folders or records of the council's are being moved or changed."""
        self.still_at, self.unsettled = time.monotonic() + self._served.settings.settle_seconds, True
        self._held_sessions.update(sessions)
        self._schedule.wake()

    def put_off(self, session: str) -> None:
        """Have a session looked at when the vault has settled."""
        self._held_sessions.add(session)
        self.unsettled = True

    def release(self) -> None:
        """The vault has settled."""
        for session in self._held_sessions - {ALL_SESSIONS}:
            self._schedule.look_at(session)
        self._held_sessions, self.unsettled = set(), False
