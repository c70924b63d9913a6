"""Comparing texts by their words and signs, which is all that Prettier and Linter leave as it was.

They wrap and join lines, and change bullets, numbering, emphasis, escapes, quotation marks and the case of headings.
Obsidian itself rewrites a link's target when a note is renamed.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from council_daemon.obsidian.markdown.links import TARGET
from council_daemon.obsidian.markdown.structure import parser
from council_daemon.obsidian.markdown.task_plugins import without_fields, without_stamps

_MARGIN = r"[ \t>]*+(?:(?:[-+*•]|\d{1,9}[.)])[ \t]++)*+"
_RULE = r"[|: \t>]*+-[-|: \t]*+$"
_PIECE = re.compile(
    rf"""
      (?P<layout> ^(?:{_RULE}|{_MARGIN})(?<=[^\n]) | [\s\\*_|]
                | {TARGET} | <(?=https?://) | (?<=[\w/])>(?!\w) )
    | &\w{{1,8}}; | .
    """,
    re.VERBOSE | re.MULTILINE,
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_START_OF_LINE = re.compile(rf"{_MARGIN}[\s\\*_|\0]*+")
_EMPHASIS = "*_\\"


def wording(text: str) -> str:
    """What a Markdown text says, in a form that is only good for comparing."""
    said = []
    for token in parser().parse(text):
        if token.type == "inline":
            lines = (line for line in without_stamps(token.content).split("\n") if not re.match(_RULE, line))
            said.append(_signs(" ".join(lines))[0])
        elif token.type in ("fence", "code_block"):  # Prettier restyles code too.
            said += re.findall(r"\w+", token.content.casefold())
    return "".join(said)


def reads_as(now: str, before: str) -> bool:
    """Whether the text of a box says what it said before, whatever fields and tags it has been given since."""
    return wording(without_fields(now, own=before)) == wording(without_stamps(before))


def as_known(text: str, known: Sequence[str]) -> str:
    """A box's text in the letters of the one among `known` that says the same, or else as it is."""
    return text if text in known else next((old for old in known if reads_as(text, old)), text)


def after(opening: str, text: str) -> str | None:
    """What follows the words `opening` in a box's text, or None if it does not begin with them."""
    text = without_fields(text, own=opening)
    wanted, (signs, spans) = _signs(opening)[0], _signs(text)
    if not wanted or not signs.startswith(wanted):
        return None
    rest = text[spans[len(wanted) - 1][1] :]
    return None if rest[:1].isalnum() and wanted[-1].isalnum() and rest[0].isascii() else rest.lstrip(_EMPHASIS)


def without(lines: Iterable[str], text: str) -> str:
    """Text less one occurrence of each of these lines, however they were wrapped or joined."""
    signs, spans = _signs(text)
    for line in lines:
        wanted, wanted_spans = _signs(line)
        if not wanted:
            continue
        places = []
        for found in re.finditer(re.escape(wanted), signs):
            start, end = spans[found.start()][0], spans[found.end() - 1][1]
            opens = bool(_START_OF_LINE.fullmatch(text, text.rfind("\n", 0, start) + 1, start))
            closes = not text[end:].partition("\n")[0].strip(f" \t|{_EMPHASIS}")
            if opens or text[start] == line[wanted_spans[0][0]]:  # In mid-line, other letter case means other words.
                places.append((-opens - closes, found.span(), start, end))
        if places:
            _, (first, last), start, end = min(places)
            start, end = len(text[:start].rstrip(_EMPHASIS)), len(text) - len(text[end:].lstrip(_EMPHASIS))
            signs = signs[:first] + "\0" * (last - first) + signs[last:]
            text = text[:start] + re.sub(r".", "\0", text[start:end]) + text[end:]  # Places must not shift.
    return re.sub(rf"(?m)^{_MARGIN}\0[\0 \t|]*+|[ \t]*+\0+", "", text)


@lru_cache(maxsize=256)  # Every box of a gate is compared with every choice, each time that the gate is read.
def _signs(text: str) -> tuple[str, Sequence[tuple[int, int]]]:
    """The characters that carry meaning, and for each the stretch of the text that it came from."""
    signs, spans = [], []
    for piece in _PIECE.finditer(text):
        if piece["layout"] is None:
            sign = unicodedata.normalize("NFKD", html.unescape(piece[0])).casefold().translate(_STRAIGHT_QUOTES)
            signs.append(sign)
            spans += [piece.span()] * len(sign)
    return "".join(signs), spans
