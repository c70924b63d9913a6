"""What the API can do to a session. Nothing is guessed or hidden, and all that is paid for is recorded."""

import pytest

from council_daemon.models.dispatch import ATTEMPTS, PAID_PROBES
from council_daemon.models.providers.claude import Claude
from council_daemon.settings.key import load_key
from council_daemon.settings.loading import load_settings
from council_daemon.settings.places import key_file
from tests.council import TEN
from tests.desk import wait_for
from tests.fake_api import Drop, EarlyClose, HttpError, Reply, Stall, StreamError
from tests.trials import SMALL, THREE, billed, changes_nothing, records, spent, wait_briskly, wipe_state


def test_all_ten_answer_through_every_passing_fault(desk, script):
    desk.settings["stall_seconds"] = 2
    faults = [
        HttpError(429, headers={"retry-after": "0.05"}),
        HttpError(529),
        HttpError(500),
        StreamError(),
        StreamError("overloaded_error"),
        EarlyClose(),
        Stall(),
        Stall(midway=False),
        Drop(),
        Drop(midway=True),
    ]
    for member, fault in zip(TEN, faults, strict=True):
        script.on("turn", member=member, round=1, times=1, reply=fault)
    session = desk.decide(web=False)
    assert (session.state, session.gates) == ("done", [])
    assert {f"{stage}/{member}" for stage in ("round-1", "vote") for member in TEN} <= records(session)
    assert len(desk.calls("turn", round=1)) >= 20
    assert spent(desk) == pytest.approx(session.status["cost_usd"], abs=0.006)


UNUSABLE = {
    "declined": Reply("No.", stop_reason="refusal"),
    "cut off": Reply('{"answer": "On', stop_reason="max_tokens"),
    "stance": lambda call, usual: usual | {"stance": "Move to the moon"},
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_reply_is_asked_for_once_more_and_then_named_in_a_gate(desk, script, cause):
    script.on("turn", member="holt", reply=UNUSABLE[cause])
    script.on("turn", member="vaasa", times=1, reply=UNUSABLE[cause])
    session = desk.decide(**THREE)
    assert [len(desk.calls("turn", member=member)) for member in THREE["cast"]] == [2, 2, 1]
    assert (session.state, session.gate_kinds) == ("waiting", ["failure"])
    assert cause in session.gate.read_text()
    assert "round-1/vaasa" in records(session)
    assert session.status["cost_usd"] == pytest.approx(billed(desk), abs=0.006)


@pytest.mark.parametrize(
    ("choice", "state", "voters"), [("Retry", "done", 3), ("Go on without", "done", 2), ("Stop", "cancelled", 0)]
)
def test_the_failure_gate_does_what_is_ticked(desk, script, played_once, choice, state, voters):
    def opening():
        script.on("turn", member="holt", times=2, reply=UNUSABLE["declined"])
        return [desk.decide(**THREE)]

    [session] = played_once(opening)
    session.send(choice)
    desk.run()
    assert (session.state, len(desk.calls("ballot"))) == (state, voters)
    assert len(desk.calls("turn", member="vaasa")) == 1


@pytest.mark.parametrize("task", ["turn", "ballot"])
def test_without_a_quorum_there_is_no_going_on(desk, script, task):
    for member in ("holt", "vaasa"):
        script.on(task, member=member, reply=UNUSABLE["declined"])
    session = desk.decide(**THREE)
    assert session.gate_kinds == ["failure"]
    assert "] Go on without" not in session.gate.read_text()


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (lambda call, usual: Reply(usual, search_error="unavailable"), "search failed"),
        (HttpError(400, "invalid_request_error", "Web search is not enabled for this organization"), "switched off"),
    ],
)
def test_a_search_that_failed_is_named(desk, script, reply, said):
    script.on("research", reply=reply)
    session = desk.decide(**SMALL | {"web": True})
    assert session.state == "done"
    assert len(desk.calls("research")) == 2
    assert said in session.read("status")
    assert said in session.read("outcome")


