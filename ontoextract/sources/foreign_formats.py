"""Recognises Word documents, and names the formats that we do not read, by their content alone."""

import re
from io import BytesIO
from zipfile import BadZipFile, ZipFile

DOCX = "a Word document (.docx)"

_SIGNATURES = {
    rb"\{\\rtf\d": "an RTF document (.rtf)",
    rb"(?i:BEGIN:VCALENDAR)\s": "a calendar (.ics)",
    rb"(?i:BEGIN:VCARD)\s": "a contact card (.vcf)",
    rb"\x04?%!(?:PS|\r|\n)|\xc5\xd0\xd3\xc6": "PostScript (.ps)",
    rb"\xf7\x02\x01\x83": "TeX output (.dvi)",
    rb"AT&TFORM": "a DjVu document (.djvu)",
    rb"\xffWPC": "a WordPerfect document (.wpd)",
    rb"!BDN": "an Outlook mailbox (.pst)",
    rb"\x78\x9f\x3e\x22": "an Outlook attachment (winmail.dat)",
    rb"(?s:bplist00.*|<\?xml.{0,400}<plist.*)WebMainResource": "a Safari web archive (.webarchive)",
    rb"<\?xml[^>]*>\s*<office:document\b": "a flat OpenDocument file (.fodt)",
    rb"<\?xml[^>]*>\s*<\?mso-application\b": "an Office XML document (.xml)",
}
_SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:%b)" % b"|".join(b"(%b)" % pattern for pattern in _SIGNATURES))
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_BY_STREAM = {
    "__substg1.0_": "an Outlook message (.msg)",
    "EncryptedPackage": "an Office document with a password",
    "PowerPoint Document": "a PowerPoint presentation (.ppt)",
    "WordDocument": "an old Word document (.doc)",
    "Workbook": "an Excel workbook (.xls)",
}
_BY_MEMBER = {
    "word/document": DOCX,
    "ppt/presentation": "a PowerPoint presentation (.pptx)",
    "xl/workbook": "an Excel workbook (.xlsx)",
    "META-INF/container.xml": "an e-book (.epub)",
    "Index/Document.iwa": "a Pages, Keynote or Numbers document",
    "FixedDoc": "an XPS document (.xps)",
}
_BY_OPEN_DOCUMENT_TYPE = {
    b"opendocument.text": "an OpenDocument text (.odt)",
    b"opendocument.spreadsheet": "an OpenDocument spreadsheet (.ods)",
    b"opendocument.presentation": "an OpenDocument presentation (.odp)",
}


def name_format(content: bytes) -> str | None:
    """Return `DOCX` or the name of a format that we do not read, or None if the content is neither."""
    if content.startswith(b"PK\x03\x04"):
        return _name_package(content)
    if content.startswith(_COMPOUND_FILE):
        names = (name for stream, name in _BY_STREAM.items() if stream.encode("utf-16-le") in content)
        return next(names, "an old Microsoft Office file")
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = content[2:200].replace(b"\0", b"")
    match = _SIGNATURE.match(content)
    return list(_SIGNATURES.values())[match.lastindex - 1] if match and match.lastindex else None


def _name_package(content: bytes) -> str:
    for media_type, name in _BY_OPEN_DOCUMENT_TYPE.items():
        if media_type in content[:200]:  # The format requires it first in the file, and uncompressed.
            return name
    try:
        with ZipFile(BytesIO(content)) as package:
            members = package.namelist()
    except (BadZipFile, ValueError, NotImplementedError):
        return "a damaged zip file or Office document"
    names = (name for start, name in _BY_MEMBER.items() if any(member.startswith(start) for member in members))
    return next(names, "a zip archive")
