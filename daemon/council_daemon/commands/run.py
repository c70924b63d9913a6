"""`council-daemon init` and `run`."""

import gc
import os
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from council_daemon.api.listing import newest_first
from council_daemon.api.vaults import full_path, open_vault, read_settings, vault_at, was_served
from council_daemon.commands.options import VaultArgument
from council_daemon.commands.terminal import log_to_terminal, say
from council_daemon.faults import Fault
from council_daemon.vault.paths import Vault

if TYPE_CHECKING:
    from council_daemon.settings import Settings


class ProviderName(StrEnum):
    claude = "claude"
    local = "local"


def init(
    vault: Annotated[Path, typer.Argument(help="The vault. It is made if it does not exist.")],
    example: Annotated[bool, typer.Option("--example", help="Add an example request, as a draft.")] = False,
) -> None:
    """Add the council's notes and CSS snippet to a vault.

    Overwrites nothing.

    \b
    Examples:
      council-daemon init ~/Notes
      council-daemon init ~/Council --example
    """
    from council_daemon import files
    from council_daemon.vault.setup import set_up

    settings = read_settings()
    files.make_folder(full_path(vault))
    opened = vault_at(full_path(vault), settings)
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

    A new folder is made if its parent exists, unless the daemon runs as a service or has served that path before.

    \b
    Examples:
      council-daemon run ~/Notes
      council-daemon run ~/Notes --once --provider local
    """
    import asyncio

    from council_daemon.settings.places import key_file

    settings = read_settings(provider=provider and provider.value)
    if vault:
        _make_if_new(full_path(vault))
    opened = open_vault(vault, settings)
    if settings.provider == "claude" and not _has_key():
        if not or_local or provider:
            say(f"Sessions with Claude wait until you put one in {key_file()} (chmod 600).")
            say("Or use a local model: add --provider local.")
        elif not _offer_to_store_key():
            settings = read_settings(provider="local")
    log_to_terminal()
    asyncio.run(_serve(opened, settings, once=once, take_over=take_over))
    if once:
        _say_what_waits(opened)


def _make_if_new(root: Path) -> None:
    """Make a missing vault, unless it may be on a drive that is not mounted: an empty one would hide the real one."""
    from council_daemon import files

    as_service = "NOTIFY_SOCKET" in os.environ
    if not root.exists() and root.parent.is_dir() and not as_service and not was_served(root):
        files.make_folder(root)
        say(f"Made a new vault at {root}.")


def _has_key() -> bool:
    from council_daemon.settings.key import load_key

    try:
        if load_key():
            return True
        say("No Claude key was found, in ANTHROPIC_API_KEY or the key file.")
    except Fault as fault:  # A key was meant to be used. The daemon waits, and reads the file again.
        say(str(fault))
        return True
    return False


def _offer_to_store_key() -> bool:
    from council_daemon.settings.key import store_key
    from council_daemon.settings.places import key_file

    question = "Paste one to store it, or press Enter to use a local model"
    if sys.stdin.isatty() and (key := typer.prompt(question, default="", show_default=False, hide_input=True)).strip():
        store_key(key)
        say(f"Stored in {key_file()}, which only you can read.")
        return True
    say("Going on with a local model.")
    return False


async def _serve(vault: Vault, settings: "Settings", *, once: bool, take_over: bool) -> None:
    import asyncio
    import signal

    from council_daemon import serve
    from council_daemon.host import heartbeat

    def greet() -> None:
        gc.freeze()  # Each full collection over the SDK's classes would stall the loop for a tenth of a second or more.
        if not once:
            _greet(vault, settings)

    loop = asyncio.get_running_loop()
    serving = asyncio.create_task(serve(vault.root, settings, once=once, take_over=take_over, on_ready=greet))

    def stop() -> None:
        if not serving.cancelling():  # A second signal must not interrupt the closing.
            serving.cancel()

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop))
    beating = asyncio.create_task(heartbeat.beat())
    with suppress(asyncio.CancelledError):
        await serving
    beating.cancel()


def _greet(vault: Vault, settings: "Settings") -> None:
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


def _say_what_waits(vault: Vault) -> None:
    from council_daemon.obsidian import notes

    lines = [
        f"{row.id} waits on {row.waiting_on}" if row.waiting_on else f"{row.id} is {row.status}."
        for row in reversed(newest_first(vault))
        if row.waiting_on or row.status in ("running", "waiting", "paused")
    ]
    with suppress(OSError, Fault):
        if notes.read(vault.daemon_note).text("not_started") not in ("", "0"):
            lines.append(f"A request did not start. {vault.relative(vault.daemon_note)} says why.")
    say("\n".join(lines) or "Nothing is waiting.")
