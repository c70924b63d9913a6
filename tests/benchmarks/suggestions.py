"""The search behind "Also read?": how fast it is on a large vault, and how much it finds in a model-labelled one."""

import random
import sqlite3
import statistics
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

import yaml

from council_daemon.context import privacy
from council_daemon.context.suggestions import note_index
from council_daemon.context.suggestions.indexing import WHOLE_VAULT, Update
from council_daemon.context.suggestions.suggestions import suggest
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault
from tests.benchmarks.figures import Figure, Table
from tests.benchmarks.rig import scratch
from tests.benchmarks.vaults import drawn, large_vault
from tests.desk import save

LABELLED = Path(__file__).with_name("recall")
DAILY_NOTES = 300


def index(repeats):
    with large_vault() as rig:
        request = rig.ask(box=" ")
        with rig.running() as started:
            file = rig.until(lambda: next(rig.home.rglob("notes.sqlite"), None))
            time.sleep(5)  # The daemon has started, and its child is reading notes.
            tick = rig.tick_to_call(request)
            assert not is_indexed(rig), "The tick came too late to say anything."
            wait_for_index(rig)
            first = time.monotonic() - started
            rig.settle()
            vault = Vault(rig.vault)
            searches = [_milliseconds_to_search(file, vault, seed) for seed in range(20)]
            edited = time.monotonic()
            save(rig.vault / "Edited.md", "Xylophones.")
            rig.until(lambda: _found(file, vault, "Xylophones?"))
            edit = time.monotonic() - edited
            (rig.vault / "Edited.md").unlink()
        yield Figure("First index of 50,000 notes, from the daemon's start", [first], "s", 120)
        yield Figure("… tick to first call meanwhile", [tick], "ms", 300)
        yield Figure("… then a search", searches, "ms", 300)
        yield Figure("… an edit saved to found", [edit], "s", 5)
        yield Figure("… size of the index", [file.stat().st_size / 2**20], "MB")


def is_indexed(rig):
    with suppress(sqlite3.Error, StopIteration), note_index.opened(next(rig.home.rglob("notes.sqlite"))) as index:
        return index.is_complete


def wait_for_index(rig):
    rig.until(lambda: time.sleep(0.5) or is_indexed(rig), 600)


def _milliseconds_to_search(file, vault, seed):
    """A question of 60 words that links a note, and ten search words."""
    chance, began = random.Random(seed), time.monotonic()
    assert _found(file, vault, " ".join(drawn(chance, 60)), drawn(chance, 10), ["Area 0/Topic 0/Note 1.md"])
    return 1000 * (time.monotonic() - began)


def _found(file, vault, *asked):
    with note_index.opened(file) as index:
        return [each.path for each in suggest(index, privacy.Access(vault, privacy.MOST_GUARDED), *asked)]


def recall(repeats):
    questions, notes = (yaml.safe_load((LABELLED / f"{name}.yaml").read_bytes()) for name in ("questions", "notes"))
    rows = []
    with scratch() as folder:
        vault, file = Vault(folder / "vault"), folder / "index"
        _write_labelled(vault.root, notes)
        Update(file, vault, Settings(), [WHOLE_VAULT]).run()
        for languages, helped in product((*([language] for language in questions), list(questions)), (False, True)):
            trials = [
                (
                    _found(file, vault, question["ask"], question["words"] * helped),
                    {f"{language}/{name}.md" for about, name, _ in notes[language] if about == key},
                )
                for language in languages
                for key, question in questions[language].items()
            ]
            rows.append([", ".join(languages), "with" if helped else "without", *_scores(trials)])
    head = ["Language", "Search words", "Recall in the top five", "Offers that fit", "Offers when nothing fits"]
    return [Table(head, rows)]


def _scores(trials):
    """Each trial is what was offered, and what should have been."""
    found = [len(wanted.intersection(offered[:5])) / len(wanted) for offered, wanted in trials if wanted]
    fitting = [path in wanted for offered, wanted in trials if wanted for path in offered]
    needless = [bool(offered) for offered, wanted in trials if not wanted]
    return f"{statistics.mean(found):.2f}", *(f"{sum(each)} of {len(each)}" for each in (fitting, needless))


def _write_labelled(root, notes):
    chance = random.Random(1)
    for language, sentences in notes["everyday"].items():
        for _, name, text in notes[language]:
            save(root / language / f"{name}.md", text)
        for day in range(DAILY_NOTES):
            save(root / language / "Daily" / f"{day}.md", " ".join(chance.sample(sentences, 4)))
