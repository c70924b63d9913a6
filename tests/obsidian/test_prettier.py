"""The real Prettier runs over the whole vault at every stage of a session, and nothing means anything else for it."""

import re

import pytest

from council_daemon.obsidian.markdown.wording import wording
from council_daemon.protocol.gates.gate import Answered
from council_daemon.vault.session.records import RecordFolder
from tests.canaries import SMALL
from tests.desk import SEND, save, tick, type_under
from tests.obsidian import judges

pytestmark = pytest.mark.obsidian

LONG = "which is a thing that takes a *good* many words to say, and so has to be wrapped over several lines by Prettier"
QUESTION = f"""Should I move my mail, {LONG}? See [[Costs]].

* 2 * 3 hours of snake_case
* __my__ "own" domain

|a|b|
|-|:-:|
|1|2|

```json
{{"a":1,"b":[2,3]}}
```"""


def read_back(session):
    """By the daemon's own reader, since a formatter lays the packed records out anew."""
    folder = RecordFolder(session.path)
    folder.refresh()
    assert not folder.damage
    return folder.records.keys()


@pytest.mark.parametrize("wrap", ["preserve", "always", "never"])
def test_a_whole_session(desk, script, wrap):
    def run_formatted():
        judges.prettier(desk.root, wrap)
        desk.run()

    choices = [f"Soon, {LONG}", "< 5% & 100%% of $5 or $6", "日本語のとても長い文章です。" * 5]
    script.on("interview", questions=[{"text": f"When, {LONG}?", "choices": choices}], threads=[f"Prices, {LONG}"])
    script.on("synthesis", revisit_conditions=[f"The price rises, {LONG}"])
    desk.write("Costs", "Five dollars.")
    desk.ask(QUESTION, cast=SMALL["cast"])
    session = desk.run()
    session.add_fact(f"I have two domains, {LONG}")
    desk.run()
    type_under(session.gate, "When, which", f"By March, {LONG}")
    type_under(session.gate, "What may be searched", f"Outages, {LONG}")
    save(session.gate, re.sub(r"(- \[ \] Deep.*\n)", r"\1keep it short\n", session.gate.read_text()) + "PS: thanks\n")
    tick(session.gate, "Soon", "5%", "日本語", "Quick", SEND)
    run_formatted()

    turns = RecordFolder(session.path)
    turns.refresh()
    [answered] = [record.data for record in turns.records.values() if isinstance(record.data, Answered)]
    typed = {key: wording(answer.own_words) for key, answer in answered.answers.items() if answer.own_words}
    said = {"question-1": f"By March, {LONG}", "threads": f"Outages, {LONG}", "depth": "keep it short"}
    assert typed == {key: wording(words) for key, words in said.items()}
    assert (answered.answers["question-1"].ticked, answered.remarks) == (tuple(choices), "PS: thanks")
    assert len(answered.answers["threads"].own_words.splitlines()) == 1
    assert [step for step in turns.records if step.startswith("facts")] == ["facts-1"]
    assert session.state == "done"

    session.say("Happened: The price rises")
    desk.run()
    session.send("Not yet")
    desk.run()
    calls = len(desk.calls())
    run_formatted()
    assert (len(desk.calls()), len(desk.sessions), session.state) == (calls, 1, "done")
    assert {"gates/interview.answered", "gates/review-1.answered"} <= read_back(session)
    assert "Not heard" not in session.read("status")
    assert "has changed" not in desk.daemon_note
