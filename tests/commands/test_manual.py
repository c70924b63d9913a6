"""`docs/commands.md` and the examples in `--help` are held to the commands, and the manual's links to its pages."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from council_daemon.commands.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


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
    assert set(re.findall(r"--[a-z-]+", ROWS[name])) == flags(COMMANDS[name]) - {"--vault", "--json"}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_parse(name):
    examples = re.findall(rf"council-daemon {name}\b([^<|\n]*)", COMMANDS[name].help.partition("Example")[2])
    assert examples
    for example in examples:
        COMMANDS[name].make_context(name, shlex.split(example))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """Each link within the repository, as its file and its anchor."""
    targets = (target.partition("#") for target in re.findall(r"]\((?!https?:)([^)]+)\)", prose(page)))
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in targets]


def anchors(page):
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", prose(page))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [(file, at) for file, at in links(page) if not file.is_file() or (at and at not in anchors(file))] == []


def test_the_readme_links_every_page():
    assert set(PAGES[1:]) <= {file for file, _ in links(PAGES[0])}
