"""Tells the loop where to look. A hint may be late, repeated or needless; it never says what happened."""

import errno
import logging
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingEmitter

from council_daemon.faults import Fault
from council_daemon.language import _, later

log = logging.getLogger(__name__)

MORE_WATCHES = later(
    "Raise the limits, then restart the daemon: sudo sysctl fs.inotify.max_user_watches=524288 "
    "fs.inotify.max_user_instances=1024. Put the same two values in "
    "/etc/sysctl.d/90-inotify.conf to keep them."
)

# Reading a note raises events too. Without this list, one scan of the vault would cause two for each note.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,  # An unreadable note may have become readable.
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_EXHAUSTED = (errno.ENOSPC, errno.EMFILE)
_REMOTE = re.compile(r"nfs4?|cifs|smb3|9p|drvfs|vboxsf|virtiofs|ceph|afs|fuse(\..*)?")
_INOTIFY_LOG = logging.getLogger("watchdog.observers.inotify")
_POLL_SECONDS = 1.0
_POLL_SHARE_OF_CORE = 0.05


class Watcher:
    """Calls `on_hint`, from another thread, with a note or folder that changed, or with `root` if events were lost."""

    def __init__(self, root: Path, on_hint: Callable[[Path], None], *, polling: bool) -> None:
        self._root = root
        self._handler = _Hints(root, on_hint)
        self._always_poll = polling
        self._observer: BaseObserver | None = None
        self._watched: tuple[int, int] | None = None
        self._out_of_watches = False
        self.polling = polling
        self.notice: Fault | None = None

    def start(self) -> None:
        """Every change after this returns raises a hint. It visits each folder, and reports trouble in `notice`."""
        _INOTIFY_LOG.addFilter(self._spot_exhaustion)
        self._watched = _identity(self._root)
        self.polling = self._always_poll or self._out_of_watches or is_remote(self._root)
        try:
            self._observer = self._observe()
        except OSError as error:
            if error.errno in _EXHAUSTED and not self.polling:
                self._out_of_watches = True
                self.start()
            else:
                self.notice = Fault(
                    _("The vault cannot be watched: %(strerror)s.", strerror=error.strerror),
                    _("Put it back, or mount it again."),
                )
        else:
            cause = _("The system has run out of inotify watches, so changes are found by polling, which is slower.")
            self.notice = Fault(cause, MORE_WATCHES) if self._out_of_watches else None

    def stop(self) -> None:
        _INOTIFY_LOG.removeFilter(self._spot_exhaustion)
        if observer := self._observer:
            self._observer = None
            observer.stop()
            observer.join()

    @property
    def has_failed(self) -> bool:
        """A thread died, watches ran out or the root was replaced. Asking costs one stat."""
        observer = self._observer
        return observer is not None and not (
            all(thread.is_alive() for thread in (observer, *observer.emitters))
            and (self.polling or not self._out_of_watches)
            and _identity(self._root) == self._watched
        )

    def check(self) -> bool:
        """Watch afresh if need be. True: events may have been lost."""
        observer = self._observer
        if observer is not None and not self.has_failed:
            return False
        self.stop()
        self.start()
        return observer is not None or self._observer is not None

    def _observe(self) -> BaseObserver:
        os.scandir(self._root).close()  # Fail early: an observer that is stopped at once can leak its descriptors.
        observer: BaseObserver
        if self.polling:
            observer = BaseObserver(_PacedPolling, timeout=_POLL_SECONDS, stat=os.lstat, listdir=_notes_and_folders)
        else:
            observer = Observer()
        try:
            observer.schedule(self._handler, self._root, recursive=True, event_filter=_EVENTS)
            observer.start()
        except OSError:
            observer.stop()  # Gives back the watches it did get.
            raise
        return observer

    def _spot_exhaustion(self, record: logging.LogRecord) -> bool:
        """When watches run out after the start, watchdog only logs it, and new folders go unwatched."""
        if any(isinstance(arg, OSError) and arg.errno in _EXHAUSTED for arg in record.args or ()):
            self._out_of_watches = True
            return False
        return True


def is_remote(folder: Path, mounts: Path = Path("/proc/self/mounts")) -> bool:
    """Whether the folder is on a Linux mount that raises no event when another machine changes it."""
    try:
        table = [line.split(" ") for line in os.fsdecode(mounts.read_bytes()).split("\n") if line]
    except OSError:
        return False
    kinds = {Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), row[1])): row[2] for row in table}
    kind = next((kinds[place] for place in (folder, *folder.parents) if place in kinds), "")
    return bool(_REMOTE.fullmatch(kind))


class _Hints(events.FileSystemEventHandler):
    def __init__(self, root: Path, on_hint: Callable[[Path], None]) -> None:
        self._root = root
        self._on_hint = on_hint

    def dispatch(self, event: events.FileSystemEvent) -> None:
        # Windows reports a deleted folder as a file.
        may_be_folder = event.is_directory or isinstance(event, events.FileDeletedEvent)
        for name in filter(None, (event.src_path, event.dest_path)):
            try:
                # macOS spells the root as the disk does, which may not be as it was typed.
                below = Path(os.fsdecode(name)).parts[len(self._root.parts) :]
                path, hidden = self._root.joinpath(*below), any(part.startswith(".") for part in below)
                if not hidden and (may_be_folder or path.suffix.lower() == ".md"):
                    self._on_hint(path)
            except Exception as error:  # It would end the observer's thread, and the daemon would go deaf.
                log.warning("Dropped a hint (%s). The next rescan makes up for it.", type(error).__name__)


class _PacedPolling(PollingEmitter):
    """Rests longer between looks the more a look costs, so a large vault does not keep a core busy."""

    _cost = 0.0

    def queue_events(self, timeout: float) -> None:
        before = time.thread_time()
        super().queue_events(max(timeout, self._cost / _POLL_SHARE_OF_CORE))
        self._cost = time.thread_time() - before


def _notes_and_folders(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.startswith(".") and (entry.name.lower().endswith(".md") or entry.is_dir()):
                yield entry


def _identity(folder: Path) -> tuple[int, int] | None:
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
