"""One daemon to a vault on this machine. The lock lives outside the vault, where sync cannot copy or delete it."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.settings.places import state_dir

_RUNNING = "running"
"""A second lock, for `is_served` to try. A lock can only be tested by taking it, and a daemon waits for this one."""


class AlreadyServed(Fault):
    """Another daemon on this machine holds the vault."""


def vault_state_dir(vault_root: Path) -> Path:
    """This machine's folder for one vault, however its path is spelled. `serve_alone` makes it."""
    path = os.path.normcase(vault_root.resolve())
    return state_dir() / "vaults" / hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


@contextmanager
def serve_alone(vault_root: Path) -> Iterator[None]:
    """Hold the vault. The system lets go when the process ends, however it ends."""
    folder = vault_state_dir(vault_root)
    files.make_folder(folder, mode=0o700)
    lock, pid_file = FileLock(folder / "lock", thread_local=False), folder / "pid"
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AlreadyServed(
            f"Another daemon{_process(pid_file)} already serves {vault_root}.",
            "Let it work, or stop it first. If it is the service: council-daemon service uninstall",
        ) from None
    except OSError as error:
        raise Fault(f"Could not lock {folder}: {error.strerror}.", "Let the daemon's user write there.") from None
    try:
        files.replace(pid_file, str(os.getpid()), within=folder)
        with FileLock(folder / _RUNNING, thread_local=False):
            yield
    finally:
        lock.release()


def is_served(vault_root: Path) -> bool:
    """Whether a daemon on this machine holds the vault. Asking never keeps one from starting."""
    return is_held(vault_state_dir(vault_root) / _RUNNING)


def is_held(lock: Path) -> bool:
    if not lock.parent.is_dir():
        return False
    try:
        with FileLock(lock, timeout=0.05):  # Long enough for another caller of this function to let go.
            return False
    except Timeout:
        return True


def _process(pid_file: Path) -> str:
    try:
        return f" (pid {int(pid_file.read_bytes())})"
    except (OSError, ValueError):  # It has only just started.
        return ""
