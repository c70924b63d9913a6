"""Asking for keys on a terminal. No vendor but the one in the settings is used unless the user names it."""

import os
import sys

import typer

from council_daemon.commands.terminal import say
from council_daemon.faults import Fault
from council_daemon.settings.key import key_variables, load_key, store_key
from council_daemon.settings.places import key_file, settings_file
from council_daemon.settings.vendors import CLAUDE, LOCAL, VENDORS, title_of

KEEP_PRIVATE = "" if sys.platform == "win32" else " (chmod 600)"
"""On Windows the settings' folder is the user's alone already."""


def has_key(vendor: str) -> bool:
    try:
        return bool(load_key(vendor))
    except Fault as fault:  # A key was meant to be used. The daemon waits, and reads the file again.
        say(str(fault))
        return True


def choose_provider() -> str:
    """What to run on when there is no Claude key."""
    others = [name for name in VENDORS if name != CLAUDE]
    for name in filter(has_key, others):
        say(f"There is a key for {title_of(name)}. It is used only if you choose {name}.")
    if sys.stdin.isatty():
        say(f"To use another vendor, type its name: {', '.join(others)}. What you type is not shown.")
    while typed := _ask("Paste a key to store it, or press Enter to use a local model"):
        if (name := typed.lower()) in VENDORS:
            typed = "" if has_key(name) else _ask(f"Your {title_of(name)} key")
        elif len(typed) < 12:
            say("That is neither a key nor a vendor's name.")
            continue
        else:  # Taken for Claude's, another vendor's key would be sent to Claude.
            name = next((each for each in others if typed.startswith(VENDORS[each].key_starts)), CLAUDE)
        if typed:
            _store(typed, name)
        if has_key(name):
            if name != CLAUDE:
                say(f'To use {title_of(name)} every time, put "provider: {name}" in {settings_file()}.')
            return name
    say("Going on with a local model.")
    return LOCAL


def offer_to_store_for_service(vendor: str, *, needed: bool) -> None:
    """Offer to put a key in its file: the service cannot see the shell's, and a unit must not hold one."""
    title, file = title_of(vendor), key_file(vendor)
    if file.exists():
        say(f"The service will use the key in {file}.")
        return
    variable = next((name for name in key_variables(vendor) if os.environ.get(name, "").strip()), None)
    if not variable and not needed:
        return
    if not variable:
        key = _ask(f"Your {title} key (Enter to skip)")
    elif sys.stdin.isatty() and typer.confirm(f"Store {variable} in {file} for the service?", default=True):
        key = os.environ[variable]
    else:
        key = ""
    if key:
        _store(key, vendor)
    else:
        say(f"The service has no key for {title}. Its sessions wait until you put one in {file}{KEEP_PRIVATE}.")


def _ask(question: str) -> str:
    """Nothing, unless someone is at the terminal."""
    return (
        str(typer.prompt(question, default="", show_default=False, hide_input=True)).strip()
        if sys.stdin.isatty()
        else ""
    )


def _store(key: str, vendor: str) -> None:
    store_key(key, vendor)
    say(f"Stored the {title_of(vendor)} key in {key_file(vendor)}, which only you can read.")
