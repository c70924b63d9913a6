import io
import os
import shutil
import unicodedata
from pathlib import Path

import pypdf
import pytest
from PIL import Image
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from council_daemon.context import sources
from council_daemon.context.privacy import Access
from council_daemon.context.sources import load_attachment
from council_daemon.faults import Fault
from council_daemon.language import speaking
from council_daemon.protocol.records.reach import Reach
from council_daemon.settings import Settings
from council_daemon.vault.paths import Vault

SESSION = "2026-12-25_talk"


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault").mkdir()
    return Vault(tmp_path.resolve() / "vault")


def write(vault, path, content):
    file = vault.root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def linked(vault, text, *, exclude=(), local=False, private=False, vision=False, used=()):
    reach = Reach(frozenset(() if local else ("claude",)), web=False, private=private)
    access = Access(vault, reach, Settings(exclude=list(exclude)))
    reader = sources.Reader(access, lambda _: "The verdict", takes_pdfs=not local, takes_images=vision or not local)
    return reader.gather(text, "Work/Ask.md", used)


def pdf(*texts, password=None):
    writer = pypdf.PdfWriter()
    for text in texts:
        page = writer.add_blank_page(200, 200)
        font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = ContentStream(None, writer)
        stream.set_data(f"BT /F 12 Tf ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(content := io.BytesIO())
    return content.getvalue()


def png(height=10, kind="PNG"):
    Image.new("L", (10, height)).save(content := io.BytesIO(), kind)
    return content.getvalue()


@pytest.mark.parametrize(
    "link",
    [
        "[[Café plan]]",
        "![[CAFÉ PLAN.md|shown]]",
        "| [[Home/café plan\\|shown]] |",
        "[words](Home/Caf%C3%A9%20plan.md)",
        '[words](<../Home/Café plan.md> "title")',
        "- [x] a\n\t- [[/Home/Café plan]]",
    ],
)
def test_every_way_to_link_a_note_brings_it_and_nothing_it_links_to(vault, link):
    write(vault, unicodedata.normalize("NFD", "Home/Café plan.md"), "\ufeffSee\r\n[[Further]]")
    write(vault, "Further.md", "two hops")
    assert [source.text for source in linked(vault, link)] == ["See\n[[Further]]"]


@pytest.mark.parametrize(
    "text",
    [
        "`[[A]]`",
        "```\n[[A]]\n```",
        "%%\n\n[[A]]\n\n%%",
        "%% [[A]]",
        r"\[\[A]]",
        "[a](https://a.example/A)",
        "![[Council/council-chamber.base#V]]",
    ],
)
def test_code_comments_web_links_and_the_councils_own_bases_are_not_sources(vault, text):
    write(vault, "A.md", "text")
    assert linked(vault, text) == ()


def test_notes_of_one_name_resolve_by_nearness_and_get_distinct_names(vault):
    for path in ("A/Plan.md", "Work/Deep/Plan.md", "Work/v1.2.md", "v1.2.md"):
        write(vault, path, path)
    found = linked(vault, "[[Plan]] [[A/Plan]] [[Deep/Plan]] [[v1.2]] [[ork/v1.2]]")
    assert [(source.name, source.text) for source in found] == [
        ("Plan", "Work/Deep/Plan.md"),
        ("Plan (2)", "A/Plan.md"),
        ("v1.2", "v1.2.md"),
        ("v1.2 (2)", ""),
    ]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("costs 2026", "# Costs: 2026\n```\n# Other\n```\n## Tax\nlow"),
        ("Other#Tax", "## Tax\nhigh ^para"),
        ("^para", "high ^para"),
        ("^item", "- two ^item\n  - child"),
        ("^list", "- one\n- two ^item\n  - child"),
        ("Nowhere", ""),
        ("^nowhere", ""),
    ],
)
def test_a_heading_or_block_brings_only_that_part(vault, part, text):
    first = "# Costs: 2026\n```\n# Other\n```\n## Tax\nlow\n"
    write(vault, "A.md", first + "# Other\n- one\n- two ^item\n  - child\n\n^list\n\n## Tax\nhigh ^para\n")
    [source] = linked(vault, f"[[A#{part}]]")
    assert (source.name, source.text, bool(source.problem)) == (f"A#{part}", text, not text)


@pytest.mark.parametrize(
    ("path", "properties"),
    [
        ("A.md", "Council: NEVER"),
        ("A.md", "council: [never]"),
        ("A.md", "council: nevr"),
        ("A.md", "a: b: c"),
        ("A.md", "type: council-request\nprivate: Yes"),
        ("A.md", "type: council-request\nprivate: perhaps"),
        ("A.md", "type: council-request\nprovider: Local"),
        ("A.md", "type: council-request\nfollows: '[[Council/sessions/2026-01-01_local/outcome]]'"),
        ("A.md", "type: council-journal\nslug: holt"),
        ("A.md", "type: council-outcome"),
        ("HEALTH/Deep/A.md", ""),
        (".trash/A.md", ""),
        ("Council/members/holt/journal.md", ""),
        ("Council/Daemon.md", ""),
        ("Council/Requests (conflicted copy 2026-12-25).md", ""),
        ("Council/Track record.md", ""),
        ("Council/sessions/2026-01-01_local/brief.md", ""),
        (f"Council/sessions/{SESSION}/outcome.md", "council: never"),
    ],
)
def test_forbidden_notes_are_named_but_never_read(vault, path, properties):
    write(vault, path, f"\ufeff---\n{properties}\n---\n# Part\nCANARY".replace("\n", "\r\n"))
    for link in (f"[[{path}]]", f"[[{path}#Part]]"):
        [source] = linked(vault, link, exclude=["Health"])
        assert source.problem
        assert not source.text


