"""No spend past a limit, and the budget gate."""

import datetime as dt

import pytest

from tests.desk import properties
from tests.fake_api import Reply
from tests.trials import SMALL, THREE, billed, changes_nothing, records, wipe_state

DEBATE = THREE | {"depth": "deep"}


@pytest.fixture
def long_winded(script):
    """Every turn and ballot is nearly as long as it may be."""
    for task in ("turn", "ballot"):
        script.on(task, reply=lambda call, usual: Reply(usual, thinking_tokens=call.body["max_tokens"] - 500))


def test_a_whole_wave_that_runs_short_earns_one_gate_and_a_raise_goes_on(desk, long_winded):
    session = desk.decide(**DEBATE, budget=0.6)
    assert (session.state, session.gate_kinds) == ("waiting", ["budget"])
    assert billed(desk) <= 0.6
    session.send("$25")
    desk.run()
    assert (session.state, session.gate_kinds, len(desk.calls("turn"))) == ("done", ["budget"], 6)


@pytest.mark.parametrize("budget", [0.45, 0.6, 0.85])
def test_money_is_kept_back_so_that_vote_now_works_however_long_the_replies(desk, long_winded, budget):
    session = desk.decide(**DEBATE, budget=budget)
    session.send("Vote now")
    desk.run()
    assert (session.state, session.gate_kinds, len(desk.calls("ballot"))) == ("done", ["budget"], 3)
    assert billed(desk) <= budget


def test_before_a_round_is_complete_there_is_no_vote_and_stop_spends_nothing(desk):
    session = desk.decide(**SMALL, budget=0.01)
    assert "] Vote now" not in session.gate.read_text()
    session.send("Stop")
    assert (desk.run().state, desk.calls()) == ("cancelled", [])


def test_no_note_can_raise_the_cap(desk, long_winded):
    desk.settings |= {"session_cap": 0.6}
    session = desk.decide(**DEBATE)
    assert "] Raise" not in session.gate.read_text()
    session.send("Try again")
    desk.ask("Should I move house?", name="Greedy", budget=2)
    desk.run()
    assert (len(desk.sessions), session.gate_kinds) == (1, ["budget", "budget"])
    assert "over the cap" in desk.daemon_note
    assert billed(desk) <= 0.6


def test_the_monthly_cap_counts_every_session_survives_a_lost_ledger_and_ends_with_the_month(desk, long_winded):
    first = desk.decide(**SMALL)
    desk.settings["monthly_cap"] = cap = billed(desk) + 0.01
    wipe_state()
    second = desk.decide("Should I move house?", name="Other", **SMALL)
    assert (first.state, second.gate_kinds) == ("done", ["budget"])
    assert "monthly_cap" in second.gate.read_text()
    assert billed(desk) <= cap
    assert changes_nothing(desk)

    desk.today = dt.date(2027, 1, 1)
    second.send("Try again")
    desk.run()
    assert "interview" in records(second)


def test_a_model_without_a_price_is_refused_until_the_settings_give_one(desk, monkeypatch):
    desk.settings |= dict.fromkeys(("moderator_model", "synthesizer_model"), "claude-haiku-99")
    assert (desk.decide(**SMALL), desk.calls()) == (None, [])
    assert "claude-haiku-99 has no known price" in desk.daemon_note
    monkeypatch.setenv("COUNCIL_PRICES", "{claude-haiku-99: {input: 1, output: 5}}")
    session = desk.run()
    assert (session.gate_kinds, desk.calls()) == (["failure"], []), "it starts, and finds for free that there is none"
    assert "no model claude-haiku-99" in session.gate.read_text()


def test_spend_is_shown_in_the_status_the_outcome_and_the_daemons_note(desk, long_winded):
    session = desk.decide(**SMALL)
    until_the_outcome = billed(desk) - sum(call.cost for call in desk.calls("memory"))
    assert session.status["cost_usd"] == pytest.approx(billed(desk), abs=0.006)
    assert properties(desk.council / "Daemon.md")["month_usd"] == pytest.approx(billed(desk), abs=0.006)
    assert f"${until_the_outcome:.2f}" in session.read("outcome")
