"""Alerts to the user's phone or chat, through apprise. An alert that fails never holds up a session."""

import asyncio
import hashlib
import logging
import queue
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote, urlencode

from council_daemon import files
from council_daemon.faults import Fault, install_extra
from council_daemon.language import _, later
from council_daemon.vault.paths import Vault

if TYPE_CHECKING:
    from apprise import Apprise

Kind = Literal["needs you", "decided", "stuck"]

_TITLES = {
    "needs you": later("Council: needs you"),
    "decided": later("Council: decided"),
    "stuck": later("Council: stuck"),
}
_MAX_TITLE = 120
_MAX_PAUSE_SECONDS = 3600
# Chat apps read these as mentions, links or markup even in plain text.
_LOOKALIKES = str.maketrans("@<>[]`", "＠‹›()'")


@dataclass(frozen=True)
class _Alert:
    title: str
    bodies: dict[str, str]
    """What it says of each occasion, by the occasion's name."""
    several: str = ""
    """What it says instead, after their number, if more than one of them is news."""


class Alerts:
    """Delivers each alert once to each URL, from a thread of its own, and tries again after a failure."""

    def __init__(self, urls: Sequence[str], vault: Vault, state_folder: Path, *, retry_seconds: float = 1) -> None:
        self._urls = list(dict.fromkeys(urls))
        self._vault = vault
        self._state_folder = state_folder
        self._first_pause = 30 * retry_seconds
        self._queue: queue.SimpleQueue[_Alert | threading.Event | None] = queue.SimpleQueue()
        self._seen: set[str] = set()
        self._gathered: list[_Alert] | None = None
        self.notice: Fault | None = None
        if self._urls:
            threading.Thread(target=self._work, name="alerts", daemon=True).start()

    def send(self, kind: Kind, key: str, title: str, note: Path) -> None:
        """`key` names the occasion: the same kind and key is never sent again, even after a restart."""
        name = f"{kind}\n{key}"
        if self._urls and name not in self._seen:
            self._seen.add(name)
            put = self._queue.put if self._gathered is None else self._gathered.append
            put(_Alert(_(_TITLES[kind]), {name: f"{_plain(title)}\n{self._link(note)}"}))

    @contextmanager
    def as_one(self, several: str, note: Path) -> Iterator[None]:
        """Make one alert of all that are sent in this block: their number, `several`, and a link to `note`."""
        gathered = self._gathered = []
        try:
            yield
        finally:
            self._gathered = None
        if gathered:
            bodies = {name: body for alert in gathered for name, body in alert.bodies.items()}
            self._queue.put(_Alert(gathered[0].title, bodies, f"{several}\n{self._link(note)}"))

    async def flush(self, seconds: float = 3) -> None:
        """Wait until every alert so far has been tried, but no longer than `seconds`."""
        if self._urls:
            reached = threading.Event()
            self._queue.put(reached)
            await asyncio.to_thread(reached.wait, seconds)

    async def close(self) -> None:
        """Give the alerts so far their chance, and end the thread."""
        await self.flush()
        self._queue.put(None)

    def _link(self, note: Path) -> str:
        place = {"vault": self._vault.root.name, "file": self._vault.target(note)}
        return f"obsidian://open?{urlencode(place, quote_via=quote, errors='replace')}"

    def _work(self) -> None:
        channels, setup_fault = open_channels(self._urls)
        self.notice = setup_fault
        owed: list[tuple[_Alert, str]] = []
        pause = self._first_pause
        while True:
            try:
                item = self._queue.get(timeout=pause if owed else None)
            except queue.Empty:
                due, owed, pause = owed, [], min(2 * pause, _MAX_PAUSE_SECONDS)
            else:
                if item is None:
                    return
                if isinstance(item, threading.Event):
                    item.set()
                    continue
                due = [(item, url) for url in channels]
            try:
                for alert, url in due:
                    if not self._deliver(alert, url, channels[url]):
                        owed.append((alert, url))
                        entry = self._urls.index(url) + 1
                        self.notice = Fault(
                            _("An alert could not be delivered to entry %(url)s of notify.", url=entry),
                            _("It will be tried again. If this lasts, check that URL in the settings."),
                        )
            except files.WriteFailed as fault:
                self.notice = fault
            else:
                if not owed:
                    self.notice, pause = setup_fault, self._first_pause

    def _deliver(self, alert: _Alert, url: str, channel: "Apprise") -> bool:
        news = [name for name in alert.bodies if not self._receipt(name, url).exists()]
        if not news:
            return True
        body = f"{len(news)} {alert.several}" if news[1:] else alert.bodies[news[0]]
        if not channel.notify(title=alert.title, body=body, body_format="text"):
            return False
        files.make_folder(self._state_folder, mode=0o700)
        for name in news:
            files.create(self._receipt(name, url), "", within=self._state_folder)
        return True

    def _receipt(self, name: str, url: str) -> Path:
        return self._state_folder / "alerts" / hashlib.sha256(ascii((name, url)).encode()).hexdigest()[:32]


def open_channels(urls: Sequence[str]) -> tuple[dict[str, "Apprise"], Fault | None]:
    """The URLs that apprise understands, and what is wrong with the others. Sends nothing."""
    try:
        from apprise import Apprise
    except ImportError:
        return {}, Fault(
            _("The setting notify is set, but apprise is not installed, so no alert is sent."),
            install_extra("notify"),
        )
    logging.getLogger("apprise").disabled = True  # Its messages quote URLs, which hold tokens.
    channels = {url: channel for url in urls if (channel := Apprise()).add(url)}
    if unknown := [str(number) for number, url in enumerate(urls, 1) if url not in channels]:
        return channels, Fault(
            _(
                "Apprise does not understand entry %(names)s of notify, so no alert goes there.",
                names=", ".join(unknown),
            ),
            _("Write it as apprise documents for your app, such as ntfy://my-topic."),
        )
    return channels, None


def _plain(title: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in title[: 4 * _MAX_TITLE]).split())
    return (line if len(line) <= _MAX_TITLE else f"{line[: _MAX_TITLE - 1]}…").translate(_LOOKALIKES)
