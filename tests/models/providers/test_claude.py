import asyncio
import json
import random
import traceback
from base64 import b64decode
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from council_daemon.models.call import Attachment, CallFailed, Progress, ProviderDown, TooLong, Transient
from council_daemon.models.spend.costs import WEB_REQUESTS
from tests.fake_api import Drop, EarlyClose, HttpError, Reply, Stall, StreamError
from tests.fake_api.models import MODELS
from tests.models.claude_calls import ANSWER, RESEARCH, TURN, WAVE, in_turn, rigged

pytestmark = pytest.mark.anyio
FINDINGS = "Fastmail costs $5 a month. A server costs about the same."
FETCH_OFF = HttpError(400, "invalid_request_error", "No.", error_code="organization_url_fetch_disabled")
SEARCH_OFF = HttpError(400, "invalid_request_error", "Web search is not enabled for this organization.")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def rig(tmp_path):
    async with rigged(tmp_path) as rig:
        yield rig


async def ask(rig, script, prompt=TURN):
    rig.api.responder = script if callable(script) else in_turn(script)
    return await rig.claude.complete(prompt, Progress())


async def failure_of(rig, script, prompt=TURN):
    with pytest.raises((CallFailed, ProviderDown, Transient)) as caught:
        await ask(rig, script, prompt)
    return caught.value


@pytest.mark.parametrize("model", [*MODELS, "claude-haiku-4-5-20251001"])
async def test_every_model_answers_caches_and_searches_at_the_billed_price(rig, model):
    prompts = [replace(prompt, model=model, max_tokens=200_000) for prompt in (WAVE, WAVE, RESEARCH)]
    written, read, research = [await ask(rig, Reply(ANSWER, thinking_tokens=300), prompt) for prompt in prompts]
    assert json.loads(read.text) == ANSWER
    assert written.usage.cache_write_tokens == read.usage.cache_read_tokens > 0
    for completion, call, prompt in zip((written, read, research), rig.api.calls, prompts, strict=True):
        assert completion.usage.cost_usd == pytest.approx(call.cost)
        assert call.cost < rig.claude.worst_case(prompt)


async def test_a_long_prompt_on_haiku_costs_what_is_billed(rig):
    completion = await ask(rig, ANSWER, replace(TURN, model="claude-haiku-5-5", shared="word " * 70_000))
    assert completion.usage.cost_usd == pytest.approx(rig.api.calls[0].cost)
    assert completion.usage.cost_usd > 0.05


@pytest.mark.parametrize("prompt", [replace(WAVE, wave=False), replace(TURN, wave=True)], ids=["alone", "short"])
async def test_no_cache_marker_where_it_would_not_pay(rig, prompt):
    await ask(rig, ANSWER, prompt)
    assert "cache_control" not in json.dumps(rig.api.calls[0].body)


async def test_a_pydantic_schema_with_bounds_is_adapted_and_keeps_its_title(rig):
    class Critique(BaseModel):
        point: str = Field(min_length=1, max_length=400)

    class Ballot(BaseModel):
        vote: Literal["holt", "vance"]
        conviction: int = Field(ge=0, le=100)
        critiques: list[Critique] = Field(min_length=2, max_length=3)
        note: str | None = None

    await ask(rig, ANSWER, replace(TURN, schema=Ballot.model_json_schema()))
    assert rig.api.calls[0].task == "Ballot"
    assert "maximum: 100" in rig.api.calls[0].schema["properties"]["conviction"]["description"]


async def test_attachments_come_before_the_marker_and_are_reserved_for_by_the_page(rig):
    files = (Attachment("quote.pdf", "application/pdf", b"pdf", pages=20), Attachment("a.png", "image/png", b"png"))
    prompt = replace(WAVE, shared=" ", own="Half a pair: \ud83d", attachments=files)
    await ask(rig, ANSWER, prompt)
    marked = [(block["type"], "cache_control" in block) for block in rig.api.calls[0].blocks]
    assert marked == [("text", False), ("document", False), ("image", True), ("text", False)]
    assert rig.claude.worst_case(prompt) > 20 * 3000 * 2.5 / 1e6


async def test_research_goes_on_after_a_pause_and_lists_the_pages_that_came_back(rig):
    completion = await ask(rig, Reply(FINDINGS, searches=2, pauses=1), RESEARCH)
    assert completion.text == FINDINGS
    assert (len(completion.pages), sum(page.cited for page in completion.pages)) == (8, 1)
    assert completion.usage.searches == 4
    assert completion.usage.cost_usd == pytest.approx(rig.billed)


@pytest.mark.parametrize(("web_tokens", "requests"), [(100, WEB_REQUESTS), (40_000, 1)])
async def test_research_that_never_ends_stays_within_its_reservation(rig, web_tokens, requests):
    failure = await failure_of(rig, Reply(FINDINGS, searches=9, pauses=99, web_tokens=web_tokens), RESEARCH)
    assert len(rig.api.calls) == requests
    assert failure.paid.usage.cost_usd == pytest.approx(rig.billed)
    assert rig.billed < rig.claude.worst_case(RESEARCH)


