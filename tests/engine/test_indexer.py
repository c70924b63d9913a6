"""The daemon keeps the index of notes up to date by itself."""

import sqlite3
import sys
from contextlib import suppress

import pytest

from council_daemon.context.suggestions import note_index
from council_daemon.settings.places import cache_dir
from tests.desk import save, wait_for
from tests.trials import wait_briskly


def index_file():
    return next(cache_dir().rglob("notes.sqlite"), None)


def holding(word):
    with suppress(sqlite3.Error, AttributeError), note_index.opened(index_file()) as index:
        return sorted(index.best([word], 1000))


def test_it_follows_edits_moves_and_marks_and_outlives_its_file(desk, skip_time):
    desk.write("Music/Tuesday", "piano")
    with desk.watching():
        wait_briskly(skip_time, lambda: holding("piano") == ["Music/Tuesday.md"])
        (desk.root / "Music").rename(desk.root / "Archive")
        wait_briskly(skip_time, lambda: holding("piano") == ["Archive/Tuesday.md"])
        index_file().unlink()
        desk.write("Friday", "piano")
        wait_briskly(skip_time, lambda: holding("piano") == ["Archive/Tuesday.md", "Friday.md"])
        desk.write("Friday", "---\ncouncil: never\n---\npiano")
        wait_briskly(skip_time, lambda: holding("piano") == ["Archive/Tuesday.md"])


def test_a_single_pass_waits_for_a_large_vault_and_suggest_false_removes_the_index(desk):
    for day in range(250):
        desk.write(f"Daily/{day}", "piano")
    desk.run()
    assert len(holding("piano")) == 250
    desk.settings["suggest"] = False
    folder = index_file().parent
    desk.run()
    assert not list(folder.iterdir())


@pytest.mark.parametrize("suggest", [True, False])
def test_an_index_that_cannot_be_kept_is_named_and_stops_nothing(desk, suggest):
    save(cache_dir() / "index", "A file, where the folder should be.")
    desk.settings["suggest"] = suggest
    desk.ask()
    assert desk.run().state == "waiting"
    assert ("No notes are suggested" in desk.daemon_note) == suggest


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a shell.")
def test_an_interview_during_the_first_indexing_says_that_its_offers_are_not_all(desk, monkeypatch, tmp_path):
    for day in range(250):
        desk.write(f"Daily/{day}", "piano")
    slow_python = tmp_path / "python"
    slow_python.write_text("#!/bin/sh\nexec sleep 600\n")
    slow_python.chmod(0o700)
    desk.ask()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(slow_python))
        with desk.watching():
            first = wait_for(lambda: desk.sessions[0].gate)
    assert "still being indexed" in first.read_text().partition("Also read?")[2]
    desk.ask("Should I move house?", name="Later")
    assert "indexed" not in desk.run().gate.read_text()
