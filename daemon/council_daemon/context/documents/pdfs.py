"""PDFs: whole for a model that takes them, and otherwise as text, with pictures of the pages that have none.

A credential can be taken out of text alone, so a file that holds one never goes whole, nor its page as a picture.
"""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pypdf
import pypdfium2
from pypdfium2 import raw

from council_daemon.context.credentials import may_hold_one, without_credentials
from council_daemon.context.documents import caveats, looks, pdf_layout, pictures
from council_daemon.context.documents.reading import MAX_PDF_PAGES, MAX_PICTURES, Converted, encrypted, too_large
from council_daemon.faults import Fault
from council_daemon.language import _

_PICTURE_PIXELS = 3 * 10**6
_PUSH_BUTTON, _PASSWORD = 1 << 16, 1 << 13
_HIDDEN = 0b100010


@dataclass(frozen=True)
class _Page:
    number: int
    text: str
    is_scan: bool
    """Its words are in a picture, or in a font that does not say which letters it draws."""
    has_pictures: bool
    """Or signs that its text does not give."""
    has_credential: bool


def whole(content: bytes) -> Converted:
    """Vendors may drop what was filled in or struck out on top of a page, so such a page goes as text too."""
    reader = _open(content)
    marked = [number for number, page in enumerate(reader.pages, 1) if any(_marks(page))]
    pages = _pages(content, reader, sorted({*marked, *_suspects(content, reader)}))
    if any(page.has_credential for page in pages):
        return text_and_pictures(content)
    text = _text([page for page in pages if page.number in marked])
    copies = []
    if reader.is_encrypted:  # One that only restricts printing or copying opens for anyone, but no vendor takes it.
        pypdf.PdfWriter(clone_from=reader).write(decrypted := io.BytesIO())
        copies.append(decrypted.getvalue())
    return Converted(
        text=text and f"The whole file is attached. These pages of it were filled in or marked:\n\n{text}",
        media_type="application/pdf",
        copies=tuple(copies),
        pages=len(reader.pages),
        caveats=(caveats.pictures(),) * _has_files(reader),
    )


def text_and_pictures(content: bytes) -> Converted:
    reader = _open(content)
    pages = _pages(content, reader)
    wanted = [page for page in pages if page.is_scan or page.has_pictures]
    if not (safe := [page for page in wanted if not page.has_credential]):
        return Converted(text=_text(pages), caveats=_left_out(reader, wanted))
    shown = sorted(sorted(safe, key=lambda page: not page.is_scan)[:MAX_PICTURES], key=lambda page: page.number)
    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    drawn = (piece for page in shown for piece in pictures.slices(_drawn(document[page.number - 1])))
    converted = pictures.as_pictures(drawn, _left_out(reader, [page for page in wanted if page not in shown]))
    return replace(converted, text=f"{_text(pages)}\n\n[The attached pictures are of these pages: {_numbers(shown)}]")


def text_alone(content: bytes) -> Converted:
    reader = _open(content)
    pages = _pages(content, reader)
    if not any(page.text for page in pages):
        cause = _("It is a scan with no text, and this model cannot see.")
        raise Fault(cause, _("Run OCR on it first, or choose a model that can see."))
    return Converted(text=_text(pages), caveats=_left_out(reader, pages))


def _open(content: bytes) -> pypdf.PdfReader:
    reader = pypdf.PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise encrypted()
    if not 0 < (pages := len(reader.pages)) <= MAX_PDF_PAGES:
        raise too_large(_("It has %(pages)s pages, and a PDF may have 1 to %(most)s.", pages=pages, most=MAX_PDF_PAGES))
    if reader.root_object.get("/NeedsRendering") == pypdf.generic.BooleanObject(True):
        raise Fault(_("It is a form that only Adobe Reader can show."), _("Print it to a new PDF, and link that."))
    return reader


def _suspects(content: bytes, reader: pypdf.PdfReader) -> Iterator[int]:
    """The pages that may hold a credential. Laying out all the others would take seconds."""
    for number, page in enumerate(pypdfium2.PdfDocument(content), 1):
        if may_hold_one(page.get_textpage().get_text_range()) or _hides_credential(reader.pages[number - 1]):
            yield number
        page.close()


