"""One daemon serves a vault, and any other says who does. The other machine is played by editing `Daemon.md`."""

import os
import socket
import sys
import threading
from contextlib import contextmanager

import pytest

from council_daemon.faults import Fault
from tests.desk import properties, save, wait_for
from tests.host.test_alerts import phone  # noqa: F401
from tests.trials import SMALL, command


def claim(desk, *, since, serving):
    text = f"---\ntype: council-daemon\nhost: laptop\ncouncil_claim: {since}\nserving: {serving}\n---\n"
    save(desk.council / "Daemon.md", text)


def owner(desk):
    note = properties(desk.council / "Daemon.md")
    return note["host"], note["council_claim"]


@contextmanager
def opening(path):
    """Yields a list that grows each time the file is opened."""
    looks, watched = [], [str(path)]
    sys.addaudithook(lambda event, arguments: event == "open" and str(arguments[0]) in watched and looks.append(1))
    yield looks
    watched.clear()


def test_a_second_daemon_on_this_machine_names_the_first(desk):
    with desk.watching(), command(desk, "--once") as second:
        assert f"pid {os.getpid()}" in second.communicate(timeout=60)[0]
        assert second.returncode != 0


def test_another_machines_vault_is_left_alone_unless_it_is_taken_over(desk):
    desk.run()
    claim(desk, since=3, serving=True)
    desk.ask(**SMALL)
    before = desk.snapshot()
    with pytest.raises(Fault, match="served by laptop"):
        desk.run()
    assert (desk.snapshot(), desk.calls()) == (before, [])
    assert desk.run(take_over=True).state == "done"
    assert owner(desk) == (socket.gethostname(), 4)


def test_a_stale_claim_is_overwritten_but_a_later_one_makes_it_stand_by_until_that_machine_stops(desk, caplog):
    claim(desk, since=3, serving=False)
    with desk.watching():
        wait_for(lambda: owner(desk) == (socket.gethostname(), 4))
        claim(desk, since=3, serving=True)
        wait_for(lambda: owner(desk) == (socket.gethostname(), 4))

        claim(desk, since=5, serving=True)
        wait_for(lambda: "Standing by. This vault is served by laptop" in caplog.text)
        desk.ask(**SMALL)
        with opening(desk.vault.daemon_note) as looks:
            wait_for(lambda: len(looks) > 5)  # A daemon that served would have found the request by now.
        assert (owner(desk), desk.sessions, desk.calls()) == (("laptop", 5), [], [])

        claim(desk, since=5, serving=False)
        wait_for(lambda: desk.sessions[0].state == "done")
    assert owner(desk) == (socket.gethostname(), 6)
    assert caplog.text.count("Standing by") == 1


def test_standing_by_leaves_no_thread_behind(desk, caplog, phone):  # noqa: F811
    desk.settings["notify"] = phone.url
    others = set(threading.enumerate())
    with desk.watching():
        wait_for(lambda: owner(desk))
        claim(desk, since=5, serving=True)
        wait_for(lambda: "Standing by" in caplog.text)
        ours = ("alerts", "council-worker")
        wait_for(lambda: not [each for each in {*threading.enumerate()} - others if each.name.startswith(ours)])
