"""The installed command as a process, with a vault, a home and a stand-in API of its own. It needs Linux's /proc."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from council_daemon.vault.session.session_folders import is_packed
from tests.council import Script
from tests.desk import QUESTION, SEND, SessionFolder, save, tick
from tests.fake_api import FakeAPI

BUILD = Path(__file__).parents[2] / "build" / "bench"
COMMAND = Path(sys.executable).with_name("council-daemon")
NO_CAPS = {"COUNCIL_MONTHLY_CAP": "100000", "COUNCIL_SESSIONS_PER_HOUR": "100000"}


@contextmanager
def scratch():
    """On the checkout's disk: the system's temporary folder may be in memory, where an fsync is free."""
    BUILD.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=BUILD) as folder:
        yield Path(folder)


@contextmanager
def fresh_rig(script=None, **timing):
    with scratch() as folder, FakeAPI(script or Script(), **timing) as api:
        rig = Rig(folder, api)
        rig.command("init", rig.vault)
        yield rig


class Rig:
    def __init__(self, folder, api):
        self.folder, self.api = folder, api
        self.vault, self.home = folder / "vault", folder / "home"
        self.council = self.vault / "Council"
        self.process = None
        self.variables = {}
        self._asked = 0

    def command(self, *arguments):
        """Run one to its end, and return what it printed."""
        done = subprocess.run([COMMAND, *arguments], env=self._environment(), capture_output=True, timeout=900)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    @contextmanager
    def running(self, **settings):
        """`run`, until the block ends. Yields the moment at which it was started."""
        environment = self._environment() | {f"COUNCIL_{name.upper()}": str(value) for name, value in settings.items()}
        with self._log.open("w") as log:
            started = time.monotonic()
            self.process = subprocess.Popen([COMMAND, "run", self.vault], env=environment, stdout=log, stderr=log)
            try:
                yield started
            finally:
                self.process.terminate()
                try:
                    self.process.wait(60)
                finally:
                    self.process.kill()

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert self.process.poll() is None, f"The daemon ended:\n{self._log.read_text()[-2000:]}"
            assert time.monotonic() < deadline, f"It never happened:\n{self._log.read_text()[-2000:]}"
            time.sleep(0.01)
        return result

    def settle(self):
        """Wait until the daemon has started, and then has used next to no CPU for a third of a second."""

        def rests():
            before = self.cpu_seconds
            time.sleep(0.33)
            return self.cpu_seconds - before < 0.005

        self.until((self.council / "Daemon.md").exists)
        self.until(rests)

    def ask(self, question=QUESTION, *, box="x", more="", **options):
        """Write a request with a question of its own, whose number leads so that it is in the session's name."""
        self._asked += 1
        header = "".join(f"{name}: {value}\n" for name, value in options.items())
        note = self.council / "Asked" / f"q{self._asked}.md"
        save(note, f"---\ntype: council-request\n{header}---\n{note.stem}: {question}{more}\n\n- [{box}] {SEND}\n")
        return note

    def session_of(self, request, *, reaching):
        """The request's session, once it has the note `reaching`."""
        sessions, mark = self.council / "sessions", f"_{request.stem}-"
        self.until(sessions.is_dir)
        name = self.until(lambda: next((name for name in os.listdir(sessions) if mark in name), None))  # noqa: PTH208
        self.until((sessions / name / f"{reaching}.md").exists)
        return SessionFolder(sessions / name)

    def decide(self, **options):
        return self.finished(self.ask(interrupt="never", **options))

    def finished(self, request):
        """The request's session, once it has ended and is packed."""
        session = self.session_of(request, reaching="outcome")
        self.until(lambda: is_packed(session.path))
        return session

    def tick_to_call(self, note, box=SEND):
        """Milliseconds from saving a tick to the arrival of the call that it starts."""
        before = len(self.api.calls)
        ticked = time.monotonic()
        tick(note, box)
        return 1000 * (self.until(lambda: self.api.calls[before:])[0].received - ticked)

    def forget_requests(self):
        """Take this rig's requests and their sessions out of a vault that is kept."""
        for folder in (self.council / "Asked", *self.council.glob("sessions/*_q[0-9]*")):
            shutil.rmtree(folder, ignore_errors=True)
        for history in (*self.home.rglob("history.json"), *self.home.rglob("unseen.json")):
            history.unlink()  # Or the vault would seem to have gone backwards.

    @property
    def cpu_seconds(self):
        return time.clock_gettime(~self.process.pid << 3 | 2)  # What clock_getcpuclockid returns on Linux.

    @property
    def megabytes(self):
        return _status(Path(f"/proc/{self.process.pid}"), "VmRSS") / 1024

    @property
    def peak_megabytes(self):
        return _status(Path(f"/proc/{self.process.pid}"), "VmHWM") / 1024

    @property
    def wake_ups(self):
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(_status(thread, "voluntary_ctxt_switches") for thread in threads)

    @property
    def _log(self):
        return self.folder / "daemon.log"

    def _environment(self):
        """None of the user's keys, settings or state."""
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        stand_in = {"ANTHROPIC_BASE_URL": self.api.url, "ANTHROPIC_API_KEY": self.api.key}
        return kept | stand_in | NO_CAPS | self.variables | {"HOME": str(self.home), "LANG": "C.UTF-8"}


def _status(process, field):
    lines = (process / "status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))
