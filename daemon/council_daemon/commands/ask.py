"""`council-daemon ask`: write a request note from the command line."""

import sys
from typing import Annotated

import typer

from council_daemon.commands.naming import open_session
from council_daemon.commands.options import JsonOption, NeedsAnEdit, VaultOption, open_vault, read_settings
from council_daemon.commands.terminal import say, say_json
from council_daemon.vault.paths import Vault

_NO_DAEMON = "No daemon is serving this vault, so nothing happens until you start one: council-daemon run"


def ask(
    question: Annotated[
        str | None, typer.Argument(help="Markdown, with links if you like. Default: standard input.")
    ] = None,
    depth: Annotated[str | None, typer.Option(help="quick, standard or deep.")] = None,
    cast: Annotated[list[str] | None, typer.Option(help="residents, experts, or members: holt,vale.")] = None,
    option: Annotated[list[str] | None, typer.Option(help="One of the choices. Repeat it for each.")] = None,
    interrupt: Annotated[str | None, typer.Option(help="needed, always or never.")] = None,
    web: Annotated[bool, typer.Option("--web/--no-web", help="Whether to research on the web.")] = True,
    private: Annotated[bool, typer.Option("--private", help="No web, no memory, and no title in any list.")] = False,
    provider: Annotated[str | None, typer.Option(help="claude or local.")] = None,
    budget: Annotated[str | None, typer.Option(help="The most to spend, in dollars.")] = None,
    follows: Annotated[str | None, typer.Option(help="An earlier session to go on from.")] = None,
    hunch: Annotated[str | None, typer.Option(help="Your own leaning, which no model sees.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Leave Send unticked.")] = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a new request note, with Send ticked.

    The tick also sends the notes that the question links to.

    \b
    Examples:
      council-daemon ask "Should I self-host my email? See [[Mail setup]]"
      council-daemon ask "Which job?" --option Stay --option Move --depth quick
      council-daemon ask --private --draft < question.md
    """
    from council_daemon.commands import drafting

    settings = read_settings()
    opened = open_vault(vault, settings)
    earlier = None if follows is None else open_session(follows, opened.root)
    options = {
        "depth": depth,
        "cast": [name.strip() for names in cast or () for name in names.split(",")],
        "options": option,
        "interrupt": interrupt,
        "web": None if web else False,
        # Said outright, so that the note's name is as discreet as its session will be.
        "private": private or (earlier and earlier.session.request.private) or None,
        "provider": provider,
        "budget": budget,
        "follows": earlier and earlier.links.note("outcome" if earlier.session.decided else "status"),
        "hunch": hunch,
    }
    text = _from_stdin() if question in (None, "-") else str(question)
    path = drafting.write_request(opened, settings, text, options, draft=draft)
    host = _serving_host(opened)
    if as_json:
        say_json({"path": path, "sent": not draft, "served_by": host})
        return
    say(f"Wrote {path}")
    if draft:
        say("It is a draft: nothing leaves this machine until you tick Send in it.")
    say(f"The daemon on {host} is serving this vault." if host else _NO_DAEMON)


def _from_stdin() -> str:
    if sys.stdin.isatty():
        say("Type your question, then press Ctrl-D on a line of its own.", error=True)
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise NeedsAnEdit("The question is not UTF-8 text.", "Save it again with the UTF-8 encoding.") from None


def _serving_host(vault: Vault) -> str | None:
    """`Daemon.md` still says "serving" after a crash. On this machine, the lock knows better."""
    import socket

    from council_daemon.host.lock import AlreadyServed, serve_alone
    from council_daemon.obsidian import inert
    from council_daemon.vault.daemon_note import read_owner

    owner = read_owner(vault)
    if not owner or not owner.serving:
        return None
    if owner.host != inert.value(socket.gethostname()):
        return owner.host
    try:
        with serve_alone(vault.root):
            return None
    except AlreadyServed:
        return owner.host