@pytest.fixture(params=["no Claude API key", "does not accept", "out of credit", "cannot be reached"])
def outage(request, desk, script, monkeypatch):
    """The cause that the notes should give, and how to end it."""
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    key_file().parent.mkdir(parents=True, exist_ok=True)
    key_file().touch(0o600)
    key_file().write_text({"no Claude API key": "", "does not accept": "sk-wrong"}.get(request.param, desk.api.key))
    for task in ("first-opinion", "interview"):
        script.on(task, reply=HttpError(402, "billing_error") if "credit" in request.param else Drop())

    def mend():
        script.rules.clear()
        key_file().write_text(desk.api.key)

    return request.param, mend


def test_an_outage_holds_every_session_under_one_notice_and_ends_by_itself(desk, outage, skip_time):
    cause, mend = outage
    desk.ask(**SMALL | {"interrupt": "needed"})
    desk.ask("Should I move house?", name="Other", depth="instant")
    with desk.watching():
        wait_briskly(skip_time, lambda: [session.state for session in desk.sessions] == ["waiting"] * 2)
        wait_briskly(skip_time, lambda: desk.daemon_note.count(cause) == 1)
        instant, asking = desk.sessions
        assert not (instant.gates or asking.gates)
        mend()
        wait_briskly(skip_time, lambda: instant.state == "done" and asking.gates)
    assert cause not in desk.daemon_note
    assert (instant.gates, asking.gate_kinds) == ([], ["interview"])
    assert "first-opinion" in records(asking)


def test_a_single_pass_leaves_an_outage_for_the_next(desk, outage):
    cause, mend = outage
    session = desk.decide(**SMALL | {"interrupt": "needed"})
    assert (session.state, session.gates, desk.daemon_note.count(cause)) == ("waiting", [], 1)
    before = desk.snapshot()
    desk.run()
    assert desk.snapshot() == before
    mend()
    assert (desk.run().gate_kinds, cause in desk.daemon_note) == (["interview"], False)


def test_a_stream_that_always_breaks_is_not_probed_and_paid_for_forever(desk, script):
    script.on("first-opinion", reply=EarlyClose())
    desk.ask(depth="instant")
    with desk.watching():
        wait_for(lambda: desk.sessions[0].gate_kinds == ["failure"])
    assert len(desk.calls()) == ATTEMPTS + PAID_PROBES
    assert changes_nothing(desk)


def test_nor_is_it_bought_again_by_every_single_pass(desk, script):
    script.on("interview", reply=EarlyClose())
    assert desk.decide(**SMALL).gate_kinds == ["failure"]
    assert changes_nothing(desk)


def test_what_was_billed_before_an_outage_is_recorded(desk, script):
    script.on("first-opinion", reply=HttpError(402, "billing_error"))
    script.on("first-opinion", times=2, reply=EarlyClose())
    session = desk.decide(depth="instant")  # One call, so no other can meet the outage first.
    assert (session.state, session.gates) == ("waiting", [])
    paid = spent(desk)
    wipe_state()
    desk.run()
    assert spent(desk) == pytest.approx(paid) != 0


class Buggy(Claude):
    async def complete(self, prompt, began):
        completion = await super().complete(prompt, began)
        if "move house" in prompt.shared + prompt.own:
            raise ZeroDivisionError(prompt.own)
        return completion


def test_a_bug_in_one_call_buys_it_once_and_stops_no_other_session(desk, caplog):
    desk.ask("Should I move house?", name="Other", **SMALL)
    desk.ask(depth="instant")
    for _ in range(2):
        desk.run(providers={"claude": Buggy(load_settings(), load_key)})
    broken, sound = desk.sessions
    assert (sound.state, broken.gate_kinds) == ("done", ["failure"])
    assert "ZeroDivisionError" in broken.gate.read_text()
    assert sum("move house" in call.text for call in desk.calls("interview")) == 1
    assert broken.status["cost_usd"] > 0
    assert "ZeroDivisionError" in caplog.text
    assert "move house" not in caplog.text
    caplog.clear()
