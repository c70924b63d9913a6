"""What one member remembers when a question comes: a bounded choice from its own three notes."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from council_daemon import placeholders
from council_daemon.context import privacy
from council_daemon.context.origins import origins_of
from council_daemon.context.search import Index
from council_daemon.context.telling_words import keys_of, words_in
from council_daemon.faults import Fault, Waiting, cannot_open
from council_daemon.language import _
from council_daemon.obsidian.markdown import without_links
from council_daemon.obsidian.markdown.comments import as_shown
from council_daemon.obsidian.markdown.structure import opening_callout, without_ticked
from council_daemon.protocol.records.reach import Reach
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
_SAID = "The user said on"
_REPORTED = re.compile(rf"^[-+*] +[*_]*{_SAID} (\d{{4}}-\d\d-\d\d):.*(?:\n(?![-+*] ).+)*", re.MULTILINE)
_LIKE_AN_ENTRY = re.compile(r"#+ +\d{4}-\d\d-\d\d — ")
_MEMORY_IN_A_PROMPT = re.compile(r"<memory>.*?</memory>", re.DOTALL)
_PARAGRAPH_OR_ITEM = re.compile(r"\n\n+|\n(?=[-+*] )")

LeftOf = Callable[[str, str, bool], str]
"""What may still be recalled of a text, given its session and whether the user wrote it: `TakenBack.left_of`."""


@dataclass(frozen=True)
class Recall:
    journal: list[str] = field(default_factory=list)
    on_the_user: list[str] = field(default_factory=list)
    revisit: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Notes that could not be read, each with its cause and fix."""
    reported: list[str] = field(default_factory=list)
    """What the user said after a verdict, newest first. It outranks the rest."""
    decided: list[str] = field(default_factory=list)
    """Earlier decisions on the subject, for those who keep no journal."""
    by_session: dict[str, str] = field(default_factory=dict, compare=False)
    """The same texts, by the session that each came from."""

    def credit(self, session: str, text: str) -> None:
        self.by_session[session] = f"{self.by_session.get(session, '')}\n{text}"

    def take(self, memories: Iterable["_Memory"], left_of: LeftOf) -> Iterator[str]:
        """What is left of each, if anything. A memory is checked only when there is still room for it."""
        for each in memories:
            body = left_of(each.session, each.body, bool(each.reported_on)) if each.session else each.body
            if body or (each.session and not each.body and left_of(each.session, each.title, False)):
                if each.session:
                    self.credit(each.session, f"{each.title}\n{body}")
                yield f"{each.title}\n{body}".strip()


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


def recall(vault: Vault, slug: str, question: str, *, reach: Reach, left_of: LeftOf, room_tokens: int = 4000) -> Recall:
    """The most useful first, of all that a session with this reach may read."""
    recalled = Recall()
    room = room_tokens * _BYTES_PER_TOKEN
    # Each note may take a share of the room that is left, so the journal gets whatever the others do not need.
    for name, chosen, share in (
        ("on-the-user", recalled.on_the_user, 0.4),
        ("revisit", recalled.revisit, 0.3),
        ("journal", recalled.journal, 1),
    ):
        allowed = [m for m in _ranked(_note_of(vault, slug, name, recalled.problems), question) if _may_go(m, reach)]
        chosen += _fitting(recalled.take((m for m in allowed if not m.reported_on), left_of), int(room * share))
        room -= sum(len(text.encode()) for text in chosen)
        if reports := [m for m in allowed if m.reported_on]:
            standing = _reports(vault)
            reports = [m for m in reports if (m.session, m.body) in standing]
            _add_reports(recalled, reports, "\n".join((question, *chosen)), left_of, int(room * _SHARE_OF_REPORTS))
            room -= sum(len(text.encode()) for text in recalled.reported)
    return recalled


def reported_to_all(vault: Vault, question: str, *, reach: Reach, left_of: LeftOf, room_tokens: int) -> Recall:
    """What the user said after earlier verdicts, as the members have it."""
    reports = [report for report in _reports(vault).values() if _may_go(report, reach)]
    recalled = Recall()
    _add_reports(recalled, reports, question, left_of, int(room_tokens * _BYTES_PER_TOKEN * _SHARE_OF_REPORTS))
    return recalled


def is_in_a_journal(vault: Vault, names: Collection[str]) -> bool:
    """Whether any member still has an entry for the session of these names."""
    return any(_note_of(vault, slug, "journal", []).sessions & {*names} for slug in _slugs(vault, "journal"))


