"""`docs/commands.md` and the examples in `--help` are held to the commands."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from council_daemon.commands.cli import app

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")


def leaves(group, prefix=""):
    for name, command in group.commands.items():
        yield from leaves(command, f"{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


def flags(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag.startswith("--")}


COMMANDS = dict(leaves(get_command(app)))
ROWS = {row[1]: row[0] for row in re.finditer(r"^\| `([a-z]+(?: [a-z]+)?)\b.*", MANUAL.split("\n## ")[0], re.MULTILINE)}


def test_the_manual_lists_every_command_and_no_other():
    assert set(ROWS) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_gives_a_commands_own_flags(name):
    section = MANUAL.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
    table = "\n".join(re.findall(r"^\| `--[^|]*", section, re.MULTILINE))
    assert set(re.findall(r"--[a-z-]+", ROWS[name] + table)) == flags(COMMANDS[name])


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_parse(name):
    examples = re.findall(rf"council-daemon {name}\b([^<|\n]*)", COMMANDS[name].help.partition("Example")[2])
    assert examples
    for example in examples:
        COMMANDS[name].make_context(name, shlex.split(example))
