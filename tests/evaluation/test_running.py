"""Money, resuming, the user's own files, and bad input."""

import json
import subprocess
from pathlib import Path

import pytest

from council_daemon.host.lock import serve_alone
from evaluation.decisions import decisions
from tests.council import task_of
from tests.evaluation.skilled import Skilled, after_long_thought
from tests.fake_api import HttpError
from tests.fake_openai import Raw


def answers(out):
    return [json.loads(path.read_text()) for path in sorted(out.glob("cases/*/answers.json"))]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_without_a_budget_it_prints_the_estimate_and_sends_and_writes_nothing(evaluate, claude, out):
    api = claude(Skilled([]))
    said = evaluate().output
    assert "Estimated cost: $" in said and "$0.00" not in said and "Nothing was sent" in said
    assert not api.calls and not out.exists()


def test_a_budget_below_the_estimate_for_one_question_buys_nothing(evaluate, claude):
    api = claude(Skilled([]))
    result = evaluate("--budget", 0.5)
    assert result.exit_code == 1 and "higher BUDGET" in result.output and not api.calls


def test_it_stays_under_its_budget_resumes_and_leaves_the_users_files_alone(
    evaluate, claude, out, tmp_path, monkeypatch
):
    home = tmp_path / "home"
    (home / "vault/.obsidian").mkdir(parents=True)
    (home / "vault/Heating.md").write_text("My boiler is a secret.")
    monkeypatch.setenv("COUNCIL_VAULT", str(home / "vault"))
    monkeypatch.setenv("COUNCIL_MONTHLY_CAP", "0.01")
    before, script = contents(home), Skilled(decisions(1, 1))
    script.on("plain", times=1, reply=lambda call, usual: usual | {"working": "I go on and on. " * 3000})
    api = claude(script)
    budget = float(evaluate().output.partition("cost: $")[2].partition(",")[0]) + 0.01
    script.on("turn", reply=lambda call, usual: usual | {"answer": "I go on and on. " * 1000})

    stopped = evaluate("--budget", budget)
    assert stopped.exit_code == 1 and "higher BUDGET" in stopped.output
    assert budget / 2 < sum(call.cost for call in api.calls) <= budget

    script.on("plain", reply=after_long_thought)
    finished = evaluate("--budget", 50)
    assert f"1 of 1 questions are complete, and ${sum(call.cost for call in api.calls):.2f} is spent" in finished.output
    made = len(api.calls)
    assert evaluate("--budget", 50).exit_code == 0 and len(api.calls) == made
    assert contents(home) == before and not any("secret" in call.text for call in api.calls)


def test_the_dollars_are_those_that_the_api_billed_and_plain_calls_go_to_the_strongest_model(evaluate, claude, out):
    script = Skilled(decisions(1, 1))
    script.on("plain", reply=after_long_thought)
    api = claude(script)
    evaluate("--budget", 50)

    def scored(*arms):
        return pytest.approx(sum(answer[arm]["usd"] for answer in answers(out) for arm in arms))

    plain = [call for call in api.calls if call.task == "plain"]
    assert {call.model for call in plain} == {call.model for call in api.calls if task_of(call) == "advice"}
    assert sum(call.cost for call in api.calls if call not in plain) == scored("Council", "No Auditor")
    assert sum(call.cost for call in plain) == scored("Majority")
    audited = [call for call in api.calls if call not in plain]
    starts = [place for place, call in enumerate(audited) if task_of(call) in ("first-opinion", "interview")][::2]
    audited = audited[: starts[1]] + audited[starts[2] : starts[3]]
    blind = (call for call in audited if task_of(call) in ("first-opinion", "interview", "brief", "audit", "turn"))
    assert sum(call.cost for call in blind) == scored("Blind round")


def test_after_the_server_fails_midway_it_resumes_and_buys_no_reply_twice(evaluate, local, out, caplog):
    script = Skilled(decisions(1, 1))
    script.on("ballot", reply=Raw(401, "no"))
    server = local(script)
    stopped = evaluate("--budget", 0)
    assert stopped.exit_code == 1 and "cannot go on" in stopped.output and not (out / "report.md").exists()
    assert "wants an API key" in caplog.text

    script.rules.clear()
    server.calls.clear()
    assert "1 of 1 questions are complete" in evaluate("--budget", 0).output
    assert not {"interview", "audit", "turn"} & {call.task for call in server.calls}


