"""The demo's plot: a fictional user asks, answers the interview, gets a verdict, and talks back."""

import asyncio
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from council_daemon import files
from council_daemon.demo.provider import Scripted
from council_daemon.engine.served import local_time
from council_daemon.engine.serving import serve
from council_daemon.faults import Fault
from council_daemon.roles.lineup import ROLES
from council_daemon.settings import Settings
from council_daemon.settings.values import Price
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions
from council_daemon.vault.session.stored import StoredSession
from council_daemon.vault.setup import set_up

GUIDE = "Start here.md"
TICKS = ("Time with Dad", "Steady, as far as I know", "I haven't asked")
OWN_WORDS = "He is rebuilding his old boat, and keeps saying it's a two-person job."
FOUND_NOTE = "One-to-one with Marta"
"""The request does not link it. The search of the vault has to offer it."""
MESSAGE = "Dad said yes, and so did Marta. What if work takes only 10% of my Friday?"

_MODEL = "scripted"
_FRAME_SECONDS = 0.25
_NOTES = resources.files(__package__) / "notes"
_STATE_VARIABLES = ("XDG_STATE_HOME", "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


class Play:
    def __init__(self, root: Path, reply_seconds: float) -> None:
        self.vault = Vault(root)
        self._provider = Scripted(reply_seconds)

    @property
    def folder(self) -> Path:
        """The session's, once `ask` has returned."""
        for id in self.vault.session_ids():
            return self.vault.sessions / id
        raise Fault("The demo's request started no session.", f"{self.vault.daemon_note} says why.")

    def ask(self) -> None:
        """Write the request, and run until the council waits at its interview."""
        set_up(self.vault)
        self._add(".obsidian/appearance.json", json.dumps({"enabledCssSnippets": ["council"]}))
        for note in _NOTES.iterdir():
            if note.name != GUIDE:
                self._add(note.name, _shipped(note.name))
        asyncio.run(self._run())
        self._add(GUIDE, Template(_shipped(GUIDE)).substitute(session=self.vault.relative(self.folder)))

    def answer_interview(self) -> None:
        files.edit(self.folder / "questions-1.md", _filled_in, within=self.vault.root)

    def talk_back(self) -> None:
        files.edit(self.folder / "talk.md", _with_message, within=self.vault.root)
        asyncio.run(self._run())

    def stored(self) -> StoredSession:
        return sessions.load(self.vault, self.folder.name, local_time().date())

    def debate(self, show: Callable[[StoredSession], None]) -> StoredSession:
        """Run until the verdict, and `show` the session as it moves."""

        async def follow() -> None:
            running = asyncio.create_task(self._run())
            while not running.done():
                await asyncio.wait([running], timeout=_FRAME_SECONDS)
                show(self.stored())
            await running

        asyncio.run(follow())
        return self.stored()

    async def _run(self) -> None:
        """Do all that can be done, under the demo's own settings: the user's are never loaded."""
        models = dict.fromkeys((f"{role}_model" for role in ROLES), _MODEL)
        settings = Settings(prices={_MODEL: Price(0, 0)}, settle_seconds=0, **models)  # type: ignore[arg-type]
        with _throwaway_state():
            await serve(self.vault, settings, once=True, providers={"claude": self._provider})

    def _add(self, name: str, text: str) -> None:
        files.create(self.vault.root / name, text, within=self.vault.root)


def _shipped(name: str) -> str:
    return (_NOTES / name).read_text(encoding="utf-8")


def _filled_in(note: bytes) -> bytes:
    text = note.decode().replace("In your own words:", f"In your own words: {OWN_WORDS}", 1)
    for label in (*TICKS, f"[[{FOUND_NOTE}", "Send to the council"):
        text = text.replace(f"- [ ] {label}", f"- [x] {label}", 1)
    return text.encode()


def _with_message(note: bytes) -> bytes:
    return note.replace(b"- [ ]", f"- [x] {MESSAGE}\n- [ ]".encode(), 1)


@contextmanager
def _throwaway_state() -> Iterator[None]:
    """Keeps the lock, ledger and index out of the user's folders, which platformdirs finds by these variables."""
    before = {name: os.environ[name] for name in _STATE_VARIABLES if name in os.environ}
    with TemporaryDirectory(prefix="council-state-") as folder:
        os.environ.update(dict.fromkeys(_STATE_VARIABLES, folder))
        try:
            yield
        finally:
            for name in _STATE_VARIABLES:
                del os.environ[name]
            os.environ.update(before)
