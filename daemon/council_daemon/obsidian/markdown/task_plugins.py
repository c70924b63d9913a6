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
_EMOJI_FIELD = rf"""
        [📅📆🗓⏳⌛🛫⏰]\ufe0f? \s* {_DATE}
      | [🔺⏫🔼🔽⏬]\ufe0f? | (?<!\S) !![1-4] (?!\S)
      | 🔁\ufe0f? \s* every [a-z0-9,\s]*+
      | [⛔🏁]\ufe0f? \s* [a-z0-9_,-]++
"""
_VALUE = rf":: (?:{_LINK}|[^\[\]()])*+ [\])]"
_TAG = r"(?<!\S) \# [\w/-]*[^\W\d][\w/-]*+"
_FIELD = re.compile(rf"[ \t]? (?: {_EMOJI_FIELD} | [\[(] [^\[\]():]{{1,40}} {_VALUE} | {_TAG} )", re.VERBOSE)
_PLANNED = re.compile(
    rf"[ \t]? (?: {_EMOJI_FIELD} | [\[(] (?:due|scheduled|start|priority|repeat) {_VALUE} )", re.VERBOSE
)
_LAST_TAGS = re.compile(rf"(?: [ \t] {_TAG} ){{1,20}}+ [ \t]*+ $", re.VERBOSE | re.MULTILINE)
_DUE = re.compile(r"(?:[📅📆🗓]\ufe0f?|[\[(]due::)\s*(?:\[\[)?(\d{4}-\d\d-\d\d)")


def due_date(text: str) -> dt.date | None:
    """The day on which a task is due, in the format of Tasks or of Dataview. A day that does not exist is none."""
    try:
        return dt.date.fromisoformat(_DUE.findall(text)[-1])
    except (IndexError, ValueError):
        return None


def inline_values(text: str, name: str) -> set[str]:
    """The first word, in lower case, of each value that Dataview's `name:: value` gives outside code."""
    if "::" not in text:
        return set()
    field = re.compile(rf"(?<![^\W_]){name}[*_]{{0,2}}::[ \t]*+(\w++)", re.IGNORECASE)
    return set(map(str.lower, field.findall(code_blanked(text)))) if field.search(text) else set()


def without_stamps(text: str) -> str:
    """Text without the bookkeeping that nobody types: when a box was ticked, and its id in another program."""
    return _STAMP.sub("", text).strip()


def without_fields(text: str, own: str = "") -> str:
    """Text without its stamps, due dates, priorities and tags, except those that also stand in the text `own`."""
    kept = "".join(own.replace("\\", "").split())
    return _FIELD.sub(lambda field: field[0] * ("".join(field[0].split()) in kept), without_stamps(text)).strip()


def without_planning(text: str) -> str:
    """Text without its stamps, due dates and priorities, and the tags that end its lines. Other fields are facts."""
    return _LAST_TAGS.sub("", _PLANNED.sub("", without_stamps(text))).strip()
