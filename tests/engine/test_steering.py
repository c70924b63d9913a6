"""The debate that a user can watch, steer and keep."""

import re
import threading

import pytest

from council_daemon.obsidian import markdown, notes
from tests.council import FASTMAIL, SELF_HOST, stances
from tests.desk import properties, save, tick, type_under, untick, wait_for
from tests.fake_api import Reply
from tests.trials import SMALL, run_until

TWO = ["holt", "vaasa"]
THREE = ["holt", "vale", "vaasa"]
FOLDS = [
    "Decision card",
    "Minority view & revisit conditions",
    "Open risks",
    "Winner",
    "Position timeline",
    "Vote tally",
    "Sources and cost",
    "Appendix",
]


def sections(text):
    """Its headings, and then the titles of its folds."""
    titles = [heading.text for heading in markdown.outline(notes.split(text)[1]).headings if heading.level == 2]
    return titles + [
        title.partition(" — ")[0] for title in re.findall(r"^> \[!(?:quote|abstract)\]- (.*)", text, re.MULTILINE)
    ]


def top(session):
    return session.read("outcome").partition("]- ")[0]


def past_interview(desk, **options):
    desk.ask(**{"cast": THREE, "web": False, **options})
    session = desk.run()
    session.send()
    desk.run()
    return session


@pytest.fixture
def interviewed(desk, played_once):
    """A small session that waits at its interview."""
    return played_once(lambda: [desk.decide(**SMALL | {"interrupt": "needed"})])[0]


@pytest.fixture
def agreed(desk, played_once):
    """A session at the interlude after a round 1 in which all agreed."""
    return played_once(lambda: [past_interview(desk, interrupt="always")])[0]


@pytest.fixture
def divided(desk, script, played_once):
    """The same, but Holt dissented, so that a round 2 is due."""
    script.stances = {"holt": {1: SELF_HOST, 2: FASTMAIL}}
    return played_once(lambda: [past_interview(desk, interrupt="always")])[0]


def rounds(desk):
    return max(number for number in range(1, 6) if desk.calls("turn", round=number))


class TestDepth:
    def test_each_depth_shows_its_cost_and_time_and_the_reason(self, desk):
        desk.ask()
        gate = desk.run().gate.read_text()
        rows = re.findall(r"- \[(.)\] \W*(Quick|Standard|Deep).*\$([\d.]+).* minute", gate)
        assert [(mark, name) for mark, name, _ in rows] == [(" ", "Quick"), ("x", "Standard"), (" ", "Deep")]
        assert 0 < float(rows[0][2]) < float(rows[1][2]) < float(rows[2][2])
        assert "you can switch back" in gate

    def test_irreversible_ticks_deep_and_warns_if_overruled(self, desk, script):
        script.on("interview", irreversible=True, depth_reason="A sold house stays sold.")
        desk.ask(cast=TWO, web=False)
        session = desk.run()
        assert re.search(r"- \[x\] \W*Deep", session.gate.read_text())
        assert "A sold house stays sold." in session.gate.read_text()
        session.send("Quick")
        desk.run()
        assert "hard to undo" in session.read("outcome")

    @pytest.mark.parametrize(
        ("options", "expected"), [({}, "deep"), ({"depth": "quick"}, "quick"), ({"budget": 0.4}, "standard")]
    )
    def test_hands_off_it_raises_the_depth_unless_named_or_too_dear(self, desk, script, options, expected):
        script.on("interview", irreversible=True)
        desk.ask(cast=THREE, web=False, interrupt="never", **options)
        session = run_until(desk, "brief")
        planned = re.search(r'"depth": "(\w+)"', session.read("turns/plan"))[1]
        assert planned == expected


class TestExperts:
    def test_experts_take_the_same_turns_and_can_become_residents(self, desk):
        session = desk.decide(cast="experts", web=False)
        assert session.outcome["participants"] == ["marlowe", "lindqvist", "nwosu", "petrov"]
        assert "Count the failures." in desk.calls("turn", member="nwosu", round=1)[0].own
        assert not desk.calls("memory")

        persona = re.search(r"`{3,}\w*\n(---.*?)\n`{3,}", session.read("experts/nwosu"), re.DOTALL)[1]
        save(desk.council / "members/nwosu/persona.md", persona)
        later = desk.decide("Which laptop?", name="Laptop", cast=["nwosu", "holt"], depth="quick", web=False)
        assert later.outcome["participants"] == ["holt", "nwosu"]
        assert later.id in desk.memory("nwosu")

    def test_a_list_mixes_them_with_residents(self, desk):
        session = desk.decide(cast=["Holt", "EXPERTS"], depth="quick", web=False)
        assert session.outcome["participants"] == ["holt", "marlowe", "lindqvist"]

    def test_an_expert_cannot_take_a_residents_name_or_leave_the_folder(self, desk, script):
        names = ["Magnus Holt", "../../Con", "山田"]
        script.on("experts", reply=lambda _, usual: {"experts": [usual["experts"][0] | {"name": n} for n in names]})
        session = desk.decide(cast="experts", depth="quick", web=False)
        assert session.outcome["participants"] == ["holt-2", "expert-con", "tian"]


