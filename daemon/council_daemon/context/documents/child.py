"""What a model gets of each kind of file. `documents` runs this module as a process of its own, one for each file.

Each library is imported only by the function that needs it, so that the process starts quickly.
"""

import io
import json
import pickle
import re
import sys
import zipfile
from collections.abc import Callable
from typing import Any

from council_daemon.context.documents.plain import decode
from council_daemon.context.documents.reading import (
    MAX_IMAGE_BYTES,
    MAX_IMAGE_SIDE,
    MAX_MEMORY_BYTES,
    MAX_PDF_PAGES,
    MAX_PIXELS,
    MAX_UNPACKED_BYTES,
    Converted,
    Format,
    too_heavy,
)
from council_daemon.faults import Fault

_SCALED_SIDE = 2576
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_UNSEEN_IN_A_PAGE = (
    "//body//*[@hidden or self::template or contains(translate(@style, 'DISPLAYNOE ', 'displaynoe'), 'display:none')"
    " or contains(translate(@style, ' ', ''), 'visibility:hidden')]"
)


def page(content: bytes) -> Converted:
    import trafilatura
    from lxml import html

    tree = html.document_fromstring(decode(content).encode(), html.HTMLParser(encoding="utf-8"))
    for element in tree.xpath(_UNSEEN_IN_A_PAGE):
        element.drop_tree()
    main = trafilatura.extract(tree, output_format="markdown", favor_recall=True)
    return Converted(text=main or "", caveat="Only its main text is read.")


def canvas(content: bytes) -> Converted:
    """The cards from top to bottom, and then the arrows. A card that shows a file becomes an embed."""
    board = json.loads(content)
    nodes = sorted(board.get("nodes", []), key=lambda node: (node.get("y", 0), node.get("x", 0)))
    numbers = {node["id"]: number for number, node in enumerate(nodes, start=1)}
    groups = [node for node in nodes if node.get("type") == "group"]
    paragraphs = []
    for node in nodes:
        shown = (
            f"![[{node['file']}{node.get('subpath', '')}]]" if "file" in node else node.get("text") or node.get("url")
        )
        within = "".join(f", in {numbers[group['id']]}" for group in groups if _holds(group, node))
        kind = "Group" if node in groups else "Card"
        paragraphs.append(f"{kind} {numbers[node['id']]}{within}:\n{shown or node.get('label', '')}")
    for edge in board.get("edges", []):
        if edge["fromNode"] in numbers and edge["toNode"] in numbers:
            paragraphs.append(
                f"{numbers[edge['fromNode']]} → {numbers[edge['toNode']]} {edge.get('label', '')}".strip()
            )
    return Converted(text="\n\n".join(paragraphs))


def _holds(group: dict[str, Any], node: dict[str, Any]) -> bool:
    return node is not group and all(
        group[start] <= node[start] and node[start] + node[extent] <= group[start] + group[extent]
        for start, extent in (("x", "width"), ("y", "height"))
    )


def office(content: bytes) -> Converted:
    import anydoc

    names: list[str] = []
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                cause = f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB."
                raise Fault(cause, "Save the part that matters as a new file, and link that.")
            names, content = archive.namelist(), _without_hidden_parts(archive)
    try:
        markdown = anydoc.to_markdown_bytes(content, ocr="reject")  # Any other `ocr` would upload the file.
    except anydoc.EncryptedError:
        raise Fault("It is encrypted.", "Save a copy without a password, and link that.") from None
    except anydoc.ResourceLimitError:
        raise too_heavy() from None
    has_pictures = any(re.search(r"/(media|images|charts)/.", name, re.IGNORECASE) for name in names)
    return Converted(text=markdown, caveat="Its pictures and charts are left out." * has_pictures)


def _without_hidden_parts(archive: zipfile.ZipFile) -> bytes:
    """anydoc leaves out hidden sheets, rows and columns, but not Word's hidden text or a hidden slide."""
    hidden_slides = {
        name
        for name in archive.namelist()
        if name.startswith("ppt/slides/") and re.search(rb"<p:sld\b[^>]*\sshow=.(0|false)", archive.read(name))
    }
    unlinked = {name.replace("slides/", "slides/_rels/") + ".rels" for name in hidden_slides}  # To the speaker's notes.
    with zipfile.ZipFile(repacked := io.BytesIO(), "w") as visible:
        for name in archive.namelist():
            part = archive.read(name)
            if name in hidden_slides:
                part = _without(part, "//*[local-name()='spTree']/*")
            elif name in unlinked:
                part = _without(part, "/*/*")
            elif name.startswith("word/") and name.endswith(".xml") and b"vanish" in part:
                part = _without(part, "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]")
            visible.writestr(name, part)
    return repacked.getvalue()


