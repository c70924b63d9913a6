"""The one reader and writer of Obsidian's Markdown: links, boxes, tags, comments and callouts. It does no I/O."""

from council_daemon.obsidian.markdown.comments import without_comments
from council_daemon.obsidian.markdown.links import without_links
from council_daemon.obsidian.markdown.structure import Box, Heading, Outline, comparable, json_block, outline

__all__ = ["Box", "Heading", "Outline", "comparable", "json_block", "outline", "without_comments", "without_links"]
