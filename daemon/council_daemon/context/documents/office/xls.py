"""Excel's files before 2007. Each is written out as a workbook of today, so that there is one way to show a cell."""

import io
import itertools
import re
import struct
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import xlrd

from council_daemon.context.documents import caveats, markdown
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.office import xlsx
from council_daemon.context.documents.office.number_formats import BUILT_IN, CellStyle
from council_daemon.context.documents.reading import encrypted

_SHEETS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_HEADER, _FOOTER, _OBJECT, _TEXT_BOX, _START, _END = 0x14, 0x15, 0x5D, 0x1B6, 0x809, 0x0A
_FORMULA, _NOT_WORKED_OUT = 0x06, 0x5E
_PICTURES, _CONTROLS, _NOTE = (5, 8), (11, 12, 18, 20), 25


def as_xlsx(content: bytes, seen: markdown.Seen) -> bytes:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        raise encrypted() if "encrypted" in str(error) else error from None
    shown = [sheet for sheet in map(book.sheet_by_index, range(book.nsheets)) if not sheet.visibility]
    if book.biff_version >= 80:
        for sheet in shown:
            _read_around(book, sheet, seen)
    xlsx.name_lone_sheet([sheet.name for sheet in shown], seen)
    styles = {number: _style(book, entry) for number, entry in enumerate(book.xf_list)}
    entries = "".join(f'<sheet name={quoteattr(sheet.name)} r:id="r{sheet.number}"/>' for sheet in shown)
    parts = {
        "_rels/.rels": _relations({"book": ("officeDocument", "xl/workbook.xml")}),
        "xl/_rels/workbook.xml.rels": _relations({f"r{s.number}": ("worksheet", f"{s.number}.xml") for s in shown}),
        "xl/workbook.xml": f'<workbook {_SHEETS} xmlns:r="{_RELATIONS}"><workbookPr date1904="{book.datemode}"/>'
        f"<sheets>{entries}</sheets></workbook>",
        "xl/styles.xml": _style_sheet(styles),
        **{f"xl/{sheet.number}.xml": _worksheet(sheet, styles, seen) for sheet in shown},
    }
    return markdown.zipped(
        {name: re.sub(r"[\x00-\x08\x0b-\x1f]", " ", xml).encode(errors="replace") for name, xml in parts.items()}
    )


def _relations(targets: dict[str, tuple[str, str]]) -> str:
    rows = (f'<Relationship Id="{id}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for id, (kind, to) in targets.items())
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(rows)}</Relationships>'


def _style(book: Any, entry: Any) -> CellStyle:
    own = book.format_map.get(entry.format_key)
    code = (own and own.format_str) or BUILT_IN.get(entry.format_key, "General")
    return CellStyle(code, _look(book, entry.font_index))


def _style_sheet(styles: dict[int, CellStyle]) -> str:
    codes = {1000 + number: quoteattr(style.explicit_code) for number, style in styles.items()}
    formats = "".join(f'<numFmt numFmtId="{number}" formatCode={code}/>' for number, code in codes.items())
    entries = "".join(f'<xf numFmtId="{number}"/>' for number in codes)
    return f"<styleSheet {_SHEETS}><numFmts>{formats}</numFmts><cellXfs>{entries}</cellXfs></styleSheet>"


def _look(book: Any, font_index: int) -> Look:
    if font_index >= len(book.font_list):
        return Look()
    font = book.font_list[font_index]
    return Look(struck=font.struck_out, raised=font.escapement == 1, lowered=font.escapement == 2, font=font.name)


def _worksheet(sheet: Any, styles: dict[int, CellStyle], seen: markdown.Seen) -> str:
    cells = []
    for row, column in _visible_cells(sheet):
        cell = sheet.cell(row, column)
        start = f'<c r="{xlrd.cellname(row, column)}" s="{cell.xf_index}"'
        if text := _text(sheet, row, column, styles.get(cell.xf_index, CellStyle())):
            cells.append(f'{start} t="str"><v>{escape(text)}</v></c>')
            seen.paragraphs.append(text)
        elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            cells.append(f"{start}><v>{cell.value}</v></c>")
    return f"<worksheet {_SHEETS}><sheetData><row>{''.join(cells)}</row></sheetData></worksheet>"


def _visible_cells(sheet: Any) -> Iterator[tuple[int, int]]:
    hidden_columns = {column for column, facts in sheet.colinfo_map.items() if facts.hidden}
    hidden_rows = {row for row, facts in sheet.rowinfo_map.items() if facts.hidden}
    covered = set()
    for top, below, left, beyond in sheet.merged_cells:
        covered |= set(itertools.product(range(top, below), range(left, beyond))) - {(top, left)}
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            if row not in hidden_rows and column not in hidden_columns and (row, column) not in covered:
                yield row, column


def _text(sheet: Any, row: int, column: int, style: CellStyle) -> str:
    """Nothing for a number, which the converter formats."""
    cell = sheet.cell(row, column)
    match cell.ctype:
        case xlrd.XL_CELL_TEXT if not style.look.hidden:
            runs = sheet.rich_text_runlist_map.get((row, column), ())
            looks = [style.look, *(_look(sheet.book, font) for _, font in runs)]
            spans = itertools.pairwise([0, *(start for start, _ in runs), len(cell.value)])
            return "".join(look.shown(cell.value[start:end]) for look, (start, end) in zip(looks, spans, strict=True))
        case xlrd.XL_CELL_DATE:
            return style.struck_date(cell.value, from_1904=bool(sheet.book.datemode))
        case xlrd.XL_CELL_BOOLEAN:
            return style.look.shown("TRUE" if cell.value else "FALSE")
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return ""


def _read_around(book: Any, sheet: Any, seen: markdown.Seen) -> None:
    """What a sheet shows outside its cells, which xlrd passes over."""
    records, kind = _records(book.mem, book._sh_abs_posn[sheet.number]), 0
    results = []
    for code, data in records:
        if code in (_HEADER, _FOOTER) and len(data) > 3:
            seen.beside(f"Header or footer of {sheet.name}", [xlsx.margin_text(_string(data[2:]))])
        elif code == _NOT_WORKED_OUT:
            seen.caveats.append(caveats.formulas())
        elif code == _FORMULA:
            results.append(sheet.cell_value(*struct.unpack_from("<HH", data)))
        elif code == _OBJECT and len(data) > 4:
            kind = data[4]
            seen.caveats += [caveats.pictures()] * (kind in _PICTURES) + [caveats.formatting()] * (kind in _CONTROLS)
            seen.caveats += [caveats.comments()] * (kind == _NOTE)
        elif code == _TEXT_BOX and kind != _NOTE:
            text, length = "", int.from_bytes(data[10:12], "little")
            while len(text.encode("utf-16-le")) < 2 * length:
                text += _string(next(records)[1])
            seen.beside(f"Text box on {sheet.name}", [text])
    if results and not any(results):  # What a program leaves that cannot work them out.
        seen.caveats.append(caveats.formulas())


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """The code and data of each record of a sheet, and of the charts in it."""
    depth = 0
    while position + 4 <= len(stream):
        code, length = struct.unpack_from("<HH", stream, position)
        depth += (code == _START) - (code == _END)
        if not depth:
            return
        yield code, stream[position + 4 : position + 4 + length]
        position += 4 + length


def _string(data: bytes) -> str:
    """Its first byte says whether a letter takes two bytes or one."""
    return data[1:].decode("utf-16-le" if data[0] & 1 else "latin-1", errors="replace")
