"""`council-daemon ask`: write a request note from the command line."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

import council_daemon
from council_daemon.api.vaults import NeedsAnEdit
from council_daemon.commands.options import JsonOption, VaultOption
from council_daemon.commands.terminal import say, say_json

NO_DAEMON = "No daemon is serving this vault, so nothing happens until you start one: council-daemon run"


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

    The tick also sends the notes that the question links to.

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
    say(f"Wrote {asked.path}")
    if draft:
        say("It is a draft: nothing leaves this machine until you tick Send in it.")
    say(f"The daemon on {asked.served_by} is serving this vault." if asked.served_by else NO_DAEMON)


def from_stdin(what: str) -> str:
    if sys.stdin.isatty():
        say(f"Type your {what}, then press Ctrl-D on a line of its own.", error=True)
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise NeedsAnEdit(f"The {what} is not UTF-8 text.", "Save it again with the UTF-8 encoding.") from None
