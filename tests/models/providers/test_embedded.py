import asyncio
import json
import os
import platform
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from council_daemon.faults import Fault
from council_daemon.models.call import CallFailed, Progress, ProviderDown, Transient
from council_daemon.models.providers.embedded import Embedded
from council_daemon.roles import schema
from council_daemon.settings import Settings
from council_daemon.settings.places import cache_dir
from tests.models.local_calls import Advice, closing, once, prompt

pytest.importorskip("mistralrs", reason="It has no wheel for this machine.")

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BRIEF = prompt(SMALL, schema={"title": "Vote", "enum": ["yes", "no"]})
SLOW = prompt(SMALL, shared="word " * 7000)


def embedded(model=SMALL, report=lambda line: None, **options):
    return Embedded(Settings(local_model=model), report, **options)


async def ask(model, prompt=BRIEF):
    return await model.complete(prompt, Progress())


def running(pid):
    with suppress(OSError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False


FILES = {
    "config.json": "{}",
    "tokenizer.json": "{}",
    "tokenizer_config.json": "{}",
    "chat_template.jinja": "",
    "model.safetensors.index.json": json.dumps(
        {"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}
    ),
    "model-1.safetensors": "Not weights",
    "model-2.safetensors": "Not weights",
}


def write_model(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)


@pytest.fixture
def offline(monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield


def test_a_failed_download_holds_the_provider_and_clears_its_line(offline):
    lines = []
    with pytest.raises(ProviderDown, match=r"could not be downloaded.*connection"):
        once(embedded("nobody/nothing", lines.append), prompt("nobody/nothing"))
    assert lines == ["Looking up nobody/nothing", ""]


def test_a_machine_with_no_build_is_told_what_to_use_instead(monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", None)
    monkeypatch.setattr(platform, "machine", lambda: "riscv64")
    with pytest.raises(ProviderDown, match=r"no build for this machine.*riscv64.*`local_url`"):
        once(embedded(), BRIEF)


def test_the_check_downloads_nothing():
    assert "will be downloaded" in once(embedded("nobody/nothing"))


@pytest.mark.parametrize("missing", FILES)
def test_a_model_with_a_file_missing_does_not_count_as_there(tmp_path, missing):
    write_model(tmp_path)
    assert "is on this machine" in once(embedded(str(tmp_path)))
    (tmp_path / missing).unlink()
    with pytest.raises(Fault, match="no complete chat model"):
        once(embedded(str(tmp_path)))


def test_a_name_that_is_no_model_is_explained(tmp_path):
    for name in (str(tmp_path), str(tmp_path / "absent"), "llama3.2:3b"):
        with pytest.raises(Fault, match="Set `local_model`"):
            once(embedded(name))


def test_a_model_that_cannot_load_is_explained_and_the_terminal_stays_clean(tmp_path, capfd, offline):
    write_model(tmp_path)
    with pytest.raises(ProviderDown, match="could not be loaded"):
        once(embedded(str(tmp_path)), prompt(str(tmp_path)))
    assert capfd.readouterr() == ("", "")


@pytest.mark.model
class TestRealModel:
    @pytest.fixture(autouse=True)
    def one_cache(self, isolated, monkeypatch, tmp_path_factory):
        """The model is quantised once for all these tests."""
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "embedded"))

    def test_replies_keep_to_the_schema_and_spend_nothing_on_whitespace(self, capfd):
        async def two():
            async with closing(embedded()) as model:
                return await asyncio.gather(*(ask(model, prompt(SMALL, own=name)) for name in ("Holt", "Mira")))

        for completion in asyncio.run(two()):
            Advice.model_validate_json(completion.text)
            assert completion.text.startswith('{"answer": "')
            assert "\n" not in completion.text
        assert capfd.readouterr() == ("", "")

    def test_prose_needs_no_schema_and_is_handed_on_as_it_is_written(self):
        seen, hello = [], prompt(SMALL, system="Be brief.", shared="", own="Say hello.", schema=None)

        async def greet():
            async with closing(embedded()) as model:
                return await model.complete(hello, Progress(on_text=seen.append))

        completion = asyncio.run(greet())
        assert len(seen) > 1 and seen[-1] == completion.text and completion.usage.output_tokens > 1

    def test_every_start_gives_the_same_reply_to_the_same_prompt(self):
        story = prompt(SMALL, schema={"title": "Story", "type": "string", "minLength": 40, "maxLength": 60})
        assert once(embedded(), story).text == once(embedded(), story).text

    def test_a_model_that_wants_to_say_nothing_or_too_much_still_gives_a_valid_reply(self):
        terse = schema.shape("terse", options=schema.several(schema.line(20), 2, 2), why=schema.text(20))
        wordy = schema.shape("wordy", answer=schema.text(900, least=600))
        nothing = 'Reply with exactly this: {"options": ["None", ""], "why": " "}'

        async def run():
            async with closing(embedded()) as model:
                asked = prompt(SMALL, shared="", own=nothing, schema=terse.model_json_schema())
                terse.model_validate_json((await ask(model, asked)).text)
                short = await ask(model, prompt(SMALL, max_tokens=40, schema=wordy.model_json_schema()))
                assert wordy.model_validate_json(short.text).answer
                assert "shorter reply" in short.notices[0]

        asyncio.run(run())

    def test_a_cut_off_reply_and_an_overflow_fail_and_leave_the_model_loaded(self):
        async def run():
            async with closing(embedded()) as model:
                with pytest.raises(CallFailed, match="cut off") as cut:
                    await ask(model, prompt(SMALL, max_tokens=3))
                assert cut.value.paid.usage.output_tokens == 3
                pid = model.pid
                with pytest.raises(CallFailed, match="holds 8,192") as overflow:
                    await ask(model, prompt(SMALL, shared="word " * 8000))
                assert overflow.value.final
                assert json.loads((await ask(model)).text) in ("yes", "no")
                assert model.pid == pid

        asyncio.run(run())

    def test_quantised_weights_are_reused_offline_and_remade_when_damaged(self, request):
        def first_line():
            lines = []
            once(embedded(report=lines.append), BRIEF)
            return lines[0]

        first_line()
        request.getfixturevalue("offline")
        assert first_line() == f"Loading {SMALL}"
        (shard,) = cache_dir().rglob("*.uqff")
        os.truncate(shard, 1000)
        assert first_line().startswith("Preparing")

    def test_a_first_call_downloads_only_what_it_needs_and_says_so(self, monkeypatch, tmp_path):
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        lines = []
        once(embedded(report=lines.append), BRIEF)
        assert lines[1] == f"Downloading {SMALL}: 0.0 of 0.3 GB"
        assert lines[-2].startswith("Preparing")
        assert lines[-1] == ""
        assert not list(tmp_path.rglob("*.onnx"))

    def test_an_idle_model_ends_and_starts_again(self):
        async def run():
            async with closing(embedded(idle_seconds=0.05)) as model:
                await ask(model)
                pid = model.pid
                async with asyncio.timeout(60):
                    while running(pid):
                        await asyncio.sleep(0.02)
                await ask(model)
                assert model.pid not in (None, pid)

        asyncio.run(run())

    @pytest.mark.parametrize("ending", ["crash", "cancel", "close"])
    def test_a_call_ends_with_its_process(self, ending):
        async def run():
            async with closing(embedded()) as model:
                await ask(model)
                pid, call = model.pid, asyncio.create_task(ask(model, SLOW))
                await asyncio.sleep(0.1)
                if ending == "crash":
                    os.kill(pid, signal.SIGKILL)
                elif ending == "cancel":
                    call.cancel()
                else:
                    await model.close()
                with pytest.raises(asyncio.CancelledError if ending == "cancel" else Transient):
                    await call
                assert not running(pid)
                if ending != "close":
                    assert json.loads((await ask(model)).text) in ("yes", "no")

        asyncio.run(run())

    @pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the child ends after its call.")
    def test_a_busy_model_dies_with_a_killed_daemon(self):
        daemon = """if True:
            import asyncio
            from tests.models.providers.test_embedded import SLOW, ask, embedded
            async def run():
                await ask(model := embedded())
                asyncio.get_running_loop().call_later(0.2, lambda: print(model.pid, flush=True))
                await ask(model, SLOW)
            asyncio.run(run())
        """
        root = Path(__file__).parents[3]
        with subprocess.Popen([sys.executable, "-c", daemon], cwd=root, stdout=subprocess.PIPE) as parent:
            pid = int(parent.stdout.readline())
            assert running(pid)
            parent.kill()
        for _ in range(200):
            if not running(pid):
                break
            time.sleep(0.05)
        assert not running(pid)
