"""Which kinds of file can be read, and reading one safely.

A file that needs a library is opened in a process of its own, `child.py`. One that crashes the library, or unpacks
without end, then costs only itself, and the daemon never holds those libraries in memory.
"""

import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from council_daemon import language
from council_daemon.children import DEAF_TO_CTRL_C
from council_daemon.context.documents import plain
from council_daemon.faults import Fault
from council_daemon.language import _

Format = Literal["text", "page", "canvas", "office", "image", "pdf", "pdf-pictures", "pdf-text"]
"""A PDF goes whole to a model that takes PDFs. Any other gets its text, with its scans as pictures if it can see."""

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_MEMORY_BYTES = 768 * 2**20
MAX_SECONDS = 60
MAX_PDF_PAGES = 100
MAX_PICTURES = 20
MAX_PIXELS = 64 * 10**6

_SUFFIXES: dict[Format, str] = {
    "text": ".txt .text .markdown .csv .tsv .json .yaml .yml .xml .log .ics",
    "page": ".html .htm",
    "canvas": ".canvas",
    "office": ".docx .docm .doc .odt .rtf .xlsx .xlsm .xls .ods .pptx .epub",
    "pdf": ".pdf",
    "image": ".png .jpg .jpeg .gif .webp .heic .heif .avif .bmp .tif .tiff",
}


@dataclass(frozen=True)
class Converted:
    """What a model gets of a file: text, files of `media_type`, or both."""

    text: str = ""
    media_type: str = ""
    copies: tuple[bytes, ...] = ()
    """What goes in the file's place, such as a picture of each page. None if it can go as it is."""
    pages: int = 0
    """How many pages or pictures go as files."""
    caveats: tuple[str, ...] = ()
    """What its owner sees in it, and a model will not."""


def format_of(path: str) -> Format | None:
    suffix = PurePath(path).suffix.lower()
    return next((format for format, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), None)


def convert(content: bytes, format: Format) -> Converted:
    """Raises Fault if no model would take the file. One bad attachment would fail every call that it joins."""
    if not content:
        raise Fault(_("The file is empty."), _("Wait until it has synced, or save it again."))
    if format == "text":
        return Converted(text=plain.decode(content))
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "council_daemon.context.documents.child"],
            input=pickle.dumps((format, content, language.spoken())),
            capture_output=True,
            timeout=MAX_SECONDS,
            check=True,
            start_new_session=True,  # Ctrl-C would otherwise end it, and the file would pass for a bad one.
            creationflags=DEAF_TO_CTRL_C,
        )
    except subprocess.SubprocessError:
        raise too_heavy() from None
    answer: Converted | tuple[str, str] = pickle.loads(child.stdout)
    if isinstance(answer, tuple):
        raise Fault(*answer)
    return answer


def too_large(cause: str) -> Fault:
    return Fault(cause, _("Save the part that matters as a new file, and link that."))


def too_heavy() -> Fault:
    limits = {"megabytes": MAX_MEMORY_BYTES >> 20, "seconds": MAX_SECONDS}
    return too_large(_("It could not be opened within %(megabytes)s MB of memory and %(seconds)s seconds.", **limits))


def encrypted() -> Fault:
    return Fault(_("It is encrypted."), _("Save a copy without a password, and link that."))


def damaged() -> Fault:
    return Fault(_("It is damaged, or not the kind of file that its name says."), _("Save or export it again."))
