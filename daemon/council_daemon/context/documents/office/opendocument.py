"""LibreOffice's texts and spreadsheets."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from council_daemon.context.documents import caveats, looks
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.markdown import Seen
from council_daemon.context.documents.office.number_formats import LOSS_SIGN, SCALES
from council_daemon.context.documents.office.package import (
    Element,
    Package,
    ancestors,
    attribute,
    child,
    every,
    name_of,
    remove,
    sibling_tag,
)
from council_daemon.context.documents.reading import encrypted

_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text", "table-cell": "table-cell"}
_SHAPES = ("custom-shape", "rect", "ellipse", "caption", "line", "connector", "polygon", "path", "frame")


class _Styles:
    """Those of one part, which are its own and those that it shares."""

    def __init__(self, *roots: Element) -> None:
        named = (style for root in roots for style in every(root, "style", "number-style", "currency-style"))
        self._styles = {(attribute(style, "family"), attribute(style, "name")): style for style in named}

    def chain(self, family: str, name: str) -> list[Element]:
        """A style, and then each that it is based on."""
        chain: list[Element] = []
        while (style := self._styles.get((family, name))) is not None and style not in chain:
            chain.append(style)
            name = attribute(style, "parent-style-name")
        return chain

    def look(self, family: str, name: str, outer: Look) -> Look:
        for style in reversed(self.chain(family, name)):
            settings = child(style, "text-properties")
            if line := attribute(settings, "text-line-through-style"):
                outer = replace(outer, struck=line != "none")
            if level := attribute(settings, "text-position"):
                outer = replace(
                    outer, raised=bool(re.match("super|[1-9]", level)), lowered=level.startswith(("sub", "-"))
                )
            if font := attribute(settings, "font-name"):
                outer = replace(outer, font=re.sub(r"(?<! )\d+$", "", font))  # A font that is listed twice is numbered.
            if display := attribute(settings, "display"):
                outer = replace(outer, hidden=display == "none")
        return outer


def mend(package: Package, seen: Seen) -> None:
    if every(package.xml("META-INF/manifest.xml"), "encryption-data"):
        raise encrypted()
    content, shared = package.xml("content.xml"), package.xml("styles.xml")
    body, styles = child(content, "body"), _Styles(shared, content)
    seen.caveats += [caveats.comments()] * bool(every(body, "annotation"))
    seen.caveats += [caveats.changes()] * bool(every(body, "changed-region"))
    remove(*every(body, "annotation", "tracked-changes", "note-citation", "title", "desc"), *_hidden(body, styles))
    _write_out_fields(body, seen)
    for sheet in body.iterfind("{*}spreadsheet/{*}table"):
        _mend_sheet(sheet, styles, seen)
    _write_out_looks(body, styles, Look())

    for margin in _margins(content, shared):
        remove(*every(margin, "page-number", "page-count", "sheet-name", "annotation"))
        _write_out_looks(margin, _Styles(shared), Look())
        seen.beside(name_of(margin)[:6].capitalize(), map(_text, every(margin, "p", "h")))
    for shape in every(body, *_SHAPES):  # The converter reads only a frame that stands in a paragraph.
        if (name_of(shape) != "frame" or not ancestors(shape, "p", "h")) and shape.getparent() is not None:
            seen.beside("Text box", map(_text, every(shape, "p", "h")))
            remove(*every(shape, "p", "h"))
    seen.paragraphs += [_text(each) for each in every(body, "p", "h") if not ancestors(each, "covered-table-cell")]
    for settings in every(content, "text-properties") + every(shared, "text-properties"):
        settings.attrib.clear()  # The converter would mark what is struck out again.


def _hidden(body: Element, styles: _Styles) -> Iterator[Element]:
    yield from (section for section in every(body, "section") if attribute(section, "display") == "none")
    yield from (row for row in every(body, "table-row") if attribute(row, "visibility", "visible") != "visible")
    yield from (each for each in every(body, "hidden-text") if attribute(each, "is-hidden") == "true")
    yield from (each.getparent() for each in every(body, "hidden-paragraph") if attribute(each, "is-hidden") == "true")
    for table in every(body, "table"):
        chain = styles.chain("table", attribute(table, "style-name"))
        if any(attribute(child(style, "table-properties"), "display") == "false" for style in chain):
            yield table


def _write_out_fields(body: Element, seen: Seen) -> None:
    for mark in every(body, "fieldmark"):
        settings = [(attribute(each, "name"), attribute(each, "value")) for each in mark]
        entries, last = [value for name, value in settings if name == "Dropdown_ListEntry"], dict(settings)
        chosen = int(last.get("Dropdown_Selected", "0"))
        is_box = attribute(mark, "type").endswith("CHECKBOX")
        _put_text(
            mark, looks.box(last.get("Checkbox_Checked") == "true") if is_box else "".join(entries[chosen : chosen + 1])
        )
    controls = {attribute(each, "id"): each for form in every(body, "forms") for each in form.iter()}
    for place in every(body, "control"):
        value = _value(controls.get(attribute(place, "control")))
        if ancestors(place, "p", "h"):
            _put_text(place, f" {value} ")
        else:
            seen.beside("Form field", [value])
            remove(place)


def _value(control: Element) -> str:
    if control is None:
        return ""
    if name_of(control) in ("checkbox", "radio"):
        ticked = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
        return f"{looks.box(ticked)} {attribute(control, 'label')}"
    chosen = [attribute(option, "label") for option in control if attribute(option, "current-selected") == "true"]
    return ", ".join(chosen) or attribute(control, "current-value") or attribute(control, "label")


def _put_text(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = f"{{{_TEXT}}}span", text


def _mend_sheet(sheet: Element, styles: _Styles, seen: Seen) -> None:
    columns = [each for each in every(sheet, "table-column") for _ in range(min(_repeats(each), 2**14))]
    for row in every(sheet, "table-row"):
        start = 0
        for cell in list(row):
            spanned, start = columns[start : start + _repeats(cell)], start + _repeats(cell)
            if not len(cell) and not attribute(cell, "formula") and len(spanned) > 2**8:
                continue
            hidden = sum(attribute(column, "visibility", "visible") != "visible" for column in spanned)
            if hidden == _repeats(cell):
                row.remove(cell)
                continue
            cell.set(sibling_tag(cell, "number-columns-repeated"), str(_repeats(cell) - hidden))
            if spanned and not attribute(cell, "style-name"):
                cell.set(sibling_tag(cell, "style-name"), attribute(spanned[0], "default-cell-style-name"))
            _mend_cell(cell, styles, seen)


def _repeats(element: Element) -> int:
    return int(attribute(element, "number-columns-repeated", "1"))


def _mend_cell(cell: Element, styles: _Styles, seen: Seen) -> None:
    """A cell holds its value, and the text that shows for it."""
    paragraph, formula = child(cell, "p"), attribute(cell, "formula")
    if paragraph is None:
        if formula and not any(key.endswith("value") for key in cell.attrib):
            seen.caveats.append(caveats.formulas())
            etree.SubElement(cell, f"{{{_TEXT}}}p").text = f"(never worked out: {formula.removeprefix('of:')})"
        return
    shown, chain = _text(paragraph), styles.chain("table-cell", attribute(cell, "style-name"))
    seen.caveats += [caveats.formatting() for style in chain for rule in every(style, "map") if _strikes(rule, styles)]
    if not re.search(r"\d", shown):
        return
    if attribute(cell, "value").startswith("-") and not LOSS_SIGN.search(shown):
        paragraph.text = f"-{paragraph.text or ''}"
    format = next(filter(None, (attribute(style, "data-style-name") for style in chain)), "")
    factors = [attribute(child(style, "number"), "display-factor") for style in styles.chain("", format)]
    if attribute(cell, "value") and factors and not re.search(r"[^\W\d]", shown):
        etree.SubElement(paragraph, f"{{{_TEXT}}}span").text = SCALES.get(factors[0], "")


def _strikes(rule: Element, styles: _Styles) -> bool:
    return styles.look("table-cell", attribute(rule, "apply-style-name"), Look()).struck


def _write_out_looks(element: Element, styles: _Styles, outer: Look) -> None:
    family = _FAMILIES.get(name_of(element))
    look = styles.look(family, attribute(element, "style-name"), outer) if family else outer
    element.text = look.shown(element.text or "")
    for inner in element:
        _write_out_looks(inner, styles, Look(hidden=look.hidden) if name_of(inner) in ("note", "frame") else look)
        inner.tail = look.shown(inner.tail or "")


def _margins(content: Element, shared: Element) -> Iterator[Element]:
    """The headers and footers of the page styles that are in use."""
    used = {"Standard", "Default"} | {attribute(each, "master-page-name") for each in every(content, "style")}
    pages = every(shared, "master-page")
    used |= {attribute(page, "next-style-name") for page in pages if attribute(page, "name") in used}
    for page in pages:
        if attribute(page, "name") in used:
            margins = (each for each in page if name_of(each).startswith(("header", "footer")))
            yield from (margin for margin in margins if attribute(margin, "display") != "false")


def _text(element: Element) -> str:
    """Of a paragraph, without that of the notes and frames in it."""
    pieces = [element.text or ""]
    for inner in element:
        is_text = str(inner.tag).startswith(f"{{{_TEXT}}}") and name_of(inner) not in ("note", "s", "tab", "line-break")
        pieces += [_text(inner) if is_text else " " * (name_of(inner) != "note"), inner.tail or ""]
    return "".join(pieces)
