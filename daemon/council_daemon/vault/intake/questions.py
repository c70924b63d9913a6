"""A question taken apart into what no tool changes, which is its words, and its links, which Obsidian rewrites."""

import hashlib
import re
from functools import lru_cache

from council_daemon.obsidian import links
from council_daemon.obsidian.wording import wording

_LINK = re.compile(r"\[\[[^\[\]\n]+\]\]|\[[^\[\]\n]*\]\((?:[^()\n]|\([^()\n]*\))*\)")


@lru_cache(maxsize=32)
def words_of(question: str) -> str:
    """A hash that leaves out the layout, and all but the places of links into the vault."""
    unlinked = _LINK.sub(lambda found: "§" if links.find(found[0]) else found[0], question)
    return hashlib.sha256(wording(unlinked).encode(errors="replace")).hexdigest()[:16]


def links_of(question: str) -> tuple[links.Link, ...]:
    """In order, with any repeats."""
    return tuple(link for found in _LINK.findall(question) for link in links.find(found))
