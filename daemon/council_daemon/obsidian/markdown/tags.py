"""The tags of a note, from its properties and its text."""

import re

from council_daemon.obsidian.markdown.links import folded

_TAG_OR_CODE = re.compile(r"```.*?```|`[^`\n]*+`|#(?<!\S#)([\w/-]++)", re.DOTALL)


def tags_of(listed: str, body: str) -> set[str]:
    """Those `listed` in its tags property and those in its body, folded and without the #. Digits alone are no tag."""
    named = re.findall(r"[\w/-]+", listed)
    return {folded(tag) for tag in (*named, *_TAG_OR_CODE.findall(body)) if tag and not tag.isdigit()}


def without_tag(tag: str, text: str) -> str:
    """Text less a tag in any letter case, and those nested under it."""
    return re.sub(rf"[ \t]*(?<!\S)#{re.escape(tag)}(?:/[\w/-]*)?(?![\w-])", "", text, flags=re.IGNORECASE)
