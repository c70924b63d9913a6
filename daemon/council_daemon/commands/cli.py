"""The `council-daemon` command."""

import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from council_daemon.api.vaults import NeedsAnEdit
from council_daemon.commands import agents, ask, demo, doctor, init, keeping, login, reading, run, service, talk
from council_daemon.commands.terminal import say
from council_daemon.faults import Fault, not_waiting

_COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "init": init.init,
    "login": login.login,
    "logout": login.logout,
    "demo": demo.demo,
    "doctor": doctor.doctor,
    "ask": ask.ask,
    "list": reading.list_sessions,
    "show": reading.show,
    "say": talk.say,
    "board": reading.board,
    "timeline": reading.timeline,
    "calendar": keeping.calendar,
    "promote": keeping.promote,
    "share": keeping.share,
    "forget": keeping.forget,
    "skill": agents.skill,
    "mcp": agents.mcp,
    "agent": agents.agent,
}

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
for name, command in _COMMANDS.items():
    app.command(name)(command)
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
    """A council of model personas that researches, debates and votes on your decisions, inside an Obsidian vault.

    \b
    Examples:
      council-daemon demo
      council-daemon run ~/Notes
      council-daemon ask "Should I self-host my email?" --vault ~/Notes
    """


def main() -> None:
    """Exit 2 if only an edit can help. Any other fault exits 1, and systemd tries again."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = "utf-8" if sys.platform == "win32" else None  # Output sent to a file would get the ANSI code page.
        sys.stdout.reconfigure(encoding=encoding, errors="replace")  # Not every terminal has every character.
    try:
        with not_waiting():
            app(prog_name="council-daemon")
    except Fault as fault:
        say(f"{fault.cause}\n{fault.remedy}", error=True)
        raise SystemExit(2 if isinstance(fault, NeedsAnEdit) else 1) from None
    except OSError as error:
        say(f"{error}\nCheck that the disk is mounted, has room, and is open to this user.", error=True)
        raise SystemExit(1) from None
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Discard output for a pipe that has closed. Python would otherwise try it again at exit, and complain."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
