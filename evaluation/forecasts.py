"""Questions from ForecastBench. It publishes each round as two JSON files: a question set and a resolution set."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from council_daemon import Fault
from council_daemon.language.slugs import slug_of
from evaluation.cases import Answer, Case, Measure, Question
from evaluation.wording import render

_LONGEST_DETAIL = 3000
_BOTH_FILES = "Give a ForecastBench question set as QUESTIONS, and the resolution set of its date as RESOLUTIONS."


class _Asked(BaseModel):
    id: str | list[str]
    """A list for a combination of two questions, which early rounds had."""
    source: str
    question: str
    background: str | None = None
    resolution_criteria: str | None = None
    market_info_resolution_criteria: str | None = None
    freeze_datetime_value: str | float | None = None
    freeze_datetime_value_explanation: str | None = None
    resolution_dates: str | list[dt.date] = "N/A"
    """A question on a data series has several. One from a prediction market has none."""


class _QuestionSet(BaseModel):
    forecast_due_date: dt.date
    questions: list[_Asked]


class _Resolution(BaseModel):
    id: str | list[str]
    source: str
    resolution_date: dt.date
    resolved: bool
    resolved_to: float | None
    """For a market that is still open, its latest price."""


class _ResolutionSet(BaseModel):
    forecast_due_date: dt.date
    resolutions: list[_Resolution]


_File = TypeVar("_File", bound=BaseModel)


@dataclass(frozen=True)
class Event:
    happened: bool

    def score(self, answer: Answer) -> dict[Measure, float]:
        """What is not a probability counts as 50%."""
        percent = answer.percent if answer.percent is not None and 0 <= answer.percent <= 100 else None
        probability = 0.5 if percent is None else percent / 100
        return {"Brier score": (probability - self.happened) ** 2, "No answer": percent is None}


def forecasts(question_file: Path, resolution_file: Path, seed: int, count: int) -> list[Question]:
    """A seeded sample of the single questions that have resolved, each at its first date."""
    asked = _read(question_file, _QuestionSet, "question set")
    resolved = _read(resolution_file, _ResolutionSet, "resolution set")
    if asked.forecast_due_date != resolved.forecast_due_date:
        dates = f"{asked.forecast_due_date}, and the resolutions of {resolved.forecast_due_date}"
        raise Fault(f"The questions are of {dates}.", _BOTH_FILES)
    first: dict[tuple[str, str], _Resolution] = {}
    for row in sorted(resolved.resolutions, key=lambda row: row.resolution_date):
        if isinstance(row.id, str) and row.resolved and row.resolved_to in (0, 1):
            first.setdefault((row.source, row.id), row)
    known = [
        (each, first[each.source, each.id])
        for each in asked.questions
        if isinstance(each.id, str) and (each.source, each.id) in first
    ]
    if not known:
        raise Fault(f"No question in {question_file} has resolved.", "Use a newer resolution set, or an older round.")
    Random(seed).shuffle(known)
    return [(_case(number, *each, asked.forecast_due_date),) for number, each in enumerate(known[:count], start=1)]


def _case(number: int, asked: _Asked, resolution: _Resolution, asked_on: dt.date) -> Case:
    def dated(text: object) -> str:
        with_start = str(text).replace("{forecast_due_date}", str(asked_on))
        return with_start.replace("{resolution_date}", str(resolution.resolution_date))

    details = {
        "Background": asked.background,
        "How it resolves": asked.resolution_criteria,
        "The market's rules": asked.market_info_resolution_criteria,
    }
    # A market's value is left out: it is a forecast, which every arm would copy.
    if isinstance(asked.resolution_dates, list) and asked.freeze_datetime_value is not None:
        details["The latest value"] = str(asked.freeze_datetime_value)
        details["What that value is"] = asked.freeze_datetime_value_explanation
    given = {label: dated(text)[:_LONGEST_DETAIL] for label, text in details.items() if text not in (None, "", "N/A")}
    return Case(
        id=f"{number:03}-{slug_of(f'{asked.source} {asked.id}', 40, whole_words=False)}",
        note=render("forecast.md", question=dated(asked.question), asked_on=asked_on, details=given),
        options=("Likely", "Unlikely"),
        shape="estimate",
        key=Event(resolution.resolved_to == 1),
    )


def _read(path: Path, shape: type[_File], name: str) -> _File:
    try:
        return shape.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise Fault(f"{path} cannot be opened: {error.strerror}.", _BOTH_FILES) from None
    except UnicodeDecodeError:
        raise Fault(f"{path} is not UTF-8 text.", _BOTH_FILES) from None
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise Fault(f"{path} is not a {name} ({where}: {fault['msg']}).", _BOTH_FILES) from None
