"""`council-daemon run`."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from council_daemon.api.listing import newest_first
from council_daemon.api.vaults import full_path, open_vault, read_settings, was_served
from council_daemon.commands.options import VaultArgument
from council_daemon.commands.terminal import log_to_terminal, say
from council_daemon.faults import Fault
from council_daemon.settings.vendors import CLAUDE, LOCAL, title_of
from council_daemon.vault.paths import Vault

if TYPE_CHECKING:
    from council_daemon.settings import Settings


def run(
    vault: VaultArgument = None,
    once: Annotated[bool, typer.Option("--once", help="Do all that can be done now, then exit.")] = False,
    provider: Annotated[
        str | None, typer.Option(help="A vendor, a server, mixed or local, for requests that name none.")
    ] = None,
    or_local: Annotated[
        bool, typer.Option("--or-local", help="With no Claude key, offer the vendors, or else use the local model.")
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

    gc.set_threshold(50_000)  # At the usual 700, collecting takes a quarter of the start-up, and finds nothing.
    sys.setswitchinterval(0.001)  # After each system call, the loop waits this long for a busy thread to make way.
    settings = read_settings(provider=provider)
    if vault:
        _make_if_new(full_path(vault))
    opened = open_vault(vault, settings)
    chosen = _provider_with_a_key(settings, may_choose=or_local and not provider)
    if chosen != settings.provider:
        provider = chosen
        settings = read_settings(provider=provider)
    log_to_terminal()
    reload = partial(read_settings, provider=provider)
    asyncio.run(_serve(opened, settings, reload, once=once, take_over=take_over))
    if once:
        _say_what_waits(opened)


def _make_if_new(root: Path) -> None:
    """Make a missing vault, unless it may be on a drive that is not mounted: an empty one would hide the real one."""
    from council_daemon import files
    from council_daemon.host.heartbeat import is_service

    if not root.exists() and root.parent.is_dir() and not is_service() and not was_served(root):
        files.make_folder(root)
        say(f"Made a new vault at {root}.")


def _provider_with_a_key(settings: "Settings", *, may_choose: bool) -> str:
    """Say which keys are missing. If that is only Claude's and the user `may_choose`, offer another way."""
    from council_daemon.commands import login
    from council_daemon.roles.lineup import vendors_for
    from council_daemon.settings.key import no_key, where_key_goes

    vendors = vendors_for(settings.provider, settings)
    for name in (name for name in vendors if name not in settings.servers and not login.has_key(name)):
        say(no_key(name))
        if may_choose and vendors == (CLAUDE,):
            return login.choose_provider(default=LOCAL) if sys.stdin.isatty() else LOCAL
        say(f"Sessions with {title_of(name)} wait. {where_key_goes(name)}\nOr use a local model: add --provider local.")
    return settings.provider


async def _serve(
    vault: Vault, settings: "Settings", reload: Callable[[], "Settings"], *, once: bool, take_over: bool
) -> None:
    import asyncio
    import signal

    from council_daemon import Stop, serve
    from council_daemon.host import heartbeat

    def greet() -> None:
        gc.freeze()  # Each full collection over the SDK's classes would stall the loop for a tenth of a second or more.
        gc.set_threshold(5_000)
        if not once:
            _greet(vault, settings)

    loop, stop = asyncio.get_running_loop(), Stop()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.ask))
    beating = asyncio.create_task(heartbeat.beat())
    await serve(vault.root, settings, once=once, take_over=take_over, on_ready=greet, stop=stop, reload=reload)
    beating.cancel()


def _greet(vault: Vault, settings: "Settings") -> None:
    from council_daemon.roles.lineup import vendors_for

    if vendors := vendors_for(settings.provider, settings):
        names = " and ".join(map(title_of, vendors))
        model = f"{names}, up to ${settings.budget:g} a session and ${settings.monthly_cap:g} a month"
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
Ctrl-C stops the daemon, once the replies on their way are in.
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
