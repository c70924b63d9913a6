"""What the tests of faults share: small requests, and ways to see what was paid and written."""

import asyncio
import ctypes
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from council_daemon.engine.stopping import Stop
from council_daemon.host.lock import vault_state_dir
from council_daemon.settings.places import state_dir
from tests.council import member_of, round_of, task_of
from tests.desk import properties, wait_for

SMALL = {"depth": "quick", "cast": ["holt", "vaasa"], "web": False, "interrupt": "never"}
ALONE = SMALL | {"cast": ["holt"]}
THREE = SMALL | {"cast": ["holt", "vaasa", "koskela"]}
OPENING_CALLS = 2
"""The first opinion and the interview."""
SMALL_CALLS = 13
"""First opinion, interview, brief, audit, reply, check and card, and each member's turn, ballot and memory."""


class Snapshot:
    """A desk as it stood: its vault, what the machine kept about it, and the calls that it had made."""

    def __init__(self, desk, sessions, folder):
        shutil.copytree(desk.root, folder / "vault")
        shutil.copytree(vault_state_dir(desk.root), folder / "state")
        shutil.copy(state_dir() / "ledger.sqlite", folder)
        self.folder, self.calls, self.today = folder, desk.calls(), desk.today
        self.ids = [session.id for session in sessions]

    def restore(self, desk):
        shutil.copytree(self.folder / "vault", desk.root, dirs_exist_ok=True)
        shutil.copytree(self.folder / "state", vault_state_dir(desk.root))
        shutil.copy(self.folder / "ledger.sqlite", state_dir())
        desk.api.calls += self.calls
        desk.today = self.today
        by_id = {session.id: session for session in desk.sessions}
        return [by_id[id] for id in self.ids]


def records(session):
    return session.steps


def step_of(call):
    """The record that a call would leave, in a session without research."""
    member, round = member_of(call), round_of(call)
    steps = {"turn": f"round-{round}/{member}", "ballot": f"vote/{member}", "memory": f"memory/{member}"}
    return (steps | {"digest": f"digest-{round}"}).get(call.task, task_of(call))


def billed(desk):
    """By the stand-in API's own count."""
    return sum(call.cost for call in desk.calls())


def spent(desk):
    with closing(sqlite3.connect(state_dir() / "ledger.sqlite")) as ledger:
        return (ledger.execute("SELECT sum(nanodollars) FROM spend").fetchone()[0] or 0) / 1e9


def money_adds_up(desk):
    """Assert that the boards, any open budget gate, `Daemon.md` and the ledger agree, in a vault one month old."""
    boards = [session.status["cost_usd"] for session in desk.sessions]
    month = properties(desk.council / "Daemon.md")["month_usd"]
    assert month == pytest.approx(spent(desk), abs=0.0051)
    assert sum(boards) == pytest.approx(spent(desk), abs=0.0051 * len(boards))
    for session, board in zip(desk.sessions, boards, strict=True):
        is_open = session.gates and session.gate.stem in (session.status.get("waiting_on") or "")
        if is_open and (shown := re.search(r"It has spent \\?\$([\d.]+)", session.gate.read_text())):
            assert float(shown[1]) == pytest.approx(board, abs=0.011)
    return True


def wipe_state():
    shutil.rmtree(state_dir(), ignore_errors=True)


def changes_nothing(desk):
    """Assert that another pass writes nothing and calls nothing."""
    before, calls = desk.snapshot(), len(desk.calls())
    desk.run(once=True)  # A daemon that watches says in Daemon.md that it has come and gone.
    after = desk.snapshot()
    assert [path for path in {*before, *after} if before.get(path) != after.get(path)] == []
    assert desk.calls()[calls:] == []
    return True


@contextmanager
def in_mid_call(script, task, **which):
    """Hold back the replies to a task until the block ends. Yields an event that is set once one is asked for."""
    asked, released = threading.Event(), threading.Event()

    def reply(call, usual):
        asked.set()
        released.wait(60)
        return usual

    script.on(task, reply=reply, **which)
    try:
        yield asked
    finally:
        released.set()


def run_until(desk, task, count=1, **which):
    """`desk.run()`, stopped as by Ctrl-C at the `count`th new call for a task.

    Replies on their way are recorded and the status is written. Other notes may not have been filed yet.
    """
    stop, loops, respond = Stop(), [], desk.api.responder
    enough = len(desk.calls(task, **which)) + count

    def respond_or_stop(call):
        if len(desk.calls(task, **which)) >= enough:
            wait_for(lambda: loops[0]).call_soon_threadsafe(stop.asked.set)
        return respond(call)

    desk.api.responder = respond_or_stop
    session = desk.run(stop=stop, on_ready=lambda: loops.append(asyncio.get_running_loop()))
    desk.api.responder = respond
    assert stop.asked.is_set(), f"It came to rest before the call for {task}."
    return session


def wait_briskly(skip_time, condition):
    """`wait_for`, while the daemon's clock gains up to five seconds: enough for its pauses, and for no time-out."""
    steps = iter([0.2] * 25)
    return wait_for(lambda: condition() or skip_time(next(steps, 0)))


def wait_for_first_opinion(desk):
    """It runs beside the first steps, and would otherwise be on its way at whatever moment a test picks."""
    wait_for(lambda: "filed/first-opinion" in records(desk.sessions[0]))


def as_ordinary_user():
    """For `preexec_fn`: a process of root's then heeds file permissions too."""
    if os.getuid() == 0:
        for capability in (1, 2):  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH
            assert ctypes.CDLL(None).prctl(24, capability, 0, 0, 0) == 0  # PR_CAPBSET_DROP


@contextmanager
def command(desk, *arguments, env=(), **options):
    """The real `council-daemon run`, in a process of its own."""
    settings = {f"COUNCIL_{name.upper()}": str(value) for name, value in desk.settings.items()}
    line = [sys.executable, "-m", "council_daemon", "run", desk.root, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(line, env=os.environ | settings | dict(env), **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()
