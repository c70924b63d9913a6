"""`share.html`: one page for someone with no Obsidian. It has no script, loads nothing, and names no note."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from council_daemon.language import _, locale_of, numbers, spoken
from council_daemon.obsidian.markdown.links import LINK, WIKILINK, Wikilink, note_name
from council_daemon.protocol.audit import audit
from council_daemon.protocol.citations.marking import UNVERIFIED
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps import steps
from council_daemon.protocol.sums import facts
from council_daemon.protocol.sums.odds import in_ten
from council_daemon.protocol.sums.worksheet import Sums
from council_daemon.reports.render import Phrase, Report, lay_out
from council_daemon.reports.sums.standing import news
from council_daemon.reports.sums.sums import SumsReport, short_report
from council_daemon.reports.sums.worksheet import InputLine, input_line

_TRAILING_LINKS = re.compile(
    rf"(?:(?<=[.!?。:”\"])|^)(?:[ ,;]*\(?{WIKILINK.pattern}\)?)+(?=\.?[ \t]*$| +[A-Z])", re.MULTILINE
)

_markdown = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_environment = Environment(
    loader=PackageLoader("council_daemon.reports", "layouts"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class SharedSums(Report):
    layout = "shared-sums"

    sums: SumsReport
    inputs: list[InputLine]


class Nameless:
    """Takes the names of a session's notes out of a text. A link's own words stay."""

    def __init__(self, session: Session) -> None:
        request = session.request
        read = (*session.readings, *request.unread)
        paths = (request.path, *(name for each in read for name in (each.name, each.path)))
        names = {re.split(r"#|\.md$", path)[0].rpartition("/")[2] for path in paths}
        self._names = {note_name(name) for name in names}
        asked = " ".join((LINK.sub("", request.question), *request.options)).casefold()
        self._mention = _mention(name for name in names if name and name.casefold() not in asked)

    def __call__(self, text: str) -> str:
        text = LINK.sub(self._words_of, _TRAILING_LINKS.sub("", text))
        return self._mention.sub(lambda found: _("[a note]"), text)

    def _words_of(self, link: re.Match[str]) -> str:
        words, target = link["shown"], link["address"]
        if link["inside"]:
            words, target = Wikilink.of(link).alias, Wikilink.of(link).target
        elif re.fullmatch(r"https?://\S+", target):
            return f"{words} ({target})"
        return words if words and note_name(words) not in (*self._names, note_name(target)) else _("[a note]")


def _mention(names: Iterable[str]) -> re.Pattern[str]:
    """A name of one word, such as Lease or Marta, is also a plain word. It counts only where it names a note."""
    patterns = [
        rf"(?<!\w){re.escape(name)}(?!\w)"
        if re.search(r"\W|\d|_", name)
        else rf"(?<=[“\"„«]){name}(?=[.,]?[”\"“»])|\b{name}(?= note\b|{re.escape(UNVERIFIED)})"
        for name in sorted(names, key=len, reverse=True)
    ]
    return re.compile("|".join(patterns) or r"(?!)")


def page(session: Session, title: str) -> str:
    """Of what was reported since the verdict it shows only the new figures, and never the words of the talk."""
    nameless, since = Nameless(session), None if session.superseded else news(session)
    sums = None if session.superseded else facts.sums_with(session, facts.current(session))
    question = nameless(session.request.question).strip()
    assert session.verdict
    return _environment.get_template("share.html").render(
        _=_,
        prose=lambda text: Markup(_markdown.render(nameless(text))),
        line=lambda text: Markup(_markdown.renderInline(nameless(text))),
        day=numbers.date,
        language=spoken(),
        direction=locale_of(spoken()).text_direction,
        title=title,
        question=question.removeprefix(title).strip(),
        date=session.verdict.date,
        is_superseded=bool(session.superseded),
        is_doubted=bool(since and since.standing != "holds"),
        changes=[each for each in (since.receipts if since else ()) if each.change],
        flaws=[flaw.problem for flaw in audit.blocking(session)],
        reply=session.advice or session.won.turn.answer,
        steps=[
            (step, _branches(session, step.id)) for step in steps.current(session) if steps.note_of(step) == "steps"
        ],
        odds=_odds(sums) if sums else [],
        sums=lay_out(_shared(sums)) if sums else "",
    )


def _branches(session: Session, id: str) -> tuple[str, ...]:
    planned = session.synthesis.steps if session.synthesis else ()
    return next((step.branches for number, step in enumerate(planned, start=1) if id == f"step-{number}"), ())


def _odds(sums: Sums) -> list[tuple[str, int]]:
    return [(option, in_ten(share)) for option, share in sums.odds.shares.items()] if sums.odds else []


def _shared(sums: Sums) -> SharedSums:
    plainly = {"source": Phrase("from_a_source"), "guessed": Phrase("guessed"), "worked_out": Phrase("derived")}
    lines = (input_line(each) for each in sums.inputs)
    inputs = [replace(line, origin=plainly.get(line.input.origin, line.origin)) for line in lines]
    return SharedSums(replace(short_report(sums), problems=()), inputs)
