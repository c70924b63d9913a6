import asyncio
import os
from contextlib import ExitStack
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from council_daemon import load_settings
from evaluation import report, run
from evaluation.__main__ import app
from evaluation.scores import score
from evaluation.workspace import Setup, Workspace
from tests.fake_api import FakeAPI
from tests.fake_openai import FakeOpenAI


@pytest.fixture
def out(tmp_path):
    return tmp_path / "eval"


@pytest.fixture
def evaluate(out):
    """Runs the command as if in a process of its own, at quick depth."""

    def command(*arguments):
        own = {"XDG_STATE_HOME": os.environ["XDG_STATE_HOME"]}
        arguments = ["--out", out, "--depth", "quick", "--count", 1, *arguments]
        return CliRunner().invoke(app, list(map(str, arguments)), env=own, catch_exceptions=False)

    return command


@pytest.fixture
def report_on(out):
    """The report on chosen cases. The command asks both twins of each question, and each twin takes two sessions."""

    def evaluate(*questions, depth="quick"):
        setup = Setup(seed=1, depth=depth, source="chosen cases", models=("scripted",), strongest="scripted")
        workspace = Workspace(out, setup, replace(load_settings(), suggest=False), budget=500)
        with workspace.held():
            asyncio.run(run.run(workspace, questions, print))
        return report.table(setup, score(workspace, questions))

    return evaluate


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def local(servers, monkeypatch):
    """Puts a script behind a stand-in for the user's own server."""

    def start(script):
        server = servers.enter_context(FakeOpenAI(script))
        for name, value in {"PROVIDER": "local", "LOCAL_URL": server.url, "LOCAL_MODEL": "scripted"}.items():
            monkeypatch.setenv(f"COUNCIL_{name}", value)
        return server

    return start


@pytest.fixture
def claude(servers, monkeypatch):
    """Puts a script behind the stand-in for Claude's API, which bills each call."""

    def start(script):
        api = servers.enter_context(FakeAPI(script))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", api.key)
        return api

    return start
