"""`council-daemon demo`: play a scripted session, and show its board as it moves."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from council_daemon import files
from council_daemon.commands.reading import board_text
from council_daemon.commands.terminal import say, wrapped
from council_daemon.faults import Fault

if TYPE_CHECKING:
    from collections.abc import Iterable

    from council_daemon.demo.play import Play
    from council_daemon.protocol.records.replies import Synthesis
    from council_daemon.protocol.records.session import Session
    from council_daemon.protocol.sums.worksheet import Row
    from council_daemon.vault.session.stored import StoredSession

_REPLY_SECONDS = 2.6


def demo(
    folder: Annotated[
        Path | None,
        typer.Option(help="An empty or new folder for the vault. Default: a temporary one.", show_default=False),
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Play at full speed.")] = False,
) -> None:
    """Play a scripted session in a scratch vault, with no key.

    \b
    Examples:
      council-daemon demo
      council-daemon demo --fast --folder ~/council-demo
    """
    from council_daemon.demo.play import FOUND_NOTE, GUIDE, OWN_WORDS, TICKS, Play
    from council_daemon.demo.provider import NOTICE

    root = _empty_folder(folder)
    play = Play(root, 0 if fast else _REPLY_SECONDS)
    _tell(NOTICE)
    play.ask()
    _tell(f"The request: {play.stored().session.request.question}")
    play.answer_interview()
    _tell(f"In the interview note, the asker types “{OWN_WORDS}” and ticks: {' · '.join(TICKS)}.")
    _tell(f"Under “Also read?” it offers a note that they had not linked, “{FOUND_NOTE}”. They tick that, and Send.")

    session = (_watch_live if sys.stdout.isatty() else _watch_in_lines)(play).session
    if not session.synthesis:
        raise Fault("The demo stopped before its verdict.", f"{play.folder / 'status.md'} says why.")
    say("")
    _tell_outcome(session, session.synthesis)
    play.talk_back()
    _tell_talk(play.stored().session)
    _tell(f"Those replies were scripted. Open this folder as a vault in Obsidian, and read “{GUIDE}”:")
    say(str(root))


def _empty_folder(folder: Path | None) -> Path:
    from tempfile import mkdtemp

    root = (folder or Path(mkdtemp(prefix="council-demo-"))).expanduser().resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise Fault(f"{root} is not an empty folder.", "Name an empty or a new one, or leave out --folder.")
    files.make_folder(root)
    return root


def _watch_live(play: "Play") -> "StoredSession":
    from rich.live import Live
    from rich.text import Text

    def draw(stored: "StoredSession") -> None:
        lines = _board(stored).splitlines()
        if len(lines) > live.console.height:  # Only what is on screen can be redrawn, so the headlines wait.
            lines = [line for line in lines if line.startswith(("  █", "  ░")) or line[:1].strip()]
        live.update(Text("\n".join(lines)), refresh=True)

    with Live(auto_refresh=False) as live:
        stored = play.debate(draw)
        live.update(Text(_board(stored)))
    return stored


def _watch_in_lines(play: "Play") -> "StoredSession":
    told = set()

    def tell_news(stored: "StoredSession") -> None:
        session = stored.session
        for round in session.rounds:
            for member, turn in session.turns(round.number).items():
                if (round.number, member) not in told:
                    told.add((round.number, member))
                    say(f"Round {round.number} · {session.members[member].name}: {turn.headline}")

    stored = play.debate(tell_news)
    say(f"\n{_board(stored)}")
    return stored


def _board(stored: "StoredSession") -> str:
    from council_daemon.api.reading import report_on

    return board_text(report_on(stored))


def _tell_outcome(session: "Session", plan: "Synthesis") -> None:
    from council_daemon.protocol.sums.sums import at_verdict
    from council_daemon.reports.figures import figure

    _tell("The reply:", *session.advice.split("\n\n"))
    _tell("What the council changed in its first opinion:", *plan.changed)
    if sums := at_verdict(session):
        break_evens = (
            f"With “{each.input.label}” {each.side} {figure(each.roughly, each.input.unit)}, “{each.leader}” leads."
            for each in sums.break_evens
        )
        _tell("The sums, done by code:", *_figures(sums.rows), *break_evens)
    _tell(f"The asker's hunch, which the council never saw: {session.request.hunch}")


def _tell_talk(session: "Session") -> None:
    from council_daemon.reports.talk import exchange

    for message in session.messages:
        _tell(f"Later, the asker talks back: {message.text}")
        for answer in exchange(session, message).answers:
            _tell("The Moderator:", answer.text)
            if answer.what_if:
                _tell("Code does the sums again:", *_figures(answer.what_if.rows))


def _figures(rows: "Iterable[Row]") -> list[str]:
    from council_daemon.reports.figures import figure

    lines = []
    for row in rows:
        cells = (f"{figure(cell.value, cell.unit)} ({cell.option})" for cell in row.cells if cell.value is not None)
        lines.append(f"{row.label}: {' or '.join(cells)}")
    return lines


def _tell(paragraph: str, *indented: str) -> None:
    say("\n".join([wrapped(paragraph), *(wrapped(text, "  ") for text in indented), ""]))
