"""`council-daemon skill`, `mcp` and `agent`: two ways for an agent to consult the council, over the same five calls."""

import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from importlib.resources import files as resources
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Annotated, Any, Literal, ParamSpec, TypeVar

import typer

from council_daemon import files
from council_daemon.api.vaults import NeedsAnEdit, open_vault
from council_daemon.commands.ask import from_stdin
from council_daemon.commands.options import VaultOption
from council_daemon.commands.terminal import say, say_json
from council_daemon.faults import Fault, as_fault, install_extra

if TYPE_CHECKING:
    from council_daemon.api.agents import Agent

_SKILL_FOLDERS = (".claude/skills/council", ".agents/skills/council")
"""Claude Code's, and Codex's."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def skill(
    vault: VaultOption = None,
    home: Annotated[bool, typer.Option("--home", help="Install it for every project, not in the vault.")] = False,
) -> None:
    """Teach Claude Code and Codex to consult the council.

    \b
    Example:
      council-daemon skill --home
    """
    root = open_vault(vault).root
    program = ["council-daemon"] if shutil.which("council-daemon") else [sys.executable, "-m", "council_daemon"]
    template = Template(resources(__package__).joinpath("SKILL.md").read_text(encoding="utf-8"))
    text = template.substitute(agent=shlex.join([*program, "agent"]), vault=shlex.quote(str(root)))
    base = Path.home() if home else root
    for path in (base / folder / "SKILL.md" for folder in _SKILL_FOLDERS):
        files.make_folder(path.parent)
        if files.create(path, text, within=path.parent):
            say(f"Wrote {path}")
        elif path.read_bytes() == text.encode():
            say(f"Up to date: {path}")
        else:
            say(f"Left as it is, since it differs: {path}\nDelete it and run this again to get a new one.")


def mcp(vault: VaultOption = None) -> None:
    """Serve the council to an agent, as an MCP server on standard input and output.

    \b
    Example:
      claude mcp add council -- council-daemon mcp --vault ~/Notes
    """
    try:
        from mcp.server.mcpserver import MCPServer
        from mcp.server.mcpserver.exceptions import ToolError
        from mcp.types import ToolAnnotations
    except ModuleNotFoundError:
        raise NeedsAnEdit("The MCP server needs the mcp extra.", install_extra("mcp")) from None

    def explained(call: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        """Only a ToolError's words reach the agent."""

        @wraps(call)
        def tool(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            try:
                with as_fault():
                    return call(*arguments, **keywords)
            except Fault as fault:
                raise ToolError(str(fault)) from None

        return tool

    agent = _agent(open_vault(vault).root)
    server = MCPServer(
        "council", instructions="A council of advisers for the user's hard decisions.", log_level="ERROR"
    )
    reading: dict[str, Callable[..., Any]] = {
        "status": agent.status,
        "outcome": agent.outcome,
        "list": agent.list_sessions,
    }
    spending: dict[str, Callable[..., Any]] = {"ask": agent.ask, "say": agent.say}
    for name, call in (spending | reading).items():
        hints = ToolAnnotations(read_only_hint=name in reading, destructive_hint=False)
        server.tool(name=name, annotations=hints)(explained(call))
    server.run()


def agent(
    call: Annotated[Literal["ask", "status", "outcome", "say", "list"], typer.Argument(show_default=False)],
    id: Annotated[str | None, typer.Argument(help="The session. For ask, one to go on from.")] = None,
    depth: Annotated[Literal["instant", "quick", "standard", "deep"], typer.Option(help="For ask.")] = "instant",
    wait: Annotated[float, typer.Option(min=0, help="The most seconds to wait for the session's end.")] = 0,
    vault: VaultOption = None,
) -> None:
    """What the skill runs: the MCP server's calls, with the same limits.

    It prints JSON. A question or message comes on standard input.

    \b
    Examples:
      council-daemon agent ask --depth quick < question.md
      council-daemon agent outcome 2027-01-04_lease --wait 45
    """
    council = _agent(vault)
    if call == "list":
        say_json([asdict(each) for each in council.list_sessions()])
    elif call == "ask":
        say_json(asdict(council.ask(from_stdin("question"), depth, follows=id)))
    elif id is None:
        raise NeedsAnEdit(f"`{call}` needs the id of a session.", "Take one from `ask` or `list`.")
    elif call == "say":
        say_json(asdict(council.say(id, from_stdin("message"))))
    else:
        say_json(asdict(council.status(id, wait) if call == "status" else council.outcome(id, wait)))


def _agent(vault: Path | None) -> "Agent":
    from council_daemon.api.agents import Agent  # It is slow to import, and every command imports this module.

    return Agent(vault)
