"""Obsidian's own formats: notes, links, Markdown, and text that stays text. Nothing here knows of councils."""
