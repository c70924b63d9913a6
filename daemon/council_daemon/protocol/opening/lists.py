"""A list typed on one line, whose items may hold commas of their own."""

import re

_KEPT_WHOLE = (
    r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|\"[^\"]*\"|[“„«「][^“”„«»「」]*[”“»」]"
    r"|(?<!\w)['‘][^'‘’]*['’](?!\w)"
    r"|\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?, (?:19|20)\d\d\b"  # March 3, 2027
)
_SEMICOLON = "[;；؛\n]"
_COMMA = r"[、،]|(?<!\d)[,，]|,(?!\d)|，(?!\d{3}(?!\d))"


def items_of(typed: str) -> list[str]:
    """Split at semicolons if there are any, or else at the commas that are not inside a number or brackets."""
    for separator in (_SEMICOLON, _COMMA):
        if len(items := _split(typed, separator)) > 1:
            return [*items[:-1], items[-1].removeprefix("or ")]
    return _split(typed, ",") if re.fullmatch(r"[\d,]+", typed.strip()) else items  # 100,200,300


def _split(typed: str, separator: str) -> list[str]:
    marked = re.sub(f"({_KEPT_WHOLE})|{separator}", lambda found: found[1] or "\0", typed)
    return [item for part in marked.split("\0") if (item := part.strip())]
