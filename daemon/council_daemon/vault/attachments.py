"""PDFs and images: what is in one, and whether a model will take it. One bad file would fail every call it joins."""

import io
import struct

from council_daemon.faults import Fault

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
MAX_IMAGE_SIDE = 8000
MAX_PDF_PAGES = 100

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def pdf_pages(content: bytes, *, with_text: bool) -> list[str]:
    """One string for each page: its text if that was asked for, or else nothing."""
    import pypdf

    encrypted = Fault("It is an encrypted PDF.", "Save a copy without a password, and link that.")
    try:
        reader = pypdf.PdfReader(io.BytesIO(content))
        if reader.is_encrypted:
            raise encrypted
        if not 0 < len(reader.pages) <= MAX_PDF_PAGES:
            raise Fault(
                f"It has {len(reader.pages)} pages, and a PDF may have 1 to {MAX_PDF_PAGES}.",
                "Save the pages that matter as a new PDF, and link that.",
            )
        return [page.extract_text().strip() if with_text else "" for page in reader.pages]
    except Fault:
        raise
    except pypdf.errors.DependencyError:  # It wants a cipher library.
        raise encrypted from None
    except Exception as error:  # A damaged file can raise nearly anything inside pypdf.
        raise Fault("It is damaged, or not a PDF.", "Export it again.") from error


def image_type(content: bytes) -> str:
    """The media type by content. Files saved from the web often carry the wrong suffix, which the API refuses."""
    try:
        kind, sides = _measured(content)
    except (ValueError, struct.error):
        raise Fault(
            "It is damaged, or not a PNG, JPEG, GIF or WebP image.", "Export it again as PNG or JPEG."
        ) from None
    if max(sides) > MAX_IMAGE_SIDE:
        raise Fault(f"It is {max(sides)} pixels long, and the limit is {MAX_IMAGE_SIDE}.", "Scale it down, or crop it.")
    return f"image/{kind}"


def _measured(content: bytes) -> tuple[str, tuple[int, ...]]:
    if content.startswith(b"\x89PNG\r\n\x1a\n"):
        return "png", struct.unpack_from(">II", content, 16)
    if content.startswith((b"GIF87a", b"GIF89a")):
        return "gif", struct.unpack_from("<HH", content, 6)
    if content.startswith(b"\xff\xd8"):
        return "jpeg", _jpeg_sides(content)
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return "webp", _webp_sides(content)
    raise ValueError


def _jpeg_sides(content: bytes) -> tuple[int, ...]:
    position = 2
    while True:
        marker, length = struct.unpack_from(">xBH", content, position)
        if marker in _JPEG_FRAMES:
            return struct.unpack_from(">HH", content, position + 5)
        position += 1 if marker == 0xFF else 2 + length


def _webp_sides(content: bytes) -> tuple[int, ...]:
    if content[12:16] == b"VP8X":
        return tuple(int.from_bytes(side, "little") + 1 for side in struct.unpack_from("3s3s", content, 24))
    if content[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", content, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    return tuple(side & 0x3FFF for side in struct.unpack_from("<HH", content, 26))
