"""Small files of each kind that people link, written out here so that the tests need no office suite."""

import io
import zipfile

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


def docx(seen, hidden=""):
    runs = f"<w:r><w:t>{seen}</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>{hidden}</w:t></w:r>"
    body = f'<w:document xmlns:w="{_OOXML}/wordprocessingml/2006/main"><w:body><w:p>{runs}</w:p></w:body></w:document>'
    return _package("word/document.xml", "wordprocessingml.document", {"word/document.xml": body})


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


def pptx(seen, hidden=""):
    space = f'xmlns:p="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main" xmlns:r="{_RELATED}"'
    slides = '<p:sldIdLst><p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r2"/></p:sldIdLst>'
    parts = {
        "ppt/presentation.xml": f"<p:presentation {space}>{slides}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relations(("slide", "slides/slide1.xml"), ("slide", "slides/slide2.xml")),
    }
    for number, (text, shown) in enumerate(((seen, 1), (hidden, 0)), start=1):
        shapes = f"<p:spTree><p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree>"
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


def photograph(size, kind):
    """Taken with the phone on its side, and stamped with the camera's own data."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "CANARY_camera"})
    Image.new("RGB", size, "red").save(content := io.BytesIO(), kind, exif=exif.tobytes())
    return content.getvalue()
