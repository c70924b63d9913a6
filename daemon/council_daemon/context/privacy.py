"""The one privacy check: `Access.check` decides what a session may read. Whatever is unclear counts as forbidden."""

import datetime as dt
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from council_daemon import placeholders
from council_daemon.context import places
from council_daemon.context.origins import origins_of
from council_daemon.faults import Fault, cannot_open
from council_daemon.language import _
from council_daemon.obsidian import notes
from council_daemon.obsidian.markdown.links import folded
from council_daemon.obsidian.notes import Note
from council_daemon.protocol.intake.receipts import Receipts
from council_daemon.protocol.records.reach import Reach
from council_daemon.protocol.records.session import Session
from council_daemon.settings import Settings
from council_daemon.settings.values import YES_NO
from council_daemon.settings.vendors import LOCAL, MIXED
from council_daemon.vault import about_me, memory
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions
from council_daemon.vault.session.session_folders import SESSION_ID
from council_daemon.vault.session.stored import StoredSession

MAX_NOTE_FILE_BYTES = 16 * 2**20
"""A note this long can still lend a section, or be mostly a pasted picture."""

MOST_GUARDED = Reach(frozenset(), web=False, private=True)
"""What is closed to a session with this reach is closed to every session."""

_TYPES_WITHOUT_SESSIONS = {"council-request", "council-member", "council-persona", "council-home", about_me.TYPE}
_OPENS_WITH_A_PROPERTY = re.compile(r"---\s*\n[^\n:]+:(?:\s|$)")
_MAY_GUARD = re.compile(r"""\b(?:council|hunch|private)["' ]*:|council-""", re.IGNORECASE)


@dataclass(frozen=True)
class Earlier:
    """An earlier session, as something to be read."""

    id: str


@dataclass(frozen=True)
class Readable:
    """What the check let through."""

    file: Path | None = None
    """Where the path really leads."""
    text: str = ""
    note: Note | None = None
    """The text, parsed. Only a Markdown file has either."""
    session: str = ""
    """Set instead of the others for a session and the council's notes on it, which may reveal a hunch. Only an account
    of that session may be passed on."""


@dataclass(frozen=True)
class Access:
    """One session's way into the vault. Make a new one for each piece of work: it remembers what it found."""

    vault: Vault
    reach: Reach
    settings: Settings = field(default_factory=Settings)
    receipts: Receipts = field(default_factory=Receipts)
    request: str = ""
    """The vault path of the session's own request."""
    member: str = ""
    """Whose memory is being recalled, if anyone's."""

    def check(self, subject: str | Earlier, *, limit: int = MAX_NOTE_FILE_BYTES) -> Readable:
        """Open a vault path or an earlier session, or raise a Fault that says why it may not be read."""
        try:
            return self._check_session(subject.id) if isinstance(subject, Earlier) else self._check_file(subject, limit)
        except OSError as error:
            raise cannot_open(error) from None

    def check_own(self, session: Session) -> None:
        """Raise a Fault if the user has kept a session's own notes back, so that it may not be sent again."""
        name = session.request.session
        self._refuse_withdrawn(name, self.vault.session_folders.find(name), session.request.path, is_own=True)

    def load(self, session: str) -> StoredSession:
        return sessions.load(self.vault, session, dt.date.today())

    @cached_property
    def _forgotten(self) -> frozenset[str]:
        return memory.forgotten(self.vault)

    @cached_property
    def _unmatched_exclusion(self) -> Fault | None:
        return places.unmatched_exclusion(self.vault, self.settings.exclude)

    def _check_file(self, path: str, limit: int) -> Readable:
        if fault := self._unmatched_exclusion:
            raise Fault(fault.cause, fault.remedy)
        file = places.ordinary_file(self.vault, path)
        real = self.vault.relative(file)
        for place in {path, real}:
            places.refuse_by_place(self.vault, place, self.settings.exclude, self.member)
        session = places.session_at(self.vault, real)
        if file.suffix.lower() != ".md":
            return self._check_session(session) if session else Readable(file)

        text = notes.read_text(file, limit)
        notes.refuse_conflict_markers(text)
        note = _parse(text)
        _refuse_by_mark(note)
        if self.member and places.memory_of(self.vault, path) == folded(self.member):
            return Readable(file, text, note)
        if session := session or _session_of_copy(note):
            return self._check_session(session)
        _refuse_by_type(note, self.reach)
        if _is_request(note) and path != self.request:
            self._check_request(real, note)
        return Readable(file, text, note)

    def _check_request(self, path: str, request: Note) -> None:
        """A request is as private, and as local, as the session that it started or would start."""
        receipt = self.receipts.at(path)
        started, followed = receipt.session if receipt else None, session_named(request.text("follows"))
        for session in filter(None, (started, followed)):
            self._check_session(session)
        if started:
            return
        if self.settings.provider == LOCAL and not self.reach.local and not request.values("provider"):
            raise Fault(_("The settings make it a request for the local model."), _("Link it from a local request."))
        if (
            (server := self.settings.provider) in self.settings.servers
            and not request.values("provider")
            and self.reach.vendors - {server}
        ):
            raise Fault(
                _("The settings make it a request for %(server)s.", server=server),
                _("Link it from a request that has provider: %(server)s.", server=server),
            )
        if request.values("follows") and not followed and not (self.reach.private and self.reach.local):
            raise Fault(
                _("It is a request that follows a session which may be private."),
                _("Make its follows property a link with that session's folder in it."),
            )

    def _check_session(self, id: str) -> Readable:
        origins = origins_of(self.vault, id)
        if fault := self.reach.refusal_to_read(origins.reach):
            raise fault
        if origins.name in self._forgotten:
            raise Fault(
                _("The council has forgotten this session."), _("Delete its line in Forgotten.md to undo that.")
            )
        self._refuse_withdrawn(origins.name, origins.folder, origins.request)
        return Readable(session=id)

    def _refuse_withdrawn(self, session: str, folder: Path, request: str, *, is_own: bool = False) -> None:
        """A session's records repeat its request, outcome and talk, so a mark on any of those notes covers them too.

        A session's own request is compared with it in `request_edits`, which can name the way out.
        """
        vault, receipt = self.vault, self.receipts.of(session)
        latest = self.receipts.at(receipt.path) if receipt else None
        asks_another_question = bool(receipt and latest and latest.hash != receipt.hash)
        for name, file in (
            ("request", vault.root / (receipt.path if receipt else request)),
            *((name, folder / f"{name}.md") for name in ("outcome", "talk", "steps")),
            ("decision", vault.decision(folder.name)),
        ):
            placeholders.require(file)
            try:
                if file.is_file():
                    places.refuse_by_place(vault, vault.relative(file), self.settings.exclude)
                    _refuse_by_mark(note := notes.read(file))
                    if not (name == "request" and (is_own or asks_another_question)):
                        _refuse_by_reach(note, self.reach)
            except Fault as fault:
                raise Fault(
                    _("That session's %(name)s may not be read. %(cause)s", name=name, cause=fault.cause), fault.remedy
                ) from None


