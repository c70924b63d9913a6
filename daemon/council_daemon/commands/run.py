"""`council-daemon init` and `run`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from council_daemon.commands.options import VaultArgument, open_vault
from council_daemon.commands.terminal import log_to_terminal, say

if TYPE_CHECKING:
    from council_daemon.settings import Settings
    from council_daemon.vault.layout import Vault


class ProviderName(StrEnum):
    claude = "claude"
    local = "local"


def init(
    vault: Annotated[Path, typer.Argument(help="The vault. It is made if it does not exist.")],
    example: Annotated[bool, typer.Option("--example", help="Add an example request, as a draft.")] = False,
) -> None:
    """Add the council's notes and its CSS snippet to a vault. Overwrites nothing.

    Example: council-daemon init ~/Notes
    """
    from council_daemon import files
    from council_daemon.settings import load_settings
    from council_daemon.vault.setup import set_up

    settings = load_settings()
    files.make_folder(vault.expanduser())
    opened = open_vault(vault, settings)
    created = set_up(opened, example=example)
    say(f"Added {len(created)} files to {opened.root}." if created else f"{opened.root} is already set up.")
    templates = opened.relative(opened.council / "templates")
    say(f"""
In Obsidian, once:
  - Settings > Core plugins: switch on Bases and Templates.
  - Settings > Templates: set the folder to {templates}, or copy the request template into yours.
  - Settings > Appearance > CSS snippets: switch on "council".
""")


def run(
    vault: VaultArgument = None,
    once: Annotated[bool, typer.Option("--once", help="Do all that can be done now, then exit.")] = False,
    provider: Annotated[ProviderName | None, typer.Option(help="For requests that name none.")] = None,
    or_local: Annotated[
        bool, typer.Option("--or-local", help="With no Claude key, offer to take one, or else use the local model.")
    ] = False,
    take_over: Annotated[bool, typer.Option("--take-over", help="Serve even if another machine claims to.")] = False,
) -> None:
    """Set a vault up if needed, then watch it for requests.

    Example: council-daemon run ~/Notes --provider local
    """
    import asyncio

    from council_daemon.settings import load_settings

    settings = load_settings(provider=provider and provider.value)
    opened = open_vault(vault, settings)
    if or_local and not provider and settings.provider == "claude" and not _has_key():
        settings = load_settings(provider="local")
    log_to_terminal()
    asyncio.run(_serve(opened, settings, once=once, take_over=take_over))


def _has_key() -> bool:
    from council_daemon.settings import key_file, load_key, store_key

    if load_key():
        return True
    say("No Claude key was found, in ANTHROPIC_API_KEY or the key file.")
    question = "Paste one to store it, or press Enter to use a local model"
    if sys.stdin.isatty() and (key := typer.prompt(question, default="", show_default=False, hide_input=True)).strip():
        store_key(key)
        say(f"Stored in {key_file()}, which only you can read.")
        return True
    return False


async def _serve(vault: "Vault", settings: "Settings", *, once: bool, take_over: bool) -> None:
    import asyncio
    import signal
    from contextlib import suppress

    from council_daemon.service import heartbeat
    from council_daemon.service.loop import serve

    def greet() -> None:
        if not once:
            _greet(vault, settings)

    loop = asyncio.get_running_loop()
    serving = asyncio.create_task(serve(vault, settings, once=once, take_over=take_over, on_ready=greet))

    def stop() -> None:
        if not serving.cancelling():  # A second signal must not interrupt the closing.
            serving.cancel()

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop))
    beating = asyncio.create_task(heartbeat.beat())
    with suppress(asyncio.CancelledError):
        await serving
    beating.cancel()


def _greet(vault: "Vault", settings: "Settings") -> None:
    if settings.provider == "claude":
        model = f"Claude, up to ${settings.budget:g} a session and ${settings.monthly_cap:g} a month"
    elif settings.local_url:
        model = f"{settings.local_model} on your own server, with no web"
    else:
        model = "the built-in local model: free, slow and plain, with no web. It downloads when first needed"
    example = vault.council / "Example request.md"
    start = vault.relative(example if example.exists() else vault.council / "templates" / "Council request.md")
    say(f"""Watching {vault.root}
Using {model}.

Next: open that folder as a vault in Obsidian, and read {vault.relative(vault.council / "Council.md")}.
To ask, start from {start}: write your question, and tick "Send to the council".
Ctrl-C stops the daemon, and loses nothing.
""")
