"""PDFs of any length and size."""

import io
import random

import pypdf


def scan_of(pages, size=0):
    """Blank pages, padded to about `size` bytes with noise that does not compress."""
    writer, content = pypdf.PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(595, 842)
    writer.add_attachment("noise", random.Random(0).randbytes(size))
    writer.write(content)
    return content.getvalue()
