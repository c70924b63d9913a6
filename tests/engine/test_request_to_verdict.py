"""The resident council from a note to a verdict, as a user meets it."""

import re

import pytest
import yaml

from tests.council import FASTMAIL, SELF_HOST, TEN, THREADS, stances, task_of
from tests.desk import QUESTION, properties, tick, type_under, untick, wait_for
from tests.fake_api import Reply
from tests.trials import ALONE, run_until


@pytest.fixture
def deep(desk, played_once):
    """All ten members' deep session, decided."""
    return played_once(lambda: [desk.decide(depth="deep")])[0]


def test_a_question_goes_through_every_phase_to_a_verdict(desk, script):
    script.stances = {"holt": SELF_HOST, "vale": SELF_HOST}
    request = desk.ask()
    typed = request.read_bytes()
    session = desk.run()
    assert session.id == "2026-12-25_self-host-email-or-use-fastmail"
    assert (session.state, session.gate_kinds) == ("waiting", ["interview"])
    assert session.status["waiting_on"] == f"[[Council/sessions/{session.id}/questions-1]]"
    assert sorted(map(task_of, desk.calls())) == ["first-opinion", "interview"]

    type_under(session.gate, "What matters most", "My family's mail is on it too")
    session.send("No hurry")
    answered = session.gate.read_bytes()
    desk.run()

    assert session.state == "done"
    assert (request.read_bytes(), session.read("questions-1").encode()) == (typed, answered)
    assert all(words in session.read("brief") for words in (QUESTION, "No hurry", "My family's mail is on it too"))
    research = session.read("research/outages-at-paid-hosts")
    assert re.search(r"\]\(https://example.org/\S+\) \(accessed 2026-12-25\)", research)
    assert "One is by a vendor." in research.partition("Uncertainty")[2]
    for member in TEN:
        assert f"Answer 1 of {member}" in session.read("initial-answers")
        assert f"Answer 2 of {member}" in session.read("revised-answers")
        assert f"{member} finds it the simplest." in session.read("votes")
        assert desk.memory(member).count(f"[[Council/sessions/{session.id}/outcome|") == 1
    assert session.read("initial-answers").count(f"{session.id}/record#research/outages-at-paid-hosts|") == 10
    assert "> Answer 2 of vaasa: Use Fastmail.\n>\n> It fails less." in session.read("outcome")
    expected = {
        "type": "council-session",
        "date": desk.today,
        "slug": session.id,
        "problem": QUESTION,
        "participants": TEN,
        "winner": "vaasa",
        "tied": False,
        "tie_broken_by_user": False,
        "votes": {"vaasa": 10},
        "had_research_gap_round": False,
        "had_phase1_clarification": False,
        "had_phase2_clarification": False,
        "had_phase3_clarification": False,
        "open_questions_at_vote": [],
        "tags": ["email", "self-hosting"],
    }
    assert {name: session.outcome[name] for name in expected} == expected
    assert session.status["cost_usd"] == pytest.approx(sum(call.cost for call in desk.calls()), abs=1e-4)
    assert all("type" in properties(note) for note in desk.council.rglob("*.md"))


def test_a_watching_daemon_needs_only_the_ticks(desk):
    with desk.watching():
        request = desk.ask(depth="quick", web=False, box=" ")
        wait_for(lambda: "[[Request|" in desk.daemon_note.partition("## Drafts")[2])
        assert not desk.calls()
        tick(request, "Send")
        session = wait_for(lambda: desk.sessions[0].gate and desk.sessions[0])
        session.send()
        wait_for(lambda: session.state == "done")
    assert session.outcome["participants"] == ["holt", "vaasa", "koskela"]


def test_the_bases_select_the_session_and_the_thirteen_personas(desk, decided):
    sessions, members = (
        yaml.safe_load((desk.council / f"council-{name}.base").read_text()) for name in ("sessions", "members")
    )
    assert f'note.type == "{decided.outcome["type"]}"' in sessions["filters"]["and"]
    assert sessions["views"][0]["sort"][0] == {"property": "note.date", "direction": "DESC"}
    personas = [properties(path) for path in desk.council.glob("members/*/persona.md")]
    assert {f'note.type == "{persona["type"]}"' for persona in personas} <= set(members["filters"]["and"])
    assert {p["slug"]: p["voting"] for p in personas} == dict.fromkeys(TEN, True) | {
        "researcher": False,
        "scribe": False,
        "auditor": False,
    }


