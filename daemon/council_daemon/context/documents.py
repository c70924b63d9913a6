"""PDFs and images: what is in one, and whether a model will take it. One bad file would fail every call it joins."""

import io

from council_daemon.faults import Fault

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
MAX_IMAGE_SIDE = 8000
MAX_PDF_PAGES = 100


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
    from PIL import Image

    too_large = Fault(f"It is over the limit of {MAX_IMAGE_SIDE} pixels a side.", "Scale it down, or crop it.")
    try:
        image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP"))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        raise Fault(
            "It is damaged, or not a PNG, JPEG, GIF or WebP image.", "Export it again as PNG or JPEG."
        ) from None
    if max(image.size) > MAX_IMAGE_SIDE:
        raise too_large
    return "image/jpeg" if image.format == "MPO" else Image.MIME[image.format or ""]  # Phones add a depth map to JPEGs.
