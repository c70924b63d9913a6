"""Stopping at any moment, gently or not, loses nothing and repeats only the calls that were in flight."""

import math
import multiprocessing
import os
import random
import shutil
import signal
import socket
from collections import Counter

import pytest

from tests.council import SELF_HOST
from tests.desk import Desk, properties, tick, wait_for
from tests.engine import victim
from tests.fake_api import Reply
from tests.trials import (
    OPENING_CALLS,
    SMALL,
    SMALL_CALLS,
    billed,
    changes_nothing,
    command,
    in_mid_call,
    records,
    spent,
    step_of,
    wipe_state,
)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals")


@pytest.mark.process
def test_kill_9_at_a_hundred_moments(desk, script):
    chance, forks, kills = random.Random(4), multiprocessing.get_context("forkserver"), Counter()
    forks.set_forkserver_preload([victim.__name__])
    desk.settings |= {"monthly_cap": 1000, "budget": 25}

    def respond(call):
        if len(desk.calls()) >= (fatal_call or math.inf):
            life.kill()
        return script(call)

    desk.api.responder = respond
    while kills["all"] < 100:
        number, first_call = len(desk.sessions), len(desk.calls())
        request = desk.ask(f"Should I take job {number}?", name=f"Job {number}", **SMALL)
        written, exit_code, wiped = request.read_bytes(), None, False
        before_session = spent(desk) - billed(desk) if number else 0
        while exit_code != 0:
            recorded = records(desk.sessions[-1]) if len(desk.sessions) > number else set()
            earlier_calls = len(desk.calls())
            moment, delay, fatal_call = chance.randint(1, 20), chance.choice([0, 0, 0.001, 0.01]), None
            if chance.random() < 0.25:
                moment, fatal_call = None, earlier_calls + chance.randint(1, 3)
            life = forks.Process(
                target=victim.live, args=(desk.vault, desk.settings, desk.now(), dict(os.environ), moment, delay)
            )
            life.start()
            life.join(60)
            exit_code = life.exitcode
            assert exit_code in (0, -signal.SIGKILL)

            called = {step_of(call) for call in desk.calls()[earlier_calls:]}
            assert not called & recorded
            assert not called or len(called - records(desk.sessions[-1])) <= 3  # Two members and the Scribe.
            kills["all"] += bool(exit_code)
            kills["in a call"] += bool(exit_code and fatal_call)
            kills["in a write"] += any(desk.root.rglob("*.tmp"))
            if exit_code and number % 2 and chance.random() < 0.3:
                kills["wiped"], wiped = kills["wiped"] + 1, True
                wipe_state()

        (session,) = desk.sessions[number:]
        assert (session.state, session.gates, request.read_bytes()) == ("done", [], written)
        assert session.read("steer") and not (session / "turns").exists()
        assert len({step_of(call) for call in desk.calls()[first_call:]}) == SMALL_CALLS
        assert wiped or spent(desk) - billed(desk) >= before_session - 1e-6
        for member in SMALL["cast"]:
            assert desk.memory(member).count(f"The lesson of {member}.") == number + 1
        assert not list(desk.root.rglob("*.tmp"))
    assert min(kills["in a call"], kills["in a write"], kills["wiped"]) >= 5, kills
    assert changes_nothing(desk)


@pytest.mark.process
def test_systemd_hears_a_heartbeat_during_a_long_call_and_a_second_sigterm_ends_it(desk, script, tmp_path_factory):
    address = str(tmp_path_factory.mktemp("sd") / "notify")
    desk.ask(**SMALL)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, in_mid_call(script, "synthesis") as asked:
        systemd.bind(address)
        systemd.settimeout(60)
        with command(desk, env={"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "200000"}) as daemon:
            while systemd.recv(99) != b"READY=1":
                pass
            while not asked.is_set():
                systemd.recv(99)
            assert {systemd.recv(99) for _ in range(12)} == {b"WATCHDOG=1"}
            daemon.terminate()
            while b"EXTEND_TIMEOUT_USEC" not in systemd.recv(99):
                pass
            daemon.terminate()
            assert daemon.wait(20) == 0  # The reply is still being held back.
    assert properties(desk.council / "Daemon.md")["serving"] is False
    assert desk.run().state == "done"
    assert (len(desk.calls("synthesis")), len(desk.calls())) == (2, SMALL_CALLS + 1)


def reach(gate, desk, script):
    """Run a session up to a gate of this kind."""
    depth = "standard" if gate in ("clarify", "interlude", "deadlock") else "quick"  # These lie between rounds.
    options = SMALL | {"depth": depth, "interrupt": "always" if gate == "interlude" else "needed"}
    match gate:
        case "clarify":
            script.on("turn", member="holt", round=1, questions_for_user=["Do you run servers?"])
        case "deadlock":
            script.stances = {"holt": SELF_HOST}
        case "tie":
            script.stances, script.votes = {"holt": SELF_HOST}, {"holt": "holt"}
        case "failure":
            script.on("turn", member="holt", times=2, reply=Reply(stop_reason="refusal"))
        case "budget":
            options |= {"depth": "deep", "budget": 0.3}
    desk.ask(**options)
    session = desk.run()
    if gate != "interview":
        session.send()
        desk.run()
    if gate == "review":
        session.say("Happened: price")
        desk.run()
    assert session.gate_kinds[-1] == gate
    return session


ANSWERS = {"tie": ["Holt"], "budget": ["$25"], "review": ["followed", "Well"]}


@pytest.mark.parametrize("gate", "interview clarify interlude deadlock tie failure budget review".split())  # noqa: SIM905
def test_a_copy_of_the_vault_goes_on_from_any_gate_with_an_empty_state_folder(desk, script, tmp_path, gate):
    session = reach(gate, desk, script)
    assert changes_nothing(desk)
    recorded, calls = records(session), len(desk.calls())
    session.send(*ANSWERS.get(gate, []))

    wipe_state()
    elsewhere = Desk(shutil.copytree(desk.root, tmp_path / "copy", copy_function=shutil.copy), desk.api)
    copy = elsewhere.run()
    assert (copy.id, copy.state, copy.gate_kinds) == (session.id, "done", session.gate_kinds)
    assert records(copy) > recorded
    assert not {step_of(call) for call in desk.calls()[calls:]} & recorded
    assert spent(desk) == pytest.approx(billed(desk))
    assert changes_nothing(elsewhere)


@pytest.mark.parametrize("box", ["Pause", "Cancel"])
def test_a_session_that_was_stopped_stays_still(desk, interviewed, box):
    session = interviewed
    tick(session.steer, box)
    session.send()
    desk.run()
    wipe_state()
    assert (session.state, len(desk.calls())) == ({"Pause": "paused", "Cancel": "cancelled"}[box], OPENING_CALLS)
    assert changes_nothing(desk)


def test_replies_that_arrive_after_a_cancel_are_still_recorded(desk, script):
    desk.ask(**SMALL)
    with desk.watching():
        with in_mid_call(script, "ballot") as asked:
            assert asked.wait(60)
            session = desk.sessions[0]
            wait_for(session.steer.exists)
            tick(session.steer, "Cancel")
            wait_for(lambda: session.state == "cancelled")
        wait_for(lambda: any(step.startswith("vote/") for step in records(session)))
    assert not desk.calls("synthesis")
