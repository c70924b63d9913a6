"""A program written against a release keeps working: its imports resolve, and its calls are accepted."""

import inspect
import os
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

from tests.desk import Desk

HERE = Path(__file__).parent
OFFERED = [line for path in HERE.glob("release-*.txt") for line in path.read_text().splitlines() if line[0] != "#"]


def complaint(line):
    """Why what a line of a release's list names cannot be used as it was, or None."""
    path, _, arguments = line.removesuffix(")").partition("(")
    module, _, name = path.partition(":")
    try:
        offered = reduce(getattr, filter(None, name.split(".")), import_module(f"council_daemon.{module}"))
        if hasattr(offered, "model_rebuild"):  # Until it is built, a record's shape shows no fields.
            offered.model_rebuild()
        if "(" in line:
            for positional, keywords in calls(arguments):
                renamed = getattr(offered.__init__ if inspect.isclass(offered) else offered, "new_by_old", {})
                inspect.signature(offered).bind(*positional, **{renamed.get(each, each): 0 for each in keywords})
    except (ImportError, AttributeError, TypeError) as error:
        return f"{line}: {error}"
    return None


def calls(arguments):
    """The fullest call by position, the fullest by keyword, and the barest."""
    positional, _, keywords = (part.split() for part in arguments.partition("*"))
    yield positional, [name.rstrip("=") for name in keywords]
    yield [], [name.rstrip("=") for name in (*positional, *keywords)]
    yield [], [name for name in (*positional, *keywords) if not name.endswith("=")]


def test_every_module_and_name_of_a_release_is_there_and_takes_the_same_arguments():
    assert "service.loop:serve(vault settings * once= take_over= now= providers= on_ready=)" in OFFERED
    assert list(filter(None, map(complaint, OFFERED))) == []


def test_a_program_that_brings_its_own_provider_runs_unchanged(tmp_path):
    desk = Desk(tmp_path / "vault", api=None)
    desk.ask(interrupt="never", web=False, depth="quick")
    program = [sys.executable, HERE / "own_provider.py", desk.root]
    done = subprocess.run(program, capture_output=True, text=True, env=os.environ, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert desk.sessions[0].state == "done"
    assert "failed" not in desk.sessions[0].read("outcome")
    assert done.stdout.strip() == f"{desk.sessions[0].outcome['winner']} won"
