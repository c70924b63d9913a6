"""Reconsider, follow-ups, and the verdicts that they replace."""

import datetime as dt
from collections import Counter

import pytest

import council_daemon
from tests.canaries import canaries, sent
from tests.council import FASTMAIL, SELF_HOST, task_of
from tests.desk import properties, untick
from tests.fake_openai import FakeOpenAI
from tests.trials import ALONE, SMALL, changes_nothing, run_until

pytestmark = pytest.mark.usefixtures("watched")


def reconsider(desk, session, reason="the price has doubled."):
    """The new session, and the calls that it made."""
    before = len(desk.calls())
    session.say(f"Reconsider: {reason}")
    return desk.run(), desk.calls()[before:]


def follows(session):
    return {"follows": f"[[Council/sessions/{session.id}/outcome]]", "name": "Next"}


def test_reconsider_is_one_round_and_a_ballot_on_all_that_the_session_had(desk, script):
    desk.write("Offer", "CANARY_offer")
    options = {"depth": "standard", "web": True, "interrupt": "needed", "hunch": "CANARY_hunch"}
    first = desk.decide("Should I move my mail? [[Offer]]", **SMALL | options)
    first.send("This week")
    desk.run()
    first.say("What about CANARY_talk?")
    desk.run()
    desk.today += dt.timedelta(3)
    script.stances = dict.fromkeys(("holt", "vaasa"), SELF_HOST)
    second, calls = reconsider(desk, first, "CANARY_reason")

    once = dict.fromkeys(("first-opinion", "brief", "audit", "advice", "check", "synthesis"), 1)
    assert Counter(map(task_of, calls)) == {"turn": 2, "ballot": 2, "memory": 2} | once
    for turn in (call for call in calls if call.task == "turn"):
        assert sent([turn]) == {"offer", "talk", "reason"}
        assert turn.model == desk.calls("turn", round=1)[0].model
        for part in ("This week", "What the pages say", "Answer 1 of holt"):
            assert part in turn.text
    assert (second.state, second.gates, second.outcome["participants"]) == ("done", [], ["holt", "vaasa"])
    assert (
        f"has changed from “{FASTMAIL}” to “{SELF_HOST}”.** The news"
        in second.read("outcome").partition("\n# ")[2].split("\n")[2]
    )
    assert "2026-12-25" in "".join(second.sections("research/").values())
    assert second.id in first.read("replies")
    assert changes_nothing(desk)


def test_everything_leads_to_the_verdict_that_stands(desk, decided, script):
    first = decided
    first.order("Promote")
    desk.run()
    outcome, embed = first.read("outcome"), f"![[Council/sessions/{first.id}/standing]]"
    second, _ = reconsider(desk, first)
    assert f"stands: “{FASTMAIL}”.** The news" in second.read("outcome")
    assert "Reconsidered, and it stands" in first.read("standing")

    script.stances = dict.fromkeys(("holt", "vaasa"), SELF_HOST)
    third, _ = reconsider(desk, second, "it doubled again.")
    for earlier in (first, second):
        assert earlier.status["superseded_by"] == f"[[Council/sessions/{third.id}/outcome]]"
        assert f"Superseded. Go by [[Council/sessions/{third.id}/outcome|" in earlier.read("standing")
    assert first.read("outcome") == outcome
    assert embed in outcome
    assert embed in desk.vault.decision(first.id).read_text()
    listed = {row.id: row.superseded_by for row in council_daemon.list_sessions(desk.root)}
    assert listed == {first.id: third.id, second.id: third.id, third.id: None}

    assert reconsider(desk, first, "once more.")[1] == []
    assert "that session's talk" in first.read("replies")

    desk.today += dt.timedelta(100)
    desk.run()
    assert [each.status["review_due"] for each in (first, second, third)] == [False, False, True]


@pytest.mark.parametrize("replaces", [False, True])
def test_a_follow_up_replaces_the_verdict_only_if_it_decides_the_same_matter(desk, decided, script, replaces):
    first = decided
    script.on("synthesis", replaces_earlier=replaces)
    desk.decide("How do I move the old folders?", **ALONE, **follows(first))
    assert ("superseded_by" in first.status, "review_on" in first.status) == (replaces, not replaces)


