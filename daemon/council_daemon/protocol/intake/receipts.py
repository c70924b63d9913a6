"""The receipts: which request has had which session, through renames, copies and edits."""

import datetime as dt
import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from council_daemon.protocol.intake.lines import Lines


@dataclass(frozen=True)
class Receipt:
    path: str
    hash: str
    session: str
    started: str
    """When, in ISO form. Empty for a copy of a request, which started nothing."""
    origin: str = ""
    unticked: bool = False
    """Send was last seen unticked, so the next tick is a new consent."""
    refused: str = ""
    """A changed question that was seen under the old tick. A stale copy from sync must not pass for its untick."""
    repeated: str = ""
    """The day on which the same question was sent again."""
    gone: bool = False
    words: str = ""
    """A hash of the question without its links and layout."""
    aliases: tuple[str, ...] = ()
    """The hashes that the question has had since its links were rewritten, or its text was reformatted."""
    line: str = ""
    """The key of a tagged line. Its note may hold several, so such a receipt is found only by its session."""


def question_hash(question: str) -> str:
    words = unicodedata.normalize("NFC", question).casefold().split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


class Receipts:
    def __init__(
        self,
        rows: Iterable[Receipt] = (),
        boxed: Iterable[str] = (),
        unboxed: Iterable[str] = (),
        lines: Lines | None = None,
    ) -> None:
        self.rows: list[Receipt] = []
        self.boxed = set(boxed)
        """Notes that have had a Send box. They need a tick, even if the box is missing for a moment."""
        self.unboxed = set(unboxed)
        """The hashes of drafts whose box was removed. They need a tick under any other name too."""
        self.lines = lines or Lines()
        self.knows_lines = lines is not None
        """If not, the ticked lines that the vault holds may be years old."""
        self.sent_lines: set[str] = set()
        """The hashes of the questions that lines have asked."""
        self.revision = 0
        self.moved: set[str] = set()
        """Sessions whose request was renamed, until someone has told them."""
        self._by_path: dict[str, int] = {}
        self._by_hash: dict[str, int] = {}
        self._by_session: dict[str, int] = {}
        self._by_alias: dict[str, str] = {}
        self._started: set[tuple[str, str]] = set()
        for row in rows:
            self.add(row)

    def add(self, row: Receipt) -> None:
        self.rows.append(row)
        if row.line:
            self.sent_lines.add(row.hash)
            if row.line not in self.lines.spent:
                self.lines = replace(self.lines, spent={**self.lines.spent, row.line: row.line})
        else:
            self._by_path[row.path] = self._by_hash[row.hash] = len(self.rows) - 1
        self._by_session.setdefault(row.session, len(self.rows) - 1)
        self._by_alias |= dict.fromkeys(row.aliases, row.hash)
        self._started.add((row.hash, row.started))
        self.revision += 1

    @property
    def sessions(self) -> int:
        return len(self._by_session)

    def restore(self, row: Receipt) -> None:
        """Add a session's receipt unless it is here, perhaps under the name its folder once had."""
        if not self.of(row.session) and (row.hash, row.started) not in self._started:
            self.add(row)
        elif row.words and (known := self.asking(row.hash)) and not known.words:
            self.learn(row.hash, words=row.words)

    def first_hash(self, hash: str) -> str:
        """The hash under which a question was sent, if this is a later one of the same question."""
        return hash if hash in self._by_hash else self._by_alias.get(hash, hash)

    def asking(self, hash: str) -> Receipt | None:
        """The latest receipt for a question."""
        return self.rows[self._by_hash[hash]] if hash in self._by_hash else None

    def worded_as(self, words: Container[str]) -> list[Receipt]:
        """The receipts whose questions have one of these hashes of their words, the latest first."""
        return [row for row in reversed(self.rows) if row.words in words and not row.line]

    def learn(self, hash: str, *, words: str = "", alias: str = "") -> None:
        """Add to what a question is known by."""
        for index, row in enumerate(self.rows):
            if row.hash == hash:
                aliases = (*row.aliases, alias) if alias else row.aliases
                self.rows[index] = replace(row, words=words or row.words, aliases=aliases)
        self._by_alias |= {alias: hash} if alias else {}
        self.revision += 1

    def at(self, path: str) -> Receipt | None:
        return self.rows[self._by_path[path]] if path in self._by_path else None

    def of(self, session: str) -> Receipt | None:
        return self.rows[self._by_session[session]] if session in self._by_session else None

    def observe(self, path: str, hash: str, send: bool | None, today: dt.date) -> None:
        """Keep up with a request note's box, renames and copies. `send` is None if it has no box."""
        if send is not None and path not in self.boxed:
            self.boxed.add(path)
            self.revision += 1
        if send is None and not self.at(path) and (path in self.boxed) != (hash in self.unboxed):
            self.boxed.add(path)
            self.unboxed.add(hash)
            self.revision += 1
        asked = self.asking(hash)
        if not self.at(path):
            if renamed := self._vanished_with(hash):
                self._move(renamed.path, path)
            elif asked:  # A copy. From now on its path is known, so typing over it starts nothing by itself.
                self.add(Receipt(path, hash, asked.session, "", unticked=True, words=asked.words))

        row = self.at(path)
        if row is None:
            return
        if send is False:
            refused = "" if row.refused == hash else row.refused
            self._amend(path, gone=False, unticked=True, repeated="", refused=refused)
        elif asked:
            repeated = today.isoformat() if send and row.unticked else row.repeated
            self._amend(path, gone=False, unticked=row.unticked and not send, repeated=repeated)
        elif not (send and row.unticked and hash != row.refused):  # That would be a new question, with a new tick.
            self._amend(path, gone=False, unticked=row.unticked and not send, refused=hash if send else row.refused)

    def keep_lines(self, lines: Lines) -> None:
        """Take the tagged lines as they now stand. A receipt follows its line into another note."""
        self.revision += lines != self.lines
        self.lines, holders = lines, defaultdict(list)
        for note, each in lines.by_note.items():
            for line in each.lines:
                holders[lines.first_key(line.key)].append(note)
        for index, row in enumerate(self.rows):
            if row.line and (notes := holders[lines.first_key(row.line)]) and row.path not in notes:
                self.rows[index] = replace(row, path=notes[0])
                self.moved.add(row.session)
                self.revision += 1

    def vanish(self, path: str) -> bool:
        """Note that a file is gone. Return whether that is news about a request that started a session."""
        row = self.at(path)
        if row is None and path in self.boxed:
            self.boxed.remove(path)
            self.revision += 1
        if row is None or row.gone:
            return False
        self._amend(path, gone=True)
        twin = self.rows[self._by_hash[row.hash]]
        if not (twin.started or twin.gone or twin.refused) and twin is self.at(twin.path):
            self._amend(twin.path, repeated="")  # Sync delivered the new name before it took the old one away.
            self._move(path, twin.path)
        return True

    def _vanished_with(self, hash: str) -> Receipt | None:
        gone = (row for row in self.rows if row.gone and row is self.at(row.path))
        return next((row for row in gone if hash in (row.hash, row.refused)), None)

    def _move(self, old: str, new: str) -> None:
        self.moved |= {row.session for row in self.rows if row.path == old}
        self.rows = [replace(row, path=new, gone=False) if row.path == old else row for row in self.rows]
        self._by_path[new] = max(self._by_path.pop(old), self._by_path.get(new, 0))
        self.boxed.discard(old)
        self.revision += 1

    def _amend(self, path: str, **changes: str | bool) -> None:
        index = self._by_path[path]
        amended = replace(self.rows[index], **changes)  # type: ignore[arg-type]
        self.revision += amended != self.rows[index]
        self.rows[index] = amended
