"""A note that a plugin has rewritten means what it meant before."""

import pytest

from council_daemon.protocol.gates import Offered
from council_daemon.vault.answers import read_answers
from council_daemon.vault.records import Turns
from tests.canaries import SMALL, sent
from tests.desk import SEND, save, tick, type_under
from tests.plugins import PLUGINS


@pytest.fixture
def interview(desk):
    desk.ask(**SMALL)
    return desk.run()


def test_no_plugin_changes_the_answers_in_a_gate(interview):
    turns = Turns(interview.path)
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
    assert len(desk.calls()) == 1


def test_a_request_is_not_sent_by_a_box_in_a_comment(desk):
    desk.ask(f"Should I move?\n\n%%\n- [x] {SEND}\n%%", box=" ")
    desk.ask(f"Should I stay?\n\n<!--\n- [x] {SEND}\n-->", name="Other", box=None)
    assert desk.run() is None
    assert "outside any code block or comment" in desk.daemon_note
