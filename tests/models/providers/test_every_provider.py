"""One fault suite, run over every hosted provider, each through its real client library against its stand-in."""

import asyncio
import sys
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from council_daemon.language import speaking
from council_daemon.models.call import Attachment, CallFailed, OverBudget, Progress, Prompt, ProviderDown, Transient
from council_daemon.models.dispatch import Dispatcher
from council_daemon.models.providers.faults import Faults
from council_daemon.models.providers.roster import hosted_provider
from council_daemon.models.spend.budget import Account
from council_daemon.models.spend.ledger import Ledger
from council_daemon.settings import Settings
from council_daemon.settings.servers import read_servers
from council_daemon.settings.values import Price
from council_daemon.settings.vendors import VENDORS, Vendor, model_name
from tests.fake_api import Drop, EarlyClose, FakeAPI, HttpError, Reply, Stall, StreamError
from tests.fake_vendors import FakeVendor, gemini
from tests.fake_vendors.wire import Events, Refusal, openai_error
from tests.models.claude_calls import ACCOUNT, ANSWER, SCHEMA, in_turn

EVERY = [*(name for name in VENDORS if name != "chatgpt"), "work"]
"""A ChatGPT plan has no key and no bill. Its tests are with those of signing in."""
SEARCHING = [name for name in EVERY[:-1] if VENDORS[name].web]


class Rig:
    def __init__(self, name, api, ledger):
        self.name, self.api, self.ledger = name, api, ledger
        servers = read_servers({"work": {"url": api.url, "vision": "true"}})
        self.settings = Settings(retry_seconds=0.001, servers=servers, prices={"work:big": Price(1, 4)})
        self.vendor = self.settings.vendors[name]
        model = model_name(name, self.vendor.usual_model or "Big")
        self.turn = Prompt(model, "You advise.", "The brief.", "You are Holt.", 2000, "low", SCHEMA)
        self.able = (
            replace(self.turn, model=model_name(name, self.vendor.able_model)) if self.vendor.able_model else self.turn
        )
        self.research = replace(self.able, shared="", own="Mail hosting prices", schema=None, web=True)

    def run(self, use, **settings):
        async def main():
            provider = hosted_provider(self.vendor, replace(self.settings, **settings))
            try:
                return await use(provider)
            finally:
                await provider.close()

        return asyncio.run(main())

    def attempt(self, script, prompt=None, **settings):
        self.api.responder = lambda call: script
        return self.run(lambda provider: provider.complete(prompt or self.turn, Progress()), **settings)

    def failure(self, kind, script, **settings):
        with pytest.raises(kind) as raised:
            self.attempt(script, **settings)
        assert raised.value.remedy and self.api.key not in str(raised.value)
        return raised.value

    def dispatched(self, *prompts, account=ACCOUNT):
        def use(provider):
            dispatcher = Dispatcher(self.settings, {self.name: provider}, self.ledger, lambda: None)
            return asyncio.gather(*(dispatcher.call(self.name, prompt, account, lambda: True) for prompt in prompts))

        return self.run(use)

    def is_billed(self, dollars):
        """DeepSeek's prices double at its busy hours, and the stand-in keeps no clock."""
        billed = sum(call.cost for call in self.api.calls)
        return any(dollars == pytest.approx(billed * times) for times in (1, 1 + (self.name == "deepseek")))


@pytest.fixture(params=EVERY)
def rig(request, monkeypatch, tmp_path):
    name = request.param
    if name == "claude":
        api = FakeAPI(lambda call: ANSWER)
        api.url_variable, api.key_variable = "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
        api.no_credit = HttpError(400, "invalid_request_error", "Your credit balance is too low.")
        api.rate_limit = HttpError(429, "rate_limit_error", "Slow down.")
    else:
        api = FakeVendor(name, lambda call: ANSWER)
    monkeypatch.setenv(api.url_variable, api.url)
    monkeypatch.setenv(api.key_variable, api.key)
    with api, closing(Ledger(tmp_path / "ledger.sqlite", lambda: date(2026, 12, 25))) as ledger:
        yield Rig(name, api, ledger)


