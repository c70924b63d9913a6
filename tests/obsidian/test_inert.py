import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from council_daemon.obsidian import inert

JUDGE = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
JUDGE.validateLink = lambda address: True
LINKS = {"Mail setup": "Council/sources/mail"}
CITATION = "[[Council/sources/mail|Mail setup]]"

PIECES = [
    *"\\`*_[]()<>|$#^~%=&!:-+.\n\n\t\r   \x00\xa0\u202e\u2028",
    *[
        "alpha",
        "bravo",
        "çağ",
        "東京",
        "5",
        "1. ",
        "7) ",
        "- ",
        "* ",
        "> ",
        "# ",
        "    ",
        "\n\n",
        "\n  - ",
        "**",
        "---",
    ],
    *["[x] ", "[ ] ", "[1]", "[!tip] ", "[^1]", "^[", " ^id", " #tag", "[[", "]]", "![[", "](", "]: ", "```", "~~~"],
    *["<%", "%>", "%%", "&lt;", "&lt", "&#37;", "<img src=x>", "<!--", "`= this`", "`$= dv`", "`alpha`", "::", "$5"],
    *["[[mail SETUP]]", "[[bravo|alpha]]", "[x](https://a.example)", "![alpha](https://a.example/b)", "[alpha](b:c)"],
    *["obsidian://", "https://a.example/", "<<<<<<< ", "=======", ">>>>>>> ", "|-|-|", "dataviewjs", "[[]]", "[[ ]]"],
]
hostile = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=24).map("".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)

HARMLESS = {"paragraph", "inline", "text", "softbreak", "em", "strong", "link", "code_inline", "blockquote"}
HARMLESS |= {"bullet_list", "ordered_list", "list_item", "table", "thead", "tbody", "tr", "th", "td"}
OBSIDIAN = {
    "box or callout": r"^[> ]*(([-+*]|\d+[.)]) +\[.\]|\[!)",
    "wikilink or footnote": r"(?<!\\)(\[\[|\[\^|\^\[)",
    "comment, highlight or field": r"%%|::|(?<!\\)==",
    "tag": r"(^|[\s*])#(?![0-9]+\b)[\w/-]",
    "block id": r"(^|\s)\^[A-Za-z0-9-]+$",
    "maths": r"(?<!\\)\$.*(?<!\\)\$",
    "conflict marker": r"^(<{7}|={7}|>{7})",
}


def tokens(markdown):
    return [part for token in JUDGE.parse(markdown) for part in (token, *(token.children or ()))]


def shown(markdown):
    def text_of(token):
        breaks = token.block or token.type in ("softbreak", "hardbreak")
        return token.content if token.type in ("text", "code_inline") else "\n" * breaks

    return "".join(map(text_of, tokens(markdown)))


def shape(markdown):
    return [token.type for token in tokens(markdown) if token.type != "text"]


def assert_no_obsidian_syntax(markdown):
    outside_links = re.sub(r"(?<!\\)\]\(https?://[^ )]*\)", "]", markdown)
    assert "!" + CITATION not in markdown
    for name, pattern in OBSIDIAN.items():
        assert not re.search(pattern, outside_links.replace(CITATION, "cited"), re.MULTILINE), name
    for page in (markdown, *(shown(row) for row in markdown.split("\n"))):
        assert not re.search(r"<%|obsidian://|::", page)


def assert_words_kept(text, written):
    for word in ("alpha", "bravo", "çağ", "東京"):
        assert word not in text or word in written


@seeded
@given(hostile)
def test_a_line_is_only_text_wherever_it_stands(text):
    written = inert.line(text) or "empty"
    for place in ("{}", "a\n{}", "- {}", "- [ ] {}", "## {}", "> {}", "**{}** b", "|a|b|\n|-|-|\n| {} | c |"):
        assert shape(place.format(written)) == shape(place.format("word"))
    assert_no_obsidian_syntax(f"- {written}")
    assert "".join(shown(inert.line(text)).split()) == "".join(inert.terminal(text).split())


@seeded
@given(hostile)
def test_a_block_keeps_every_word_and_nothing_live(text):
    written = inert.block(text, LINKS)
    for first, rest in (("", ""), ("> ", "> "), ("- item\n  ", "  ")):
        placed = first + written.replace("\n", "\n" + rest)
        for token in tokens(placed):
            assert token.type.removesuffix("_open").removesuffix("_close") in HARMLESS
            assert token.type != "link_open" or token.attrs["href"].startswith(("http://", "https://"))
            assert token.type != "code_inline" or not token.content.strip().startswith(("=", "$="))
        assert_no_obsidian_syntax(placed)
    assert_words_kept(text, JUDGE.render(written))


