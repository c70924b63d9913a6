"""What the user ticked and typed in a gate: the difference between the note as saved and as offered."""

import re
from collections.abc import Collection
from functools import lru_cache

from council_daemon.language import _, typed
from council_daemon.obsidian import notes
from council_daemon.obsidian.markdown import Box, Heading, Outline, comparable, outline
from council_daemon.obsidian.markdown.wording import after, without, wording
from council_daemon.obsidian.notes import Unreadable
from council_daemon.protocol.gates.gate import Answer, Answered, Item, Offered
from council_daemon.vault.send_box import SPELLINGS, is_send, send_boxes

_OWN_WORDS = re.compile(
    rf"^\s*(?:[-*+]\s+)?[*_]*(?:{'|'.join(typed.spellings('In your own words'))})[*_]*(?:\s?[:：])?[*_]*[ \t]*",
    re.IGNORECASE,
)
_ONLY_LAYOUT = re.compile(r"[-+*>\s]+|>[-|:>\s]+")
_PRETTIER_WIDTH = 80


@lru_cache(maxsize=64)  # Each rewrite of `status.md` looks for late edits in every closed gate.
def read_answers(offered: Offered, text: str) -> Answered | None:
    notes.refuse_conflict_markers(text)
    try:
        saved = _outline(text)
    except Unreadable:  # Saved half-way through its properties.
        return None
    blank = _outline(offered.note)
    asked, given = _sections(blank, blank), _sections(saved, blank)
    sends = send_boxes(saved)
    if not sends and any(f"[x] {send}" in comparable(line) for line in saved.lines for send in SPELLINGS):
        remedy = _("Close the ```, %% or <!-- above it, or remove its indent.")
        raise Unreadable(_("Its Send box is inside a code block or a comment."), remedy)
    sending = (asked[number] for number, item in enumerate(offered.gate.items, start=1) if item.sends)
    labels = [box.label for lines in sending for box in _boxes(blank, lines)]
    sends += [box for box in saved.boxes if any(after(label, box.paragraph) is not None for label in labels)]
    if not any(box.ticked for box in sends):
        return None

    # What stood under a heading that the user deleted has joined some other section.
    strayed = {line for number, lines in asked.items() if number not in given for line in lines}
    found, inside, asked_inside = {}, set[int](), set[int]()
    for number, item in enumerate(offered.gate.items, start=1):
        lines = given.get(number, range(0))
        part = _Part(saved, lines, blank, {*asked[number], *strayed})
        found[item.key] = _answer(item, _boxes(blank, asked[number]), part)
        inside.update(lines)
        asked_inside.update(asked[number] if lines else ())
    outside = _Part(saved, set(range(len(saved.lines))) - inside, blank, set(range(len(blank.lines))) - asked_inside)
    for box in outside.boxes:
        if not box.ticked or outside.is_as_offered(box):
            outside.keep(box, "")
    return Answered(answers=found, remarks=outside.typed())


def _outline(text: str) -> Outline:
    """Questions inside a fold are read like any others."""
    before, heading, rest = notes.split(text)[1].partition("\n> ## ")
    return outline(before + re.sub(r"(?m)^> ?", "", heading + rest))


