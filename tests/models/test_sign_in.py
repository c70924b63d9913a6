import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from council_daemon.faults import Fault
from council_daemon.models.call import CallFailed, Progress, ProviderDown, Transient
from council_daemon.models.providers.roster import hosted_provider
from council_daemon.models.sign_in import chatgpt, openrouter
from council_daemon.models.sign_in.oauth import Proof, WayBack
from council_daemon.settings import Settings
from council_daemon.settings.key import load_key, read_sign_in, store_secret
from council_daemon.settings.places import key_file
from council_daemon.settings.vendors import VENDORS
from tests.canaries import SMALL
from tests.desk import wait_for
from tests.fake_api import Reply
from tests.fake_vendors.sign_in import FakeChatGPT, FakeOpenRouter, User
from tests.fake_vendors.wire import Events, Refusal, openai_error
from tests.models.claude_calls import ANSWER, RESEARCH, TURN
from tests.models.local_calls import closing, once
from tests.trials import spent

TURN, RESEARCH = (replace(each, model="chatgpt:gpt-6.2-sol") for each in (TURN, RESEARCH))
USED_UP = "subscription_sharing_usage_limit_exceeded"


@pytest.fixture
def plan(monkeypatch):
    with FakeChatGPT(lambda call: ANSWER, monkeypatch) as api:
        yield api


@pytest.fixture(params=["chatgpt", "openrouter"])
def either(request, monkeypatch):
    kind, flow = {"chatgpt": (FakeChatGPT, chatgpt), "openrouter": (FakeOpenRouter, openrouter)}[request.param]
    with kind(None, monkeypatch) as api:
        api.sign_in = flow.sign_in
        yield api


def provider():
    return hosted_provider(VENDORS["chatgpt"], Settings())


@pytest.mark.parametrize("has_browser", [True, False])
def test_a_sign_in_is_kept_as_a_key_is(either, has_browser):
    either.sign_in(User(has_browser))
    assert (load_key(either.vendor), key_file(either.vendor).stat().st_mode & 0o777) == (either.key, 0o600)


def test_an_answer_with_a_wrong_state_is_turned_away_and_the_right_one_still_counts(either):
    def detours(address):
        root = f"http://{urlsplit(address).netloc}"
        return [f"{root}/auth/callback?code=planted&state=wr%C3%B6ng", f"{root}/?code=planted", f"{root}/favicon.ico"]

    either.sign_in(user := User(True, detours))
    assert (user.statuses, load_key(either.vendor)) == ([400] * 3, either.key)


@pytest.mark.parametrize("has_browser", [True, False])
def test_a_refusal_stores_nothing(either, has_browser):
    either.refuses = True
    with pytest.raises(Fault, match="refused or cancelled"):
        either.sign_in(User(has_browser))
    assert load_key(either.vendor) is None


def test_a_paste_from_another_sign_in_stores_nothing(either):
    with pytest.raises(Fault, match=r"not from this sign-in|did not accept the code"):
        either.sign_in(User(typo=lambda text: "x" + text.replace("state=", "state=x")))
    assert load_key(either.vendor) is None


def test_a_port_that_another_sign_in_holds_is_not_needed(either):
    with WayBack(Proof()) as other:
        either.sign_in(User(True))
    assert load_key(either.vendor) == either.key and f":{other.server_port}/" not in str(either.pages)


@pytest.mark.parametrize("claims", [{"nonce": "old"}, {"aud": "oaiapp_2"}, {"iss": "https://elsewhere.example"}])
def test_tokens_that_were_made_for_another_sign_in_are_not_kept(plan, claims):
    plan.claims = claims
    with pytest.raises(Fault, match="another sign-in"):
        chatgpt.sign_in(User())
    assert load_key("chatgpt") is None


def test_someone_who_kept_their_plan_back_is_asked_again_and_registered_once(plan):
    plan.grants_plan = False
    with pytest.raises(Fault, match="did not let"):
        chatgpt.sign_in(User())
    plan.grants_plan = True
    chatgpt.sign_in(User())
    assert ([page.get("prompt") for page in plan.pages], plan.registrations) == ([None, "consent"], 1)
    assert len({page["ext_agent_host_id"] for page in plan.pages}) == 1


def test_calls_side_by_side_and_other_programs_renew_a_token_once_and_log_none(plan, caplog):
    caplog.set_level(logging.DEBUG)
    plan.lifetime = 0
    chatgpt.sign_in(User())
    plan.lifetime = 3600

    async def ten():
        async with closing(provider()) as mine:
            return await asyncio.gather(*(mine.complete(TURN, Progress()) for _ in range(10)))

    with ThreadPoolExecutor(4) as others:
        tokens = [others.submit(chatgpt.fresh_token) for _ in range(4)]
        assert len(asyncio.run(ten())) == 10
    assert (plan.renewals, {each.result() for each in tokens}) == (1, {plan.key})
    assert "secret-" not in caplog.text


