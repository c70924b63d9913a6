"""What a model gets of a PDF that it cannot take whole, and of a picture that it could not read as it is."""

import io
import sys

import pypdf
import pytest
from PIL import Image

from council_daemon.context.credentials import without_credentials
from council_daemon.context.documents import child
from council_daemon.faults import Fault
from tests.context.test_sources import linked, vault  # noqa: F401
from tests.documents import photograph, scanned


def pdf(drawing, *annotations, turned=0):
    """One page, from its drawing commands and annotations as a PDF spells them."""
    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(600, 800).rotate(turned)
    fonts = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    for key, value in (("/Resources", fonts), ("/Annots", f"[{' '.join(annotations)}]")):
        page[pypdf.generic.NameObject(key)] = pypdf.generic.read_object(io.BytesIO(f"{value} ".encode()), writer)
    stream = pypdf.generic.ContentStream(None, writer)
    stream.set_data(drawing.encode())
    page.replace_contents(stream)
    writer.write(content := io.BytesIO())
    return content.getvalue()


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET "


def lines(content):
    return child.read(content, "pdf-text").text.splitlines()[1:]


@pytest.mark.parametrize("turned", [0, 90])
def test_each_amount_stands_under_its_column_in_whatever_order_it_was_drawn(turned):
    drawing = at(400, 670, "365") + at(50, 700, "Day") + at(50, 685, "Mon") + at(50, 670, "Tue")
    drawing += at(300, 700, "Debit") + at(400, 700, "Credit") + at(300, 685, "420")
    heads, monday, tuesday = lines(pdf("0 1 -1 0 750 0 cm " * bool(turned) + drawing, turned=turned))
    assert (monday.index("420"), tuesday.index("365")) == (heads.index("Debit"), heads.index("Credit"))


def test_a_minus_that_its_font_calls_a_digit_is_a_minus():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(at(50, 700, "Loss -15, 2 a_b"))))
    labels = pypdf.generic.StreamObject()
    labels.set_data(b"begincmap 1 beginbfchar <2D> <0032> endbfchar endcmap")
    writer.pages[0]["/Resources"]["/Font"]["/F"][pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(labels)
    writer.write(content := io.BytesIO())
    assert lines(content.getvalue()) == ["Loss −15, 2 a_b"]


def test_a_footnote_mark_and_a_line_through_text_show_and_an_underline_does_not():
    drawing = at(50, 700, "52,000") + at(80.6, 704, "1", size=6) + at(50, 685, "No pets") + "50 688 m 85 688 l S "
    drawing += at(50, 670, "Parking") + at(50, 655, "Bills") + "50 654 m 85 654 l S "
    struck = "<< /Subtype /StrikeOut /Rect [50 668 90 680] >>"
    assert lines(pdf(drawing, struck)) == ["52,000¹", "~~No pets~~", "~~Parking~~", "Bills"]


def test_what_was_filled_in_stands_beside_its_label_and_also_goes_with_the_whole_file():
    form = pdf(
        at(50, 700, "Amount") + at(50, 685, "Insured") + at(50, 670, "Term") + at(50, 655, "Name"),
        "<< /Subtype /Widget /Rect [150 697 250 710] /Parent << /FT /Tx /V (18,500) >> >>",
        "<< /Subtype /Widget /Rect [150 682 160 695] /FT /Btn /AS /Yes >>",
        "<< /Subtype /Widget /Rect [150 667 250 680] /FT /Ch /V (b) /Opt [[(a) (Short)] [(b) (Long)]] >>",
        "<< /Subtype /FreeText /Rect [150 652 250 665] /Contents (Ada) >>",
        "<< /Subtype /Widget /Rect [150 600 250 613] /FT /Tx /F 2 /V (hidden) >>",
    )
    assert [line.split() for line in lines(form)] == [
        ["Amount", "18,500"],
        ["Insured", "☒"],
        ["Term", "Long"],
        ["Name", "Ada"],
    ]
    whole = child.read(form, "pdf")
    assert whole.media_type == "application/pdf" and "18,500" in whole.text


def test_a_scanned_page_among_others_is_a_picture_for_a_model_that_sees_and_is_named_for_one_that_does_not():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(at(50, 700, "Cover"))))
    writer.append(io.BytesIO(scanned(1)))
    writer.write(content := io.BytesIO())
    seeing, blind = (child.read(content.getvalue(), format) for format in ("pdf-pictures", "pdf-text"))
    assert (len(seeing.copies), seeing.caveats) == (1, ()) and "Cover" in seeing.text
    assert blind.caveats == ("These pages are scans, and are not read: 2. Run OCR on it.",)


@pytest.mark.parametrize(
    "content",
    [
        [at(50, 700, "Password: CANARY_1")],
        [at(50, 700, "Account number") + at(300, 700, "CANARY_1")],
        [at(50, 700, "Site") + at(300, 700, "Password") + at(50, 685, "Bank") + at(300, 685, "CANARY_1")],
        [at(50, 700, "PIN:"), "<< /Subtype /Widget /Rect [150 697 250 710] /FT /Tx /V (CANARY_1) >>"],
        [at(50, 700, "Log in"), "<< /Subtype /Widget /Rect [150 697 250 710] /FT /Tx /Ff 8192 /V (CANARY_1) >>"],
        [at(50, 700, "Log in"), "<< /Subtype /Text /Rect [150 697 250 710] /Contents (Password: CANARY_1) >>"],
    ],
)
def test_a_pdf_with_a_credential_goes_as_text_without_it(content):
    converted = child.read(pdf(content[0] + at(50, 600, "Rent 900"), *content[1:]), "pdf")
    sent = without_credentials(converted.text)
    assert not converted.media_type and "Rent 900" in sent and "CANARY" not in sent


def test_a_page_with_a_credential_is_not_drawn_and_the_scan_beside_it_is(vault):  # noqa: F811
    stamped = pdf(at(50, 700, "Password: CANARY_1"), "<< /Subtype /Stamp /Rect [50 50 90 90] >>")
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(stamped))
    writer.append(io.BytesIO(scanned(1)))
    writer.write(vault.root / "Bank.pdf")
    [source] = linked(vault, "[[Bank.pdf]]")
    assert source.pictures == 1 and "of these pages: 2]" in source.text
    assert "CANARY" not in source.text and "Passwords, keys and account numbers in it are left out" in source.caveat


def saved(picture, kind, **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def pictures(content):
    return [Image.open(io.BytesIO(copy)) for copy in child.read(content, "image").copies]


@pytest.mark.parametrize("size", [(720, 9320), (5000, 600)])
def test_a_long_picture_goes_in_overlapping_slices_at_its_own_scale(size):
    slices = [sorted(each.size) for each in pictures(saved(Image.new("1", size), "PNG"))]
    assert all(across == min(size) and length <= 1500 for across, length in slices)
    assert sum(length - 80 for _, length in slices) + 80 == max(size)


def test_the_pages_of_a_tiff_past_the_limit_are_named():
    page = Image.new("1", (8, 8))
    converted = child.read(saved(page, "TIFF", save_all=True, append_images=24 * [page]), "image")
    assert len(converted.copies) == 20 and "first 20" in converted.caveats[0]


def test_a_scan_in_sixteen_bits_keeps_its_greys():
    [page] = pictures(saved(Image.new("I;16", (8, 8), 2**15), "TIFF"))
    assert page.getpixel((0, 0)) == (128, 128, 128)


def test_a_heic_photograph_without_the_extra_says_how_to_get_it(monkeypatch):
    content = photograph((64, 32), "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(Fault, match=r"council-daemon\[heic\]"):
        child.read(content, "image")
