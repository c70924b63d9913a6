"""Whole sessions on other vendors, and on several at once. Every stand-in is driven by the one scripted council."""

import socket
import sys
from collections import defaultdict

import pytest

from council_daemon.demo.provider import Scripted
from council_daemon.faults import Fault
from council_daemon.settings.key import store_key
from council_daemon.settings.loading import load_settings
from tests.context.test_sources import pdf
from tests.council import SELF_HOST, member_of, task_of
from tests.desk import properties, save, wait_for
from tests.fake_api import HttpError
from tests.fake_vendors import serving
from tests.trials import SMALL, THREE, changes_nothing, command, spent

SONNET, SOL, NEON = "claude-sonnet-5-6", "openai:gpt-6.2-sol", "google:gemini-4-neon"


@pytest.fixture
def apis(desk, script, monkeypatch):
    """Every vendor's key is in the environment, as it may be in a developer's shell."""
    with serving(monkeypatch, script, "openai", "google", "openrouter", "deepseek", "mistral", "work") as apis:
        monkeypatch.setenv("COUNCIL_SERVERS", f"{{work: {{url: '{apis['work'].url}', context: 128000}}}}")
        monkeypatch.setenv("COUNCIL_PRICES", "{'work:Big': {input: 1, output: 4}}")
        yield apis | {"claude": desk.api}


@pytest.fixture
def mixed(desk, apis):
    desk.settings |= {"provider": "mixed", "member_models": f"{SONNET}, {SOL}, {NEON}"}


def called(apis):
    return {name for name, api in apis.items() if api.calls}


def seats(apis):
    """Each member's vendors since the last look."""
    found = defaultdict(set)
    for name, api in apis.items():
        for member in filter(None, map(member_of, api.calls)):
            found[member].add(name)
        api.calls.clear()
    return {member: " ".join(sorted(names)) for member, names in found.items()}


def read_by(api):
    return "\n".join(call.text for call in api.calls)


@pytest.mark.parametrize("vendor", ["openai", "google", "openrouter"])
def test_one_key_is_enough_for_a_whole_session_with_research(desk, apis, monkeypatch, vendor):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    desk.settings["provider"] = vendor
    session = desk.decide(**SMALL | {"web": True})
    assert session.state == "done" and called(apis) == {vendor}
    assert "https://example.org/" in "".join(session.sections("research").values())
    assert spent(desk) == pytest.approx(sum(call.cost for call in apis[vendor].calls), abs=1e-6)
    assert changes_nothing(desk)


def test_a_request_can_name_a_server(desk, apis):
    assert desk.decide(depth="instant", provider="Work").state == "done"
    assert called(apis) == {"work"} and {call.model for call in apis["work"].calls} == {"Big"}


def test_a_mixed_council_keeps_its_deal_through_the_debate_and_turns_it_for_the_next(desk, apis, mixed, script):
    script.stances = {"holt": SELF_HOST}
    session = desk.decide(**THREE | {"depth": "standard"})
    assert session.state == "done" and "round-2" in session.steps
    assert spent(desk) == pytest.approx(sum(call.cost for api in apis.values() for call in api.calls), abs=1e-6)
    assert all(member_of(call) or call.task == "check" for name in ("openai", "google") for call in apis[name].calls)
    assert all(model in session.read("status") for model in (SONNET, SOL, NEON))
    first = seats(apis)
    assert sorted(first.values()) == ["claude", "google", "openai"]

    desk.decide("Should I move my calendar too?", name="Second", **THREE)
    second = seats(apis)
    assert sorted(second.values()) == sorted(first.values()) and all(second[each] != first[each] for each in first)


def test_the_interview_names_every_reader_and_what_each_lacks(desk, apis):
    desk.settings |= {"provider": "mistral", "scribe_model": "openai:gpt-6-luna"}
    desk.ask()
    interview = desk.run().gate.read_text()
    assert "This goes to Mistral and OpenAI. Mistral lacks web research and PDFs" in interview
    assert "so the council does without" in interview and "searched for" not in interview and not apis["openai"].calls


def test_deepseek_researches_on_its_one_model_that_can_and_lacks_images_while_another_sits(desk, apis):
    desk.settings["provider"] = "deepseek"
    session = desk.decide(**SMALL | {"web": True, "depth": "standard", "interrupt": "needed"})
    assert "DeepSeek lacks PDFs as files (only their text is read) and images" in session.gate.read_text()
    session.send()
    desk.run()
    assert {call.model for call in apis["deepseek"].calls if call.tools} == {"deepseek-flash"}


