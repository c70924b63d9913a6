"""Word's files since 2007."""

from lxml import etree

from council_daemon.context.documents import caveats, looks
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.markdown import Seen
from council_daemon.context.documents.office.package import (
    Element,
    Package,
    ancestors,
    attribute,
    child,
    drop_descriptions,
    every,
    is_on,
    name_of,
    paragraphs,
    relation_id,
    remove,
    sibling_tag,
)

_LONGEST_MARK = 3
"""A longer run that is moved up or down by hand is only being laid out."""
_ALPHABETS = ("russian", "aiueo", "iroha", "ganada", "chosung", "arabicA", "hebrew", "hindiV", "thaiL", "ideographT")
"""How the names begin of those kinds of list whose letters the converter gives as numbers."""


def mend(package: Package, seen: Seen) -> None:
    [main] = package.related("", "officeDocument")
    document = package.xml(main)
    sheets = package.related_xml(main, "styles")
    styles = {attribute(style, "styleId"): style for sheet in sheets for style in every(sheet, "style")}
    notes = package.related_xml(main, "footnotes", "endnotes")
    margins = _margins(package, main)

    for root in (document, *notes, *margins):
        _drop_second_copies(root)
        drop_descriptions(root)
        _accept_changes(root, seen)
        _write_out_fields(root, seen)
        for run in every(root, "r"):
            _write_out_look(run, styles)
    for root in (document, *notes, *sheets):  # The converter would mark them again.
        remove(*every(root, "strike", "dstrike"))

    for numbering in package.related_xml(main, "numbering"):
        _mend_lists(numbering, [document, *sheets], seen)

    cited = {
        (name_of(mark), attribute(mark, "id")) for mark in every(document, "footnoteReference", "endnoteReference")
    }
    shown_notes = [
        note for root in notes for note in root if (f"{name_of(note)}Reference", attribute(note, "id")) in cited
    ]
    for root in (document, *shown_notes):
        seen.paragraphs += paragraphs(root)
    for root, place in margins.items():
        seen.beside(place, paragraphs(root))
    seen.caveats += [caveats.comments()] * bool(every(document, "commentReference"))
    seen.caveats += [caveats.pictures()] * bool(every(document, "altChunk", "subDoc"))


def _margins(package: Package, main: str) -> dict[Element, str]:
    """The headers and footers that are shown. Word keeps those for first and even pages when they are switched off."""
    settings = package.related_xml(main, "settings")
    document, relations = package.xml(main), package.relations(main)
    shown = {
        "first": any(map(is_on, every(document, "titlePg"))),
        "even": any(is_on(child(root, "evenAndOddHeaders")) for root in settings),
    }
    return {
        package.xml(relation.part): relation.kind.capitalize()
        for reference in every(document, "headerReference", "footerReference")
        if shown.get(attribute(reference, "type"), True) and (relation := relations.get(relation_id(reference)))
    }


def _mend_lists(numbering: Element, users: list[Element], seen: Seen) -> None:
    """The converter drops a label that has no number in it, such as "Note:" or a ticked box."""
    used = {attribute(each, "val") for root in users for each in every(root, "numId")}
    lists = (each for each in every(numbering, "num") if attribute(each, "numId") in used)
    designs = {attribute(child(each, "abstractNumId"), "val") for each in lists}
    for level in every(numbering, "lvl"):
        format, label = child(level, "numFmt"), child(level, "lvlText")
        kind = attribute(format, "val")
        shown = Look(font=attribute(child(level, "rPr/rFonts"), "ascii")).shown(attribute(label, "val"))
        if (kind == "none" and shown and "%" not in shown) or (kind == "bullet" and shown in tuple("☐☑☒✗✘")):
            format.set(sibling_tag(format, "val"), "decimal")
            label.set(sibling_tag(label, "val"), shown)
        elif kind.startswith(_ALPHABETS) and attribute(level.getparent(), "abstractNumId") in designs:
            seen.caveats += [caveats.formatting()] * (attribute(level, "ilvl") in _depths(users))


