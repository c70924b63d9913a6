"""A question that is asked in a note about other things too, such as a diary. The tick covers the question alone."""

import re
from collections.abc import Sequence

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian import markdown
from council_daemon.obsidian.markdown.links import WIKILINK
from council_daemon.obsidian.markdown.tags import tags_of
from council_daemon.obsidian.notes import Note

_LOG = (
    r"daily|weekly|monthly|diary|journal|log|inbox|scratch(?:pad)?|meeting|minutes|today|tagebuch|di[aá]rio|日記|日记"
)
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|(?:nov|dec)(?:ember)?"
)
_DATE = (
    r"\d{4}[-_. ]?(?:w\d\d?|q\d|\d\d(?:[-_. ]?\d\d)?)|\d\d?[-_./]\d\d?[-_./]\d{2,4}"
    r"|\d\d?\S*?[-_ ](?:de )?\w+\.?[-_ ](?:de )?\d{4}|\w+\.?[-_ ]\d\d?\w*,?[-_ ]\d{4}|\d{4}[-_ ]\w+[-_ ]\d\d?"
    r"|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)
_DAY_ALONE = rf"(?:\w+day,? )?(?:(?:{_MONTH})\.? \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? (?:{_MONTH}))"
_NAMES_A_LOG = re.compile(
    rf"(?:[\w-]+[,. _-]+)?(?:{_DATE})(?:[, _(（-]*[^\W\d_]+(?:-feira)?[)）]?)?"
    rf"|(?:\w+ )?(?:{_LOG})s?(?: notes?)?(?:[ /].*)?|{_DAY_ALONE}",
    re.IGNORECASE,
)
_PART_OF_A_QUESTION = re.compile(
    r"\?|\b(?:question|ask|council|decision|background|context|situation|problem|options?|constraints?|facts|details"
    r"|goals?|criteria|pros|cons|numbers|frage|hintergrund|lage|optionen|contexte|contexto|pregunta|opciones)\b"
    r"|背景|質問|问题",
    re.IGNORECASE,
)
_FOR_THE_COUNCIL = re.compile(r"\b(?:question|ask|council|decision|frage|pregunta|pergunta)\b|質問|问题", re.IGNORECASE)
"""A diary's own headings may be Goals, or What went well?, so fewer count there."""
_ASKS = re.compile(r"\?(?!\w)|[？؟]")
_SEEKS_ADVICE = re.compile(
    r"\b(?:(?:should|shall) (?:i|we)(?! have)|help (?:me|us)|advise me|(?:decide|choose|pick) (?:between|whether|which)"
    r"|sollt?e?n? (?:ich|wir)|hilf mir|d(?:ois|evrais)-je|aidez?-moi|debo|debería|ayúdame|devo|deveria"
    r"|me ajude|ajude-me)\b|べき|应该|帮我|^\W*(?:decide|choose|pick|compare|estimate|which)\b",
    re.IGNORECASE,
)
_TEMPLATE = "council-chamber.base"
"""The template and `ask` embed it, so a note that has it was made for its question."""
_NAMED_BY_ASK = re.compile(r"\d{4}-\d\d-\d\d_[^\sA-Z]+")


def question_in(note: Note, name: str, text: str) -> str:
    """Of the `text` above a note's Send box, the part that is its question. In a note made for that, it is all."""
    body = markdown.outline(text)
    asking = [number for number, line in enumerate(body.lines) if _ASKS.search(line)]
    is_log = _is_log(note, name, body)
    if not text or (not is_log and (_TEMPLATE in note.body or not asking)):
        return text
    last = asking[-1] if asking else len(body.lines) - 1
    headings = [heading for heading in body.headings if heading.line <= last]
    if is_log:
        return _question_in_log(body, last)
    while headings and _is_within(headings[-1], headings[:-1], body):
        headings.pop()
    return "\n".join(body.lines[headings[-1].line :]).strip() if headings else text


def _question_in_log(body: markdown.Outline, last: int) -> str:
    """From the `last` line that asks, or a heading that is meant for the council, to where the log goes on."""
    above = [heading for heading in body.headings if heading.line <= last]
    nearby = (*above[-1:], *body.headings[len(above) :])
    headed = [heading.line for heading in nearby if _FOR_THE_COUNCIL.search(heading.text)]
    start = headed[-1] if headed else _start_of_request(body.lines, last)
    below = (heading for heading in body.headings if heading.line > max(start, last))
    end = next((heading.line for heading in below if not _PART_OF_A_QUESTION.search(heading.text)), None)
    return "\n".join(body.lines[start:end]).strip()


def _start_of_request(lines: Sequence[str], last: int) -> int:
    """A diary asks questions of its own, so where text follows the `last` one, only the wording can tell."""
    question = _start_of_sentence(lines, last)
    worded = (at for at, line in enumerate(lines) if re.search(r"\w", WIKILINK.sub("", line)))
    if _start_of_sentence(lines, max(worded, default=0)) <= last:
        return question
    seeking = {_start_of_sentence(lines, at) for at in range(question, len(lines)) if _SEEKS_ADVICE.search(lines[at])}
    if len(seeking) == 1 and ((start := seeking.pop()) == question or all(map(str.strip, lines[start:]))):
        return start
    raise Fault(
        _("It is a diary or a log, and it is unclear where its question begins."),
        _('Put the heading "## Question" above what the council should read.'),
    )


def _is_log(note: Note, name: str, body: markdown.Outline) -> bool:
    """Whether its name, a heading, a tag or a second type says that it is a diary, a log or the like."""
    kinds = (*tags_of(note.text("tags"), ""), *note.values("type"))
    titles = [heading.text for heading in body.headings]
    if not (_TEMPLATE in note.body and _NAMED_BY_ASK.fullmatch(name)):
        titles.append(name)
    return any(_NAMES_A_LOG.fullmatch(each) for each in (*titles, *kinds) if not _ASKS.search(each))


def _is_within(heading: markdown.Heading, earlier: list[markdown.Heading], body: markdown.Outline) -> bool:
    """Whether what stands above a heading belongs to the same question."""
    if not earlier:
        return True
    above = earlier[-1]
    is_empty = not "".join(body.lines[above.line + 1 : heading.line]).strip()
    opens_by_asking = any(_ASKS.search(line) for line in body.lines[: earlier[0].line + 1])
    return is_empty or opens_by_asking or bool(_PART_OF_A_QUESTION.search(above.text))


def _start_of_sentence(lines: Sequence[str], number: int) -> int:
    """A formatter may have wrapped the question over several lines."""
    while number and lines[number].lstrip()[:1].islower() and re.search(r"[\w,]$", lines[number - 1]):
        number -= 1
    return number
