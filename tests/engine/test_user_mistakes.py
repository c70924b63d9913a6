"""Slips in requests, gates and steer.md. Nothing is sent that was not meant, and no word is lost unseen."""

import os
import re
import time

import pytest

from tests.canaries import SMALL, sent
from tests.council import THREADS
from tests.desk import QUESTION, SEND, save, tick, type_under, untick
from tests.trials import ALONE, OPENING_CALLS, run_until

pytestmark = pytest.mark.usefixtures("watched")


HEADER = "---\ntype: council-request\n---\n"
DEBATE = {"cast": ["holt", "vaasa", "vale"], "web": False}


def interviewed(desk, **options):
    desk.ask(**SMALL | options)
    return desk.run()


@pytest.fixture
def session(desk, played_once):
    """It waits at its interview."""
    return played_once(lambda: [interviewed(desk)])[0]


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    save(path, text.replace(old, new, 1))


class TestRequests:
    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            (f"{HEADER}Go?\n\n- [ ] Send to council", "other words"),
            (f"{HEADER}Go?\n\n- [ ] Send to the coucil", "other words"),
            (f"{HEADER}Go?\n\n- [ ] send", "other words"),
            (f"{HEADER}Go?\n\n- [/] {SEND}", 'marked "/", which is no tick'),
            (f"Go?\n\n- [X] {SEND}", "not marked as a request"),
            (f"{HEADER}\n- [x] {SEND}\n\nShould I go?", "below the Send box"),
            (f"{HEADER}\n- [x] {SEND} Should I go?", "beside or below"),
            (f"{HEADER}Is 5%% enough?\n\n- [x] {SEND}", "never closed"),
            (f"Go?\n{HEADER}\n- [x] {SEND}", "not marked as a request"),
            (f"---\ntype: council request\n---\nGo?\n\n- [x] {SEND}", "not marked as a request"),
        ],
    )
    def test_an_unclear_one_is_named_and_not_sent(self, desk, text, cause):
        desk.write("Job", text)
        desk.run()
        assert cause in desk.daemon_note
        assert not desk.calls()

    def test_an_odd_mark_that_is_made_a_tick_sends_it(self, desk):
        request = desk.ask(box="-", **SMALL)
        assert desk.run() is None
        tick(request, SEND)
        assert desk.run().gate_kinds == ["interview"]
        assert "no tick" not in desk.daemon_note

    def test_an_apostrophe_leaves_no_trace_in_the_folders_name(self, desk):
        desk.ask("What's wrong with Dad’s plan?", **SMALL)
        assert desk.run().id == "2026-12-25_whats-wrong-with-dads-plan"

    def test_a_note_that_only_quotes_a_request_is_left_alone(self, desk):
        desk.write("How to ask", f"```\n{HEADER}Go?\n\n- [x] {SEND}\n```\n")
        desk.run()
        assert "How to ask" not in desk.daemon_note

    @pytest.mark.parametrize("code", ["`LIKE '%%'`", "\n```sql\nLIKE '%%'\n```\n"])
    def test_code_opens_no_comment(self, desk, code):
        desk.ask(f"We use {code} Should we move to CANARY_new? %% CANARY_aside %%")
        desk.run()
        assert sent(desk.calls()) == {"new"}

    def test_a_draft_that_lost_its_box_stays_a_draft_under_a_new_name(self, desk):
        for box in (" ", None):
            draft = desk.ask(box=box)
            desk.run()
        draft.rename(draft.with_name("Later.md"))
        desk.run()
        assert not desk.calls()

    def test_ask_again_does_not_send_another_draft_of_the_same_name(self, desk, decided):
        desk.ask("Half a thought on CANARY_draft", box=" ")
        decided.order("Ask again")
        desk.run()
        assert not sent(desk.calls())
        assert "as a draft" in decided.read("status")

    @pytest.mark.parametrize("wish", [{"private": True}, {"private": "maybe"}, {"web": "No"}, {"provider": "local"}])
    def test_privacy_added_after_the_start_holds_the_session(self, desk, session, wish):
        desk.ask(**SMALL | wish)
        session.send()
        desk.run()
        assert (session.state, len(desk.calls())) == ("paused", OPENING_CALLS)
        assert f"{next(iter(wish))} property was set after" in session.read("status")

        desk.ask(**SMALL)
        run_until(desk, "brief")
        assert "property was set after" not in session.read("status")

    def test_so_does_privacy_in_a_request_that_no_longer_reads_as_one(self, desk, session):
        desk.ask(f"{QUESTION}\n\n- [x] {SEND}", **SMALL, private=True)
        session.send()
        desk.run()
        assert "two Send boxes" in desk.daemon_note
        assert (session.state, len(desk.calls())) == ("paused", OPENING_CALLS)

    def test_a_held_session_can_be_swapped_for_a_private_one(self, desk, session):
        first = session
        desk.ask(**SMALL, private=True)
        first.send()
        tick(first.steer, "Cancel", "Ask again")
        second = desk.run()
        assert (first.state, second.status["problem"]) == ("cancelled", "Private question")
        assert not desk.calls("brief")

    def test_the_board_says_that_it_has_the_old_question(self, desk, session):
        desk.ask("Should I use Proton?", **SMALL)
        desk.run()
        assert "question has changed" in session.read("status")

    def test_the_notice_of_a_changed_question_ends_after_a_week(self, desk, decided):
        request = desk.ask(f"{QUESTION} [[Renamed]]")
        desk.run()
        assert "has changed" in desk.daemon_note
        os.utime(request, (0, time.time() - 8 * 86400))
        desk.run()
        assert "has changed" not in desk.daemon_note

    def test_follows_refuses_a_link_that_fits_several_sessions(self, desk, decided):
        second = desk.decide("Which plan?", name="Second", follows="[[outcome]]", **ALONE)
        assert "the earlier session" in second.read("outcome")
        desk.decide("Which domain?", name="Third", follows="[[outcome]]", **SMALL)
        assert len(desk.sessions) == 2
        assert "fits several sessions" in desk.daemon_note


