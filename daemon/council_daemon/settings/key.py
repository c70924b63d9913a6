"""The vendors' keys. They are no settings, so that they cannot end up wherever settings are shown or synced."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.settings.places import key_file, read_if_there
from council_daemon.settings.vendors import CHATGPT, CLAUDE, VENDORS

_VARIABLES = {CLAUDE: ("ANTHROPIC_API_KEY",), "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"), CHATGPT: ()}


def key_variables(vendor: str) -> tuple[str, ...]:
    return _VARIABLES.get(vendor, (f"{vendor.upper().replace('-', '_')}_API_KEY",))


def variable_with_key(vendor: str) -> str | None:
    return next((name for name in key_variables(vendor) if os.environ.get(name, "").strip()), None)


def load_key(vendor: str = CLAUDE) -> str | None:
    """The key as it is now, so that one stored while the daemon waits needs no restart."""
    if vendor == CHATGPT:
        return read_sign_in().get("access_token")
    if variable := variable_with_key(vendor):
        return bare_key(os.environ[variable].strip(), vendor, variable)
    key = read_if_there(key_file(vendor)).strip()
    return bare_key(key, vendor, str(key_file(vendor))) if key else None


def read_sign_in() -> dict[str, Any]:
    """What is kept of the ChatGPT sign-in. A file that is damaged counts as none, and the next sign-in replaces it."""
    with suppress(ValueError):
        if isinstance(kept := json.loads(read_if_there(key_file(CHATGPT))), dict):
            return kept
    return {}


def is_stored(vendor: str) -> bool:
    """Whether there is a key on file, or a sign-in that is not known to have ended."""
    return "refresh_token" in read_sign_in() if vendor == CHATGPT else key_file(vendor).exists()


def store_key(key: str, vendor: str = CLAUDE) -> None:
    store_secret(key_file(vendor), bare_key(key.strip(), vendor))


def store_secret(file: Path, text: str) -> None:
    files.make_folder(file.parent, mode=0o700)
    files.replace(file, f"{text}\n", within=file.parent, mode=0o600)
    file.chmod(0o600)  # The same text may have been there already, readable by all.


def no_key(vendor: str) -> str:
    """The cause, for a key that is missing."""
    if vendor == CHATGPT:
        return _("Nobody is signed in to ChatGPT.")
    return _("There is no %(title)s API key.", title=VENDORS[vendor].title)


def where_key_goes(vendor: str) -> str:
    """The remedy for a key that is missing or refused."""
    login = f"`council-daemon login {vendor}`"
    if vendor == CHATGPT:
        return _("Run %(login)s. Whatever waits then goes on by itself.", login=login)
    places = {"file": key_file(vendor), "name": key_variables(vendor)[0]}
    if vendor in VENDORS:
        return _("Run %(login)s, put a key in `%(file)s`, or restart with one in `%(name)s`.", login=login, **places)
    return _("Put a key in `%(file)s`, or restart with one in `%(name)s`.", **places)


def bare_key(text: str, vendor: str, where: str = "What you entered") -> str:
    """Anything else would fail as an HTTP header, in an error that quotes it."""
    key = re.sub(f"^(export )?(({'|'.join(key_variables(vendor))})=)?", "", text).strip("\"'")
    if not re.fullmatch(r"[!-~]+", key):
        raise Fault(f"{where} does not look like an API key.", "Give the key alone, on one line and with no spaces.")
    return key
