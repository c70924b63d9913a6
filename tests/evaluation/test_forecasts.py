"""Made-up questions, in the layout of ForecastBench's published files."""

import json

import pytest

from evaluation.forecasts import forecasts
from tests.council import Script

DUE = "2030-01-06"
MARKET = {
    "id": "m1",
    "source": "manifold",
    "question": "Will the bridge open?",
    "background": "See ![[Diary]].",
    "freeze_datetime_value": "0.8765",
    "resolution_dates": "N/A",
}
SERIES = {
    "id": "../s1",
    "source": "fred",
    "question": "Will the rate be higher on {resolution_date} than on {forecast_due_date}?",
    "background": "N/A",
    "freeze_datetime_value": "4.25",
    "resolution_dates": ["2030-01-13", "2030-02-05"],
}
STILL_OPEN, COMBINED = MARKET | {"id": "m2"}, MARKET | {"id": ["m1", "m2"]}


def resolution(question, date, to, *, resolved=True):
    named = {"id": question["id"], "source": question["source"], "direction": None}
    return named | {"resolution_date": date, "resolved_to": to, "resolved": resolved}


RESOLUTIONS = [
    resolution(MARKET, "2030-01-20", 1.0),
    resolution(SERIES, "2030-02-05", 1.0),
    resolution(SERIES, "2030-01-13", 0.0),
    resolution(STILL_OPEN, "2030-01-20", 1.0, resolved=False),
    resolution(COMBINED, "2030-01-20", 1.0),
]


@pytest.fixture
def files(tmp_path):
    sets = {"questions": [MARKET, SERIES, STILL_OPEN, COMBINED], "resolutions": RESOLUTIONS}
    for name, rows in sets.items():
        text = json.dumps({"forecast_due_date": DUE, name: rows}, indent=1)
        (tmp_path / f"{name}.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return [tmp_path / f"{name}.json" for name in sets]


def test_each_resolved_question_is_asked_once_at_its_first_date_and_without_the_markets_price(files):
    market, series = sorted((case for (case,) in forecasts(*files, 1, 20)), key=lambda case: case.note)
    assert market.key.happened and "0.8765" not in market.note and "![[" not in market.note
    assert not series.key.happened and "4.25" in series.note and "N/A" not in series.note
    assert series.note.startswith("Will the rate be higher on 2030-01-13 than on 2030-01-06?")


def test_forecasts_are_scored_by_brier_and_what_is_no_probability_counts_as_even(evaluate, local, files, out):
    script = Script()
    script.plain = lambda call, *_: {"working": "Hm. " * 3000, "percent": 250}
    script.on("turn", reply=lambda call, usual: usual | {"figure": 90 if "bridge" in call.text else 30})
    local(script)
    evaluate("--budget", 0, "--count", 2, "--questions", files[0], "--resolutions", files[1])
    report = (out / "report.md").read_text()
    assert "| Brier score | 0.250 | 0.250 | 0.050 | 0.050 | 0.050 |" in report
    assert "| No answer | 1.00 | 1.00 | 0.00 | 0.00 | 0.00 |" in report


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "cannot be opened"),
        (b"", "is not a resolution set"),
        (b"\xff\xfe{", "is not UTF-8"),
        (b'{"forecast_due_date": "2030-01-06", "questions": []}', "is not a resolution set (resolutions:"),
        (b'{"forecast_due_date": "2029-01-06", "resolutions": []}', "and the resolutions of 2029-01-06"),
        (b'{"forecast_due_date": "2030-01-06", "resolutions": []}', "has resolved"),
    ],
)
def test_a_bad_file_is_named(evaluate, files, content, said):
    files[1].unlink() if content is None else files[1].write_bytes(content)
    result = evaluate("--questions", files[0], "--resolutions", files[1])
    assert result.exit_code == 1 and said in result.output