def _depths(users: list[Element]) -> set[str]:
    return {"0", *(attribute(each, "val") for root in users for each in every(root, "ilvl"))}


def _drop_second_copies(root: Element) -> None:
    """A text box is stored twice, the second time for older programs."""
    for both in every(root, "AlternateContent"):
        if every(choice := both[0], "txbxContent"):
            for element in list(choice):
                both.addprevious(element)
            remove(both)


def _accept_changes(root: Element, seen: Seen) -> None:
    seen.caveats += [caveats.changes()] * bool(every(root, "ins", "del", "moveFrom"))
    deleted_rows = [row for row in every(root, "tr") if child(row, "trPr/del") is not None]
    remove(*deleted_rows, *every(root, "del", "moveFrom", "rPrChange", "pPrChange", "sectPrChange"))


def _write_out_fields(root: Element, seen: Seen) -> None:
    """Put text in the place of each thing that shows as text, but is stored as something else."""
    for hyphen in every(root, "noBreakHyphen"):
        _put_text(hyphen, "‑")
    for sign in every(root, "sym"):
        _put_text(sign, Look(font=attribute(sign, "font")).shown(chr(int(attribute(sign, "char", "FFFD"), 16))))
    for ruby in every(root, "ruby"):
        base, reading = ("".join(child(ruby, part).itertext()).strip() for part in ("rubyBase", "rt"))
        _put_text(ruby, f"{base}({reading})")
    for box in every(root, "checkBox"):
        ticked = child(box, "checked")
        _put_before_field(box, looks.box(is_on(child(box, "default") if ticked is None else ticked)))
    for menu in every(root, "ddList"):
        entries = [attribute(entry, "val") for entry in every(menu, "listEntry")]
        chosen = int(attribute(child(menu, "result"), "val") or attribute(child(menu, "default"), "val", "0"))
        _put_before_field(menu, "".join(entries[chosen : chosen + 1]))
    seen.beside("Watermark or WordArt", (attribute(art, "string") for art in every(root, "textpath")))
    seen.caveats += [caveats.formatting()] * bool(every(root, "control"))


def _put_text(element: Element, text: str) -> None:
    element.clear()
    element.tag, element.text = sibling_tag(element, "t"), text


def _put_before_field(setting: Element, text: str) -> None:
    for start in ancestors(setting, "fldChar"):
        start.addprevious(written := etree.Element(start.tag))
        _put_text(written, text)


def _write_out_look(run: Element, styles: dict[str, Element]) -> None:
    layers = [child(run, "rPr"), *_inherited(child(run, "rPr/rStyle"), styles)]
    for paragraph in ancestors(run, "p")[:1]:
        layers += _inherited(child(paragraph, "pPr/pStyle"), styles)
    # The run's own formatting wins over its style's, and that over its paragraph's.
    settings = {name_of(setting): setting for layer in reversed(layers) if layer is not None for setting in layer}
    if is_on(settings.get("vanish")):
        remove(run)
        return
    for text in run.iterchildren("{*}t"):
        level, moved = attribute(settings.get("vertAlign"), "val"), attribute(settings.get("position"), "val")
        shift = int(moved) if moved.lstrip("-").isdigit() and len(text.text or "") <= _LONGEST_MARK else 0
        look = Look(
            struck=is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
            raised=level == "superscript" or shift >= 4,
            lowered=level == "subscript" or shift <= -4,
            font=attribute(settings.get("rFonts"), "ascii"),
        )
        text.text = look.shown(text.text or "")


def _inherited(reference: Element, styles: dict[str, Element]) -> list[Element]:
    """The formatting of a style, and then of each that it is based on."""
    chain: list[Element] = []
    while (style := styles.get(attribute(reference, "val"))) is not None and style not in chain:
        chain.append(style)
        reference = child(style, "basedOn")
    return [child(style, "rPr") for style in chain]
