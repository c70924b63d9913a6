"""A PDF's page as lines of text, with each piece where it stands on the page, so that columns stay columns."""

import ctypes
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from council_daemon.context.documents import looks
from council_daemon.context.documents.looks import Look

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_USUAL_SIZE = 10
_WIDEST_LINE = 250
_LONGEST_CELL = 60
"""A longer piece on a line of its own is prose, and its indent would only cost tokens."""


@dataclass(frozen=True)
class Mark:
    """Text that lies on top of the page or, with no text, a place where the page's own is struck out."""

    box: Box
    text: str = ""


@dataclass
class _Piece:
    """Text with no wide gap in it. Its place is measured along and across the way in which it runs."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    degrees: int

    def goes_on_with(self, other: "_Piece") -> bool:
        gap = max(other.left - self.right, self.left - other.right)
        return self.degrees == other.degrees and abs(other.baseline - self.baseline) < 0.6 * self.size > gap


def text(page: Any, drawn: list[Any], marks: list[Mark]) -> str:
    """`drawn` is the page's lines and pictures."""
    paths = [each.get_bounds() for each in drawn if each.type == raw.FPDF_PAGEOBJ_PATH]
    rules = [(left, right, (bottom + top) / 2) for left, bottom, right, top in paths if top - bottom < 3 < right - left]
    struck = [mark.box for mark in marks if not mark.text]
    pieces = [*_pieces(_letters(page.get_textpage(), rules, struck)), *_placed(marks, page.get_rotation())]
    ways = defaultdict(list)
    for piece in pieces:
        ways[piece.degrees].append(piece)
    return looks.tidy("\n\n".join(_laid_out(way) for way in sorted(ways.values(), key=len, reverse=True)))


def _letters(page: Any, rules: list[tuple[float, float, float]], struck: list[Box]) -> Iterator[tuple[_Piece, bool]]:
    """Each letter as a piece, and whether it is struck out. A space has no place."""
    by_height = defaultdict(list)
    for left, right, height in rules:
        by_height[round(height)].append((left, right))
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    for index in range(page.count_chars()):
        letter = _letter(page, index)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        raw.FPDFText_GetMatrix(page, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d) or _USUAL_SIZE
        degrees = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        box: Box = page.get_charbox(index, loose=True)
        if letter.isalnum() and letter < "\u0250" and not degrees and _is_a_dash(page, index, y.value, size):
            letter = "−"
        left, right = sorted(_turned(*corner, degrees)[0] for corner in (box[:2], box[2:]))
        middle, waist = (box[0] + box[2]) / 2, y.value + 0.3 * size
        heights = range(math.ceil(waist - 0.15 * size), math.floor(waist + 0.15 * size) + 1) if size < 200 else ()
        is_ruled = not degrees and any(start < middle < end for at in heights for start, end in by_height.get(at, ()))
        is_marked = any(box[0] < middle < box[2] and box[1] < waist < box[3] for box in struck)
        yield _Piece(letter, left, right, _turned(x.value, y.value, degrees)[1], size, degrees), is_ruled or is_marked


def _letter(page: Any, index: int) -> str:
    if raw.FPDFText_IsHyphen(page, index):
        return "-"
    letter = chr(raw.FPDFText_GetUnicode(page, index))
    if letter.isspace():
        return " "
    is_unknown = letter < " " or (raw.FPDFText_HasUnicodeMapError(page, index) and not "\uf020" <= letter <= "\uf0ff")
    return looks.UNREADABLE if is_unknown else letter


def _is_a_dash(page: Any, index: int, baseline: float, size: float) -> bool:
    """By its shape. Some publishers' fonts draw a minus and call it 2, which would turn -15 into 215."""
    left, bottom, right, top = page.get_charbox(index)
    return bool(0 < top - bottom < 0.12 * size and right - left > 0.2 * size and bottom - baseline > 0.15 * size)


def _turned(x: float, y: float, degrees: int) -> tuple[float, float]:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cosine + y * sine, y * cosine - x * sine


def _pieces(letters: Iterator[tuple[_Piece, bool]]) -> list[_Piece]:
    pieces: list[_Piece] = []
    space = ""
    for letter, is_struck in letters:
        if letter.text == " ":
            space = " "
        elif pieces and (last := pieces[-1]).goes_on_with(letter):
            shift = (letter.baseline - last.baseline) / last.size if letter.size < 0.9 * last.size else 0
            look = Look(struck=is_struck, raised=shift > 0.15, lowered=shift < -0.1)
            last.text = f"{last.text}{space}{look.shown(letter.text)}".replace("~~ ~~", " ")
            last.left, last.right, space = min(last.left, letter.left), max(last.right, letter.right), ""
            if letter.size > last.size:
                last.baseline, last.size = letter.baseline, letter.size
        else:
            letter.text, space = Look(struck=is_struck).shown(letter.text), ""
            pieces.append(letter)
    for piece in pieces:  # Letters beyond the first 65,536 come in two halves.
        piece.text = piece.text.replace("~~~~", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return pieces


def _placed(marks: list[Mark], degrees: int) -> Iterator[_Piece]:
    """Each on the first line of its box."""
    for mark in marks:
        if words := " ".join(mark.text.split()):
            along, across = zip(_turned(*mark.box[:2], degrees), _turned(*mark.box[2:], degrees), strict=True)
            baseline = max(sum(across) / 2 - 0.35 * _USUAL_SIZE, max(across) - 1.5 * _USUAL_SIZE)
            yield _Piece(words, min(along), max(along), baseline, _USUAL_SIZE, degrees)


def _laid_out(pieces: list[_Piece]) -> str:
    lines: list[list[_Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.baseline):
        if lines and lines[-1][0].baseline - piece.baseline < 0.5 * min(piece.size, lines[-1][0].size):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    margin = min(piece.left for piece in pieces)
    width = max(piece.right for piece in pieces) - margin
    column = max(0.42 * statistics.median(piece.size for piece in pieces), width / _WIDEST_LINE)

    written = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if above[0].baseline - line[0].baseline > 2 * line[0].size:
            written.append("")
        if len(line) == 1 and len(line[0].text) > _LONGEST_CELL:
            written.append(line[0].text)
            continue
        text = ""
        for piece in sorted(line, key=lambda piece: piece.left):
            text = f"{text}  " * bool(text)
            text = text.ljust(round((piece.left - margin) / column)) + piece.text
        written.append(text)
    return "\n".join(written)