class TestConvergence:
    def test_it_is_the_leading_stances_share_of_conviction(self, desk, script):
        script.stances, script.convictions = {"holt": SELF_HOST}, {"holt": 90, "vale": 50, "vaasa": 60}
        desk.ask(**SMALL | {"cast": THREE})
        assert run_until(desk, "ballot").status["convergence"] == 55

    def test_it_is_undefined_without_conviction(self, desk, script):
        script.on("turn", conviction=0)
        session = desk.decide(cast=TWO, web=False)
        assert (session.state, session.status.get("convergence")) == ("done", None)

    def test_agreeing_twice_brings_the_vote_forward(self, desk):
        desk.ask(**SMALL | {"depth": "deep"})
        run_until(desk, "ballot")
        assert rounds(desk) == 2

    def test_new_research_keeps_an_agreed_council_sitting(self, desk, script):
        script.on("turn", round=2, research_gaps=["Port 25"])
        desk.ask(cast=TWO, depth="deep", interrupt="never")
        run_until(desk, "ballot")
        assert rounds(desk) == 3

    @pytest.mark.parametrize(("ticks", "expected"), [((), 2), (("follow-up round",), 3)])
    def test_a_deadlock_offers_the_follow_up_or_a_split_verdict(self, desk, script, played_once, ticks, expected):
        script.stances, script.convictions = {"holt": SELF_HOST}, {"holt": 100, "vale": 55, "vaasa": 55}
        (session,) = played_once(lambda: [past_interview(desk)])
        assert session.gate_kinds == ["interview", "deadlock"]
        session.send(*ticks)
        desk.run()
        assert (rounds(desk), session.state, session.outcome["split"]) == (expected, "done", True)
        assert "The council was split" in top(session)

    def test_something_else_becomes_an_option(self, desk, script):
        script.stances = {member: {1: "something else", 2: "Use a relay"} for member in ("holt", "vale")}
        session = desk.decide(cast=THREE, web=False)
        assert "Use a relay" in stances(desk.calls("turn", round=2)[0])
        assert "Use a relay" in session.read("brief")

    def test_a_change_of_stance_must_name_what_moved_it(self, desk, script):
        script.stances = {"holt": {1: SELF_HOST, 2: FASTMAIL}}
        script.on("turn", member="holt", round=2, times=1, what_changed="")
        session = desk.decide(cast=TWO, web=False)
        assert "name the argument or fact" in desk.calls("turn", member="holt", round=2)[1].own
        assert "round-2/holt.failed-1" in session.steps
        assert session.state == "done"

    def test_the_case_of_a_stance_or_vote_does_not_matter(self, desk, script):
        script.on("turn", stance="USE FASTMAIL")
        script.on("ballot", vote="Holt")
        session = desk.decide(**SMALL)
        assert (session.outcome["winner"], session.status["convergence"]) == ("holt", 100)


