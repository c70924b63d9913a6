"""What the user takes back is gone: no later call holds its words.

Nothing is erased here. Each use is checked against the vault as it is then, so a folder that a sync has only taken
away for a while is remembered again once it is back.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from council_daemon.context.blanking import BLANK, Blanked
from council_daemon.context.origins import Read, borrowed_by, origins_of, session_told_of
from council_daemon.context.privacy import Access, Earlier
from council_daemon.context.telling_words import keys_of
from council_daemon.faults import Fault, Waiting
from council_daemon.language import _
from council_daemon.obsidian import targets
from council_daemon.protocol.opening import briefing
from council_daemon.protocol.records.material import Source
from council_daemon.protocol.records.session import Session
from council_daemon.vault.session.session_folders import has_records, original_id


class _Missing(Fault):
    """A file is no longer where it was read, nor anywhere else that it could be recognised."""


class TakenBack:
    """What a session with this access must do without. Make a new one for each call: it remembers what it found."""

    def __init__(self, access: Access) -> None:
        self.access, self._files = access, targets.Files(access.vault.root)
        self._faults: dict[Read | str, Fault | None] = {}
        """For each file and session that was asked about: why it may not be read."""
        self._whole: dict[str, bool] = {}

    def is_open(self, session: str) -> bool:
        """Whether a session is there, and may be read. That is all it takes to recall what the user said in it."""
        with suppress(Waiting):
            is_there = has_records(self.access.vault.session_folders.last_seen(session)) or session in self._names
            return is_there and not self._fault_of(session)
        return False

    def is_whole(self, session: str) -> bool:
        """Whether all that it read may still be read too, through any chain. Its models may have retold any of that."""
        if session not in self._whole:
            self._whole[session] = True  # Two sessions may have linked each other in their talk.
            whole = False
            with suppress(Fault, Waiting):
                if self.is_open(session):
                    origins = origins_of(self.access.vault, session)
                    whole = not any(map(self._fault_of, origins.files)) and all(map(self.is_whole, origins.sessions))
            self._whole[session] = whole
        return self._whole[session]

    def left_of(self, session: str, text: str, by_user: bool = False) -> str:
        """What may still be recalled of a text that the user, or else a model, wrote in a session.

        A model's line also goes if it has a word that came from its memory of another session that was taken back.
        """
        if by_user:
            return text * self.is_open(session)
        if not self.is_whole(session):
            return ""
        borrowed = origins_of(self.access.vault, session).borrowed
        used = {lender: shared for lender, words in borrowed.items() if (shared := words & keys_of(text))}
        gone = {word for lender, words in used.items() if not self.is_whole(lender) for word in words}
        return "\n".join(line for line in text.split("\n") if not (gone and gone & keys_of(line)))

    def withheld(self, session: Session, read: Sequence[Source]) -> dict[str, str]:
        """Why each of a session's sources may no longer be read, by its name.

        Until its verdict, a session goes on with its copy of a file that has gone, since nobody can link it again.
        """
        faults = ((each.name, self._fault_in(session, each)) for each in read if not each.problem)
        return {
            name: str(fault) for name, fault in faults if fault and (session.decided or type(fault) is not _Missing)
        }

    def without(self, session: Session) -> Blanked:
        """A session as a call may see it."""
        reasons = self.withheld(session, session.readings)
        return Blanked(session, self._words(session, reasons, {session.request.session}), reasons)

    def is_outdated(self) -> bool:
        """Whether anything that could be read when it was asked about has been taken back since."""
        now = TakenBack(replace(self.access))
        with suppress(Waiting):
            return any(now._fault_of(origin) for origin, fault in self._faults.items() if not fault)
        return True

    def whereabouts(self, read: Read) -> str:
        """Where a file is now."""
        if path := read.whereabouts(self.access.vault, self._files):
            return path
        raise _Missing(_("It was renamed or deleted, so nothing shows that it may still be read."), _("Link it again."))

    @cached_property
    def _names(self) -> set[str]:
        """What the sessions are called, and were at first. Looking for each deleted one in turn would be slow."""
        folders = self.access.vault.session_folders
        return {name for id in folders.ids() for name in (id, original_id(folders.last_seen(id)))}

    def _fault_of(self, origin: Read | str) -> Fault | None:
        if origin not in self._faults:
            try:
                self.access.check(Earlier(origin) if isinstance(origin, str) else self.whereabouts(origin))
                self._faults[origin] = None
            except Fault as fault:
                self._faults[origin] = fault
        return self._faults[origin]

    def _fault_in(self, session: Session, source: Source) -> Fault | None:
        if source.kind != "session":
            return self._fault_of(Read.of(source))
        earlier = session_told_of(session, source)
        # An account that has blanks was written without the source. A Reconsider reads that source itself.
        may_retell = session.decided and not (BLANK in source.text or session.request.reconsiders)
        if may_retell and not self._fault_of(earlier) and not self.is_whole(earlier):
            return Fault(_("It retells a source that has since been taken back."), _("Link it again."))
        return self._fault_of(earlier)

    def _words(self, session: Session, reasons: dict[str, str], seen: set[str]) -> frozenset[str]:
        """The words that reached a session only by way of something that has been taken back."""
        gone = {word for lender, words in borrowed_by(session).items() if not self.is_whole(lender) for word in words}
        read = [source for source in session.readings if not source.problem]
        for source in read:
            if source.name in reasons:
                gone |= keys_of(source.text)
            elif source.kind == "session" and (name := session_told_of(session, source)) not in seen:
                earlier = self.access.load(name).session
                words = self._words(earlier, self.withheld(earlier, earlier.readings), {*seen, name})
                gone |= words if session.request.reconsiders else words & keys_of(source.text)
        if not gone:
            return frozenset()
        notes_left = (source.text for source in read if source.kind != "session" and source.name not in reasons)
        carried = session.facts[: session.rounds[0].facts if session.rounds else None] * bool(
            session.request.reconsiders
        )
        own = (words for words in briefing.users_words(session) if words not in carried)
        return frozenset(gone.difference(*map(keys_of, (*own, *notes_left))))
