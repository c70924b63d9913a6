"""Words in any script, as a name that every file system and link can hold."""

import re
import unicodedata
from collections.abc import Collection

from anyascii import anyascii

_CHINESE_OR_KATAKANA = re.compile(r"([々\u3400-\u4dbf\u4e00-\u9fff]+|[ァ-ヺー]+)")
_HIRAGANA = re.compile("[ぁ-ゖ]+")


def slug_of(text: str, limit: int, *, whole_words: bool = True) -> str:
    """Such as `umzug-nach-koln`: small ASCII letters, digits and hyphens, in at most `limit` characters."""
    return _joined(_ascii_words(text), limit, whole_words=whole_words)


def readable_slug(text: str, limit: int, *, without: Collection[str] = ()) -> str:
    """The same, but Chinese and Japanese keep their script, since nobody could read them spelt sign by sign.

    Hiragana is mostly grammar, and is left out. A word such as サービス is spelt all the same: macOS and sync
    may store its ビ as two characters, which would make it another name.
    """
    words: list[str] = []
    for run in _CHINESE_OR_KATAKANA.split(_HIRAGANA.sub(" ", unicodedata.normalize("NFKC", text))):
        is_kept = _CHINESE_OR_KATAKANA.match(run) and unicodedata.is_normalized("NFD", run)
        words += [run] if is_kept else _ascii_words(run)
    return _joined([word for word in words if word not in without], limit, whole_words=True)


def _ascii_words(text: str) -> list[str]:
    spelt = "".join(map(_spelt, unicodedata.normalize("NFKC", re.sub(r"(?<=\d),(?=\d)", "", text))))
    return re.findall("[a-z0-9]+", spelt.lower())


def _joined(words: list[str], limit: int, *, whole_words: bool) -> str:
    slug = "-".join(words)
    if whole_words and len(slug) > limit:
        slug = slug[: limit + 1].rsplit("-", 1)[0]
    return slug[:limit].rstrip("-")


def _spelt(character: str) -> str:
    if character.isascii():
        return character
    if unicodedata.category(character) == "So":  # An emoji would be spelt out.
        return " "
    letters = anyascii(character).replace("'", "")
    return f"{letters} " if "\u3400" <= character <= "\u9fff" else letters  # Each of these is a syllable.
