"""The `council-daemon` command."""

from typing import Annotated

import typer

from council_daemon.commands import doctor, run, service
from council_daemon.commands.terminal import say
from council_daemon.faults import Fault

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (run.run, run.init, doctor.doctor):
    app.command()(command)
app.add_typer(service.app, name="service")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"council-daemon {version('council-daemon')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """A council of model personas that researches, debates and votes on your decisions, inside an Obsidian vault."""


def main() -> None:
    try:
        app(prog_name="council-daemon")
    except Fault as fault:
        say(f"{fault.cause}\n{fault.remedy}", error=True)
        raise SystemExit(2) from None
