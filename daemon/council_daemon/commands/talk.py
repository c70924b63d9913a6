"""`council-daemon say`: talk back to a session from the command line."""

from dataclasses import asdict
from typing import Annotated

import typer

import council_daemon
from council_daemon.api.vaults import NeedsAnEdit
from council_daemon.commands import terminal
from council_daemon.commands.ask import NO_DAEMON, from_stdin
from council_daemon.commands.options import JsonOption, VaultOption
from council_daemon.commands.terminal import one_line, say_json, wrapped

_WORDS = "The session, as for show (default: the latest), and the message, in quotes. - reads standard input."


def say(
    words: Annotated[list[str], typer.Argument(metavar="[SESSION] MESSAGE", help=_WORDS, show_default=False)],
    wait: Annotated[bool, typer.Option("--wait", help="Wait for the reply, and print it.")] = False,
    timeout: Annotated[float, typer.Option(min=0, help="The most seconds to wait.")] = 600,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Send a message to a session that has its verdict.

    It also sends the notes that the message links to.

    \b
    Examples:
      council-daemon say "I can't move before June. Does that change step 2?" --wait
      council-daemon say email "@vale what would you say to my partner?"
      council-daemon say email "Reconsider: the price has doubled."
    """
    *session, message = words
    if len(session) > 1:
        raise NeedsAnEdit("The message came as several arguments.", "Put it in quotes.")
    text = from_stdin("message") if message == "-" else message
    said = council_daemon.say(vault, text, *session, wait=wait, timeout=timeout)
    if as_json:
        say_json(asdict(said))
    elif not wait:
        terminal.say(f"Wrote {said.path}")
        terminal.say(f"The reply will be in {said.path.parent.parent / 'replies.md'}" if said.served_by else NO_DAEMON)
    elif said.reconsidered_in:
        terminal.say(f"The council is meeting again. For its verdict: council-daemon show {said.reconsidered_in}")
    elif said.replies:
        terminal.say("\n\n".join(map(_printed, said.replies)))
    for notice in () if as_json else said.notices:
        terminal.say(one_line(notice), error=True)
    if wait and not (said.replies or said.reconsidered_in):
        raise typer.Exit(1)


def _printed(reply: "council_daemon.Replied") -> str:
    lines = [one_line(reply.name), wrapped(reply.text, "  ")]
    lines += [wrapped(one_line(f"To do: {step}"), "  ") for step in reply.steps]
    lines += [f"  Source: {one_line(address)}" for address in reply.sources]
    if reply.sums:
        supposed = ", ".join(f"{label} at {value}" for label, value in reply.supposed.items())
        lines += ["", wrapped(one_line(f"Worked out by code, with {supposed or 'what you have reported'}:"), "  ")]
    for label, cells in reply.sums.items():
        figures = "; ".join(f"{option} {value}" for option, value in cells.items())
        lines.append(wrapped(one_line(f"{label}: {figures}"), "    "))
    return "\n".join(lines)
