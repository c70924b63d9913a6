"""The vaults that Obsidian has opened on this machine, from its own list."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

_PACKAGED = (".var/app/md.obsidian.Obsidian/config", "snap/obsidian/current/.config")
"""Where Flatpak and Snap keep its settings, below the home folder."""


def known_vaults() -> list[Path]:
    """The most recently opened first."""
    return list(dict.fromkeys(path for _, path in sorted(_listed(), reverse=True) if path.is_dir()))


def _listed() -> Iterator[tuple[int, Path]]:
    for folder in (platformdirs.user_config_path(roaming=True), *(Path.home() / each for each in _PACKAGED)):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for vault in json.loads((folder / "obsidian" / "obsidian.json").read_bytes())["vaults"].values():
                yield int(vault.get("ts", 0)), Path(vault["path"])
