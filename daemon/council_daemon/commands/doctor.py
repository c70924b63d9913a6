"""`council-daemon doctor`: what is wrong, and what to do about it."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from council_daemon.api.vaults import open_vault
from council_daemon.commands.options import VaultArgument
from council_daemon.commands.terminal import one_line, say
from council_daemon.faults import Fault

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from council_daemon.host.doctor import Finding

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


def doctor(vault: VaultArgument = None) -> None:
    """Find what is wrong, and say how to fix it.

    Checks the settings, vault, key, models, web search and service, and exits 1 if any has a fault.
    Checking web search takes one small paid call to Claude, of about a cent.

    \b
    Example:
      council-daemon doctor ~/Notes
    """
    import asyncio

    async def report() -> int:
        faults = 0
        async for finding in _findings(vault):
            _print(finding)
            faults += finding.level == "fault"
        return faults

    if faults := asyncio.run(report()):
        say(f"\n{faults} to fix.")
        raise typer.Exit(1)
    say("\nNo faults.")


async def _findings(path: Path | None) -> "AsyncIterator[Finding]":
    from council_daemon.host.doctor import Finding, examine
    from council_daemon.settings.loading import load_settings

    try:
        settings = load_settings()
    except Fault as fault:  # Every other check depends on them.
        yield Finding.of("settings", fault)
        return
    try:
        vault = open_vault(path, settings)
    except Fault as fault:
        vault = None
        yield Finding.of("vault", fault)
    async for finding in examine(settings, vault):
        yield finding


def _print(finding: "Finding") -> None:
    typer.secho(f"{finding.level:<8} ", fg=_COLOURS[finding.level], nl=False)
    say(f"{finding.subject:<9} {one_line(finding.text)}")
    if finding.remedy:
        say(f"{'':<18} {one_line(finding.remedy)}")
