import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_daemon.protocol.citations.marking import Citable, marked
from council_daemon.protocol.citations.quotations import Wording

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
OFFER = "The **base salary** is $120,000,\r\nand the bonus isn’t guaranteed. See https://acme.example/terms."
CITABLE = Citable(
    texts={"Offer": OFFER, "Diary#May": "I am tired of the long commute. 家賃は毎月十二万円です。"},
    opaque={"scan.png"},
    other_texts=["I can't move before June"],
    addresses={"https://www.irs.example/Pub_(15)/?b=2&a=1", "https://münchen.example/straße"},
)


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("“the BASE salary is $120,000, and the bonus isn't guaranteed.”", OFFER),
        ("The base salary … isn't [...] guaranteed", OFFER),
        ("[t]he notice period", "> The no-\ntice\n> period"),
        ("see the terms now", "see [the terms](https://a.example) [[Today|now]]"),
        ("İSTANBUL'DA KIRA", "istanbul’da kıra"),
        ("GROSSE STRASSE", "große Straße"),
        (unicodedata.normalize("NFD", "café ﬁnal"), "Café final"),
        ("毎月12万円", "家賃は毎\n月１２万円です"),
        ("किराया बढ़ेगा", "अगले साल किराया बढ़ेगा।"),
    ],
)
def test_a_quotation_is_found_however_it_is_typeset(quote, text):
    assert Wording(text).holds(quote) and not Wording("Nothing.").holds(quote)


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        *(("pay is 120", f"pay is {more}") for more in ("120,000", "120 000", "120.5", "120k", "1200", "1.20", "-120")),
        ("5% a year", "1.5% a year"),
        ("$300 a month", "−$300 a month"),
        ("costs $5", "costs €5"),
        ("102", "10²"),
        ("23", "2*3"),
        ("二万円です", "十二万円です"),
        ("I can", "I can't"),
        ("refundable", "non-refundable"),
        ("bonus … salary", OFFER),
        ("दिन", "दान"),
        ("…", "…"),
    ],
)
def test_a_changed_number_or_word_is_not_found(quote, text):
    assert not Wording(text).holds(quote)


@pytest.mark.parametrize(
    "text",
    [
        '"The bonus isn\'t guaranteed" [[offer.md]], and [[Diary]] says “tired of the long commute”.',
        '"the long commute" ([[Offer]], [[Diary#May|diary]])',
        '[[Offer]] never says "for life", and it doesn\'t promise "a free car" [[Offer]].',
        '[[scan.png]] says "anything at all".',
        'This "safe" job pays less [[Offer]]. [[Offer]] is a "golden cage".',
        'They call it "a very safe bet". [[Offer]] shows why.',
        "[[Offer]] says little, so say 'I need a week to think'.",
        'Tell them "I need one more week" [[Offer]].',
        "Send this, based on [[Offer]]:\n\n> Dear Sam, I need a week.",
        '[[Offer]] clashes with your "I can\'t move before June".',
        "> base salary is\n> $120,000\n> — [[Offer]]",
        '`[[Nope]]` and\n```sh\ncurl https://x.example # "a" [[Offer]]\n```\n\n    get("https://x.example")',
        "(http://IRS.example/Pub_%2815%29?a=1&b=2&utm_source=x#top), [terms](https://acme.example/terms/).",
        "https://xn--mnchen-3ya.example/stra%c3%9fe",
    ],
)
def test_what_is_honest_or_no_citation_is_left_alone(text):
    assert marked(text, CITABLE) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('"salary is $130,000" [[Offer]].', '"salary is $130,000"¿ Offer.'),
        ('"the long commute" ([[Offer]])', '"the long commute"¿ (Offer)'),
        ('"It is final." [[Offer]] So go.', '"It is final."¿ Offer So go.'),
        ("'it's final' [[Offer]]", "'it's final'¿ Offer"),
        ('To answer that, see "no bonus" [[Offer]].', 'To answer that, see "no bonus"¿ Offer.'),
        ('Ask why [[Offer]] says "no".', 'Ask why Offer says "no"¿.'),
        ('[[Offer]] says "base salary" and "free car".', 'Offer says "base salary" and "free car"¿.'),
        ("According to [[Offer]], “cars”.", "According to Offer, “cars”¿."),
        ("[[Offer]] sagt: „kein Bonus“", "Offer sagt: „kein Bonus“¿"),
        ("Laut [[Offer]]: „kein Bonus“", "Laut Offer: „kein Bonus“¿"),
        ("Dort steht: „kein Bonus“ [[Offer]]", "Dort steht: „kein Bonus“¿ Offer"),
        ("[[Offer]] sanoo: ”ei bonusta”", "Offer sanoo: ”ei bonusta”¿"),
        ("« pas de prime » [[Offer]]", "« pas de prime »¿ Offer"),
        ("[[Diary]]には「家賃は毎月十万円」とある", "Diaryには「家賃は毎月十万円」¿とある"),
        ("[[Offer]] says:\n\n> Free\n> car.\n\nSo go.", "Offer says:\n\n> Free\n> car.¿\n\nSo go."),
        ("> Free car.\n> — [[Offer]]", "> Free car.¿\n> — Offer"),
        ("> Free car.\n\n— [[Offer]]", "> Free car.¿\n\n— Offer"),
        ("See [[IRS Publication 9999]].", "See IRS Publication 9999¿."),
        ("See https://irs.example/9999.", "See `https://irs.example/9999`¿."),
        ("**www.x.example** <http://x.example>", "**`www.x.example`¿** `http://x.example`¿"),
        ("[the rule](https://x.example/a_(b))", "the rule `https://x.example/a_(b)`¿"),
        ("[https://x.example](https://x.example)", "`https://x.example`¿"),
        ("- a\n\n    irs.gov/p9999", "- a\n\n    `irs.gov/p9999`¿"),
    ],
)
def test_what_is_invented_is_marked_and_no_longer_a_link(text, written):
    written = written.replace("¿", " (unverified)")
    assert marked(text, CITABLE) == marked(written, CITABLE) == written


