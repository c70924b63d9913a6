"""Which of the user's lines are new messages. Each is bought once, however the note is edited, sorted or synced.

A line is known by its words. One with new words is an edit if it has taken the place of a ticked line, or reads much
like one that has gone. Words that have had a reply are never sent again.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

from council_daemon.language import typed
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.records.steps import Act, Action, Step
from council_daemon.protocol.talk.messages import Heard, Line, Message, Ticked
from council_daemon.protocol.talk.recipients import MAX_LENGTH, addressed
from council_daemon.protocol.talk.talk import came_to_nothing

_ALIKE = 0.7
"""The share of their words that two lines have in common, if one is an edit of the other wherever it stands."""


def to_record(session: Session) -> list[Step]:
    """The step that records a change to what the user has written, if there is one."""
    now, before = news(session), latest(session)
    changed = now.messages or (now.ticked, now.unticked) != (before.ticked, before.unticked)
    return [Act(session.next_in("talk"), Action.READ_MESSAGES)] if changed else []


def latest(session: Session) -> Heard:
    return session.heard[-1] if session.heard else Heard()


def known_words(session: Session) -> dict[str, Ticked]:
    """All that a ticked line of `talk.md` has ever said. Words that were sent count as their latest message."""
    edits = {each.edited_to: each for heard in session.heard for each in heard.ticked if each.edited_to is not None}
    return edits | {each.text: Ticked(message=each.number) for each in session.messages if not each.file}


def news(session: Session) -> Heard:
    """The next record of the talk, before its links are read."""
    inbox, before, new = session.controls.inbox, latest(session), list[Message]()

    def send(text: str, file: str = "") -> Ticked:
        number = len(session.messages) + len(new) + 1
        new.append(addressed(session, Message(number=number, date=session.controls.today, text=text, file=file)))
        return Ticked(message=number)

    ticked, unticked = list(before.ticked), before.unticked
    if inbox.lines:
        meant, sent_now = _recognised(session, inbox.lines), dict[str, Ticked]()
        ticked = []
        for place, line in enumerate(inbox.lines):
            if line.ticked and place not in meant and line.text not in sent_now:
                sent_now[line.text] = send(line.text)
            if line.ticked:
                ticked.append(meant.get(place) or sent_now[line.text])
        unticked = _unticked(session, inbox.lines)
    files = {message.file for message in session.messages}
    for said in inbox.said:
        if said.id not in files:
            send(said.text, said.id)
    return Heard(messages=tuple(new), ticked=tuple(ticked), unticked=unticked)


def _recognised(session: Session, lines: Sequence[Line]) -> dict[int, Ticked]:
    """The ticked lines that are not new messages, by their place among the `lines`."""
    before, known = latest(session), known_words(session)
    standing = [(_words(session, each), each) for each in before.ticked]
    left, found, unknown = list(standing), {}, []
    for place, line in enumerate(lines):
        if not (line.ticked or line.text):
            continue
        if line.ticked and (same := next((pair for pair in left if pair[0] == line.text), None)):
            left.remove(same)
            found[place] = same[1]
        elif line.text not in known:
            unknown.append(place)
        elif line.ticked:
            on_purpose = line.text in before.unticked or any(words == line.text for words, _ in standing)
            if not (on_purpose and line.text and _may_be_sent(session, known[line.text])):
                found[place] = known[line.text]

    still_there = {line.text for line in lines if line.ticked or line.text}
    gone = {words: each.message for words, each in left if words not in still_there}
    edits = _edits([words for words, _ in standing], list(gone), lines, unknown) if gone and unknown else {}
    return found | {place: Ticked(message=gone[old], edited_to=lines[place].text) for place, old in edits.items()}


def _edits(before: list[str], gone: list[str], lines: Sequence[Line], unknown: list[int]) -> dict[int, str]:
    """The words that each edited line used to have, by its place."""
    edits: dict[int, str] = {}
    pairs = ((_likeness(old, lines[place].text), place, old) for old in gone for place in unknown)
    for likeness, place, old in sorted(pairs, reverse=True):
        if likeness >= _ALIKE and place not in edits and old not in edits.values():
            edits[place] = old
    now = [line.text if line.ticked or line.text else None for line in lines]
    for _, start, end, first, last in SequenceMatcher(None, before, now, autojunk=False).get_opcodes():
        olds = [old for old in before[start:end] if old in gone and old not in edits.values()]
        places = [place for place in range(first, last) if place in unknown and place not in edits]
        if len(olds) <= len(places):  # If more went than came, the user cleared old lines away and wrote a new one.
            edits |= dict(zip(places, olds, strict=False))
    return edits


def _unticked(session: Session, lines: Sequence[Line]) -> tuple[str, ...]:
    known, ticked = known_words(session), {line.text for line in lines if line.ticked}
    seen = (*latest(session).unticked, *(line.text for line in lines if line.text and line.text in known))
    return tuple(dict.fromkeys(words for words in seen if words not in ticked))


def _may_be_sent(session: Session, line: Ticked) -> bool:
    return line.edited_to is not None or came_to_nothing(session, session.messages[line.message - 1])


def _words(session: Session, line: Ticked) -> str:
    return session.messages[line.message - 1].text if line.edited_to is None else line.edited_to


def _likeness(one: str, other: str) -> float:
    first, second = (typed.split(text[:MAX_LENGTH].casefold()) for text in (one, other))
    return SequenceMatcher(None, first, second).ratio()
