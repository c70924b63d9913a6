import json
import re
from functools import lru_cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from council_daemon.obsidian import inert
from council_daemon.obsidian.markdown import outline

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
    *["\n```\n", "\n```sql\n", "\n```dataviewjs\n", "\n> ```\n> ", "\n\n    ", "``", "`a::b`", "\n-|-\n", " | "],
    *["$$", "\n$$\n", " $x$ ", " $a", "b$ ", "\\(", "\\)", "\\href{b:c}{d}", "\\frac"],
]
hostile = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=24).map("".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)

HARMLESS = {"paragraph", "inline", "text", "softbreak", "em", "strong", "link", "code_inline", "blockquote"}
HARMLESS |= {"bullet_list", "ordered_list", "list_item", "table", "thead", "tbody", "tr", "th", "td", "fence"}
OBSIDIAN = {
    "box or callout": r"^[> ]*(([-+*]|\d+[.)]) +\[.\]|\[!)",
    "wikilink or footnote": r"(?<!\\)(\[\[|\[\^|\^\[)",
    "comment, highlight or field": r"%%|::|(?<!\\)==",
    "tag": r"(^|[\s*])#(?![0-9]+\b)[\w/-]",
    "block id": r"(^|\s)\^[A-Za-z0-9-]+$",
}


@lru_cache
def tokens(markdown):
    return [part for token in JUDGE.parse(markdown) for part in (token, *(token.children or ()))]


def shown(markdown):
    def text_of(token):
        breaks = token.block or token.type in ("softbreak", "hardbreak")
        return token.content if token.type in ("text", "code_inline") else "\n" * breaks

    return "".join(map(text_of, tokens(markdown)))


def shape(markdown):
    return [token.type for token in tokens(markdown) if token.type != "text"]


def without_code(markdown):
    """What is left when all that the judge takes for code is checked and taken out."""
    rows = markdown.split("\n")
    for token in tokens(markdown):
        if token.type in ("fence", "code_inline"):
            assert not token.content.strip().startswith(("=", "$="))
            assert "::" not in token.content or not re.search(r"!\[\[|!\[.*\]\(", shown(markdown) + token.content)
        if token.type == "fence":
            assert token.info in ("", "text", "sql")
            assert rows[token.map[1] - 1].lstrip("> ") == token.markup
            rows[slice(*token.map)] = [""] * len(range(*token.map))
    span = r"(\\.)|(`+)(?!`).+?(?<!`)\2(?!`)"
    return "\n".join(re.sub(span, lambda found: found[1] or "code", row) for row in rows)


def assert_no_obsidian_syntax(markdown):
    assert not re.search(r"<%|obsidian://|^(<{7}|={7}|>{7})", markdown, re.MULTILINE)
    assert "<%" not in shown(markdown)
    markdown = without_code(markdown)
    for dollars, formula in re.findall(r"(?s)\\.|(\$\$?)((?:\\.|[^$\\])+)\1", markdown):
        assert not dollars or "\\href" not in re.sub(r"\\\\", "", formula)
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
    assert not re.search(r"(?<!\\)\$.*(?<!\\)\$", written)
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
        assert_no_obsidian_syntax(placed)
        boxes = outline(f"- [ ] Mine\n\nA\n\n{placed}\n\nB\n\n- [ ] Send\n\n{placed}").boxes
        assert [box.label for box in boxes] == ["Mine", "Send"]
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
    assert written.count("$") < 2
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


@pytest.mark.parametrize(
    "text",
    [
        "```sql\nSELECT props::jsonb, '%%'\n  FROM t -- [[a]] #b <i> \\$5\n```",
        "```make\nall:\n\tcc $< -o $@\n```",
        "1. Run:\n\n   ```python\n   if a:\n\n       b()\n   ```\n\n2. Wait.",
        "> ```rust\n> let v = std::iter::once(vec![1]);\n> ```",
        "$$\n\\begin{aligned}\nt &= \\frac{C}{s} \\\\\n&\\approx 18\n\\end{aligned}\n$$",
    ],
)
def test_code_and_formulas_are_unchanged_and_whole_in_a_callout(text):
    assert inert.block(text) == text
    callout = "\n".join(f"> {row}".rstrip() for row in text.split("\n"))
    assert shape(callout)[1:-1] == shape(text)
    assert len(outline(f"{callout}\n\n- [ ] Send\n\n{callout}").boxes) == 1


def test_inline_code_and_formulas_are_unchanged_on_one_line_too():
    text = r"Run `a::b <c> | $D *.py`, `` `e` `` or `postgres://f`, as $t = C/s$ and $2x_1 \times \$5$ say."
    assert inert.phrase(text) == inert.block(text) == text


@seeded
@given(hostile)
def test_a_phrase_stays_on_its_line(text):
    written = inert.phrase(text, LINKS) or "empty"
    for place in ("{}", "- {}", "> **Label:** {}"):
        blocks = [kind for kind in shape(place.format(written)) if not kind.startswith(("code_inline", "link"))]
        assert blocks == shape(place.format("word"))
        assert_no_obsidian_syntax(place.format(written))
    assert_words_kept(text, JUDGE.render(written))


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
        ("```dataviewjs\ndv.run()\n```", "dataviewjs\n```text\ndv.run()\n```"),
        ("~~~sh\necho '```' <% x", "````sh\necho '```' < % x\n````"),
        ("```\n$= dv.run()\n```", "```\n(code)\n$= dv.run()\n```"),
        ("Use `=SUM(A1:A3)`.", "Use =`SUM(A1:A3)`."),
        ("`(a::![b](https://a.example))`", "`(a: :![b](https://a.example))`"),
        ("https://a.example/`<b>`", "https://a.example/ `<b>`"),
        ("Run:\n\n    if a:\n        b()\n\nDone.", "Run:\n\n```\nif a:\n    b()\n```\n\nDone."),
        ("Plan | Fee\n--- | --:\n`a|b` | 5\nSo", "| Plan | Fee |\n| --- | --- |\n| `a\\|b` | 5 |\n\nSo"),
        ("$5-$10, $5 and $10, 5$/10$, $5 (US$), $A/$B", r"\$5-\$10, \$5 and \$10, 5\$/10\$, \$5 (US\$), \$A/\$B"),
        (r"\(a<b\) and $$5%$$", r"$a< b$ and $5\%$"),
        ("\\[ x = 1 \\]", "$$\nx = 1\n$$"),
        (r"$\href{b}{c}$", r"\$\href{b}{c}\$"),
        ("$$\n\\require{html}\n$$", "\\$\\$\n\\require{html}\n\\$\\$"),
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
