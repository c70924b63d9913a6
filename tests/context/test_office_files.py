"""Office files and web pages: each thing that changes what a reader sees changes what a model gets."""

from pathlib import Path

import pytest

from council_daemon.context.documents import child, markdown
from council_daemon.faults import Fault
from tests.documents import opendocument, pptx, run, word, workbook

FILES = Path(__file__).with_name("files")
"""Two files in Office's binary formats, which LibreOffice saved from files like those that are built here."""


def read(content, format="office"):
    return child.read(content.encode() if isinstance(content, str) else content, format)


def told(content, format="office"):
    return " ".join(read(content, format).caveats)


def field(settings):
    start = f'<w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar>'
    return f'<w:r>{start}</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


STYLES = """
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Void"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Lapsed"><w:basedOn w:val="Void"/></w:style>"""


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (run("3") + "<w:r><w:noBreakHyphen/></w:r>" + run("5 weeks"), "3‑5 weeks"),
        (run("£52,000") + run("1", '<w:vertAlign w:val="superscript"/>'), "£52,000¹"),
        (run("£52,000") + run("2", '<w:position w:val="8"/>'), "£52,000²"),
        (run("5") + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("2"), "5±2"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 μg"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run(" Pets"), "☑ Pets"),
        (run("No ", "<w:dstrike/>") + run("pets", '<w:rStyle w:val="Lapsed"/>'), "~~No pets~~"),
        (run("Pets", '<w:rStyle w:val="Void"/><w:strike w:val="0"/>'), "Pets"),
        (run("Rent") + run(" at most 990", '<w:rStyle w:val="Secret"/>'), "Rent"),
        (f"<w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:ins>{run('950')}</w:ins>", "950"),
        (
            field("<w:checkBox><w:checked/></w:checkBox>") + field('<w:checkBox><w:default w:val="0"/></w:checkBox>'),
            "☒☐",
        ),
        (field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/></w:ddList>'), "Yes"),
        (f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:pict></w:r>", "Boxed"),
        ('<w:r><w:pict><v:textpath string="DRAFT"/></w:pict></w:r>', "Watermark or WordArt: DRAFT"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_word(runs, shown):
    converted = read(word(f"<w:p>{runs}</w:p>", styles=STYLES))
    assert converted.text == shown and "partly" not in "".join(converted.caveats)


def test_words_headers_and_footers_are_read_unless_they_are_switched_off():
    def margins(kind):
        references = f'<w:headerReference w:type="{kind}" r:id="r1"/><w:footerReference w:type="default" r:id="r2"/>'
        body = f"<w:p>{run('Lease')}</w:p><w:sectPr>{references}</w:sectPr>"
        return read(word(body, header=f"<w:p>{run('Draft')}</w:p>", footer=f"<w:p>{run('Lapses')}</w:p>")).text

    assert margins("default") == "Lease\n\nHeader: Draft\n\nFooter: Lapses"
    assert margins("first") == "Lease\n\nFooter: Lapses"


def test_what_the_converter_loses_is_given_at_the_end_and_the_file_is_named_as_partly_read():
    converted = read(word(f"<w:p>{run('Rent')}</w:p><w:unknown><w:p>{run('Deposit 1,800')}</w:p></w:unknown>"))
    assert converted.text == "Rent\n\nOut of its place: Deposit 1,800"
    assert "partly read, as at “Deposit 1,800”" in converted.caveats[0]
    assert markdown.missing(["3‑5 weeks", "£900", "Due: £900"], "35 weeks **£9**00 Due:") == ["3‑5 weeks", "Due: £900"]


def test_a_saved_result_that_excel_would_work_out_anew_is_named():
    cell = '<c r="A1"><f>640+175</f><v>700</v></c>'
    assert "formulas" in told(workbook(cell, book='<calcPr fullCalcOnLoad="1"/>')) and not told(workbook(cell))


@pytest.mark.parametrize(
    ("kind", "label", "shown"),
    [
        ("bullet", "☒", "- ☒ Pets"),
        ("none", "Not:", "- Not: Pets"),
        ("bullet", "•", "- Pets"),
        ("russianLower", "%1", ""),
    ],
)
def test_a_lists_label_is_read_or_named(kind, label, shown):
    level = f'<w:lvl w:ilvl="0"><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/></w:lvl>'
    lists = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
    lists += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    item = f'<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>{run("Pets")}</w:p>'
    converted = read(word(item, numbering=lists))
    assert (converted.text, converted.caveats) == (shown, ()) if shown else "formatting" in converted.caveats[0]


def test_a_sign_that_cannot_be_read_is_named():
    assert "partly read" in told(word('<w:p><w:r><w:sym w:font="Webdings" w:char="F021"/></w:r></w:p>'))


@pytest.mark.parametrize(
    ("value", "code", "font", "shown"),
    [
        (-1375, "#,##0;[Red]#,##0", "", "-1,375"),
        (-1375, "[$£-809]#,##0;[Red][$£-809]#,##0", "", "-£1,375"),
        (-1375, "#,##0_);[Red](#,##0)", "", "(1,375)"),
        (-1375, "[Red][<0]0;0", "", "-1375"),
        (-1375, "[>=1000]0;[Red]0", "", "-1375"),
        (-1375, "#,##0", "", "-1,375"),
        (1375, "#,##0.00 €", "", "1,375.00 €"),
        (1375, "0 kg", "", "1375 kg"),
        (1234567, "#,##0,", "", "1,235 thousand"),
        (1234567, '0.0,,"M"', "", "1.2M"),
        (0.125, "0.0%", "", "12.5%"),
        (46460, "yyyy年m月d日", "", "2027-03-14"),
        (1900, "General", "<strike/>", "~~1900~~"),
        (46460, "dd/mm/yyyy", "<strike/>", "~~2027-03-14~~"),
    ],
)
def test_a_cell_shows_its_sign_scale_and_unit(value, code, font, shown):
    assert f"| {shown} |" in read(workbook(f'<c r="A1" s="1"><v>{value}</v></c>', code, font)).text


@pytest.mark.parametrize(("result", "book"), [("", ""), ("<v/>", ""), ("<v>0</v>", '<calcPr fullCalcOnLoad="1"/>')])
def test_a_formula_that_was_never_worked_out_says_so(result, book):
    converted = read(workbook(f'<c r="A1"><f>SUM(B1:B2)</f>{result}</c>', book=book))
    assert "| (never worked out: =SUM(B1:B2)) |" in converted.text and "never worked out" in converted.caveats[0]


def test_a_formula_that_came_to_nothing_is_nothing():
    converted = read(workbook('<c r="A1"><f>B1-B1</f><v>0</v></c>'))
    assert "| 0 |" in converted.text and not converted.caveats


def test_a_sheet_gives_its_rich_text_and_footer_but_not_what_a_format_or_a_merge_hides():
    rich = '<r><t>900</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>'
    cells = f'<c r="A1" t="inlineStr"><is>{rich}</is></c><c r="B1" t="str"><v>Covered</v></c>'
    cells += '<c r="C1" s="1" t="str"><v>Blanked</v></c>'
    after = '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'
    after += '<headerFooter><oddFooter>&amp;C&amp;"Arial"&amp;12In thousands&amp;R&amp;P</oddFooter></headerFooter>'
    converted = read(workbook(cells, ";;;", after=after))
    assert "| 900¹ |" in converted.text and converted.text.endswith("Sheet1: In thousands")
    assert "Covered" not in converted.text and "Blanked" not in converted.text and not converted.caveats


def test_a_slide_shows_what_is_struck_out():
    assert read(pptx("£900", look='strike="sngStrike"')).text == "~~£900~~"


def style(name, family, settings):
    return f'<style:style style:name="{name}" style:family="{family}"><style:text-properties {settings}/></style:style>'


def test_an_opendocument_text():
    styles = style("Up", "text", 'style:text-position="super 58%"') + style("Off", "text", 'text:display="none"')
    body = """<text:p>£52,000<text:span text:style-name="Up">1</text:span>
        <text:span text:style-name="Off">55</text:span>
        <office:annotation><text:p>Too low</text:p></office:annotation></text:p>
        <draw:custom-shape><text:p>Boxed</text:p></draw:custom-shape>"""
    converted = read(opendocument("text", body, styles, footer="<text:p>Lapses</text:p>"))
    assert converted.text == "£52,000¹\n\nFooter: Lapses\n\nText box: Boxed"
    assert converted.caveats == ("Its comments are left out.",)


def test_an_opendocument_sheet():
    body = """<table:table table:name="A"><table:table-column table:visibility="collapse"/>
        <table:table-column table:number-columns-repeated="3"/><table:table-row>
        <table:table-cell><text:p>Hidden</text:p></table:table-cell>
        <table:table-cell office:value-type="float" office:value="-1375"><text:p>1,375</text:p></table:table-cell>
        <table:table-cell table:style-name="Void"><text:p>Band</text:p></table:table-cell>
        <table:table-cell table:formula="of:=1+1"/></table:table-row></table:table>"""
    text = read(
        opendocument("spreadsheet", body, style("Void", "table-cell", 'style:text-line-through-style="solid"'))
    ).text
    assert "| -1,375 | ~~Band~~ | (never worked out: =1+1) |" in text and "Hidden" not in text


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"\'a352,000{\super 1} a year", "£52,000¹ a year"),
        (r"Rent {\v at most 990 \'80}{\deleted 900}{\revised 950}", "Rent 950"),
        (r"{\strike No pets}", "~~No pets~~"),
        (r"5 {\f1 m}g", "5 μg"),
        (r"{\header Draft}Lease", "Lease\n\nHeader: Draft"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Pets", "☒ Pets"),
        (r"{\b0\*\cs7 Rent}", "Rent"),
    ],
)
def test_rich_text(source, shown):
    converted = read(r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol;}}\f0 " + source + "}")
    assert converted.text == shown and "partly" not in "".join(converted.caveats)


