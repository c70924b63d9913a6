"""The box that ends a request or a gate. Its tick is the user's consent."""

from council_daemon.language import typed
from council_daemon.obsidian import markdown
from council_daemon.obsidian.markdown.task_plugins import without_fields

SEND = "send to the council"
SPELLINGS = tuple(map(markdown.comparable, typed.spellings("Send to the council")))
"""Its words, in every language."""


def is_send(label: str) -> bool:
    return markdown.comparable(without_fields(label)).startswith(SPELLINGS)


def send_boxes(note: markdown.Outline) -> list[markdown.Box]:
    return [box for box in note.boxes if is_send(box.label)]


def odd_marks(sends: list[markdown.Box]) -> str:
    """The marks in these boxes that are neither a tick nor a blank, such as the / of a task in progress."""
    return "".join(box.mark for box in sends if not box.ticked).strip()
