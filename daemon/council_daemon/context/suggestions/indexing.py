"""Bringing the index of notes up to date. Run as a program, it does one `Update`, pickled on its standard input."""

import os
import pickle
import re
import sqlite3
import stat
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath

from council_daemon.context import privacy
from council_daemon.context.places import refuse_by_place
from council_daemon.context.search import words
from council_daemon.context.suggestions import note_index
from council_daemon.context.suggestions.note_index import Entry, NoteIndex
from council_daemon.faults import Fault, Waiting
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.markdown import links
from council_daemon.obsidian.markdown.tags import tags_of
from council_daemon.obsidian.notes import Note
from council_daemon.settings import Settings
from council_daemon.vault.intake.scan import Scan
from council_daemon.vault.paths import Vault

WHOLE_VAULT = ""

_BATCH = 2000
_LONGEST_TEXT = 200_000
"""Of a longer note, only this many characters are indexed."""
_NOT_UTF8 = re.compile(r"[\ud800-\udfff]")
"""In a file's name. No link can lead to such a file."""
_NO_WORDS = re.compile(r"(?:https?://|data:)[^\s)]++")
"""Web addresses, and pasted pictures."""


@dataclass(frozen=True)
class Update:
    file: Path
    vault: Vault
    settings: Settings
    places: Collection[str]
    """The vault paths of the notes and folders that may have changed."""

    def run(self, most: int | None = None, wanted: Callable[[], bool] = lambda: True) -> bool:
        """Return False, with the work undone, if it concerns more than `most` notes. A damaged index is made anew."""
        try:
            with note_index.opened(self.file) as index:
                return (self if index.is_complete else self._whole)._apply(index, most, wanted)
        except sqlite3.Error:
            note_index.create(self.file)
        with note_index.opened(self.file) as index:
            return self._whole._apply(index, most, wanted)

    @property
    def _whole(self) -> "Update":
        return replace(self, places=[WHOLE_VAULT])

    def _apply(self, index: NoteIndex, most: int | None, wanted: Callable[[], bool]) -> bool:
        limit = None if most is None else most + 1
        found, known = dict(islice(self._notes(), limit)), dict[str, str]()
        for place in islice(self.places, limit):
            known |= {} if _NOT_UTF8.search(place) else index.stamps(place, limit or -1)
        if most is not None and max(len(found), len(known), len(self.places)) > most:
            return False

        withdrawn = known.keys() - found.keys()
        index.change(withdrawn)
        stale = [path for path, status in found.items() if known.get(path) != _stamp(status)]
        stale.sort(key=lambda path: -found[path].st_mtime)  # While the first index is built, the newest help most.
        access = privacy.Access(self.vault, privacy.MOST_GUARDED, self.settings)
        for start in range(0, len(stale), _BATCH):
            entries = {path: _entry(access, path, found[path]) for path in stale[start : start + _BATCH]}
            if not wanted():
                return False
            refused = {path for path, entry in entries.items() if entry is None and path in known}
            index.change(refused, [entry for entry in entries.values() if entry])
            withdrawn |= refused
        if withdrawn or WHOLE_VAULT in self.places:
            index.scrub()
        if WHOLE_VAULT in self.places:
            index.mark_complete()
        return True

    def _notes(self) -> Iterator[tuple[str, os.stat_result]]:
        """The notes at the places, apart from templates, symbolic links and what lies in a closed folder."""
        scan, root = Scan(self.vault), self.vault.root
        templates = scan.template_folders()

        def is_open(folder: str) -> bool:
            note = f"{folder}/note.md".lstrip("/")
            try:
                refuse_by_place(self.vault, note, self.settings.exclude)
            except Fault:
                return False
            return not scan.is_off_limits(root / note, templates) and not is_the_councils(self.vault, note)

        paths = [place for place in self.places if is_open(place.rpartition("/")[0])]
        while paths:
            path = paths.pop()
            try:
                status = (root / path).lstat()
                if stat.S_ISDIR(status.st_mode) and is_open(path):
                    names = os.listdir(root / path)  # noqa: PTH208  Paths would cost more than the listing.
                    paths += [f"{path}/{name}".lstrip("/") for name in names if name[0] != "."]
                elif stat.S_ISREG(status.st_mode) and path.lower().endswith(".md") and not _NOT_UTF8.search(path):
                    yield path, status
            except OSError:
                continue


def is_the_councils(vault: Vault, path: str) -> bool:
    """Whether a path lies where the council keeps its files. Its folder may be the whole vault."""
    places = (vault.sessions, vault.members, vault.decisions) if vault.council == vault.root else (vault.council,)
    return any(f"{path}/".startswith(f"{vault.relative(place)}/") for place in places)


def own_note(access: privacy.Access, path: str) -> Note | None:
    """The note without its comments, if it may be read and is the user's own: no request, record or conflict copy."""
    try:
        note = access.check(path).note
        if note is None or "council-" in note.type or notes.is_conflict_copy(Path(path)):
            return None
        return replace(note, body=markdown.without_comments(note.body))
    except (Fault, Waiting):
        return None


def link_target(path: str) -> str:
    """A link's target or a note's path, as the index spells both."""
    return re.sub(r"^(?:\.{0,2}/)+", "", links.folded(path)).removesuffix(".md")


def _entry(access: privacy.Access, path: str, status: os.stat_result) -> Entry | None:
    note = own_note(access, path)
    if note is None:
        return None
    tags = tags_of(note.text("tags"), note.body)
    properties = [value for name in note.properties.keys() - {"aliases", "tags"} for value in note.values(name)]
    text = "\n\n".join((*properties, note.body[:_LONGEST_TEXT]))
    return Entry(
        path=path,
        stamp=_stamp(status),
        modified=status.st_mtime,
        title=list(words(" ".join((PurePosixPath(path).stem, note.text("aliases"), *tags)))),
        body=list(words(_NO_WORDS.sub(" ", text))),
        links={link_target(link.target) for link in links.find(text) if link.target},
        tags=tags,
    )


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


if __name__ == "__main__":
    daemon = os.getppid()
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        pickle.load(sys.stdin.buffer).run(wanted=lambda: os.getppid() == daemon)  # A killed daemon leaves no writer.
    except (Fault, sqlite3.Error) as error:
        sys.exit(str(error))