def test_a_reply_comes_whole_at_the_price_that_the_vendor_billed(rig):
    completion = rig.attempt(Reply(ANSWER, thinking_tokens=500))
    assert completion.text == '{"answer": "Use Fastmail."}'
    assert completion.usage.output_tokens > 500 and rig.is_billed(completion.usage.cost_usd)


@pytest.mark.parametrize("script", [EarlyClose(), StreamError(), Drop(midway=True)], ids=repr)
def test_a_cut_stream_is_never_taken_for_a_whole_reply_and_is_booked(rig, script):
    assert rig.failure(Transient, script).paid.usage.cost_usd > 0


def test_prose_needs_no_schema_and_is_handed_on_as_it_grows(rig):
    prose, seen = 'Keep it. Set {"port": 25} first, and wait a week before you decide anything else.' * 20, []
    rig.api.responder = lambda call: prose

    def use(provider):
        dispatcher = Dispatcher(rig.settings, {rig.name: provider}, rig.ledger, lambda: None)
        return dispatcher.call(rig.name, replace(rig.turn, schema=None), ACCOUNT, lambda: True, seen.append)

    assert rig.run(use).text == seen[-1] == prose
    assert seen[0] != prose and all(prose.startswith(text) for text in seen)


@pytest.mark.parametrize("rig", ["claude", "openai", "google"], indirect=True)
def test_a_call_that_is_stopped_before_it_has_left_is_not_booked(rig, monkeypatch):
    async def use(provider):
        """The proxy takes the connection, and never answers."""
        connected = asyncio.Queue()
        async with await asyncio.start_server(lambda _, writer: connected.put_nowait(writer), "127.0.0.1") as proxy:
            monkeypatch.setenv("http_proxy", f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
            monkeypatch.setenv("no_proxy", "")
            dispatcher = Dispatcher(rig.settings, {rig.name: provider}, rig.ledger, lambda: None)
            call = asyncio.create_task(dispatcher.call(rig.name, rig.turn, ACCOUNT, lambda: True))
            writer = await connected.get()
            assert rig.ledger.reserved() > 0
            call.cancel()
            await asyncio.wait([call])
            writer.close()

    rig.run(use)
    assert (rig.ledger.spent(ACCOUNT.session), rig.ledger.reserved()) == (0, 0)


@pytest.mark.parametrize("script", [Stall(), Stall(midway=False)], ids=repr)
def test_a_stream_that_falls_silent_is_given_up(rig, script):
    assert "stalled" in rig.failure(Transient, script, stall_seconds=0.05).cause


@pytest.mark.parametrize("script", [Drop(), HttpError(500), HttpError(503)], ids=repr)
def test_a_failure_before_the_reply_is_free_and_the_client_does_not_retry_by_itself(rig, script):
    assert rig.failure(Transient, script).paid is None
    assert len(rig.api.calls) == 1


def test_no_credit_is_told_from_a_rate_limit(rig):
    assert "out of credit" in rig.failure(ProviderDown, rig.api.no_credit).cause
    limited = rig.failure(Transient, replace(rig.api.rate_limit, headers={"retry-after": "7"}))
    assert "rate limit" in limited.cause and limited.outage and limited.retry_after == 7


@pytest.mark.parametrize(("stop", "words"), [("max_tokens", "cut off"), ("refusal", "declined")])
def test_a_reply_that_is_cut_off_or_refused_fails_and_is_paid_for(rig, stop, words):
    failure = rig.failure(CallFailed, Reply(ANSWER, stop_reason=stop))
    assert words in failure.cause and rig.is_billed(failure.paid.usage.cost_usd)


def test_a_wrong_or_missing_key_holds_the_calls_and_says_where_a_key_goes(rig, monkeypatch):
    for key in ("wrong", ""):
        monkeypatch.setenv(rig.api.key_variable, key)
        assert rig.api.key_variable in rig.failure(ProviderDown, ANSWER).remedy


def test_a_model_that_the_vendor_lacks_is_named_for_free(rig):
    model = model_name(rig.name, "nonesuch")
    rig.run(lambda provider: provider.verify(rig.turn.model))
    with pytest.raises(CallFailed, match="no model nonesuch"):
        rig.run(lambda provider: provider.verify(model))
    assert rig.api.calls == []


def test_failed_attempts_are_retried_and_all_are_in_the_ledger(rig):
    rig.api.responder = in_turn(rig.api.rate_limit, EarlyClose(), ANSWER)
    [completion] = rig.dispatched(rig.turn)
    assert len(rig.api.calls) == 3
    assert rig.ledger.spent(ACCOUNT.session) == pytest.approx(completion.usage.cost_usd, abs=1e-8)
    assert completion.usage.cost_usd > rig.api.calls[-1].cost


def test_the_reservation_covers_the_dearest_reply_and_nothing_is_sent_without_it(rig):
    async def worst_case(provider):
        return provider.worst_case(rig.turn)

    reserved = rig.run(worst_case)
    with pytest.raises(OverBudget):
        rig.dispatched(rig.turn, account=Account("mail", budget=reserved * 0.99))
    assert rig.api.calls == []
    assert rig.failure(CallFailed, "word " * 9000).paid.usage.cost_usd <= reserved


def test_a_wave_pays_for_its_shared_part_once(rig):
    rig.api.first_byte = 0.05
    wave = replace(rig.turn, shared="The brief and the research. " * 1000, wave=True)
    completions = rig.dispatched(*(replace(wave, own=f"Member {number}") for number in range(3)))
    assert sorted(each.usage.cache_read_tokens > 5000 for each in completions) == [False, True, True]
    assert rig.is_billed(sum(each.usage.cost_usd for each in completions))


@pytest.mark.parametrize("rig", SEARCHING, indirect=True)
def test_research_returns_the_pages_that_were_found_and_pays_for_its_searches(rig):
    completion = rig.attempt(Reply("It costs $5. See https://invented.example/.", searches=2), rig.research)
    assert completion.pages[0].cited and all(page.url.startswith("https://example.org/") for page in completion.pages)
    assert len({page.url.partition("?")[0] for page in completion.pages}) == len(completion.pages)
    assert completion.usage.searches == (0 if rig.name == "deepseek" else 2)  # It bills only what they read.
    assert rig.is_billed(completion.usage.cost_usd)


@pytest.mark.parametrize("rig", EVERY[1:], indirect=True)
def test_the_files_that_the_table_promises_are_accepted(rig):
    types = ["application/pdf"] * rig.vendor.pdfs + ["image/png"] * rig.vendor.images
    rig.attempt(ANSWER, replace(rig.able, attachments=tuple(Attachment("Offer", each, b"bytes") for each in types)))
    assert rig.api.calls[0].files == types
    assert str(rig.api.calls[0].body).count("Ynl0ZXM=") == len(types)


@pytest.mark.parametrize("rig", EVERY[1:], indirect=True)
def test_a_vendor_is_sent_its_own_key_and_nothing_else_from_the_environment(rig, monkeypatch):
    others = {"OPENAI_API_KEY", "GEMINI_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"}
    for variable in others - {rig.api.key_variable}:
        monkeypatch.setenv(variable, "canary")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer canary\nX-Gateway: canary")
    rig.run(lambda provider: provider.verify(rig.turn.model))
    rig.attempt(ANSWER)
    assert len(rig.api.headers_seen) >= 2 and "canary" not in str(rig.api.headers_seen)


@pytest.mark.parametrize("rig", EVERY[1:], indirect=True)
def test_a_redirect_is_not_followed(rig):
    with FakeVendor(rig.name, lambda call: ANSWER) as elsewhere:
        rig.failure(ProviderDown, HttpError(307, headers={"location": f"{elsewhere.url}/responses"}))
    assert elsewhere.headers_seen == []


@pytest.mark.parametrize("rig", ["work"], indirect=True)
def test_a_server_needs_no_key(rig, monkeypatch):
    monkeypatch.delenv("WORK_API_KEY")
    rig.api.key = None
    rig.attempt(ANSWER)
    assert "authorization" not in rig.api.calls[0].headers


@pytest.mark.parametrize("rig", EVERY[1:], indirect=True)
@pytest.mark.parametrize("events", [["<html>"], [{"surprise": 1}], ["[DONE]"]], ids=str)
def test_a_stream_of_nonsense_is_a_failed_attempt(rig, events):
    rig.failure(Transient, Events(events))


@pytest.mark.parametrize("rig", ["openai"], indirect=True)
def test_no_credit_that_is_told_inside_a_stream_is_not_booked(rig):
    response = {"id": "resp_1", "created_at": 1, "model": "gpt-6.2-sol", "status": "in_progress", "output": []}
    opened = {"type": "response.created", "response": response, "sequence_number": 0}
    refused = {"type": "error", "code": "insufficient_quota", "message": "No quota.", "sequence_number": 1}
    assert rig.failure(ProviderDown, Events([opened, refused])).paid is None


@pytest.mark.parametrize("rig", ["google"], indirect=True)
def test_a_prompt_that_gemini_blocks_is_a_refusal(rig):
    blocked = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": {"promptTokenCount": 9}}
    assert "declined" in rig.failure(CallFailed, Events([blocked])).cause


@pytest.mark.parametrize("rig", ["xai"], indirect=True)
def test_a_numbered_citation_or_a_tracking_mark_does_not_change_the_text(rig):
    said = "It is $40[[1]](https://a.example/x_(y)). See https://b.example/?utm_source=openai. "
    said += "Or https://c.example/?utm_source=chatgpt.com&p=2"
    plain = "It is $40 (https://a.example/x_(y)). See https://b.example/. Or https://c.example/?p=2"
    assert rig.attempt(Reply(said), rig.research).text == plain


@pytest.mark.parametrize(
    ("rig", "status", "body", "kind", "words"),
    [
        (
            "google",
            429,
            gemini.error("Your project has exceeded its monthly spending cap.", 429),
            ProviderDown,
            "limit",
        ),
        ("google", 429, gemini.error("Quota exceeded for metric: free, limit: 0, model", 429), ProviderDown, "billing"),
        ("google", 429, gemini.error("Quota exceeded for metric: free, limit: 10", 429), Transient, "rate limit"),
        ("openrouter", 402, openai_error("It is more, given your in-flight requests.", 402), Transient, "at once"),
        ("openrouter", 402, openai_error("No.", "in_flight_budget_exhausted"), Transient, "at once"),
        ("xai", 400, {"code": "Invalid argument", "error": "Not a valid JPG or PNG."}, CallFailed, "valid JPG"),
    ],
    indirect=["rig"],
)
def test_a_vendors_own_words_say_whether_waiting_can_help(rig, status, body, kind, words):
    assert words in str(rig.failure(kind, Refusal(status, body)))


@pytest.mark.parametrize(("host", "is_told"), [("192.168.1.20", True), ("127.0.0.1", False)])
def test_a_mac_that_cannot_reach_a_server_on_its_network_is_told_of_the_permission(monkeypatch, host, is_told):
    faults = Faults(Settings(local_url=f"http://{host}:11434").local_server)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert ("Local Network" in faults.unreachable().remedy) == is_told


@pytest.mark.parametrize(
    ("server", "named"),
    [
        (Settings(local_url="http://127.0.0.1:11434").local_server, "Der lokale Server"),
        (Vendor(name="work", title="work", url="http://127.0.0.1:11434/v1"), "Der Server work"),
    ],
)
def test_a_fault_names_a_server_in_the_language_of_the_call(server, named):
    faults = Faults(server)  # A provider outlives the sessions that it serves.
    with speaking("de"):
        assert faults.unreachable().cause == f"{named} ist nicht erreichbar."
        assert " its " not in faults.unreachable().remedy + faults.too_long().remedy
