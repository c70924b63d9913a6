"""A zip file of XML parts, which is what most Office files are, and the few ways in which we read and change its XML.

Elements and attributes are known by their local names, because "strict" files have other namespaces than the rest.
"""

import io
import posixpath
import zipfile
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from council_daemon.context.documents import markdown
from council_daemon.context.documents.reading import MAX_UNPACKED_BYTES, too_large
from council_daemon.language import _

Element = Any


class Relation(NamedTuple):
    kind: str
    """The last word of its type, such as `header`."""
    part: str


class Package:
    """Letter case does not count in the name of a part."""

    def __init__(self, content: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise too_large(
                    _("It unpacks to more than the limit of %(number)s MB.", number=MAX_UNPACKED_BYTES >> 20)
                )
            self._parts = {name.replace("\\", "/"): archive.read(name) for name in archive.namelist()}
        self._trees: dict[str, Element] = {}
        self.names = {name.lower(): name for name in self._parts}

    def read(self, name: str) -> bytes:
        return self._parts[self.names[name.lower()]]

    def replace(self, name: str, content: bytes) -> None:
        self._parts[self.names[name.lower()]] = content

    def xml(self, name: str) -> Element:
        """Changes to it are kept. A part that is not there is an empty element."""
        if not (stored := self.names.get(name.lower())):
            return etree.Element("absent")
        if stored not in self._trees:
            is_sloppy = stored.endswith(".vml")  # Excel itself leaves tags open there.
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=is_sloppy)
            self._trees[stored] = etree.fromstring(self._parts[stored], parser)
        return self._trees[stored]

    def relations(self, name: str) -> dict[str, Relation]:
        """The parts that a part refers to, by the id that it uses. The package's own name is empty."""
        folder, file = posixpath.split(name)
        return {
            each.get("Id"): Relation(
                each.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(each.get("Target", "")))).lstrip("/"),
            )
            for each in self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
        }

    def related(self, name: str, *kinds: str) -> list[str]:
        return [relation.part for relation in self.relations(name).values() if relation.kind in kinds]

    def related_xml(self, name: str, *kinds: str) -> list[Element]:
        return [self.xml(part) for part in self.related(name, *kinds)]

    def content(self) -> bytes:
        return markdown.zipped(self._parts | {name: etree.tostring(tree) for name, tree in self._trees.items()})


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def every(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def child(element: Element, path: str) -> Element:
    """The first at a path such as `rPr/strike`, or None."""
    return None if element is None else element.find("/".join(f"{{*}}{name}" for name in path.split("/")))


def ancestors(element: Element, *names: str) -> list[Element]:
    """The nearest comes first."""
    return list(element.iterancestors(*(f"{{*}}{name}" for name in names)))


def attribute(element: Element, name: str, default: str = "") -> str:
    if element is None:
        return default
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), default)


def relation_id(element: Element) -> str:
    """A slide has an `id` of its own besides."""
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def is_on(switch: Element) -> bool:
    """An element such as `<strike/>` is on unless its value says otherwise."""
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def is_true(element: Element, name: str) -> bool:
    return attribute(element, name) in ("1", "true")


def remove(*elements: Element) -> None:
    """The text that follows each stays."""
    for element in elements:
        if (parent := element.getparent()) is not None:
            if (before := element.getprevious()) is not None:
                before.tail = (before.tail or "") + (element.tail or "")
            else:
                parent.text = (parent.text or "") + (element.tail or "")
            parent.remove(element)


def sibling_tag(element: Element, name: str) -> str:
    """A name in the namespace of an element."""
    return str(etree.QName(etree.QName(element).namespace, name))


def drop_descriptions(root: Element) -> None:
    """A picture's description does not show, and is often the path of a file on its author's machine."""
    for picture in every(root, "docPr", "cNvPr"):
        picture.attrib.pop("descr", None)


def paragraphs(root: Element) -> list[str]:
    """The text of each paragraph of a Word file or a drawing. One in a text box is not part of the one around it."""
    texts: dict[Element, list[str]] = {}
    for element in every(root, "t", "tab", "ptab", "br", "cr", "drawing", "pict", "object"):
        if (holders := ancestors(element, "p", "oMath")) and name_of(holders[0]) == "p":
            texts.setdefault(holders[0], []).append(element.text or "" if name_of(element) == "t" else " ")
    return ["".join(pieces) for pieces in texts.values()]