def test_a_tie_is_broken_by_lot_and_unreadable_replies_are_scored_as_no_answer(evaluate, local, out):
    script = Skilled(decisions(1, 1))
    script.votes = {slug: slug for slug in ("holt", "vaasa", "koskela")}
    for slug, option in zip(script.votes, decisions(1, 1)[0][0].options, strict=False):
        script.on("turn", member=slug, stance=option)
    script.on("plain", reply="I would rather chat. " * 900)
    script.on("brief", times=2, reply="No.")
    server = local(script)
    assert evaluate("--budget", 0).exit_code == 0
    assert "tie" in {call.task for call in server.calls}
    assert "| No answer | 1.00 | 1.00 | 0.00 | 0.00 | 0.00 |" in (out / "report.md").read_text()


def test_a_council_that_never_gives_a_usable_answer_is_scored_too(report_on, local):
    [(clean, _)] = questions = decisions(1, 1)
    script = Skilled(questions)
    script.on("turn", reply="No.")
    local(script)
    assert "| No answer | 0.00 | 0.00 | 1.00 | 1.00 | 1.00 |" in report_on((clean,))


def test_a_time_limit_stops_the_run(evaluate, local):
    server = local(Skilled([]))
    result = evaluate("--budget", 0, "--minutes", 0)
    assert result.exit_code == 0 and "0 of 1 questions are complete" in result.output and not server.calls


def test_a_refused_key_is_named_after_one_call(evaluate, claude):
    api = claude(lambda call: HttpError(401, "authentication_error", "Invalid API key"))
    result = evaluate("--budget", 50)
    assert result.exit_code == 1 and "key" in result.output and len(api.calls) == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--budget", "nan"], "budget"),
        (["--budget", "inf"], "is not a number"),
        (["--budget", "-1"], "--budget"),
        (["--budget", "ten"], "--budget"),
        (["--count", "0"], "--count"),
        (["--depth", "bottomless"], "quick, standard, deep"),
        (["--questions", "q.json"], "Give QUESTIONS and RESOLUTIONS"),
        (["--out", "~no-such-user/eval"], "leads nowhere"),
    ],
)
def test_a_bad_argument_is_named(evaluate, out, arguments, said):
    result = evaluate(*arguments)
    assert result.exit_code and said in result.output and not out.exists()


def test_the_embedded_model_is_refused(evaluate, monkeypatch):
    monkeypatch.setenv("COUNCIL_PROVIDER", "local")
    assert "Set `local_url`" in evaluate("--budget", 0).output


def test_a_folder_that_is_not_this_evaluations_is_left_alone(evaluate, local, out, tmp_path):
    local(Skilled([]))
    start = ("--budget", 0, "--minutes", 0)
    (tmp_path / "vault/.obsidian").mkdir(parents=True)
    assert "is inside a vault" in evaluate(*start, "--out", tmp_path / "vault/eval").output
    assert "holds something other" in evaluate(*start, "--out", tmp_path).output
    evaluate(*start)
    assert "differs from this one in: seed" in evaluate(*start, "--seed", 2).output
    (out / "setup.json").write_text("{")
    assert "setup.json is damaged" in evaluate(*start).output


def test_two_runs_cannot_share_a_folder(evaluate, local, out, monkeypatch):
    local(Skilled([]))
    evaluate("--budget", 0, "--minutes", 0)
    monkeypatch.setenv("XDG_STATE_HOME", str(out / "state"))
    with serve_alone(out):
        assert "already running" in evaluate("--budget", 0).output


def test_make_takes_a_budget_from_its_command_line_and_never_from_the_environment(monkeypatch):
    def command(*arguments):
        make = ["make", "--dry-run", "--old-file=.venv/.run", "eval", *arguments]
        return subprocess.check_output(make, cwd=Path(__file__).parents[2], text=True)

    monkeypatch.setenv("BUDGET", "99")
    assert "--budget" not in command() + command("BUDGET=")
    assert '--budget "0"' in command("BUDGET=0")