async def test_each_search_reads_the_earlier_results_again_and_ours_are_cached(rig):
    ours = (await ask(rig, Reply(FINDINGS, searches=9), RESEARCH)).usage
    unmarked = (await ask(rig, Reply(FINDINGS, searches=9), replace(RESEARCH, system=""))).usage
    assert unmarked.input_tokens == pytest.approx(4 * 1800 + 3 * 6900 + 2 * 6900 + 4000, rel=0.01)
    assert unmarked.cache_read_tokens == 0
    assert ours.input_tokens + ours.cache_write_tokens == pytest.approx(1800 + 2 * 6900 + 4000, rel=0.01)
    assert ours.cost_usd < 0.7 * unmarked.cost_usd


@pytest.mark.parametrize("pauses", [0, 2])
async def test_a_web_call_reserves_for_a_full_reply_at_every_use_of_a_tool(rig, pauses):
    prompt = replace(RESEARCH, max_tokens=60_000)
    reply = Reply(FINDINGS, thinking_tokens=59_000, searches=9, thinking_per_tool=60_000, pauses=pauses)
    with suppress(CallFailed):
        await ask(rig, reply, prompt)
    assert rig.api.calls[0].usage["output_tokens"] > 3 * prompt.max_tokens
    assert rig.billed < rig.claude.worst_case(prompt)


@pytest.mark.parametrize("size", [0, 1, 2, 3 * 2**16, 500_001])
async def test_files_arrive_whole_though_they_are_encoded_on_the_way(rig, size):
    files = [Attachment(f"ü {n}.png", "image/png", random.Random(n).randbytes(size)) for n in range(2)]
    await ask(rig, ANSWER, replace(TURN, own="Größe?", attachments=tuple(files)))
    sent = [b64decode(block["source"]["data"]) for block in rig.api.calls[0].blocks if "source" in block]
    assert (sent, rig.api.calls[0].own) == ([file.data for file in files], "Größe?")


OVER_THE_MINUTE = "This request would exceed the rate limit for your organization of 30,000 input tokens per minute."


@pytest.mark.parametrize(
    ("tokens", "message", "headers", "kind"),
    [
        (44_000, OVER_THE_MINUTE, {}, TooLong),
        (44_000, "Slow down.", {"limit": 30000, "remaining": 12000}, TooLong),
        (29_000, OVER_THE_MINUTE, {"limit": 30000, "remaining": 30000}, TooLong),
        (29_000, OVER_THE_MINUTE, {"limit": 30000, "remaining": 12000}, Transient),
        (29_000, "Too many requests.", {"limit": 30000, "remaining": 30000}, Transient),
    ],
)
async def test_a_rate_limit_is_waited_out_only_if_the_prompt_fits_a_minute(rig, tokens, message, headers, kind):
    headers = {f"anthropic-ratelimit-input-tokens-{name}": value for name, value in headers.items()}
    refusal = HttpError(429, "rate_limit_error", message, headers)
    assert type(await failure_of(rig, refusal, replace(TURN, shared="ab " * tokens))) is kind


async def test_an_error_after_a_pause_still_carries_the_first_requests_cost(rig):
    failure = await failure_of(rig, in_turn(Reply(pauses=1), HttpError(402, "billing_error")), RESEARCH)
    assert failure.paid.usage.cost_usd == pytest.approx(rig.billed)


async def test_failed_tools_become_notices(rig):
    no_search = await ask(rig, Reply(FINDINGS, searches=2, search_error="too_many_requests"), RESEARCH)
    assert (no_search.notices, no_search.pages) == (("A web search failed (too many requests).",), ())
    no_page = await ask(rig, Reply(FINDINGS, fetch_error="url_not_accessible"), RESEARCH)
    assert no_page.notices == ("A page could not be opened (url not accessible).",)


async def test_research_goes_on_without_fetch_when_the_account_forbids_it(rig):
    for _ in range(2):
        completion = await ask(rig, lambda call: FETCH_OFF if len(call.tools) == 2 else FINDINGS, RESEARCH)
        assert "fetch is switched off" in completion.notices[0]
    assert [call.status for call in rig.api.calls] == [400, 200, 200]


@pytest.mark.parametrize(
    ("script", "final", "words"),
    [
        (Reply(stop_reason="refusal"), False, "declined"),
        (Reply(ANSWER, thinking_tokens=1999), False, "cut off"),
        (Reply("{", stop_reason="schema_enforcement_failed"), False, "form of the reply"),
        (Reply("{", stop_reason="model_context_window_exceeded"), True, "context"),
        (Reply(ANSWER, stop_reason="something_new"), False, "something_new"),
        (Reply(""), False, "empty"),
    ],
)
async def test_an_unusable_reply_fails_with_its_cost(rig, script, final, words):
    failure = await failure_of(rig, script)
    assert (isinstance(failure, CallFailed), failure.final) == (True, final)
    assert words in failure.cause
    assert failure.paid.usage.cost_usd == pytest.approx(rig.billed)


