"""`council-daemon login` and `logout`. A key or a sign-in goes only to the vendor that the user has named."""

import os
import sys
from dataclasses import dataclass
from typing import Annotated

import typer

from council_daemon import files
from council_daemon.api.vaults import NeedsAnEdit, read_settings
from council_daemon.commands.terminal import pick, say
from council_daemon.faults import Fault
from council_daemon.settings.key import bare_key, is_stored, load_key, read_sign_in, store_key, variable_with_key
from council_daemon.settings.places import key_file
from council_daemon.settings.vendors import CHATGPT, LOCAL, VENDORS, model_name, title_of

_PLAN_TERMS = """\
Your questions, and the notes that you link, will go to OpenAI and draw on your ChatGPT Plus or Pro plan. The sign-in is
kept on this machine, and nobody else is sent anything. Manage usage at chatgpt.com/settings/usage.
The daemon works in the background on any request in the vault, so the vault must be yours alone."""

VendorArgument = Annotated[str | None, typer.Argument(help=f"One of {', '.join(VENDORS)}.", show_default=False)]


def login(
    vendor: VendorArgument = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Sign in on another device, and paste.")] = False,
    key: Annotated[bool, typer.Option("--key", help="Paste a key for OpenRouter, instead of signing in.")] = False,
) -> None:
    """Sign in to ChatGPT or OpenRouter, or store another vendor's key.

    \b
    Examples:
      council-daemon login
      council-daemon login openrouter --no-browser
      council-daemon login claude
    """
    from council_daemon.settings.saving import save_setting

    usual, user = read_settings().provider, _AtTheTerminal(_has_browser() and not no_browser)
    if vendor is None:
        name = choose_provider(user)
    else:
        _connect(name := _known(vendor), user, paste=key)
    if name != usual:
        works = usual not in VENDORS or has_key(usual)
        if not works or (sys.stdin.isatty() and typer.confirm(f"Use {title_of(name)} for new questions?", True)):
            save_setting("provider", name)
            say(f"New questions go to {title_of(name)}.")
        else:
            say(f'To use it, put "provider: {name}" in a request or in the settings.')


def logout(vendor: VendorArgument = None) -> None:
    """Remove a sign-in or a stored key. With no name, remove those for ChatGPT and OpenRouter.

    \b
    Example:
      council-daemon logout chatgpt
    """
    from council_daemon.models.sign_in import chatgpt

    names = [_known(vendor)] if vendor else [CHATGPT, "openrouter"]
    stored = [name for name in names if is_stored(name) or (name == CHATGPT and "client_id" in read_sign_in())]
    for name in stored:
        if name != CHATGPT:
            files.remove(key_file(name))
            say(f"Removed the {title_of(name)} key. It stays valid until you delete it at {VENDORS[name].site}.")
        elif chatgpt.sign_out():
            say("Signed out of ChatGPT.")
        else:
            say("Signed out here, but ChatGPT could not be told. Disconnect council-daemon in its settings.")
    if not stored:
        say("Nothing was stored." if vendor else "Nobody is signed in. To remove a key, name its vendor.")
    for variable in filter(None, map(variable_with_key, names)):
        say(f"{variable} still holds a key.")


def has_key(vendor: str) -> bool:
    if vendor == CHATGPT:
        return is_stored(vendor)
    try:
        return bool(load_key(vendor))
    except Fault as fault:  # A key was meant to be used. The daemon waits, and reads the file again.
        say(str(fault))
        return True


def choose_provider(user: "_AtTheTerminal | None" = None, *, default: str | None = None) -> str:
    """Ask how to reach a model, and see to the sign-in or the key."""
    ready = {name: f"Use {title_of(name)}, which is set up here already" for name in filter(has_key, VENDORS)}
    ways = {
        CHATGPT: "Continue with ChatGPT, on a Plus or Pro plan",
        "openrouter": "Sign in to OpenRouter, and pay as you go",
        "key": "Paste an API key",
        LOCAL: "Stay on this machine: free and private, but slow and plain, after a 6 GB download",
    }
    choices = ready | {name: label for name, label in ways.items() if name not in ready}
    name = way = pick("Which model should the council use?", choices, default=default)
    if way == "key":
        name = pick("Whose key is it?", {each: title_of(each) for each in VENDORS if each != CHATGPT})
    if way not in (*ready, LOCAL):
        _connect(name, user or _AtTheTerminal(_has_browser()), paste=way == "key")
    return name


