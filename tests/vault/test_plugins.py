"""A note that a plugin has rewritten means what it meant before."""

import pytest

from council_daemon.protocol.gates.gate import Offered
from council_daemon.protocol.records.session import Controls
from council_daemon.vault.session.answers import read_answers
from council_daemon.vault.session.controls import read_steer
from council_daemon.vault.session.records import RecordFolder
from tests.canaries import ALONE, sent
from tests.desk import SEND, save, tick, type_under, wait_for
from tests.plugins import PLUGINS, beside_every_box
from tests.trials import OPENING_CALLS


@pytest.fixture
def interview(desk, played_once):
    return played_once(lambda: [desk.decide(interrupt="needed", **ALONE)])[0]


def test_no_plugin_changes_the_answers_in_a_gate(interview):
    turns = RecordFolder(interview.path)
    turns.refresh()
    [offered] = [record.data for record in turns.records.values() if isinstance(record.data, Offered)]
    type_under(interview.gate, "How soon", "by March")
    tick(interview.gate, "Cost", SEND)
    text = interview.gate.read_text()
    meant = read_answers(offered, text)
    assert (meant.answers["question-1"].text, meant.answers["question-2"].text) == ("by March", "Cost")
    assert {name: read_answers(offered, rewrite(text)) for name, rewrite in PLUGINS.items()} == dict.fromkeys(
        PLUGINS, meant
    )


def test_a_comment_in_a_gate_is_not_sent(desk, interview):
    type_under(interview.gate, "How soon", "CANARY_said %%CANARY_aside%%\n<!--\n- [x] CANARY_box\n-->")
    interview.send()
    desk.run()
    assert sent(desk.calls()) == {"said"}


def test_a_send_box_that_a_comment_hides_is_named(desk, interview):
    interview.send()
    save(interview.gate, interview.gate.read_text().replace("## Done?", "%%\n## Done?"))
    desk.run()
    assert "inside a code block or a comment" in interview.read("status")
    assert len(desk.calls()) == OPENING_CALLS


def test_a_send_box_with_another_mark_is_named(desk, interview):
    tick(interview.gate, SEND, mark="✓")
    desk.run()
    assert "is no tick" in interview.read("status")


def test_a_request_is_not_sent_by_a_box_in_a_comment(desk):
    desk.ask(f"Should I move?\n\n%%\n- [x] {SEND}\n%%", box=" ")
    desk.ask(f"Should I stay?\n\n<!--\n- [x] {SEND}\n-->", name="Other", box=None)
    assert desk.run() is None
    assert "outside any code block or comment" in desk.daemon_note


def test_no_plugin_changes_what_steer_means(desk, interview):
    tick(interview.steer, "Pause", "Cancel", "Call the vote")
    interview.add_fact("The rent's 900\n  - without heating")
    text, heard = interview.read("steer"), ("The rent's 900\n- without heating",)
    for name, rewrite in PLUGINS.items():
        save(interview.steer, rewrite(text))
        read = read_steer(interview.steer, Controls(desk.today), ended=False, heard=heard)
        assert read == Controls(desk.today, pause=True, cancel=True, call_vote=True, facts=heard), name


def test_steer_obeys_a_synced_pause_keeps_comments_back_and_names_what_it_cannot_understand(desk, interview):
    text = interview.read("steer").replace("- [ ] Pause", "- [x] Pause #todoist %%[todoist_id:: 1]%%")
    text = text.replace("- [ ] Cancel", "- [x] Cancel the gym\n- [v] Cancel")
    with desk.watching():
        save(interview.steer, f"{text}- [x] CANARY_said\n%%\n- [x] CANARY_hidden\n%%\n")
        wait_for(lambda: interview.state == "paused")
    assert "Cancel the gym" in interview.read("status")
    assert interview.read("status").count("was not understood") == 2
    tick(interview.steer, "Pause", mark=" ")
    interview.send()
    desk.run()
    assert (interview.state, sent(desk.calls())) == ("done", {"said"})


def test_a_tripwire_that_a_plugin_rewrites_opens_no_second_review(desk, decided):
    session = decided
    session.say("Happened: price")
    desk.run()
    session.send("Not yet")
    desk.run()
    save(session / "outcome.md", beside_every_box("#home 📅 2027-01-04 ✅ [[2026-12-25]]")(session.read("outcome")))
    desk.run()
    assert session.gate_kinds == ["review"]
