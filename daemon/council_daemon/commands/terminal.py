"""Printing. A file's name or a model's words must not steer the terminal."""

import logging
import sys

import typer


def say(text: str, *, error: bool = False) -> None:
    from council_daemon.vault import inert

    typer.echo(inert.terminal(text), err=error)


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            say(self.format(record))
        except OSError:  # The terminal has gone. The notes still say everything.
            self.handleError(record)


def log_to_terminal() -> None:
    """One plain line for each event. The journal adds its own times."""
    handler = _Lines()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s" if sys.stdout.isatty() else None, "%H:%M:%S"))
    logger = logging.getLogger("council_daemon")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
