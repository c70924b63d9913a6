"""A request's question on one line. It names the session's folder, so it is chosen before any model has read it."""

import datetime as dt
import re
from collections.abc import Collection

from council_daemon.language.slugs import readable_slug
from council_daemon.obsidian.markdown import without_links

TITLE_LENGTH = 120

_QUESTION = re.compile(r".*?(?:\?(?!\w)|[？؟])")
_SENTENCE_END = re.compile(r"[.!…]\s+|[。！]")
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[\w']+")  # Some scripts have no spaces between words.
_WEIGHS_A_CHOICE = {"should", "shall", "or", "which", "vs", "worth"}
_SAYS_NOTHING = re.compile(
    r"a|about|all|am|and|any|anyway|ask|begin|but|can|do|does|even|explain|going|help|here|hm+|how|i|ideas?|is|it|know"
    r"|make|me|now|oh|ok|okay|on|put|right|say|sense|shall|should|so|start|that|the|think|this|thoughts?|to|ugh|we|well"
    r"|what|where|why|with|would|you|advice|earth|hell"
)
_ENOUGH_WORDS = 5


def title_of(question: str) -> str:
    """Its first question that says something; or else its heading, any question, or its opening."""
    lines = without_links(question[:4000]).splitlines()
    plain = [line.strip("#>-* \t") for line in lines]
    asking = [found.strip() for line in plain for found in _QUESTION.findall(line)]
    headings = (text for line, text in zip(lines, plain, strict=True) if re.match(r"#+ ", line))
    choices = (*filter(_says_something, asking), *headings, *asking, *plain)
    title = next(filter(None, choices), question)
    while len(title) > TITLE_LENGTH and (later := re.search(r"[.!。]\s+(\S.{15,}[?？؟])$", title)):
        title = later[1]
    title = " ".join(title.split())
    return title if len(title) <= TITLE_LENGTH else f"{title[: TITLE_LENGTH - 1].rstrip()}…"


def dated_name(date: dt.date, title: str, limit: int, *, without: Collection[str] = ()) -> str:
    """For a request's note or a session's folder. "What's wrong" becomes whats-wrong, and not what-s-wrong."""
    slug = readable_slug(re.sub(r"['’‘ʼ]", "", title), limit, without=without)
    return f"{date}_{slug or 'question'}"


def _says_something(asked: str) -> bool:
    """People clear their throats with "Where to start?". In other languages, only its shortness gives that away."""
    words = _WORD.findall(_SENTENCE_END.split(asked)[-1].lower())
    has_subject = not all(map(_SAYS_NOTHING.fullmatch, words))
    return has_subject and (len(words) >= _ENOUGH_WORDS or not _WEIGHS_A_CHOICE.isdisjoint(words))
