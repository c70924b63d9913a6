"""Which texts bear on a question. SQLite's full-text search ranks them; this module decides what a word is."""

import re
import sqlite3
import unicodedata
import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib import resources

from council_daemon.language import ENGLISH, locale_of
from council_daemon.language.choosing import language_of

_MAX_TERMS = 80
_TERMS_PER_MATCH = 12
"""A long question shares a word with anything, so it must share more."""
_STEM_LENGTH = 5

_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]")
_HAN, _KATAKANA, _THAI, _HANGUL = r"\u3400-\u9fff", r"\u30a1-\u30fa\u30fc", r"\u0e01-\u0e5b", r"\uac00-\ud7af"
_WORD = re.compile(
    rf"([{_HAN}]+)|([{_KATAKANA}{_THAI}]+)|([{_HANGUL}]{{1,2}})[{_HANGUL}]*"
    rf"|((?:[^\W\d_\u3040-\u30ff{_HAN}{_THAI}{_HANGUL}]|[\u0900-\u0963\u0981-\u0dff]){{2,}})"
)
_ENDINGS = re.compile(r"['’](?<=\w.)(?<!\b[cdjlmnst].)[a-z]+")
"""After an apostrophe, as in English and Turkish. In French the word itself stands there."""
_ARABIC_AFFIXES = re.compile(r"^(?:[وبفك]?ال|لل)(?=...)|(?<=...)(?:ات|ها|نا|تي|ي|ة|ه)$")


class Index:
    """Texts, each under a title. A word in the title counts double."""

    def __init__(self, texts: Sequence[tuple[str, str]]) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        weakref.finalize(self, self._database.close)
        self._database.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(title, body, content='', tokenize='porter ascii')"
        )
        rows = ((number, " ".join(words(title)), " ".join(words(body))) for number, (title, body) in enumerate(texts))
        with self._database:
            self._database.executemany("INSERT INTO texts(rowid, title, body) VALUES (?, ?, ?)", rows)

    def relevant(self, question: str) -> list[int]:
        """The positions of the texts that bear on the question, best first. The earlier of two equals wins."""
        wanted = terms(question)
        scores: dict[int, float] = defaultdict(float)
        matches: dict[int, int] = defaultdict(int)
        query = "SELECT rowid, bm25(texts, 3, 1), bm25(texts, 1, 0) < 0 FROM texts WHERE texts MATCH ?"
        for term in wanted.values():
            for number, score, in_title in self._database.execute(query, (term,)):
                scores[number] += score
                matches[number] += 1 + in_title
        needed = matches_needed(len(wanted))
        return sorted((number for number in scores if matches[number] >= needed), key=lambda n: (scores[n], n))


@lru_cache(maxsize=16)
def terms(question: str, keywords: str = "") -> Mapping[str, str]:
    """The keywords and the question's telling words, each with the query that finds it in SQLite's full-text syntax."""
    asked, given = list(words(question)), list(words(keywords))
    telling = [word for word in dict.fromkeys(given + asked) if word not in _common_words()][:_MAX_TERMS]
    language = language_of(question) or language_of(f"{question} {keywords}")
    if language == ENGLISH:  # SQLite stems it, in the notes as in the query.
        return {word: f'"{word}"' for word in telling}
    typed = as_typed(f"{keywords} {question}")
    stems = {word: _stem(typed.get(word, word), language) or word for word in telling}
    return {word: f'"{word}" OR "{stem}"{"*" * (len(stem) > 3)}' for word, stem in stems.items()}


def _stem(word: str, language: str) -> str:
    """How a word's forms begin, as do the compounds that it opens. With no stemmer, its first letters stand in."""
    import snowballstemmer  # All its stemmers, 3 MB, which English does without.

    name = (locale_of(language).english_name or "").lower() if language else ""
    if name not in snowballstemmer.algorithms():
        return "".join(words(word))[: max(_STEM_LENGTH, len(word) * 2 // 3)]
    return "".join(words(snowballstemmer.stemmer(name).stemWord(word.lower())))


def matches_needed(term_count: int) -> int:
    return min(3, 1 + term_count // _TERMS_PER_MATCH)


def as_typed(text: str) -> dict[str, str]:
    """How a text spells each of its words, which `words` gives without accents or capitals."""
    typed = re.findall(r"\w+", unicodedata.normalize("NFC", text))
    return {found[0]: each for each in reversed(typed) if len(found := list(words(each))) == 1}


def words(text: str) -> Iterator[str]:
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).replace("ı", "i")
    text = _ENDINGS.sub("", re.sub(r"e-(?<!\we-)", "e", text))
    if text.isascii():  # The same words, several times as fast.
        yield from re.findall(r"[a-z]{2,}", text)
        return
    for han, unspaced, hangul, word in _WORD.findall(text):
        if run := han or unspaced:  # These scripts put no spaces between words, so overlapping pieces stand in.
            size = 2 if han else 3
            yield from (run[start : start + size] for start in range(max(1, len(run) - size + 1)))
        else:
            yield hangul or (word if word.isascii() else _ARABIC_AFFIXES.sub("", word))


def is_common(word: str) -> bool:
    """Whether a word, as `words` gives it, says nothing of a text's subject."""
    return word in _common_words()


@cache
def _common_words() -> frozenset[str]:
    lines = resources.files(__package__).joinpath("common-words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in words(line))