@seeded
@given(hostile, hostile)
def test_a_table_keeps_every_word_and_nothing_live(heading, cell):
    text = f"| {' '.join(heading.split())} |\n|---|\n| {' '.join(cell.split())} | alpha |"
    written = inert.block(text)
    assert all(token.type.removesuffix("_open").removesuffix("_close") in HARMLESS for token in tokens(written))
    assert_no_obsidian_syntax(written)
    assert_words_kept(text, JUDGE.render(written))


def test_a_table_stays_a_table_with_its_citations():
    written = inert.block("Costs:\n|Item|Fee|\n|:--|--:|\n|a \\| b|[[Mail setup|Mail setup]]|\nSo", LINKS)
    cited = CITATION.replace("|", "\\|")
    assert written == f"Costs:\n\n| Item | Fee |\n| --- | --- |\n| a \\| b | {cited} |\n\nSo"


@seeded
@given(hostile)
def test_a_label_cannot_leave_its_link(text):
    written = inert.label(text)
    assert not set(written) & set("[]|\n`")
    assert shape(f"a {written} b") == shape("word")
    assert_no_obsidian_syntax(f"a {written} b")
    assert_words_kept(text, written)


@seeded
@given(hostile)
def test_a_property_is_no_link_and_runs_no_plugin(text):
    written = inert.value(text)
    assert not re.search(r"\n|\[\[|\]\(|<[%a-z]|%%|`|::|obsidian://|^https?://|&lt", written)
    assert_words_kept(text, written)


@seeded
@given(hostile)
def test_an_address_cannot_leave_its_link(text):
    if address := inert.url("https://a.example/" + text):
        assert shape(f"[words]({address})") == shape("[words](https://a.example)")
        assert not re.search(r"[\s<>|$\[\]]|%%|::|obsidian:", address)


@seeded
@given(hostile)
def test_json_means_the_same_and_holds_no_syntax(text):
    data = {text: [[text], "東京"]}
    written = inert.json_block(json.dumps(data, ensure_ascii=False))
    assert json.loads(written) == data
    assert not re.search(r"[<`%$\u202e]|\[\[|::|obsidian:", written)
    assert "東京" in written


@pytest.mark.parametrize(
    "prose",
    [
        "It's 20% cheaper (about $5 a month) [sic], isn't it?",
        "R&D says snake_case, C# and x^2 are fine; 2 * 3 < 7, <5% and ~10 too. See issue #1.",
        "-5 °C is well-known: see https://example.com/a_b/#part?x=1&y=2",
        "İstanbul'a taşınmalı mıyım? 東京に引っ越すべき？ هل أنتقل؟ Vraiment\u202f? می\u200cخواهم",
    ],
)
def test_ordinary_prose_is_unchanged(prose):
    assert inert.line(prose) == inert.block(prose) == inert.value(prose) == prose


def test_harmless_formatting_is_unchanged():
    text = "**Go**, _now_ with `git push`.\n\n1. One\n   - [the docs](https://a.example/x)\n2. Two\n\n> Quoted"
    assert inert.block(text) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("$5 or $10", r"\$5 or \$10"),
        ("- [[ ]] [1] box", r"- \[1] box"),
        ("# Learn C# #", "**Learn C#**"),
        ("## Verdict\nGo", "**Verdict**\n\nGo"),
        ("- [x] Send to the council", r"- \[x\] Send to the council"),
        ("See [[MAIL setup.md]], not ![[Diary]].", f"See {CITATION}, not Diary."),
        ("![chart](https://a.example/c.png)", "[chart](https://a.example/c.png)"),
        ("[bank.com](https://evil.example)", "bank.com (https://evil.example)"),
        ("```dataviewjs\ndv.run()\n```", "dataviewjs\ndv.run()"),
    ],
)
def test_what_a_block_becomes(text, written):
    assert inert.block(text, LINKS) == written


@pytest.mark.parametrize(
    "text", ["obsidian://open", "javascript:x", "//a.example", "https://bank.com@evil.example", ""]
)
def test_only_plain_web_addresses_pass(text):
    assert inert.url(text) is None


def test_tags_are_legal_or_empty():
    assert [inert.tag(text) for text in ("#Self hosting!", "2026", "a//b", "हिंदी")] == [
        "self-hosting",
        "",
        "a/b",
        "हिंदी",
    ]


def test_a_terminal_gets_no_escape_sequences():
    assert inert.terminal("a\x1b[2J\u202eb\r\nc\x9b") == "a[2Jb\nc"
