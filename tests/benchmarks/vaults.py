"""The large vaults. Each is built once and kept under build/bench; delete it there to have it built again."""

import os
import random
import re
import shutil
import sys
from contextlib import contextmanager
from itertools import accumulate, product

from tests.benchmarks.lifelike import Lifelike, prose
from tests.benchmarks.rig import BUILD, Rig, fresh_rig
from tests.council import Script
from tests.fake_api import FakeAPI

ORIGINAL = "q1"
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprt" for vowel in "aiou"]
WORDS = random.Random(0).sample(["".join(syllables) for syllables in product(SYLLABLES, repeat=3)], 50_000)
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def drawn(chance, count):
    """Made-up words, a few of them common and most rare, as in a real language."""
    return chance.choices(WORDS, cum_weights=ZIPF, k=count)


def write_notes(root, count, per_folder):
    chance = random.Random(0)
    for number in range(count):
        shelf = number // per_folder
        folder = root / f"Area {shelf // 100}" / f"Topic {shelf}"
        if number % per_folder == 0:
            folder.mkdir(parents=True)
        header = f"---\ntype: note\ntags: [topic-{shelf}]\n---\n" if number % 2 else ""
        paragraphs = [" ".join(drawn(chance, 50)) for _ in range(1 + number % 9)]
        body = "\n\n".join((*paragraphs, f"See [[Note {number // 7}]]." * (number % 3 == 0)))
        (folder / f"Note {number}.md").write_text(f"{header}# Note {number}\n\n{body}\n")


@contextmanager
def large_vault():
    """50,000 notes of 50 to 450 made-up words in 5,000 folders, which the daemon has never seen."""
    with _kept("linked-notes", lambda rig: write_notes(rig.vault, 50_000, per_folder=10)) as rig:
        for folder in (rig.council, rig.home):
            shutil.rmtree(folder, ignore_errors=True)
        rig.command("init", rig.vault)
        yield rig


@contextmanager
def vault_with_history(sessions):
    """Finished sessions with their requests, receipts and memory entries, which the daemon has served before."""
    with _kept(f"sessions-{sessions}", lambda rig: _build_history(rig, sessions)) as rig:
        rig.forget_requests()
        shutil.copy(rig.folder / "Requests.md", rig.council)
        yield rig


def lengthen_memories(rig, entries):
    """Run one session elsewhere, and repeat its entry in each memory note as if that many had been held here."""
    with fresh_rig(Lifelike()) as source:
        source.ask(interrupt="never", depth="standard")
        source.command("run", source.vault, "--once")
        _clone_memory(source.council / "members", rig.council / "members", [f"past{n}" for n in range(entries)])


@contextmanager
def _kept(name, build):
    with FakeAPI(Script()) as api:
        rig = Rig(BUILD / name, api)
        if not (rig.folder / "built").exists():
            print(f"  building {name}, once", file=sys.stderr)
            shutil.rmtree(rig.folder, ignore_errors=True)
            rig.folder.mkdir(parents=True)
            build(rig)
            (rig.folder / "built").touch()
            os.sync()
        yield rig


def _build_history(rig, count):
    rig.command("init", rig.vault)
    script = Script()
    script.on("synthesis", review_in_days=3650)  # No review falls due while the vault is kept.
    script.on("memory", gist=prose(30, 1), lesson=prose(30, 2))
    with fresh_rig(script) as source:
        request = source.ask(interrupt="never")
        source.command("run", source.vault, "--once")
        (session,) = (source.council / "sessions").iterdir()
        names = [f"past{number}" for number in range(count)]
        (rig.vault / "Questions").mkdir()
        for name in names:
            (rig.vault / "Questions" / f"{name}.md").write_text(_renamed(request.read_text(), name))
        _clone_session(session, rig.council / "sessions", names)
        _clone_memory(source.council / "members", rig.council / "members", names)
    rig.command("run", rig.vault, "--once")  # It rebuilds the receipts and the ledger from the records.
    assert not rig.api.calls, "The cloned sessions were not taken as finished."
    shutil.copy(rig.council / "Requests.md", rig.folder)


def _clone_session(session, sessions, names):
    """The records of replies are hard links: only their prose names the session, and the daemon never reads that."""
    files = [path.relative_to(session) for path in session.rglob("*") if path.is_file()]
    own = {file: (session / file).read_text() for file in files if file.parts[0] != "turns" or file.stem == "request"}
    for name in names:
        clone = sessions / _renamed(session.name, name)
        for folder in {file.parent for file in files}:
            (clone / folder).mkdir(parents=True, exist_ok=True)
        for file in files:
            if file in own:
                (clone / file).write_text(_renamed(own[file], name))
            else:
                (clone / file).hardlink_to(session / file)


def _clone_memory(source, members, names):
    for note in source.glob("*/*.md"):
        head, mark, entry = note.read_text().partition("\n## 2")
        if entry and note.name != "persona.md":
            entries = "".join(_renamed(mark + entry, name) for name in names)
            (members / note.relative_to(source)).write_text(head + entries)


def _renamed(text, name):
    return re.sub(rf"{ORIGINAL}\b", name, text.replace(f"Council/Asked/{ORIGINAL}", f"Questions/{name}"))
