"""What Tasks, Dataview and the plugins that sync with Todoist or TickTick write beside a box."""

import datetime as dt
import re

from council_daemon.obsidian.markdown.comments import code_blanked

_LINK = r"\[\[[^\[\]]{1,200}+\]\]"
_DATE = rf"(?:\d{{4}}-\d\d-\d\d|{_LINK})(?:[ T]\d\d:\d\d(?::\d\d)?)?"
_STAMP = re.compile(
    rf"""
    [ \t]?
    (?: [✅❌➕]\ufe0f? \s* {_DATE}
      | 🆔\ufe0f? \s* [\w-]+
      | [\[(] (?:completion|completed|created|cancelled|done|id|todoist_id|tid|✅|❌|➕)
          :: (?:{_LINK}|[^\[\]()])*+ [\])]
      | (?<!\S) \#(?:task|todoist|tdsync|ticktick) (?![\w/-])
      | \[(?:link|🔗)\] \( (?:todoist://|https://(?:\w+\.)?(?:todoist|ticktick)\.com/) [^()\s]*+ \)
      | (?<=\s) \^ (?: [A-Za-z0-9-]++ (?=[ \t]*$) | [A-Za-z0-9-]{{6}} (?=\s) )   # The id of a block.
    )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_FIELD = re.compile(
    rf"""
    [ \t]?
    (?: [📅📆🗓⏳⌛🛫⏰]\ufe0f? \s* {_DATE}
      | [🔺⏫🔼🔽⏬]\ufe0f? | (?<!\S) !![1-4] (?!\S)
      | 🔁\ufe0f? \s* every [a-z0-9,\s]*+
      | [⛔🏁]\ufe0f? \s* [a-z0-9_,-]++
      | [\[(] [^\[\]():]{{1,40}} :: (?:{_LINK}|[^\[\]()])*+ [\])]
      | (?<!\S) \# [\w/-]*[^\W\d][\w/-]*+
    )
    """,
    re.VERBOSE,
)
_DUE = re.compile(r"(?:[📅📆🗓]\ufe0f?|[\[(]due::)\s*(?:\[\[)?(\d{4}-\d\d-\d\d)")


def due_date(text: str) -> dt.date | None:
    """The day on which a task is due, in the format of Tasks or of Dataview. A day that does not exist is none."""
    try:
        return dt.date.fromisoformat(_DUE.findall(text)[-1])
    except (IndexError, ValueError):
        return None


def inline_values(text: str, name: str) -> list[str]:
    """The values of a Dataview field outside code: `name:: value` on a line of its own, or in brackets."""
    field = re.compile(rf"(?im)(?:^[ \t>*+-]*+|[\[(]){name}\**::[ \t]*+([^\s\])][^\n\])]*+)")
    return [value.strip() for value in field.findall(code_blanked(text))] if "::" in text and field.search(text) else []


def without_stamps(text: str) -> str:
    """Text without the bookkeeping that nobody types: when a box was ticked, and its id in another program."""
    return _STAMP.sub("", text).strip()


def without_fields(text: str, own: str = "") -> str:
    """Text without its stamps, due dates, priorities and tags, except those that also stand in the text `own`."""
    kept = "".join(own.replace("\\", "").split())
    return _FIELD.sub(lambda field: field[0] * ("".join(field[0].split()) in kept), without_stamps(text)).strip()
