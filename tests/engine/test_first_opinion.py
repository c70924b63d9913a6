"""The first opinion: beside the interview, as the whole answer, and never before a member."""

import pytest

import council_daemon
from council_daemon.protocol.opening.first_opinion import gist
from tests.council import ADVICE, FIRST_OPINION, task_of
from tests.desk import QUESTION, tick, type_under
from tests.fake_api import HttpError
from tests.trials import ALONE, changes_nothing, run_until

ASKED = ALONE | {"interrupt": "needed"}
REFUSED = HttpError(400, "invalid_request_error")


def tasks(desk):
    return sorted(map(task_of, desk.calls()))


def test_it_is_free_prose_on_the_strongest_model_and_the_interview_opens_with_it(desk):
    desk.write("Bill", "Five dollars.")
    desk.ask(f"{QUESTION} [[Bill]]", **ASKED, hunch="HUNCH")
    session = desk.run()
    (call,) = desk.calls("first-opinion")
    assert (call.schema, call.tools, call.model) == (None, [], "claude-opus-5-6")
    assert "Five dollars." in call.text and "HUNCH" not in call.text and "<persona>" not in call.text
    assert FIRST_OPINION in session.read("first-opinion")
    note = session.gate.read_text()
    assert note.index("/first-opinion]]") < note.index("- [ ] That is enough") < note.index("## 1.")


def test_only_the_writers_see_it_and_members_get_the_question_retold(desk, script):
    script.on("brief", question="The user weighs two ways to get mail.")
    desk.decide("Surely only a fool would self-host email?", **ALONE | {"web": True, "depth": "deep"})
    assert {task_of(call) for call in desk.calls() if FIRST_OPINION in call.text} == {"advice", "synthesis"}
    for call in (call for task in ("topics", "turn", "ballot") for call in desk.calls(task)):
        assert "two ways to get mail" in call.text and "only a fool" not in call.text
    assert "only a fool" in desk.calls("advice")[0].text


def test_the_reply_starts_from_an_opinion_that_knows_the_interviews_answers(desk, script):
    desk.ask(**ASKED)
    session = desk.run()
    script.on("first-opinion", reply="Then move by Friday.")
    type_under(session.gate, "How soon", "Within days")
    session.send()
    desk.run()
    assert ["Within days" in call.text for call in desk.calls("first-opinion")] == [False, True]
    assert [task_of(call) for call in desk.calls() if "Then move by Friday." in call.text] == ["advice"]
    assert FIRST_OPINION in session.read("first-opinion") and FIRST_OPINION in desk.calls("synthesis")[0].text


def test_members_get_a_text_under_review_word_for_word(desk, script):
    script.on("brief", question="The user wants a plan reviewed.")
    desk.ask("What is wrong with this? Step one: delete the backups.", **ALONE, shape="review")
    run_until(desk, "turn")
    assert "Step one: delete the backups." in desk.calls("turn")[0].text


def test_that_is_enough_ends_the_session_by_itself_and_says_that_answers_came_too_late(desk):
    desk.ask(**ASKED)
    session = desk.run()
    type_under(session.gate, "How soon", "By Friday")
    tick(session.gate, "That is enough")
    desk.run()
    assert (session.state, tasks(desk)) == ("done", ["first-opinion", "interview"])
    assert FIRST_OPINION in session.read("outcome")
    assert "from before you answered the interview" in session.read("outcome")
    session.say("And my answer?")
    desk.run()
    assert "By Friday" in desk.calls("reply")[0].text


def test_instant_is_one_call_and_leaves_an_outcome_and_a_talk(desk):
    desk.ask(depth="Instant")
    session = desk.run()
    assert (session.state, session.gates, tasks(desk)) == ("done", [], ["first-opinion"])
    assert (session.status["verdict"], session.outcome["aliases"]) == ("Use Fastmail, I think.", [QUESTION])
    assert council_daemon.read_session(desk.root).outcome.reply == FIRST_OPINION
    assert changes_nothing(desk)
    session.say("Why?")
    desk.run()
    assert FIRST_OPINION in desk.calls("reply")[0].text


def test_reconsider_convenes_the_council_with_the_talk_and_without_the_instant_answer(desk):
    desk.ask(depth="instant", cast=["holt"], web=False)
    first = desk.run()
    first.say("I have a static address.", "Reconsider: I enjoy running servers")
    second = desk.run()
    turn = desk.calls("turn")[0].text
    assert "static address" in turn and "I enjoy running servers" in turn and FIRST_OPINION not in turn
    assert FIRST_OPINION in desk.calls("first-opinion")[1].text
    assert ADVICE in second.read("outcome") and second.id in first.status["superseded_by"]


@pytest.mark.parametrize("depth", ["instant", "quick"])
def test_without_a_tick_it_waits_for_the_go_ahead(desk, depth):
    desk.ask(**ASKED | {"depth": depth}, box=None)
    session = desk.run()
    assert not desk.calls("first-opinion") and "That is enough" not in session.gate.read_text()
    session.send()
    desk.run()
    assert (session.state, len(desk.calls("first-opinion"))) == ("done", 1)


def test_a_council_goes_on_without_it_but_an_instant_answer_asks_what_to_do(desk, script):
    script.on("first-opinion", times=2, reply=REFUSED)
    outcome = desk.decide(**ALONE).read("outcome")
    assert ADVICE in outcome and "The first opinion failed" in outcome and "What the council changed" not in outcome
    instant = desk.decide("Which kettle is best?", name="Kettle", depth="instant")
    assert instant.gate_kinds == ["failure"]
    instant.send()
    assert desk.run().state == "done"


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("I am so sorry. **Do not resign this week.** Rest.", "Do not resign this week."),
        ("**Yes.** Pay the 8.9% loan first. Then save.", "Yes. Pay the 8.9% loan first."),
        ("Talk it over with Dr. Weber first. Then sign.", "Talk it over with Dr. Weber first."),
        ("# Take [[Offer|the offer]] now\n\nIt is good.", "Take the offer now"),
        ("家賃が安いので、引っ越すべきです。理由は二つ。", "家賃が安いので、引っ越すべきです。"),
    ],
)
def test_its_verdict_is_the_bold_sentence_or_the_first(text, sentence):
    assert gist(text) == sentence
