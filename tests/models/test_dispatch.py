import asyncio
import threading
from dataclasses import replace

import pytest

from council_daemon.models.call import CallFailed, OverBudget, ProviderDown, Withdrawn
from council_daemon.models.dispatch import ATTEMPTS
from council_daemon.models.spend.budget import Account
from tests.fake_api import Drop, EarlyClose, HttpError, Reply, Stall, StreamError
from tests.models.claude_calls import ANSWER, TURN, WAVE, in_turn, rigged, until

pytestmark = pytest.mark.anyio
NO_CREDIT = HttpError(402, "billing_error")


@pytest.fixture
def anyio_backend():
    return "asyncio"


def together(count):
    """A responder that answers only once this many calls are in flight."""
    barrier = threading.Barrier(count, timeout=30)

    def respond(call):
        barrier.wait()
        return ANSWER

    return respond


def most_at_once(calls):
    return max(sum(other.received <= call.received < other.ended for other in calls) for call in calls)


def cache_writers(rig):
    return sum(bool(call.usage.get("cache_creation_input_tokens")) for call in rig.api.calls)


async def test_a_wave_writes_the_cache_once_and_a_warm_one_does_not_wait(tmp_path):
    async with rigged(tmp_path) as rig:
        rig.api.first_byte = 0.05
        await rig.start_ten(WAVE)
        rig.api.responder = together(10)
        await rig.start_ten(WAVE)
        assert cache_writers(rig) == 1
        assert rig.ledger.spent("mail") == pytest.approx(rig.billed)


async def test_followers_leave_when_the_first_reply_begins_not_when_it_ends(tmp_path):
    async with rigged(tmp_path, in_turn(Stall(), ANSWER)) as rig:
        leader = rig.start(WAVE)
        await rig.start_ten(WAVE)
        assert not leader.done()
        leader.cancel()


async def test_a_prefix_too_short_to_cache_holds_nobody_back(tmp_path):
    async with rigged(tmp_path, together(10)) as rig:
        await rig.start_ten(replace(TURN, wave=True))
        assert most_at_once(rig.api.calls) == 10


@pytest.mark.parametrize(
    "fault",
    [HttpError(429), HttpError(529), HttpError(500), StreamError(), EarlyClose(), Drop(midway=True), Drop()],
    ids=repr,
)
async def test_all_ten_answer_though_the_first_attempts_fail(tmp_path, fault):
    async with rigged(tmp_path, in_turn(fault, fault, ANSWER)) as rig:
        completions = await rig.start_ten(WAVE)
        reported = sum(completion.usage.cost_usd for completion in completions)
        assert (cache_writers(rig), rig.notices) == (1, [])
        assert reported == pytest.approx(rig.ledger.spent("mail"))
        assert reported == pytest.approx(rig.billed, rel=0.05)


async def test_retry_after_holds_back_other_sessions_too_and_is_bounded(tmp_path):
    limited = HttpError(429, headers={"retry-after": "86400"})
    async with rigged(tmp_path, in_turn(limited, ANSWER), parallel_calls=1) as rig:
        await asyncio.gather(rig.start(), rig.start(account=Account("other", 10)))
        assert rig.api.calls[1].received - rig.api.calls[0].ended >= 0.12


async def test_a_failure_includes_the_cost_of_the_attempts_before_it(tmp_path):
    async with rigged(tmp_path, in_turn(EarlyClose(), Reply(stop_reason="refusal"))) as rig:
        with pytest.raises(CallFailed) as caught:
            await rig.start(WAVE)
        assert caught.value.paid.usage.cost_usd == pytest.approx(rig.ledger.spent("mail"))
        assert caught.value.paid.usage.cache_write_tokens == caught.value.paid.usage.cache_read_tokens > 0


async def test_one_prompt_that_always_breaks_fails_alone(tmp_path):
    async with rigged(tmp_path, lambda call: HttpError(500) if call.own == "Poison" else ANSWER) as rig:
        poison = rig.start(replace(TURN, own="Poison"))
        await until(lambda: rig.dispatcher.holds)
        await rig.start_ten()
        with pytest.raises(CallFailed, match="while others succeeded") as caught:
            await poison
        assert caught.value.final
        assert not rig.dispatcher.holds


async def test_an_outage_has_one_notice_and_one_probe_at_a_time_and_ends_by_itself(tmp_path):
    faces = [HttpError(529), Drop(), HttpError(500), HttpError(429)]
    async with rigged(tmp_path, lambda call: faces[len(rig.api.calls) % 4]) as rig:
        calls = rig.start_ten()
        await until(lambda: len(rig.api.calls) >= 10 * ATTEMPTS + 4)
        assert most_at_once(rig.api.calls[10 * ATTEMPTS :][:3]) == 1
        rig.api.responder = in_turn(ANSWER)
        assert len(await calls) == 10
        assert [bool(notice) for notice in rig.notices] == [True, False]