def test_a_second_question_keeps_the_characters_and_leaves_the_first_behind(desk):
    first = desk.decide(**ALONE | {"cast": ["holt", "vale"]})
    desk.api.calls.clear()
    second = desk.decide("How do I tell my sister I'm not coming to her wedding?", name="Sister", **ALONE)
    assert second.id != first.id
    prompt = desk.calls("turn", member="holt", round=1)[0].own
    assert "bankruptcy" in prompt
    assert "Has little spare time, notes holt." in prompt
    assert "The lesson of holt" not in prompt
    assert "notes vale" not in prompt

    desk.api.calls.clear()
    desk.ask("Is it time to move my email off Fastmail?", name="Again", **ALONE)
    run_until(desk, "turn")
    prompt = desk.calls("turn", member="holt", round=1)[0].own
    assert "The lesson of holt" in prompt
    assert "Did the mail move go well" in prompt


def test_the_user_breaks_a_tie_even_hands_off(desk, script):
    script.stances, script.votes = {"holt": SELF_HOST}, {"holt": "vale", "vale": "holt"}
    session = desk.decide(cast=["holt", "vale"], web=False)
    assert session.gate_kinds == ["tie"]
    assert all(f"In short, what {m} advises." in session.gate.read_text() for m in ("holt", "vale"))
    assert "> Answer 2 of vale" in session.gate.read_text()

    session.send("Holt", "Vale")
    desk.run()
    assert session.gate_kinds == ["tie", "tie"]
    assert "More than one box" in session.gate.read_text()
    session.send("Vale")
    desk.run()
    assert [session.outcome[name] for name in ("winner", "tied", "tie_broken_by_user")] == ["vale", True, True]


def test_gaps_and_questions_earn_one_follow_up_round_and_no_more(desk, script):
    script.stances = {"holt": {1: SELF_HOST, 2: FASTMAIL}}
    script.on("turn", member="holt", round=1, research_gaps=["Blocking of port 25"])
    script.on("turn", member="vale", round=2, questions_for_user=["Do you travel much?"])
    script.on("turn", member="vale", round=3, questions_for_user=["Who else uses it?"], research_gaps=["Too late"])
    script.on("ballot", member="holt", questions_for_user=["Is there a backup?"])
    desk.ask(cast=["holt", "vale"])
    session = desk.run()
    session.send()
    desk.run()
    assert session.gate_kinds == ["interview", "clarify"]
    assert "a gap" in session.read("research/blocking-of-port-25"), "researched while the gate waits"

    session.send("Yes")
    desk.run()
    assert len(desk.calls("turn")) == 6
    assert len(desk.calls("research")) == len(THREADS) + 1
    assert "Do you travel much? Yes" in desk.calls("turn", round=3)[0].text
    assert '<research name="blocking-of-port-25">' in desk.calls("turn", round=3)[0].text
    assert "## Round 2" in session.read("revised-answers")
    assert "Do you travel much?" in session.read("brief").partition("## What you said later in the debate")[2]
    assert session.outcome["had_research_gap_round"]
    assert session.outcome["had_phase3_clarification"]
    assert session.outcome["open_questions_at_vote"] == ["Is there a backup?", "Who else uses it?"]


def test_only_the_researcher_has_tools_and_round_one_is_blind(desk, deep):
    assert sorted(call.own for call in desk.calls() if call.tools) == sorted(f"Topic: {topic}" for topic in THREADS)
    assert all("Answer 1 of" not in call.text for call in desk.calls("turn", round=1))
    assert all("Answer 1 of vale" in call.text for call in desk.calls("turn", round=2))
    assert all("70" not in call.shared for call in [*desk.calls("turn", round=2), *desk.calls("ballot")]), "no tally"


def test_the_narration_is_short_and_holds_no_raw_output(desk, deep):
    narration = deep.read("status").partition("## The Moderator")[2]
    assert "Round 2 turned on upkeep." in narration
    assert all(len(phase.splitlines()) <= 10 for phase in narration.split("\n\n**"))
    assert "It fails less" not in deep.read("status")
    assert "{" not in narration


def test_each_wave_writes_its_prefix_once_and_reads_it_nine_times(desk, deep):
    for wave in (desk.calls("turn", round=1), desk.calls("turn", round=2), desk.calls("ballot")):
        assert len({call.shared for call in wave}) == 1
        assert sum(call.usage["cache_read_input_tokens"] > 0 for call in wave) == 9
    starts = {re.search(r"starting from (\w+)", call.own)[1] for call in desk.calls("turn", round=2)}
    assert starts == set(TEN)


