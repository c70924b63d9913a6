"""A user at a vault: writes notes, ticks boxes, runs the daemon, and reads what it wrote."""

import asyncio
import datetime as dt
import itertools
import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from council_daemon.engine.serving import serve
from council_daemon.settings.loading import load_settings
from council_daemon.vault.paths import Vault
from council_daemon.vault.setup import set_up
from tests.council import member_of, round_of, task_of

QUESTION = "Should I self-host my email or use Fastmail?"
SEND = "Send to the council"
_TICKS = itertools.count()


def properties(path):
    return yaml.load(path.read_text(encoding="utf-8").split("---\n")[1], yaml.CSafeLoader)


def save(path, text):
    """As an editor that saves atomically."""
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(".saving")
    staged.write_text(text, encoding="utf-8")
    staged.replace(path)


def tick(path, *labels, under="", mark="x"):
    """Tick the first box, after the text `under`, whose label holds each of `labels`."""
    text = path.read_text(encoding="utf-8")
    for label in labels:
        box = re.compile(rf"^(?:> )?- \[(.)\] .*{re.escape(label)}", re.MULTILINE).search(text, text.index(under))
        assert box, f"No box for {label!r} in:\n{text}"
        text = text[: box.start(1)] + mark + text[box.end(1) :]
    save(path, text)


def untick(path, *labels, under=""):
    tick(path, *labels, under=under, mark=" ")


def type_under(path, heading, words):
    text = path.read_text(encoding="utf-8")
    at = text.index("In your own words:", text.index(heading)) + len("In your own words:")
    save(path, f"{text[:at]} {words}{text[at:]}")


def wait_for(condition, seconds=60, despite=OSError):
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        with suppress(OSError, IndexError, KeyError, despite):
            if result := condition():
                return result
        time.sleep(0.01)
    raise AssertionError("It never happened.")


class SessionFolder:
    def __init__(self, path):
        self.path, self.id = path, path.name

    def __truediv__(self, name):
        return self.path / name

    def read(self, note):
        """A note or, once it is packed, what `record.md` holds of it."""
        with suppress(FileNotFoundError):
            return (self.path / f"{note}.md").read_text(encoding="utf-8")
        if note.startswith("turns/"):
            return json.dumps(self.record(note.removeprefix("turns/")), ensure_ascii=False)
        texts = self._offered | {each["name"]: each["text"] for each in self._packed["notes"]}
        return texts.get(f"{note}.md") or self.sections()[note]

    def sections(self, kind=""):
        """What stands under each heading of `record.md` that a link can lead to, such as those of `sources/`."""
        text = (self / "record.md").read_text(encoding="utf-8") if (self / "record.md").exists() else ""
        return dict(re.findall(rf"^### ({kind}[^\n]*)\n(.*?)(?=^###? |\Z)", text, re.MULTILINE | re.DOTALL))

    @property
    def _packed(self):
        with suppress(FileNotFoundError):
            _, found, block = (self / "record.md").read_text(encoding="utf-8").rpartition('> {"records": [')
            if found:
                return json.loads('{"records": [' + re.sub(r"(?m)^> ?(```$)?", "", block))
        return {"records": [], "notes": []}

    @property
    def is_packed(self):
        return bool(self._packed["records"])

    @property
    def _offered(self):
        offers = (each["data"] for each in self._packed["records"] if each["kind"] == "offered")
        return {f"questions-{each['number']}.md": each["note"] for each in offers}

    def unpack(self, *, keep_record=False):
        """Put back the notes that were packed, as they were just before."""
        for each in self._packed["records"]:
            note = f"---\nslug: {self.id}\n---\n```json\n{json.dumps(each)}\n```\n"
            save(self / f"turns/{each['step']}.md", note)
        for each in self._packed["notes"]:
            save(self / each["name"], each["text"])
        if not keep_record:
            (self / "record.md").unlink()
        return self

    @property
    def steps(self):
        """The name of every step that is on record."""
        turns = self / "turns"
        with suppress(FileNotFoundError):  # It is being packed.
            loose = {path.relative_to(turns).as_posix().removesuffix(".md") for path in turns.rglob("*.md")}
            return loose | {each["step"] for each in self._packed["records"]}
        return self.steps

    def record(self, step):
        """A step's JSON."""
        with suppress(FileNotFoundError):
            note = (self / f"turns/{step}.md").read_text(encoding="utf-8")
            return json.loads(re.search(r'\{"format.*', note)[0])
        return {each["step"]: each for each in self._packed["records"]}[step]

    def order(self, *labels):
        """Promote, or Ask again: a box in Steer until the session is done, and then a message."""
        self.say(*labels) if self.state == "done" else tick(self.steer, *labels)

    @property
    def status(self):
        return properties(self / "status.md")

    @property
    def state(self):
        return self.status["council_status"]

    @property
    def outcome(self):
        return properties(self / "outcome.md")

    @property
    def steer(self):
        return self / "steer.md"

    @property
    def gates(self):
        """Every gate that was written, packed or not."""
        here = set(self.path.glob("questions-*.md"))
        packed = {self / name for name in self._offered}
        return sorted(here | packed, key=lambda path: (len(path.name), path.name))

    @property
    def gate(self):
        """The newest."""
        return self.gates[-1]

    @property
    def gate_kinds(self):
        return [yaml.safe_load(self.read(gate.stem).split("---\n")[1])["gate"] for gate in self.gates]

    def send(self, *labels):
        tick(self.gate, *labels, SEND)

    @property
    def talk(self):
        return self / "talk.md"

    def say(self, *messages):
        """Write each in the last box of the talk, tick it, and leave a new box."""
        lines = "".join(f"- [x] {message}\n" for message in messages)
        save(self.talk, f"{self.read('talk').removesuffix('- [ ] ' + chr(10))}{lines}- [ ] \n")

    def send_quick(self):
        """Answer the interview at quick depth, whether or not the request has settled that."""
        self.send(*["Quick"] * ("] Quick" in self.gate.read_text(encoding="utf-8")))

    def add_fact(self, fact):
        save(self.steer, f"{self.read('steer')}- [x] {fact}\n")