class _Part:
    """Some lines of the saved note, from which all that the gate itself said is taken away."""

    def __init__(self, saved: Outline, lines: Collection[int], blank: Outline, offered: Collection[int]) -> None:
        self._left = {number: saved.shown[number] for number in sorted(lines)}
        self._offered_boxes = _boxes(blank, offered)
        not_prose = {*(each.line for each in blank.headings), *(n for box in self._offered_boxes for n in box.lines)}
        self._offered_prose = [blank.lines[number] for number in sorted(offered) if number not in not_prose]
        titles = [_title(heading) for heading in blank.headings if heading.line in offered]
        for heading in saved.headings:
            if heading.line in lines and _title(heading) in titles:
                del self._left[heading.line]
        self.boxes = [box for box in _boxes(saved, lines) if not is_send(box.label)]
        for box in _boxes(saved, lines):
            if is_send(box.label):  # ", please" is no remark.
                rest = "".join(after(send, box.paragraph) or "" for send in SPELLINGS)
                self.keep(box, re.sub(r"^\S.*", "", rest))

    def is_as_offered(self, box: Box) -> bool:
        return any(box.ticked == ours.ticked and after(ours.label, box.paragraph) == "" for ours in self._offered_boxes)

    def keep(self, box: Box, words: str) -> None:
        """Count only these words of a box as typed by the user."""
        for number in box.lines:
            self._left.pop(number, None)
        if words.strip():
            self._left[box.line] = words.strip()

    def typed(self) -> str:
        """The text that the user typed here, word for word."""
        text = without(self._offered_prose, "\n".join(self._left[number] for number in sorted(self._left)))
        lines = (_OWN_WORDS.sub("", line).rstrip() for line in text.split("\n"))
        kept = (line for line in lines if not _ONLY_LAYOUT.fullmatch(line))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _sections(note: Outline, blank: Outline) -> dict[int, range]:
    """The lines under each of the gate's own headings, by number. A heading that the user typed is only text."""
    titles = [_title(heading) for heading in blank.headings if heading.level == 2]
    starts: dict[int, int] = {}
    for heading in note.headings:
        if heading.level > 1 and (title := _title(heading)) in titles:
            if titles.index(title) + 1 in starts:
                raise Unreadable(
                    _("It holds the same question twice, as a sync merge leaves it."), _("Delete one of them.")
                )
            starts[titles.index(title) + 1] = heading.line
    asked = (heading for heading in blank.headings if heading.level == 2)
    numbers = {_number(heading): place for place, heading in enumerate(asked, start=1) if _number(heading)}
    for heading in note.headings:  # A question whose wording the user touched is still known by its number.
        if heading.level == 2 and (place := numbers.get(_number(heading))):
            starts.setdefault(place, heading.line)
    ends = [*sorted(starts.values()), len(note.lines)]
    return {number: range(start, ends[ends.index(start) + 1]) for number, start in starts.items()}


def _answer(item: Item, offered: list[Box], part: _Part) -> Answer:
    labels = [(box.label, choice) for box, choice in zip(offered, item.choices, strict=True)]
    ticked, added = set(), []
    for box in part.boxes:
        left_over = {pair: len(rest) for pair in labels if (rest := after(pair[0], box.paragraph)) is not None}
        if left_over:
            label, choice = min(left_over, key=left_over.__getitem__)
            labels.remove((label, choice))  # Of two choices that read alike, the next box is the other.
            labels.append((label, choice))
            ticked |= {choice} if box.ticked else set()
            part.keep(box, _beside(label, box, item))
        elif not box.label or part.is_as_offered(box) or (item.kind == "checklist" and not box.ticked):
            part.keep(box, "")
        elif box.ticked:
            added.append(_on_one_line(box.paragraph))
            part.keep(box, "")
    in_order = tuple(choice for choice in item.choices if choice in ticked)
    words = _unwrapped(part.typed()) if item.kind == "checklist" else part.typed()
    return Answer(ticked=in_order, added=tuple(added), typed=words)


def _beside(label: str, box: Box, item: Item) -> str:
    """What the user typed after a choice. Words that carry on its sentence make no sense without it."""
    rest = after(label, box.paragraph) or ""
    if not rest or rest.startswith("\n"):
        return rest
    if item.kind == "checklist" and not box.ticked:
        return ""
    # Prettier pulls a line that was typed below a box up beside it.
    if rest[0] == " " and (rest.strip()[:1].isupper() or item.kind in ("pick", "date")):
        return rest
    return _on_one_line(box.paragraph) if box.ticked else f"- [{box.mark}] {_on_one_line(box.paragraph)}"


def _unwrapped(text: str) -> str:
    """Join the lines that a formatter wrapped, since each line of a checklist counts as one entry."""
    entries, last = [""], ""
    for line in text.split("\n"):
        words = line.split()
        had_no_room = bool(words) and len(last) <= _PRETTIER_WIDTH < len(f"{last} {words[0]}")
        if last and (had_no_room or line.startswith(" ")) and not re.match(r"\s*(?:[-*+]|\d+[.)]) ", line):
            entries[-1] += f" {line.strip()}"
        else:
            entries.append(line)
        last = line
    return "\n".join(entries).strip()


def _boxes(note: Outline, lines: Collection[int]) -> list[Box]:
    return [box for box in note.boxes if box.line in lines]


def _on_one_line(paragraph: str) -> str:
    return paragraph.replace("\n", " ")


def _number(heading: Heading) -> str:
    found = re.match(r"(\d{1,2})\. ", heading.text)
    return found[1] if found else ""


def _title(heading: Heading) -> str:
    """A heading's words without their closing punctuation, which the Linter plugin removes."""
    return wording(f"# {heading.text}").rstrip(".,;:!?。")