def offer_to_store_for_service(vendor: str, *, needed: bool) -> None:
    """Offer to put a key in its file: the service cannot see the shell's, and a unit must not hold one."""
    file, variable = key_file(vendor), variable_with_key(vendor)
    if is_stored(vendor):
        say(f"The service will use {file}.")
    elif variable and sys.stdin.isatty() and typer.confirm(f"Store {variable} in {file} for the service?", True):
        store_key(os.environ[variable], vendor)
    elif variable or needed:
        how = f"run `council-daemon login {vendor}`" if vendor in VENDORS else f"put one in {file}"
        say(f"The service has no key for {title_of(vendor)}. Its sessions wait until you {how}.")


@dataclass(frozen=True)
class _AtTheTerminal:
    has_browser: bool

    def visit(self, url: str) -> None:
        import threading
        import webbrowser

        say(
            f"Open this {'if your browser does not' if self.has_browser else 'in a browser, on any device'}:\n\n{url}\n"
        )
        if self.has_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            say("Waiting for you to sign in. Ctrl-C gives up.")

    def paste(self, what: str) -> str:
        if sys.stdin.isatty():
            return str(typer.prompt(f"Paste {what} (it is not shown)", hide_input=True)).strip()
        return sys.stdin.readline().strip()


def _has_browser() -> bool:
    has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    return bool(os.environ.get("BROWSER")) or (has_screen and not os.environ.get("SSH_CONNECTION"))


def _connect(vendor: str, user: _AtTheTerminal, *, paste: bool) -> None:
    from council_daemon.models.sign_in import chatgpt, openrouter

    if vendor == CHATGPT:
        say(_PLAN_TERMS)
        typer.confirm("Continue with ChatGPT?", abort=True)
        chatgpt.sign_in(user)
        say("You are using your ChatGPT plan.")
        _check(vendor, load_key(vendor))
        return
    if vendor == "openrouter" and not paste:
        openrouter.sign_in(user)
    else:
        key = bare_key(user.paste(f"your {title_of(vendor)} key, from {VENDORS[vendor].site}"), vendor)
        owner = next((each for each in VENDORS.values() if key.startswith(each.key_starts)), VENDORS[vendor])
        if owner.name != vendor:
            cause = f"That looks like a key for {owner.title}. It was neither stored nor sent."
            raise NeedsAnEdit(cause, f"If it is one, run `council-daemon login {owner.name} --key`.")
        _check(vendor, key)
        store_key(key, vendor)
    say(f"Stored the {title_of(vendor)} key in {key_file(vendor)}, which only you can read.")
    if variable := variable_with_key(vendor):
        say(f"{variable} is set, and is used in its place until you unset it.")


def _check(name: str, key: str | None) -> None:
    """Ask the vendor, for free, about its usual model. Only a refusal of the key is a fault."""
    import asyncio

    from council_daemon.models.call import Unanswered
    from council_daemon.models.providers.claude import Claude
    from council_daemon.models.providers.faults import KeyRefused
    from council_daemon.models.providers.roster import hosted_provider

    async def ask() -> None:
        provider = hosted_provider(VENDORS[name], read_settings(), lambda _: key)
        model = model_name(name, VENDORS[name].usual_model)
        try:
            await (provider.check_model(model) if isinstance(provider, Claude) else provider.lists(model))
        finally:
            await provider.close()

    try:
        asyncio.run(ask())
    except KeyRefused as refusal:
        raise Fault(refusal.cause, f"Nothing was stored. Check it at {VENDORS[name].site}.") from None
    except Unanswered as fault:
        say(str(fault))


def _known(typed: str) -> str:
    if typed.lower() not in VENDORS:  # It is not repeated: it may be a key.
        raise NeedsAnEdit("That is no vendor's name.", f"Name one of: {', '.join(VENDORS)}.")
    return typed.lower()
