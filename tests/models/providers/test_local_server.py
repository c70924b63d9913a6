import asyncio
import json
import logging
import socket
from contextlib import nullcontext
from dataclasses import replace
from urllib.request import ProxyHandler, build_opener

import pytest

from council_daemon.faults import Fault
from council_daemon.models.call import Attachment, CallFailed, Progress, ProviderDown, Transient
from council_daemon.models.providers.roster import hosted_provider
from council_daemon.settings import Settings
from council_daemon.settings.loading import load_settings
from council_daemon.settings.values import Price
from tests.fake_openai import HANG_UP, CutOff, FakeOpenAI, Raw, Thought, Unfinished
from tests.models.local_calls import Advice, closing, once, prompt
from tests.ollama import MODEL, real_ollama

WHOLE = '{"answer": "Yes", "stance": "Fastmail", "conviction": 60, "risks": []}'


def provider(url, **settings):
    settings = Settings(local_url=url, **settings)
    return hosted_provider(settings.local_server, settings)


def check(local, model=MODEL):
    async def run():
        async with closing(local):
            return await local.lists(model)

    return asyncio.run(run())


def agree(call):
    return {"answer": "Yes"}


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_a_call_carries_its_schema_and_puts_shared_text_first(ending):
    with FakeOpenAI(agree) as server:
        completion = once(provider(server.url + ending), prompt(MODEL))
    (call,) = server.calls
    assert call.text == "Reply in JSON.\n\nSelf-host or Fastmail?\n\nYou are Holt."
    assert call.task == "Advice"
    assert call.schema["additionalProperties"] is call.schema["$defs"]["Risk"]["additionalProperties"] is False
    assert completion.text == '{"answer": "Yes"}'
    assert (completion.usage.output_tokens, completion.usage.cost_usd) == (4, 0)


def test_the_environment_cannot_redirect_sign_or_log_a_call(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "openai")
    with FakeOpenAI(agree) as server, FakeOpenAI(agree) as elsewhere:
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "canary")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: canary")
        once(provider(server.url), prompt(MODEL))
    assert not elsewhere.calls
    assert "canary" not in str(server.calls[0].headers)
    assert "Holt" not in caplog.text


def test_an_image_is_sent_as_a_data_address():
    with FakeOpenAI(agree) as server:
        once(provider(server.url), prompt(MODEL, attachments=(Attachment("a.png", "image/png", b"png"),)))
    assert "data:image/png;base64,cG5n" in str(server.calls[0].body)


@pytest.mark.parametrize(
    ("reply", "has_schema", "is_used"),
    [
        (Unfinished(WHOLE), True, True),
        (Unfinished(f"```json\n{WHOLE}\n```", done=True), True, True),
        (Unfinished(WHOLE[:-1], done=True), True, False),
        (Unfinished('{"answer": "Yes"}'), True, False),
        (Unfinished("Keep it.", done=True), False, True),
        (Unfinished("Keep it."), False, False),
    ],
)
def test_a_reply_with_no_finish_reason_is_used_if_it_is_whole(reply, has_schema, is_used):
    with FakeOpenAI(lambda call: reply) as server, nullcontext() if is_used else pytest.raises(Transient):
        completion = once(provider(server.url), prompt(MODEL) if has_schema else prompt(MODEL, schema=None))
        assert completion.text == (WHOLE if has_schema else "Keep it.")


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (Raw(400, {"error": {"type": "exceed_context_size_error"}}), CallFailed, "local_context"),
        (Raw(400, {"error": {"message": "Cannot read: You are Holt."}}), CallFailed, "HTTP 400"),
        (Raw(401, "No key"), ProviderDown, "wants an API key"),
        (Raw(404, "404 page not found"), ProviderDown, "local_url"),
        (Raw(200, "<html>A router</html>"), ProviderDown, "local_url"),
        (Raw(200, {"error": "Unexpected endpoint"}), ProviderDown, "local_url"),
        (Raw(500, "Crashed on: You are Holt."), Transient, "HTTP 500"),
        (HANG_UP, Transient, "cannot be reached"),
    ],
)
def test_a_failure_is_tried_once_and_explained_without_the_prompt(reply, kind, words):
    with FakeOpenAI(lambda call: reply) as server, pytest.raises(kind, match=words) as caught:
        once(provider(server.url), prompt(MODEL))
    assert len(server.calls) == 1
    assert "Holt" not in str(caught.value)
    assert kind is not CallFailed or caught.value.final


def test_a_cut_off_reply_is_kept_and_may_be_asked_again():
    with FakeOpenAI(lambda call: CutOff('{"answer": "Ye')) as server, pytest.raises(CallFailed) as caught:
        once(provider(server.url), prompt(MODEL))
    assert caught.value.paid.text == '{"answer": "Ye'
    assert not caught.value.final


@pytest.mark.parametrize("characters", [360, 4000], ids=["during the reply", "before it"])
def test_ollamas_silent_cut_is_refused(characters):
    with (
        FakeOpenAI(agree, models=["smol:latest"], ollama_context=100) as server,
        pytest.raises(CallFailed, match=r"too long.*local_context") as caught,
    ):
        once(provider(server.url, local_context=100), prompt(MODEL, shared="x" * characters))
    assert caught.value.final


@pytest.mark.parametrize("loaded", [True, False])
def test_a_context_shorter_than_the_setting_is_found_before_the_prompt_is_sent(loaded):
    with FakeOpenAI(agree, models=["smol:latest"], ollama_context=4096) as server:
        server.loaded = loaded
        with pytest.raises(CallFailed, match=r"only 4,096 tokens.*OLLAMA_CONTEXT_LENGTH=8192"):
            once(provider(server.url), prompt(MODEL))
    assert not server.calls


