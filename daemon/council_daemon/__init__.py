"""A council of model personas that debates your decisions inside an Obsidian vault."""

from council_daemon import moves

moves.install()