def test_the_researcher_asks_once_and_plans_again(desk, script):
    script.on("topics", questions_for_user=["Which country are you in?"])
    desk.ask(depth="quick", cast=["holt"])
    session = desk.run()
    session.send()
    desk.run()
    assert not desk.calls("research")
    type_under(session.gate, "Which country", "Norway")
    session.send()
    desk.run()
    assert ["Norway" in call.text for call in desk.calls("topics")] == [False, True]
    assert session.gate_kinds == ["interview", "clarify"]
    assert session.outcome["had_phase1_clarification"]


def test_answers_after_round_one_reach_round_two_without_repeating_it(desk, script):
    script.on("turn", round=1, questions_for_user=["Do you run servers?"])
    desk.ask(cast=["holt", "vale"], web=False)
    session = desk.run()
    session.send()
    desk.run()
    assert session.gate.read_text().count("Do you run servers?") == 1
    session.send("No")
    desk.run()
    assert [len(desk.calls("turn", round=number)) for number in (1, 2, 3)] == [2, 2, 0]
    assert "Do you run servers? No" in desk.calls("turn", round=2)[0].text
    assert session.outcome["had_phase2_clarification"]


def test_hands_off_asks_nothing_and_lists_what_was_assumed(desk, script):
    script.on("turn", round=1, questions_for_user=["Do you run servers?"])
    session = desk.decide(cast=["holt", "vale"], web=False)
    assert (session.state, session.gates) == ("done", [])
    assumed = session.read("brief").partition("## What was assumed")[2]
    assert all(text in assumed for text in ("The mailbox is for one person.", "How soon", "Do you run servers?"))


def test_the_interview_settings_become_the_plan(desk):
    desk.ask()
    session = desk.run()
    untick(session.gate, THREADS[0])
    type_under(session.gate, "searched for", "Prices of mail hosts")
    session.send("Quick")
    run_until(desk, "ballot")
    assert len(desk.calls("turn")) == 3
    assert {call.own for call in desk.calls("research")} == {f"Topic: {THREADS[1]}", "Topic: Prices of mail hosts"}


def test_given_options_and_no_web(desk, script):
    script.on("turn", research_gaps=["Anything"])
    session = desk.decide(options=["Stay", "Go"], web=False, cast=["holt"])
    assert stances(desk.calls("turn")[0]) == ["Stay", "Go", "something else"]
    assert not [call for call in desk.calls() if call.tools or call.task == "topics"]
    assert session.state == "done"


def test_a_paused_search_is_continued(desk, script):
    script.on("research", reply=lambda call, usual: Reply(usual, pauses=1))
    session = desk.decide(**ALONE | {"web": True})
    assert len(desk.calls("research")) == 2 * len(THREADS)
    assert "What the pages say" in session.read("research/outages-at-paid-hosts")


@pytest.mark.parametrize(
    ("sonnet", "opus", "haiku"),
    [
        ("claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5"),
        ("claude-sonnet-4-6", "claude-opus-4-7", "claude-haiku-4-5"),
    ],
)
def test_each_role_runs_on_its_model(desk, sonnet, opus, haiku):
    if "4" in sonnet:
        desk.settings |= {f"{role}_model": sonnet for role in ("moderator", "researcher", "member", "auditor")}
        desk.settings |= {"debate_model": opus, "synthesizer_model": opus, "scribe_model": haiku}
    assert desk.decide(cast=["holt", "vale"], depth="deep").state == "done"
    assert {call.status for call in desk.calls()} == {200}
    assert {
        call.model for call in [*desk.calls("turn", round=2), *desk.calls("first-opinion"), *desk.calls("advice")]
    } == {opus}
    assert {call.model for call in desk.calls("digest")} == {haiku}
    assert sum(call.model == sonnet for call in desk.calls()) == len(desk.calls()) - 5


def test_the_members_folder_is_the_council(desk, script):
    persona = desk.council / "members/holt/persona.md"
    persona.write_text(persona.read_text().replace("model: sonnet", "model: opus\ndebate_model: haiku"))
    desk.write("Council/members/gran/persona", "---\ntype: council-member\nname: Gran\n---\nAsks who will mend it.\n")
    (desk.council / "members/vale/persona.md").unlink()
    script.stances, script.convictions = {"gran": SELF_HOST, "holt": FASTMAIL}, {"gran": 100}
    session = desk.decide(web=False)
    assert session.outcome["participants"] == [*(member for member in TEN if member != "vale"), "gran"]
    assert [call.model for call in desk.calls("turn", member="holt")] == ["claude-opus-5-6", "claude-haiku-5-5"]
    assert SELF_HOST in desk.memory("gran")
