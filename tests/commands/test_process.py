"""The command as a process: exit codes, signals, pipes and terminals."""

import gc
import logging
import os
import shutil
import signal
import subprocess
import sys
import unicodedata
from importlib.metadata import version

import pytest

from council_daemon.host.lock import serve_alone
from council_daemon.settings.places import key_file
from tests.commands.terminal import COMMAND, on_terminal, on_terminal_in_a_thread
from tests.desk import QUESTION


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


@pytest.fixture(autouse=True)
def process_as_it_was(monkeypatch):
    """Some tests call `run` in this process, to spare starting another. This puts back what it sets."""
    logger = logging.getLogger("council_daemon")
    for name in ("handlers", "propagate"):
        monkeypatch.setattr(logger, name, getattr(logger, name))
    level, threshold, interval = logger.level, gc.get_threshold(), sys.getswitchinterval()
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    yield
    logger.setLevel(level)
    gc.set_threshold(*threshold)
    sys.setswitchinterval(interval)
    for each, handler in handlers.items():
        signal.signal(each, handler)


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


def test_only_what_needs_an_edit_exits_2(cli, desk, tmp_path):
    assert run("run", desk.root, "--once", COUNCIL_BUDGET="lots").returncode == 2
    assert cli("run", desk.root, "--provider", "other").code == 2
    assert cli("run", tmp_path / "unmounted" / "Notes").code == 1
    with serve_alone(desk.root):
        locked = run("run", desk.root, "--once")
    assert (locked.returncode, "Another daemon" in locked.stderr) == (1, True)
    desk.write("Council/Daemon", "---\nhost: elsewhere\nsince: 1\nserving: true\n---\n")
    standby = cli("run", desk.root, "--once")
    assert (standby.code, "elsewhere" in standby.err) == (1, True)


def test_a_new_folder_is_made_but_never_over_an_unmounted_vault(cli, monkeypatch, tmp_path):
    root = tmp_path / "Notes"
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with monkeypatch.context() as as_a_service:
        as_a_service.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
        assert (cli("run", root, "--once").code, root.exists()) == (1, False)
    first = run("run", root, "--once")
    assert first.returncode == 0 and (root / "Council" / "Council.md").exists()
    assert "no Claude API key" in first.stdout and first.stdout.endswith("Nothing is waiting.\n")
    shutil.rmtree(root)
    assert (cli("run", root, "--once").code, root.exists()) == (1, False)
    root.mkdir()  # A bare mount point.
    assert (cli("run", root, "--once").code, list(root.iterdir())) == (1, [])
    assert cli("init", root).code == 0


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


@pytest.mark.parametrize(
    ("answers", "using", "start"),
    [
        ({"Number": ""}, "the built-in local model", on_terminal_in_a_thread),
        ({"Number": "OpenAI"}, "OpenAI", on_terminal_in_a_thread),
        ({"Number [": "key", "Number: ": "claude", "not shown): ": "the key"}, "Claude", on_terminal),
    ],
)
def test_with_no_key_another_way_is_offered_and_never_taken_unasked(desk, monkeypatch, answers, using, start):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    monkeypatch.setenv("OPENAI_BASE_URL", desk.api.url)
    with start("run", desk.root, "--or-local") as terminal:
        assert "Use OpenAI" in terminal.read_until("Number")
        for question, typed in answers.items():
            terminal.answer(question, typed.replace("the key", desk.api.key))
        screen = terminal.read_until("Ctrl-C")
        terminal.ctrl_c()
        assert terminal.exit_code() == 0
    assert f"Using {using}" in screen and desk.api.key not in screen
    if using == "Claude":
        assert (key_file().read_text(), key_file().stat().st_mode & 0o777) == (f"{desk.api.key}\n", 0o600)
    else:
        assert not key_file().exists()


def test_ctrl_c_while_typing_a_question_writes_nothing(desk):
    with on_terminal("ask", "--vault", desk.root) as terminal:
        terminal.read_until("Ctrl-D")
        terminal.ctrl_c()
        assert terminal.exit_code() == 130
    assert not (desk.council / "requests").exists()
