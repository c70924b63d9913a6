"""The command as a process: exit codes, signals, pipes and terminals."""

import os
import pty
import select
import shutil
import signal
import subprocess
import sys
import unicodedata
from contextlib import contextmanager
from importlib.metadata import version

import pytest

from council_daemon.host.lock import serve_alone
from council_daemon.settings.places import key_file
from tests.desk import QUESTION

COMMAND = [sys.executable, "-m", "council_daemon"]


def run(*arguments, stdout=subprocess.PIPE, **variables):
    return subprocess.run(
        [*COMMAND, *arguments],
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        errors="replace",
        timeout=120,
    )


class Terminal:
    def __init__(self, keyboard, process):
        self.keyboard, self.process, self.screen = keyboard, process, b""

    def read_until(self, words):
        while words.encode() not in self.screen:
            assert select.select([self.keyboard], [], [], 120)[0], self.screen
            self.screen += os.read(self.keyboard, 4096)
        return self.screen.decode(errors="replace")

    def type(self, keys):
        os.write(self.keyboard, keys.encode())


@contextmanager
def on_terminal(*arguments, **variables):
    keyboard, device = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
    # Its own session, so that a hidden prompt cannot reach the terminal of whoever runs the tests.
    process = subprocess.Popen([*COMMAND, *arguments], env=os.environ | variables, start_new_session=True, **streams)
    try:
        yield Terminal(keyboard, process)
    finally:
        process.kill()
        process.wait()
        os.close(device)
        os.close(keyboard)


def test_version_and_completion():
    assert run("--version").stdout == f"council-daemon {version('council-daemon')}\n"
    completed = run(_COUNCIL_DAEMON_COMPLETE="complete_bash", COMP_WORDS="council-daemon ti", COMP_CWORD="1")
    assert completed.stdout.split() == ["timeline"]


def test_list_and_help_import_nothing_slow(desk):
    desk.write("Council/sessions/2026-01-01_a/status", "---\ncouncil_status: done\n---\n")
    for arguments in (["--help"], ["list", "--vault", desk.root]):
        log = run(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
        imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "typer" in imported
        # Typer loads pydantic to read a command's arguments. Building the protocol's models would cost as much again.
        assert not imported & {"council_daemon.protocol", "jinja2", "anthropic", "asyncio", "markdown_it", "rich"}


def test_only_what_needs_an_edit_exits_2(desk, tmp_path):
    assert run("run", desk.root, "--once", COUNCIL_BUDGET="lots").returncode == 2
    assert run("run", desk.root, "--provider", "other").returncode == 2
    assert run("run", tmp_path / "unmounted" / "Notes").returncode == 1
    with serve_alone(desk.root):
        locked = run("run", desk.root, "--once")
    assert (locked.returncode, "Another daemon" in locked.stderr) == (1, True)
    desk.write("Council/Daemon", "---\nhost: elsewhere\nsince: 1\nserving: true\n---\n")
    standby = run("run", desk.root, "--once")
    assert (standby.returncode, "elsewhere" in standby.stderr) == (1, True)


def test_a_new_folder_is_made_but_never_over_an_unmounted_vault(tmp_path):
    root = tmp_path / "Notes"
    assert (run("run", root, "--once", NOTIFY_SOCKET=str(tmp_path / "notify")).returncode, root.exists()) == (1, False)
    first = run("run", root, "--once")
    assert first.returncode == 0 and (root / "Council" / "Council.md").exists()
    assert "No Claude key" in first.stdout and first.stdout.endswith("Nothing is waiting.\n")
    shutil.rmtree(root)
    assert (run("run", root, "--once").returncode, root.exists()) == (1, False)
    root.mkdir()  # A bare mount point.
    assert (run("run", root, "--once").returncode, list(root.iterdir())) == (1, [])
    assert run("init", root).returncode == 0


def test_once_ends_with_what_waits_and_the_sdks_debug_log_stays_shut(desk):
    desk.ask(f"{QUESTION}\n\ncanary-in-the-prompt")
    desk.ask("What now?", name="Bad", depth="medium")
    done = run("run", desk.root, "--once", ANTHROPIC_LOG="debug")
    assert "canary" in desk.calls()[0].text and "canary" not in done.stdout + done.stderr
    gate, refusal = done.stdout.splitlines()[-2:]
    assert gate.endswith("questions-1.md") and "did not start" in refusal


def test_a_librarys_error_is_logged_without_its_words():
    program = """if True:
        import logging
        from council_daemon.commands.terminal import log_to_terminal
        log_to_terminal()
        logging.getLogger("openai").error("Bad request: %s", "canary", exc_info=ValueError("canary"))
    """
    said = subprocess.check_output([sys.executable, "-c", program], stderr=subprocess.STDOUT, text=True)
    assert "openai" in said and "ValueError" in said and "canary" not in said


def test_a_closed_pipe_leaves_no_traceback(desk):
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["--help"], ["list", "--json", "--vault", desk.root]):
        assert run(*arguments, stdout=writer).stderr == ""
    os.close(writer)


def test_wide_text_fits_a_narrow_terminal_and_survives_a_plain_one(desk, script):
    script.on("turn", headline="引っ越すべきです。" * 8)
    desk.decide(cast=["holt", "vaasa"], depth="quick", web=False)
    with on_terminal("board", "--vault", desk.root, COLUMNS="30", TERM="xterm") as terminal:
        lines = terminal.read_until("Vaasa").splitlines()
    assert max(sum(1 + (unicodedata.east_asian_width(char) == "W") for char in line) for line in lines) <= 30
    assert "".join(lines).count("引") >= 8
    assert "Magnus Holt" in run("board", "--vault", desk.root, PYTHONIOENCODING="iso8859-15").stdout


@pytest.mark.parametrize(("typed", "using"), [("sk-ant-dummy", "Using Claude"), ("", "Using the built-in local model")])
def test_the_key_prompt_stores_a_key_unseen_or_falls_back_and_ctrl_c_stops_cleanly(desk, monkeypatch, typed, using):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with on_terminal("run", desk.root, "--or-local") as terminal:
        terminal.read_until("press Enter to use a local model: ")
        terminal.type(f"{typed}\n")
        screen = terminal.read_until("Ctrl-C")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.process.wait(60) == 0
    assert using in screen and "sk-ant" not in screen
    if typed:
        assert (key_file().read_text(), key_file().stat().st_mode & 0o777) == (f"{typed}\n", 0o600)
    else:
        assert not key_file().exists()


@pytest.mark.parametrize(
    ("typed", "using"), [("", "the built-in local model"), ("OpenAI", "OpenAI"), ("sk-or-dummy-key", "OpenRouter")]
)
def test_another_vendors_key_is_offered_and_never_taken_unasked(desk, monkeypatch, typed, using):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    for variable in ("OPENAI_BASE_URL", "OPENROUTER_BASE_URL"):
        monkeypatch.setenv(variable, desk.api.url)
    with on_terminal("run", desk.root, "--or-local") as terminal:
        assert "There is a key for OpenAI" in terminal.read_until("press Enter to use a local model: ")
        terminal.type(f"{typed}\n")
        assert f"Using {using}" in terminal.read_until("Ctrl-C")
        terminal.process.send_signal(signal.SIGINT)
    assert not key_file().exists() and key_file("openrouter").exists() == (using == "OpenRouter")


def test_ctrl_c_while_typing_a_question_writes_nothing(desk):
    with on_terminal("ask", "--vault", desk.root) as terminal:
        terminal.read_until("Ctrl-D")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.process.wait(60) == 130
    assert not (desk.council / "requests").exists()