def _refuse_by_mark(note: Note) -> None:
    if note.text("council").lower() == "never":
        raise Fault(_("It is marked council: never."), _("Remove that property if the council may read it."))
    if note.values("council"):
        raise Fault(
            _("Its council property has a value that the daemon does not know, so it counts as never."),
            _("Remove that property if the council may read it."),
        )


def _refuse_by_type(note: Note, reach: Reach) -> None:
    """For a note that belongs to no session."""
    if _council_types(note) - _TYPES_WITHOUT_SESSIONS:
        raise Fault(
            _("It is one of the council's own notes, and may tell of private sessions."), places.COPY_WHAT_MATTERS
        )
    _refuse_by_reach(note, reach)


def _refuse_by_reach(note: Note, reach: Reach) -> None:
    """Any note can be marked private or local. Only a request names another provider."""
    if not reach.private and any(YES_NO.get(value.lower(), True) for value in note.values("private")):
        raise Fault(_("It is marked private."), _("Link it from a request that has private: true."))
    for provider in map(str.lower, note.values("provider")):
        if (provider == LOCAL or _is_request(note)) and provider != MIXED and not reach.vendors <= {provider}:
            remedy = _("Link it from a request that has provider: %(provider)s.", provider=provider[:40])
            if provider == LOCAL:
                raise Fault(_("It is kept to the local model."), remedy)
            raise Fault(_("It is a request for %(provider)s alone.", provider=provider[:40]), remedy)


def _is_request(note: Note) -> bool:
    return "council-request" in _council_types(note)


def _session_of_copy(note: Note) -> str | None:
    """The session that one of the council's notes names, wherever it was copied to."""
    return session_named(f"{note.text('session')} {note.text('slug')}") if _council_types(note) else None


def session_named(text: str) -> str | None:
    found = SESSION_ID.search(text)
    return found[0] if found else None


def _parse(text: str) -> Note:
    """Prose under a rule looks like broken properties. It passes as text, unless it might hold a ban or a hunch."""
    is_prose = not _OPENS_WITH_A_PROPERTY.match(text) and not _MAY_GUARD.search(text)
    try:
        note = notes.parse(text)
    except notes.Unreadable:
        if not is_prose:
            raise
        return Note({}, text)
    is_heading = is_prose and not note.properties and notes.split(text)[0].strip()  # To YAML, it is a comment.
    return Note({}, text) if is_heading else note


def _council_types(note: Note) -> set[str]:
    return {kind.lower() for kind in note.values("type") if kind.lower().startswith("council-")}
