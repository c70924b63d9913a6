"""What one member remembers when a question comes: a bounded choice from its own three notes."""

import re
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from council_daemon import placeholders
from council_daemon.context import privacy
from council_daemon.context.search import Index
from council_daemon.faults import Fault, cannot_open
from council_daemon.obsidian.markdown import without_links
from council_daemon.obsidian.markdown.structure import opening_callout, without_ticked
from council_daemon.settings.vendors import CLAUDE
from council_daemon.vault import memory
from council_daemon.vault.paths import Vault

MAX_MEMORY_BYTES = 32 * 2**20

_BYTES_PER_TOKEN = 3
_CACHED_NOTES = 64
_SHARE_OF_REPORTS = 0.25
_NEWEST_REPORTS = 3
_REPORTS_PER_FACT = 3
_CLOCK_STEP_SECONDS = 2
_CUT = " [… the rest did not fit]"

_FIELD_LABEL = re.compile(r"^(?:[-+*] )?(?:\*\*[^*\n]{1,40}(?::\*\*|\*\*:)|(?:[\w'-]+ ){0,3}[\w'-]+:)", re.MULTILINE)
_REPORTED = re.compile(r"^[-+*] +[*_]*The user said on (\d{4}-\d\d-\d\d):.*(?:\n(?![-+*] ).+)*", re.MULTILINE)
_PARAGRAPH_OR_ITEM = re.compile(r"\n\n+|\n(?=[-+*] )")


@dataclass(frozen=True)
class Recall:
    journal: list[str] = field(default_factory=list)
    on_the_user: list[str] = field(default_factory=list)
    revisit: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Notes that could not be read, each with its cause and fix."""
    reported: list[str] = field(default_factory=list)
    """What the user said after a verdict, newest first. It outranks the rest."""


@dataclass(frozen=True)
class _Memory:
    """An entry, or a paragraph of the user's own."""

    section: memory.Section
    session: str | None
    title: str
    body: str
    reported_on: str = ""
    """The day, if these are words that the user said after a verdict."""
    place: int = 0
    """Where they stand in their entry, which orders those of one day."""

    @cached_property
    def text(self) -> str:
        return f"{self.title}\n{self.body}".strip()


def recall(
    vault: Vault,
    slug: str,
    question: str,
    *,
    local: bool,
    is_local: Callable[[str], bool],
    room_tokens: int = 4000,
    vendors: Collection[str] = (CLAUDE,),
) -> Recall:
    """The most useful first. What a local session wrote is recalled only if this one is `local` too."""
    recalled = Recall()
    room = room_tokens * _BYTES_PER_TOKEN
    # Each note may take a share of the room that is left, so the journal gets whatever the others do not need.
    for name, chosen, share in (
        ("on-the-user", recalled.on_the_user, 0.4),
        ("revisit", recalled.revisit, 0.3),
        ("journal", recalled.journal, 1),
    ):
        path = f"{vault.folder}/members/{slug}/{name}.md".removeprefix("./")
        try:
            ranked = _ranked(_memory_note(vault, name, _text(vault, slug, path)), question)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            recalled.problems.append(f"{path}: {cannot_open(error)}")
            continue
        except Fault as fault:
            recalled.problems.append(f"{path}: {fault}")
            continue
        ranked = [m for m in ranked if local or m.section.is_open_to(vendors)]
        allowed = [m for m in ranked if local or not (m.section.local or (m.session and is_local(m.session)))]
        chosen += _fitting((m.text for m in allowed if not m.reported_on), int(room * share))
        room -= sum(len(text.encode()) for text in chosen)
        if reports := [m for m in allowed if m.reported_on]:
            recalled.reported.extend(
                _chosen_reports(reports, "\n".join((question, *chosen)), int(room * _SHARE_OF_REPORTS))
            )
            room -= sum(len(text.encode()) for text in recalled.reported)
    return recalled


def _chosen_reports(reports: list[_Memory], recalled: str, room: int) -> list[str]:
    """The very latest, then those that bear on what is `recalled`, so that a stale fact comes with its correction."""
    newest = sorted(reports, key=lambda m: (m.reported_on, m.place), reverse=True)
    index = Index([("", m.body.partition(":")[2]) for m in newest])
    relevant = (n for line in recalled.splitlines() for n in index.relevant(line)[:_REPORTS_PER_FACT])
    order = dict.fromkeys((*range(len(newest))[:_NEWEST_REPORTS], *relevant, *range(len(newest))))
    fitting = zip(order, _fitting((newest[n].text for n in order), room), strict=False)
    return [text for _, text in sorted(fitting)]