YES = '{"answer": "Yes, {really} </think> ```"}'


@pytest.mark.parametrize(
    "reply",
    [
        YES,
        f"```json\n{YES}\n```",
        f"Here it is:\r\n```\r\n{YES}\r\n```\r\nAsk me for {{more}}.",
        f'<think>Perhaps {{"answer": "No"}}, or {{"answer": "</think>\n\n{YES}',
        f"The template opened the tag.</think>```json\n{YES}```",
        Thought(YES),
        Thought(f'First {{"answer": "No"}}. On reflection: {YES}'.replace("</think>", "<\\/think>"), field="reasoning"),
        Thought('{"answer": "No"}', YES),
    ],
)
def test_the_json_is_found_however_a_server_wraps_it(reply):
    with FakeOpenAI(lambda call: reply) as server:
        assert json.loads(once(provider(server.url), prompt(MODEL)).text) == json.loads(YES)
    assert server.calls[0].body["reasoning_effort"] == "none"


def test_a_server_that_refuses_the_thinking_switch_is_asked_without_it():
    def strict(call):
        return Raw(400, {"error": "Invalid reasoning_effort"}) if "reasoning_effort" in call.body else agree(call)

    async def two(url):
        async with closing(provider(url)) as local:
            return [(await local.complete(prompt(MODEL), Progress())).text for _ in range(2)]

    with FakeOpenAI(strict) as server:
        assert asyncio.run(two(server.url)) == 2 * ['{"answer": "Yes"}']
    assert len(server.calls) == 3


@pytest.mark.parametrize("reply", [CutOff("<think>Let me see"), Thought("Let me see", finish="length")])
def test_a_model_that_thinks_its_tokens_away_is_not_called_too_small(reply):
    with FakeOpenAI(lambda call: reply) as server, pytest.raises(CallFailed, match="Switch thinking off"):
        once(provider(server.url), prompt(MODEL))


@pytest.mark.parametrize("checking", [False, True], ids=["call", "check"])
@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "GLM:Cloud", "renamed"])
def test_a_hosted_model_is_refused_at_the_local_address_and_at_any_other_server(model, checking):
    with FakeOpenAI(agree, models=["gpt-oss:120b-cloud", "glm:cloud", "renamed:latest"], ollama_context=8192) as server:
        server.hosted = {"renamed:latest"}
        with pytest.raises(ProviderDown, match="is a hosted model"):
            check(provider(server.url), model) if checking else once(provider(server.url), prompt(model))
        settings = load_settings(servers={"home": replace(Settings(local_url=server.url).local_server, name="home")})
        home = hosted_provider(settings.servers["home"], replace(settings, prices={f"home:{model}": Price(0, 0)}))
        with pytest.raises(CallFailed, match="is a hosted model"):
            check(home, f"home:{model}") if checking else once(home, prompt(f"home:{model}"))
    assert not server.calls


@pytest.mark.parametrize("use", [lambda local: once(local, prompt(MODEL)), check], ids=["call", "check"])
def test_a_stopped_server_or_a_missing_model_holds_the_provider(use):
    with socket.socket() as unheard, pytest.raises(Transient, match=r"cannot be reached.*local_url") as caught:
        unheard.bind(("127.0.0.1", 0))
        use(provider(f"http://127.0.0.1:{unheard.getsockname()[1]}"))
    assert caught.value.outage
    with FakeOpenAI(agree, models=["other"]) as server, pytest.raises(ProviderDown, match="no model smol"):
        use(provider(server.url))


@pytest.mark.parametrize("url", ["localhost:11434", "http://me:secret@localhost", "http://localhost:port", "http://"])
def test_an_address_that_is_not_plain_is_explained(url):
    with pytest.raises(Fault, match="such as http://"):
        load_settings(local_url=url)


def test_the_check_calls_no_model_and_compares_contexts():
    with FakeOpenAI(agree, models=["smol:latest"], ollama_context=4096) as server:
        assert check(provider(server.url, local_context=4096))
        with pytest.raises(Fault, match="4,096"):
            check(provider(server.url, local_context=8192))
        with pytest.raises(ProviderDown, match="Did you mean smol:latest"):
            check(provider(server.url, local_context=4096), "small")
    assert not server.calls


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    with real_ollama(tmp_path_factory.mktemp("ollama"), context=512) as url:
        yield url


@pytest.mark.ollama
class TestRealOllama:
    def test_its_short_context_is_found_before_the_model_has_had_a_call(self, ollama):
        with pytest.raises(CallFailed, match="would drop part"):
            once(provider(ollama), prompt(MODEL))

    def test_it_keeps_to_the_schema(self, ollama):
        completion = once(provider(ollama, local_context=512), prompt(MODEL, max_tokens=400))
        assert Advice.model_validate_json(completion.text).stance in ("Self-host", "Fastmail")

    def test_it_passes_the_check(self, ollama):
        assert check(provider(ollama, local_context=512))

    def test_a_model_that_it_would_pass_on_is_refused_under_any_name(self, ollama):
        with FakeOpenAI(agree) as elsewhere:
            alias = {"model": "alias", "from": "big", "remote_host": elsewhere.url, "stream": False}
            build_opener(ProxyHandler({})).open(f"{ollama}/api/create", json.dumps(alias).encode()).close()
            with pytest.raises(ProviderDown, match="is a hosted model"):
                once(provider(ollama), prompt("alias"))

    def test_an_unknown_model_is_named(self, ollama):
        with pytest.raises(ProviderDown, match="no model absent"):
            once(provider(ollama), prompt("absent"))

    def test_its_silent_cut_is_caught(self, ollama):
        with pytest.raises(CallFailed, match="too long"):
            once(provider(ollama, local_context=512), prompt(MODEL, shared="word " * 900, max_tokens=4))