def test_a_reconsidered_estimate_opens_with_both_figures(desk, script):
    script.on("brief", unit="$")
    script.on("turn", figure=390_000)
    first = desk.decide("How much should I offer?", shape="estimate", **ALONE)
    script.on("turn", figure=350_000)
    second, _ = reconsider(desk, first, "the roof leaks.")
    assert "has changed from $390,000 to $350,000.**" in second.read("outcome").replace("\\", "")


def test_reconsider_convenes_the_council_on_an_instant_answer_with_the_talk_so_far(desk):
    first = desk.decide(**ALONE | {"depth": "instant"})
    first.say("I have CANARY_talk.")
    desk.run()
    second, calls = reconsider(desk, first, "CANARY_reason")
    assert sent([call for call in calls if call.task == "turn"]) == {"talk", "reason"}
    assert second.outcome["winner"] and second.id in first.status["superseded_by"]


def test_an_earlier_decision_is_told_in_a_line_and_read_whole_only_if_ticked(desk, decided):
    decided.say("And CANARY_talk?")
    desk.run()
    before = len(desk.calls())
    later = desk.decide("Should I leave Fastmail for other email?", name="Next", **SMALL | {"interrupt": "needed"})
    assert "Move to Fastmail on your own domain." in desk.calls("interview")[-1].text
    assert "decided on" in later.gate.read_text().partition("Also read?")[2] and sent(desk.calls()[before:]) == set()
    later.send("decided on")
    run_until(desk, "turn")
    assert sent(desk.calls("turn")[-1:]) == {"talk"}


def test_what_is_carried_over_is_checked_again(desk):
    for name in ("Kept", "Marked", "Work/Hidden", "Unticked"):
        desk.write(name, f"CANARY_{name.rpartition('/')[2].lower()}")
    first = desk.decide("Should I? [[Kept]] [[Marked]] [[Hidden]] [[Unticked]]", **ALONE)
    desk.write("Marked", "---\ncouncil: never\n---\nCANARY_marked")
    desk.settings["exclude"] = "Work"

    second, calls = reconsider(desk, first)
    assert sent(calls) == {"kept", "unticked"}
    assert "council: never" in second.read("outcome")

    before = len(desk.calls())
    third = desk.decide("And after that?", **ALONE | {"interrupt": "needed"}, **follows(first))
    assert sent(desk.calls()[before:]) == set()
    assert "Hidden" not in third.gate.read_text()
    untick(third.gate, "Unticked")
    third.send()
    desk.run()
    assert sent(desk.calls()[before:]) == {"kept"}


def test_a_private_talk_stays_private(desk, caplog):
    caplog.set_level("INFO")
    first = desk.decide("Should I tell them of CANARY_question?", **ALONE | {"web": True}, private=True)
    first.say("And CANARY_talk?")
    second, calls = reconsider(desk, first, "CANARY_reason")

    assert not any(call.tools or call.task == "memory" for call in calls)
    notes = [path for path in desk.council.rglob("*.md") if path.read_text().startswith("---")]
    outside = [path.read_text() for path in notes if not path.is_relative_to(desk.vault.sessions)]
    assert canaries(str([caplog.text, outside, second.id, [properties(path) for path in notes]])) == set()

    before = len(desk.calls())
    desk.decide(f"What of [[{first.id}/talk]] and [[{first.id}/replies]]?", name="Next", **ALONE)
    assert sent(desk.calls()[before:]) == set()


def test_a_local_talk_stays_local(desk, script):
    with FakeOpenAI(script) as server:
        desk.settings |= {"local_url": server.url, "local_model": "mine"}
        first = desk.decide("Should I tell them? CANARY_question", **ALONE, provider="local")
        first.say("@holt and CANARY_talk?")
        reconsider(desk, first, "CANARY_reason")
        assert (desk.calls(), sent(server.calls)) == ([], {"question", "talk", "reason"})

        hosted = desk.decide("Should I move to Oslo?", name="Next", **ALONE)
        hosted.say(f"@holt what of [[{first.id}/talk]] and [[{first.id}/replies]]?")
        desk.run()
    assert (len(desk.calls("reply")), sent(desk.calls())) == (1, set())
    assert "belongs to a local session" in hosted.read("replies")
