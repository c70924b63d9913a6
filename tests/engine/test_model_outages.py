"""One model's outage ends in a verdict or a gate. The whole provider's is waited out."""

import pytest

from tests.desk import wait_for
from tests.fake_api import HttpError
from tests.trials import ALONE, SMALL, billed, changes_nothing, spent

LONE = "claude-opus-4-7"
"""A model that no role has unless a test gives it one."""


@pytest.fixture(params=["watching", "once"])
def run_until(request, desk):
    desk.settings["retry_seconds"] = 0.002

    def run(condition):
        if request.param == "once":
            desk.run()
            assert condition()
        else:
            with desk.watching():
                wait_for(condition)

    return run


def fail(desk, script, when, status=500):
    desk.api.responder = lambda call: HttpError(status) if when(call) else script(call)


@pytest.mark.parametrize(
    ("role", "status", "options"),
    [("synthesizer", 500, ALONE), ("synthesizer", 529, ALONE), ("scribe", 503, SMALL | {"depth": "deep"})],
)
def test_a_verdict_does_not_wait_for_a_model_that_it_can_do_without(desk, script, run_until, role, status, options):
    desk.settings[f"{role}_model"] = LONE
    fail(desk, script, lambda call: call.model == LONE, status)
    desk.ask(**options)
    run_until(lambda: desk.sessions[0].state == "done")
    [session] = desk.sessions
    assert LONE in session.read("outcome")
    assert spent(desk) == pytest.approx(billed(desk))
    assert session.status["cost_usd"] == pytest.approx(billed(desk), abs=0.006)
    assert not any("Fastmail" in call.text for call in desk.calls("ping"))
    assert changes_nothing(desk)


@pytest.mark.parametrize(("role", "status"), [("moderator", 500), ("member", 529)])
def test_a_model_that_the_council_needs_opens_a_gate_that_names_it(desk, script, run_until, role, status):
    desk.settings[f"{role}_model"] = LONE
    fail(desk, script, lambda call: call.model == LONE, status)
    desk.ask(**SMALL)
    run_until(lambda: desk.sessions[0].gate_kinds == ["failure"])
    assert LONE in desk.sessions[0].gate.read_text()


def test_an_outage_of_every_model_is_waited_out_even_at_the_last_step(desk, script, voted, run_until):
    fail(desk, script, lambda call: desk.calls("synthesis"))
    run_until(lambda: len(desk.calls("ping")) >= 3 and desk.sessions[0].state == "waiting")
    [session] = desk.sessions
    assert not (session / "outcome.md").exists()

    desk.api.responder = script
    run_until(lambda: session.state == "done")
    assert "Move to Fastmail on your own domain" in session.read("outcome")


def test_a_model_that_stays_down_when_the_rest_come_back_is_given_up_after_a_restart(desk, script, voted):
    fail(desk, script, lambda call: desk.calls("synthesis"))
    assert desk.run().state == "waiting"
    fail(desk, script, lambda call: call.task == "synthesis")
    assert desk.run().state == "done"
