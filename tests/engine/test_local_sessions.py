"""Whole sessions on the user's own server, here a stand-in."""

import json

import pytest

from tests.canaries import SMALL, canaries, sent
from tests.context.test_sources import pdf, png
from tests.council import TEN
from tests.desk import QUESTION, wait_for
from tests.fake_openai import FakeOpenAI

LOCAL = SMALL | {"provider": "local"}


@pytest.fixture
def server(desk, script):
    with FakeOpenAI(script) as server:
        desk.settings |= {"local_url": server.url, "local_model": "mine"}
        yield server


def at_full_length(schema, reply):
    """The longest reply that a local model's schema allows, in the fields that other prompts repeat."""
    prose = "The upkeep of a mail server never ends, and it falls on one person. " * 30
    fields = {"answer", "concession", "what_changed", "rationale", "good_answer"} & schema["properties"].keys()
    return reply | {name: (reply[name] + prose)[: schema["properties"][name]["maxLength"]] for name in fields}


def test_a_local_session_and_a_claude_session_run_side_by_side(desk, server):
    desk.write("Health", "CANARY_note")
    desk.ask("Should I tell them about CANARY_local? [[Health]]", name="Local", interrupt="never", **LOCAL)
    desk.decide("Should I move to CANARY_hosted?", **SMALL | {"cast": ["vire"]})  # A shared member may recall it.
    hosted, local = desk.sessions

    assert (hosted.state, local.state) == ("done", "done")
    assert sent(desk.calls()) == {"hosted"}
    assert sent(server.calls) - {"hosted"} == {"local", "note"}, "It may know what was decided before it."
    assert not any(call.body.get("tools") or desk.api.key in str(call.headers) for call in server.calls)
    assert local.status["cost_usd"] == 0 < hosted.status["cost_usd"]
    assert "no web" in local.read("outcome")


def test_with_its_server_down_a_local_session_waits_and_never_falls_back(desk, script):
    with FakeOpenAI(script) as stopped:
        desk.settings |= {"local_url": stopped.url, "local_model": "mine"}
    desk.ask("Should I tell them about CANARY_local?", name="Local", interrupt="never", **LOCAL)
    desk.decide("Should I move to Oslo?", **SMALL)
    hosted, local = desk.sessions
    assert (hosted.state, local.state, local.gates) == ("done", "waiting", [])
    assert "server" in desk.daemon_note

    with FakeOpenAI(script) as server:
        desk.settings["local_url"] = server.url
        desk.run()
    assert local.state == "done"
    assert not sent(desk.calls())


def test_a_thinking_model_that_fences_its_replies_reaches_a_verdict(desk, script, server):
    server.responder = lambda call: f"<think>Hmm.</think>\n```json\n{json.dumps(script(call))}\n```"
    session = desk.decide(**LOCAL)
    assert (session.state, [step for step in session.steps if ".failed-" in step]) == ("done", [])


def test_a_local_session_waits_unsent_while_its_model_is_a_hosted_one(desk, server):
    server.models, server.ollama_context, server.hosted = ["mine"], 8192, {"mine"}
    desk.ask(depth="instant", provider="local")
    with desk.watching():
        wait_for(lambda: "is a hosted model" in desk.daemon_note)
        assert not server.calls
        server.hosted = set()
        wait_for(lambda: desk.sessions[0].state == "done")


def test_a_session_stays_local_when_the_settings_or_the_request_change(desk, server):
    desk.settings["provider"] = "local"
    desk.ask(**SMALL)
    session = desk.run()
    desk.settings["provider"] = "claude"
    desk.ask(provider="claude", **SMALL)
    session.send()
    desk.run()
    assert session.state == "done"
    assert not desk.calls()


def test_a_pdf_goes_as_text_and_an_image_that_the_model_cannot_see_is_named(desk, server):
    (desk.root / "Offer.pdf").write_bytes(pdf("CANARY_first", "CANARY_second"))
    (desk.root / "Rack.png").write_bytes(png())
    desk.ask(f"{QUESTION} [[Offer.pdf]] ![[Rack.png]]", **LOCAL)
    session = desk.run()
    session.send()
    desk.run()

    assert [canaries(call.text) for call in server.calls if call.task == "turn"] == 2 * [{"first", "second"}]
    assert not any("base64" in str(call.body) for call in server.calls)
    for note in (session.read("questions-1"), session.read("outcome")):
        assert any("Rack.png" in line and "cannot see" in line for line in note.splitlines())


def test_a_model_that_can_see_gets_the_image(desk, server):
    desk.settings["local_vision"] = True
    (desk.root / "Rack.png").write_bytes(png())
    desk.decide(f"{QUESTION} ![[Rack.png]]", **LOCAL)
    assert ["data:image/png;base64," in str(call.body) for call in server.calls if call.task == "turn"] == [True, True]


def test_a_source_that_would_overflow_is_shortened_and_the_notes_name_it(desk, server):
    desk.write("Long log", f"CANARY_start {'The disk filled up again. ' * 4000} CANARY_end")
    desk.write("Brief", "CANARY_short")
    session = desk.decide(f"{QUESTION} [[Long log]] [[Brief]]", **LOCAL)

    assert sent(server.calls) == {"start", "short"}
    assert all(len(call.text) / 3 + call.body["max_tokens"] <= 8192 for call in server.calls)
    for note in ("status", "outcome"):
        assert any("Shortened" in line and "Long log" in line for line in session.read(note).splitlines())


def test_a_prompt_that_cannot_be_made_to_fit_is_refused_with_a_remedy(desk, server):
    desk.settings["local_context"] = 1024
    session = desk.decide(**LOCAL)
    assert session.gate_kinds == ["failure"]
    assert "local_context" in session.gate.read_text()
    assert "interview" not in [call.task for call in server.calls] and not desk.calls()

    desk.settings["local_context"] = 8192
    session.send()
    desk.run()
    assert session.state == "done"


def test_ten_wordy_members_at_standard_depth_fit_the_default_context(desk, script, server):
    for task in ("brief", "turn", "ballot"):
        script.on(task, reply=lambda call, usual: at_full_length(call.schema, usual))
    script.stances = dict.fromkeys(TEN[:3], "Self-host")
    session = desk.decide(provider="local", depth="standard")

    assert (session.state, session.gates) == ("done", [])
    assert sorted(session.outcome["participants"]) == sorted(TEN)
    assert not [step for step in session.steps if ".failed-" in step]
    assert all(len(call.text) / 3 + call.body["max_tokens"] <= 8192 for call in server.calls)
    ballots = [call for call in server.calls if call.task == "ballot"]
    assert len(ballots) == 10
    assert all(f"Answer 2 of {member}" in call.text for call in ballots for member in TEN)


@pytest.mark.parametrize("how", ["Ask again", "Reconvene"])
def test_an_old_session_starts_no_claude_one_once_the_settings_say_local(desk, decided, server, how):
    session, before = decided, len(desk.calls())
    desk.settings["provider"] = "local"
    if how == "Reconvene":
        session.say("Happened: price")
        desk.run()
        session.send("followed", how)
    else:
        session.order(how)
    desk.run()
    assert (len(desk.calls()), [call.task for call in server.calls]) == (before, ["interview"])


def test_a_local_server_is_sent_the_local_key_and_no_vendors(desk, server, monkeypatch):
    monkeypatch.setenv("LOCAL_API_KEY", "for-lm-studio")
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    assert desk.decide(**SMALL, provider="local").state == "done"
    assert {value for call in server.calls for value in call.headers.values() if "for-" in value} == {
        "Bearer for-lm-studio"
    }