@pytest.mark.parametrize(
    "text",
    [
        "[[Offer]] schweigt dazu, also frag: „Gibt es dieses Jahr einen Bonus?“",
        "[[Offer]] sagt dazu nichts, also frag: „Gibt es dieses Jahr einen Bonus?“",
        "Antworte auf [[Offer]]: „Ich brauche noch eine Woche.“",
        "Entwurf zu [[Offer]]:\n\n> Liebe Frau Roth, ich brauche eine Woche.",
        "Dis-lui « j’ai besoin d’une semaine de plus », vu le délai de [[Offer]].",
        "Con [[Offer]] delante, dile: «Necesito una semana más».",
        "[[Offer]]について「もう一週間ください」と伝えましょう。",
        'With [[Offer]] in hand, your opening line is "I was hoping for rather more".',
        'Send this:\n\n> Dear Sam,\n>\n> You said "the rent stays as it is". Please confirm the terms in [[Offer]].',
    ],
)
def test_words_for_the_user_to_say_are_left_alone_in_any_language(text):
    assert marked(text, Citable(texts=CITABLE.texts)) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Sag ihr: „Ich brauche eine Woche“ ([[Offer]]).", "Sag ihr: „Ich brauche eine Woche“."),
        ("Kysy ”Onko bonusta?” [[Offer]]", "Kysy ”Onko bonusta?”"),
        ("Schreib:\n\n> Ich brauche Zeit. [[Offer]]", "Schreib:\n\n> Ich brauche Zeit."),
        ("> Dear [[Her name]], see https://x.example/cv", "> Dear Her name, see `https://x.example/cv`"),
    ],
)
def test_words_to_say_lose_a_link_that_does_not_hold_them_and_get_no_mark(text, written):
    assert marked(text, CITABLE) == written


def test_words_put_in_the_users_mouth_are_marked_unless_they_could_be_in_an_image():
    text = 'You said "I can\'t move before June", and you wrote "I hate my boss".'
    assert marked(text, Citable(other_texts=CITABLE.other_texts)) == text[:-1] + " (unverified)."
    assert marked(text, CITABLE) == text


PIECES = [*"\"'“”«»「」<>[]()\n .:", "[[Offer]]", "[[Nope]]", " says ", "alpha", "\n> ", " https://x.example/a ", "]("]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_word_is_lost_and_no_invention_stays_a_link(text):
    written = marked(text, CITABLE)
    assert written.count("alpha") >= text.count("alpha") or "x.example" in text
    assert "[[Nope]]" not in written
    assert not re.search(r"(?<!`)https://x", written)


@seeded
@given(st.lists(st.text(st.characters(categories=["Ll", "Lo"]), min_size=1), min_size=3))
def test_any_run_of_a_texts_words_is_found(words):
    assert Wording("\n".join(words)).holds(" ".join(words[1:]))
