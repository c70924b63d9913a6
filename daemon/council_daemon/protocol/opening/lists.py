"""A list typed on one line, whose items may hold commas of their own."""

import re

_KEPT_WHOLE = (
    r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|\"[^\"]*\"|[“„«「][^“”„«»「」]*[”“»」]"
    r"|(?<!\w)['‘][^'‘’]*['’](?!\w)"
    r"|\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?, (?:19|20)\d\d\b"  # March 3, 2027
)
_SEMICOLON = "[;；؛\n]"
_COMMA = r"[、،]|(?<!\d)[,，]|,(?!\d)|，(?!\d{3}(?!\d))"
_OR = {"es": "o", "it": "o", "fr": "ou"}
"""Elsewhere "o" may be an article, and in French "or" is gold."""
_OR_SO = "more|less|so|later|sooner|earlier|above|below|better|two|mehr|weniger|später|plus|moins|más|mais|menos"
"""What follows an "or" that stays inside an option: "Sell for 900 or more"."""
_TWO_NAMES = re.compile(r"\b[a-z]+ [A-Z]\w+ (?:or|ou|o) [A-Z]\w+$")
"""The end of "Move to Berlin or Munich"."""


def items_of(typed: str) -> list[str]:
    """Split at semicolons if there are any, or else at the commas that are not inside a number or brackets."""
    for separator in (_SEMICOLON, _COMMA):
        if len(items := _split(typed, separator)) > 1:
            return [*items[:-1], items[-1].removeprefix("or ")]
    return _split(typed, ",") if re.fullmatch(r"[\d,]+", typed.strip()) else items  # 100,200,300


def options_of(typed: str, language: str) -> list[str]:
    """As `items_of`, but where commas part them, the last may follow an "or" instead."""
    items = items_of(typed)
    if not items or re.search(f"{_SEMICOLON}|, or ", typed) or (items[1:] and _TWO_NAMES.search(items[-1])):
        return items
    word = _OR.get(language, "or|oder|ou")
    return [*items[:-1], *_split(items[-1], rf"(?i:(?:^| )(?:{word}) (?!(?:{_OR_SO})\b))|または|还是|或者")]


def _split(typed: str, separator: str) -> list[str]:
    marked = re.sub(f"({_KEPT_WHOLE})|{separator}", lambda found: found[1] or "\0", typed)
    return [item for part in marked.split("\0") if (item := part.strip())]
