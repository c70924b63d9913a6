"""The words by which a text can be recognised in another: its names, figures and all else that is not small talk."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from council_daemon.context.search import is_common

_UNSPACED = r"\u0e01-\u0e5b\u30a1-\u30fa\u30fc\u3400-\u9fff"
_WORD = re.compile(
    rf"""
      (?P<unspaced> [{_UNSPACED}]++ )
    | (?P<figure> \d{{1,3}} (?:[.,'’ \u00a0\u202f]\d{{3}}(?!\d))++ | \d++ (?:[.,]\d++)? )
      (?P<thousands>[kK])? (?![a-zA-Z_])
    | (?: [^\W{_UNSPACED}\u3040-\u309f] | [\u0300-\u036f\u0900-\u0dff] )++
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    key: str
    """The same in any letter case, with or without accents, and for 120,000, 120.000 and 120k."""


def words_in(text: str) -> Iterator[Word]:
    """In order. Where a script has no spaces, each two characters count as a word."""
    for found in _WORD.finditer(text):
        if found["unspaced"]:
            starts = range(found.start(), found.end() - 1)
            words = [Word(start, start + 2, text[start : start + 2]) for start in starts]
        elif found["figure"]:
            words = [Word(*found.span(), re.sub(r"\D", "", found["figure"]) + "000" * bool(found["thousands"]))]
        else:
            words = [Word(*found.span(), _key(found[0]))]
        yield from (word for word in words if len(word.key) > 1 and not is_common(word.key))


@lru_cache(maxsize=256)
def keys_of(text: str) -> frozenset[str]:
    return frozenset(word.key for word in words_in(text))


def _key(word: str) -> str:
    word = word.strip("_").casefold()
    return word if word.isascii() else re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))
