"""The vendors' keys. They are no settings, so that they cannot end up wherever settings are shown or synced."""

import os
import re

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.settings.places import key_file, read_if_there
from council_daemon.settings.vendors import CLAUDE

_VARIABLES = {CLAUDE: ("ANTHROPIC_API_KEY",), "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY")}


def key_variables(vendor: str) -> tuple[str, ...]:
    return _VARIABLES.get(vendor, (f"{vendor.upper().replace('-', '_')}_API_KEY",))


def load_key(vendor: str = CLAUDE) -> str | None:
    """The key as it is now, so that one stored while the daemon waits needs no restart."""
    for variable in key_variables(vendor):
        if key := os.environ.get(variable, "").strip():
            return _bare_key(key, vendor, variable)
    key = read_if_there(key_file(vendor)).strip()
    return _bare_key(key, vendor, str(key_file(vendor))) if key else None


def store_key(key: str, vendor: str = CLAUDE) -> None:
    key, file = _bare_key(key.strip(), vendor, "What you entered"), key_file(vendor)
    files.make_folder(file.parent, mode=0o700)
    files.replace(file, f"{key}\n", within=file.parent, mode=0o600)
    file.chmod(0o600)  # The same key may have been there already, readable by all.


def where_key_goes(vendor: str) -> str:
    """The remedy for a key that is missing or refused."""
    return _(
        "Put a key in `%(file)s`, or restart with one in `%(name)s`.",
        file=key_file(vendor),
        name=key_variables(vendor)[0],
    )


def _bare_key(text: str, vendor: str, where: str) -> str:
    """Anything else would fail as an HTTP header, in an error that quotes it."""
    key = re.sub(f"^(export )?(({'|'.join(key_variables(vendor))})=)?", "", text).strip("\"'")
    if not re.fullmatch(r"[!-~]+", key):
        raise Fault(f"{where} does not look like an API key.", "Give the key alone, on one line and with no spaces.")
    return key
