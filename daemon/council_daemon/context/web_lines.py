"""No private word goes to the web: a search line that the user has not seen is checked against all that they told.

Code cannot tell a famous name from a private one, so every name counts, until the user ticks a line that has it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from council_daemon.context.telling_words import Word, keys_of, words_in
from council_daemon.language import _
from council_daemon.protocol.opening import briefing
from council_daemon.protocol.records.material import Data
from council_daemon.protocol.records.replies import Interview, Merge, Topics
from council_daemon.protocol.records.session import Session
from council_daemon.protocol.sums.numerals import amounts, states

_FEWEST_WORDS = 2
_OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?:\n|[])[\W_]*+\Z")
_AFTER_A_TITLE = re.compile(r"\b(?:Dr|Mr|Mrs|Ms|Prof|St|Mme|Sr|Sra)\. \Z")
_AFTER_A_GERMAN_ARTICLE = re.compile(
    r"(?i)\b(?:d(?:er|ie|as|em|en|es)|[kms]?ein(?:e[mnrs]?)?|unsere?[mnrs]?|im|zu[mr]) \Z"
)
"""German gives every noun a capital."""
_NAMED_WITH_AN_ARTICLE = re.compile(r"\b(?:[Bb]ei de[mr] [A-ZÄÖÜ]\w++|[A-ZÄÖÜ]\w{1,60}(?:stra(?:ß|ss)e|gasse|allee)\b)")
"""An employer or a street, in German."""
_PERSON = """
    boss|manager|supervisor|employer|company|client|colleague|co-?worker|co-?founder|landlord|landlady|tenant|neighbou?r
    |wife|husband|partner|ex|fianc[eé]e?|(?:girl|boy)?friend|(?:room|flat)mate|mother|father|mum|mom|dad|son|daughter
    |sister|brother|aunt|uncle|cousin|niece|nephew|doctor|therapist|lawyer|accountant|teacher
    |(?:chef|vermieter|freund|partner|nachbar)(?:in)?|kolleg(?:e|in)|mann|frau|mutter|vater|sohn|tochter|schwester|bruder
    |patron(?:ne)?|cheffe|collègue|propriétaire|mari|femme|amie?|mère|père|fils|fille|sœur|frère
    |jef[ea]|caser[oa]|espos[oa]|marido|mujer|amig[oa]|madre|padre|hij[oa]|herman[oa]|chefe|colega|mãe|pai|filh[oa]|irmão?
