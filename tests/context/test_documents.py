"""Ordinary files: what a model gets of each, what it never gets, and how a bad one is refused."""

import base64
import io
import json
import struct
import subprocess
import sys

import pypdf
import pytest
from PIL import Image

from council_daemon.context.documents import pictures
from council_daemon.context.documents import reading as documents
from council_daemon.context.documents.attachments import attachments_of
from council_daemon.context.sources import load_attachment
from tests.canaries import OFFLINE, SMALL, canaries, sent
from tests.context.test_links_in_a_session import attached, line_on
from tests.context.test_sources import linked, pdf, png, vault, write  # noqa: F401
from tests.desk import QUESTION
from tests.documents import docx, epub, photograph, pptx, scanned, workbook, xlsx, zipped

ENCODED = base64.b64encode(bytes(range(256)) * 8).decode()
PAGE = """<html><head><meta charset="windows-1252"><script>CANARY_script</script></head><body><p>Café CANARY_seen</p>
<div style="DISPLAY: none">CANARY_style</div><p hidden>CANARY_hidden</p><!-- CANARY_comment --></body></html>"""


def name_only(value):
    return value if isinstance(value, str) and len(value) < 20 else ""


@pytest.fixture
def read(vault):  # noqa: F811
    def read(name, content, **rules):
        write(vault, name, content)
        [source] = linked(vault, f"[[{name}]]", **rules)
        return source

    read.vault = vault
    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffCafé\r\nCANARY_seen"),
        ("a.CSV", "Café;CANARY_seen"),
        ("a.tsv", "Café\tCANARY_seen".encode("utf-16")),
        ("a.json", f'{{"Café": "CANARY_seen", "photo": "{ENCODED}"}}'),
        ("a.html", PAGE.encode("cp1252")),
        ("a.docx", docx("Café CANARY_seen", hidden="CANARY_hidden")),
        ("a.xlsx", xlsx("Café CANARY_seen", hidden="CANARY_hidden")),
        ("a.pptx", pptx("Café CANARY_seen", hidden="CANARY_hidden")),
        ("a.epub", epub("Café CANARY_seen")),
        ("a.md", f"Café ![plan](data:image/png;base64,{ENCODED * 200}) CANARY_seen"),
        ("b.md", f"Café\n\n{base64.encodebytes(bytes(range(256)) * 8).decode()}\nCANARY_seen"),
    ],
    ids=name_only,
)
def test_a_file_gives_the_text_that_its_owner_sees_and_no_more(read, name, content):
    source = read(name, content)
    assert (source.problem, canaries(source.text)) == ("", {"seen"})
    assert "Café" in source.text and "\r" not in source.text and source.size < 100


def test_a_canvas_gives_its_cards_and_arrows_and_embeds_its_files(read):
    write(read.vault, "Offer.md", "text")
    box = {"x": 0, "width": 10, "height": 10}
    nodes = [
        {"id": "b", "type": "file", "file": "Offer.md", "y": 50, **box},
        {"id": "a", "type": "text", "text": "Stay", "y": 1, **box},
        {"id": "g", "type": "group", "label": "Safe", "x": -1, "y": 0, "width": 20, "height": 20},
    ]
    edges = [{"id": "e", "fromNode": "a", "toNode": "b", "label": "unless"}]
    source = read("Map.canvas", json.dumps({"nodes": nodes, "edges": edges}))
    assert source.text == "Group 1:\nSafe\n\nCard 2, in 1:\nStay\n\nCard 3:\n![[Offer.md]]\n\n2 → 3 unless"
    assert [embed.path for embed in source.embeds] == ["Offer.md"]


@pytest.mark.parametrize(("name", "kind", "size"), [("a.HEIC", "HEIF", (64, 32)), ("a.jpg", "JPEG", (8002, 3202))])
def test_a_photograph_goes_upright_small_enough_and_without_the_cameras_data(read, name, kind, size):
    source = read(name, photograph(size, kind))
    [content] = load_attachment(read.vault, source)
    picture = Image.open(io.BytesIO(content))
    assert (source.media_type, picture.format, source.size) == ("image/jpeg", "JPEG", len(content))
    assert picture.width < picture.height <= pictures.MAX_SIDE
    assert b"CANARY" not in content


def test_a_pdf_with_only_an_owners_password_goes_decrypted(read):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("Balance")))
    writer.encrypt("", "the bank's", algorithm="AES-256")
    writer.write(content := io.BytesIO())
    sent = pypdf.PdfReader(io.BytesIO(load_attachment(read.vault, read("Bank.pdf", content.getvalue()))[0]))
    assert (sent.is_encrypted, sent.pages[0].extract_text()) == (False, "Balance")
    assert "Balance" in read("Bank.pdf", content.getvalue(), local=True).text