def _pages(content: bytes, reader: pypdf.PdfReader, numbers: list[int] | None = None) -> list[_Page]:
    document, pages = pypdfium2.PdfDocument(content), []
    for number in range(1, len(reader.pages) + 1) if numbers is None else numbers:
        page = document[number - 1]
        drawn = list(page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)))
        marks = list(_marks(reader.pages[number - 1]))
        text = pdf_layout.text(page, drawn, marks)
        images = [each.get_bounds() for each in drawn if each.type == raw.FPDF_PAGEOBJ_IMAGE]
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images) / math.prod(
            page.get_size()
        )
        letters = len("".join(text.split()))
        is_garbled = text.count(looks.UNREADABLE) > letters / 5
        is_scan = is_garbled or (bool(drawn) and not letters) or (covered > 0.5 and letters < 200)
        has_pictures = covered > 0.04 or looks.UNREADABLE in text or _has(reader.pages[number - 1], "/Ink", "/Stamp")
        has_credential = without_credentials(text) != text or _hides_credential(reader.pages[number - 1])
        pages.append(_Page(number, "" if is_garbled else text, is_scan, has_pictures, has_credential))
        page.close()
    return pages


def _annotations(page: pypdf.PageObject) -> Iterator[Any]:
    for entry in page.annotations or ():
        annotation = entry.get_object()
        if isinstance(annotation, dict) and not _get(annotation, "/F", 0) & _HIDDEN and "/Rect" in annotation:
            yield annotation


def _has(page: pypdf.PageObject, *kinds: str) -> bool:
    return any(annotation.get("/Subtype") in kinds for annotation in _annotations(page))


def _hides_credential(page: pypdf.PageObject) -> bool:
    """In a comment, or in a field that shows only dots."""
    for annotation in _annotations(page):
        comment = str(_get(annotation, "/Contents", ""))
        is_masked = _get(annotation, "/Ff", 0) & _PASSWORD and _get(annotation, "/V", "")
        if is_masked or without_credentials(comment) != comment:
            return True
    return False


def _has_files(reader: pypdf.PdfReader) -> bool:
    return "/EmbeddedFiles" in _get(reader.root_object, "/Names", {})


def _marks(page: pypdf.PageObject) -> Iterator[pdf_layout.Mark]:
    """What lies on top of a page: the values of a form, typed text, and lines that strike text out."""
    for annotation in _annotations(page):
        match annotation.get("/Subtype"):
            case "/Widget" if value := _value(annotation):
                yield pdf_layout.Mark(_box(annotation["/Rect"]), value)
            case "/FreeText" if typed := _get(annotation, "/Contents", ""):
                yield pdf_layout.Mark(_box(annotation["/Rect"]), str(typed))
            case "/StrikeOut":
                corners = _get(annotation, "/QuadPoints", annotation["/Rect"])
                yield from (pdf_layout.Mark(_box(corners[at : at + 8])) for at in range(0, len(corners), 8))


def _box(points: list[Any]) -> pdf_layout.Box:
    xs, ys = ([float(each.get_object()) for each in points[axis::2]] for axis in (0, 1))
    return min(xs), min(ys), max(xs), max(ys)


def _value(field: Any) -> str:
    value, flags = _get(field, "/V", ""), _get(field, "/Ff", 0)
    match _get(field, "/FT", ""):
        case "/Btn" if not flags & _PUSH_BUTTON:
            return looks.box(_get(field, "/AS", value) not in ("/Off", ""))
        case "/Ch":  # An option is a text, or a code and the text that shows for it.
            labels = {each[0]: each[1] for each in _get(field, "/Opt", []) if isinstance(each, list)}
            return ", ".join(str(labels.get(each, each)) for each in (value if isinstance(value, list) else [value]))
        case "/Tx" if not flags & _PASSWORD:
            return str(pypdf.generic.create_string_object(value.get_data()) if hasattr(value, "get_data") else value)
        case "/Sig" if value:
            return "(signed)"
    return ""


def _get(entry: Any, key: str, default: Any) -> Any:
    """A field takes what it lacks from its parents."""
    value = entry.get_inherited(key, default)
    return default if pypdf.generic.is_null_or_none(value) else value


def _drawn(page: Any) -> Any:
    return page.render(scale=math.sqrt(_PICTURE_PIXELS / math.prod(page.get_size()))).to_pil()


def _text(pages: list[_Page]) -> str:
    if not any(page.text or page.is_scan for page in pages):
        return ""
    return "\n\n".join(f"[Page {page.number}]\n{page.text or '(no text could be read on this page)'}" for page in pages)


def _numbers(pages: list[_Page]) -> str:
    return ", ".join(str(page.number) for page in pages)


def _left_out(reader: pypdf.PdfReader, unseen: list[_Page]) -> tuple[str, ...]:
    """`unseen` are the pages of which the model gets only the text."""
    told = []
    if scans := [page for page in unseen if page.is_scan]:
        told.append(_("These pages are scans, and are not read: %(pages)s. Run OCR on it.", pages=_numbers(scans)))
    if _has_files(reader) or any(page.has_pictures and not page.is_scan for page in unseen):
        told.append(caveats.pictures())
    if any(_has(page, "/Text") for page in reader.pages):
        told.append(caveats.comments())
    return tuple(told)