async def test_the_notice_follows_the_key_from_missing_to_wrong_to_right(tmp_path):
    async with rigged(tmp_path) as rig:
        rig.key = None
        calls = rig.start_ten(WAVE)
        await until(lambda: rig.notices)
        rig.key = "sk-wrong"
        await until(lambda: len(rig.api.calls) >= 2)
        rig.key = rig.api.key
        await calls
        causes = [notice and notice.cause for notice in rig.notices]
        assert causes == ["There is no Claude API key.", "Claude does not accept the API key.", None]


async def test_a_hold_ends_when_its_last_call_is_withdrawn(tmp_path):
    async with rigged(tmp_path, in_turn(NO_CREDIT), retry_seconds=200) as rig:
        call = rig.start(wanted=lambda: not paused)
        paused = False
        await until(lambda: rig.dispatcher.holds)
        paused = True
        rig.dispatcher.wake()
        with pytest.raises(Withdrawn):
            await call
        assert (rig.dispatcher.holds, rig.notices[-1]) == ({}, None)


async def test_an_impatient_dispatcher_raises_instead_of_waiting(tmp_path):
    async with rigged(tmp_path, in_turn(NO_CREDIT), wait_for_provider=False) as rig:
        results = await asyncio.gather(*(rig.start(WAVE) for _ in range(10)), return_exceptions=True)
        assert {type(result) for result in results} == {ProviderDown}
        assert len(rig.api.calls) == 1
        assert "credit" in rig.dispatcher.holds["claude"].cause


async def test_calls_withdrawn_while_they_queue_are_neither_sent_nor_charged(tmp_path):
    async with rigged(tmp_path) as rig:
        calls = [rig.start(WAVE, wanted=lambda: not rig.api.calls) for _ in range(10)]
        results = await asyncio.gather(*calls, return_exceptions=True)
        assert [type(result) for result in results[1:]] == [Withdrawn] * 9
        assert (rig.ledger.spent("mail"), rig.ledger.reserved()) == (pytest.approx(rig.billed), 0)


async def test_fewer_run_at_once_near_the_budget(tmp_path):
    async with rigged(tmp_path) as rig:
        rig.api.latency = 0.02
        await rig.start_ten(account=Account("mail", budget=1 + 2.5 * rig.claude.worst_case(TURN), kept_back=1))
        assert most_at_once(rig.api.calls) <= 2


@pytest.mark.parametrize(("limit", "budget", "monthly_cap"), [("session", 0.15, 50), ("month", 10, 0.15)])
async def test_the_longest_replies_never_pass_a_limit(tmp_path, limit, budget, monthly_cap):
    async with rigged(tmp_path, in_turn(Reply(ANSWER, thinking_tokens=1980)), monthly_cap=monthly_cap) as rig:
        account = Account("mail", budget, kept_back=0.05)
        results = await asyncio.gather(*(rig.start(account=account) for _ in range(10)), return_exceptions=True)
        refused = [result for result in results if isinstance(result, OverBudget)]
        assert (len(refused), {refusal.limit for refusal in refused}) == (6, {limit})
        assert refused[0].spent == pytest.approx(rig.billed)
        assert refused[0].needed == pytest.approx(rig.claude.worst_case(TURN) + 0.05)
        assert rig.billed <= 0.10


async def test_a_late_session_does_not_queue_behind_a_busy_one(tmp_path):
    async with rigged(tmp_path, parallel_calls=2) as rig:
        rig.api.latency = 0.02
        await asyncio.gather(rig.start_ten(), rig.start(replace(TURN, own="Late"), Account("other", 10)))
        assert "Late" in [call.own for call in rig.api.calls[:4]]
        assert most_at_once(rig.api.calls) <= 2


async def test_cancelling_charges_an_estimate_of_what_was_sent_and_frees_the_rest(tmp_path):
    async with rigged(tmp_path, in_turn(Stall(), Stall(), ANSWER), parallel_calls=2) as rig:
        calls = [rig.start() for _ in range(10)]
        await until(lambda: sum(bool(call.began) for call in rig.api.calls) == 2)
        for call in calls:
            call.cancel()
        await asyncio.wait(calls)
        assert rig.billed < rig.ledger.spent("mail") < 2 * rig.claude.worst_case(TURN) / 5
        rig.api.responder = together(2)
        assert len(await rig.start_ten()) == 10


async def test_a_wave_that_is_cut_off_is_charged_for_its_prefix_once(tmp_path):
    async with rigged(tmp_path, in_turn(Stall())) as rig:
        calls = rig.start_ten(replace(WAVE, shared=WAVE.shared * 10))
        await until(lambda: sum(bool(call.began) for call in rig.api.calls) == 10)
        calls.cancel()
        await until(lambda: not rig.ledger.reserved())
        assert rig.ledger.spent("mail") == pytest.approx(rig.billed, rel=0.15)


async def test_two_hundred_calls_at_once(tmp_path):
    async with rigged(tmp_path, together(200), parallel_calls=200) as rig:
        await asyncio.gather(*(rig.start_ten(account=Account(f"session-{n}", 10)) for n in range(20)))
        assert rig.ledger.month() == pytest.approx(rig.billed)
