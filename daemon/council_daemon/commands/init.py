"""`council-daemon init`: from a new install to a first answer, in one conversation."""

import os
import re
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

import council_daemon
from council_daemon import files
from council_daemon.api.vaults import NeedsAnEdit, full_path, open_vault, read_settings, vault_around, vault_at
from council_daemon.commands import login, service
from council_daemon.commands.terminal import pick, say, wrapped
from council_daemon.faults import Fault
from council_daemon.settings import Settings
from council_daemon.settings.vendors import LOCAL, VENDORS
from council_daemon.vault.paths import Vault

_PATIENCE_SECONDS = 300


def init(
    vault: Annotated[
        Path | None, typer.Argument(help="Only set this vault up, and ask nothing. It is made if it does not exist.")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Add an example request, as a draft.")] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Also replace an earlier version's files, unless you have edited them.")
    ] = False,
) -> None:
    """Find your vault, choose a model, start the service, and ask a first question.

    It adds the council's notes and CSS snippet to the vault. Without --update it overwrites nothing.

    \b
    Examples:
      council-daemon init
      council-daemon init ~/Council --example
      council-daemon init ~/Notes --update
    """
    settings = read_settings()
    if update:
        _update(open_vault(vault, settings), example=example)
    elif vault:
        _say_what_obsidian_needs(_set_up(vault, settings, example=example))
    elif sys.stdin.isatty():
        _converse(settings, example=example)
    else:
        raise NeedsAnEdit("No vault was named, and nobody is at the terminal to ask.", "Give the vault's path.")


def _converse(settings: Settings, *, example: bool) -> None:
    from council_daemon.settings.saving import save_setting

    vault = _set_up(_choose_vault(settings), settings, example=example)
    if settings.vault != vault.root:
        save_setting("vault", str(vault.root))
    if settings.provider in (*VENDORS, LOCAL):  # A server or a mixed council is the user's own arrangement.
        _choose_model(settings.provider)
    if typer.confirm("\nKeep the council running in the background, from login on?", default=True):
        try:
            service.install(vault.root)
        except Fault as fault:
            say(str(fault))
    if question := typer.prompt("\nWhat are you trying to decide? (Enter to skip)", "", show_default=False).strip():
        _answer(vault, question)
    _say_what_obsidian_needs(vault)
    if not _is_served(vault):
        say("To have the council answer in your notes, start it: council-daemon run")


def _choose_vault(settings: Settings) -> Path:
    from council_daemon.host.known_vaults import known_vaults

    found = [str(path) for path in (settings.vault, vault_around(Path.cwd()), *known_vaults()) if path]
    choices = {path: path for path in found} | {"": "Another folder"}
    chosen = pick("Which vault?", choices, default=found[0]) if found else ""
    return Path(chosen or _unquoted(typer.prompt("The folder of your vault, or of a new one")))


def _unquoted(typed: str) -> str:
    """A folder that is dragged into a terminal comes in quotes or, on macOS, with a backslash before each space."""
    path = typed.strip(" '\"")
    return path if os.name == "nt" else re.sub(r"\\(\W)", r"\1", path)


def _choose_model(usual: str) -> None:
    from council_daemon.models.providers.embedded import require_extra
    from council_daemon.settings.saving import save_setting

    while True:
        try:
            name = login.choose_provider(default=usual if usual == LOCAL or login.has_key(usual) else None)
            if name == LOCAL and not read_settings().local_url:
                require_extra()
            break
        except Fault as fault:
            say(str(fault))
    if name != usual:
        save_setting("provider", name)
    if read_settings().provider != name:
        raise NeedsAnEdit("COUNCIL_PROVIDER names another provider than the one you chose.", "Unset it, and try again.")


def _answer(vault: Vault, question: str) -> None:
    """Have the service answer it or, if there is none, answer it here."""
    import asyncio

    from council_daemon.api.following import session_of

    request = council_daemon.ask(vault.root, question, depth="instant").path
    say("Asking. The answer will also be in the vault.")
    if not (is_served := _is_served(vault)):
        asyncio.run(council_daemon.serve(vault.root, once=True))
    deadline = time.monotonic() + (_PATIENCE_SECONDS if is_served else 0)
    while True:
        report = session_of(vault, request)
        if report and report.outcome:
            say(f"\n{wrapped(report.outcome.reply)}")
            return
        is_stuck = report and (report.waiting_on or report.summary.status == "waiting")
        if is_stuck or time.monotonic() > deadline:
            say(f"There is no answer yet. {vault.relative(vault.daemon_note)} says why.")
            return
        time.sleep(0.2)


def _is_served(vault: Vault) -> bool:
    """A service that has only just started holds the lock, and has not yet said so in `Daemon.md`."""
    from council_daemon.host.lock import is_served
    from council_daemon.host.ownership import serving_host

    return is_served(vault.root) or bool(serving_host(vault))


def _set_up(root: Path, settings: Settings, *, example: bool) -> Vault:
    from council_daemon.vault.setup import set_up

    if full_path(root).is_file():
        raise NeedsAnEdit(f"{full_path(root)} is a file.", "Name the folder that holds your notes.")
    files.make_folder(full_path(root))
    vault = vault_at(full_path(root), settings)
    created = set_up(vault, example=example)
    say(f"Added {len(created)} files to {vault.root}." if created else f"{vault.root} is already set up.")
    return vault


def _say_what_obsidian_needs(vault: Vault) -> None:
    templates = vault.relative(vault.council / "templates")
    say(f"""
In Obsidian, once:
  - Settings > Core plugins: switch on Bases and Templates.
  - Settings > Templates: set the folder to {templates}, or copy the request template into yours.
  - Settings > Appearance > CSS snippets: switch on "council".
""")


def _update(vault: Vault, *, example: bool) -> None:
    from council_daemon.vault import setup, template_updates

    done = template_updates.update(vault, example=example)
    lists = {"Added": done.added, "Updated": done.replaced, "Kept, because you have edited them": done.kept}
    for title, paths in lists.items():
        if paths:
            say("\n  ".join([f"{title}:", *map(vault.relative, paths)]))
    if any(path.name != "persona.md" for path in done.kept):
        say("To get a new note, Base or snippet in place of yours, move yours away and run this again.")
    if any(path.name == "persona.md" for path in done.kept):
        say(f"This version's personas are in {setup.shipped_members()}, to compare or copy.")
    if not any(lists.values()):
        say(f"{vault.root} is up to date.")
