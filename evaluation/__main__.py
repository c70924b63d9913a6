"""The command behind `make eval`."""

import asyncio
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from council_daemon import Fault, Settings, load_settings
from council_daemon.api.vaults import full_path
from council_daemon.commands.terminal import say
from council_daemon.protocol.records.depth import DEPTHS
from council_daemon.settings.vendors import LOCAL
from evaluation import against_chat, plain, report
from evaluation.cases import Question
from evaluation.decisions import decisions
from evaluation.estimate import Cost, cost_of
from evaluation.forecasts import forecasts
from evaluation.run import run
from evaluation.scores import score
from evaluation.wording import render
from evaluation.workspace import Setup, Workspace

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def evaluate(
    budget: Annotated[
        float | None, typer.Option(min=0, help="The most dollars to spend in this folder. Without it, nothing is sent.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="How many decisions or forecasts.")] = 20,
    depth: Annotated[str, typer.Option(help="quick, standard or deep.")] = "standard",
    seed: Annotated[int, typer.Option(help="Makes the decisions, or samples the forecasts.")] = 1,
    minutes: Annotated[float | None, typer.Option(min=0, help="Stop after this long, and report.")] = None,
    questions: Annotated[Path | None, typer.Option(help="A ForecastBench question set.")] = None,
    resolutions: Annotated[Path | None, typer.Option(help="Its resolution set.")] = None,
    chat: Annotated[bool, typer.Option("--chat", help="Have judges compare the outcome with a chat reply.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the run. Name it again to resume.")] = Path("build/eval"),
) -> None:
    """Measure the council against plain calls, on the models in your settings."""
    try:
        if not all(math.isfinite(number or 0) for number in (budget, minutes)):
            raise Fault("The budget or the time limit is not a number.", "Give one, such as BUDGET=20.")
        settings = _settings()
        if chat:
            _against_chat(
                Workspace(full_path(out), _setup(settings, seed, depth, "chat"), settings, budget or 0), count
            )
            return
        asked = _questions(questions, resolutions, seed, count)
        setup = _setup(settings, seed, depth, questions.name if questions else "generated decisions")
        workspace = Workspace(full_path(out), setup, settings, budget or 0)
        workspace.refuse_unusable()
        _say_estimate(workspace, asked, budget)
        if budget is not None:
            _run_and_report(workspace, asked, minutes)
    except Fault as fault:
        say(f"{fault.cause}\n{fault.remedy}", error=True)
        raise typer.Exit(1) from None


def _against_chat(workspace: Workspace, count: int) -> None:
    workspace.refuse_unusable()
    asked = against_chat.decisions()[:count]
    if not workspace.budget:
        say(f"It takes {len(asked)} sessions, and seven plain calls for each. Nothing was sent: state a BUDGET.")
        return
    with workspace.held():
        table = asyncio.run(against_chat.run(workspace, asked, say))
        workspace.write(workspace.folder / "report.md", table)
    say(f"\n{table}")


def _settings() -> Settings:
    """The user's models, without their alerts or index. A fixed seed would make a majority's calls all alike."""
    settings = load_settings()
    if settings.provider == LOCAL and not settings.local_url:
        raise Fault("The embedded model has no Auditor to measure.", "Set `local_url`, or choose another provider.")
    return replace(settings, folder=Settings.folder, exclude=[], notify=[], suggest=False, local_seed=None)


def _questions(question_file: Path | None, resolution_file: Path | None, seed: int, count: int) -> list[Question]:
    if question_file and resolution_file:
        return forecasts(full_path(question_file), full_path(resolution_file), seed, count)
    if question_file or resolution_file:
        raise Fault("ForecastBench keeps its questions and its answers apart.", "Give QUESTIONS and RESOLUTIONS.")
    return decisions(seed, count)


def _setup(settings: Settings, seed: int, depth: str, source: str) -> Setup:
    if not (known := next((name for name in DEPTHS if name == depth.strip().lower()), None)):
        raise Fault(f'There is no depth "{depth}".', f"Make it one of: {', '.join(DEPTHS)}.")
    models = tuple(profile.model for profile in plain.configured_models(settings))
    return Setup(seed=seed, depth=known, source=source, models=models, strongest=plain.strongest(settings).model)


def _say_estimate(workspace: Workspace, asked: list[Question], budget: float | None) -> None:
    due = [cases for question in asked if (cases := [case for case in question if not workspace.answers(case)])]
    costs = [cost_of(case, workspace.setup.depth, workspace.settings) for cases in due for case in cases]
    total = sum(costs, Cost())
    say(render("estimate.md", questions=len(due), cases=len(costs), cost=total, setup=workspace.setup, budget=budget))


def _run_and_report(workspace: Workspace, asked: list[Question], minutes: float | None) -> None:
    """However the run ends, what is complete is reported."""
    with workspace.held():
        try:
            with suppress(TimeoutError, KeyboardInterrupt):
                asyncio.run(asyncio.wait_for(run(workspace, asked, say), None if minutes is None else 60 * minutes))
        finally:
            if scores := score(workspace, asked):
                table = report.table(workspace.setup, scores)
                workspace.write(workspace.folder / "report.md", f"{table}\n\n![The differences](chart.svg)")
                workspace.write(workspace.folder / "chart.svg", report.chart(scores))
                say(f"\n{table}\n\nThe table and its chart are in {workspace.folder / 'report.md'}")
            done = scores.questions if scores else 0
            say(f"{done} of {len(asked)} questions are complete, and ${workspace.spent:.2f} is spent.")


if __name__ == "__main__":
    app(prog_name="python -m evaluation")
