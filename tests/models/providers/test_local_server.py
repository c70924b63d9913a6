import asyncio
import json
import logging
import socket
import time
from urllib.request import ProxyHandler, build_opener

import pytest

from council_daemon.faults import Fault
from council_daemon.models.call import Attachment, CallFailed, ProviderDown, Transient
from council_daemon.models.providers.local_server import LocalServer
from council_daemon.settings import Settings
from tests.fake_openai import HANG_UP, CutOff, FakeOpenAI, Raw, Thought
from tests.models.local_calls import Advice, closing, once, prompt
from tests.ollama import MODEL, real_ollama


def provider(url, **settings):
    return LocalServer(Settings(local_url=url, **{"local_model": MODEL} | settings))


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


@pytest.mark.parametrize("vision", [True, False])
def test_images_go_only_to_a_model_that_sees(vision):
    attachments = (Attachment("a.png", "image/png", b"png"), Attachment("b.pdf", "application/pdf", b"pdf"))
    with FakeOpenAI(agree) as server:
        once(provider(server.url, local_vision=vision), prompt(MODEL, attachments=attachments))
    sent = str(server.calls[0].body)
    assert ("data:image/png;base64,cG5n" in sent) is vision
    assert "pdf" not in sent


def test_calls_take_turns():
    events = []

    def slowly(call):
        events.append("in")
        time.sleep(0.02)
        events.append("out")
        return {}

    async def three(url):
        async with closing(provider(url)) as local:
            await asyncio.gather(*(local.complete(prompt(MODEL), lambda: events.append("began")) for _ in range(3)))

    with FakeOpenAI(slowly) as server:
        asyncio.run(three(server.url))
    assert events == ["in", "out", "began"] * 3


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (Raw(400, {"error": {"type": "exceed_context_size_error"}}), CallFailed, "local_context"),
        (Raw(400, {"error": {"message": "Cannot read: You are Holt."}}), CallFailed, "HTTP 400"),
        (Raw(401, "No key"), ProviderDown, "refused access"),
        (Raw(404, "404 page not found"), ProviderDown, "local_url"),
        (Raw(200, "<html>A router</html>"), ProviderDown, "local_url"),
        (Raw(200, {"error": "Unexpected endpoint"}), ProviderDown, "local_url"),
        (Raw(500, "Crashed on: You are Holt."), Transient, "HTTP 500"),
        (HANG_UP, Transient, "broke off"),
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
        pytest.raises(CallFailed, match=r"only 100 tokens.*OLLAMA_CONTEXT_LENGTH") as caught,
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
            return [(await local.complete(prompt(MODEL), lambda: None)).text for _ in range(2)]

    with FakeOpenAI(strict) as server:
        assert asyncio.run(two(server.url)) == 2 * ['{"answer": "Yes"}']
    assert len(server.calls) == 3


@pytest.mark.parametrize("reply", [CutOff("<think>Let me see"), Thought("Let me see", finish="length")])
def test_a_model_that_thinks_its_tokens_away_is_not_called_too_small(reply):
    with FakeOpenAI(lambda call: reply) as server, pytest.raises(CallFailed, match="Switch thinking off"):
        once(provider(server.url), prompt(MODEL))


@pytest.mark.parametrize("checking", [False, True], ids=["call", "check"])
@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "GLM:Cloud", "renamed"])
def test_a_hosted_model_behind_a_local_address_is_refused(model, checking):
    with FakeOpenAI(agree, models=["gpt-oss:120b-cloud", "glm:cloud", "renamed:latest"], ollama_context=8192) as server:
        server.hosted = {"renamed:latest"}
        with pytest.raises(ProviderDown, match="is a hosted model"):
            once(provider(server.url, local_model=model), None if checking else prompt(model))
    assert not server.calls


@pytest.mark.parametrize("call", [prompt(MODEL), None], ids=["call", "check"])
def test_a_stopped_server_or_a_missing_model_holds_the_provider(call):
    with socket.socket() as unheard, pytest.raises(ProviderDown, match="does not answer"):
        unheard.bind(("127.0.0.1", 0))
        once(provider(f"http://127.0.0.1:{unheard.getsockname()[1]}"), call)
    with FakeOpenAI(agree, models=["other"]) as server, pytest.raises(ProviderDown, match="no model smol"):
        once(provider(server.url), call)


def test_an_address_without_a_scheme_is_explained():
    with FakeOpenAI(agree) as server, pytest.raises(Fault, match="http://"):
        once(provider(server.url.removeprefix("http://")))


def test_the_check_calls_no_model_and_compares_contexts():
    with FakeOpenAI(agree, models=["smol:latest"], ollama_context=4096) as server:
        assert "offers smol" in once(provider(server.url, local_context=4096))
        with pytest.raises(Fault, match="4,096"):
            once(provider(server.url, local_context=8192))
        with pytest.raises(ProviderDown, match="smol:latest"):
            once(provider(server.url, local_model=None))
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
        assert "offers smol" in once(provider(ollama, local_context=512))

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
        with pytest.raises(CallFailed, match=r"dropped part.*only 512 tokens"):
            once(provider(ollama, local_context=512), prompt(MODEL, shared="word " * 900, max_tokens=4))
