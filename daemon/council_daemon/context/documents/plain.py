"""Files that are text already. They need no library, so the daemon reads them itself."""

import codecs
import re

from council_daemon.faults import Fault

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_DECLARED = re.compile(rb"""<(?:\?xml\s[^>]*encoding|meta\s[^>]*charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def decode(content: bytes) -> str:
    """Text is UTF-8, or what its own mark or header declares. A guess could turn £ into Ł, and nobody would know."""
    declared = _DECLARED.search(content[:4096]) if content.lstrip().startswith(b"<") else None
    encoding = declared[1].decode().lower() if declared else "utf-8"
    if encoding in ("iso-8859-1", "latin1", "us-ascii"):  # As in every browser, so that € is not lost.
        encoding = "windows-1252"
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), encoding)
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        raise Fault(
            f"It is not text in the {encoding.upper()} encoding. It may be in an older one, such as Windows-1252.",
            "Save it again as UTF-8: in Excel, choose Save As and then CSV UTF-8.",
        )
    return re.sub(r"\r\n?", "\n", text)