def test_word_97():
    converted = read((FILES / "terms.doc").read_bytes())
    for shown in ("52,000¹", "~~No pets~~", "3‑5", "Header:\n\nDraft", "1.1 Notice"):
        assert shown in converted.text
    assert "Secret" not in converted.text


def test_excel_97():
    text = read((FILES / "sums.xls").read_bytes()).text
    assert "| -1,375 | ~~Band~~ |" in text and "In thousands" in text and "Secret" not in text


def test_a_banks_export_is_read_as_what_it_is():
    assert read("Date\tAmount\r\n4 Jan\t-420").text == "Date\tAmount\n4 Jan\t-420"
    assert "| 4 Jan | -420 |" in read("<table><tr><td>4 Jan<td>-420</table>").text


def test_a_workbook_with_a_password_is_named_as_such():
    with pytest.raises(Fault, match="encrypted"):
        read(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("<aside>£19<sup>99</sup></aside><footer>Ends Friday</footer>", "£19⁹⁹\n\nEnds Friday"),
        (
            "<style>.was { text-decoration: line-through }</style><b class=was>£30</b> <s>£25</s> £20",
            "~~£30~~ ~~£25~~ £20",
        ),
        ("<style>.tab.on { display: block } .tab { display: none }</style><p class=tab>A<p class='tab on'>B", "B"),
        ("<style>@media print { p { display: none } }</style><p>£20", "£20"),
        ("<div style='display: flex'><span>2</span><span>450</span></div>", "2 450"),
        ("<input value=18500><input type=checkbox checked><input type=password value=secret>", "18500 ☒"),
        ("<div>1<div>2</div>3<div><div>4</div></div></div>", "1\n\n2\n\n3\n\n4"),
        ("<select><option>Monthly<option selected>Yearly</select>", "Yearly"),
        (
            "<table><tr><th>Day<th>Fee<tr><td rowspan=2>Mon<td>5<tr><td>7</table>",
            "| Day | Fee |\n| --- | --- |\n| Mon | 5 |\n|  | 7 |",
        ),
    ],
)
def test_a_web_page(page, shown):
    converted = read(page, "page")
    assert (converted.text, converted.caveats) == (shown, ())


def test_a_web_page_names_its_pictures_and_the_styles_that_were_not_saved_with_it():
    words = told("<link rel=stylesheet href=a.css><p>£20<img src=a.png>", "page")
    assert "formatting" in words and "pictures" in words
