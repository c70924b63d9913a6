"""Stopping, and crashing: what is paid for is kept, and every note shows the same sum."""

import datetime as dt
import signal

import pytest

from council_daemon import Stop
from tests.desk import wait_for
from tests.fake_api import EarlyClose, HttpError, Reply
from tests.trials import (
    SMALL,
    SMALL_CALLS,
    billed,
    changes_nothing,
    command,
    in_mid_call,
    money_adds_up,
    records,
    spent,
    wait_briskly,
    wait_for_first_opinion,
)

RESEARCHED = SMALL | {"web": True}


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.process
def test_a_stop_says_that_it_waits_keeps_the_replies_and_sends_nothing_more(desk, script, sign):
    desk.ask(**RESEARCHED)
    with command(desk) as daemon:
        with in_mid_call(script, "research"):
            wait_for_first_opinion(desk)
            wait_for(lambda: len(desk.calls("research")) == 2)
            daemon.send_signal(sign)
            said = "waiting up to 60 seconds for 2 replies"
            wait_for(lambda: said in desk.daemon_note and said in desk.sessions[0].read("status"))
        assert daemon.wait(60) == 0
        assert said in daemon.stdout.read()
    (session,) = desk.sessions
    assert {"research-1/topic-1", "research-1/topic-2"} <= records(session)
    assert (desk.calls("turn"), spent(desk)) == ([], pytest.approx(billed(desk)))
    assert "The daemon stopped" in session.read("status")
    assert money_adds_up(desk)
    assert (desk.run().state, len(desk.calls("research"))) == ("done", 2)


@pytest.mark.parametrize("how", ["twice", "crash"])
@pytest.mark.process
def test_calls_that_are_cut_off_cost_the_same_fair_estimate_everywhere(desk, script, how):
    desk.ask(**RESEARCHED)
    with in_mid_call(script, "research", times=2), command(desk) as daemon:
        wait_for(lambda: len(desk.calls("research")) == 2)
        wait_for_first_opinion(desk)
        before = billed(desk)
        if how == "twice":
            daemon.send_signal(signal.SIGINT)
            wait_for(lambda: "Stopping" in desk.daemon_note)
            daemon.send_signal(signal.SIGINT)
            assert daemon.wait(30) == 0
            assert money_adds_up(desk)
    script.on("research", reply=lambda call, usual: Reply(usual, thinking_tokens=1000, searches=9))
    cut_off = len(desk.calls())
    session = desk.run()
    estimate = spent(desk) - before - sum(call.cost for call in desk.calls()[cut_off:])
    in_full = sum(call.cost for call in desk.calls("research")[2:])
    assert estimate == pytest.approx(in_full / 2, rel=0.2)
    assert session.record("unanswered-1")["bill"]["cost_usd"] == pytest.approx(estimate, abs=0.005)
    assert session.state == "done"
    assert money_adds_up(desk)
    assert changes_nothing(desk)


def test_a_reply_that_takes_too_long_is_abandoned(desk, script):
    stop = Stop(seconds=0.05)
    desk.ask(**SMALL)
    with in_mid_call(script, "brief") as asked, desk.watching(stop=stop) as task:
        asked.wait(60)
        wait_for_first_opinion(desk)
        task.get_loop().call_soon_threadsafe(stop.ask)
        wait_for(task.done)
    assert not task.cancelled()
    assert "unanswered-1" in records(desk.sessions[0])
    assert money_adds_up(desk)


def test_a_program_that_cancels_does_not_wait(desk, script):
    desk.ask(**SMALL)
    with in_mid_call(script, "interview", times=1) as asked:
        with desk.watching() as task:
            asked.wait(60)
            wait_for_first_opinion(desk)
        assert task.cancelled()
        assert money_adds_up(desk)
    assert (desk.run().state, len(desk.calls())) == ("done", SMALL_CALLS + 1)


def test_a_stop_does_not_wait_for_a_call_that_is_only_waiting(desk, script):
    stop = Stop(seconds=600)
    desk.settings["retry_seconds"] = 600
    script.on("first-opinion", reply=HttpError(529, headers={"retry-after": 600}))
    desk.ask(depth="instant")
    with desk.watching(stop=stop) as task:
        wait_for(lambda: desk.calls()[0].ended)
        task.get_loop().call_soon_threadsafe(stop.ask)
        wait_for(task.done)
    assert (len(desk.calls()), spent(desk)) == (1, 0)


def test_the_board_counts_the_billed_attempts_of_a_call_that_still_waits(desk, script, skip_time):
    desk.write("Diary", "A long day. " * 10_000)
    script.on("first-opinion", reply=HttpError(402, "billing_error"))
    script.on("first-opinion", times=1, reply=EarlyClose())
    with desk.watching():
        desk.ask("Should I move? [[Diary]]", depth="instant")
        wait_briskly(skip_time, lambda: desk.sessions[0].state == "waiting" and "out of credit" in desk.daemon_note)
        assert wait_for(lambda: money_adds_up(desk), despite=AssertionError)  # A probe holds money for a moment.
        assert desk.sessions[0].status["cost_usd"] > 0


def test_a_call_across_the_months_end_is_counted_once_after_a_restart(desk, script):
    desk.today = dt.date(2026, 12, 31)
    script.on("synthesis", reply=lambda call, usual: setattr(desk, "today", dt.date(2027, 1, 1)) or usual)
    session = desk.decide(**SMALL)
    session.talk.touch()  # So that the next start opens the session again.
    desk.run()
    assert spent(desk) == pytest.approx(billed(desk))
