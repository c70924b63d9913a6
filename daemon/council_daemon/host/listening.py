"""How a command hears an answer while the daemon is still receiving it.

The command makes an empty file on this machine, and the daemon adds to that file if it is there. Nothing is written
when nobody listens, and the vault never holds half an answer.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from council_daemon import files
from council_daemon.host.lock import vault_state_dir

_AFRESH = "\0"
"""What follows takes the place of all before it, because the call was tried again."""


@contextmanager
def listening(vault_root: Path, request: str) -> Iterator[Callable[[], str]]:
    """Yields a function that gives the answer so far to the request at a vault path."""
    file = _file(vault_root, request)
    files.make_folder(file.parent, mode=0o700)
    files.replace(file, "", within=file.parent, mode=0o600)
    try:
        yield lambda: file.read_bytes().decode(errors="ignore").rpartition(_AFRESH)[2]
    finally:
        files.remove(file)


def telling(vault_root: Path, request: str) -> Callable[[str], None]:
    """A function to call with the whole answer so far, each time that it grows."""
    file, told = _file(vault_root, request), _AFRESH

    def tell(text: str) -> None:
        nonlocal told
        if files.add_if_there(file, text.removeprefix(told) if text.startswith(told) else _AFRESH + text):
            told = text

    return tell


def _file(vault_root: Path, request: str) -> Path:
    return vault_state_dir(vault_root) / f"answer-{hashlib.sha256(os.fsencode(request)).hexdigest()[:16]}"
