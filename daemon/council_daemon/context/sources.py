"""What a text's links bring to the council, one hop deep. Each is read, or is named with the reason why it was not."""

import hashlib
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

import yaml

from council_daemon.context import credentials, privacy
from council_daemon.context.documents import reading as documents
from council_daemon.context.origins import Read
from council_daemon.context.places import ordinary_file
from council_daemon.faults import Fault, Waiting, cannot_open
from council_daemon.language import _, later
from council_daemon.obsidian import notes, targets
from council_daemon.obsidian.markdown import comments, links, unseen
from council_daemon.protocol.records.material import Candidate, Source
from council_daemon.vault import about_me
from council_daemon.vault.paths import Vault

_KB, _MB = 2**10, 2**20

MAX_TEXT_BYTES = 300 * _KB
MAX_LINKS = 200
MAX_SOURCES = 50
MAX_IMAGES = documents.MAX_PICTURES
MAX_TOTAL_TEXT_BYTES = 600 * _KB
MAX_TOTAL_ATTACHMENT_BYTES = 20 * _MB
MAX_TOTAL_PAGES = 100

_OWN_BASE = re.compile(r"(.*/)?council-(chamber|members|sessions)\.base", re.IGNORECASE)
"""Every request that is made from the template embeds one."""
_ONLY_COMMENTS = (
    later("It holds only comments, which are not read."),
    later("Write outside the comments' percent signs."),
)


@dataclass(frozen=True)
class Reader:
    """Follows links for one session."""

    access: privacy.Access
    account_of: Callable[[str], str]
    """What may be told of an earlier session."""
    takes_pdfs: bool
    takes_images: bool

    def gather(self, text: str, origin: str, used: Sequence[Source] = ()) -> tuple[Source, ...]:
        """The new sources that `text` links to. `origin` is the vault path of the note that it comes from."""
        return self.read(self._located(links.find(text), origin), used)

    def candidates(self, found: Sequence[links.Link], origin: str, why: str) -> tuple[Candidate, ...]:
        """Links that are followed only if the user ticks them. One that could not be followed says so at once."""
        screened = map(self._screened, self._located(found, origin))
        return tuple(candidate.model_copy(update={"why": why, "linked": True}) for candidate in screened)

    def read(self, wanted: Iterable[Candidate], used: Sequence[Source] = ()) -> tuple[Source, ...]:
        """Sources that the session has `used` count against its limits, and are not returned again."""
        known = list(used)
        for candidate in wanted:
            named = Source(name=candidate.name, path=candidate.path, kind=candidate.kind, problem=candidate.problem)
            if _is_covered(named, known):
                continue
            try:
                source = named if named.problem else self._read(named, candidate.part)
                if _is_covered(source, known):
                    continue
                _refuse_excess([*known, source])
            except Fault as fault:
                source = named.model_copy(update={"problem": str(fault)})
            if not any(_identity(other) == _identity(source) and other.problem == source.problem for other in known):
                known.append(_with_unique_name(source, known))
        return tuple(known[len(used) :])

    @cached_property
    def _files(self) -> targets.Files:
        return targets.Files(self.access.vault.root)

    def _located(self, found: Sequence[links.Link], origin: str) -> list[Candidate]:
        found = [link for link in found if not _OWN_BASE.fullmatch(link.target)]
        located = [self._locate(link, origin) for link in found[:MAX_LINKS]]
        if rest := len(found[MAX_LINKS:]):
            problem = _(
                "Only the first %(links)s links of a text are followed. Link less, and what matters first.",
                links=MAX_LINKS,
            )
            located.append(Candidate(name=_("%(rest)s more links", rest=rest), problem=problem))
        return located

    def _locate(self, link: links.Link, origin: str) -> Candidate:
        if path := self._files.path_of(link, origin):
            return candidate_at(path, link.part)
        unplaced = candidate_at(link.target, link.part).model_copy(update={"path": ""})
        if link.foreign:
            problem = _("It leads outside the vault. Put a copy of the file in the vault, and link that.")
            return Candidate(name=link.target[:200], problem=problem)
        if self._files.is_in_another_vault(link):
            problem = _("It leads to a vault of another name. If the file is in this one, link it as [[Name]].")
        elif len(paths := self._files.with_alias(link.target)) == 1:
            return unplaced.model_copy(update={"path": paths[0]})  # It keeps the name by which the user knows it.
        elif paths:
            problem = _("It is an alias of %(count)s notes. Link one of them by its name.", count=len(paths))
        else:
            problem = _("No file in the vault has that name. Correct the link, or wait until the file has synced.")
            if documents.format_of(link.target) in ("office", "text", "page"):
                problem += " " + _('Obsidian Sync skips this kind of file until you turn on "Sync all other types".')
        return unplaced.model_copy(update={"problem": problem})

    def _screened(self, candidate: Candidate) -> Candidate:
        if candidate.problem:
            return candidate
        try:
            found = self.access.check(candidate.path)
            size = len(found.text)
            if found.file and not found.note:
                self._format(found.file)
                size = found.file.stat().st_size
        except Waiting:  # It is waited for if it is ticked.
            return candidate
        except Fault as fault:
            return candidate.model_copy(update={"problem": str(fault)})
        return candidate.model_copy(update={"size": min(size, MAX_TEXT_BYTES)})

    def _read(self, named: Source, part: str) -> Source:
        found = self.access.check(named.path)
        if not found.file:
            account = Source(name=found.session, path=named.path, kind="session")
            return _with_text(account, self.account_of(found.session))
        if found.note:
            return self._note(named, found.note, part)
        format = self._format(found.file)
        content = _content(found.file)
        converted = documents.convert(content, format)
        if not converted.text.strip() and not converted.media_type:
            raise Fault(_("It holds no text."), _("If its words are in pictures, link it as a PDF or an image."))
        text = comments.as_shown(converted.text) if format == "canvas" else converted.text
        if (caveat := " ".join(converted.caveats)) and text:  # Or the model would take a part for the whole.
            text += f"\n\n(The user was told of this file: {caveat})"
        source = _with_text(named, text.strip(), caveat)
        if converted.media_type:
            return _as_file(source, content, converted)
        return self._with_embeds(source) if format == "canvas" else source

    def _format(self, file: Path) -> documents.Format:
        format = documents.format_of(file.name)
        if file.suffix.lower() == ".base":
            raise Fault(
                _("It is a Base, whose rows only Obsidian can work out."),
                _("Link the notes that it lists, or export the view as CSV and link that."),
            )
        if format is None:
            raise Fault(
                _(
                    "The council reads notes, text, Office files, web pages, PDFs and pictures, and this is none "
                    "of them."
                ),
                _("Export it as one of those, or paste its text into a note."),
            )
        if format == "image" and not self.takes_images:
            raise Fault(
                _("The model cannot see images."),
                _("Describe it in words, or set local_vision if your local model can."),
            )
        if format == "pdf" and not self.takes_pdfs:
            return "pdf-pictures" if self.takes_images else "pdf-text"
        return format

    def _note(self, named: Source, note: notes.Note, part: str) -> Source:
        if about_me.is_profile(note):
            named, note = named.model_copy(update={"about_user": True}), about_me.own_words(note)
            if not note.body and not note.properties:
                raise Fault(*_ONLY_COMMENTS)
        body = unseen.without_encoded_data(comments.as_shown(note.body))
        header, about_header = ("", "") if part else _header(note)
        text = links.excerpt(body, part) if part else f"{header}{body.strip()}".strip()
        if text is None:
            raise Fault(
                _("The note has no such block.") if part[0] == "^" else _("The note has no such heading."),
                _("Correct the link."),
            )
        if not text and note.body.strip():
            raise Fault(*_ONLY_COMMENTS)
        if not text:
            raise Fault(_("The note is empty."), _("Write in it, or wait until it has synced."))
        queries = _("Its queries are read, but not their results.") * unseen.has_query(text)
        endless = _("A comment that is never closed hides what follows it.") * comments.has_endless_comment(note.body)
        return self._with_embeds(_with_text(named, text, " ".join(filter(None, (about_header, queries, endless)))))

    def _with_embeds(self, source: Source) -> Source:
        embeds = self.candidates(links.embeds(source.text), source.path, _("embedded in %(name)s", name=source.name))
        return source.model_copy(update={"embeds": embeds})


