"""PowerPoint's files, and the drawings that Excel shares with them."""

from council_daemon.context.documents import caveats
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.markdown import Seen
from council_daemon.context.documents.office.package import (
    Element,
    Package,
    attribute,
    child,
    drop_descriptions,
    every,
    is_true,
    paragraphs,
    relation_id,
    remove,
)

_SHAPES = ("sp", "grpSp", "graphicFrame", "pic")


def mend(package: Package, seen: Seen) -> None:
    [main] = package.related("", "officeDocument")
    relations = package.relations(main)
    for entry in every(package.xml(main), "sldId"):
        if not (relation := relations.get(relation_id(entry))):
            continue
        slide = package.xml(relation.part)
        if attribute(slide, "show") in ("0", "false"):
            remove(entry)
            continue
        mend_drawing(slide)
        for footer in (shape for shape in every(slide, "sp") if _placeholder(shape) in ("ftr", "dt", "sldNum")):
            seen.beside("Footer", paragraphs(footer) * (_placeholder(footer) != "sldNum"))
            remove(footer)
        remove(*(fallback for fallback in every(slide, "Fallback") if every(fallback, "t")))
        seen.paragraphs += paragraphs(slide)
        for notes in package.related_xml(relation.part, "notesSlide"):
            mend_drawing(notes)
        for layout in package.related(relation.part, "slideLayout"):
            for background in map(package.xml, (layout, *package.related(layout, "slideMaster"))):
                fixed = (shape for shape in every(background, "sp") if _placeholder(shape) is None)
                seen.beside("Behind the slides", (text for shape in fixed for text in paragraphs(mend_drawing(shape))))
        seen.caveats += [caveats.comments()] * bool(package.related(relation.part, "comments"))


def mend_drawing(root: Element) -> Element:
    drop_descriptions(root)
    remove(*(shape for shape in every(root, *_SHAPES) if is_true(shape.find("*/{*}cNvPr"), "hidden")))
    for run in every(root, "r"):
        if (text := child(run, "t")) is not None and (settings := child(run, "rPr")) is not None:
            shift = float(settings.attrib.pop("baseline", "0").rstrip("%"))
            struck = settings.attrib.pop("strike", "noStrike") != "noStrike"
            font = attribute(child(settings, "latin"), "typeface")
            text.text = Look(struck=struck, raised=shift > 0, lowered=shift < 0, font=font).shown(text.text or "")
    return root


def _placeholder(shape: Element) -> str | None:
    """The kind of placeholder that a shape is, if it is one."""
    mark = child(shape, "nvSpPr/nvPr/ph")
    return None if mark is None else attribute(mark, "type")
