"""Which other notes might bear on a question: they share its words, link to what it links, or share a rare tag."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from council_daemon.context.privacy import Access
from council_daemon.context.search import as_typed, matches_needed, terms, words
from council_daemon.context.suggestions.indexing import link_target, own_note
from council_daemon.context.suggestions.note_index import NoteIndex
from council_daemon.faults import Fault, Waiting
from council_daemon.obsidian.markdown import without_links
from council_daemon.obsidian.markdown.tags import tags_of

MOST = 6

_CANDIDATES = 40
_FEW = 25
"""A word, link or tag that no more notes than this share says something about each, in a vault of any size."""
_RARE_SHARE, _COMMON_SHARE = 0.01, 0.1
"""A word is rare in up to the first share of a vault's notes. In more than the second, it counts for nothing."""
_MOST_ROWS = 20_000
"""Ranking costs time for each note that holds a word, so the commonest words are left out beyond this many."""
_WEAKEST = 0.25
"""A note that scores less than this share of the best match is left out, even if there is room."""


@dataclass
class Suggestion:
    path: str = ""
    score: float = 0
    words: list[str] = field(default_factory=list)
    """The words searched for that it holds, the rarest first."""
    links_to: str = ""
    tag: str = ""


def suggest(
    index: NoteIndex, access: Access, question: str, search_words: Sequence[str] = (), linked: Sequence[str] = ()
) -> list[Suggestion]:
    """The best first. `linked` holds the vault paths of the request and of what is read or offered already."""
    found: defaultdict[str, Suggestion] = defaultdict(Suggestion)
    for suggestion in _by_words(index, without_links(question), " ".join(search_words), linked):
        found[suggestion.path] = suggestion
    for path in linked:
        backlinks = index.linking_to(link_target(path), _FEW)
        for other in backlinks:
            found[other].score += _closeness(backlinks)
            found[other].links_to = found[other].links_to or path
    for tag in sorted({tag for path in linked for tag in _tags(access, path)}):
        tagged = index.tagged(tag, _FEW + 1)
        for other in tagged if len(tagged) <= _FEW else ():
            found[other].score += _closeness(tagged)
            found[other].tag = found[other].tag or tag
    for path, suggestion in found.items():
        suggestion.path = path
    ranked = sorted(found.values(), key=lambda suggestion: -suggestion.score)
    # The index may be behind, and knows nothing of this session.
    return list(islice((each for each in ranked if each.path not in linked and own_note(access, each.path)), MOST))


def _by_words(index: NoteIndex, question: str, keywords: str, linked: Sequence[str]) -> list[Suggestion]:
    """Scores run up to 1.

    One rare keyword is reason enough to offer a note. Of the question's words it takes more, the longer the question.
    A word that is not rare counts half, and one in the note's name, aliases or tags counts double.
    """
    wanted, needed, size = terms(question, keywords), matches_needed(len(terms(question))), index.size
    counts = _telling(index, wanted, most=max(_FEW * 10, int(size * _COMMON_SHARE)))
    scores = index.best((wanted[word] for word in counts), _CANDIDATES) if counts else {}
    found = {path: Suggestion(path, score) for path, score in scores.items() if path not in linked}
    reasons: defaultdict[str, float] = defaultdict(float)
    spelling, chosen = as_typed(f"{keywords} {question}"), set(words(keywords))
    with index.narrowed(found) as few:
        for word, count in counts.items():
            weight = (1 if count <= max(_FEW, size * _RARE_SHARE) else 0.5) / (1 if word in chosen else needed)
            holders = few.matching(wanted[word])
            for path in holders:
                found[path].words.append(spelling.get(word, word))
            for path in (*holders, *few.matching(wanted[word], in_title=True)):
                reasons[path] += weight
    fitting = [each for path, each in found.items() if round(reasons[path], 2) >= 1]
    best = max((each.score for each in fitting), default=1)
    for each in fitting:
        each.score /= best
    return [each for each in fitting if each.score >= _WEAKEST]


def _telling(index: NoteIndex, wanted: Mapping[str, str], most: int) -> dict[str, int]:
    """The words that some notes hold, but no more than `most`, each with how many do. The rarest come first."""
    counts = {word: index.count(term, most + 1) for word, term in wanted.items()}
    telling, rows = {}, 0
    for word in sorted(counts, key=counts.__getitem__):
        rows += counts[word]
        if 0 < counts[word] <= most and rows <= _MOST_ROWS:
            telling[word] = counts[word]
    return telling


def _closeness(sharing: Sequence[str]) -> float:
    """To be one of two notes with a link or a tag says more than to be one of twenty."""
    return float(0.8 / len(sharing) ** 0.5)


def _tags(access: Access, path: str) -> set[str]:
    with suppress(Fault, Waiting):
        if path.lower().endswith(".md") and (note := access.check(path).note):
            return tags_of(note.text("tags"), note.body)
    return set()
