"""Words in any script, as a name that every file system and link can hold."""

import re
import unicodedata
from collections.abc import Collection

from anyascii import anyascii


def slug_of(text: str, limit: int, *, without: Collection[str] = (), whole_words: bool = True) -> str:
    """Such as `umzug-nach-koln`: small ASCII letters, digits and hyphens, in at most `limit` characters."""
    spelt = "".join(map(_spelt, unicodedata.normalize("NFKC", re.sub(r"(?<=\d),(?=\d)", "", text))))
    slug = "-".join(word for word in re.findall("[a-z0-9]+", spelt.lower()) if word not in without)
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
