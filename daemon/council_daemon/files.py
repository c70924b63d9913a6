"""The only module that writes files. A write is whole or absent, durable, and stays inside the folder it names.

Every function takes `within`, a folder that must exist already. Folders are made below it and never above, so a
session that the user deleted, or a vault that is not mounted, is not brought back by a late write.
"""

import errno
import fnmatch
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from council_daemon import placeholders
from council_daemon.faults import Fault
from council_daemon.language import _, later

_STAGED = ".council-{}.tmp"
_ROOM_FOR_A_NOTE = 256 * 1024
_LONGEST_LOG = 5 * 2**20
_CANNOT_SYNC_FOLDERS = {errno.EINVAL, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EBADF, errno.EACCES}
_REMEDIES = {
    errno.ENOSPC: later("Free some disk space."),
    errno.EDQUOT: later("Free some disk space."),
    errno.EROFS: later("Mount the folder so that it can be written."),
    errno.ENOENT: later("Put the folder back, or mount it again."),
}


class WriteFailed(Fault):
    """A file could not be written. What was there before is untouched."""


class LeadsOut(WriteFailed):
    """A link is in the way. Unlike a full disk, that does not pass."""


def make_folder(path: Path, *, mode: int = 0o777) -> None:
    """Make a folder that the user named, or one of the daemon's own outside the vault."""
    with _explained(path):
        path.mkdir(mode=mode, parents=True, exist_ok=True)


def make_folder_below(path: Path, *, within: Path) -> None:
    with _explained(path):
        _confine(path, within)
        path.mkdir(parents=True, exist_ok=True)


def create(path: Path, content: str | bytes, *, within: Path) -> bool:
    """Write a new file. Return False, and leave it alone, if something is there already."""
    if placeholders.exists(path):
        return False
    with _staged(path, content, within) as staged:
        try:
            os.link(staged, path)  # Unlike a rename, this fails if the file appeared meanwhile.
        except OSError:  # That, or a file system without hard links (FAT, Android, some network mounts).
            if os.path.lexists(path):
                return False
            staged.rename(path)
    return True


def replace(path: Path, content: str | bytes, *, within: Path, mode: int | None = None) -> bool:
    """Write one of the daemon's own files. Return False, and write nothing, if it reads that way already."""
    with _explained(path):
        if path.is_file() and path.stat().st_size == len(_encoded(content)) and path.read_bytes() == _encoded(content):
            return False
    with _staged(path, content, within, mode) as staged:
        staged.replace(path)
    return True


def edit(path: Path, change: Callable[[bytes], bytes], *, within: Path) -> bool:
    """Change a file that the user may be editing too. If they save meanwhile, start over from their version."""
    for _attempt in range(5):
        with _explained(path):
            before = path.read_bytes()
        after = change(before)
        if after == before:
            return False
        with _staged(path, after, within) as staged:
            if path.read_bytes() == before:
                staged.replace(path)
                return True
    raise WriteFailed(
        _("%(name)s kept changing while the daemon tried to add to it.", name=path.name), _("Close it for a moment.")
    )


def remove(path: Path) -> None:
    """Delete one of the daemon's own files, if it is there."""
    with _explained(path):
        path.unlink(missing_ok=True)


def move_missing(old: Path, new: Path) -> None:
    """Move to `new` each file below `old` that it lacks. Hidden files and links stay."""
    for parent, folders, names in os.walk(old):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            is_plain = path.is_file() and not path.is_symlink()
            if is_plain and create(new / path.relative_to(old), path.read_bytes(), within=new):
                remove(path)


def remove_empty_folders(folder: Path) -> None:
    """Delete a folder and those in it, as far as they hold no file."""
    for parent, _folders, _names in os.walk(folder, topdown=False):
        with suppress(OSError):
            Path(parent).rmdir()


def open_log(path: Path) -> TextIO:
    """Open a log to add to. One that has grown long is first set aside, in place of the one before."""
    make_folder(path.parent, mode=0o700)
    with suppress(OSError):
        if path.stat().st_size > _LONGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
    with _explained(path):
        return path.open("a", encoding="utf-8", errors="replace", buffering=1)


def add_if_there(path: Path, text: str) -> bool:
    """Add to a file that only passes words to another process, and so need not be durable. It is never made here."""
    with suppress(OSError), path.open("r+b") as file:
        file.seek(0, os.SEEK_END)
        file.write(_encoded(text))
        return True
    return False


def stamp(path: Path | str) -> int:
    """A number that changes when the file is written, from its time and size. A missing file has 0."""
    try:
        status = os.stat(path)  # noqa: PTH116  Thousands of these run at start-up.
    except OSError:
        return 0
    return status.st_mtime_ns + status.st_size


def check_room(path: Path, *, within: Path) -> None:
    """Raise now if it is plain that `path` could not be written. This writes nothing."""
    with _explained(path):
        _confine(path, within)
        folder = next(parent for parent in path.parents if parent.exists())
        if not os.access(folder, os.W_OK):
            raise OSError(errno.EACCES, _("The folder is read-only"))
        disk = shutil.disk_usage(folder)
        if disk.total and disk.free < _ROOM_FOR_A_NOTE:  # Some network mounts report no size at all.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def sweep(folder: Path, *, deep: bool = True, spare: str = "") -> None:
    """Delete the temporary files that a crash left. `spare` names a folder in which another process may be writing."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != spare]
        for name in fnmatch.filter(names, _STAGED.format("?" * 12)):
            with suppress(OSError):
                Path(parent, name).unlink()
        if not deep:
            return


@contextmanager
def _staged(path: Path, content: str | bytes, within: Path, mode: int | None = None) -> Iterator[Path]:
    """Yield a hidden, synced twin of `path` for the caller to move into place."""
    with _explained(path):
        _confine(path, within)
        placeholders.require(path)  # Or the cloud would keep both, as a conflict.
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(_STAGED.format(secrets.token_hex(6)))
        try:
            with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as file:
                file.write(_encoded(content))
                file.flush()
                os.fsync(file.fileno())
            if mode is None and path.exists():
                shutil.copymode(path, staged)  # A sync tool may run as another user.
            yield staged
        finally:
            staged.unlink(missing_ok=True)
        _sync_folder(path.parent)


def _confine(path: Path, within: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(within.resolve(strict=True)):
        raise LeadsOut(
            _(
                "%(path)s leads out of %(folder)s, through a symbolic link or '..'.",
                path=_short_name(path),
                folder=within.name,
            ),
            _("Put a real file or folder in its place."),
        )


def _sync_folder(folder: Path) -> None:
    """Make a new name durable, where that can be done: Windows, VirtualBox shares and some network mounts refuse."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC_FOLDERS:
            raise


def _short_name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        placeholders.require(path)
        remedy = _REMEDIES.get(error.errno or 0, _("Check that the daemon's user may write there."))
        cause = _("Could not write %(path)s: %(strerror)s.", path=_short_name(path), strerror=error.strerror)
        raise WriteFailed(cause, remedy) from error