def _without(xml: bytes, xpath: str) -> bytes:
    from lxml import etree

    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    for element in root.xpath(xpath, namespaces={"w": _WORD}):
        element.getparent().remove(element)
    return bytes(etree.tostring(root))


def pdf(content: bytes) -> Converted:
    """A PDF that only restricts printing or copying opens for anyone, but no model takes it until it is decrypted."""
    import pypdf

    reader, decrypted = _open_pdf(content), io.BytesIO()
    if reader.is_encrypted:
        pypdf.PdfWriter(clone_from=reader).write(decrypted)
    return Converted(data=decrypted.getvalue(), media_type="application/pdf", pages=len(reader.pages))


def pdf_text(content: bytes) -> Converted:
    pages = [page.extract_text().strip() for page in _open_pdf(content).pages]
    if not any(pages):
        raise Fault("It is a scan with no text, and this model gets only a PDF's text.", "Run OCR on it first.")
    numbered = (f"[Page {n}]\n{text or '(no text could be read on this page)'}" for n, text in enumerate(pages, 1))
    return Converted(text="\n\n".join(numbered), pages=len(pages))


def _open_pdf(content: bytes) -> Any:
    import pypdf

    reader = pypdf.PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Fault("It is an encrypted PDF that needs a password.", "Save a copy without one, and link that.")
    if not 0 < len(reader.pages) <= MAX_PDF_PAGES:
        raise Fault(
            f"It has {len(reader.pages)} pages, and a PDF may have 1 to {MAX_PDF_PAGES}.",
            "Save the pages that matter as a new PDF, and link that.",
        )
    return reader


def image(content: bytes) -> Converted:
    """The type comes from the content, since files saved from the web often carry the wrong suffix.

    A picture goes as it is unless no model would take it, or it holds a camera's data, such as where it was taken.
    """
    import pillow_heif
    from PIL import Image, ImageOps

    pillow_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # A JPEG of any size can be decoded small, so the limit is applied after `draft`.
    picture = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "HEIF", "AVIF", "BMP", "TIFF"))
    too_large = max(picture.size) > MAX_IMAGE_SIDE or len(content) > MAX_IMAGE_BYTES
    picture.draft(None, (_SCALED_SIDE, _SCALED_SIDE))
    if picture.width * picture.height > MAX_PIXELS:
        raise Fault(f"It is over the limit of {MAX_PIXELS // 10**6} megapixels.", "Scale it down, or crop it.")
    picture.load()
    kind = picture.format or ""
    if kind in ("PNG", "JPEG", "GIF", "WEBP") and not (too_large or picture.getexif() or picture.info.get("xmp")):
        return Converted(media_type=Image.MIME[kind])

    scaled = picture.convert("RGBA") if picture.mode in ("1", "P") else picture
    scaled.thumbnail((_SCALED_SIDE, _SCALED_SIDE))
    upright = ImageOps.exif_transpose(scaled).convert("RGBA")
    plain = Image.new("RGB", upright.size, "white")
    plain.paste(upright, mask=upright)
    plain.save(saved := io.BytesIO(), "JPEG", quality=88)
    return Converted(data=saved.getvalue(), media_type="image/jpeg")


_CONVERTERS: dict[Format, Callable[[bytes], Converted]] = {
    "page": page,
    "canvas": canvas,
    "office": office,
    "pdf": pdf,
    "pdf-text": pdf_text,
    "image": image,
}


def _answer(format: Format, content: bytes) -> Converted | tuple[str, str]:
    """What the file holds, or the cause and remedy of its refusal."""
    try:
        return _CONVERTERS[format](content)
    except Fault as fault:
        refusal = fault
    except MemoryError:
        refusal = too_heavy()
    except ModuleNotFoundError as error:
        refusal = Fault(f"Reading it needs {error.name}, which is not installed here.", "Export it as PDF or text.")
    except Exception:  # A damaged file can raise nearly anything inside these libraries.
        refusal = Fault("It is damaged, or not the kind of file that its name says.", "Save or export it again.")
    return refusal.cause, refusal.remedy


if __name__ == "__main__":
    if sys.platform == "linux":  # The others have no such limit, or do not enforce it.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
