"""Files that iCloud or OneDrive lists, but has not downloaded. Such a file is neither empty nor deleted.

On Windows, and since macOS 14, it keeps its name. Reading it downloads it, and fails if the machine is offline.
Older versions of macOS put a hidden stub in its place, `.Name.md.icloud`, until somebody asks for the file.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from council_daemon.faults import Waiting
from council_daemon.language import _, later

_STUB = ".icloud"
_SF_DATALESS = 0x40000000
"""In `st_flags`, on macOS."""
_RECALL_ON_DATA_ACCESS = 0x400000
"""In `st_file_attributes`, on Windows."""
GO_ONLINE = later(
    'The daemon waits for it. Go online, and give the vault "Keep Downloaded" or "Download Now" '
    'in Finder, or "Always keep on this device" in File Explorer.'
)


def not_downloaded(what: str) -> Waiting:
    return Waiting(_("%(what)s has not been downloaded from the cloud yet.", what=what), _(GO_ONLINE))


def require(path: Path) -> None:
    """Raise Waiting if the file or folder is in the cloud, and cannot be had now. A missing one passes."""
    if not os.path.lexists(path) and has_stub(path):
        raise not_downloaded(path.name)
    if _has_no_data(path):
        try:
            if path.is_dir():
                any(path.iterdir())
            else:
                with path.open("rb") as file:
                    file.read(1)
        except OSError:
            raise not_downloaded(path.name) from None


def exists(path: Path) -> bool:
    """Whether anything has this name, here or in the cloud."""
    return os.path.lexists(path) or has_stub(path)


def has_stub(path: Path | str) -> bool:
    folder, name = os.path.split(path)
    return os.path.lexists(f"{folder}/.{name}{_STUB}")


def real_name(listed: str) -> str:
    """The name that a stub stands for. Any other name comes back as it is."""
    return listed[1:].removesuffix(_STUB) if listed.startswith(".") and listed.endswith(_STUB) else listed


def glob(folder: Path, pattern: str) -> Iterator[Path]:
    """As `Path.glob`, and then the files for which there is only a stub."""
    yield from folder.glob(pattern)
    parents, slash, name = pattern.rpartition("/")
    for stub in folder.glob(f"{parents}{slash}.{name}{_STUB}"):
        yield stub.with_name(real_name(stub.name))


def _has_no_data(path: Path) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    on_macos = getattr(status, "st_flags", 0) & _SF_DATALESS
    on_windows = getattr(status, "st_file_attributes", 0) & _RECALL_ON_DATA_ACCESS
    return bool(on_macos or on_windows)
