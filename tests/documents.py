"""Small files of each kind that people link, written out here so that the tests need no office suite."""

import io
import zipfile
from xml.sax.saxutils import quoteattr

from PIL import Image

_OOXML = "http://schemas.openxmlformats.org"
_RELATED = f"{_OOXML}/officeDocument/2006/relationships"


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def _relations(*kinds_and_targets):
    rows = (
        f'<Relationship Id="r{number}" Type="{_RELATED}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(kinds_and_targets, start=1)
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{"".join(rows)}</Relationships>'


def _package(main, kind, parts):
    media_type = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    override = f'<Override PartName="/{main}" ContentType="{media_type}"/>'
    types = f'<Types xmlns="{_OOXML}/package/2006/content-types">{override}</Types>'
    return zipped({"[Content_Types].xml": types, "_rels/.rels": _relations(("officeDocument", main)), **parts})


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body, **related):
    """`related` gives the inside of further parts, such as `header` or `styles`, whose ids are r1, r2 and so on."""
    space = f'xmlns:w="{_OOXML}/wordprocessingml/2006/main" xmlns:r="{_RELATED}"'
    space += ' xmlns:v="urn:schemas-microsoft-com:vml"'
    roots = {"header": "hdr", "footer": "ftr"}
    parts = {
        "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": _relations(*((kind, f"{kind}.xml") for kind in related)),
    }
    for kind, inside in related.items():
        parts[f"word/{kind}.xml"] = f"<w:{roots.get(kind, kind)} {space}>{inside}</w:{roots.get(kind, kind)}>"
    return _package("word/document.xml", "wordprocessingml.document", parts)


def docx(seen, hidden=""):
    return word(f"<w:p>{run(seen)}{run(hidden, '<w:vanish/>')}</w:p>")


def workbook(cells, code="General", font="", book="", after=""):
    """One row of cells. Those with `s="1"` have the number format `code` and the `font`."""
    space = f'xmlns="{_OOXML}/spreadsheetml/2006/main" xmlns:r="{_RELATED}"'
    styles = (
        f'<numFmts><numFmt numFmtId="164" formatCode={quoteattr(code)}/></numFmts>'
        f'<fonts><font/><font>{font}</font></fonts><cellXfs><xf/><xf numFmtId="164" fontId="1"/></cellXfs>'
    )
    sheets = '<sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets>'
    parts = {
        "xl/workbook.xml": f"<workbook {space}>{sheets}{book}</workbook>",
        "xl/_rels/workbook.xml.rels": _relations(("worksheet", "1.xml"), ("styles", "styles.xml")),
        "xl/styles.xml": f"<styleSheet {space}>{styles}</styleSheet>",
        "xl/1.xml": f'<worksheet {space}><sheetData><row r="1">{cells}</row></sheetData>{after}</worksheet>',
    }
    return _package("xl/workbook.xml", "spreadsheetml.sheet", parts)


def opendocument(kind, body, styles="", footer=""):
    names = {"draw": "drawing", **{name: name for name in ("office", "style", "text", "table")}}
    space = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for short, name in names.items()
    )
    page = f'<style:master-page style:name="Standard"><style:footer>{footer}</style:footer></style:master-page>'
    inside = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    inside += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {space}>{inside}</office:document-content>",
            "styles.xml": f"<office:document-styles {space}>{page}</office:document-styles>",
        }
    )


def xlsx(seen, hidden=""):
    space = f'xmlns="{_OOXML}/spreadsheetml/2006/main" xmlns:r="{_RELATED}"'
    sheets = '<sheet name="A" sheetId="1" r:id="r1"/><sheet name="B" sheetId="2" state="hidden" r:id="r2"/>'
    parts = {
        "xl/workbook.xml": f"<workbook {space}><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(("worksheet", "worksheets/1.xml"), ("worksheet", "worksheets/2.xml")),
    }
    for number, text in enumerate((seen, hidden), start=1):
        row = f'<row r="1"><c r="A1" t="inlineStr"><is><t>{text}</t></is></c></row>'
        parts[f"xl/worksheets/{number}.xml"] = f"<worksheet {space}><sheetData>{row}</sheetData></worksheet>"
    return _package("xl/workbook.xml", "spreadsheetml.sheet", parts)


def pptx(seen, hidden="", look=""):
    space = f'xmlns:p="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main" xmlns:r="{_RELATED}"'
    slides = '<p:sldIdLst><p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r2"/></p:sldIdLst>'
    parts = {
        "ppt/presentation.xml": f"<p:presentation {space}>{slides}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relations(("slide", "slides/slide1.xml"), ("slide", "slides/slide2.xml")),
    }
    for number, (text, shown) in enumerate(((seen, 1), (hidden, 0)), start=1):
        paragraph = f"<a:p><a:r><a:rPr {look}/><a:t>{text}</a:t></a:r></a:p>"
        shapes = f"<p:spTree><p:sp><p:txBody>{paragraph}</p:txBody></p:sp></p:spTree>"
        parts[f"ppt/slides/slide{number}.xml"] = f'<p:sld {space} show="{shown}"><p:cSld>{shapes}</p:cSld></p:sld>'
    return _package("ppt/presentation.xml", "presentationml.presentation", parts)


def epub(seen):
    root = '<rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles>'
    manifest = '<manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
    spine = '<spine><itemref idref="a"/></spine>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f"<container>{root}</container>",
            "book.opf": f'<package xmlns="http://www.idpf.org/2007/opf" version="3.0">{manifest}{spine}</package>',
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{seen}</p></body></html>',
        }
    )


def scanned(pages):
    page = Image.new("L", (60, 80), 200)
    page.save(content := io.BytesIO(), "PDF", save_all=True, append_images=(pages - 1) * [page])
    return content.getvalue()


def photograph(size, kind):
    """Taken with the phone on its side, and stamped with the camera's own data."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "CANARY_camera"})
    Image.new("RGB", size, "red").save(content := io.BytesIO(), kind, exif=exif.tobytes())
    return content.getvalue()
