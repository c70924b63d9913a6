"""One daemon serves a vault, and any other says who does. The other machine is played by editing `Daemon.md`."""

import os
import shutil
import socket
import sys
import threading
from contextlib import contextmanager

import pytest

from council_daemon.faults import Fault
from tests.desk import SEND, properties, save, tick, untick, wait_for
from tests.host.test_alerts import phone  # noqa: F401
from tests.trials import command, wait_briskly, wipe_state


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
    desk.ask(depth="instant")
    before = desk.snapshot()
    with pytest.raises(Fault, match="served by laptop"):
        desk.run()
    assert (desk.snapshot(), desk.calls()) == (before, [])
    assert desk.run(take_over=True).state == "done"
    assert owner(desk) == (socket.gethostname(), 4)


def test_a_stale_claim_is_overwritten_but_a_later_one_makes_it_stand_by_until_that_machine_stops(
    desk, caplog, skip_time
):
    claim(desk, since=3, serving=False)
    with desk.watching():
        wait_briskly(skip_time, lambda: owner(desk) == (socket.gethostname(), 4))
        claim(desk, since=3, serving=True)
        wait_briskly(skip_time, lambda: owner(desk) == (socket.gethostname(), 4))

        claim(desk, since=5, serving=True)
        wait_for(lambda: "Standing by. This vault is served by laptop" in caplog.text)
        desk.ask(depth="instant")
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


def decided_elsewhere(desk, *late):
    """A session that this machine never saw. Sync has yet to bring it, its receipt and the `late` notes."""
    session = desk.decide(depth="instant")
    elsewhere = desk.root.parent / "elsewhere"
    shutil.copytree(desk.root, elsewhere)
    shutil.rmtree(session.path)
    for name in ("Council/Requests.md", *late):
        (desk.root / name).unlink()
    wipe_state()
    return elsewhere


def test_a_request_that_another_machine_has_served_waits_for_its_receipt_however_long(desk):
    elsewhere, calls = decided_elsewhere(desk), len(desk.calls())
    for _ in range(2):  # The first run overwrites the other machine's Daemon.md.
        assert desk.run() is None
        assert "may still be on its way" in desk.daemon_note
    with desk.watching():
        shutil.copy2(elsewhere / "Council/Requests.md", desk.council)
        wait_for(lambda: "may still be on its way" not in desk.daemon_note)
    assert (desk.run(), len(desk.calls())) == (None, calls)


def test_such_a_request_starts_when_it_is_ticked_afresh(desk):
    decided_elsewhere(desk)
    for action in (untick, tick):
        desk.run()
        action(desk.root / "Request.md", SEND)
    assert desk.run().state == "done"


def test_a_request_that_sync_brings_before_any_sign_of_the_other_machine_waits_too(desk, skip_time):
    elsewhere, calls = decided_elsewhere(desk, "Request.md", "Council/Daemon.md"), len(desk.calls())
    desk.settings["settle_seconds"] = 2
    with desk.watching():
        wait_for(lambda: desk.daemon_note)
        shutil.copy2(elsewhere / "Request.md", desk.root / ".arriving").rename(desk.root / "Request.md")
        wait_briskly(skip_time, lambda: "only just brought it" in desk.daemon_note)
        shutil.copy2(elsewhere / "Council/Requests.md", desk.council)
        wait_briskly(skip_time, lambda: "only just brought it" not in desk.daemon_note)
    assert (desk.sessions, len(desk.calls())) == ([], calls)
