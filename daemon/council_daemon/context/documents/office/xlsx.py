"""Excel's files since 2007. The converter applies each cell's number format, so much is said by changing that."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from council_daemon.context.documents import caveats
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.markdown import Seen
from council_daemon.context.documents.office import pptx
from council_daemon.context.documents.office.number_formats import BUILT_IN, CellStyle
from council_daemon.context.documents.office.package import (
    Element,
    Package,
    attribute,
    child,
    every,
    is_on,
    is_true,
    name_of,
    paragraphs,
    relation_id,
    sibling_tag,
)

_FIRST_FREE_FORMAT = 1000
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')


@dataclass(frozen=True)
class _Book:
    """What the sheets of a workbook share."""

    styles: dict[str, CellStyle]
    strings: list[Element]
    from_1904: bool
    is_stale: bool
    """It was written by a program that cannot work out formulas, and that asks Excel to do so."""


def mend(package: Package, seen: Seen) -> None:
    [main] = package.related("", "officeDocument")
    root, relations = package.xml(main), package.relations(main)
    styles, strings = (package.xml("".join(package.related(main, kind)[:1])) for kind in ("styles", "sharedStrings"))
    book = _Book(
        styles=_mend_formats(styles),
        strings=every(strings, "si"),
        from_1904=is_true(child(root, "workbookPr"), "date1904"),
        is_stale=is_true(child(root, "calcPr"), "fullCalcOnLoad"),
    )
    visible = (entry for entry in every(root, "sheet") if entry.get("state", "visible") == "visible")
    shown = {entry.get("name", ""): relations.get(relation_id(entry)) for entry in visible if relation_id(entry)}
    for name, relation in shown.items():
        if not relation or relation.part.lower() not in package.names:
            seen.caveats.append(caveats.partly(name))
            continue
        sheet = package.xml(relation.part)
        for cell in _visible_cells(sheet):
            _mend_cell(cell, book, seen)
        _read_around(package, relation.part, name, seen)
        if any(_changes_meaning(styles, rule) for rule in every(sheet, "cfRule")):
            seen.caveats.append(caveats.formatting())
    name_lone_sheet(list(shown), seen)


def name_lone_sheet(names: list[str], seen: Seen) -> None:
    """The converter names sheets only if there are several, but a name such as "2027 in £k" matters."""
    if len(names) == 1 and not re.fullmatch(r"[^\W\d]+\d?", names[0]):
        seen.beside("Name of the sheet", names)


def margin_text(code: str) -> str:
    """A header or footer, without the codes for its fonts, its three places and its page numbers."""
    return " ".join(
        _MARGIN_CODE.sub(lambda found: {"&&": "&"}.get(found[0], " " * (found[0][1] in "LCR")), code).split()
    )


def _mend_formats(styles: Element) -> dict[str, CellStyle]:
    """Give each style of cell a number format of its own, which says all that its look does."""
    if (cell_styles := child(styles, "cellXfs")) is None:
        return {}
    if (formats := child(styles, "numFmts")) is None:
        formats = etree.SubElement(styles, sibling_tag(styles, "numFmts"))
    codes = BUILT_IN | {int(each.get("numFmtId")): each.get("formatCode", "") for each in formats}
    fonts = dict(enumerate(styles.iterfind("{*}fonts/{*}font")))
    found, first_free = {}, max(_FIRST_FREE_FORMAT, *codes) + 1
    for number, entry in enumerate(cell_styles):
        font = _look(fonts.get(int(entry.get("fontId", "0"))))
        style = found[str(number)] = CellStyle(codes.get(int(entry.get("numFmtId", "0")), "General"), font)
        entry.set("numFmtId", new := str(first_free + number))
        etree.SubElement(formats, sibling_tag(styles, "numFmt"), numFmtId=new, formatCode=style.explicit_code)
    return found


def _look(font: Element) -> Look:
    level = attribute(child(font, "vertAlign"), "val")
    name = attribute(child(font, "name"), "val") or attribute(child(font, "rFont"), "val")
    return Look(
        struck=is_on(child(font, "strike")), raised=level == "superscript", lowered=level == "subscript", font=name
    )


def _visible_cells(sheet: Element) -> Iterator[Element]:
    columns = (each for each in every(sheet, "col") if is_true(each, "hidden"))
    hidden = {column for each in columns for column in range(int(each.get("min")), int(each.get("max")) + 1)}
    merged = defaultdict(list)
    for area in every(sheet, "mergeCell"):
        (top, left), (bottom, right) = (_place(area.get("ref").split(":")[end]) for end in (0, -1))
        for column in range(left, right + 1):
            merged[column].append(range(top + (column == left), bottom + 1))
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        for cell in [] if is_true(row, "hidden") else filter(len, row):
            number, column = _place(cell.get("r", ""))
            if column not in hidden and not any(number in covered for covered in merged[column]):
                yield cell


def _place(reference: str) -> tuple[int, int]:
    """The row and column of a cell such as B7."""
    letters = reference.rstrip("0123456789")
    column = sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(reversed(letters)))
    return int(reference.removeprefix(letters) or 0), column


def _mend_cell(cell: Element, book: _Book, seen: Seen) -> None:
    kind, value, formula = cell.get("t", "n"), cell.findtext("{*}v"), cell.findtext("{*}f")
    style = book.styles.get(cell.get("s", "0"), CellStyle())
    has_no_result = value is None or (not value and kind != "str") or (book.is_stale and value in ("0", ""))
    if formula is not None and book.is_stale:  # Excel would work it out anew, so its saved result may be out of date.
        seen.caveats.append(caveats.formulas())
    if kind == "inlineStr":
        text = _rich_text(child(cell, "is"), style.look)
    elif formula is not None and has_no_result:
        seen.caveats.append(caveats.formulas())
        text = f"(never worked out: ={formula})" if formula else "(never worked out)"
    elif not value:
        return
    elif kind == "s":
        text = _rich_text(book.strings[int(value)], style.look)
    elif kind != "n":
        text = style.look.shown({"0": "FALSE", "1": "TRUE"}.get(value, value) if kind == "b" else value)
    elif not (text := style.struck_date(float(value), from_1904=book.from_1904)):
        return
    cell[:] = [written := etree.Element(sibling_tag(cell, "v"))]
    cell.set("t", "str")
    written.text = text
    seen.paragraphs.append(text)


def _rich_text(string: Element, look: Look) -> str:
    pieces = []
    for part in [] if string is None or look.hidden else string:
        if name_of(part) in ("t", "r"):
            own, text = child(part, "rPr"), part.text if name_of(part) == "t" else part.findtext("{*}t")
            pieces.append((look if own is None else _look(own)).shown((text or "").replace("_x000D_", "")))
    return "".join(pieces)


def _read_around(package: Package, part: str, name: str, seen: Seen) -> None:
    """What a sheet shows outside its cells."""
    for margin in package.xml(part).iterfind("{*}headerFooter/*"):
        seen.beside(f"Header or footer of {name}", [margin_text(margin.text or "")])
    for drawing in package.related_xml(part, "drawing"):
        seen.beside(f"Text box on {name}", paragraphs(pptx.mend_drawing(drawing)))
    for drawing in package.related_xml(part, "vmlDrawing"):
        kinds = {attribute(control, "ObjectType") for control in every(drawing, "ClientData")}
        seen.caveats += [caveats.formatting()] * bool(kinds & {"Radio", "Drop", "List"})
    seen.caveats += [caveats.comments()] * bool(package.related(part, "comments"))


def _changes_meaning(styles: Element, rule: Element) -> bool:
    """Whether a rule of conditional formatting strikes cells out or changes how their numbers show."""
    looks = dict(enumerate(styles.iterfind("{*}dxfs/{*}dxf")))
    look = looks.get(int(rule.get("dxfId", "-1")))
    return is_on(child(look, "font/strike")) or child(look, "numFmt") is not None
