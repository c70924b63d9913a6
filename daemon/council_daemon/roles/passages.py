"""A text that is too long for a model, shortened to the passages that bear on the question."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

GAP = "[…]"

_PASSAGES_IN_THE_ROOM = 6
_LONGEST_PASSAGE = 1200
_STEM = re.compile(r"(?=([\u0e01-\u0e5b\u3040-\u9fff]{2}))|\b(\w{3,5})")
"""The first letters of a word stand for all its forms. Where a script has no spaces, each two characters do."""
_BREAKS = (r"\n(?=#+ |\[Page )", r"\n\s*\n", r"\n", r"(?<=[.!?])\s+|(?<=[。！？])", r"\s")
_TITLE = re.compile(r"^#+ +(.+)|^\[(Page \d+)\]", re.MULTILINE)


@dataclass(frozen=True)
class Shortened:
    text: str
    percent_kept: int
    left_out: tuple[str, ...]
    """The headings and pages of which nothing is left."""


@lru_cache(maxsize=64)
def shortened(text: str, question: str, room: int) -> Shortened:
    """At most `room` characters, in their own order. The opening stays, since it says what the text is."""
    passages = _cut(text, min(_LONGEST_PASSAGE, max(100, room // _PASSAGES_IN_THE_ROOM)))
    kept: set[int] = set()
    for number in _best_first(passages, question):
        if (size := len(passages[number]) + len(GAP) + 2) <= room:
            kept.add(number)
            room -= size
    pieces = [passage if number in kept else GAP for number, passage in enumerate(passages)]
    joined = "\n".join(piece for piece, last in zip(pieces, ["", *pieces], strict=False) if not piece == last == GAP)
    percent = 100 * sum(len(passages[number]) for number in kept) // len(text)
    return Shortened(joined, percent, _titles_left_out(passages, kept))


def _cut(text: str, size: int, breaks: tuple[str, ...] = _BREAKS) -> list[str]:
    """Passages of up to `size` characters, cut at the largest breaks that will do."""
    if len(text) <= size:
        return [text]
    if not breaks:
        return [text[start : start + size] for start in range(0, len(text), size)]
    passages: list[str] = []
    for piece in filter(str.strip, re.split(breaks[0], text)):
        if passages and len(passages[-1]) + len(piece) < size and not _TITLE.match(piece):
            passages[-1] += ("\n" if "\\n" in breaks[0] else " ") + piece
        else:
            passages += _cut(piece, size, breaks[1:])
    return passages


def _best_first(passages: list[str], question: str) -> list[int]:
    """A word of the question counts for more, the fewer passages have it. Some of that goes to the next passage."""
    wanted = _stems(question)
    shared = [_stems(passage) & wanted for passage in passages]
    spread = Counter(stem for stems in shared for stem in stems)
    own = [sum(math.log(len(passages) / spread[stem]) for stem in sorted(stems)) for stems in shared]
    scores = [score + before / 4 for score, before in zip(own, [0, *own], strict=False)]
    return [0, *sorted(range(1, len(passages)), key=lambda number: -scores[number])]


def _stems(text: str) -> set[str]:
    return {pair or stem for pair, stem in _STEM.findall(text.casefold())}


def _titles_left_out(passages: list[str], kept: set[int]) -> tuple[str, ...]:
    is_kept: dict[str, bool] = {}
    title = ""
    for number, passage in enumerate(passages):
        if found := _TITLE.match(passage):
            title = found[1] or found[2]
        is_kept[title] = is_kept.get(title, False) or number in kept
    return tuple(title for title, some in is_kept.items() if title and not some)
