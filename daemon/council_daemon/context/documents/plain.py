"""Files that are text already. They need no library, so the daemon reads them itself."""

import codecs
import re

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian.line_ends import with_plain_line_ends

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_AS_BROWSERS_TAKE_IT = {
    "iso-8859-1": "windows-1252",
    "us-ascii": "windows-1252",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    **dict.fromkeys(["utf-16", "unicode"], "utf-8"),  # If it were UTF-16, its header could not have been read.
}
_DECLARED = re.compile(rb"""<(?:\?xml\s[^>]*encoding|meta\s[^>]*charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def decode(content: bytes) -> str:
    """Text is UTF-8, or what its own mark or header declares. A guess could turn £ into Ł, and nobody would know."""
    declared = _DECLARED.search(content[:8192]) if content.lstrip().startswith(b"<") else None
    encoding = declared[1].decode().lower() if declared else "utf-8"
    encoding = _AS_BROWSERS_TAKE_IT.get(encoding, encoding)
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), encoding)
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        name = encoding.upper()
        raise Fault(
            _("It is not text in %(encoding)s. Older encodings, such as Windows-1252, are not guessed.", encoding=name),
            _("Save it again as UTF-8. In Excel, choose Save As and then CSV UTF-8."),
        )
    return with_plain_line_ends(text)
