"""The file in which a vault's notes can be looked up by word, link and tag. It is only a cache.

A note's words are stored in alphabetical order, so that no sentence can be read back from it.
"""

import posixpath
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from council_daemon import files

_FORMAT = 2
_TABLES = f"""
    PRAGMA journal_mode = WAL;  -- A search does not wait for the process that writes.
    CREATE TABLE notes (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, modified REAL);
    CREATE TABLE links (note INTEGER, name TEXT, target TEXT);
    CREATE TABLE tags (note INTEGER, tag TEXT);
    CREATE TABLE complete (yes UNIQUE);
    CREATE INDEX links_by_note ON links (note);
    CREATE INDEX links_by_name ON links (name);
    CREATE INDEX tags_by_note ON tags (note);
    CREATE INDEX tags_by_tag ON tags (tag);
    CREATE VIRTUAL TABLE words USING fts5(title, body, tokenize='porter ascii');
    PRAGMA user_version = {_FORMAT};
"""


@dataclass(frozen=True)
class Entry:
    """What is kept of one note."""

    path: str
    stamp: str
    """Changes whenever the file does."""
    modified: float
    title: Sequence[str]
    """The words of its name, aliases and tags."""
    body: Sequence[str]
    links: Collection[str]
    """Their targets, folded, and without `.md`."""
    tags: Collection[str]


def create(file: Path) -> None:
    """An empty index that only its owner can read, in place of whatever was there."""
    remove(file)
    files.make_folder(file.parent, mode=0o700)
    files.replace(file, b"", within=file.parent, mode=0o600)  # SQLite gives its side files the same mode.
    with closing(sqlite3.connect(file)) as database:
        database.executescript(_TABLES)


def remove(file: Path) -> None:
    for ending in ("", "-wal", "-shm") if file.parent.is_dir() else ():
        files.remove(file.with_name(file.name + ending))


@contextmanager
def opened(file: Path) -> Iterator["NoteIndex"]:
    """Raises `sqlite3.Error`, now or later, if the index is missing, damaged or of another release."""
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", timeout=30, uri=True)) as database:
        if database.execute("PRAGMA user_version").fetchone() != (_FORMAT,):
            raise sqlite3.DatabaseError("The index has another format.")
        database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;")
        yield NoteIndex(database)


class NoteIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    # Writing

    def stamps(self, place: str, limit: int = -1) -> dict[str, str]:
        """The stamp of the note at a vault path, or of each note below it. The empty path is the whole vault."""
        where = "WHERE path = :place OR path BETWEEN :place || '/' AND :place || '/' || char(0x10ffff)" * bool(place)
        query = f"SELECT path, stamp FROM notes {where} LIMIT :limit"
        return dict(self._database.execute(query, {"place": place, "limit": limit}))

    def change(self, gone: Iterable[str], entries: Sequence[Entry] = ()) -> None:
        run, run_each = self._database.execute, self._database.executemany
        with self._database:
            for path in (*gone, *(entry.path for entry in entries)):
                for id in run("SELECT id FROM notes WHERE path = ?", (path,)).fetchall():
                    for table, key in (("notes", "id"), ("links", "note"), ("tags", "note"), ("words", "rowid")):
                        run(f"DELETE FROM {table} WHERE {key} = ?", id)
            for entry in entries:
                id = run(
                    "INSERT INTO notes VALUES (NULL, ?, ?, ?)", (entry.path, entry.stamp, entry.modified)
                ).lastrowid
                title, body = " ".join(sorted(entry.title)), " ".join(sorted(entry.body))
                run("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", (id, title, body))
                run_each("INSERT INTO links VALUES (?, ?, ?)", [(id, posixpath.basename(to), to) for to in entry.links])
                run_each("INSERT INTO tags VALUES (?, ?)", [(id, tag) for tag in entry.tags])

    def scrub(self) -> None:
        """Erase from the file the words that were removed. Until now they were only marked as gone."""
        with self._database:
            self._database.execute("INSERT INTO words (words) VALUES ('optimize')")
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def mark_complete(self) -> None:
        with self._database:
            self._database.execute("INSERT OR IGNORE INTO complete VALUES (1)")

    # Searching. A term is a query in SQLite's full-text syntax.

    @property
    def is_complete(self) -> bool:
        """Whether the whole vault has been through it once."""
        return bool(self._column("SELECT yes FROM complete"))

    @property
    def size(self) -> int:
        return int(self._column("SELECT count(*) FROM notes")[0])

    def count(self, term: str, limit: int) -> int:
        return int(self._column("SELECT count(*) FROM (SELECT 1 FROM words(?) LIMIT ?)", term, limit)[0])

    def best(self, terms: Iterable[str], limit: int) -> dict[str, float]:
        """The paths of the notes that match the terms best, with scores above zero."""
        ranked = "SELECT rowid, -bm25(words, 3, 1) AS score FROM words(?) ORDER BY score DESC LIMIT ?"
        query = f"SELECT path, score FROM ({ranked}) AS ranked JOIN notes ON id = ranked.rowid"
        return dict(self._database.execute(query, (" OR ".join(terms), limit)))

    @contextmanager
    def narrowed(self, paths: Collection[str]) -> Iterator["NoteIndex"]:
        """An index in memory with only these notes' words. Asking it about each term is much faster."""
        marks = ", ".join("?" * len(paths))
        query = f"SELECT id, path, title, body FROM notes JOIN words ON words.rowid = id WHERE path IN ({marks})"
        with closing(sqlite3.connect(":memory:")) as few:
            few.executescript(_TABLES)
            for id, path, title, body in self._database.execute(query, list(paths)):
                few.execute("INSERT INTO notes (id, path) VALUES (?, ?)", (id, path))
                few.execute("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", (id, title, body))
            few.commit()
            yield NoteIndex(few)

    def matching(self, term: str, *, in_title: bool = False) -> list[str]:
        query = "SELECT path FROM notes WHERE id IN (SELECT rowid FROM words(?))"
        return self._column(query, f"title: ({term})" if in_title else term)

    def linking_to(self, target: str, limit: int) -> list[str]:
        """The newest notes with a link that fits the target, which is a whole path spelled as in `Entry.links`."""
        fits = "name = ?1 AND substr('/' || ?2, -length(target) - 1) = '/' || target"
        query = f"SELECT path FROM notes WHERE id IN (SELECT note FROM links WHERE {fits}) ORDER BY modified DESC"
        return self._column(f"{query} LIMIT ?3", posixpath.basename(target), target, limit)

    def tagged(self, tag: str, limit: int) -> list[str]:
        return self._column("SELECT path FROM tags JOIN notes ON id = note WHERE tag = ? LIMIT ?", tag, limit)

    def _column(self, query: str, *arguments: object) -> list[str]:
        return [value for (value,) in self._database.execute(query, arguments)]
