"""The settings and keys of a running daemon: read again when their files change, and kept when an edit is bad."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from council_daemon.faults import Fault
from council_daemon.settings import READERS, ROLE_MODELS, Settings
from council_daemon.settings.key import load_key
from council_daemon.settings.places import read_if_there, settings_file

_FIXED = ("vault", "folder")
"""They say what is served, so they count from the next start."""
_LOOKED_UP_EACH_TIME = (
    "audit",
    "exclude",
    "suggest",
    "provider",
    "budget",
    "session_cap",
    "monthly_cap",
    "sessions_per_hour",
)
_SETTINGS_AND_KEYS = (".yaml", ".yml", "api-key", "sign-in")
"""On macOS and Windows the ledger shares their folder, and changes with every call."""
_SAVING_SECONDS = 1
"""An editor may empty or remove the file while it saves. The defaults would lift `exclude` for that moment."""


class LiveSettings:
    def __init__(self, settings: Settings, read: Callable[[], Settings] | None) -> None:
        """Without `read`, the settings stay as they are, and only a change of key is noticed."""
        self.current = settings
        self.notices: dict[str, Fault] = {}
        """Why an edit is not in force: by what was edited."""
        self._keys: dict[str, str | None] = {}
        self._read = read
        self._stamps: object = None
        self._blank_since: float | None = 0  # At the start, a blank file is no save in progress.

    def refresh(self) -> bool:
        """Return whether the settings or a key have changed. This is cheap when none has."""
        stamps = _stamps()
        if stamps == self._stamps:
            return False
        try:
            if self._read and self._is_being_saved():
                return False
            self._take(self._read() if self._read else self.current)
        except Fault as fault:
            self.notices["settings"] = Fault(
                f"The edited settings are not in force, and the old ones are. {fault.cause}", fault.remedy
            )
        for vendor in self.current.vendors:
            with suppress(Fault):  # With no older key to go on with, the first call says what is wrong.
                self.key(vendor)
        self._stamps = stamps
        return True

    def key(self, vendor: str) -> str | None:
        """The vendor's key as it is now or, if that cannot be read, as it last was."""
        try:
            self._keys[vendor] = load_key(vendor)
            self.notices.pop(f"{vendor} key", None)
        except Fault as fault:
            if not self._keys.get(vendor):
                raise
            self.notices[f"{vendor} key"] = Fault(f"The old key is still in use. {fault.cause}", fault.remedy)
        return self._keys[vendor]

    def _is_being_saved(self) -> bool:
        if read_if_there(settings_file()):
            self._blank_since = None
            return False
        if self._blank_since is None:
            self._blank_since = time.monotonic()
        return time.monotonic() < self._blank_since + _SAVING_SECONDS

    def _take(self, new: Settings) -> None:
        fixed = [name for name in _differences(self.current, new) if name in _FIXED]
        new = replace(new, **{name: getattr(self.current, name) for name in fixed})
        if new != self.current:
            self.current = new
        self.notices.pop("settings", None)
        if fixed:
            cause = f"The new {' and '.join(fixed)} in the settings will count from the next start."
            self.notices["settings"] = Fault(cause, "Restart the daemon.")


def needs_new_parts(old: Settings, new: Settings) -> bool:
    """Whether a change reaches something that is built from the settings, such as a provider or the watcher."""
    return not set(_differences(old, new)) <= {*_LOOKED_UP_EACH_TIME, *ROLE_MODELS, "member_models"}


def _differences(old: Settings, new: Settings) -> list[str]:
    return [name for name in READERS if getattr(old, name) != getattr(new, name)]


def _stamps() -> object:
    try:
        ours = (path for path in settings_file().parent.iterdir() if path.name.lower().endswith(_SETTINGS_AND_KEYS))
        stats = {path.name: path.stat() for path in ours if path.exists()}
    except OSError as error:
        return error.errno
    return {name: (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats.items()}
