"""The three shapes of question, and the matrix of options against criteria."""

from tests.council import FASTMAIL, SELF_HOST
from tests.desk import QUESTION
from tests.trials import ALONE, SMALL, THREE


def scores(*rows):
    """A voter's sheet: a row of marks for each option."""
    return {
        f"option_{number}": {f"criterion_{column}": mark for column, mark in enumerate(row, 1)}
        for number, row in enumerate(rows, 1)
    }


def test_the_matrix_takes_the_median_and_says_when_it_differs_from_the_vote(desk, script):
    for member, control in {"holt": 9, "vaasa": 10, "koskela": 0}.items():
        script.on("ballot", member=member, scores=scores((8, 2), (4, control)))
    session = desk.decide(**THREE, criteria=["cost (40%)", "control (60%)"])
    outcome = session.read("outcome").replace("\n> ", "\n")
    # 0.4 * 8 + 0.6 * 2 = 4.4 against 0.4 * 4 + 0.6 * 9 = 7.0. They meet where 4w = 7(1 - w), at 64%.
    assert f"| | {SELF_HOST} | {FASTMAIL} |" in outcome
    assert "| cost (40%) | 4 | 8 |\n| control (60%) | 9 | 2 |\n| Total | **7.0** | 4.4 |" in outcome
    assert f"These scores favour “{SELF_HOST}”, and the vote did not." in outcome
    assert f"With “cost” weighted above 64%, “{FASTMAIL}” leads." in outcome
    assert session.outcome["winner"] == "vaasa"


def test_only_criteria_that_the_user_gave_are_scored(desk, script):
    script.on("ballot", scores=scores((9, 9), (1, 1), (5, 5)))
    options = ALONE | {"options": ["Posteo", "Proton", "Gmail"]}
    assert "scored" not in desk.decide(**options).read("outcome")
    outcome = desk.decide("Which host?", name="Other", **options, criteria=["Cost", "Upkeep"]).read("outcome")
    assert "| Total | **9.0** | 5.0 | 1.0 |" in outcome and "No single weight changes the leader." in outcome


def test_criteria_that_cannot_be_read_are_named_before_any_call(desk):
    desk.decide(**SMALL, criteria=["cost: 3", "time (40%)"])
    assert "Some of its criteria are weighted in percent, and some are not." in desk.daemon_note
    assert desk.calls() == []


def test_an_estimate_gives_the_median_the_range_and_who_stands_at_each_end(desk, script):
    script.on("interview", shape="estimate")
    script.on("brief", unit="$")
    for member, figure in {"holt": 390_000, "vaasa": 402_500, "koskela": 460_000}.items():
        script.on("turn", member=member, figure=figure)
    outcome = desk.decide("How much should I offer?", **THREE).read("outcome").replace("\\$", "$")
    assert "The median of 3 figures is **$402,500**" in outcome
    assert "from $390,000 (Magnus Holt) to $460,000 (Mari Koskela)" in outcome


def test_a_review_ranks_every_finding_and_never_speaks_of_agreement(desk, script):
    def found(quote, text):
        return {"quote": quote, "text": text, "fix": f"Mend {text}"}

    script.stances = {"holt": SELF_HOST}
    script.on("turn", member="holt", findings=[found("no backups", "A."), found("words of its own", "B.")])
    script.on("turn", member="vaasa", findings=[found("NO backups", "C."), found("", "D.")])
    merged = {"numbers": [1, 3], "summary": "Nothing is backed up.", "fate": "in_plan", "note": "Add one."}
    script.on("synthesis", findings=[{"numbers": [4], "summary": "Gravest.", "fate": "risk", "note": ""}, merged])
    desk.ask(f"{QUESTION} I plan no backups.", **SMALL | {"depth": "standard", "interrupt": "needed"}, shape="Review")
    session = desk.run()
    session.send()
    desk.run()

    assert (session.state, session.gate_kinds, session.outcome["split"]) == ("done", ["interview"], False)
    outcome = session.read("outcome")
    ranked = ["D. Fix: Mend D.", "“no backups”: A.", "“NO backups”: C.", "“words of its own” (unverified): B."]
    assert sorted(ranked, key=outcome.index) == ranked
    assert all(f"Mend {letter}." in desk.calls("advice")[0].text for letter in "ABCD")
    assert "Agreement" not in session.read("outcome") + session.read("status")
    assert "shape" not in desk.calls("interview")[0].schema["properties"]
