"""Scripted models of known skill go through the real engine, and the report must say what was planted."""

import json
from xml.etree import ElementTree

from evaluation.decisions import decisions
from tests.evaluation.skilled import Skilled, after_long_thought

COUNT = 4
"""The fewest questions in which any difference can show."""


def means(report):
    """By measure: one call, the majority, the blind round, no Auditor, the council."""
    rows = [line.strip("| ").split(" | ") for line in report.split("\n\n")[2].splitlines()[2:]]
    return {name: [float(cell.replace(",", "")) for cell in cells] for name, *cells in rows}


def claims(report):
    return [line for line in report.splitlines() if line.startswith("- ")]


def test_it_finds_the_gain_of_an_auditor_who_alone_spots_slips_and_the_harm_of_false_alarms(evaluate, claude, out):
    script = Skilled(decisions(1, COUNT), spots={"audit": 1}, doubts=["audit"])
    script.on("plain", reply=after_long_thought)
    claude(script)
    assert evaluate("--budget", 500, "--count", COUNT).exit_code == 0

    report = (out / "report.md").read_text()
    assert means(report)["Accuracy"] == [0.5, 0.5, 1, 0.5, 1]
    assert means(report)["Regret"] == [0.5, 0.5, 0, 0.5, 0]
    assert means(report)["Slips caught"] == means(report)["False alarms"] == [0, 0, 1, 0, 1]
    assert claims(report) == [
        f'- {measure}: the council did {how} than "{rival}".'
        for measure, how in (("Slips caught", "better"), ("False alarms", "worse"))
        for rival in ("One call", "Majority", "No Auditor")
    ], "Four questions are too few to show the gain of one half in accuracy."
    dots = ElementTree.parse(out / "chart.svg").findall("{*}circle")
    assert [dot.get("fill") != "#777" for dot in dots] == [False] * 8 + [True, True, False, True] * 2


def test_it_finds_no_difference_between_models_of_the_same_skill(report_on, local):
    first, *others = questions = decisions(1, COUNT)
    local(Skilled(questions, spots={"plain": 0.5, "audit": 0.5, "turn": 0.5}))
    report = report_on(first, *[(slip,) for _, slip in others])  # Chance has no part in a clean note.
    assert means(report)["False alarms"] == [0] * 5
    assert len(set(means(report)["Accuracy"])) > 1, "Chance made the arms differ."
    assert claims(report) == []
    assert "this run shows no difference" in report


def test_the_blind_round_is_round_one_and_the_council_is_where_the_debate_ends(report_on, claude, out):
    [(_, slip)] = questions = decisions(1, 1)
    script, worth = Skilled(questions, spots={"plain": 1, "turn": 1}), slip.key.worth
    script.on("plain", reply=after_long_thought)
    script.on("turn", round=2, stance=min(worth, key=worth.get))
    script.on("turn", round=3, stance=min(worth, key=worth.get))
    server = claude(script)
    assert means(report_on((slip,), depth="deep"))["Accuracy"] == [1, 1, 1, 0, 0]

    [path] = out.glob("cases/*/answers.json")
    tokens = {arm: answer["tokens"] for arm, answer in json.loads(path.read_text()).items()}
    assert tokens["Council"] <= tokens["Majority"] < tokens["Council"] + tokens["One call"]
    assert tokens["Blind round"] < tokens["Council"] / 2
    assert [call.task for call in server.calls].count("audit") == 1, "Of two sessions, one has no Auditor."