@pytest.mark.parametrize(
    ("script", "kind", "words"),
    [
        (HttpError(400, message="Your credit balance is too low to access the API."), ProviderDown, "out of credit"),
        (HttpError(402, "billing_error"), ProviderDown, "out of credit"),
        (HttpError(400, message="You have reached your specified API usage limits."), ProviderDown, "spend limit"),
        (HttpError(429, error_code="enforced_spend_limit_reached"), ProviderDown, "spend limit"),
        (HttpError(403, error_code="ip_not_in_allowed_range"), ProviderDown, "ip_not_in_allowed_range"),
        (HttpError(404, "not_found_error"), CallFailed, "retired"),
        (HttpError(413, "request_too_large"), TooLong, "too long"),
        (HttpError(400, message="Could not process image"), CallFailed, "Could not process image"),
        (SEARCH_OFF, CallFailed, "web: false"),
        (HttpError(429, error_code="ramp_limit_exceeded", headers={"retry-after": "soon"}), Transient, "rate limit"),
        (HttpError(529, "overloaded_error"), Transient, "overloaded"),
        (HttpError(504, "timeout_error"), Transient, "server error"),
        (Drop(), Transient, "cannot be reached"),
    ],
)
async def test_each_error_names_its_cause_after_one_free_attempt(rig, script, kind, words):
    failure = await failure_of(rig, script)
    assert (type(failure), failure.paid, len(rig.api.calls)) == (kind, None, 1)
    assert words in str(failure)


@pytest.mark.parametrize("script", [StreamError(), EarlyClose(), Drop(midway=True), Stall()], ids=repr)
async def test_a_broken_stream_is_never_an_answer_and_carries_its_cost(tmp_path, monkeypatch, script):
    loop = asyncio.get_running_loop()
    now = loop.time

    def let_time_pass(text):
        if isinstance(script, Stall):
            monkeypatch.setattr(loop, "time", lambda: now() + 3600)

    async with rigged(tmp_path, in_turn(script), at_most=None) as rig:
        with pytest.raises(Transient) as caught:
            await rig.claude.complete(WAVE, Progress(on_text=let_time_pass))
    failure = caught.value
    assert (type(failure), failure.outage) == (Transient, False)
    assert rig.billed <= failure.paid.usage.cost_usd < rig.billed * 1.1


@pytest.mark.parametrize("key", [None, " ", "sk-wrong", "sk-two\nlines", "sk-“pasted”"])
async def test_a_missing_or_bad_key_is_never_replaced_by_one_lying_around(rig, monkeypatch, key):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", rig.api.key)
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", f"authorization: Bearer {rig.api.key}\nx-api-key: {rig.api.key}")
    rig.key = key
    failure = await failure_of(rig, ANSWER)
    assert isinstance(failure, ProviderDown)
    assert "sk-" not in str(failure)
    assert not any(rig.api.key in str(call.headers) for call in rig.api.calls)


async def test_an_error_that_quotes_the_key_does_not_pass_it_on(rig):
    failure = await failure_of(rig, HttpError(400, message=f"Bad header: Bearer {rig.key}"))
    assert rig.key not in "".join(traceback.format_exception(failure))


async def test_a_model_without_a_price_is_refused_unsent(rig):
    failure = await failure_of(rig, ANSWER, replace(TURN, model="claude-opus-9"))
    assert failure.final
    assert "`prices`" in failure.remedy
    assert not rig.api.calls


async def test_checking_a_model_reports_its_retirement_a_wrong_name_and_a_bad_key(rig):
    rig.api.model_info["claude-opus-4-7"] = {"lifecycle": "deprecated", "retires_at": "2027-04-16T00:00:00Z"}
    status = await rig.claude.check_model("claude-opus-4-7")
    assert (status.lifecycle, status.retires_at.date()) == ("deprecated", date(2027, 4, 16))
    with pytest.raises(CallFailed, match="no model claude-opus-9"):
        await rig.claude.check_model("claude-opus-9")
    rig.key = "sk-wrong"
    with pytest.raises(ProviderDown, match="key"):
        await rig.claude.check_model("claude-opus-4-7")


async def test_checking_the_web_costs_under_a_cent_and_finds_search_switched_off(rig):
    rig.api.responder = in_turn(Reply("OK, I will.", searches=0), SEARCH_OFF)
    assert 0 < (await rig.claude.check_web(TURN.model)).usage.cost_usd < 0.01
    with pytest.raises(CallFailed, match="switched off"):
        await rig.claude.check_web(TURN.model)
