"""The tags of a note, from its properties and its text."""

import re

from council_daemon.obsidian.links import folded
from council_daemon.obsidian.notes import Note

_TAG_OR_CODE = re.compile(r"```.*?```|`[^`\n]*+`|#(?<!\S#)([\w/-]++)", re.DOTALL)


def tags_of(note: Note) -> set[str]:
    """Without the #, and folded. Digits alone are no tag."""
    listed = re.findall(r"[\w/-]+", note.text("tags"))
    return {folded(tag) for tag in (*listed, *_TAG_OR_CODE.findall(note.body)) if tag and not tag.isdigit()}
