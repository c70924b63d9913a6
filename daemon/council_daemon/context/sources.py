"""What a text's links bring to the council, one hop deep. A source comes whole, or with the reason why it cannot."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import yaml

from council_daemon.context import documents, privacy
from council_daemon.faults import Fault
from council_daemon.obsidian import links, notes
from council_daemon.protocol.material import Source
from council_daemon.vault.paths import Vault

_KB, _MB = 2**10, 2**20

MAX_NOTE_FILE_BYTES = 4 * _MB
"""A note this long can still lend a section."""
MAX_TEXT_BYTES = 300 * _KB
MAX_PDF_BYTES = 20 * _MB
MAX_IMAGE_BYTES = 7 * _MB
"""Base64 makes that just under the API's 10 MB."""

MAX_LINKS = 200
MAX_SOURCES = 50
MAX_IMAGES = 20
MAX_TOTAL_TEXT_BYTES = 600 * _KB
MAX_TOTAL_ATTACHMENT_BYTES = 20 * _MB
MAX_TOTAL_PAGES = 100


@dataclass(frozen=True)
class Rules:
    exclude: Sequence[str] = ()
    local: bool = False
    private: bool = False
    vision: bool = False
    """Whether the local model can see images."""
    used: Sequence[Source] = ()
    """Already in the session. They count against its limits, and are not returned again."""
    request: str = ""
    """The vault path of the session's own request."""
    local_by_default: bool = False
    """The settings send a request that names no provider to the local model."""
    started_by: Callable[[str], str | None] = lambda path: None
    """The latest session that the request at a vault path has started."""


def gather(
    vault: Vault, text: str, *, origin: str, rules: Rules, session_text: Callable[[str], str]
) -> tuple[Source, ...]:
    """The new sources that `text` links to. `origin` is the vault path of the note it comes from.

    The council's notes on a session may reveal a hunch or local work, so they are never passed on. `session_text` gives
    what may be told of that session instead, or raises Fault.
    """
    found = [link for link in links.find(text) if not link.target.lower().endswith(".base")]
    paths = links.resolve(vault.root, found[:MAX_LINKS], origin)
    reader = _Reader(vault, rules, session_text)
    known = list(rules.used)
    for link in found[:MAX_LINKS]:
        named = _named(link, paths.get(link, ""))
        if _is_covered(named, known):
            continue
        try:
            source = reader.read(named, link.part)
            if _is_covered(source, known):
                continue
            _refuse_excess([*known, source])
        except Fault as fault:
            source = named.model_copy(update={"problem": str(fault)})
            if any(_identity(other) == _identity(source) and other.problem == source.problem for other in known):
                continue
        known.append(_with_unique_name(source, known))
    if rest := len(found[MAX_LINKS:]):
        problem = f"Only the first {MAX_LINKS} links of a text are followed. Link less, and what matters first."
        known.append(_with_unique_name(Source(name=f"{rest} more links", problem=problem), known))
    return tuple(known[len(rules.used) :])


def load_attachment(vault: Vault, source: Source) -> bytes:
    """The bytes of a PDF or image, if they are still the ones that the user sent."""
    remedy = "Put the original file back, or ask again."
    try:
        content = _content(_file(vault, source.path), source.size)
    except (Fault, OSError):
        raise Fault(f"{source.name} was moved, changed or deleted after it was sent.", remedy) from None
    if hashlib.sha256(content).hexdigest() != source.sha256:
        raise Fault(f"{source.name} has changed since it was sent.", remedy)
    return content


@dataclass(frozen=True)
class _Reader:
    vault: Vault
    rules: Rules
    session_text: Callable[[str], str]

    def read(self, named: Source, part: str) -> Source:
        if not named.path:
            raise Fault("No file in the vault has that name.", "Correct the link, or wait until the file has synced.")
        if fault := privacy.unmatched_exclusion(self.vault, self.rules.exclude):
            raise fault
        try:
            return self._read(named, part)
        except OSError as error:
            raise Fault(f"It cannot be opened: {error.strerror}.", "Let the daemon's user read it.") from None

    def _read(self, named: Source, part: str) -> Source:
        file = _file(self.vault, named.path)
        for path in (named.path, self.vault.relative(file)):
            privacy.refuse_by_place(self.vault, path, self.rules.exclude)
        session = privacy.session_at(self.vault, self.vault.relative(file))
        if file.suffix.lower() == ".md":
            text = notes.read_text(file, MAX_NOTE_FILE_BYTES)
            notes.refuse_conflict_markers(text)
            note = notes.parse(text)
            privacy.refuse_by_mark(note)
            if not (session := session or privacy.session_of_copy(note)):
                return self._note(named, note, part)
        if session:
            return _with_text(Source(name=session, path=named.path, kind="session"), self.session_text(session))
        if named.kind == "pdf":
            return self._pdf(named, _content(file, MAX_PDF_BYTES))
        if named.kind == "image":
            return self._image(named, file)
        raise Fault(
            "The council reads notes, PDFs and PNG, JPEG, GIF or WebP images, and this is none of them.",
            "Export it as one of those, or paste its text into a note.",
        )

    def _note(self, named: Source, note: notes.Note, part: str) -> Source:
        privacy.refuse_by_type(note, private=self.rules.private, local=self.rules.local)
        if privacy.is_request(note) and named.path != self.rules.request:
            self._refuse_unmarked_privacy(privacy.real_path(self.vault, named.path), note)
        text = links.excerpt(note.body, part) if part else _whole(note)
        if text is None:
            raise Fault(f"The note has no such {'block' if part[0] == '^' else 'heading'}.", "Correct the link.")
        if not text:
            raise Fault("The note is empty.", "Write in it, or wait until it has synced.")
        return _with_text(named, text)

    def _refuse_unmarked_privacy(self, path: str, request: notes.Note) -> None:
        """A request is as private, and as local, as the session that it started or would start."""
        rules = self.rules
        started, followed = rules.started_by(path), privacy.session_named(request.text("follows"))
        for session in filter(None, (started, followed)):
            self.session_text(session)
        if started:
            return
        if rules.local_by_default and not rules.local and not request.values("provider"):
            raise Fault("The settings make it a request for the local model.", "Link it from a local request.")
        if request.values("follows") and not followed and not (rules.private and rules.local):
            raise Fault(
                "It is a request that follows a session which may be private.",
                "Make its follows property a link with that session's folder in it.",
            )

    def _pdf(self, named: Source, content: bytes) -> Source:
        pages = documents.pdf_pages(content, with_text=self.rules.local)
        named = named.model_copy(update={"pages": len(pages)})
        if not self.rules.local:
            return _as_file(named, content, "application/pdf")
        if not any(pages):
            raise Fault("It is a scan with no text, and a local model gets only a PDF's text.", "Run OCR on it first.")
        numbered = (f"[Page {n}]\n{text or '(no text could be read on this page)'}" for n, text in enumerate(pages, 1))
        return _with_text(named, "\n\n".join(numbered))

    def _image(self, named: Source, file: Path) -> Source:
        if self.rules.local and not self.rules.vision:
            raise Fault(
                "The local model cannot see images.", "Describe it in words, or set local_vision if your model can."
            )
        content = _content(file, MAX_IMAGE_BYTES)
        return _as_file(named, content, documents.image_type(content))


