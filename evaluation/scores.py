"""From the answers on disk to each arm's scores, and the council's lead over each of the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from evaluation.cases import Answer, Arm, Measure, Question
from evaluation.intervals import Difference, paired
from evaluation.workspace import Workspace

ARMS: tuple[Arm, ...] = get_args(Arm)
RIVALS = tuple(arm for arm in ARMS if arm != "Council")
HIGHER_IS_BETTER: tuple[Measure, ...] = ("Accuracy", "Slips caught")


@dataclass(frozen=True)
class Scores:
    questions: int
    """Those that every arm has answered, in both twins. No other counts."""
    means: dict[Measure, dict[Arm, float]]
    differences: dict[Measure, dict[Arm, Difference]]
    """The council's score less that arm's."""
    tokens: dict[Arm, float]
    """For one case, on average."""


def score(workspace: Workspace, questions: Sequence[Question]) -> Scores | None:
    """None until a question is complete."""
    columns: defaultdict[Measure, defaultdict[Arm, list[float]]] = defaultdict(lambda: defaultdict(list))
    complete: list[list[dict[Arm, Answer]]] = []
    for question in questions:
        if len(answered := [found for case in question if (found := workspace.answers(case))]) == len(question):
            complete.append(answered)
            for arm in ARMS:
                for measure, value in _of_one(question, [answers[arm] for answers in answered]).items():
                    columns[measure][arm].append(value)
    if not complete:
        return None
    measures = [measure for measure in get_args(Measure) if measure in columns]
    return Scores(
        questions=len(complete),
        means={measure: {arm: fmean(columns[measure][arm]) for arm in ARMS} for measure in measures},
        differences={measure: {arm: _lead(measure, columns[measure], arm) for arm in RIVALS} for measure in measures},
        tokens={arm: fmean(answers[arm].tokens for answered in complete for answers in answered) for arm in ARMS},
    )


def _of_one(question: Question, answers: list[Answer]) -> dict[Measure, float]:
    """A measure that both twins have is their mean."""
    values: defaultdict[Measure, list[float]] = defaultdict(list)
    for case, answer in zip(question, answers, strict=True):
        values["Dollars"].append(answer.usd)
        for measure, value in case.key.score(answer).items():
            values[measure].append(value)
    return {measure: fmean(each) for measure, each in values.items()}


def _lead(measure: Measure, column: dict[Arm, list[float]], rival: Arm) -> Difference:
    """Every measure but dollars runs from 0 to 1. For dollars, the dearest answer stands in for the bound."""
    differences = [ours - theirs for ours, theirs in zip(column["Council"], column[rival], strict=True)]
    return paired(differences, bound=max(*column["Council"], *column[rival]) if measure == "Dollars" else 1)