@pytest.mark.parametrize(
    ("dissenters", "said"), [(("koskela", "vale"), "followed vendors"), (("holt", "vale"), "followed personas")]
)
def test_the_outcome_says_what_the_split_followed_and_another_vendor_checks_the_plan(
    desk, apis, script, dissenters, said
):
    desk.settings |= {"provider": "mixed", "member_models": f"{SONNET}, {SOL}"}
    script.stances = dict.fromkeys(dissenters, SELF_HOST)
    outcome = desk.decide(**SMALL | {"cast": ["holt", "vaasa", "koskela", "vale"]}).read("outcome")
    assert {member_of(call) for call in apis["openai"].calls} == {"koskela", "vale", None}
    assert (
        f"2 vendors. The split {said}" in outcome
        and f"{SOL} — Sister Beatrix Vale and Mari Koskela; Auditor" in outcome
    )
    assert desk.calls("synthesis") and not desk.calls("check")


def test_the_voices_of_one_model_are_not_shown_as_independent(decided):
    assert "one model in 2 personas, not 2 independent opinions" in decided.read("outcome")


def test_a_role_may_be_on_another_vendor_unless_the_request_names_one(desk, apis):
    desk.settings["moderator_model"] = "OpenAI:GPT-6-Luna"
    desk.decide(**SMALL, provider="claude")
    assert called(apis) == {"claude"}
    desk.decide("And my calendar?", name="Second", **SMALL | {"interrupt": "needed"})
    assert [call.model for call in apis["openai"].calls if call.task == "interview"] == ["gpt-6-luna"]


def test_neither_a_key_nor_a_persona_adds_a_vendor(desk, apis):
    persona = desk.council / "members/holt/persona.md"
    persona.write_text(persona.read_text().replace("model: sonnet", f"model: {SOL}"))
    session = desk.decide(**SMALL)
    assert session.state == "done" and not any(apis[name].headers_seen for name in apis.keys() - {"claude"})
    assert "a persona cannot add a vendor" in session.read("status")


def test_what_a_session_kept_to_one_vendor_wrote_stays_there(desk, apis):
    first = desk.decide("Should I self-host the SECRET email?", **SMALL, provider="work")
    assert called(apis) == {"work"} and {call.model for call in apis["work"].calls} == {"Big"}
    link = f"[[Council/sessions/{first.id}/outcome]]"
    assert "(kept to work)" in desk.memory("holt")

    second = desk.decide(f"Should I self-host email? See {link} and [[Request]]", name="Second", **SMALL)
    assert second.state == "done" and "kept to work" in second.read("brief")
    assert "SECRET" not in read_by(desk.api) and "The lesson of holt" not in read_by(desk.api)

    desk.api.calls.clear()
    desk.decide("And email for the family?", name="Third", follows=link, **SMALL)
    assert called(apis) == {"work"} and "The lesson of holt" in read_by(apis["work"])

    desk.decide("And for the club?", name="Fourth", follows=link, provider="openai", **SMALL)
    assert len(desk.sessions) == 3 and "kept to work" in desk.daemon_note


def test_a_pdf_goes_as_a_file_only_if_every_vendor_takes_one(desk, apis):
    (desk.root / "Offer.pdf").write_bytes(pdf("The rent is 900."))
    desk.decide("Should I sign [[Offer.pdf]]?", **SMALL, provider="google")
    assert {tuple(call.files) for call in apis["google"].calls if call.task == "turn"} == {("application/pdf",)}

    desk.settings["member_models"] = f"{SOL}, deepseek:deepseek-flash"
    desk.decide("Should I really sign [[Offer.pdf]]?", name="Second", **SMALL, provider="mixed")
    for name in ("openai", "deepseek"):
        assert "The rent is 900." in read_by(apis[name]) and not any(call.files for call in apis[name].calls)


def test_naming_a_vendor_after_sending_stops_a_session_that_has_others(desk, apis, mixed):
    desk.ask(**SMALL | {"interrupt": "needed"})
    desk.run()
    desk.ask(**SMALL | {"interrupt": "needed"}, provider="claude")
    assert "provider property was set after" in desk.run().read("status")


@pytest.mark.process
def test_the_libraries_load_only_when_used_and_talk_to_nobody_else(desk, apis):
    """Any other address would be reached through the proxy, which here only listens."""
    desk.settings["member_models"] = f"{SOL}, {NEON}"
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxies = dict.fromkeys(("https_proxy", "http_proxy"), f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for provider in ("claude", "mixed"):
            desk.ask(f"Should I use {provider}?", name=provider, provider=provider, **SMALL)
            with command(
                desk, "--once", env=proxies | {"no_proxy": "127.0.0.1", "PYTHONPROFILEIMPORTTIME": "1"}
            ) as run:
                said = run.communicate(timeout=120)[0]
            assert ("pydantic_ai" in said, "genai_prices" in said) == (provider == "mixed",) * 2
            assert "Warning" not in said
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert [session.state for session in desk.sessions] == ["done", "done"]


# Bad input


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"provider": "opnai"}, "Did you mean openai?"),
        ({"debate_model": "gemini:gemini-4-neon"}, "Did you mean google?"),
        ({"debate_model": "openai:"}, "a model's name"),
        ({"provider": "mixed", "member_models": f"{SOL}, {SOL.upper()}"}, "two different models"),
    ],
)
def test_bad_settings_are_named_with_the_fix(settings, words):
    with pytest.raises(Fault, match=words):
        load_settings(**settings)


