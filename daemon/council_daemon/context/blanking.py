"""A session's records with a blank wherever its models echoed or retold what is taken back. No note changes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from council_daemon.context.telling_words import keys_of, words_in
from council_daemon.language import _, typed
from council_daemon.protocol.gates.gate import Item
from council_daemon.protocol.records.material import Data, Persona, Source
from council_daemon.protocol.records.replies import Research, Topics
from council_daemon.protocol.records.rulings import Agenda, Record, Seats
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.steps.todos import Todo
from council_daemon.protocol.sums.worksheet import Worksheet
from council_daemon.protocol.talk import talk
from council_daemon.protocol.talk.messages import Fact
from council_daemon.protocol.talk.reconsidering import Carried

T = TypeVar("T")

BLANK = "[…]"

_IDENTIFIER = re.compile(r"[a-z0-9/:-]*+")
_NOT_WORDS = {"path", "session", "follows", "origin", "formula", "model", "deal", "sha256", "bill", "borrowed"}


@dataclass
class Blanked:
    """A session without some sources, and with a blank for each word that only they gave it, wherever it was echoed."""

    whole: Session
    words: frozenset[str]
    reasons: dict[str, str]
    _originals: dict[str, str] = field(default_factory=dict)

    @property
    def session(self) -> Session:
        if not (self.words or self.reasons):
            return self.whole
        records = _without_retellings(self.whole, set(self.reasons)) if self.whole.decided else self.whole.records
        return Session(self.blanked(records), self.blanked(self.whole.controls))

    @property
    def notices(self) -> list[str]:
        return [
            _("%(name)s is no longer read. %(reason)s", name=name, reason=why) for name, why in self.reasons.items()
        ]

    def blanked(self, value: T) -> T:
        result: T = _with_texts(value, self._blank, self._whole_part)
        return result

    def restored(self, reply: T) -> T:
        """A reply that names an option as the model saw it names it as it is."""
        result: T = _with_texts(reply, lambda text: self._originals.get(text, text)) if self._originals else reply
        return result

    def _blank(self, text: str) -> str:
        if not self.words or _IDENTIFIER.fullmatch(text):
            return text
        pieces, position = [], 0
        for word in (word for word in words_in(text) if word.key in self.words):
            pieces += [text[position : word.start], BLANK] if word.start >= position else []
            position = word.end
        blanked = "".join(pieces) + text[position:]
        while pieces and self._originals.setdefault(blanked, text) != text:  # Two options must stay two.
            blanked += "…"
        return blanked

    def _whole_part(self, value: Any) -> Any:
        """What stands for a part that is not blanked word by word, or None."""
        match value:
            case Source(kind="session") if value.name in self.reasons:  # Its name is made from its question.
                return Source(name="an earlier session", kind="session", problem=self.reasons[value.name])
            case Source() if value.kind != "session":
                return value.withheld(self.reasons.get(value.name, ""))
            case Persona(expert=False):
                return value
            case Worksheet():
                is_theirs = (
                    each.source in self.reasons or self.words & keys_of(f"{each.value:.12g} {each.name}")
                    for each in value.inputs
                )
                return Worksheet() if any(is_theirs) else None
        return None


def _without_retellings(session: Session, gone: set[str]) -> dict[str, Record]:
    """Once a model has read a source, whatever it writes may retell it, in words that code cannot recognise.

    What stays is what the user wrote, what went to or came from the web, the options and the sums.
    """
    options = {*session.options, *(position.stance for position in session.final.positions.values())}

    def is_kept(text: str) -> bool:
        return text in options or len(typed.split(text)) < 2

    def emptied(part: Any) -> Any:
        return _with_texts(part, lambda text: text if is_kept(text) else BLANK, by_a_model)

    def by_a_model(part: Any) -> Any:
        match part:
            case Topics() | Research() | Worksheet() | Fact() | Persona(expert=False):
                return part
            case (str(), *_):
                return tuple(filter(is_kept, part))
        return None

    def copied_from_a_model(part: Any) -> Any:
        match part:
            case Item() | Todo():
                name = "text" if isinstance(part, Item) else "action"
                return part.model_copy(update={name: getattr(part, name) and BLANK})
            case Agenda():
                return part.model_copy(update={"assumptions": ()})
            case Carried():
                return part.model_copy(update={"brief": emptied(part.brief), "answers": emptied(part.answers)})
            case Source(kind="session") if session.request.reconsiders:  # That session read the same sources.
                return part.model_copy(update={"text": BLANK})
            case Seats():
                return emptied(part)
        return None

    withheld = {call.name: each.withheld for each in session.messages for call in talk.calls(each)}
    records, read = dict(session.records), set[str]()
    for step, record in session.records.items():
        read |= gone & {source.name for source in getattr(record.data, "sources", ()) if not source.problem}
        if read.difference(withheld.get(step, ())):
            data = emptied(record.data) if record.bill else _with_texts(record.data, str, copied_from_a_model)
            records[step] = replace(record, data=data)
    return records


def text_of(reply: Data) -> str:
    """All the words in a reply, without the names of its fields."""
    texts: list[str] = []

    def noted(text: str) -> str:
        texts.append(text)
        return text

    _with_texts(reply, noted)
    return "\n".join(texts)


def _with_texts(value: Any, change: Callable[[str], str], instead: Callable[[Any], Any] = lambda part: None) -> Any:
    """A copy of records, or of any part of one, in which each text is changed."""

    def changed(part: Any) -> Any:
        return _with_texts(part, change, instead)

    if (other := instead(value)) is not None:
        return other
    match value:
        case str() if type(value) is str:
            return change(value)
        case tuple():
            return tuple(map(changed, value))
        case dict():
            return {key: changed(each) for key, each in value.items()}
        case Data():
            return value.model_copy(update={name: changed(each) for name, each in value if name not in _NOT_WORDS})
    if is_dataclass(value) and not isinstance(value, type):
        names = (each.name for each in fields(value) if each.name not in _NOT_WORDS)
        return replace(value, **{name: changed(getattr(value, name)) for name in names})
    return value
