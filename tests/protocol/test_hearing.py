"""However `talk.md` is rewritten, the same words are never bought twice, and words typed below the rest always are."""

import datetime as dt
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from council_daemon.protocol.records.rulings import Record
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.talk import new_messages
from council_daemon.protocol.talk.messages import Inbox, Line
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions

RELEASED = Vault((Path(__file__).parents[1] / "vaults" / "format-1").resolve())
DECIDED = sessions.load(RELEASED, "2026-12-25_review", dt.date(2026, 12, 25)).session
TEXTS = ["Why?", "What if the rent is 900?", "What if the rent is 950?", "And June?", "@nobody hello", ""]
NOTES = st.lists(st.builds(Line, st.sampled_from(TEXTS), st.booleans()), max_size=5)


def after(session, lines):
    session = Session(session.records, replace(session.controls, inbox=Inbox(tuple(lines))))
    for step in new_messages.to_record(session):
        record = Record(step.name, new_messages.news(session), session.records["request"].at)
        session = Session({**session.records, step.name: record}, session.controls)
    assert new_messages.to_record(session) == []
    return session


def bought(session):
    return [message.text for message in session.messages if message.kind == "question"]


@given(st.lists(NOTES, min_size=1, max_size=6))
def test_no_words_are_bought_twice_and_a_line_added_at_the_end_is_sent(saves):
    session = DECIDED
    for lines in saves:
        session = after(session, lines)
    ticked = {line.text for lines in saves for line in lines if line.ticked}
    assert len(bought(session)) == len(set(bought(session)) & ticked)

    last = next((lines for lines in reversed(saves) if lines), [])
    assert bought(after(session, [*last, Line("Something new.", ticked=True)]))[-1] == "Something new."


def test_an_edit_is_told_from_a_new_line_by_its_place_or_its_likeness():
    def sends(*texts):
        before = after(DECIDED, [Line("What if the rent is 900?", ticked=True), Line("Why?", ticked=True)])
        return bought(after(before, [Line(text, ticked=True) for text in texts]))[2:]

    assert sends("Quite other words.", "Why?") == []
    assert sends("Why?", "What if the rent is 950?") == []
    assert sends("Why?", "And June?") == ["And June?"]
    assert sends("And June?", "What if the rent is 950?", "Why?") == ["And June?"]
    assert sends("And June?") == ["And June?"]