class TestInterludes:
    def test_no_tick_means_go_on_and_deep_stops_between_all_rounds(self, desk, script):
        script.stances, script.convictions = {"holt": SELF_HOST}, {"holt": 40}
        session = past_interview(desk, cast=TWO, interrupt="always", depth="deep")
        for _ in range(2):
            session.send()
            desk.run()
        assert (session.gate_kinds, session.state) == (["interview", "interlude", "interlude"], "done")

    def test_the_cards_combine_and_each_changes_the_next_round(self, desk, script, agreed):
        script.stances = {"vale": {1: FASTMAIL, 2: SELF_HOST}}
        script.votes = dict.fromkeys([*THREE, "card"], "vale")
        session = agreed
        type_under(session.gate, "Add a fact", "My ISP blocks port 25")
        tick(session.gate, "Holt", under="Cross-examine")
        type_under(session.gate, "Cross-examine", "What does leaving cost?")
        tick(session.gate, "Vale", under="argue the other side")
        type_under(session.gate, "wildcard", "a postmaster")
        session.send("Add an expert")
        desk.run()

        prompts = {member: desk.calls("turn", member=member, round=2)[0] for member in [*THREE, "card"]}
        assert all("My ISP blocks port 25" in call.shared for call in prompts.values())
        assert [m for m, call in prompts.items() if "What does leaving cost?" in call.text] == ["holt"]
        assert "a postmaster" in desk.calls("experts")[0].text
        shown = ("port 25", "What does leaving cost?", "holt answers the user.", "vale argues the other", "Willa Card")
        assert all(words in session.read("revised-answers") for words in shown)
        assert session.outcome["votes"] == {"vale": 4}, "the wildcard votes"
        assert f"Answer 1 of vale: {FASTMAIL}" in session.read("outcome"), "a steelman is only an exercise"
        assert session.status["convergence"] == 100

    def test_calling_the_vote(self, desk, divided):
        divided.send("Vote now")
        desk.run()
        assert (rounds(desk), divided.state) == (1, "done")

    @pytest.mark.parametrize(("typed", "asked"), [("Magnus, why?", ["holt"]), ("Zebedee, why?", [])])
    def test_a_directive_goes_to_whom_it_names_or_says_that_they_are_not_seated(self, desk, divided, typed, asked):
        session = divided
        type_under(session.gate, "Cross-examine", typed)
        session.send()
        desk.run()
        assert [m for m in THREE if typed in desk.calls("turn", member=m, round=2)[0].own] == asked
        assert (typed in session.read("status"), session.state) == (not asked, "done")

    @pytest.mark.parametrize(("times", "noted"), [(2, False), (3, True)])
    def test_a_member_that_repeats_itself_gets_one_fresh_start(self, desk, script, times, noted):
        script.on("turn", member="holt", times=times, answer="The same words.")
        session = desk.decide(cast=TWO, depth="deep", web=False)
        assert ["fresh start" in call.own for call in desk.calls("turn", member="holt", round=2)] == [False, True]
        assert ("fresh start" in session.read("outcome")) == noted

    def test_so_does_one_that_ignores_a_directive(self, desk, script, agreed):
        script.on("turn", member="holt", round=2, times=1, cross_examination="")
        agreed.send("Holt")
        desk.run()
        assert "holt answers the user." in agreed.read("revised-answers")


class TestSteering:
    def test_pause_holds_while_ticked(self, desk, interviewed):
        session = interviewed
        tick(session.steer, "Pause")
        session.send()
        desk.run()
        assert (session.state, len(desk.calls())) == ("paused", 2)
        untick(session.steer, "Pause")
        assert desk.run().state == "done"

    def test_cancel_is_final(self, desk, interviewed):
        session = interviewed
        still_open = session.gate.read_text()
        tick(session.steer, "Cancel")
        desk.run()
        untick(session.steer, "Cancel")
        save(session.gate, still_open)
        session.send()
        desk.run()
        assert (session.state, len(desk.calls()), session.status.get("waiting_on")) == ("cancelled", 2, None)

    def test_call_the_vote_acts_as_soon_as_one_round_is_complete(self, desk):
        desk.ask(cast=TWO, depth="deep", web=False)
        session = desk.run()
        tick(session.steer, "Call the vote")
        session.send()
        desk.run()
        assert (rounds(desk), session.state) == (1, "done")

    def test_a_fact_joins_the_brief_once_ticked_and_a_late_one_is_reported(self, desk, interviewed):
        session = interviewed
        save(session.steer, session.read("steer") + "- [ ] Not sure of this\n- [X] Pause: my job\n  ends in May\n")
        session.send()
        desk.run()
        assert "Pause: my job\nends in May" in desk.calls("turn")[0].text
        assert "ends in May" in session.read("brief")
        assert not [call for call in desk.calls() if "Not sure of this" in call.text]

        session.add_fact("I have bought a server")
        desk.run()
        assert "I have bought a server" in session.read("status")
        assert "I have bought a server" not in session.read("brief")

    def test_ask_again_starts_one_session_from_the_request_as_it_now_reads(self, desk, decided):
        first = decided
        desk.ask("Should I use Proton instead?", interrupt="never")
        first.order("Ask again")
        second = desk.run()
        desk.run()
        assert len(desk.sessions) == 2
        assert (second.status["problem"], second.gate_kinds) == ("Should I use Proton instead?", ["interview"])

    def test_promotion_files_a_short_note_that_leads_to_the_outcome(self, desk, decided):
        session = decided
        assert session.id in desk.daemon_note
        session.order("Promote")
        desk.run()
        decision = desk.council / f"decisions/decision-{session.id}.md"
        assert session.status["verdict"] in decision.read_text()
        assert f"{session.id}/outcome" in decision.read_text()
        assert sections(decision.read_text()) == []
        assert properties(decision)["type"] == "council-decision"
        assert session.id not in desk.daemon_note
        decision.unlink()
        desk.run()
        assert not decision.exists(), "it is the user's to delete"

    def test_the_sweep_promotes_on_the_next_day_if_told_to(self, desk, decided):
        desk.settings["auto_promote"] = True
        session = desk.run()
        assert not session.status["promoted"]
        desk.today = desk.today.replace(day=26)
        desk.run()
        assert (desk.council / f"decisions/decision-{session.id}.md").exists()


