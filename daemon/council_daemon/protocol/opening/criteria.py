"""What the user judges the options by, with weights as people type them."""

import re
from collections.abc import Iterable

from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.obsidian.markdown.links import folded
from council_daemon.protocol.opening.lists import items_of
from council_daemon.protocol.records.material import Criterion

MAX_CRITERIA = 8

_NUMBER = r"(?P<number>[-−]?(?:\d+(?:[.,]\d+)?|\.\d+))\s*(?P<percent>%|percent|per cent)?"
_LABEL = r"(?:weight|w)?\s*[:=]?\s*[x×*]?\s*"
_PLAINLY_WEIGHTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<name>.+?)\s*[(\[]\s*{_LABEL}{_NUMBER}\s*[x×]?\s*[)\]]",
        rf"(?P<name>.+?)\s*(?:[:=–—×*]|\s-\s|\sx|\sweight)\s*{_LABEL}{_NUMBER}\s*[x×]?",
        rf"(?P<name>.+?)(?<!under)(?<!over)(?<!above)(?<!below)\s+(?=\S+\s*%){_NUMBER}",
        rf"(?=\S+\s*[%x×]\s){_NUMBER}\s*[x×]?\s+(?P<name>.+)",
    )
]
_ENDS_IN_A_NUMBER = re.compile(rf"(?P<name>.+?)\s+{_NUMBER}")
_REMEDY = later("Write each like cost: 3 or cost (40%), or give no weights at all.")


def read_criteria(typed: Iterable[str]) -> tuple[Criterion, ...]:
    """Criteria whose weights add up to one. Raises Fault for weights that could be read in two ways."""
    items = [item for text in typed if (item := text.strip())]
    if len(items) == 1:
        items = items_of(items[0])
    # "Windows 11" is a name. A bare number is a weight only where every item has one.
    bare = len(items) > 1 and all(map(_ENDS_IN_A_NUMBER.fullmatch, items))
    patterns = [*_PLAINLY_WEIGHTED, *([_ENDS_IN_A_NUMBER] if bare else [])]
    found = [next(filter(None, (pattern.fullmatch(item) for pattern in patterns)), None) for item in items]
    names = [match["name"] if match else item.rstrip(": ") for item, match in zip(items, found, strict=True)]
    if len(names) > MAX_CRITERIA:
        raise Fault(
            _("It has %(count)s criteria, and the most is %(criteria)s.", count=len(names), criteria=MAX_CRITERIA),
            _("Merge some, or drop the least."),
        )
    if len(set(map(folded, names))) < len(names):
        raise Fault(_("It gives one of its criteria twice."), _("Keep one of them."))
    weights = _weights(found)
    return tuple(Criterion(name=name, weight=each / sum(weights)) for name, each in zip(names, weights, strict=True))


def _weights(found: list[re.Match[str] | None]) -> list[float]:
    """A criterion without a weight counts as 1 or, among percentages, takes its share of what they leave."""
    given = [float(match["number"].replace(",", ".").replace("−", "-")) if match else None for match in found]
    numbers = [number for number in given if number is not None]
    in_percent = {bool(match["percent"]) for match in found if match}
    if len(in_percent) > 1:
        raise Fault(_("Some of its criteria are weighted in percent, and some are not."), _REMEDY)
    if any(number < 0 for number in numbers) or (given and not any(number != 0 for number in given)):
        raise Fault(_("Its criteria have a weight below zero, or none above."), _REMEDY)
    unweighted = len(given) - len(numbers)
    whole = 100 if in_percent == {True} else 1 if numbers and max(numbers) < 1 else None
    if whole and unweighted and sum(numbers) >= whole:
        raise Fault(_("The weights of its criteria leave nothing for those without one."), _REMEDY)
    usual = (whole - sum(numbers)) / unweighted if whole and unweighted else 1
    return [usual if number is None else number for number in given]
