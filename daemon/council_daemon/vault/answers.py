"""What the user ticked and typed in a gate: the difference between the note as saved and as offered."""

import re
from collections import Counter

from council_daemon.obsidian import notes
from council_daemon.obsidian.markdown import Box, Outline, comparable, outline
from council_daemon.obsidian.notes import Unreadable
from council_daemon.protocol.gates import Answer, Answered, Item, Offered
from council_daemon.vault.send_box import is_send, send_boxes

_OWN_WORDS = re.compile(r"\s*(?:[-*+]\s+)?[*_]*in your own words[*_]*:?[*_]*[ \t]*", re.IGNORECASE)
_LINK_TARGET = re.compile(r"\[\[[^\[\]|]*\|")


def read_answers(offered: Offered, text: str) -> Answered | None:
    notes.refuse_conflict_markers(text)
    try:
        saved = outline(notes.split(text)[1])
    except Unreadable:  # Saved half-way through its properties.
        return None
    blank = outline(notes.split(offered.note)[1])
    asked, given = _sections(blank, blank), _sections(saved, blank)
    sends = send_boxes(saved)
    if not sends and any("[x] send to the council" in comparable(line) for line in saved.lines):
        raise Unreadable("Its Send box is inside a code block.", "Close the ``` above it, or remove its indent.")
    if not any(box.ticked for box in sends):
        return None

    # What stood under a heading that the user deleted has joined some other section.
    strayed = [line for number, lines in asked.items() if number not in given for line in lines]
    found = {}
    for number, item in enumerate(offered.gate.items, start=1):
        ours = [blank.lines[line] for line in (*asked[number], *strayed)]
        found[item.key] = _answer(item, _boxes(blank, asked[number]), saved, given.get(number, range(0)), ours)

    inside = {line for number, lines in given.items() if number <= len(found) for line in lines}
    boxes = {box.line for box in saved.boxes if is_send(box.label) or not box.ticked}
    outside = [line for number, line in enumerate(saved.lines) if number not in inside and number not in boxes]
    return Answered(answers=found, remarks=_typed(outside, blank.lines))


def _sections(note: Outline, blank: Outline) -> dict[int, range]:
    """The lines under each of the gate's own headings, by number. A heading that the user typed is only text."""
    titles = [_key(heading.text) for heading in blank.headings if heading.level == 2]
    starts: dict[int, int] = {}
    for heading in note.headings:
        if (title := _key(heading.text)) in titles:
            if titles.index(title) + 1 in starts:
                raise Unreadable("It holds the same question twice, as a sync merge leaves it.", "Delete one of them.")
            starts[titles.index(title) + 1] = heading.line
    for heading in note.headings:  # A question whose wording the user touched is still known by its number.
        numbered = re.match(r"(\d{1,2})\. ", heading.text)
        if numbered and heading.level == 2 and 0 < int(numbered[1]) < len(titles):
            starts.setdefault(int(numbered[1]), heading.line)
    ends = [*sorted(starts.values()), len(note.lines)]
    return {number: range(start, ends[ends.index(start) + 1]) for number, start in starts.items()}


def _answer(item: Item, offered: list[Box], saved: Outline, lines: range, ours: list[str]) -> Answer:
    labels = [(_label(box.label), choice) for box, choice in zip(offered, item.choices, strict=True)]
    labels.sort(key=lambda pair: -len(pair[0]))
    boxes = {box.line: box for box in _boxes(saved, lines)}
    ticked, added, typed = set(), [], []
    for number in lines:
        box = boxes.get(number)
        if box is None:
            typed.append(saved.lines[number])
            continue
        said = _label(box.label)
        label, choice = next((pair for pair in labels if re.match(rf"{re.escape(pair[0])}(?!\w)", said)), ("", None))
        if is_send(box.label) or not said:
            continue
        if choice is not None:  # Of two choices that read alike, the next box is the other.
            labels.remove((label, choice))
            labels.append((label, choice))
            labels.sort(key=lambda pair: -len(pair[0]))
        if choice is not None and box.ticked:
            ticked.add(choice)
            typed += [box.label] if said != label else []
        elif box.ticked:
            added.append(box.label)
        elif said != label and item.kind != "checklist":
            typed.append(saved.lines[number])
    in_order = tuple(choice for choice in item.choices if choice in ticked)
    return Answer(ticked=in_order, added=tuple(added), typed=_typed(typed, ours))


def _boxes(note: Outline, lines: range) -> list[Box]:
    return [box for box in note.boxes if box.line in lines]


def _typed(lines: list[str], ours: list[str]) -> str:
    """The lines that were not in the note as offered, word for word."""
    kept, unseen = [], Counter(map(_key, ours))
    for line in lines:
        unseen[key := _key(line)] -= 1
        if not line.strip():
            kept.append("")
        elif key and unseen[key] < 0:
            prompt = _OWN_WORDS.match(line)
            kept.append((line[prompt.end() :] if prompt else line).rstrip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _label(text: str) -> str:
    """Obsidian rewrites a link's target when a note is renamed."""
    return comparable(_LINK_TARGET.sub("[[", text))


def _key(line: str) -> str:
    """Formatters change bullets."""
    return _label(line).lstrip("-+> ")