@pytest.mark.parametrize(
    ("servers", "words"),
    [
        ("{anthropic: {url: 'http://127.0.0.1:1'}}", "a short word that is none of"),
        ("{work: {context: 9000}}", "a name and a url"),
        ("{work: {url: 'http://127.0.0.1:1', api_key: hush}}", "WORK_API_KEY"),
        ("{work: {url: 'http://me:hush@127.0.0.1:1'}}", "no password"),
    ],
)
def test_a_bad_server_is_named_without_repeating_a_secret(monkeypatch, servers, words):
    monkeypatch.setenv("COUNCIL_SERVERS", servers)
    with pytest.raises(Fault, match=words) as raised:
        load_settings()
    assert "hush" not in str(raised.value)


def test_the_local_model_is_never_read_as_a_vendors():
    assert load_settings(local_model="qwen3:8B").local_model == "qwen3:8B"


@pytest.mark.parametrize(
    ("settings", "provider", "words"),
    [
        ({}, "gemini", "Did you mean google?"),
        ({"member_models": SOL}, "mixed", "two different models"),
        ({"member_models": f"{SONNET}, openai:unheard-of"}, "mixed", "no known price"),
        ({"member_models": f"{SONNET}, work:small"}, "mixed", "no known price"),
        ({"member_models": f"{SONNET}, xai:grok-4.7"}, "mixed", "no xAI API key"),
    ],
)
def test_a_request_that_cannot_run_is_named_before_any_spend(desk, apis, settings, provider, words):
    desk.settings |= settings
    assert desk.decide(**SMALL, provider=provider) is None
    assert words in desk.daemon_note and not called(apis)


def test_a_missing_extra_is_named_before_any_spend(desk, apis, mixed, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.genai", None)
    assert desk.decide(**SMALL) is None
    assert "Install the `vendors` extra" in desk.daemon_note and not called(apis)


def test_a_model_that_its_vendor_lacks_is_named_before_any_spend(desk, apis, mixed):
    desk.settings["member_models"] = f"{SONNET}, openai:gpt-6.1-sol"
    session = desk.decide(**SMALL)
    assert "OpenAI has no model gpt-6.1-sol" in session.gate.read_text() and not called(apis)


def test_a_lone_vendor_waits_for_its_key(desk, apis, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    desk.ask(depth="instant", provider="openai")
    with desk.watching():
        wait_for(lambda: "There is no OpenAI API key" in desk.sessions[0].read("status"))
        store_key(apis["openai"].key, "openai")
        wait_for(lambda: desk.sessions[0].state == "done")
    assert called(apis) == {"openai"}


# One vendor is down


def outage_gate(desk, apis):
    apis["openai"].outage = apis["openai"].no_credit
    desk.ask(**THREE)
    session = wait_for(lambda: desk.sessions[0].gate and desk.sessions[0])
    assert (
        properties(session.gate)["gate"] == "outage" and "OpenAI account is out of credit" in session.gate.read_text()
    )
    assert len(list((session / "turns/round-1").glob("*.md"))) == 2
    return session


@pytest.mark.parametrize(("choice", "voters"), [("Move them", 3), ("Go on without them", 2)])
def test_a_vendor_that_is_down_holds_only_its_seats_and_a_gate_offers_a_way_on(desk, apis, mixed, choice, voters):
    with desk.watching():
        session = outage_gate(desk, apis)
        save(session.gate, f"{session.gate.read_text()}\nAnd mind my pension.\n")
        session.send(choice)
        wait_for(lambda: session.state == "done")
    assert "“And mind my pension.” was written where only a tick counts" in session.read("outcome")
    assert session.gate_kinds == ["outage"] and sum(step.startswith("vote/") for step in session.steps) == voters
    assert {call.task for call in apis["openai"].calls} == {"turn"}
    assert changes_nothing(desk)


def test_a_programs_own_provider_replaces_only_the_one_of_its_name(desk, apis):
    desk.ask(depth="instant", provider="openai")
    assert desk.run(providers={"claude": Scripted(0)}).state == "done" and called(apis) == {"openai"}


def test_a_vendor_that_comes_back_needs_no_answer_at_the_gate(desk, apis, mixed):
    with desk.watching():
        session = outage_gate(desk, apis)
        apis["openai"].outage = None
        wait_for(lambda: session.state == "done")
    assert sorted(seats(apis).values()) == ["claude", "google", "openai"] and session.gate_kinds == ["outage"]


def test_the_other_roles_can_be_reseated_too_and_with_single_passes(desk, apis, mixed):
    desk.api.responder = lambda call: HttpError(402, "billing_error")
    session = desk.decide(**THREE)
    assert "Go on without them" not in session.gate.read_text()
    session.send("Move them")
    desk.run()
    assert session.state == "done" and set() < set(map(task_of, desk.calls())) <= {"first-opinion", "interview"}
