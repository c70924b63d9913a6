"""The Auditor's three calls, the findings and the plan, as the user meets them in the outcome."""

import re
import shutil

import pytest

from council_daemon import read_session
from council_daemon.settings.values import Price
from tests.council import FASTMAIL, SELF_HOST, task_of
from tests.desk import QUESTION, tick
from tests.fake_api import HttpError
from tests.trials import ALONE, SMALL, changes_nothing, records, run_until

REFUSED = HttpError(400, "invalid_request_error")
SLIP = {
    "quote": "twelve months at $5 is $50",
    "problem": "12 × 5 is 60.",
    "correction": "It is $60 a year.",
    "how_to_check": "Look at the pricing page.",
}
WITH_A_SLIP = f"{QUESTION} Twelve months\nat $5 is $50."


def result(formula, option=FASTMAIL):
    return {"label": "Cost", "option": option, "formula": formula, "unit": "$", "higher_is_better": False}


def given(name, value, source):
    return {"name": name, "label": name, "value": value, "low": value, "high": value, "unit": "", "source": source}


def test_a_correction_is_kept_in_the_outcome_and_every_later_role_reads_it(desk, script):
    script.on("audit", corrections=[SLIP])
    session = desk.decide(WITH_A_SLIP, **ALONE | {"web": True})
    assert "**“twelve months at $5 is $50”** It is $60 a year." in session.read("outcome").replace("\\$", "$")
    assert "unverified" not in session.read("outcome")
    readers = {task_of(call) for call in desk.calls() if "It is $60 a year." in call.text}
    assert readers >= {"topics", "turn", "ballot", "advice", "check", "memory"}
    assert "research" not in readers


def test_a_correction_of_words_that_the_user_never_wrote_is_marked(desk, script):
    script.on("audit", corrections=[SLIP])
    assert "”** (unverified) It is" in desk.decide(**ALONE).read("outcome")


def test_no_finding_is_lost_whatever_the_card_says(desk, script):
    script.on("turn", member="holt", round=1, findings=[f"Early point {n}." for n in range(5)])
    script.on("turn", member="vaasa", round=2, findings=["Late point."])
    weighed = {"numbers": [2, 2, 99], "summary": "So.", "fate": "set_aside", "note": "It changes nothing."}
    script.on("synthesis", findings=[weighed, weighed | {"fate": "in_plan"}])
    outcome = desk.decide(**SMALL | {"depth": "deep"}).read("outcome")
    assert [outcome.count(f"Early point {n}.") for n in range(5)] == [1] * 5
    assert "**Set aside.** It changes nothing.\n> - Early point 1." in outcome
    assert "**Overlooked.**\n> - Late point. — Dr. Ingrid Vaasa" in outcome
    assert "Corrections and findings, 5 overlooked" in outcome


def test_findings_survive_a_card_that_failed(desk, script):
    script.on("turn", member="holt", findings=["Your provider blocks port 25."])
    script.on("synthesis", reply=REFUSED)
    outcome = desk.decide(**ALONE).read("outcome")
    assert "**Not weighed.**\n> - Your provider blocks port 25." in outcome


def test_code_does_the_sums_and_the_members_read_them(desk, with_sums):
    outcome, sheet = (with_sums.read(note).replace("\\$", "$") for note in ("outcome", "worksheet"))
    # 12 * 5 = 60, 12 * (4 + 20) = 288, and 4 + 20 * upkeep = 5 at 0.05.
    assert f"| {FASTMAIL} | **$60** |\n> | {SELF_HOST} | $288 |" in outcome
    assert f"“Upkeep” below **3 minutes** (taken as 1 hour), “{SELF_HOST}” leads" in outcome
    assert "`12 * (server + 20 * upkeep)`" in sheet
    assert f"“{FASTMAIL}” comes out ahead **about 9 times in 10**" in outcome
    assert all("is ahead about 9 times in 10" in call.text for call in desk.calls("turn"))
    assert all(f"{SELF_HOST}: 288 $" in call.text for call in desk.calls("turn"))
    assert changes_nothing(desk)


@pytest.mark.parametrize(("formula", "named"), [("rent * 2", "rent"), ("server / 0", "zero"), ("9**9**9", "large")])
def test_a_bad_formula_is_asked_for_once_more_and_then_named(desk, script, formula, named):
    script.on("audit", numbers_matter=True)
    script.on("worksheet", results=[result(formula), result("server", SELF_HOST)])
    outcome = desk.decide(**ALONE).read("outcome")
    _, again = desk.calls("worksheet")
    assert named in again.own.partition("Problem:")[2].splitlines()[0]
    assert f"| {FASTMAIL} | ? |" in outcome
    assert named in outcome.partition("Not worked out")[2].partition("\n\n")[0]


def test_a_worksheet_that_is_mended_at_the_second_try_shows_no_problem(desk, script):
    script.on("audit", numbers_matter=True)
    script.on("worksheet", times=1, results=[result("rent")])
    assert "Not worked out" not in desk.decide(**ALONE).read("outcome")


def test_an_input_counts_as_sourced_only_if_its_number_is_there(desk, script):
    desk.write("Bill", "The server is €1.200,50 a year, at 4.5% interest, for three years.")
    stated = [given("a", 1200.5, "Bill"), given("b", 0.045, "[[bill]]"), given("c", 3, "Bill"), given("d", 8e4, "user")]
    invented = [given("e", 77, "Bill"), given("f", 3, "IRS Publication 9999"), given("g", 78, "user")]
    script.on("audit", numbers_matter=True)
    script.on("worksheet", inputs=stated + invented, results=[result("a + b + c + d + e + f + g")])
    sheet = desk.decide(f"{QUESTION} I earn 80k. [[Bill]]", **ALONE).read("worksheet")
    lines = {found[1]: found[0] for found in re.finditer(r"^- \*\*(\w):.*\n.*", sheet, re.MULTILINE)}
    assert [name for name, line in lines.items() if "guessed" in line and "unverified" in line] == ["e", "f", "g"]
    assert all("|Bill]]" in lines[name] for name in "abc") and "yours" in lines["d"]


