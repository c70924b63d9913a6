"""Printing. A file's name or a model's words must not steer the terminal."""

import json
import logging
import sys
from contextlib import suppress

import typer

from council_daemon.obsidian import inert


def say(text: str, *, error: bool = False) -> None:
    typer.echo(inert.terminal(text), err=error)


def say_json(value: object) -> None:
    """Print JSON in ASCII, which cannot steer the terminal and yet loses no character."""
    typer.echo(json.dumps(value, indent=2, default=str))


def pick(question: str, choices: dict[str, str], *, default: str | None = None) -> str:
    """The key of the choice that the user makes, by its number or by that key. What else they type is not repeated."""
    numbers = {str(number): key for number, key in enumerate(choices, start=1)}
    say("\n".join([f"\n{question}", *(f"  {number}. {one_line(choices[key])}" for number, key in numbers.items())]))
    usual = next((number for number, key in numbers.items() if key == default), None)
    while True:
        typed = str(typer.prompt("Number", usual)).strip().lower()
        if (key := numbers.get(typed, typed)) in choices:
            return key
        say(f"Type a number from 1 to {len(choices)}.")


def one_line(text: str) -> str:
    """Put a value on one line, so that it cannot forge the lines that follow it."""
    return " ".join(inert.terminal(text).split())


def wrapped(text: str, indent: str = "") -> str:
    """Indent text, and fold it to the terminal's width. A pipe gets whole lines."""
    text = inert.terminal(text)
    lines = text.split("\n")
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        console = Console()
        lines = [line.plain for line in Text(text).wrap(console, max(10, console.width - len(indent)))]
    return "\n".join((indent + line).rstrip() for line in lines)


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # The terminal has gone. The notes still say everything.
            say(self.format(record))


class _WithoutWords(logging.Formatter):
    """Logs where a library complained but not its words, which may quote a prompt, a reply or a token."""

    def format(self, record: logging.LogRecord) -> str:
        raised = f" ({record.exc_info[0].__name__})" if record.exc_info and record.exc_info[0] else ""
        return f"{record.name} logged a problem{raised} at {record.filename}:{record.lineno}."


def log_to_terminal() -> None:
    """One plain line for each event. The journal adds its own times."""
    from council_daemon.host.autostart import job

    times = "%H:%M:%S" if sys.stdout.isatty() else "%Y-%m-%d %H:%M:%S" if job.is_this_process() else None
    ours = _Lines()
    ours.setFormatter(logging.Formatter("%(asctime)s %(message)s" if times else None, times))
    logger = logging.getLogger("council_daemon")
    logger.handlers, logger.propagate = [ours], False
    logger.setLevel(logging.INFO)

    theirs = _Lines(logging.ERROR)
    theirs.setFormatter(_WithoutWords())
    logging.basicConfig(handlers=[theirs])  # This also keeps ANTHROPIC_LOG=debug from adding a handler.
