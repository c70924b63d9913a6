"""Formatting that changes what a text says, written out in characters, since a model sees no formatting."""

import re
from dataclasses import dataclass

UNREADABLE = "\ufffd"

_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")

_SYMBOL_LETTERS = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ",
        strict=True,
    )
)
_SYMBOL = _SYMBOL_LETTERS | dict(
    zip("-@\xa0¢£¤¥«¬\xad®¯°±²³´·¸¹º»¼ÒÓÔÖ×Þå", "−≅€′≤⁄∞↔←↑→↓°±″≥×•÷≠≡≈…®©™√⋅⇒∑", strict=True)
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip("(*JLlnopqruvx\x9f§¨Øßàáâçèðûüýþ", "☎✉☺☹●■☐☐☐☐◆❖☒•▪☐➢←→↑↓←→⇒✗✓☒☑", strict=True)),
    "wingdings 2": dict(zip("OPQRST£*\x97", "✗✓☒☑☒☒☐☐•", strict=True)),
    "webdings": dict(zip("acr", "✓☐✗", strict=True)),
}
"""These fonts draw a sign where others have a letter. Word also stores such a sign as U+F000 plus the letter's code."""


@dataclass(frozen=True)
class Look:
    hidden: bool = False
    struck: bool = False
    raised: bool = False
    lowered: bool = False
    font: str = ""

    def shown(self, text: str) -> str:
        """£52,000 with a footnote mark becomes £52,000¹, and what is struck out ~~this~~."""
        if self.hidden:
            return ""
        if (font := self.font.lower()) in _FONTS:
            text = "".join(_sign(character, font) for character in text)
        if self.raised or self.lowered:
            text = text.translate(_RAISED if self.raised else _LOWERED)
        return f"~~{text}~~" if self.struck and text.strip() else text


def _sign(character: str, font: str) -> str:
    letter = chr(ord(character) & 0xFF) if "\uf020" <= character <= "\uf0ff" else character
    as_it_is = letter == " " or letter > "\xff" or (font == "symbol" and letter.isascii())
    return _FONTS[font].get(letter, letter if as_it_is else UNREADABLE)


def box(ticked: bool) -> str:
    return "☒" if ticked else "☐"


def tidy(markdown: str) -> str:
    """Join the struck-out pieces that were marked one by one, and read the signs whose font was not known."""
    text = markdown.replace("\\~", "~").replace("~~~~", "")
    return re.sub("[\uf020-\uf0ff]", lambda found: _sign(found[0], _likeliest_font(found[0])), text)


def _likeliest_font(sign: str) -> str:
    return "wingdings" if chr(ord(sign) & 0xFF) in "oq§¨Øßàèðûüýþ" else "symbol"
