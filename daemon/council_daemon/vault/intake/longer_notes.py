"""A question that is asked in a note about other things too, such as a diary. The tick covers the question alone."""

import re

from council_daemon.obsidian import markdown
from council_daemon.obsidian.markdown.tags import tags_of
from council_daemon.obsidian.notes import Note

_LOG = r"daily|weekly|monthly|diary|journal|log|inbox|scratch(?:pad)?|meeting|minutes|today|tagebuch|diario|日記|日记"
_DATE = (
    r"\d{4}[-_. ]?(?:w\d\d?|q\d|\d\d(?:[-_. ]?\d\d)?)|\d\d?[-_./]\d\d?[-_./]\d{2,4}"
    r"|\d\d?\S* \w+ \d{4}|\w+ \d\d?\w*, \d{4}"
)
_NAMES_A_LOG = re.compile(
    rf"(?:\w+,? )?(?:{_DATE})(?:,? \w+)?|(?:\w+ )?(?:{_LOG})s?(?: notes?)?(?:[ /].*)?", re.IGNORECASE
)
_PART_OF_A_QUESTION = re.compile(
    r"\?|\b(?:question|ask|council|decision|background|context|situation|problem|options?|constraints?|facts|details"
    r"|goals?|criteria|pros|cons|numbers|frage|hintergrund|lage|optionen|contexte|contexto|pregunta|opciones)\b"
    r"|背景|質問|问题",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\?(?!\w)|[？؟]")
_TEMPLATE = "council-chamber.base"
"""The template and `ask` embed it, so a note that has it was made for its question."""


def question_in(note: Note, name: str, text: str) -> str:
    """Of the `text` above a note's Send box, the part that is its question. In a note made for that, it is all."""
    body = markdown.outline(text)
    asking = [number for number, line in enumerate(body.lines) if _ASKS.search(line)]
    is_log = _is_log(note, name, body)
    if not text or (not is_log and (_TEMPLATE in note.body or not asking)):
        return text
    last = asking[-1] if asking else len(body.lines) - 1
    headings = [heading for heading in body.headings if heading.line <= last]
    if is_log and not (headings and _PART_OF_A_QUESTION.search(headings[-1].text)):
        return "\n".join(body.lines[_start_of_sentence(body.lines, last) :]).strip()
    while headings and not is_log and _is_within(headings[-1], headings[:-1], body):
        headings.pop()
    return "\n".join(body.lines[headings[-1].line :]).strip() if headings else text


def _is_log(note: Note, name: str, body: markdown.Outline) -> bool:
    """Whether its name, a heading, a tag or a second type says that it is a diary, a log or the like."""
    kinds = (*tags_of(note.text("tags"), ""), *note.values("type"))
    titles = (name, *(heading.text for heading in body.headings))
    return any(_NAMES_A_LOG.fullmatch(each) for each in (*titles, *kinds) if not _ASKS.search(each))


def _is_within(heading: markdown.Heading, earlier: list[markdown.Heading], body: markdown.Outline) -> bool:
    """Whether what stands above a heading belongs to the same question."""
    if not earlier:
        return True
    above = earlier[-1]
    is_empty = not "".join(body.lines[above.line + 1 : heading.line]).strip()
    opens_by_asking = any(_ASKS.search(line) for line in body.lines[: earlier[0].line + 1])
    return is_empty or opens_by_asking or bool(_PART_OF_A_QUESTION.search(above.text))


def _start_of_sentence(lines: list[str], number: int) -> int:
    """A formatter may have wrapped the question over several lines."""
    while number and lines[number].lstrip()[:1].islower() and re.search(r"[\w,]$", lines[number - 1]):
        number -= 1
    return number
