"""Whose word each input is. The model says where it found a figure, and code looks for it there."""

import re
from collections.abc import Sequence
from contextlib import suppress

from council_daemon.language import _
from council_daemon.language.sentences import sentences
from council_daemon.obsidian.markdown.links import target_of
from council_daemon.protocol.citations.marking import UNVERIFIED, Citable
from council_daemon.protocol.citations.quotations import Wording
from council_daemon.protocol.sums.formulas import BadFormula, Formula
from council_daemon.protocol.sums.inputs import GUESS, RULE, USER, Input
from council_daemon.protocol.sums.numerals import states
from council_daemon.protocol.sums.worksheet import Problem, Worksheet

_CALENDAR = "1 2 4 5 7 12 24 26 52 60 100 365 1000"
"""Numbers that a formula may use without anyone's having stated them."""
_BETWEEN_CLAUSES = re.compile(r";\s++(?!\d)")


def with_true_origin(given: Input, known: Citable, said: Sequence[str]) -> Input:
    """An input is guessed unless the source that it names gives its value, and so is its range."""
    source = target_of(given.source)
    everything = [*said, *known.texts.values()]
    if _is_worked_out(given.formula, everything):
        return given.model_copy(update={"source": ""})
    given = given.model_copy(update={"formula": ""})
    if source.casefold() in ("", GUESS):
        return given.model_copy(update={"source": "", "guessed": True})
    if source.casefold().startswith(RULE) and (rule := source[len(RULE) :].strip()):
        return given.model_copy(update={"source": f"{RULE} {rule}", "range_guessed": True})

    names = known.named(source)
    by_user = source.casefold() == USER and not names
    texts = everything if by_user else [known.texts.get(name, "") for name in names]
    has_range = any(_gives_range(text, given) for text in texts)
    if has_range or any(name in known.opaque for name in names) or any(_gives_value(text, given) for text in texts):
        return given.model_copy(update={"source": USER if by_user else names[0], "range_guessed": not has_range})
    return given.model_copy(update={"source": source + UNVERIFIED, "guessed": True})


def doubts(worksheet: Worksheet) -> list[Problem]:
    """What does not stop the sums, but would make them look surer or less sure than they are."""
    found = []
    for each in worksheet.inputs:
        if each.source.endswith(UNVERIFIED):
            cause = _("Its value is not in that source. Give it as stated there, or by a formula, or call it a guess.")
            found.append(Problem(each.name, cause))
        elif each.guessed and not each.has_range:
            found.append(Problem(each.name, _("It is a guess, so it needs a range.")))
    return found


def _is_worked_out(formula: str, texts: Sequence[str]) -> bool:
    """A formula of bare numbers that nobody stated is a guess. A broken one is kept, so that the sums can name it."""
    with suppress(BadFormula):
        parsed = Formula(formula)
        is_stated = (any(states(text, number) for text in (_CALENDAR, *texts)) for number in parsed.numbers)
        return bool(parsed.names) or (len(parsed.numbers) > 1 and all(is_stated))
    return bool(formula)


def _gives_value(text: str, given: Input) -> bool:
    is_spelled = not any(map(str.isdigit, given.in_words)) and Wording(text).holds(given.in_words)
    return is_spelled or states(text, given.value, given.unit)


def _gives_range(text: str, given: Input) -> bool:
    """Both ends must be in one clause: a long note holds most small numbers somewhere."""
    ends = (given.low, given.high)
    if not (given.has_range and all(states(text, end, given.unit) for end in ends)):
        return False
    clauses = (clause for sentence in sentences(text) for clause in _BETWEEN_CLAUSES.split(sentence))
    return any(all(states(clause, end, given.unit) for end in ends) for clause in clauses)
