"""The interview shows what the council means to use, and leaves out what the request has settled."""

import re

import pytest

from tests.council import FASTMAIL, SELF_HOST, stances
from tests.desk import save, type_under, untick
from tests.trials import ALONE, run_until

ASKED = ALONE | {"interrupt": "needed"}
ONE_PERSON = "The mailbox is for one person."


def interviewed(desk, **options):
    desk.ask(**options)
    return desk.run()


@pytest.fixture
def session(desk, played_once):
    return played_once(lambda: [interviewed(desk, **ASKED)])[0]


def headings(session):
    return re.findall(r"^(?:> )?## (?:\d+\. )?(.*)", session.gate.read_text(), re.MULTILINE)


def test_it_is_its_questions_and_send_and_no_fold_hides_what_leaves_or_costs(desk):
    desk.write("Bill", "Five dollars.")
    desk.ask("Should I self-host my email? [[Bill]]")
    note = desk.run().gate.read_text()
    shown = "\n".join(line for line in note.splitlines() if not line.startswith(">"))
    assert re.findall(r"^## (.*)", shown, re.MULTILINE) == [
        "A first opinion",
        "1. How soon must you decide?",
        "2. What matters most to you?",
        "Done?",
    ]
    assert "[x]" not in shown
    assert "]- Claude: 1 note to read, 2 web topics, 1 assumption" in note
    assert re.search(r"with 1 note, to Claude. The web is searched for 2 topics.*standard depth.*about \\?\$\d", shown)


def test_it_leaves_out_what_is_settled_or_empty_and_hears_words_typed_anywhere(desk, script):
    script.on("interview", questions=[], assumptions=[])
    session = interviewed(desk, **ASKED, options=["A plan", "B plan"])
    assert headings(session) == ["A first opinion", "Done?"]
    assert session.gate.read_text().endswith("- [ ] Send to the council\n")

    save(session.gate, session.gate.read_text().replace("## Done?", "I travel a lot.\n\n## Done?"))
    session.send()
    run_until(desk, "turn")
    assert "The user added: I travel a lot." in desk.calls("turn")[0].text


def test_an_assumption_that_an_answer_contradicts_is_dropped(desk, script):
    script.on("interview", assumptions=["You own a domain.", ONE_PERSON])
    script.on("brief", disproved=[2])
    session = interviewed(desk, **ASKED)
    save(session.gate, session.gate.read_text().replace("## Done?", "Five of us use it.\n\n## Done?"))
    session.send()
    desk.run()
    for text in (session.read("brief"), session.read("outcome"), desk.calls("turn")[0].text):
        assert "You own a domain." in text and ONE_PERSON not in text


@pytest.mark.parametrize(
    ("edit", "instead"),
    [
        (f"- [ ] {ONE_PERSON}", None),
        (f"- [-] {ONE_PERSON}", None),
        (f"- [x] ~~{ONE_PERSON}~~", None),
        ("", None),
        ("- [x] The mailbox is for a family.", "The mailbox is for a family."),
    ],
)
def test_an_assumption_that_is_struck_out_or_reworded_reaches_no_later_call(desk, session, edit, instead):
    save(session.gate, session.gate.read_text().replace(f"- [x] {ONE_PERSON}", edit))
    session.send()
    desk.run()
    assert session.state == "done"
    assert not [call.task for call in desk.calls() if ONE_PERSON in call.text]
    assert ONE_PERSON not in session.read("outcome")
    assert instead is None or (instead in desk.calls("turn")[0].text and instead in session.read("outcome"))


def test_the_options_are_those_that_the_user_left_and_added(desk, script):
    script.on("interview", options=[FASTMAIL, SELF_HOST, "Stay with Gmail"])
    session = interviewed(desk, **ASKED)
    untick(session.gate, "Stay with Gmail")
    type_under(session.gate, "The options", "Use Posteo")
    session.send()
    run_until(desk, "turn")
    turn = desk.calls("turn")[0]
    assert list(stances(turn))[:3] == [FASTMAIL, SELF_HOST, "Use Posteo"]
    assert "judges the options by" not in turn.text
    assert "Gmail" not in turn.text


def test_an_option_that_was_struck_does_not_come_back_through_the_brief(desk, session):
    untick(session.gate, SELF_HOST, under="The options")
    session.send()
    run_until(desk, "turn")
    assert f"- {SELF_HOST}" not in desk.calls("turn")[0].text


def test_the_request_s_depth_stays_ticked_for_a_decision_that_is_hard_to_undo(desk, script):
    script.on("interview", irreversible=True)
    note = interviewed(desk, depth="standard").gate.read_text()
    assert "- [x] Standard" in note and "- [ ] Deep" in note
    assert "Deep is advised" in note


def test_a_member_s_question_says_who_asks_and_why(desk, script):
    script.on("turn", member="holt", round=1, questions_for_user=["How big is the inbox?"])
    asked = {"text": "How big is the inbox?", "choices": [], "asked_by": ["holt"], "why": "Over 50 GB costs more."}
    script.on("merge", questions=[asked])
    session = interviewed(desk, **ASKED | {"depth": "standard"})
    session.send()
    desk.run()
    assert "How big is the inbox?\nFrom Magnus Holt. Over 50 GB costs more." in session.gate.read_text()
