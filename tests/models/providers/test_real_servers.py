"""The hosted providers against servers that we did not write, with a tiny model. Only protocol is checked."""

import asyncio
import json
from dataclasses import replace

import pytest

from council_daemon.models.call import CallFailed, Progress
from council_daemon.models.providers.claude import Claude
from council_daemon.settings import Settings
from tests.desk import Desk, wait_for
from tests.litellm import KEY, real_litellm
from tests.llama_cpp import made_gguf, real_llama_cpp
from tests.models.claude_calls import TURN
from tests.models.providers.test_real_model import running, sit_through
from tests.ollama import MODEL, real_ollama


@pytest.fixture
def ollama(tmp_path):
    (tmp_path / "ollama").mkdir()
    with real_ollama(tmp_path / "ollama") as url:
        yield url


@pytest.mark.llamacpp
def test_a_mixed_council_sits_across_a_real_ollama_and_a_real_llama_cpp(ollama, tmp_path):
    (tmp_path / "converter").mkdir()
    gguf = made_gguf(tmp_path / "converter")
    desk, log, models = Desk(tmp_path / "vault", api=None), tmp_path / "daemon.log", [f"olla:{MODEL}", f"cpp:{MODEL}"]
    with real_llama_cpp(gguf, tmp_path / "llama.log") as llama_cpp:
        urls = {"olla": ollama, "cpp": llama_cpp}
        settings = {name: models[1] for name in vars(Settings()) if name.endswith("_model") and name != "local_model"}
        settings |= {
            "provider": "mixed",
            "member_models": ", ".join(models),
            "servers": json.dumps(
                {name: {"url": url, "context": 8192, "parallel_calls": 1} for name, url in urls.items()}
            ),
            "prices": json.dumps({model: {"input": 1, "output": 4} for model in models}),
            "stall_seconds": "600",
        }
        with running(desk.root, log, **settings) as daemon:
            wait_for(lambda: "Watching" in desk.daemon_note, 300)
            desk.ask(depth="quick", cast=["holt", "vaasa"])
            session = sit_through(desk, daemon, most_retries=6)

    for step in ("round-1", "vote"):
        assert [session.record(f"{step}/{member}")["bill"]["model"] for member in ("holt", "vaasa")] == models
    assert sum(session.outcome["votes"].values()) == 2 and session.status["cost_usd"] > 0
    assert "Traceback" not in log.read_text()


@pytest.mark.litellm
def test_the_claude_provider_works_through_a_real_litellm(ollama, tmp_path, monkeypatch):
    choice = {"type": "string", "enum": ["yes", "no"]}
    prompt = replace(TURN, schema=TURN.schema | {"properties": {"answer": choice}}, max_tokens=200)

    async def ask():
        claude = Claude(Settings(stall_seconds=600), lambda: KEY)
        try:
            completion = await claude.complete(prompt, Progress())
            assert json.loads(completion.text)["answer"] in choice["enum"] and completion.usage.cost_usd > 0
            with pytest.raises(CallFailed, match="cut off"):
                await claude.complete(replace(prompt, max_tokens=2), Progress())
        finally:
            await claude.close()

    with real_litellm(tmp_path, ollama, prompt.model) as url:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        asyncio.run(ask())
