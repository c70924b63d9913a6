"""Members' memory notes: where a session's entry stands in one, and adding or removing it. No other byte changes.

An entry runs from its heading, `## DATE — [[…/sessions/ID/outcome|question]]`, to the next heading of level 1 or 2.
Fences are ignored on purpose: one that the user left open must not hide a local entry's mark, or keep it from `forget`.
"""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from filelock import FileLock, Timeout

from council_daemon import files, placeholders
from council_daemon.faults import Fault, not_waiting
from council_daemon.language import _
from council_daemon.obsidian.markdown import links, without_links
from council_daemon.obsidian.notes import Unreadable
from council_daemon.reports.memory import ForgottenNote
from council_daemon.reports.render import lay_out
from council_daemon.settings.places import state_dir
from council_daemon.vault.paths import Vault
from council_daemon.vault.reserved_names import refuse_users_own
from council_daemon.vault.session.session_folders import SESSION_ID, original_id

NOTES = ("journal", "on-the-user", "revisit")
FORGOTTEN = "Forgotten"

_LOCK_SECONDS = 30
_PROPERTIES = re.compile(r"\ufeff?(?:\s*+---+[ \t]*\r?\n(?:.*\n)*?---+[ \t]*(?:\r?\n|\Z))?")
# A formatter may demote an entry's heading. It must not then pass for a part of the entry above.
_HEADING = re.compile(r"(?:^|(?<=\A\ufeff))(?:##?[ \t]|#{3,6} \d{4}-\d\d-\d\d — \[)[^\r\n]*", re.MULTILINE)
_DATED = re.compile(r"#+\s+(\d{4}-\d\d-\d\d)[^\[]*")
_SESSION_FOLDER = re.compile(r"(?:.*/)?(?:sessions/(?:.+/)?([^/]+)|(\d{4}-\d\d-\d\d_[^/]+))/[^/]+")
_KEPT_TO = re.compile(r"\(kept to ([\w, -]+)\)[^\]]*$", re.IGNORECASE)
_LOCAL = re.compile(r"\(local\)[^\]]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Section:
    start: int
    end: int
    heading: str
    """Empty for what comes before the first heading."""
    date: str = ""
    target: str = ""
    question: str = ""

    @property
    def local(self) -> bool:
        return bool(_LOCAL.search(self.heading))

    def is_open_to(self, vendors: Collection[str]) -> bool:
        """An entry that is marked as kept to some vendors is closed to a session that has any other."""
        kept = _KEPT_TO.search(self.heading)
        return not kept or set(vendors) <= set(kept[1].lower().replace(",", " ").split())

    def session(self, vault: Vault) -> str | None:
        """The session whose entry this is. None for a section of the user's own."""
        if not self.target:
            return None
        if folder := _SESSION_FOLDER.fullmatch(self.target):
            return folder[1] or folder[2]
        # After a rename, Obsidian shortens a link to the bare name if that is unique.
        name = self.target.rpartition("/")[2].removesuffix(".md")
        of_that_day = (id for id in vault.session_ids() if id.startswith(f"{self.date}_"))
        ids = [id for id in of_that_day if os.path.lexists(vault.session_folders.of(id) / f"{name}.md")]
        return ids[0] if len(ids) == 1 else None


def sections(text: str, holding: str = "") -> list[Section]:
    """Everything after the properties, cut at each heading of level 1 or 2. Only the parts `holding` some words."""
    if holding not in text:
        return []
    properties = _PROPERTIES.match(text)
    body = properties.end() if properties else 0
    headings = [(body, ""), *((found.start(), found[0]) for found in _HEADING.finditer(text, body))]
    ends = [*(start for start, _ in headings[1:]), len(text)]
    parts = zip(headings, ends, strict=True)
    return [_section(start, end, heading) for (start, heading), end in parts if holding in text[start:end]]


def remember(vault: Vault, path: Path, session_id: str, entry: str, blank: str) -> bool:
    """Put a session's entry on top, unless it is there. A missing note starts as `blank`; a deleted member stays so."""
    entry, names = entry.strip(), _names(vault, session_id)
    new = _section(0, 0, entry.partition("\n")[0])

    def is_same(section: Section) -> bool:
        if session := section.session(vault):
            return session in names
        return bool(new.question) and (section.date, section.question) == (new.date, new.question)

    def insert(text: str) -> str:
        existing = sections(text)
        if any(map(is_same, existing)):
            return text
        newline = _newline(text)
        lines = entry.replace("\n", newline)
        if first := next((section for section in existing if section.heading.startswith("##")), None):
            return text[: first.start] + lines + newline * 2 + text[first.start :]
        # Below anything the user typed, which would otherwise become part of the entry.
        return text + (newline + lines + newline if text.endswith("\n") else newline * 2 + lines)

    with _one_writer():
        if not path.parent.is_dir():
            return False
        return files.create(path, insert(blank), within=vault.council) or _edit(vault, path, insert)


def annotate(vault: Vault, path: Path, session_id: str, line: str) -> bool:
    """Add a line at the end of a session's entry, unless it is there or the entry is gone."""
    line, names = line.strip(), _names(vault, session_id)

    def append(text: str) -> str:
        entry = next((section for section in sections(text) if section.session(vault) in names), None)
        if entry is None:
            return text
        written = text[entry.start : entry.end]
        if without_links(line) in (without_links(other.strip()) for other in written.split("\n")):
            return text
        end = entry.start + len(written.rstrip())
        end += len(text[end : entry.end]) - len(text[end : entry.end].lstrip(" \t"))
        return text[:end] + _newline(text) + line + text[end:]

    placeholders.require(path)
    with _one_writer():
        return path.is_file() and _edit(vault, path, append)


def has_entry(vault: Vault, path: Path, session_id: str) -> bool:
    placeholders.require(path)
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    names = _names(vault, session_id)
    return any(section.session(vault) in names for section in sections(text))


def forget(vault: Vault, session_id: str) -> list[Path]:
    """Remove a session's entries from every memory note, and from sync's copies of them. Return those that changed."""
    names = _names(vault, session_id)

    def remove(text: str) -> str:
        for section in reversed(sections(text)):
            if section.session(vault) in names:
                before, after = text[: section.start], text[section.end :]
                if not after:  # The gap that came with the entry goes with it.
                    gap = r"(?<=\n)\r?\n\Z" if text.endswith("\n") else r"(?:\r?\n){1,2}\Z"
                    before = re.sub(gap, "", before)
                text = before + after
        return text

    changed, faults = [], []
    with _one_writer():
        for path in sorted(placeholders.glob(vault.members, "*/*.md")):
            try:
                with not_waiting():
                    if path.name.lower().startswith(NOTES) and _edit(vault, path, remove):
                        changed.append(path)
            except Fault as fault:  # One bad note must not keep the entry in all the others.
                faults.append(fault)
    if faults:
        causes = " ".join(fault.cause for fault in faults)
        raise Fault(
            _("%(causes)s The other notes no longer hold the session.", causes=causes),
            _("%(remedy)s Then forget it again.", remedy=faults[0].remedy),
        )
    return changed


def forgotten(vault: Vault) -> frozenset[str]:
    """The sessions that `Forgotten.md` lists, or a copy of it that sync has made."""
    names: set[str] = set()
    for path in placeholders.glob(vault.council, f"{FORGOTTEN}*.md"):
        placeholders.require(path)
        names.update(SESSION_ID.findall(path.read_text(encoding="utf-8", errors="replace").replace("\\", "")))
    return frozenset(names)


def list_as_forgotten(vault: Vault, name: str) -> None:
    """A session's own notes stay, so without this list a link or a following session would bring its words back."""
    path, line = vault.council / f"{FORGOTTEN}.md", f"- `{name}`\n"
    with _one_writer():
        refuse_users_own(path, "council-forgotten")
        files.create(path, lay_out(ForgottenNote()) + "\n", within=vault.council)
        _edit(vault, path, lambda text: text if line.strip() in text else text.removesuffix("\n") + f"\n{line}")


def _names(vault: Vault, session_id: str) -> set[str]:
    """An entry names its session as it was called then, unless Obsidian has rewritten the link."""
    folder = vault.session_folders.find(session_id)
    return {session_id, folder.name, original_id(folder)} - {""}


def _section(start: int, end: int, heading: str) -> Section:
    dated = _DATED.match(heading)
    if not dated or not (link := links.LINK.match(heading, dated.end())):
        return Section(start, end, heading)
    return Section(start, end, heading, dated[1], _target_of(link[0]), without_links(link[0]))


@lru_cache(maxsize=4096)
def _target_of(link: str) -> str:
    """Every note of every member has the same link to a session."""
    return next((found.target for found in links.find(link)), "")


def _newline(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _edit(vault: Vault, path: Path, change: Callable[[str], str]) -> bool:
    try:
        return files.edit(path, lambda content: change(content.decode()).encode(), within=vault.council)
    except UnicodeDecodeError:
        raise Unreadable(
            _("%(path)s is not saved as UTF-8.", path=vault.relative(path)), _("Save it again with the UTF-8 encoding.")
        ) from None


@contextmanager
def _one_writer() -> Iterator[None]:
    """Lock the memory notes, since the daemon and a command may edit them at the same moment."""
    files.make_folder(state_dir())
    try:
        with FileLock(state_dir() / "memory.lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise Fault(
            _("Another council-daemon process keeps the members' memory locked."), _("Stop it, and retry.")
        ) from None