def candidate_at(path: str, part: str = "") -> Candidate:
    """A file, or a part of a note, as far as its name tells."""
    file, format = PurePosixPath(path), documents.format_of(path)
    name = ((file.stem if file.suffix.lower() == ".md" else file.name) or path).replace("#", "♯")
    if format:  # It is read whole, whatever page or sheet the link names.
        return Candidate(name=name, path=path, kind=format if format in ("pdf", "image") else "note")
    return Candidate(name=f"{name}#{part}" if part else name, path=path, part=part)


def load_attachment(vault: Vault, source: Source) -> tuple[bytes, ...]:
    """The files that a model gets for a PDF or image, if the file is still the one that the user sent."""
    remedy = _("Put the original file back, or ask again.")
    try:
        file = ordinary_file(vault, Read.of(source).whereabouts(vault, targets.Files(vault.root)) or source.path)
        content = _content(file)
    except (Fault, OSError):
        raise Fault(_("%(name)s was moved, changed or deleted after it was sent.", name=source.name), remedy) from None
    if hashlib.sha256(content).hexdigest() != source.sha256:
        raise Fault(_("%(name)s has changed since it was sent.", name=source.name), remedy)
    return _converted_again(file, source) if source.converted else (content,)


@lru_cache(maxsize=MAX_IMAGES)
def _converted_again(file: Path, source: Source) -> tuple[bytes, ...]:
    """Nothing but the original is kept on disk, and every call of a session needs the same bytes."""
    as_pdf: documents.Format = "pdf-pictures" if source.pictures else "pdf"
    return documents.convert(_content(file), as_pdf if source.kind == "pdf" else "image").copies


