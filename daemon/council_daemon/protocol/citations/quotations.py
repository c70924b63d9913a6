"""Whether a quotation is in a text: the same words and numbers in the same order, however they are typeset."""

import re
import unicodedata

from council_daemon.obsidian.markdown.links import ADDRESS, TARGET

_OMISSION = re.compile(r"\[?(?:…|\. ?\. ?\.)\]?|\[sic\]")
_TYPESETTING = re.compile(
    rf"""
      ^[ \t>]++                                   # A block quote's margin.
    | {ADDRESS} | {TARGET}                        # Where a link leads.
    | (?<!\d)[*`\[\]\\] | [*`\[\]\\](?!\d)        # Emphasis. 2*3 is not 23.
    | (?<=[^\W\d])-(?:[ \t]*+\r?\n[ \t]*+)?(?=[^\W\d])   # A hyphen, which a line wrap may have added.
    | [\u00ad\u200b-\u200f\u2060\ufeff\ufe0f]
    | (?<=i)\u0307                                # The dot of İ.
    | (?<=n)'(?=t\b)                              # "I can" is not part of "I can't".
    """,
    re.VERBOSE | re.MULTILINE,
)
_SAME = str.maketrans({"ı": "i", "’": "'", "‘": "'", "ʼ": "'", "−": "-", "–": "-", "‐": "-", "٫": ".", "٬": ","})
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_NUMERALS = "〇零一二三四五六七八九十百千万萬億亿"
_WORD = re.compile(
    rf"""
    (?P<whole>
        (?:(?<![\da-z%])-[$€£¥]?)? (?:(?<![\w.])\.)?       # A number is one word: sign, groups, decimals and scale.
        (?:\d{{1,3}}(?:[ ]\d{{3}}(?!\d))++|\d++) (?:[.,:/⁄']\d++)*+ [a-z{_NUMERALS}]*+
      | [{_NUMERALS}]++
      | [^\W\d_{_UNSPACED}]++
    ) | \S
    """,
    re.VERBOSE,
)
_MEANINGFUL = ("L", "M", "Sc")
"""Of the other characters: letters of scripts without spaces, vowel marks, and currency signs."""


class Wording:
    """A text, made ready to be searched for many quotations."""

    def __init__(self, text: str) -> None:
        self._words = _spaced(words(text))

    def holds(self, quote: str) -> bool:
        """An ellipsis in the quotation stands for anything left out."""
        parts = [_spaced(part) for part in map(words, _OMISSION.split(quote)) if part]
        position = 0
        for part in parts:
            if (start := self._words.find(part, position)) < 0:
                return False
            position = start + len(part) - 1
        return bool(parts)


def words(text: str) -> list[str]:
    """What a text says, without case, markup or punctuation. In a script without spaces each letter is a word."""
    text = re.sub(r"(?<=\d)(?=[²³¹⁰-⁹¼-¾⅐-⅞])", " ", text)  # Or 10² would be normalised to 102.
    text = _TYPESETTING.sub("", unicodedata.normalize("NFKC", text).casefold().translate(_SAME))
    return [
        found[0].replace(" ", ",")  # 120 000 is 120,000.
        for found in _WORD.finditer(" ".join(text.split()))
        if found["whole"] or found[0] in "%<>≤≥" or unicodedata.category(found[0]).startswith(_MEANINGFUL)
    ]


def _spaced(sequence: list[str]) -> str:
    """With a space on both sides of each word, a search finds whole words only."""
    return f" {' '.join(sequence)} "
