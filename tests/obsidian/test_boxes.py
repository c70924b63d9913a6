"""Which boxes a note has, what each says, and when two texts say the same."""

import pytest

from council_daemon.obsidian.markdown import outline
from council_daemon.obsidian.markdown.wording import reads_as, wording
from tests.plugins import FIELDS, STAMPS


def texts(body):
    return [(box.ticked, box.text) for box in outline(body).boxes]


def test_a_box_says_what_is_indented_under_it_but_another_box_answers_for_itself():
    body = "- [x] Two offers:\n  both for May\n\t- Oslo\n\t\t- cold\n\t- [ ] Bergen\n\t  wet\n\n\tWhich?\n\nNot this."
    assert texts(body) == [(True, "Two offers:\nboth for May\n- Oslo\n\t- cold\n\nWhich?"), (False, "Bergen\nwet")]
    assert texts("> [!note]\n> - [x] Quoted\n>   - too") == [(True, "Quoted\n- too")]


@pytest.mark.parametrize(
    "hidden", ["%%\n- [x] no\n%%", "<!--\n- [x] no\n-->", "%% a\n\n- [x] no %%", "<!-- - [x] no -->", "%%\n- [x] no"]
)
def test_a_box_in_a_comment_is_no_box(hidden):
    assert texts(f"- [x] yes %%aside%%\n\n{hidden}") == [(True, "yes")]


def test_signs_that_open_no_comment_hide_nothing():
    assert len(texts("- [x] `%%`\n- [x] 50%% off\n```\n<!--\n```\n- [x] last")) == 3


@pytest.mark.parametrize("stamp", STAMPS)
def test_a_stamp_is_no_part_of_the_text(stamp):
    assert texts(f"- [x] Rent is 900 {stamp}\n  a month") == [(True, "Rent is 900\na month")]


@pytest.mark.parametrize("field", FIELDS)
def test_a_field_is_kept_but_makes_no_news(field):
    [(_, text)] = texts(f"- [x] Rent is 900 {field}")
    assert text == f"Rent is 900 {field}"
    assert reads_as(text, "Rent is 900")


def test_a_field_that_changes_is_news():
    assert not reads_as("It expires 📅 2027-02-01", "It expires 📅 2027-01-04")
    assert not reads_as("[rent:: 950]", "[rent:: 900]")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Is *this* __it__...", "Is _this_\n**it**…"),
        ("* a\n* b\n\n1) c\n1) d", "- a\n\n- b\n\n1. c\n2. d"),
        ('Title\n===\n"It\'s" https://a.org/b', "# TITLE\n\n“It’s” <https://a.org/b>"),
        ("|a|b|\n|-|:-:|\n|1|2|", "| a   |  b  |\n| --- | :-: |\n| 1   |  2  |"),
        ("```js\nf('a')\n```", '```js\nf("a");\n```'),
        ("我应该买iPhone吗", "我应该买 iPhone 吗"),
        ("In\n2. gear", "In 2. gear"),
    ],
)
def test_formatting_is_not_wording(one, other):
    assert wording(one) == wording(other)


@pytest.mark.parametrize(("one", "other"), [("1.5", "15"), ("-5", "5"), ("x < 5", "x > 5"), ("$5", "€5"), ("👍", "👎")])
def test_signs_are_wording(one, other):
    assert wording(one) != wording(other)