def borrowed(vault: Vault, recalled: Recall, prompt: str, reply: str) -> dict[str, tuple[str, ...]]:
    """The words of a reply that its model can only have had from memory, by the session that they came from.

    A word that was itself borrowed is put down to its first session too, so that no chain need ever be followed.
    """
    echoed = keys_of(reply) - keys_of(_MEMORY_IN_A_PROMPT.sub("", prompt)) if recalled.by_session else frozenset()
    found: defaultdict[str, set[str]] = defaultdict(set)
    for session, text in recalled.by_session.items():
        for word in (word for word in words_in(text) if word.key in echoed):
            lenders = {session}
            with suppress(Fault, Waiting, OSError):  # The reply is paid for, and must be recorded.
                lenders |= {name for name, words in origins_of(vault, session).borrowed.items() if word.key in words}
            for lender in lenders:
                found[lender].add(text[word.start : word.end])
    return {session: tuple(sorted(words)) for session, words in found.items()}


def _may_go(each: _Memory, reach: Reach) -> bool:
    """By its heading alone. An entry whose link no longer leads to a session cannot be checked, so it stays home."""
    section = each.section
    is_lost = not each.session and _LIKE_AN_ENTRY.match(section.heading)
    return not is_lost and (reach.local or (not section.local and section.is_open_to(reach.vendors)))


def _add_reports(recalled: Recall, reports: list[_Memory], subject: str, left_of: LeftOf, room: int) -> None:
    """The very latest, then those that bear on the `subject`, so that a stale fact comes with its correction."""
    newest = sorted(reports, key=lambda m: (m.reported_on, m.place), reverse=True)
    index = Index([("", m.body.partition(":")[2]) for m in newest])
    relevant = (n for line in subject.splitlines() for n in index.relevant(line)[:_REPORTS_PER_FACT])
    order = dict.fromkeys((*range(len(newest))[:_NEWEST_REPORTS], *relevant, *range(len(newest))))
    places = {m.text: number for number, m in enumerate(newest)}
    fitting = _fitting(recalled.take((newest[n] for n in order), left_of), room)
    recalled.reported.extend(sorted(fitting, key=lambda text: places.get(text, len(places))))


def _reports(vault: Vault) -> dict[tuple[str | None, str], _Memory]:
    """Every member gets the same lines, so deleting or editing one in any note counts for all."""
    notes = [_note_of(vault, slug, "on-the-user", []) for slug in _slugs(vault, "on-the-user")]
    held = [{(m.session, m.body): m for m in note.reports} for note in notes]
    copies = Counter(line for lines in held for line in lines)

    def was_deleted(line: tuple[str | None, str]) -> bool:
        return 1 < copies[line] < len(notes) and copies[line] < sum(line[0] in note.sessions for note in notes)

    return {line: m for lines in held for line, m in lines.items() if not was_deleted(line)}


def _slugs(vault: Vault, note: str) -> list[str]:
    return sorted(path.parent.name for path in vault.members.glob(f"*/{note}.md"))


def _note_of(vault: Vault, slug: str, name: str, problems: list[str]) -> "_MemoryNote":
    """One that cannot be read counts as empty, and is added to the `problems`."""
    path, text = f"{vault.folder}/members/{slug}/{name}.md".removeprefix("./"), ""
    try:
        text = _text(vault, slug, path)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        problems.append(f"{path}: {cannot_open(error)}")
    except Fault as fault:
        problems.append(f"{path}: {fault}")
    return _memory_note(vault, name, text)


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
    """Each part is parsed when it is first needed: after years of use, all of a note takes a while."""

    vault: Vault
    name: str
    text: str

    @property
    def standing(self) -> bool:
        """Whether its entries hold for any question."""
        return self.name == "on-the-user"

    @cached_property
    def memories(self) -> list[_Memory]:
        text = without_ticked(self.text) if self.name == "revisit" else self.text
        return sorted(_memories(self.vault, text, self.name), key=lambda m: m.section.date or "9999", reverse=True)

    @cached_property
    def reports(self) -> list[_Memory]:
        return [m for m in _memories(self.vault, self.text, self.name, holding=_SAID) if m.reported_on]

    @cached_property
    def sessions(self) -> frozenset[str | None]:
        """Those that it has an entry for."""
        return frozenset(section.session(self.vault) for section in memory.sections(self.text))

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
    return _MemoryNote(vault, name, as_shown(text))


def _memories(vault: Vault, text: str, name: str, holding: str = "") -> Iterator[_Memory]:
    for number, section in enumerate(memory.sections(text, holding)):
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
        raise Fault(
            _("It is over the limit of %(memory_bytes)s MB.", memory_bytes=MAX_MEMORY_BYTES >> 20),
            _("Move its old entries to another note."),
        )
    if time.time() - stat.st_ctime < _CLOCK_STEP_SECONDS:  # It could change again and keep this time stamp.
        return _read.__wrapped__(vault, slug, path, ())
    return _read(vault, slug, path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@lru_cache(maxsize=_CACHED_NOTES)
def _read(vault: Vault, slug: str, path: str, stamp: tuple[int, ...]) -> str:
    """The note as a whole is open to its member in any session. `recall` then judges each entry by who wrote it."""
    return privacy.Access(vault, privacy.MOST_GUARDED, member=slug).check(path, limit=MAX_MEMORY_BYTES).text
