"""The council's reply: how it is written, checked and mended, and what stands above the outcome's folds."""

import datetime as dt

import pytest

import council_daemon
from tests.council import ADVICE, FASTMAIL, FIRST_OPINION, MENDED, SELF_HOST, TEN
from tests.fake_api import HttpError
from tests.trials import ALONE, SMALL, run_until

REFUSED = HttpError(400, "invalid_request_error")
FLAW = {"problem": "You cancel the old account before the import.", "fix": "Import first.", "blocking": True}


def unfolded(session):
    return session.read("outcome").split("---\n", 2)[2].partition("]- ")[0]


def test_the_outcome_opens_with_the_reply_and_shows_no_persona_or_tally(desk, script):
    script.on("turn", member="holt", findings=["Your provider blocks port 25."])
    session = desk.decide(**SMALL)
    top = unfolded(session)
    assert ADVICE in top and "council" not in top.partition(ADVICE)[2]
    changed = session.read("outcome").partition("]- ")[2].partition("]- ")[0]
    assert changed.startswith("What the council changed")
    assert changed.index("It missed that your own domain") < changed.index("The best case against")
    assert not [word for word in ("Holt", "Vaasa", "vote", "the user") if word in top]
    (advice,) = desk.calls("advice")
    assert advice.schema is None
    assert all(words in advice.text for words in (FIRST_OPINION, "Answer 1 of vaasa", "blocks port 25"))
    assert all("blocks port 25" in call.shared for call in desk.calls("ballot"))


def test_a_draft_is_whole_and_can_be_copied(desk, script, voted):
    draft = "> Dear [name],\n>\n> " + "I am **so** sorry. " * 100 + "Yours"
    script.on("advice", reply=f"Send this:\n\n{draft}")
    script.on("synthesis", changed=[])
    session = desk.run()
    assert draft in unfolded(session) and "The first opinion stood." in session.read("outcome")


@pytest.mark.parametrize("blocking", [True, False])
def test_every_flaw_is_mended_in_the_text_which_is_checked_again_and_gives_the_card(desk, script, voted, blocking):
    script.on("check", times=1, flaws=[FLAW | {"blocking": blocking}])
    session = desk.run()
    first, second = desk.calls("check")
    assert ADVICE in first.text and "Answer 1 of" not in first.text
    assert MENDED in second.text and MENDED in desk.calls("synthesis")[0].text
    assert MENDED in unfolded(session) and FLAW["problem"] not in unfolded(session)


@pytest.mark.parametrize("failing", ["the mending", "the second check", "nothing"])
def test_a_blocking_flaw_that_is_not_known_to_be_mended_stands_above_the_reply(desk, script, voted, failing):
    script.on("check", flaws=[FLAW])
    if failing == "the mending":
        script.on("advice", reply=lambda call, usual: REFUSED if usual == MENDED else usual)
    elif failing == "the second check":
        script.on("check", reply=lambda call, usual: REFUSED if MENDED in call.text else usual)
    session = desk.run()
    assert unfolded(session).index(FLAW["problem"]) < unfolded(session).index(ADVICE)
    assert "[!success]" not in session.read("outcome") + session.read("status")
    assert '"color": "4"' not in (session / "board.canvas").read_text()


def test_the_check_answers_for_each_hard_limit_and_a_breach_blocks(desk, script):
    script.on("brief", limits=["At most $3 a month", "Keep the address"])
    script.on("check", limit_1={"how": "It costs you $5 a month.", "kept": False})
    session = desk.decide(**ALONE)
    assert all(limit in desk.calls("check")[0].own for limit in ("At most $3 a month", "Keep the address"))
    assert "Flaw 1, blocking: It costs you $5 a month." in desk.calls("advice")[1].own
    assert [flaw.problem for flaw in council_daemon.read_session(desk.root).outcome.blocking_flaws] == [
        "It costs you $5 a month."
    ]
    assert "Do not act on this yet" in unfolded(session)


def test_a_flaw_in_the_worksheet_has_it_written_again_before_the_reply_is(desk, script):
    script.on("audit", numbers_matter=True)
    script.on("check", times=1, flaws=[FLAW | {"in_worksheet": True}])
    desk.ask(**ALONE)
    run_until(desk, "advice", 2)
    _, again = desk.calls("worksheet")
    assert FLAW["problem"] in again.text and again.received < desk.calls("advice")[1].received


def test_the_card_lists_the_steps_in_order_of_date(desk, script, voted):
    dated = {"Last": "2027-02-01", "After it": "soon", "First": "2027-01-04"}
    script.on("synthesis", steps=[{"action": action, "branches": [], "by": by} for action, by in dated.items()])
    desk.run()
    card = council_daemon.read_session(desk.root).outcome.synthesis
    assert [(step.action, step.by) for step in card.steps] == [
        ("First", dt.date(2027, 1, 4)),
        ("Last", dt.date(2027, 2, 1)),
        ("After it", None),
    ]
    assert (card.first_step, card.text) == ("First", ADVICE)


@pytest.mark.parametrize(
    ("task", "shown", "verdict"),
    [
        ("synthesis", ADVICE, "Move to Fastmail on your own domain."),
        ("advice", "Answer 1 of vaasa", f"{FASTMAIL}, says vaasa in round 1"),
    ],
)
def test_the_verdict_comes_without_the_card_or_the_reply(desk, script, voted, task, shown, verdict):
    script.on(task, reply=REFUSED)
    session = desk.run()
    assert shown in unfolded(session) and (session.state, session.status["verdict"]) == ("done", verdict)


@pytest.mark.parametrize(
    ("depth", "stances", "rounds"), [("standard", {}, 1), ("standard", {"holt": SELF_HOST}, 2), ("deep", {}, 2)]
)
def test_a_blind_round_that_agrees_goes_straight_to_the_ballot_but_deep_debates(desk, script, depth, stances, rounds):
    script.stances = stances
    session = desk.decide(**SMALL | {"depth": depth})
    assert len(desk.calls("turn")) == 2 * rounds
    assert ("without needing to debate" in session.read("outcome")) == (rounds == 1) == (not desk.calls("digest"))


def test_the_course_with_most_votes_wins_though_its_voters_split(desk, script):
    script.stances = {"holt": SELF_HOST}
    script.votes = dict(zip(TEN, ["holt"] * 4 + ["vale", "vaasa"] * 3, strict=True))
    session = desk.decide(**SMALL | {"cast": TEN})
    assert (session.outcome["winner"], session.outcome["tied"], session.gates) == ("vale", False, [])
    assert f'won, for "{FASTMAIL}"' in desk.calls("advice")[0].text