class Desk:
    def __init__(self, root: Path, api, folder="Council", *, seeded=True):
        root.mkdir(parents=True, exist_ok=True)
        self.root, self.api, self.council = root, api, root / folder
        self.settings = {"folder": folder, "retry_seconds": 0.01, "settle_seconds": 0.05}
        self.today = dt.date(2026, 12, 25)
        self.watches = False
        """Whether `run` starts the daemon as people do, rather than with `--once`."""
        if seeded:
            set_up(self.vault)

    @property
    def vault(self):
        return Vault(self.root.resolve(), self.settings["folder"])

    def now(self):
        """Just after noon, and later at each asking."""
        return dt.datetime.combine(self.today, dt.time(12), dt.UTC) + dt.timedelta(microseconds=next(_TICKS))

    def write(self, name, text):
        save(self.root / f"{name}.md", text)
        return self.root / f"{name}.md"

    def ask(self, question=QUESTION, *, name="Request", box="x", **options):
        """Write a request. `box` is the mark in its Send box, or None for no box."""
        header = yaml.safe_dump({"type": "council-request", **options}, allow_unicode=True)
        return self.write(name, f"---\n{header}---\n{question}\n" + ("" if box is None else f"\n- [{box}] {SEND}\n"))

    def run(self, *, once=False, **options):
        """Run the daemon until it is at rest. Returns the session that is new, or else the newest, if there is one."""
        before = {session.id for session in self.sessions}

        settings = load_settings(**{"quiet_seconds": 0.05} | self.settings)

        async def until_at_rest():
            stop = asyncio.current_task().cancel
            mode = {"on_rest": stop} if self.watches and not once else {"once": True}
            patience = threading.Timer(300, asyncio.get_running_loop().call_soon_threadsafe, [stop])
            patience.start()
            try:
                with suppress(asyncio.CancelledError):
                    await serve(self.vault, settings, now=self.now, **mode, **options)
                assert patience.is_alive(), "It never came to rest."
            finally:
                patience.cancel()

        asyncio.run(until_at_rest())
        new = [session for session in self.sessions if session.id not in before]
        return (new or self.sessions or [None])[-1]

    def decide(self, question=QUESTION, **options):
        """A whole hands-off session."""
        self.ask(question, **{"interrupt": "never", **options})
        return self.run()

    @contextmanager
    def watching(self, **options):
        """`run`, in a thread. Leaving the block stops it, and raises what it raised."""
        ready, loop, raised = threading.Event(), asyncio.new_event_loop(), []
        settings = load_settings(**self.settings)
        task = loop.create_task(serve(self.vault, settings, now=self.now, on_ready=ready.set, **options))

        def run():
            try:
                loop.run_until_complete(task)
            except asyncio.CancelledError:
                pass
            except Exception as error:
                raised.append(error)
            ready.set()

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        ready.wait(60)
        try:
            yield task
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.join(60)
            loop.close()
        if raised:
            raise raised[0]

    @property
    def sessions(self):
        vault = self.vault
        return [SessionFolder(vault.session_folders.of(id)) for id in vault.session_ids()]

    @property
    def daemon_note(self):
        return (self.council / "Daemon.md").read_text(encoding="utf-8")

    def memory(self, member, note="journal"):
        return (self.council / "members" / member / f"{note}.md").read_text(encoding="utf-8")

    def calls(self, task=None, *, member=None, round=None):
        return [
            call
            for call in self.api.calls
            if task in (None, task_of(call)) and member in (None, member_of(call)) and round in (None, round_of(call))
        ]

    def snapshot(self):
        """Every file with its time and bytes, to show that nothing was written."""
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in self.root.rglob("*") if path.is_file()}