def _named(link: links.Link, path: str) -> Source:
    """A source as far as its link tells, before anything is read."""
    file = PurePosixPath(path or link.target)
    if file.suffix.lower() == ".pdf":
        return Source(name=file.name, path=path, kind="pdf")
    if file.suffix.lower() in documents.IMAGE_SUFFIXES:
        return Source(name=file.name, path=path, kind="image")
    name = (file.stem if file.suffix.lower() == ".md" else file.name) or link.target
    return Source(name=f"{name}#{link.part}" if link.part else name, path=path)


def _identity(source: Source) -> tuple[str, str]:
    """The file or session, and the part of it."""
    name, _, part = links.folded(source.name).partition("#")
    return source.path if source.path and source.kind != "session" else name, part


def _is_covered(source: Source, known: Sequence[Source]) -> bool:
    whole, part = _identity(source)
    return any(not other.problem and _identity(other) in ((whole, part), (whole, "")) for other in known)


def _with_unique_name(source: Source, known: Sequence[Source]) -> Source:
    taken = {links.folded(other.name) for other in known}
    name, mark, part = source.name.partition("#")
    names = itertools.chain([source.name], (f"{name} ({number}){mark}{part}" for number in itertools.count(2)))
    return source.model_copy(update={"name": next(name for name in names if links.folded(name) not in taken)})


def _refuse_excess(sources: Sequence[Source]) -> None:
    read = [source for source in sources if not source.problem]
    files = [source for source in read if source.sha256]
    for total, limit, wording in (
        (len(read), MAX_SOURCES, f"{MAX_SOURCES} sources"),
        (sum(source.kind == "image" for source in read), MAX_IMAGES, f"{MAX_IMAGES} images"),
        (sum(s.size for s in read if s.text), MAX_TOTAL_TEXT_BYTES, f"{_size(MAX_TOTAL_TEXT_BYTES)} of text"),
        (sum(s.size for s in files), MAX_TOTAL_ATTACHMENT_BYTES, f"{_size(MAX_TOTAL_ATTACHMENT_BYTES)} of attachments"),
        (sum(s.pages for s in files), MAX_TOTAL_PAGES, f"{MAX_TOTAL_PAGES} PDF pages"),
    ):
        if total > limit:
            raise Fault(f"It would take the session past its limit of {wording}.", "Link less, and what matters first.")


def _file(vault: Vault, path: str) -> Path:
    file = vault.root / privacy.real_path(vault, path)
    if not file.is_file():
        raise Fault("It is not an ordinary file.", "Put a copy of the file in the vault.")
    return file


def _content(file: Path, limit: int) -> bytes:
    if (size := file.stat().st_size) > limit:
        raise Fault(f"It is {_size(size)}, and the limit is {_size(limit)}.", "Link a smaller copy.")
    return file.read_bytes()


def _whole(note: notes.Note) -> str:
    """Properties are written out afresh, so that no line of a hunch can stay behind, however it was typed."""
    properties = {name: value for name, value in note.properties.items() if name != "hunch"}
    if not properties:
        return note.body.strip()
    header = yaml.safe_dump(properties, allow_unicode=True, sort_keys=False, width=notes.MAX_PROPERTY_BYTES)
    return f"---\n{header}---\n{note.body.strip()}".strip()


def _with_text(source: Source, text: str) -> Source:
    content = text.encode(errors="replace")  # A PDF can yield half a surrogate pair, which no record could hold.
    if len(content) > MAX_TEXT_BYTES:
        raise Fault(
            f"Its text is {_size(len(content))}, and the limit is {_size(MAX_TEXT_BYTES)}.",
            "Link the part that matters, as in [[Note#Heading]], or a shorter copy.",
        )
    return source.model_copy(update={"text": content.decode(), "size": len(content)})


def _as_file(source: Source, content: bytes, media_type: str) -> Source:
    digest = hashlib.sha256(content).hexdigest()
    return source.model_copy(update={"size": len(content), "media_type": media_type, "sha256": digest})


def _size(size: int) -> str:
    return f"{size / _MB:.3g} MB" if size >= _MB else f"{size / _KB:.0f} KB"
