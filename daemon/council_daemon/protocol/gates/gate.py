"""The one format in which a session asks the user anything, and what their ticks mean.

A gate holds keys, not wording. The note's template words each item and choice; only a model's text is carried here.
"""

from collections.abc import Iterable
from typing import Literal

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.protocol.gates.dates import read_date
from council_daemon.protocol.records.depth import MAX_QUESTIONS
from council_daemon.protocol.records.material import Candidate, Data, Source, stored_as
from council_daemon.protocol.records.replies import Question

GateKind = str
"""Names the gate's wording in `reports/layouts/gate-words.md`, which lists the kinds."""


class Answer(Data):
    ticked: tuple[str, ...] = ()
    typed: str = ""
    added: tuple[str, ...] = ()
    """Boxes that the user wrote and ticked."""

    @property
    def pick(self) -> str:
        return self.ticked[0] if self.ticked else ""

    @property
    def own_words(self) -> str:
        return "\n".join(filter(None, (*self.added, self.typed)))

    @property
    def text(self) -> str:
        return "\n".join(filter(None, ("; ".join(self.ticked), self.own_words)))


class Item(Data):
    key: str
    kind: Literal["open", "pick", "checklist", "date"]
    text: str = ""
    choices: tuple[str, ...] = ()
    defaults: tuple[str, ...] = ()
    required: bool = True
    """Whether a `pick` must have a tick. Other kinds never need one."""
    sends: bool = False
    """A tick in it sends the gate, as one in the Send box does."""
    asked_by: tuple[str, ...] = ()
    """The members whose question it is."""
    why: str = ""
    unclear: str = ""
    """Why it is being asked again."""
    candidates: tuple[Candidate, ...] = ()
    """The files that its choices stand for, if they stand for files."""
    still_indexing: bool = False
    """The search for those files could not see the whole vault yet."""

    def meant(self, answer: Answer) -> Answer:
        """Boxes are not radio buttons: a second tick beside the pre-ticked default means the new one."""
        if self.kind == "pick" and len(answer.ticked) == 2:
            return answer.model_copy(update={"ticked": tuple(t for t in answer.ticked if t not in self.defaults)})
        return answer

    def doubt(self, answer: Answer, *languages: str) -> str:
        """Why no single choice can be read from an answer, or nothing."""
        ticked = self.meant(answer).ticked
        if self.kind == "date" and answer.own_words:
            try:
                read_date(answer.own_words, *languages)
            except Fault as fault:
                return str(fault)
        elif self.kind in ("pick", "date") and len(ticked) > 1:
            return _("More than one box was ticked.")
        elif self.kind == "pick" and self.required and not ticked:
            return _("No box was ticked.") + (" " + _("Words alone cannot choose here.")) * bool(answer.own_words)
        return ""


class Gate(Data):
    kind: GateKind
    items: tuple[Item, ...]
    about: tuple[str, ...] = ()
    """What brought it up: the steps that failed, the tripwires that were ticked."""

    @property
    def again(self) -> bool:
        return any(item.unclear for item in self.items)


@stored_as("offered")
class Offered(Data):
    """A gate as it was written. Its note is read against this text, whatever the templates have become since."""

    number: int
    gate: Gate
    note: str

    @property
    def note_name(self) -> str:
        return f"questions-{self.number}"


@stored_as("answered")
class Answered(Data):
    answers: dict[str, Answer]
    remarks: str = ""
    """What was typed outside any question."""
    sources: tuple[Source, ...] = ()
    replaces: tuple[str, ...] = ()
    """The names of the request's sources that had changed when they were read again, at the interview's Send."""


def open_questions(questions: Iterable[Question], most: int = MAX_QUESTIONS) -> tuple[Item, ...]:
    return tuple(
        Item(
            key=f"question-{number}",
            kind="open",
            text=question.text,
            choices=tuple(dict.fromkeys(question.choices)),
            asked_by=question.asked_by,
            why=question.why,
        )
        for number, question in enumerate(list(questions)[:most], start=1)
    )


def ticked_list(key: str, lines: tuple[str, ...]) -> Item:
    """Lines that come ticked, for the user to untick, reword or add to."""
    return Item(key=key, kind="checklist", choices=lines, defaults=lines)


def pick(key: str, choices: Iterable[str], default: str = "", *, required: bool = True, text: str = "") -> Item:
    defaults = (default,) if default else ()
    return Item(key=key, kind="pick", text=text, choices=tuple(choices), defaults=defaults, required=required)
