"""Whatever looks like a link to its writer is read, or is named with the reason."""

import tempfile
import unicodedata
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_daemon.context.privacy import Access
from council_daemon.context.sources import Reader
from council_daemon.protocol.records.reach import Reach
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault
from tests.context.test_sources import write

WAYS = [
    lambda path: f"[[{path}]]",
    lambda path: f"![[{path}.md|shown]]",
    lambda path: f"[[ {path.upper()} ]]",
    lambda path: f"[[{Path(path).name}#Part]]",
    lambda path: f"[[{path}#^block\\|shown]]",
    lambda path: f"[[{path}]",
    lambda path: f"[words]({quote(path)}.md)",
    lambda path: f"[words]({path}.md)",
    lambda path: f"![words [1]](<./{path}.md> 'title')",
    lambda path: f"[![badge](https://a.example/b.png)]({quote(path)})",
    lambda path: f"[words][ref]\n\n[ref]: {quote(path)}.md\n",
    lambda path: f'<a class="internal-link" href="{quote(path)}">words</a>',
    lambda path: f"obsidian://open?vault=My%20vault&file={quote(path, safe='()')}",
    lambda path: f"[words](obsidian://open?file={quote(path, safe='')}%23Part)",
    lambda path: f"<obsidian://vault/My%20vault/{quote(path)}>",
]
PLACES = [
    "{}",
    "See {}, then go.",
    "({})",
    "# {}",
    "> [!note]\n> {}",
    "- a\n\t1. [x] **{}**",
    "a | {} | b",
    "x[^1]\n\n[^1]: {}",
]
WORDS = [
    "Plan",
    "café",
    "v1.2",
    "日本",
    "Q&A",
    "50%",
    "(old)",
    "[2]",
    "it's",
    "a+b",
    "_x_",
    "🙂",
    "2026-12-25",
    "Re: you",
    "a,b",
]
STATES = ["there", "missing", "never", "excluded", "empty"]

names = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(lambda words: " ".join(["My", *words]))
paths = st.tuples(st.sampled_from(["", "Work/", "A b/C.d/"]), names).map("".join)


def gather(root, text, exclude=()):
    access = Access(Vault(root), Reach(frozenset(["claude"]), web=True, private=False), Settings(exclude=list(exclude)))
    return Reader(access, str, takes_pdfs=True, takes_images=True).gather(text, "Request.md")


@settings(max_examples=300)
@given(paths, st.sampled_from(WAYS), st.sampled_from(PLACES), st.sampled_from(STATES), st.sampled_from(["NFC", "NFD"]))
def test_a_link_is_read_if_it_may_be_and_is_otherwise_named(path, way, place, state, form):
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault(Path(folder).resolve() / "My vault")
        vault.root.mkdir()
        text = {"never": "---\ncouncil: never\n---\n"}.get(state, "") + "# Part\nCANARY ^block" * (state != "empty")
        if state != "missing":
            write(vault, unicodedata.normalize(form, f"{path}.md"), text)
        [source] = gather(vault.root, place.format(way(path)), exclude=["."] * (state == "excluded"))

    assert ("CANARY" in source.text, bool(source.problem)) == (state == "there", state != "there")
    assert Path(path).name.lower() in unicodedata.normalize("NFC", source.name).lower()


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path.resolve() / "My vault")


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("![[Flats.base#Cheap]]", "a Base"),
        ("![[Memo.m4a]]", "none of them"),
        ("obsidian://open?vault=Other&file=Plan", "another name"),
        ("obsidian://search?query=Plan", "outside the vault"),
        ("[scan](file:///home/me/Plan.md)", "outside the vault"),
        ("zotero://select/items/1", "outside the vault"),
        ("[[Twin]]", "alias of 2 notes"),
    ],
)
def test_a_link_that_cannot_be_followed_says_why(vault, link, cause):
    for name in ("Flats.base", "Memo.m4a", "Plan.md", "Other plan.md"):
        write(vault, name, "---\naliases: [Twin]\n---\nCANARY")
    [source] = gather(vault.root, link)
    assert cause in source.problem and not source.text


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_an_alias_counts_only_when_no_file_has_the_name_and_opens_nothing_forbidden(vault, end):
    write(vault, "People/Margaret.md", "\ufeff---\nAliases:\n  - Mum\n  - Plan\n---\nby alias".replace("\n", end))
    write(vault, "Plan.md", "by name")
    write(vault, "Diagnosis.md", "---\naliases: That thing\ncouncil: never\n---\nCANARY")
    mum, plan, banned = gather(vault.root, "[[mum]] [[Plan]] [[That thing]] [[Margaret]]")
    assert (mum.text.endswith("by alias"), plan.text) == (True, "by name")
    assert (banned.name, banned.text) == ("That thing", "")


def test_a_block_id_may_touch_the_embed_that_it_names(vault):
    write(vault, "Trip.md", "Before\n\n![[map.png]]^map\n\nAfter")
    write(vault, "map.png", "")
    [source] = gather(vault.root, "![[Trip#^map]]")
    assert (source.text, [embed.path for embed in source.embeds]) == ("![[map.png]]^map", ["map.png"])


@pytest.mark.parametrize(
    "text",
    ["\n---\nSome prose.\n---\nMore", "\n---\nNote: this: that\n\n---\nMore", "---\n\nMore", "---\n# Title\n---\nMore"],
)
def test_rules_around_prose_are_not_properties(vault, text):
    write(vault, "A.md", text)
    assert gather(vault.root, "[[A]]")[0].text == text.strip()


@pytest.mark.parametrize("text", ["\n---\ncouncil: never\n---\nCANARY", "\n---\nCouncil: never\na: b: c\n---\nCANARY"])
def test_a_ban_counts_even_where_obsidian_sees_no_properties(vault, text):
    write(vault, "A.md", text)
    assert not gather(vault.root, "[[A]]")[0].text