"""
_INTRODUCED = re.compile(
    rf"""\b(?: (?:my|y?our|his|her|their|meine?[mnr]?|m[oe]n|ma|mi|meu|minha) (?:[ -]\w++)?? [ -] (?:{_PERSON})
               (?:-in-law)? (?:['’]s[ ]name[ ]is | [ ]is | [,:])?
             | (?:dr|mrs?|ms|prof|herrn?|mme|sra?)\.? | named | called | namens | heißt | s['’]appelle | se[ ]llama
             | (?:work(?:s|ed|ing)?|job)[ ](?:at|for) | arbeite[ ]bei | chez )
          [ ] \(? (?P<name> [\w'’-]++ (?:[ ](?:v[ao]n|de[lr]?|d[aio]))*+ (?:[ ][\w'’-]++)? )""",
    re.VERBOSE | re.IGNORECASE,
)
"""Where a name stands, with or without its capitals: "my boss maria kowalski"."""
_IN_PIECES = re.compile(r"(?<!\d)\d++(?:[ ()./-]++\d++)++|\b[A-Z]\w++(?:[ -][A-Z]\w++)++")
"""A telephone number or a name, which a search may write as one word."""
_FIGURE = re.compile(r"\d++(?:[.,'’]\d++)*+(?: ?[^\W\d_]++)?")
_SHORTEST_STEM = 5
_ADDRESS = re.compile(r"[\w.+-]{0,64}+@[\w.-]++|\b[\w-]{1,256}+(?:\.[a-z][\w-]++)++|\b\w+_\w++")
"""An email address, a handle, a domain or an identifier. The bounds keep a very long word from taking minutes."""
_LEADS_TO_A_GAP = re.compile(r"(?i)(?:\b(?:at|in|of|for|from|near|on|with|by|the|and|or|vs)\W*)*[$€£]?\0+(?:['’]s|%)?")


def screened(reply: Data, session: Session, borrowed: Mapping[str, Sequence[str]]) -> tuple[Data, list[str]]:
    """A reply with its lines for the web reworded or dropped, and a notice if any was.

    The interview's lines stay as they are, since the user is to see them. It gets the private words to point out.
    """
    if not isinstance(reply, Interview | Topics | Merge):
        return reply, []
    private = _private_words(session, borrowed)
    if isinstance(reply, Interview):
        named = tuple(dict.fromkeys(words for line in reply.threads for words in private.found_in(line)))
        return reply.model_copy(update={"private_words": named}), []
    field, lines = ("topics", reply.topics) if isinstance(reply, Topics) else ("gaps", reply.gaps)
    kept = tuple(dict.fromkeys(filter(None, map(private.removed_from, lines))))
    notice = _("A web search was reworded or left out, because it held a name or a figure from your notes.")
    return reply.model_copy(update={field: kept}), [notice] if set(lines) - set(kept) else []


class PrivateWords:
    def __init__(
        self, told: str, *, typed: str = "", ticked: str = "", prose: str = "", year: int = 0, has_files: bool = False
    ) -> None:
        """Of all that was `told`, the user `typed` some to the council, perhaps without troubling with capitals.

        The models' `prose` shows which words are ordinary. A PDF or a picture may hold any name or figure.
        """
        joined = " ".join(re.sub(r"\W", "", each) for each in _IN_PIECES.findall(told))
        self._told = set(map(_plain, keys_of(told) | keys_of(joined)))
        self._text = told
        self._public = {*keys_of(ticked), *map(str, range(year - 1, year + 6))}
        self._has_files = has_files
        self._names = set(map(_plain, keys_of(" ".join(_ADDRESS.findall(told) + _NAMED_WITH_AN_ARTICLE.findall(told)))))
        self._names |= set(map(_plain, keys_of(joined)))
        self._unclear: set[str] = set()
        """Their letter case says nothing. They go only where a line that has capitals writes them without."""
        self._nouns: set[str] = set()
        for word in _capitalised(told):
            if _AFTER_A_GERMAN_ARTICLE.search(_before(told, word)):
                self._nouns.add(_plain(word.key))
            else:
                (self._unclear if _opens_a_sentence(told, word) else self._names).add(_plain(word.key))
        self._unclear -= _in_lower_case(f"{told}\n{prose}")

        ordinary = _in_lower_case(_INTRODUCED.sub(" ", prose))
        named = {_plain(word.key) for word in _capitalised(prose) if not _opens_a_sentence(prose, word)}
        named |= _in_lower_case(" ".join(found["name"] for found in _INTRODUCED.finditer(told)))
        self._names |= (named & _in_lower_case(told)) - self._nouns - ordinary
        without_capitals = filter(str.islower, told.split("\n\n"))
        self._unclear |= _in_lower_case("\n".join((typed, *without_capitals))) - ordinary

    def found_in(self, line: str) -> list[str]:
        """The private words of a line, with those that stand side by side as one."""
        spans: list[tuple[int, int]] = []
        for word in (word for word in words_in(line) if self._is_private(line, word)):
            goes_on = spans and not line[spans[-1][1] : word.start].strip(" .@-")
            spans.append((spans.pop()[0] if goes_on else word.start, word.end))
        return [line[start:end] for start, end in spans]

    def removed_from(self, line: str) -> str:
        """The line without its private words, or nothing if too little would be left."""
        words = list(words_in(line))
        private = [word for word in words if self._is_private(line, word)]
        if not private:
            return line
        if len(words) - len(private) < _FEWEST_WORDS or any(_has_no_case(line[word.start]) for word in private):
            return ""
        for word in private:
            line = line[: word.start] + "\0" * (word.end - word.start) + line[word.end :]
        return " ".join(filter(_has_a_letter, _LEADS_TO_A_GAP.sub(" ", line).split())).strip(" ,:")

    def _is_private(self, line: str, word: Word) -> bool:
        key, first = _plain(word.key), line[word.start]
        if word.key in self._public or (key in self._nouns and key not in self._names):
            return False
        if self._is_declined_name(key) or self._is_told_figure(line, word):
            return True
        looks_named = first.isupper() and not _opens_a_sentence(line, word)
        if looks_named or _has_no_case(first) or any(map(str.isdigit, key)):
            return self._has_files or key in self._told
        return key in self._names or (key in self._unclear and (first.isupper() or line.islower()))

    def _is_declined_name(self, key: str) -> bool:
        """Russian and Greek change a name's ending with its case."""
        if key.isascii() or len(key) < _SHORTEST_STEM:
            return False
        return any(name.startswith(key[: max(_SHORTEST_STEM, len(name) - 2, len(key) - 2)]) for name in self._names)

    def _is_told_figure(self, line: str, word: Word) -> bool:
        """The same amount in other digits, as 61.5k is 61,500."""
        figure = _FIGURE.match(line, word.start)
        return bool(figure and any(size >= 1000 and states(self._text, size) for size in amounts(figure[0], "")))


def _private_words(session: Session, borrowed: Mapping[str, Sequence[str]]) -> PrivateWords:
    read = [source for source in session.readings if not source.problem]
    so_far = (borrowed, *(record.borrowed for record in session.records.values()))
    recalled = (
        f"and {word}" for each in so_far for words in each.values() for word in words
    )  # So it opens no sentence.
    typed = "\n".join(briefing.users_words(session))
    return PrivateWords(
        "\n\n".join((typed, *(f"{source.name}\n\n{source.text}" for source in read), *recalled)),
        typed=typed,
        ticked="\n".join(session.agenda.threads) if "interview" in session.gates else "",
        prose="\n".join(_prose(session)),
        year=session.request.date.year,
        has_files=any(not source.text for source in read),
    )


def _prose(session: Session) -> Iterable[str]:
    yield from (question.text for question in session.interview.questions)
    yield from (*session.assumptions, *session.options, session.brief.question, session.brief.good_answer)
    yield from (turn.answer for turn in session.turns(1).values())


def _capitalised(text: str) -> Iterator[Word]:
    return (word for word in words_in(text) if any(map(str.isupper, text[word.start : word.end])))


def _in_lower_case(text: str) -> set[str]:
    return {_plain(word.key) for word in words_in(text) if text[word.start].islower()}


def _before(text: str, word: Word) -> str:
    return text[max(0, word.start - 20) : word.start]


def _opens_a_sentence(text: str, word: Word) -> bool:
    before = _before(text, word)
    return bool(_OPENS_A_SENTENCE.search(before)) and not _AFTER_A_TITLE.search(before)


def _has_no_case(letter: str) -> bool:
    """In such a script, as in Japanese or Arabic, nothing sets a name apart from other words."""
    return letter.isalpha() and letter.lower() == letter.upper()


def _has_a_letter(text: str) -> bool:
    return any(map(str.isalnum, text))


def _plain(key: str) -> str:
    """The same for a plural, and for Müller and Mueller."""
    return re.sub("(?<=[aou])e", "", key).removesuffix("s")