def test_no_link_leads_out_of_the_vault_or_around_an_exclusion(vault):
    outside = write(vault, "../Outside.md", "CANARY")
    (vault.root / "Out.md").symlink_to(outside)
    (vault.root / "Up").symlink_to(outside.parent)
    (vault.root / "Alias.md").symlink_to(write(vault, "Health/A.md", "CANARY"))
    os.mkfifo(vault.root / "Pipe.md")
    found = linked(
        vault, f"[[Out]] [[Up/Outside]] [[../../Outside]] [[Alias]] [[Pipe]] [a]({outside})", exclude=["Health"]
    )
    assert len(found) >= 4
    assert all(source.problem and not source.text for source in found)


def test_a_private_local_session_reads_such_a_request_but_not_its_hunch(vault):
    write(
        vault,
        "A.md",
        "---\ntype: council-request\nprivate: true\nprovider: local\nHunch: |\n  CANARY\ncity: İzmir\n---\nQ",
    )
    [source] = linked(vault, "[[A]]", private=True, local=True)
    assert "city: İzmir" in source.text
    assert "CANARY" not in source.text


def test_the_councils_notes_on_a_session_give_way_to_what_may_be_told_of_it(vault):
    paths = [f"Council/sessions/{SESSION}/turns/request.md", f"Council/decisions/decision-{SESSION}.md", "Copy.md"]
    shutil.copytree(Path(__file__).parents[1] / "vaults/format-2/Council/sessions" / SESSION, vault.sessions / SESSION)
    for path in paths[1:]:
        write(vault, path, f"---\ntype: council-outcome\nslug: {SESSION}\n---\n" * (path == "Copy.md") + "CANARY")
    for text in [*(f"[[{path}]]" for path in paths), "[[request]] [[Copy#Hunch]]"]:
        assert [(s.name, s.kind, s.text) for s in linked(vault, text)] == [(SESSION, "session", "The verdict")]


def test_what_a_session_has_is_not_repeated_but_a_repaired_link_is_read(vault):
    write(vault, "A.md", "# Part\ntext")
    used = linked(vault, "[[A]] [[B]]")
    assert linked(vault, "[[a#Part]] [[B]]", used=used) == ()
    write(vault, "B.md", "synced")
    assert [source.text for source in linked(vault, "[[B]]", used=used)] == ["synced"]


def test_limits_refuse_whole_sources_and_count_what_is_used(vault):
    for name, size in (("Big", sources.MAX_TEXT_BYTES + 1), *((name, sources.MAX_TEXT_BYTES) for name in "ABC")):
        write(vault, f"{name}.md", "x" * size)
    used = linked(vault, "[[Big]] [[A]] [[B]]")
    assert [len(source.text) for source in used] == [0, sources.MAX_TEXT_BYTES, sources.MAX_TEXT_BYTES]
    assert "limit of 600 KB" in linked(vault, "[[C]]", used=used)[0].problem
    assert linked(vault, " ".join(f"[[n{n}]]" for n in range(sources.MAX_LINKS + 5)))[-1].name == "5 more links"


def test_an_attachment_goes_by_hash_and_a_changed_one_is_refused(vault):
    file = write(vault, "Offer.PDF", pdf("Salary", "Terms"))
    [source] = linked(vault, "![[offer.pdf#page=2]] [[Offer.pdf]]")
    assert (source.kind, source.media_type, source.pages, source.text) == ("pdf", "application/pdf", 2, "")
    assert load_attachment(vault, source) == (file.read_bytes(),)
    file.write_bytes(file.read_bytes().replace(b"Salary", b"Salery"))
    with pytest.raises(Fault, match="has changed"):
        load_attachment(vault, source)
    file.unlink()
    with pytest.raises(Fault, match="deleted"):
        load_attachment(vault, source)


def test_a_local_session_gets_a_pdfs_text_and_images_only_with_vision(vault):
    write(vault, "a.pdf", pdf("Salary", ""))
    write(vault, "scan.pdf", pdf(""))
    write(vault, "b.png", png())
    document, scan, image = linked(vault, "[[a.pdf]] [[scan.pdf]] ![](b.png)", local=True)
    assert document.text == "[Page 1]\nSalary\n\n[Page 2]\n(no text could be read on this page)"
    assert "OCR" in scan.problem
    assert "cannot see images" in image.problem
    assert linked(vault, "![[b.png|200]]", local=True, vision=True)[0].sha256


@pytest.mark.parametrize("kind", ["jpeg", "gif", "webp"])
def test_an_images_type_comes_from_its_content_and_is_sent_as_one_that_every_vendor_takes(vault, kind):
    write(vault, "a.png", png(kind=kind))
    assert linked(vault, "![[a.png]]")[0].media_type == "image/jpeg"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf("x", password="secret"), "encrypted"),
        ("a.pdf", pdf(*"x" * 101), "101 pages"),
        ("a.pdf", b"%PDF-1.7 cut short", "damaged"),
        ("a.jpg", b"\xff\xd8\xff", "damaged"),
        ("a.docx", b"PK", "damaged"),
        ("a.mp3", b"ID3", "none of them"),
        ("a.md", "text".encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_no_model_would_take_says_why(vault, name, content, cause):
    write(vault, name, content)
    [source] = linked(vault, f"[[{name}]]")
    assert cause in source.problem
    assert not source.text + source.sha256


def test_a_limit_is_named_in_the_sessions_language(vault):
    names = [write(vault, f"n{number}.md", "x").stem for number in range(sources.MAX_SOURCES + 1)]
    with speaking("de"):
        assert "Grenze von 50 Quellen" in linked(vault, " ".join(f"[[{name}]]" for name in names))[-1].problem
