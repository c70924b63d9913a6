"""Reading the lines of a note that are tagged `#ask-council`. A tick covers its line and what is indented under it."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from textwrap import dedent

from council_daemon.obsidian import markdown
from council_daemon.obsidian.markdown import links
from council_daemon.obsidian.markdown.tags import tags_of, without_tag
from council_daemon.obsidian.markdown.task_plugins import without_fields, without_planning, without_stamps
from council_daemon.obsidian.markdown.unseen import without_encoded_data
from council_daemon.obsidian.markdown.wording import wording
from council_daemon.obsidian.notes import Note
from council_daemon.protocol.intake.lines import Line, State
from council_daemon.protocol.intake.receipts import question_hash
from council_daemon.settings.values import YES_NO
from council_daemon.settings.vendors import LOCAL
from council_daemon.vault.intake.requests import RequestNote, near_miss

TAG = "ask-council"

_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|\w+")  # Some scripts have no spaces between words.
_TICK = re.compile(r"(?<=[-+*.)] )\[.\](?= )")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
_SENTENCE_END = re.compile(r"[?？؟。]|[.!](?!\S)")
_MOST_WORDS = 40
_STEM = 6


def digest_of(text: str) -> str:
    """Tells, without parsing a note, whether any of its tagged lines has changed."""
    return question_hash("\n".join(line for line in text.split("\n") if TAG in line.lower()))


def line_hash(question: str) -> str:
    """A line that is rolled over to another day gets new dates and tags, and the tasks under it get ticks."""
    return question_hash(_TICK.sub("[ ]", without_planning(question)) or question)


def requests_in(note: Note, servers: Collection[str] = ()) -> Iterator[tuple[Line, RequestNote]]:
    """Each tagged box outside code, comments and quotations, as it is remembered and as the request that it makes."""
    body, guards = markdown.outline(note.body), guards_of(note, servers)
    for box in body.boxes:
        margin, _, first = body.shown[box.line].partition(f"[{box.mark}]")
        under = _indented_under(body.shown, box.line)
        wrapped, rest = under[: len(box.lines) - 1], under[len(box.lines) - 1 :]
        own = "\n".join(line.strip() for line in (first, *wrapped))
        tags = tags_of("", own)
        depths = sorted(tag.partition("/")[2] for tag in tags if tag.partition("/")[0] == TAG)
        if not depths or ">" in margin:
            continue
        is_unfinished = own.lower().startswith(f"#{TAG}") and not _SENTENCE_END.search(own)
        own = without_stamps(without_tag(TAG, own))
        question = without_encoded_data(without_stamps("\n".join((own, dedent("\n".join(rest))))))
        if not question:
            continue
        said = without_fields(own) or question
        state: State = "draft" if not box.ticked else "template" if re.search(r"\{\{|<%", own) else "new"
        line = Line(question_hash(wording(said)), line_hash(question), _words(said), state, _links(said))
        options = guards | {"depth": depths[-1] or "instant"} | ({"private": "true"} if "private" in tags else {})
        yield line, RequestNote(question, box.ticked, Note(options, ""), line=line.key, is_unfinished=is_unfinished)


def guards_of(note: Note, servers: Collection[str]) -> dict[str, str]:
    """A note's properties are not its lines', except those that ask for more privacy.

    One that is misspelt is kept too, so that the request is refused. A note may have a `provider` or a `web` for
    reasons of its own, such as an insurer and its address.
    """

    def is_a_guard(name: str, value: str) -> bool:
        match near_miss(name, ("private", "provider", "web")):
            case "provider":
                return bool(near_miss(value, (LOCAL, "ollama", *servers), cutoff=0.8))
            case "web":
                return value.isalnum() and not YES_NO.get(value)
            case meant:
                return meant == "private"

    return {name: note.text(name) for name in note.properties if is_a_guard(name, note.text(name).lower())}


def _indented_under(lines: Sequence[str], number: int) -> list[str]:
    """To Markdown, a line that follows a box belongs to it even if it is not indented. The tick does not cover that."""

    def depth(line: str) -> int:
        return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())

    return list(takewhile(lambda line: not line.strip() or depth(line) > depth(lines[number]), lines[number + 1 :]))


def _words(text: str) -> str:
    words = _WORD.findall(_DATE_OR_TIME.sub(" ", links.LINK.sub(" ", text)).casefold())
    return _short_hashes(word[:_STEM] for word in words[:_MOST_WORDS])


def _links(text: str) -> str:
    return _short_hashes(link[0].casefold() for link in links.LINK.finditer(text))


def _short_hashes(texts: Iterable[str]) -> str:
    return " ".join(sorted({hashlib.sha256(text.encode(errors="replace")).hexdigest()[:3] for text in texts}))
