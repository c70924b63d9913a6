import os
from contextlib import ExitStack

import pytest
from typer.testing import CliRunner

from evaluation.__main__ import app
from tests.fake_api import FakeAPI
from tests.fake_openai import FakeOpenAI


@pytest.fixture
def out(tmp_path):
    return tmp_path / "eval"


@pytest.fixture
def evaluate(out):
    """Runs the command as if in a process of its own, at quick depth."""

    def run(*arguments):
        own = {"XDG_STATE_HOME": os.environ["XDG_STATE_HOME"]}
        arguments = ["--out", out, "--depth", "quick", "--count", 1, *arguments]
        return CliRunner().invoke(app, list(map(str, arguments)), env=own, catch_exceptions=False)

    return run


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