@pytest.mark.parametrize(
    ("task", "what"),
    [("audit", "your facts and sums"), ("worksheet", "the arithmetic"), ("check", "this reply")],
)
def test_the_outcome_comes_without_the_auditor_and_says_what_was_not_checked(desk, script, task, what):
    script.on("audit", numbers_matter=True)
    script.on(task, reply=REFUSED)
    session = desk.decide(**ALONE)
    assert (session.state, session.gates) == ("done", [])
    assert f"Nobody could check {what}." in session.read("outcome")


def test_an_auditor_that_the_budget_cannot_pay_opens_no_gate(desk):
    desk.settings |= {"auditor_model": "claude-opus-4-7", "prices": {"claude-opus-4-7": Price(9000, 9000)}}
    session = desk.decide(**ALONE)
    assert (session.state, session.gates, desk.calls("audit")) == ("done", [], [])
    assert "Nobody could check your facts and sums or this reply." in session.read("outcome")


def test_the_card_has_what_to_find_out_and_the_drafts(desk, script, voted):
    enquiry = {"what": "Whether aliases move", "from_whom": "their support", "by_when": "by Friday"}
    script.on("synthesis", find_out=[enquiry], drafts=[{"to": "Support", "text": "Do aliases move?"}])
    outcome = desk.run().read("outcome")
    assert "**To find out:** Whether aliases move *(their support; by Friday)*" in outcome
    assert "[[Request|Your request]]" in outcome
    assert read_session(desk.root).outcome.synthesis.drafts[0].text == "Do aliases move?"


def test_what_a_model_invents_is_marked_in_every_note_and_what_is_real_is_not(desk, script):
    desk.write("Offer", "The price is fixed\nfor two years.")
    real = "It says “the PRICE is fixed for two years” [[Offer]]."
    invented = 'It says "refunds are unlimited for ever" [[Offer]]. See [[IRS Publication 9999]] and https://made.up/x'
    script.on("turn", answer=f"{real}\n\n{invented}", headline="See https://made.up/x")
    script.on("advice", reply=f"{real}\n\n{invented}")
    script.on("synthesis", verdict="Read https://made.up/x first.")
    session = desk.decide(f"{QUESTION} [[Offer]]", **ALONE)
    for note in ("outcome", "initial-answers", "record"):
        text = session.read(note)
        assert "two years” [[" in text
        assert 'for ever" (unverified)' in text and "IRS Publication 9999 (unverified)" in text
    for note in [*session.path.rglob("*.md"), desk.council / "members/holt/journal.md"]:
        prose = note.read_text().partition("For the daemon")[0]
        assert not re.search(r"made\.up/x(?!\S* \(unverified\))", prose), note


def test_members_who_advise_the_same_are_not_shown_as_opposed(desk, script):
    script.stances = {"holt": SELF_HOST}
    script.on("synthesis", same_advice=["holt"])
    session = desk.decide(**SMALL)
    assert "The council agreed" in session.read("outcome") and "firmest dissent" not in session.read("outcome")
    assert session.outcome["split"] is False


def test_the_outcome_answers_an_interlude_and_dates_a_winning_answer_from_before_it(desk, script):
    desk.ask(**SMALL | {"depth": "standard", "interrupt": "always"})
    session = desk.run()
    session.send()
    desk.run()
    assert f"] Magnus Holt, for “{FASTMAIL}”" in session.gate.read_text()
    tick(session.gate, "Holt", under="Cross-examine")
    tick(session.gate, "Vaasa", under="other side")
    session.add_fact("I have a static address.")
    session.send()
    desk.run()
    outcome = session.read("outcome")
    asked = outcome.partition("What you asked the members")[2].partition("\n\n")[0]
    assert "> holt answers the user." in asked and "> vaasa argues the other side." in asked
    assert "in round 1, before you added: “I have a static address”" in outcome
    assert "before they added this, so allow for it: I have a static address." in desk.calls("advice")[0].text


def test_voters_read_the_critiques_and_members_are_asked_what_is_from_memory(desk):
    desk.write("Offer", "Five dollars.")
    desk.ask(f"{QUESTION} [[Offer]]", **SMALL | {"depth": "deep"})
    run_until(desk, "ballot", 2)
    assert all("holt skips the cost of leaving." in call.shared for call in desk.calls("ballot"))
    assert all("from memory" in call.text for call in desk.calls("turn"))


def test_a_vault_without_an_auditor_gets_one_with_no_edit(desk):
    shutil.rmtree(desk.council / "members" / "auditor")
    assert {"audit", "check"} <= records(desk.decide(**ALONE))
    assert "(auditor)" in desk.calls("audit")[0].own
    assert not (desk.council / "members" / "auditor").exists()


def test_with_the_auditor_left_out_nothing_is_checked_and_the_outcome_says_so(desk):
    desk.settings["audit"] = "no"
    session = desk.decide(**ALONE)
    assert not {"audit", "worksheet", "check"} & {call.task for call in desk.calls()}
    assert "Nobody could check your facts and sums or this reply" in session.read("outcome")
