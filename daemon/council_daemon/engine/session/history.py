"""How far this machine has seen each session get. It is kept outside the vault, so it shows when that goes backwards.

A restored backup or an older commit looks like a session that still has calls to make, or a request that has had none.
"""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian import notes
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.protocol.records.session import Session
from council_daemon.vault.daemon_note import sessions_counted
from council_daemon.vault.intake.receipts import read_receipts, sent_hash
from council_daemon.vault.paths import Vault
from council_daemon.vault.session.session_folders import has_record, has_records
from council_daemon.vault.session.stored import StoredSession


@dataclass(frozen=True)
class _Seen:
    started: str
    hash: str
    """The hash of its question. Empty once the user may send that question afresh."""
    last_call: str
    """The latest step that a model answered. The chain of records vouches for those before it."""


@dataclass(frozen=True)
class _Unseen:
    """What happened in the vault without this machine. The times are as those of files."""

    first_look: float = 0
    """Until then, nobody kept track of the ticked lines."""
    served_elsewhere: float = 0
    """When another machine last wrote `Daemon.md`."""
    sessions: int = 0
    """How many that machine knew of, with those that have begun here since."""


_STORED, _UNSEEN = TypeAdapter(dict[str, _Seen]), TypeAdapter(_Unseen)


class History:
    def __init__(self, state_folder: Path) -> None:
        self._folder, self._path = state_folder, state_folder / "history.json"
        self._seen: dict[str, _Seen] = {}
        self._unsaved = False
        with suppress(OSError, ValueError):
            self._seen = _STORED.validate_json(self._path.read_bytes())
        self.unseen = _Unseen()
        self.is_new = not self._path.exists()
        """This machine has no memory of the vault."""
        with suppress(OSError, ValueError):
            self.unseen = _UNSEEN.validate_json((state_folder / "unseen.json").read_bytes())

    def __contains__(self, original_id: str) -> bool:
        return original_id in self._seen

    def note(self, session: Session) -> None:
        """Take a session as it stands. It must have no `setback`."""
        calls = [step for step, record in session.records.items() if record.bill]
        seen = _Seen(_started(session), sent_hash(session.request), calls[-1] if calls else "request")
        self._put(session.request.session, seen)

    def setback(self, stored: StoredSession) -> Fault | None:
        """Why a session must wait, if its records stop short of what it has paid for."""
        session = stored.session
        seen = self._seen.get(session.request.session)
        if session.has("cancel"):
            return None
        if seen and seen.started == _started(session) and not session.has(seen.last_call):
            sign = _("its records stop before the step %(last_call)s", last_call=seen.last_call)
        elif not session.has("verdict") and _is_outcome(stored.path("outcome")):
            sign = _("it has an outcome, but its records stop before the verdict")
        else:
            return None
        return Fault(
            _("This session has gone backwards: %(sign)s. It waits, so that nothing is paid for twice.", sign=sign),
            _("Bring the newer files back from git, sync or a backup, and it goes on. Or tick Cancel and Ask again."),
        )

    def note_other_machine(self, vault: Vault) -> None:
        """`Daemon.md` was last written by another machine."""
        with suppress(OSError):
            written, before = vault.daemon_note.stat().st_mtime, self.unseen
            until, sessions = max(before.served_elsewhere, written), max(before.sessions, sessions_counted(vault))
            self._put_unseen(replace(before, served_elsewhere=until, sessions=sessions))

    def note_first_look(self) -> None:
        self._put_unseen(replace(self.unseen, first_look=time.time()))

    def note_new_session(self) -> None:
        if self.unseen.sessions:
            self._put_unseen(replace(self.unseen, sessions=self.unseen.sessions + 1))

    def may_have_missed(self, saved: float, receipts: Receipts) -> bool:
        """Whether another machine has served the vault since a note was saved, and not all its receipts are here."""
        return saved <= self.unseen.served_elsewhere and receipts.sessions < self.unseen.sessions

    def lost_session(self, hash: str, receipts: Receipts) -> str:
        """The session that a question had, if the vault has lost every trace of it."""
        return next((name for name, seen in self._seen.items() if seen.hash == hash and not receipts.of(name)), "")

    def release(self, original_id: str) -> None:
        """Let its question be sent afresh."""
        self._put(original_id, replace(self._seen[original_id], hash=""))

    def release_absent(self, vault: Vault) -> None:
        for original_id in list(self._seen):
            if not has_records(vault.session_folders.find(original_id)):
                self.release(original_id)

    def is_ahead_of(self, vault: Vault) -> bool:
        """Whether the vault lacks something that was paid for. A session that the user deleted keeps its receipt."""
        absent = []
        for name, seen in list(self._seen.items()):
            folder = vault.session_folders.find(name)
            if not has_records(folder):
                absent += [name] if seen.hash else []
            elif not has_record(folder, seen.last_call):
                return True
        receipts = (read_receipts(vault) if absent else None) or Receipts()
        return not all(map(receipts.of, absent))

    def was_paused(self, original_id: str) -> bool:
        """Whether Pause was ticked when last seen. A sync that drops `steer.md` must not lift it."""
        return self._pause_marker(original_id).exists()

    def note_pause(self, original_id: str, *, paused: bool) -> None:
        if paused:
            files.make_folder(self._folder, mode=0o700)
            files.create(self._pause_marker(original_id), "", within=self._folder)
        elif self.was_paused(original_id):
            files.remove(self._pause_marker(original_id))

    def save(self) -> None:
        if self._unsaved or self.is_new:
            files.make_folder(self._folder, mode=0o700)
            files.replace(self._path, _STORED.dump_json(self._seen), within=self._folder, mode=0o600)
            unseen = _UNSEEN.dump_json(self.unseen)
            files.replace(self._folder / "unseen.json", unseen, within=self._folder, mode=0o600)
            self._unsaved = self.is_new = False

    def _put_unseen(self, unseen: _Unseen) -> None:
        self._unsaved |= self.unseen != unseen
        self.unseen = unseen

    def _pause_marker(self, original_id: str) -> Path:
        return self._folder / "paused" / hashlib.sha256(original_id.encode()).hexdigest()[:16]

    def _put(self, original_id: str, seen: _Seen) -> None:
        self._unsaved |= self._seen.get(original_id) != seen
        self._seen[original_id] = seen


def _started(session: Session) -> str:
    return session.records["request"].at.isoformat()


def _is_outcome(path: Path) -> bool:
    try:
        return notes.read(path).type == "council-session"
    except (OSError, Fault):
        return False