def bomb():
    return zipped({"word/document.xml": bytes(documents.MAX_UNPACKED_BYTES + 1)})


def bomb_that_lies_about_its_size():
    return bomb().replace(struct.pack("<I", documents.MAX_UNPACKED_BYTES + 1), struct.pack("<I", 100))


def picture_of_too_many_pixels():
    Image.new("1", (9000, 9000)).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", bomb, "unpacks to more"),
        ("a.xlsx", bomb_that_lies_about_its_size, "damaged"),
        ("a.png", picture_of_too_many_pixels, "megapixels"),
        ("b.png", lambda: png(3000)[:-30], "damaged"),
        ("a.pptx", lambda: pptx("Cut short")[:300], "damaged"),
        ("a.canvas", lambda: "[]", "damaged"),
        ("a.txt", png, "not text"),
        ("b.csv", lambda: "Cena;1 200 zł".encode("cp1250"), "Save it again as UTF-8"),
        ("a.csv", bytes, "empty"),
        ("b.docx", lambda: docx(""), "no text"),
    ],
    ids=name_only,
)
def test_a_bad_file_is_refused_by_name(read, name, content, cause):
    source = read(name, content())
    assert (source.name, source.text + source.sha256) == (name, "")
    assert cause in source.problem


def test_documents_and_photographs_reach_the_members_and_the_outcome_says_what_was_left_out(desk):
    (desk.root / "Sums.xlsx").write_bytes(xlsx("CANARY_seen", hidden="CANARY_hidden"))
    (desk.root / "Frame.heic").write_bytes(photograph((64, 32), "HEIF"))
    desk.write("Scan", f"![](data:image/png;base64,{ENCODED})\n\n```base\nviews: []\n```")
    session = desk.decide(f"{QUESTION} [[Sums.xlsx]] ![[Frame.heic]] [[Scan]]", **SMALL, web=False)

    assert sent(desk.calls("turn")) == sent(desk.calls()) == {"seen"}
    assert [content[:2] for call in desk.calls("turn") for content in attached(call)] == 2 * [b"\xff\xd8"]
    assert not any(ENCODED[:40] in call.text for call in desk.calls())
    assert all(word in line_on("Scan", session.read("outcome")) for word in ("Encoded data", "queries"))


def test_every_page_and_slice_reaches_the_members_and_the_outcome_names_what_could_not_be_read(desk):
    first, *others = (Image.new("L", (40, 40), grey) for grey in (0, 90, 180))
    first.save(desk.root / "Fax.tiff", save_all=True, append_images=others)
    Image.new("L", (400, 2800)).save(desk.root / "Chat.png")
    (desk.root / "Sums.xlsx").write_bytes(workbook('<c r="A1"><f>SUM(B1:B9)</f></c>'))
    session = desk.decide(f"{QUESTION} [[Fax.tiff]] [[Chat.png]] [[Sums.xlsx]] [[Gone.docx]]", **OFFLINE)

    call = desk.calls("turn")[0]
    assert [Image.open(io.BytesIO(each)).size for each in attached(call)] == 3 * [(40, 40)] + 2 * [(400, 1440)]
    assert "Fax.tiff, 3 of 3" in call.text and "formulas were never worked out" in call.text
    assert "never worked out" in line_on("Sums.xlsx", session.read("outcome"))
    assert "Sync all other types" in line_on("Gone.docx", session.read("outcome"))


def test_a_model_that_sees_but_takes_no_pdfs_gets_a_scans_pages_as_pictures(read):
    source = read("Scan.pdf", scanned(2), local=True, vision=True)
    attachments, lost = attachments_of(read.vault, [source])
    assert [(each.name, each.media_type) for each in attachments] == [
        (f"Scan.pdf, {n} of 2", "image/jpeg") for n in (1, 2)
    ]
    assert (lost, source.caveat, source.pictures) == ([], "", 2)


@pytest.mark.parametrize(
    "content",
    [
        "€50000".encode(),
        "€50000".encode("utf-8-sig"),
        "€50000".encode("utf-32"),
        '<?xml version="1.0" encoding="ISO-8859-15"?><a>€50000'.encode("iso-8859-15"),
        '<meta content="text/html; charset=iso-8859-1">€50000'.encode("cp1252"),
    ],
)
def test_text_is_utf_8_or_what_it_declares(content):
    assert documents.convert(content, "text").text.endswith("€50000")


def test_the_daemon_itself_imports_none_of_the_libraries():
    program = "import sys, council_daemon.engine.serving; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"anydoc", "office_oxide", "xlrd", "pypdfium2", "lxml", "PIL", "pillow_heif", "pypdf"} & set(
        modules.split()
    )
