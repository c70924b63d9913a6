"""`council-daemon ask`: write a request note from the command line."""

import math
import sys
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import council_daemon
from council_daemon.api.vaults import NeedsAnEdit, open_vault, read_settings
from council_daemon.commands.options import JsonOption, VaultOption
from council_daemon.commands.terminal import say, say_json
from council_daemon.obsidian import inert

NO_DAEMON = "No daemon is serving this vault, so nothing happens until you start one: council-daemon run"
_PATIENT_SECONDS = 20


def ask(
    question: Annotated[
        str | None, typer.Argument(help="Markdown, with links if you like. Default: standard input.")
    ] = None,
    depth: Annotated[str | None, typer.Option(help="instant, quick, standard or deep.")] = None,
    cast: Annotated[list[str] | None, typer.Option(help="residents, experts, or members: holt,vale.")] = None,
    option: Annotated[list[str] | None, typer.Option(help="One of the choices. Repeat it for each.")] = None,
    interrupt: Annotated[str | None, typer.Option(help="needed, always or never.")] = None,
    web: Annotated[bool, typer.Option("--web/--no-web", help="Whether to research on the web.")] = True,
    private: Annotated[bool, typer.Option("--private", help="No web, no memory, and no title in any list.")] = False,
    provider: Annotated[str | None, typer.Option(help="A vendor, a server, mixed or local.")] = None,
    budget: Annotated[str | None, typer.Option(help="The most to spend, in dollars.")] = None,
    follows: Annotated[str | None, typer.Option(help="An earlier session to go on from.")] = None,
    hunch: Annotated[str | None, typer.Option(help="Your own leaning, which no model sees.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Leave Send unticked.")] = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
    shape: Annotated[str | None, typer.Option(help="choice, estimate or review.")] = None,
    criterion: Annotated[list[str] | None, typer.Option(help="What to judge by, as in 'cost: 3'. Repeat it.")] = None,
) -> None:
    """Write a new request note, with Send ticked.

    The tick also sends the notes that the question links to. At --depth instant, it prints the answer as it comes.

    \b
    Examples:
      council-daemon ask "Should I self-host my email? See [[Mail setup]]"
      council-daemon ask "Which job?" --option Stay --option Move --depth quick
      council-daemon ask --private --draft < question.md
    """
    asked = council_daemon.ask(
        vault,
        from_stdin("question") if question in (None, "-") else str(question),
        depth=depth,
        cast=cast or (),
        options=option or (),
        interrupt=interrupt,
        web=web,
        private=private,
        provider=provider,
        budget=budget,
        follows=follows,
        hunch=hunch,
        shape=shape,
        criteria=criterion or (),
        draft=draft,
    )
    if as_json:
        say_json(asdict(asked))
        return
    if asked.sent and asked.served_by and (depth or "").strip().lower() == "instant":
        _print_answer(vault, asked.path)
        return
    say(f"Wrote {asked.path}")
    if draft:
        say("It is a draft: nothing leaves this machine until you tick Send in it.")
    say(f"The daemon on {asked.served_by} is serving this vault." if asked.served_by else NO_DAEMON)


def _print_answer(vault_path: Path | None, request: Path) -> None:
    """As it is written. Ctrl-C stops only the printing."""
    from council_daemon.api.following import answer_as_it_grows, session_of

    settings = read_settings()
    vault, printed = open_vault(vault_path, settings), ""
    patient_until = time.monotonic() + _PATIENT_SECONDS
    with closing(answer_as_it_grows(vault, request, settings)) as answers:
        for answer in answers:
            text = inert.terminal(answer).strip()
            if not text and time.monotonic() > patient_until:
                patient_until = math.inf
                say(f"No answer yet. If something is wrong, {vault.daemon_note} says what.", error=True)
            if not text.startswith(printed):  # The call was tried again, or the check of its sources marked a claim.
                say("\n\n(The answer has changed. It now reads:)\n")
                printed = ""
            typer.echo(text.removeprefix(printed), nl=False)
            printed = text
    say("")
    report = session_of(vault, request, settings)
    for warning in report.outcome.warnings if report and report.outcome else ():
        say(warning, error=True)


def from_stdin(what: str) -> str:
    if sys.stdin.isatty():
        say(f"Type your {what}, then press Ctrl-D on a line of its own.", error=True)
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise NeedsAnEdit(f"The {what} is not UTF-8 text.", "Save it again with the UTF-8 encoding.") from None