def _identity(source: Source) -> tuple[str, str]:
    """The file or session, and the part of it."""
    name, _, part = links.folded(source.name).partition("#")
    return source.path if source.path and source.kind != "session" else name, links.folded_part(part)


def _is_covered(source: Source, known: Sequence[Source]) -> bool:
    whole, part = _identity(source)
    read = (other for other in known if not other.problem and not source.problem)
    return any(_identity(other) in ((whole, part), (whole, "")) for other in read)


def _with_unique_name(source: Source, known: Sequence[Source]) -> Source:
    taken = {links.folded(other.name) for other in known}
    name, mark, part = source.name.partition("#")
    names = itertools.chain([source.name], (f"{name} ({number}){mark}{part}" for number in itertools.count(2)))
    return source.model_copy(update={"name": next(name for name in names if links.folded(name) not in taken)})


def _refuse_excess(sources: Sequence[Source]) -> None:
    read = [source for source in sources if not source.problem]
    files = [source for source in read if source.sha256]
    if len(read) > MAX_SOURCES:
        limit = _("%(number)s sources", number=MAX_SOURCES)
    elif sum(file.pictures for file in files) > MAX_IMAGES:
        limit = _("%(number)s images", number=MAX_IMAGES)
    elif sum(len(source.text.encode()) for source in read) > MAX_TOTAL_TEXT_BYTES:
        limit = _("%(total_text_bytes)s of text", total_text_bytes=_size(MAX_TOTAL_TEXT_BYTES))
    elif sum(file.size for file in files) > MAX_TOTAL_ATTACHMENT_BYTES:
        limit = _("%(total_attachment_bytes)s of attachments", total_attachment_bytes=_size(MAX_TOTAL_ATTACHMENT_BYTES))
    elif sum(file.pages for file in files if not file.pictures) > MAX_TOTAL_PAGES:
        limit = _("%(total_pages)s PDF pages", total_pages=MAX_TOTAL_PAGES)
    else:
        return
    raise Fault(
        _("It would take the session past its limit of %(wording)s.", wording=limit),
        _("Link less, and what matters first."),
    )


def _content(file: Path) -> bytes:
    limit = documents.MAX_FILE_BYTES
    try:
        if (size := file.stat().st_size) > limit:
            raise Fault(
                _("It is %(size)s, and the limit is %(limit)s.", size=_size(size), limit=_size(limit)),
                _("Link a smaller copy."),
            )
        return file.read_bytes()
    except OSError as error:
        raise cannot_open(error) from None


def _header(note: notes.Note) -> tuple[str, str]:
    """The properties that are sent, and a sentence that lists them, since Obsidian can be set to hide them.

    They are written out afresh, so that no line of a hunch or a password can stay behind, however it was typed.
    """
    given = {name: value for name, value in note.properties.items() if name != "hunch" and note.values(name)}
    sent = credentials.without_credentials(given)
    header = yaml.safe_dump(sent, allow_unicode=True, sort_keys=False, width=notes.MAX_PROPERTY_BYTES)
    lists = {_("Properties read"): list(sent), _("Never sent"): [name for name in given if name not in sent]}
    listed = " ".join(f"{title}: {', '.join(names)}." for title, names in lists.items() if names)
    return f"---\n{header}---\n" if sent else "", listed


def _with_text(source: Source, text: str, caveat: str = "") -> Source:
    text = unseen.without_encoded_data(credentials.without_credentials(text))
    content = text.encode(errors="replace")  # A PDF can yield half a surrogate pair, which no record could hold.
    if len(content) > MAX_TEXT_BYTES:
        raise Fault(
            _(
                "Its text is %(count)s, and the limit is %(text_bytes)s.",
                count=_size(len(content)),
                text_bytes=_size(MAX_TEXT_BYTES),
            ),
            _("Link the part that matters, as in [[Note#Heading]], or a shorter copy."),
        )
    encoded = _("Encoded data in it, such as a pasted picture, is left out.") * (unseen.LEFT_OUT in text)
    secret = _("Passwords, keys and account numbers in it are left out.") * (credentials.LEFT_OUT in text)
    caveat = " ".join(filter(None, (caveat, encoded, secret)))
    return source.model_copy(update={"text": content.decode(), "size": len(content), "caveat": caveat})


def _as_file(source: Source, content: bytes, converted: documents.Converted) -> Source:
    facts = {
        "size": sum(map(len, converted.copies)) or len(content),
        "pages": converted.pages,
        "media_type": converted.media_type,
        "sha256": hashlib.sha256(content).hexdigest(),
        "converted": bool(converted.copies),
    }
    return source.model_copy(update=facts)


def _size(size: int) -> str:
    return f"{size / _MB:.3g} MB" if size >= _MB else f"{size / _KB:.0f} KB"
