"""Reading the lines of a note that are tagged `#ask-council`. A tick covers its line and what is indented under it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import dedent

from council_daemon.obsidian import markdown
from council_daemon.obsidian.markdown import links
from council_daemon.obsidian.markdown.tags import tags_of, without_tag
from council_daemon.obsidian.markdown.task_plugins import without_fields, without_stamps
from council_daemon.obsidian.markdown.unseen import without_encoded_data
from council_daemon.obsidian.markdown.wording import wording
from council_daemon.obsidian.notes import Note
from council_daemon.protocol.intake.lines import Line
from council_daemon.protocol.intake.receipts import question_hash
from council_daemon.settings.values import YES_NO
from council_daemon.settings.vendors import LOCAL
from council_daemon.vault.intake.requests import RequestNote

TAG = "ask-council"

_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|\w+")  # Some scripts have no spaces between words.
_MOST_WORDS = 40


def digest_of(text: str) -> str:
    """Tells, without parsing a note, whether any of its tagged lines has changed."""
    return question_hash("\n".join(line for line in text.split("\n") if TAG in line.lower()))


def requests_in(note: Note) -> Iterator[tuple[Line, RequestNote]]:
    """Each tagged box outside code, comments and quotations, as it is remembered and as the request that it makes."""
    body = markdown.outline(note.body)
    for box in body.boxes:
        margin, _, first = body.shown[box.line].partition(f"[{box.mark}]")
        under = _indented_under(body.shown, box.line)
        wrapped, rest = under[: len(box.lines) - 1], under[len(box.lines) - 1 :]
        own = "\n".join(line.strip() for line in (first, *wrapped))
        tags = sorted(tag for tag in tags_of("", own) if tag.partition("/")[0] == TAG)
        if not tags or ">" in margin:
            continue
        own = without_stamps(without_tag(TAG, own))
        question = without_encoded_data(without_stamps("\n".join((own, dedent("\n".join(rest))))))
        if not question or re.search(r"\{\{|<%", own):  # That is a template, kept outside the template folder.
            continue
        said = without_fields(own) or question
        line = Line(
            question_hash(wording(said)), question_hash(question), _words(said), "new" if box.ticked else "draft"
        )
        options = _guards(note) | {"depth": tags[-1].partition("/")[2] or "instant"}
        yield line, RequestNote(question, box.ticked, Note(options, ""), line=line.key)


def _indented_under(lines: Sequence[str], number: int) -> list[str]:
    """To Markdown, a line that follows a box belongs to it even if it is not indented. The tick does not cover that."""

    def depth(line: str) -> int:
        return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())

    return list(takewhile(lambda line: not line.strip() or depth(line) > depth(lines[number]), lines[number + 1 :]))


def _guards(note: Note) -> dict[str, str]:
    """A note's properties are not the line's, except those that ask for more privacy."""
    return {
        "private": note.text("private"),
        "provider": LOCAL if note.text("provider").lower() == LOCAL else "",
        "web": "false" if YES_NO.get(note.text("web").lower()) is False else "",
    }


def _words(text: str) -> str:
    words = _WORD.findall(links.LINK.sub(" ", text).casefold())[:_MOST_WORDS]
    return " ".join(sorted({hashlib.sha256(word.encode(errors="replace")).hexdigest()[:3] for word in words}))
