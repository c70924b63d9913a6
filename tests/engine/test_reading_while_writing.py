"""A call reads earlier sessions in a thread, while the loop may be writing to them."""

import itertools
import os
from contextlib import nullcontext

import pytest

from council_daemon.faults import Fault
from council_daemon.vault.session import sessions
from tests.canaries import sent
from tests.trials import ALONE


class Listing(itertools.chain, nullcontext):
    """Entries as `os.scandir` gives them: an iterator that also serves in a `with`."""

    def __enter__(self):
        return self


def test_a_temporary_file_that_goes_as_soon_as_it_is_listed_costs_no_call_and_no_source(desk, monkeypatch):
    desk.write("Offer", "CANARY_offer")
    first = desk.decide("Should I move my mail? [[Offer]]", **ALONE)
    scandir, numbers = os.scandir, itertools.count()

    def with_a_write_under_way(folder):
        if str(folder) != str(first.path):
            return scandir(folder)
        staged = first / f".staged-{next(numbers)}.tmp"
        staged.touch()
        with scandir(folder) as entries:
            listing = Listing(list(entries))
        staged.unlink()
        return listing

    monkeypatch.setattr(os, "scandir", with_a_write_under_way)
    first.say("Reconsider: the price has doubled.")
    second = desk.run()
    assert second.id != first.id and second.state == "done"
    assert "What went wrong" not in second.read("status")
    assert sent(desk.calls("turn")[-1:]) == {"offer"}


@pytest.mark.parametrize(("looks", "outcome"), [(1, nullcontext()), (100, pytest.raises(Fault, match="is missing"))])
def test_a_record_that_was_written_behind_the_readers_back_is_not_missing(desk, decided, monkeypatch, looks, outcome):
    steps, scandir, count = decided.unpack().steps, os.scandir, itertools.count()

    def without_the_brief(folder):
        with scandir(folder) as entries:
            is_early = str(folder) == str(decided / "turns") and next(count) < looks
            return Listing([entry for entry in entries if not (is_early and entry.name == "brief.md")])

    monkeypatch.setattr(os, "scandir", without_the_brief)
    with outcome:
        assert sessions.load(desk.vault, decided.id, desk.today).session.records.keys() == steps
