"""`council-daemon service`: keep the daemon running, from login on."""

from typing import Annotated

import typer

from council_daemon.api.vaults import open_vault, read_settings
from council_daemon.commands.options import VaultArgument
from council_daemon.commands.terminal import say
from council_daemon.vault.council_folder import is_blank

app = typer.Typer(help="Keep the daemon running: under systemd, launchd or Task Scheduler.", no_args_is_help=True)


@app.command()
def install(
    vault: VaultArgument = None,
    print_only: Annotated[bool, typer.Option("--print", help="Print its definition, and change nothing.")] = False,
) -> None:
    """Write, enable and start the service.

    \b
    Examples:
      council-daemon service install ~/Notes
      council-daemon service install ~/Notes --print
    """
    from council_daemon.commands.login import offer_to_store_for_service
    from council_daemon.host import autostart
    from council_daemon.roles.lineup import vendors_in_use
    from council_daemon.settings.places import settings_file
    from council_daemon.vault.setup import set_up

    service, settings = autostart.for_system(), read_settings()
    opened = open_vault(vault, settings)
    unit = service.unit_text(opened.root)
    if not print_only:
        service.require()
    if names := autostart.left_behind():
        unseen = f"The service will not see {', '.join(names)} from this shell."
        say(f"{unseen} Put settings in {settings_file()}, and other variables {service.VARIABLES_GO}", error=True)
    if print_only:
        typer.echo(unit, nl=False)
        return
    for name in vendors_in_use(settings):
        offer_to_store_for_service(name, needed=name not in settings.servers)
    if settings.local_url:
        offer_to_store_for_service("local", needed=False)
    if is_blank(opened.root):  # The service would take it for a drive that is not mounted.
        set_up(opened)
        say(f"{opened.root} was empty, and is now a new vault.")
    service.install(opened.root)
    say(f"The service is running, and serves {opened.root}.\nIts log: {service.log()}")
    if advice := service.lingering_advice():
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

    service = autostart.for_system()
    service.require()
    removed = service.uninstall()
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

    service = autostart.for_system()
    service.require()
    found = service.status()
    if found is None:
        say("The service is not installed. Install it with: council-daemon service install VAULT")
        raise typer.Exit(1)
    if not found.running:
        say(f"The service is not running ({found.state}). Its log says why: {service.log()}")
        raise typer.Exit(1)
    say(f"The service is running (pid {found.pid}), and {'starts' if found.enabled else 'does not start'} at login.")
    if advice := service.lingering_advice():
        say(str(advice))
