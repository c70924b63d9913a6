"""A saved web page, whole, as a browser would show it on a wide screen with no scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import cssselect
import tinycss2
from lxml import etree, html

from council_daemon.context.documents import caveats, looks, markdown, plain
from council_daemon.context.documents.looks import Look
from council_daemon.context.documents.reading import Converted

_BROWSERS_OWN = """
    script, style, template, title, datalist, rp, dialog:not([open]), input[type=hidden i], input[type=password i],
    [hidden] { display: none }
    s, del, strike { text-decoration: line-through }  sup { vertical-align: super }  sub { vertical-align: sub }
"""
_PROPERTIES = ("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align")
_BLOCKS = ["p", "div", "li", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "br", "hr", "caption", "blockquote"]
_PLAIN_BLOCKS = [
    "address",
    "article",
    "aside",
    "button",
    "center",
    "dd",
    "details",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "legend",
    "main",
    "nav",
    "noscript",
    "section",
    "summary",
]
_KEPT_ATTRIBUTES = ("colspan", "rowspan", "start", "type", "value")
_BOOK = {
    "mimetype": b"application/epub+zip",
    "META-INF/container.xml": b'<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
    "book.opf": b'<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="page" href="page.xhtml" '
    b'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="page"/></spine></package>',
}
"""The converter reads HTML only as a chapter of a book."""


def read(content: bytes) -> Converted:
    seen = markdown.Seen()
    page = mended(content, seen)
    return markdown.convert(markdown.zipped(_BOOK | {"page.xhtml": page}), "epub", seen)


def mended(content: bytes, seen: markdown.Seen, style_sheet: str = "") -> bytes:
    """The page as XHTML, with what its styles and form fields say written into its text."""
    source = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", plain.decode(content))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = html.document_fromstring(source.encode(), parser)
    if not style_sheet and page.xpath("//link[contains(@rel, 'stylesheet')]"):
        seen.caveats.append(caveats.formatting())
    styles = _styles(page, style_sheet)
    body = etree.Element("body")
    for element in page:  # What follows a stray </body> is shown too.
        if element.tag != "head":
            _copy(element, body, Look(), styles, seen)
    for block in body.iter("div"):  # The converter would run these together.
        block.tag = "p" if all(inner.tag in ("span", "br") for inner in block.iterdescendants()) else "div"
    seen.paragraphs += _paragraphs(body)
    return b'<html xmlns="http://www.w3.org/1999/xhtml">%b</html>' % etree.tostring(body, encoding="utf-8")


def _copy(element: Any, parent: Any, outer: Look, styles: dict[Any, dict[str, str]], seen: markdown.Seen) -> None:
    """Add what shows of an element to a new tree, which holds nothing that the converter would stumble on."""
    style = styles.get(element, {})
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return
    look = replace(
        outer,
        struck=outer.struck or "line-through" in style.get("text-decoration", ""),
        raised=outer.raised or style.get("vertical-align") == "super",
        lowered=outer.lowered or style.get("vertical-align") == "sub",
    )
    if element.tag in ("img", "svg", "canvas", "iframe", "frame", "object", "embed"):
        seen.caveats.append(caveats.pictures())
    copy = etree.SubElement(parent, _tag(element, style))
    copy.attrib.update({name: value for name, value in element.items() if name in _KEPT_ATTRIBUTES})
    if element.tag in ("input", "select"):
        copy.text = f" {look.shown(_filled_in(element))} "
        return
    copy.text = look.shown(element.text or "")
    for child in element:
        _copy(child, copy, look, styles, seen)
        _append(copy, look.shown(child.tail or ""))
    if style.get("display") in ("flex", "inline-flex", "grid"):  # Its parts stand apart, with no space between them.
        for part in copy:
            part.tail = f" {part.tail or ''}"


def _tag(element: Any, style: dict[str, str]) -> str:
    if element.tag in (*_BLOCKS, "table", "thead", "tbody", "tfoot", "tr", "ul", "ol"):
        return str(element.tag)
    return "div" if element.tag in (*_PLAIN_BLOCKS, "text") or style.get("display") == "block" else "span"


def _append(element: Any, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text += text


def _filled_in(field: Any) -> str:
    if field.tag == "select":
        chosen = field.xpath(".//option[@selected]") or field.xpath(".//option")[:1]
        return ", ".join(option.text_content().strip() for option in chosen)
    return looks.box(field.checked) if field.checkable else field.get("value", "")


def _paragraphs(body: Any) -> list[str]:
    pieces = []
    for event, element in etree.iterwalk(body, events=("start", "end")):
        pieces += ["\0" * (element.tag != "span"), (element.text if event == "start" else element.tail) or ""]
    return [" ".join(paragraph.split()) for paragraph in "".join(pieces).split("\0")]


def _styles(page: Any, style_sheet: str) -> dict[Any, dict[str, str]]:
    """The value that wins, for each element, of each property that can change what its text says."""
    own = [element.text or "" for element in page.iter("style") if _on_a_wide_screen(element.get("media", ""))]
    candidates = []
    for origin, sheet in enumerate((_BROWSERS_OWN, "\n".join([style_sheet, *own]))):
        for selector, declarations in _rules(tinycss2.parse_stylesheet(sheet)):
            with suppress(cssselect.SelectorError, etree.XPathError):
                elements = page.xpath(cssselect.HTMLTranslator().selector_to_xpath(selector))
                candidates += [
                    ((each.important, origin, selector.specificity()), each, elements) for each in declarations
                ]
    for element in page.xpath("//*[@style]"):
        candidates += [((each.important, 2, (0, 0, 0)), each, [element]) for each in _declared(element.get("style"))]

    styles: dict[Any, dict[str, str]] = defaultdict(dict)
    for _, declaration, elements in sorted(candidates, key=lambda candidate: candidate[0]):
        name, value = declaration.lower_name.removesuffix("-line"), tinycss2.serialize(declaration.value)
        for element in elements:
            styles[element][name] = value.strip().lower()
    styles.pop(page.find("body"), None)  # A page may hide itself until a script has run.
    return styles


def _rules(nodes: list[Any]) -> Iterator[tuple[cssselect.Selector, list[Any]]]:
    for node in nodes:
        if node.type == "at-rule" and node.lower_at_keyword in ("media", "layer", "supports") and node.content:
            if _on_a_wide_screen(tinycss2.serialize(node.prelude)):
                yield from _rules(tinycss2.parse_rule_list(node.content))
        elif node.type == "qualified-rule" and (declarations := _declared(node.content)):
            with suppress(cssselect.SelectorError):
                selectors = cssselect.parse(tinycss2.serialize(node.prelude).strip())
                yield from ((selector, declarations) for selector in selectors if not selector.pseudo_element)


def _declared(block: Any) -> list[Any]:
    found = tinycss2.parse_blocks_contents(block)
    return [each for each in found if each.type == "declaration" and each.lower_name in _PROPERTIES]


def _on_a_wide_screen(media: str) -> bool:
    return "max-" not in media and ("print" not in media or "screen" in media)