def test_an_outage_keeps_the_sign_in_and_a_withdrawal_ends_it(plan):
    plan.lifetime = 0
    chatgpt.sign_in(User())
    plan.is_down = True
    with pytest.raises(Transient, match="just now"):
        once(provider(), TURN)
    plan.is_down = False
    assert once(provider(), TURN).usage.cost_usd == pytest.approx(plan.calls[0].cost)
    plan.refresh_token = "withdrawn"
    for _ in range(2):
        with pytest.raises(ProviderDown, match=r"expired.*council-daemon login chatgpt"):
            once(provider(), TURN)


@pytest.mark.parametrize("is_down", [False, True])
def test_signing_out_revokes_the_tokens_or_says_that_it_could_not(plan, is_down):
    chatgpt.sign_in(User())
    plan.is_down = is_down
    assert (chatgpt.sign_out(), bool(plan.refresh_token)) == (not is_down, is_down)
    assert "secret-" not in key_file("chatgpt").read_text()
    with pytest.raises(ProviderDown, match="Nobody is signed in"):
        once(provider(), TURN)


def in_a_stream(code):
    response = {"id": "resp_1", "created_at": 1, "model": "gpt-6.2-sol", "status": "in_progress", "output": []}
    failed = response | {"status": "failed", "error": {"code": code, "message": "No."}}
    return Events([{"type": "response.created", "response": response}, {"type": "response.failed", "response": failed}])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (Refusal(429, openai_error("No.", USED_UP)), "used up.*chatgpt.com/settings/usage"),
        (in_a_stream(USED_UP), "used up"),
        (Refusal(403, openai_error("No.", "subscription_sharing_user_not_eligible")), "Plus or Pro"),
        (Refusal(401, {"detail": "No."}), "login chatgpt"),
    ],
)
def test_a_plan_that_cannot_be_used_holds_the_calls_for_nothing(plan, script, words):
    chatgpt.sign_in(User())
    plan.responder = lambda call: script
    with pytest.raises(ProviderDown, match=words) as caught:
        once(provider(), TURN)
    assert caught.value.paid is None


def test_a_plan_researches_and_a_reply_that_runs_on_is_cut_off(plan):
    chatgpt.sign_in(User())
    plan.responder = lambda call: Reply("word " * 9000, searches=2)
    assert len(once(provider(), replace(RESEARCH, max_tokens=12_000)).pages) == 2
    with pytest.raises(CallFailed, match="cut off"):
        once(provider(), TURN)


def test_a_schema_that_the_plan_refuses_goes_as_text(plan):
    chatgpt.sign_in(User())
    refusal = openai_error("No.", "subscription_sharing_unsupported_capability")
    refusal["error"]["param"] = "text.format"
    plan.responder = lambda call: Refusal(400, refusal) if call.schema else '```json\n{"answer": "Yes"}\n```'
    assert once(provider(), TURN).text == '{"answer": "Yes"}'
    assert '"required": ["answer"]' in plan.calls[1].own


def test_a_session_on_a_plan_says_so_waits_out_its_limit_and_keeps_to_its_budget(desk, script, plan):
    chatgpt.sign_in(User())
    plan.responder, plan.outage = script, Refusal(429, openai_error("No.", USED_UP))
    desk.settings["provider"] = "chatgpt"
    session = desk.decide(**SMALL | {"interrupt": "needed"})
    assert session.state == "waiting" and "plan is used up" in session.read("status")

    plan.outage = None
    desk.run()
    assert all("draws on your ChatGPT plan" in note for note in (session.gate.read_text(), session.read("status")))
    session.send()
    desk.run()
    assert session.state == "done" and not desk.calls()
    assert not any("secret-" in path.read_text(errors="replace") for path in desk.root.rglob("*.*") if path.is_file())

    before = len(plan.calls)
    desk.settings["monthly_cap"] = session.status["cost_usd"]
    desk.decide("Should I move to Oslo?", name="Second", **SMALL)
    assert len(plan.calls) == before


def test_a_sign_in_that_ends_in_mid_session_holds_it_until_the_next_and_nothing_is_bought_twice(desk, script, plan):
    def withdraw(call, usual):
        plan.refresh_token = "withdrawn"
        store_secret(key_file("chatgpt"), json.dumps(read_sign_in() | {"expires_at": 0}))
        return usual

    chatgpt.sign_in(User())
    plan.responder, desk.settings["provider"] = script, "chatgpt"
    script.on("brief", times=1, reply=withdraw)
    desk.ask(**SMALL | {"interrupt": "never"})
    with desk.watching():
        wait_for(lambda: "sign-in has expired" in desk.sessions[0].read("status"))
        assert "council-daemon login chatgpt" in desk.sessions[0].read("status")
        chatgpt.sign_in(User())
        wait_for(lambda: desk.sessions[0].state == "done")
    assert [call.task for call in plan.calls].count("brief") == 1
    assert spent(desk) == pytest.approx(sum(call.cost for call in plan.calls), abs=1e-6)
