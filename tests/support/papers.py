"""Build small PDFs and Word documents."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, FloatObject, NameObject, TextStringObject


def text(x, y, words, size=10, font="F"):
    """Return the operators that draw words in Courier, whose letters are 0.6 of the size wide."""
    return f"BT /{font} {size} Tf {x} {y} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def column(x, y, *rows):
    return [text(x, y - 12 * index, row) for index, row in enumerate(rows)]


def _object(value):
    match value:
        case dict():
            return DictionaryObject({NameObject(f"/{key}"): _object(inner) for key, inner in value.items()})
        case list():
            return ArrayObject(map(_object, value))
        case str():
            return NameObject(value) if value.startswith("/") else TextStringObject(value)
        case int():
            return FloatObject(value)
    return value


def pdf(*operators, pages=1, form="", annotations=(), password=None, algorithm="AES-128"):
    writer = PdfWriter()
    fonts = {
        key: {"Type": "/Font", "Subtype": "/Type1", "BaseFont": name, "Encoding": "/WinAnsiEncoding"}
        for key, name in (("F", "/Courier"), ("B", "/Courier-Bold"))
    }
    inner, stream = DecodedStreamObject(), DecodedStreamObject()
    inner.set_data(form.encode())
    inner.update(_object({"Subtype": "/Form", "BBox": [0, 0, 595, 842], "Matrix": [1, 0, 0, 1, 0, -100]}))
    stream.set_data("".join(operators).encode())
    sheet = writer.add_blank_page(595, 842)
    resources = {"Font": fonts, "XObject": {"X": writer._add_object(inner)}}
    sheet.update(_object({"Resources": resources, "Annots": list(annotations)}))
    sheet[NameObject("/Contents")] = writer._add_object(stream.flate_encode())
    for _ in range(pages - 1):
        writer.add_blank_page(595, 842)
    if password is not None:
        writer.encrypt(password, "owner", algorithm=algorithm)
    writer.write(output := BytesIO())
    return output.getvalue()


def zipped(members):
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return output.getvalue()


_OFFICE = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:r="{_OFFICE}/officeDocument/2006/relationships" '
    f'xmlns:mc="{_OFFICE}/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml"'
)


def run(words, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(piece if piece.startswith("<") else run(piece) for piece in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def docx(*blocks, header=""):
    """Return a Word document that has the bulleted list 1 and the link `home`."""
    return zipped(
        {
            "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{''.join(blocks)}</w:body></w:document>",
            "word/header1.xml": f"<w:hdr {_NAMESPACES}>{header}</w:hdr>",
            "word/numbering.xml": f'<w:numbering {_NAMESPACES}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">'
            '<w:numFmt w:val="bullet"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
            "</w:numbering>",
            "word/_rels/document.xml.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
            '<Relationship Id="home" Type="hyperlink" Target="https://moss.example/"/></Relationships>',
        }
    )
