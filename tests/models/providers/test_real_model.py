"""Whole sessions through the real command and a tiny real model. It talks nonsense, so only protocol is checked."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.desk import SEND, Desk, properties, tick, type_under, wait_for
from tests.llama_cpp import made_gguf, real_llama_cpp
from tests.ollama import MODEL, real_ollama

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
COMMAND = Path(sys.executable).with_name("council-daemon")
PATIENCE_SECONDS = 3600  # Only so that a hang ends.


@contextmanager
def running(vault, log, **settings):
    """As `make run` starts it, for someone with no key."""
    environment = os.environ | {f"COUNCIL_{name.upper()}": value for name, value in settings.items()}
    environment |= {"COUNCIL_LOCAL_SEED": "1"}  # For a server. The embedded runtime always starts from one seed.
    command = [COMMAND, "run", vault, "--or-local"]
    with (
        log.open("w") as out,
        subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=out) as daemon,
    ):
        try:
            yield daemon
        finally:
            daemon.send_signal(signal.SIGINT)
            print(log.read_text())
    assert daemon.returncode == 0


def answer(gate):
    """As a user in a hurry. At a failure, Retry is ticked already."""
    match properties(gate)["gate"]:
        case "interview":
            if "In your own words:" in gate.read_text(encoding="utf-8"):
                type_under(gate, "## 1.", "I have an hour a month for upkeep.")
        case "tie":
            tick(gate, "", under="## 1.")
    tick(gate, SEND, under="## Done?")


def sit_through(desk, daemon, most_retries):
    """Answer each gate as it appears, until the session is done."""
    answered = []

    def news():
        time.sleep(0.5)  # The model needs the processor more.
        assert daemon.poll() is None, "The daemon has stopped."
        session = desk.sessions[0]
        status = session.status
        assert status["council_status"] != "paused", session.read("status")
        assert "Daemon" not in status.get("waiting_on", ""), desk.daemon_note
        return session if status["council_status"] == "done" or len(session.gates) > len(answered) else None

    while (session := wait_for(news, PATIENCE_SECONDS)).state != "done":
        gate = session.gate
        assert session.gate_kinds.count("failure") <= most_retries, gate.read_text(encoding="utf-8")
        answer(gate)
        answered.append(gate)
    return session


def holds_a_whole_session(tmp_path, *, most_retries, **settings):
    desk, log = Desk(tmp_path / "vault", api=None), tmp_path / "daemon.log"
    with running(desk.root, log, **settings) as daemon:
        wait_for(lambda: "Watching" in desk.daemon_note, 300)
        request = desk.ask(depth="quick")
        asked = request.read_bytes()
        session = sit_through(desk, daemon, most_retries)

    outcome = session.outcome
    assert session.gate_kinds[0] == "interview"
    assert len(outcome["participants"]) == sum(outcome["votes"].values()) == 3
    assert outcome["votes"][outcome["winner"]] == max(outcome["votes"].values())
    assert session.status["cost_usd"] == 0
    assert not session.sections("research/")
    for member in outcome["participants"]:
        assert session.record(f"round-1/{member}")["bill"]["model"] == settings["local_model"]
        assert re.search(rf"^## .*{session.id}/outcome.*\(local\)$", desk.memory(member), re.MULTILINE)
    assert request.read_bytes() == asked
    assert "Traceback" not in log.read_text()
    return session


@pytest.mark.model
def test_with_no_key_the_embedded_model_takes_a_question_to_its_outcome(tmp_path):
    session = holds_a_whole_session(tmp_path, most_retries=0, local_model=TINY)
    assert [session.record(step) for step in session.steps if ".failed-" in step] == []


@pytest.mark.ollama
def test_a_real_ollama_takes_a_question_to_its_outcome(tmp_path):
    (tmp_path / "ollama").mkdir()
    with real_ollama(tmp_path / "ollama", source=TINY) as url:
        holds_a_whole_session(tmp_path, most_retries=6, local_url=url, local_model=MODEL)


@pytest.mark.llamacpp
def test_a_real_llama_cpp_takes_a_question_to_its_outcome(tmp_path):
    (tmp_path / "ollama").mkdir()
    with real_llama_cpp(made_gguf(tmp_path / "ollama"), tmp_path / "llama.log") as url:
        holds_a_whole_session(tmp_path, most_retries=6, local_url=url, local_model=MODEL)
