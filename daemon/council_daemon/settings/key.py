"""The Claude key. It is no setting, so that it cannot end up wherever settings are shown or synced."""

import os
import re

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.settings.places import key_file, read_if_there


def load_key() -> str | None:
    """The Claude key as it is now, so that one stored while the daemon waits needs no restart."""
    if key := os.environ.get("ANTHROPIC_API_KEY", "").strip():
        return _bare_key(key, "ANTHROPIC_API_KEY")
    key = read_if_there(key_file()).strip()
    return _bare_key(key, str(key_file())) if key else None


def store_key(key: str) -> None:
    key = _bare_key(key.strip(), "What you entered")
    files.make_folder(key_file().parent, mode=0o700)
    files.replace(key_file(), f"{key}\n", within=key_file().parent, mode=0o600)
    key_file().chmod(0o600)  # The same key may have been there already, readable by all.


def _bare_key(text: str, where: str) -> str:
    """Anything else would fail as an HTTP header, in an error that quotes it."""
    key = text.removeprefix("export ").removeprefix("ANTHROPIC_API_KEY=").strip("\"'")
    if not re.fullmatch(r"[!-~]+", key):
        raise Fault(f"{where} does not look like an API key.", "Give the key alone, on one line and with no spaces.")
    return key
