"""Files that are not notes: which kinds can be read, and reading one safely.

Each is opened in a process of its own. A file that crashes a library, or unpacks without end, then costs only itself,
and the daemon never holds those libraries in memory.
"""

import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from council_daemon.children import DEAF_TO_CTRL_C
from council_daemon.context.documents import plain
from council_daemon.faults import Fault

Format = Literal["text", "page", "canvas", "office", "pdf", "pdf-text", "image"]

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_MEMORY_BYTES = 768 * 2**20
MAX_SECONDS = 60
MAX_PDF_PAGES = 100
MAX_PIXELS = 64 * 10**6
MAX_IMAGE_SIDE = 8000
MAX_IMAGE_BYTES = 7 * 2**20
"""Base64 makes that just under the API's 10 MB. A picture that is larger, by this or by its side, is scaled down."""

_SUFFIXES: dict[Format, str] = {
    "text": ".txt .text .markdown .csv .tsv .json .yaml .yml .xml .log .ics",
    "page": ".html .htm",
    "canvas": ".canvas",
    "office": ".docx .xlsx .xlsm .pptx .epub",
    "pdf": ".pdf",
    "image": ".png .jpg .jpeg .gif .webp .heic .heif .avif .bmp .tif .tiff",
}


@dataclass(frozen=True)
class Converted:
    """A file's text, or else the type in which it goes to a model as a file."""

    text: str = ""
    media_type: str = ""
    data: bytes = b""
    """What goes in the file's place. Empty if it can go as it is."""
    pages: int = 0
    caveat: str = ""
    """What its owner sees in it, and a model will not."""


def format_of(path: str) -> Format | None:
    suffix = PurePath(path).suffix.lower()
    return next((format for format, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), None)


def convert(content: bytes, format: Format) -> Converted:
    """Raises Fault if no model would take the file. One bad attachment would fail every call that it joins."""
    if not content:
        raise Fault("The file is empty.", "Wait until it has synced, or save it again.")
    if format == "text":
        return Converted(text=plain.decode(content))
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "council_daemon.context.documents.child"],
            input=pickle.dumps((format, content)),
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


def too_heavy() -> Fault:
    return Fault(
        f"It could not be opened within the limits of {MAX_MEMORY_BYTES >> 20} MB of memory and {MAX_SECONDS} seconds.",
        "Save the part that matters as a new file, and link that.",
    )
