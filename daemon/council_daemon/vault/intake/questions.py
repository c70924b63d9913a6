"""A question taken apart into what no tool changes, which is its words, and its links, which Obsidian rewrites."""

import hashlib
import re
from functools import lru_cache

from council_daemon.obsidian.markdown import links
from council_daemon.obsidian.markdown.wording import wording


@lru_cache(maxsize=32)
def words_of(question: str) -> str:
    """A hash that leaves out the layout, and all but the places of links into the vault."""
    unlinked = links.LINK.sub(_place, question)
    return hashlib.sha256(wording(unlinked).encode(errors="replace")).hexdigest()[:16]


def links_of(question: str) -> tuple[links.Link, ...]:
    """In order, with any repeats."""
    return tuple(link for found in links.LINK.finditer(question) for link in links.find(found[0]))


def _place(found: re.Match[str]) -> str:
    return "!" * found[0].startswith("!") + "§" if links.find(found[0]) else found[0]
