"""Tells which kind of Office file this is, and has it mended and converted."""

import re

import anydoc

from council_daemon.context.documents import caveats, markdown, pages, plain
from council_daemon.context.documents.office import doc, docx, opendocument, pptx, rtf, xls, xlsx
from council_daemon.context.documents.office.package import Package
from council_daemon.context.documents.reading import Converted, damaged, encrypted
from council_daemon.faults import Fault
from council_daemon.language import _

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""The container of Office before 2007, and of a later file that has a password."""
_EARLY_EXCEL = (b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\x09\x08")


def read(content: bytes) -> Converted:
    """The content decides, and not the suffix: a bank's .xls is often a web page or plain text."""
    if content.startswith(b"PK"):
        return _read_package(Package(content))
    if content.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise encrypted()
    if content.startswith(_COMPOUND_FILE) and _is_word(content):
        return doc.read(content)
    seen = markdown.Seen()
    if content.startswith((_COMPOUND_FILE, *_EARLY_EXCEL)):
        return markdown.convert(xls.as_xlsx(content, seen), "xlsx", seen)
    if content.lstrip().startswith(b"{\\rt"):
        return markdown.convert(rtf.mended(content, seen), "rtf", seen)
    if re.search(rb"<(html|table|body|HTML|TABLE|BODY)\b", content[:8192]) and not content.startswith(b"MIME"):
        return pages.read(content)
    if content.lstrip().startswith((b"%PDF", b"MIME")):
        raise damaged()
    if content.lstrip().startswith(b"<"):
        raise Fault(_("It is in one of Office's XML formats, which are not read."), _("Export it as PDF or text."))
    return Converted(text=plain.decode(content))


def _is_word(content: bytes) -> bool:
    """A workbook may have a Word file embedded in it."""
    return anydoc.format_from_bytes(content) in ("doc", None) and "worddocument".encode("utf-16-le") in content.lower()


def _read_package(package: Package) -> Converted:
    seen = markdown.Seen()
    if any(re.search(r"(^|/)(media|images|pictures|charts|embeddings|object \d+)/.", name) for name in package.names):
        seen.caveats.append(caveats.pictures())
    format = anydoc.format_from_bytes(package.content())
    match format:
        case "docx":
            docx.mend(package, seen)
        case "xlsx":
            xlsx.mend(package, seen)
        case "pptx":
            pptx.mend(package, seen)
        case "odt" | "ods":
            opendocument.mend(package, seen)
        case "epub":
            _mend_book(package, seen)
        case _:
            raise damaged()
    return markdown.convert(package.content(), format, seen)


def _mend_book(book: Package, seen: markdown.Seen) -> None:
    style_sheet = "\n".join(book.read(name).decode(errors="replace") for name in book.names if name.endswith(".css"))
    for name in book.names:
        if name.endswith((".xhtml", ".html", ".htm")):
            chapter = re.sub(rb"<(title|script|style)\b[^>]*/>", b"", book.read(name))  # HTML would never close these.
            book.replace(name, pages.mended(chapter, markdown.Seen(), style_sheet))