def release() -> None:
    """Let go of the parsed notes. Once a session has added its entries, none of them will be asked for again."""
    for cache in (_ranked, _memory_note, _read):
        cache.cache_clear()


def _fitting(texts: Iterator[str], room: int) -> Iterator[str]:
    """Whole texts while they fit. The one that does not is cut, and says so, if enough of it would remain."""
    worth_cutting = max(room // 2, 2 * len(_CUT))
    for text in texts:
        content = text.encode()
        if len(content) > room:
            if room >= worth_cutting:
                yield content[: room - len(_CUT.encode())].decode(errors="ignore") + _CUT
            return
        room -= len(content)
        yield text


@dataclass(frozen=True, eq=False)
class _MemoryNote:
    memories: list[_Memory]
    standing: bool
    """Whether its entries hold for any question."""

    @cached_property
    def index(self) -> Index:
        return Index(
            [(m.section.question, _FIELD_LABEL.sub("", m.body) if m.session else m.text) for m in self.memories]
        )


@lru_cache(maxsize=_CACHED_NOTES)
def _ranked(note: _MemoryNote, question: str) -> list[_Memory]:
    """The relevant ones; then the user's own words; then, of standing facts, the newest."""
    if not note.memories:
        return []
    relevant = dict.fromkeys(note.index.relevant(question))
    others = [m for n, m in enumerate(note.memories) if n not in relevant and (note.standing or not m.section.target)]
    return [note.memories[n] for n in relevant] + sorted(others, key=lambda m: bool(m.section.target))


@lru_cache(maxsize=_CACHED_NOTES)
def _memory_note(vault: Vault, name: str, text: str) -> _MemoryNote:
    memories = list(_memories(vault, without_ticked(text) if name == "revisit" else text, name))
    memories.sort(key=lambda m: m.section.date or "9999", reverse=True)
    return _MemoryNote(memories, standing=name == "on-the-user")


def _memories(vault: Vault, text: str, name: str) -> Iterator[_Memory]:
    for number, section in enumerate(memory.sections(text)):
        title = without_links(section.heading).lstrip("# \t")
        body = text[section.start + len(section.heading) : section.end]
        is_preamble = number < 2 and not section.target and not section.heading.startswith("##")
        if is_preamble:
            kind, rest = opening_callout(body)
            title, body = "", rest if kind == "info" else body
        body = without_links(body).strip()
        if name == "on-the-user":
            session = section.session(vault)
            yield from (
                _Memory(section, session, "", said[0], said[1], said.start()) for said in _REPORTED.finditer(body)
            )
            body = _REPORTED.sub("", body).strip()
        if not section.target:
            paragraphs = filter(None, map(str.strip, _PARAGRAPH_OR_ITEM.split(body)))
            yield from (_Memory(section, None, title, paragraph) for paragraph in paragraphs)
        elif body or name == "journal":
            # A fact about the user goes to every session. The question that it came up in must not go with it.
            yield _Memory(section, section.session(vault), section.date if name == "on-the-user" else title, body)


def _text(vault: Vault, slug: str, path: str) -> str:
    placeholders.require(vault.root / path)
    stat = (vault.root / path).stat()
    if stat.st_size > MAX_MEMORY_BYTES:
        raise Fault(f"It is over the limit of {MAX_MEMORY_BYTES >> 20} MB.", "Move its old entries to another note.")
    if time.time() - stat.st_ctime < _CLOCK_STEP_SECONDS:  # It could change again and keep this time stamp.
        return _read.__wrapped__(vault, slug, path, ())
    return _read(vault, slug, path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@lru_cache(maxsize=_CACHED_NOTES)
def _read(vault: Vault, slug: str, path: str, stamp: tuple[int, ...]) -> str:
    """The note as a whole is open to its member in any session. `recall` then judges each entry by who wrote it."""
    return privacy.Access(vault, privacy.MOST_GUARDED, member=slug).check(path, limit=MAX_MEMORY_BYTES).text
