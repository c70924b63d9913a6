"""`council-daemon service`: keep the daemon running under systemd."""

from typing import Annotated

import typer

from council_daemon.api.vaults import open_vault, read_settings
from council_daemon.commands.options import VaultArgument
from council_daemon.commands.terminal import say

app = typer.Typer(help="Keep the daemon running under systemd.", no_args_is_help=True)


@app.command()
def install(
    vault: VaultArgument = None,
    print_only: Annotated[bool, typer.Option("--print", help="Print the unit, and change nothing.")] = False,
) -> None:
    """Write, enable and start the service.

    \b
    Examples:
      council-daemon service install ~/Notes
      council-daemon service install ~/Notes --print
    """
    from council_daemon.commands.keys import offer_to_store_for_service
    from council_daemon.host import autostart
    from council_daemon.roles.lineup import vendors_in_use
    from council_daemon.settings.places import settings_file

    settings = read_settings()
    root = open_vault(vault, settings).root
    unit = autostart.unit_text(root)
    if names := autostart.left_behind():
        say(
            f"The service will not see {', '.join(names)} from this shell. Put settings in {settings_file()}, "
            "and other variables in: systemctl --user edit council-daemon",
            error=True,
        )
    if print_only:
        typer.echo(unit, nl=False)
        return
    autostart.require()
    for name in vendors_in_use(settings):
        offer_to_store_for_service(name, needed=name not in settings.servers)
    if settings.local_url:
        offer_to_store_for_service("local", needed=False)
    autostart.install(root)
    say(f"The service is running, and serves {root}.\nFollow it with: journalctl --user -u council-daemon -f")
    if advice := autostart.lingering_advice():
        say(str(advice))


@app.command()
def uninstall() -> None:
    """Stop the service and remove it.

    The vault, the settings and the key stay.

    \b
    Example:
      council-daemon service uninstall
    """
    from council_daemon.host import autostart

    autostart.require()
    removed = autostart.uninstall()
    say("Removed the service. Your vault, settings and key stay." if removed else "It was not installed.")


@app.command()
def status() -> None:
    """Say whether the service is running.

    Exits 1 if it is not.

    \b
    Example:
      council-daemon service status
    """
    from council_daemon.host import autostart

    autostart.require()
    found = autostart.status()
    if found is None:
        say("The service is not installed. Install it with: council-daemon service install VAULT")
        raise typer.Exit(1)
    if not found.running:
        say(f"The service is not running ({found.state}). {autostart.READ_THE_LOG}")
        raise typer.Exit(1)
    say(f"The service is running (pid {found.pid}), and {'starts' if found.enabled else 'does not start'} at login.")
    if advice := autostart.lingering_advice():
        say(str(advice))
