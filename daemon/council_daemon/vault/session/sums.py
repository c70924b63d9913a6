"""Reading what the user did to the sums: figures typed over in `worksheet.md`, and the offer in `standing.md`."""

import hashlib
import html
import math
import re
from collections.abc import Iterator
from contextlib import suppress

from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.obsidian import markdown, notes
from council_daemon.obsidian.markdown.links import WIKILINK
from council_daemon.protocol.records import step_names
from council_daemon.protocol.records.rulings import Mark
from council_daemon.protocol.sums import numerals, sums
from council_daemon.protocol.sums.inputs import Input
from council_daemon.protocol.talk.messages import Fact, Said, TypedOver
from council_daemon.reports.figures import in_own_unit
from council_daemon.reports.sums.worksheet import shown
from council_daemon.vault.session.stored import StoredSession

_INPUT = re.compile(
    r"^[-*+] +(?P<label>.*)[:：](?P<value>[^:：\n]*)(?P<rest>\n+[ \t]+\S.*`(?P<name>\w+)`[ \t]*)$", re.MULTILINE
)


def read_worksheet(stored: StoredSession) -> TypedOver:
    """A missing or empty note counts as no change, since sync makes both."""
    session = stored.session
    if not (session.decided and sums.sheet(session)):
        return TypedOver()
    try:
        text = notes.read_body(stored.path("worksheet"))
    except Fault as fault:
        return TypedOver(unused=(fault,))
    body = _as_shown(text)
    if not body.strip():
        return TypedOver()

    typed = {line["name"]: line["value"] for line in _INPUT.finditer(body)}
    found, unused = list[Fact](), list[Fault]()
    for given in sums.inputs(session):
        try:
            found += _fact(given, typed[given.name].strip(" *_\\")) if given.name in typed else ()
        except Fault as fault:
            unused.append(fault)
    filed = session.get(step_names.filed("worksheet"), Mark)
    if filed and filed.detail and filed.detail != fingerprint(text):
        remedy = _("Only an input's figure in bold can be changed there. Tell the council anything else in the talk.")
        unused.append(Fault(_("A change to the worksheet was not used."), remedy))
    return TypedOver(tuple(found), tuple(unused))


def fingerprint(body: str) -> str:
    """Of the note's formulas, and of all its figures but those that may be typed over. A formatter changes neither."""
    fixed = _INPUT.sub(r"\g<label>\g<rest>", WIKILINK.sub("", _as_shown(body)))
    return hashlib.sha256(" ".join(re.findall(r"`[^`\n]+`|\d+", fixed)).encode()).hexdigest()[:12]


def ticked_offer(stored: StoredSession) -> Iterator[Said]:
    """The box that `standing.md` offers, once it is ticked, is a message like any other."""
    with suppress(FileNotFoundError, Fault):  # The note is the daemon's, and is written again.
        note = notes.read(stored.path("standing"))
        if offer := note.text("offer"):
            yield from (Said(offer, box.text) for box in markdown.outline(note.body).boxes[:1] if box.ticked)


def _as_shown(body: str) -> str:
    return html.unescape(markdown.without_comments(body))


def _fact(given: Input, typed: str) -> list[Fact]:
    """None if the figure is as it was. It may be one number, or the two ends of a range."""
    if _is_as_written(given, typed):
        return []
    numbers = numerals.amounts(typed, given.unit)
    if len(numbers) not in (1, 2) or not _is_in_unit(given, typed):
        cause = _("“%(typed)s” for “%(input)s” in the worksheet was not used.", typed=typed[:40], input=given.label)
        raise Fault(cause, _("Write a number in the same unit, like %(example)s.", example=shown(given)))
    if numbers == [given.value]:
        return []
    low, high = min(numbers), max(numbers)
    words = " – ".join(in_own_unit(each, given.unit) for each in sorted({low, high}))
    return [Fact(text=f"{given.label}: {words}", name=given.name, value=(low + high) / 2, low=low, high=high)]


def _is_as_written(given: Input, typed: str) -> bool:
    """The note may have rounded the figure, or written it for another locale."""
    readings = (number for mark in ".," for number in numerals.amounts(typed, given.unit, mark))
    has_same_digits = re.findall(r"\d", typed) == re.findall(r"\d", shown(given))
    is_near = any(math.isclose(each, given.value, rel_tol=0.01, abs_tol=1e-9) for each in readings)
    return (has_same_digits and is_near and _is_in_unit(given, typed)) or _bare(typed) == _bare(shown(given))


def _bare(text: str) -> str:
    return re.sub(r"[\s\\]", "", text)


def _is_in_unit(given: Input, typed: str) -> bool:
    """18 months is not 18 years, and €5 is not $5."""

    def words(text: str) -> set[str]:
        found = re.findall(r"[^\W\d_]+|[%$€£¥₹₩₺₪₽]", numerals.UP_TO.sub(" ", text.casefold()))
        return {word.rstrip("sen") or word for word in found if numerals.scale_of(word) == 1}

    return words(typed) <= words(f"{shown(given)} {given.unit}")
