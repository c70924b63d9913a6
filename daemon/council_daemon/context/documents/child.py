"""The process in which one file is read. Only the module for its format is imported, so that it starts quickly."""

import pickle
import pkgutil
import sys

from council_daemon.context.documents.reading import MAX_MEMORY_BYTES, Converted, Format, damaged, too_heavy
from council_daemon.faults import Fault
from council_daemon.language import _, speaking

_READERS: dict[Format, str] = {
    "page": "pages:read",
    "canvas": "canvas:read",
    "office": "office.files:read",
    "image": "pictures:read",
    "pdf": "pdfs:whole",
    "pdf-pictures": "pdfs:text_and_pictures",
    "pdf-text": "pdfs:text_alone",
}


def read(content: bytes, format: Format) -> Converted:
    """Whatever goes wrong is raised as a Fault."""
    try:
        converted: Converted = pkgutil.resolve_name(f"{__package__}.{_READERS[format]}")(content)
    except Fault:
        raise
    except MemoryError:
        raise too_heavy() from None
    except ModuleNotFoundError as error:
        cause = _("Reading it needs %(name)s, which is not installed here.", name=error.name)
        raise Fault(cause, _("Export it as PDF or text.")) from None
    except Exception as error:  # A damaged file can raise nearly anything inside these libraries.
        raise damaged() from error
    return converted


def _answer(format: Format, content: bytes, language: str) -> Converted | tuple[str, str]:
    """What the file holds, or the cause and remedy of its refusal."""
    try:
        with speaking(language):
            return read(content, format)
    except Fault as refusal:
        return refusal.cause, refusal.remedy


if __name__ == "__main__":
    if sys.platform == "linux":  # The others have no such limit, or do not enforce it.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # A library's warning must not get into the answer.
    pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), answers)