class TestGates:
    @pytest.mark.parametrize("choices", [["5 years", "> 5 years"], ["+10%", "-10%"], ["2*3", "23"], ["us", "US"]])
    def test_choices_that_read_alike_are_told_apart(self, desk, script, choices):
        script.on("interview", questions=[{"text": "How much?", "choices": choices}])
        session = interviewed(desk)
        save(session.gate, re.sub(r"(- \[ \] .*\n- \[) ", r"\1x", session.gate.read_text(), count=1))
        session.send()
        run_until(desk, "brief")
        assert f"The user: {choices[1]}\n" in desk.calls("brief")[0].text

    @pytest.mark.parametrize("line", ["", f"- [x ] {SEND}"])
    def test_one_without_a_send_box_says_so(self, desk, session, line):
        edit(session.gate, f"- [ ] {SEND}", line)
        desk.run()
        assert "has no Send box" in session.read("status")

    def test_words_added_after_send_are_reported_as_unread(self, desk, session):
        session.send()
        still_open = session.gate.read_text()
        desk.run()
        assert "Not heard" not in session.read("status")
        save(session.gate, still_open)
        type_under(session.gate, "How soon", "I forgot to say")
        desk.run()
        assert "after the council had gone on" in session.read("status")

    def test_answers_that_come_with_call_the_vote_reach_the_ballot(self, desk, script):
        script.on("turn", member="holt", round=1, questions_for_user=["How big is the inbox?"])
        desk.ask(**DEBATE)
        session = desk.run()
        session.send()
        desk.run()
        type_under(session.gate, "How big", "CANARY_huge")
        session.send()
        tick(session.steer, "Call the vote")
        run_until(desk, "ballot", 3)
        assert sent(desk.calls("ballot")) == {"huge"}
        assert not desk.calls("turn", round=2)

    def test_a_plea_for_no_search_is_not_searched_for(self, desk, script):
        script.on("topics", topics=[])
        script.on("turn", research_gaps=["The employer"])
        session = interviewed(desk, depth="standard", cast=["holt"])
        untick(session.gate, *THREADS)
        type_under(session.gate, "searched for", "None. Do not look up my employer.")
        session.send()
        desk.run()
        assert (session.state, desk.calls("research")) == ("done", [])

    def test_a_reason_given_at_a_tie_reaches_the_report(self, desk, script):
        script.stances, script.votes = {"holt": "Self-host"}, {"holt": "holt"}
        session = desk.decide(**SMALL | {"web": False})
        edit(session.gate, "## Done?", "Because of CANARY_reason.\n\n## Done?")
        session.send("Holt")
        desk.run()
        assert sent(desk.calls("advice")) == {"reason"}
        assert "**Your reason in the tie:** Because of" in session.read("outcome")

    def test_the_smaller_raise_is_enough_to_finish(self, desk):
        session = desk.decide(budget=0.5)
        session.send("Raise")
        desk.run()
        assert (session.state, session.gate_kinds) == ("done", ["budget"])

    def test_call_the_vote_gets_past_a_budget_gate(self, desk):
        session = desk.decide(**DEBATE, depth="deep", budget=0.32)
        assert "Vote now" in session.gate.read_text()
        tick(session.steer, "Call the vote")
        desk.run()
        assert session.state == "done"


class TestSteer:
    def test_a_fact_can_be_typed_straight_after_the_empty_box(self, desk, session):
        save(session.steer, session.read("steer").removesuffix("\n") + "CANARY_fact\n")
        tick(session.steer, "CANARY")
        session.send()
        run_until(desk, "turn")
        assert sent(desk.calls("turn")) == {"fact"}

    @pytest.mark.parametrize("lose", [lambda note: note.unlink(), lambda note: note.write_text("")])
    def test_losing_it_lifts_no_pause(self, desk, session, lose):
        tick(session.steer, "Pause")
        session.send()
        desk.run()
        lose(session.steer)
        desk.run()
        desk.run()
        assert (session.state, len(desk.calls())) == ("paused", OPENING_CALLS)
        assert "[x] Pause" in session.read("steer") or "lost its boxes" in session.read("status")

    def test_one_that_was_emptied_and_then_deleted_comes_back_unticked(self, desk, session):
        save(session.steer, "")
        assert desk.run().state == "paused"
        session.steer.unlink()
        assert desk.run().state == "waiting"
        assert "[ ] Pause" in session.read("steer")

    def test_a_status_that_says_paused_pauses_nothing(self, desk, session):
        save(session / "status.md", session.read("status").replace("waiting", "paused"))
        session.steer.unlink()
        session.send()
        assert run_until(desk, "brief").state != "paused"

    def test_the_board_acknowledges_what_cannot_act_yet(self, desk, session):
        tick(session.steer, "Call the vote", "Promote")
        save(session.steer, f"{session.read('steer')}- [ ] I forgot to tick this\n")
        desk.run()
        for words in ("as soon as round 1 is complete", "will be promoted", "no ticked box"):
            assert words in session.read("status")