def test_the_board_shows_who_is_thinking_and_a_vote_called_mid_round_keeps_what_was_paid_for(desk, script):
    release = threading.Event()
    script.stances = {"holt": {1: SELF_HOST, 2: FASTMAIL}, "vale": SELF_HOST}
    script.on("turn", member="vale", round=2, reply=lambda call, usual: release.wait(60) and usual)
    desk.api.first_byte = 0
    with desk.watching():
        desk.ask(cast=THREE, depth="deep", interrupt="never", web=False)
        session = wait_for(lambda: "holt in round 2" in desk.sessions[0].read("status") and desk.sessions[0])
        board = session.read("status")
        assert (session.state, session.status["phase"]) == ("running", "round-2")
        assert re.search(r"Vale.*thinking|thinking.*Vale", board)
        assert "███████░░░" in board
        assert "→" in board
        tick(session.steer, "Call the vote")
        session.add_fact("A marker")
        wait_for(lambda: "facts-1" in session.steps)
        release.set()
        wait_for(lambda: session.state == "done")
    assert rounds(desk) == 2
    assert "Answer 2 of vale" in desk.calls("ballot")[0].text


def test_without_the_card_the_outcome_lacks_only_its_sections(desk, script, voted):
    script.on("synthesis", reply=Reply("{", stop_reason="max_tokens"))
    session = desk.run()
    assert sections(session.read("outcome")) == ["How sure the council is", *FOLDS]
    assert "The decision card failed" in session.read("outcome")
    assert session.state == "done"


def test_a_failed_memory_call_is_noted_and_the_journal_still_gets_its_entry(desk, script, voted):
    script.on("memory", member="holt", reply=Reply(stop_reason="refusal"))
    session = desk.run()
    assert (session.state, session.gates) == ("done", [])
    assert "Holt's memory" in session.read("status")
    assert session.id in desk.memory("holt")


@pytest.mark.parametrize(
    ("question", "options", "answer"),
    [
        ("İzmir'e taşınmalı mıyız?", ["Taşınırız", "Kalırız"], "Kazancınız az, zamanınız uzun."),
        ("大阪に引っ越すべきですか？", ["引っ越す", "残る"], "家賃が安いので、引っ越すべきです。"),
        ("هل يجب أن أنتقل إلى عمّان؟", ["انتقل", "ابقَ"], "الإيجار أقل، فانتقل الآن."),
    ],
)
def test_no_language_or_markup_cuts_or_forges_a_section(desk, script, question, options, answer):
    tricky = f"{answer}\n\n```\n## Open risks\n```\n\n{answer[::-1]}\n\n## Verdict"
    script.on("interview", questions=[{"text": question, "choices": options}])
    script.on("turn", answer=tricky, headline=answer)
    script.on("advice", reply=tricky)
    script.on("synthesis", why=tricky, minority_view=tricky)
    desk.ask(question, options=options, cast=["vaasa"], depth="quick", web=False, language="en")
    session = desk.run()
    session.send(options[1])
    desk.run()
    assert re.fullmatch(r"2026-12-25_[\w-]+", session.id)
    assert f"The user: {options[1]}" in desk.calls("turn")[0].text
    assert session.outcome["problem"] == question
    assert sections(session.read("outcome")) == ["What the council changed", *FOLDS]
    assert session.read("outcome").count(answer[::-1]) == 4


class TestBadInput:
    @pytest.mark.parametrize(
        ("options", "remedy"), [({"cast": ["holt", "vassa"]}, "Did you mean vaasa?"), ({"options": ["Stay"]}, "List 2")]
    )
    def test_a_bad_request_is_named_and_the_others_go_on(self, desk, options, remedy):
        desk.ask("Should I move?", name="Bad", **options)
        assert desk.decide(depth="instant").state == "done"
        assert len(desk.sessions) == 1
        assert remedy in desk.daemon_note.partition("[[Bad")[2]

    def test_a_broken_persona_is_named_and_the_rest_sit(self, desk):
        desk.write("Council/members/holt/persona", "---\nname: a: b: c\n---\nText\n")
        session = desk.decide(depth="quick", web=False)
        assert len(session.outcome["participants"]) == 3
        assert "members/holt/persona" in desk.daemon_note
        assert "members/holt/persona" in session.read("outcome")

    def test_a_council_of_one_works(self, desk):
        assert desk.decide(cast="holt", web=False).outcome["votes"] == {"holt": 1}

    def test_a_council_of_thirty_is_refused_with_the_fix(self, desk):
        for number in range(20):
            desk.write(f"Council/members/extra{number}/persona", "---\ntype: council-member\n---\nThinks.\n")
        assert desk.decide() is None
        assert "30 members, and the most is 20" in desk.daemon_note
