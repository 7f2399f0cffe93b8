import plistlib
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import pytest
from support.pages import items, lines, read, texts
from support.papers import docx, paragraph, run, zipped

from ontoextract.errors import SourceError
from ontoextract.page.model import Role
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, MediaType
from ontoextract.sources.format_detection import detect_media_type
from ontoextract.sources.source_reader import read_sources


def page_of(*blocks, **options):
    return read(docx(*blocks, **options), MediaType.DOCX)


def row(*cells):
    return "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"


def test_headings_lists_tables_and_links():
    page = page_of(
        paragraph(run("Meeting on Mosses", '<w:sz w:val="36"/>'), properties='<w:jc w:val="center"/>'),
        paragraph("Themes", properties='<w:pStyle w:val="Heading2"/>'),
        paragraph("Spores", properties='<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'),
        f"<w:tbl>{row('Papers', '5 March')}{row('Talks', '2 June')}</w:tbl>",
        paragraph(f'<w:hyperlink r:id="home">{run("Our site")}</w:hyperlink>'),
        header=paragraph("The Moss Society"),
    )
    assert (lines(page)[0], lines(page, Role.HEADING)) == ("The Moss Society", ["Meeting on Mosses", "Themes"])
    assert (items(page), lines(page, Role.ROW)) == ([(1, "Spores")], ["Papers\t5 March", "Talks\t2 June"])
    assert [(page[link], link.target) for link in page.links] == [("Our site", "https://moss.example/")]


@pytest.mark.parametrize(
    ("old", "line", "struck"),
    [
        (run("1 May", "<w:strike/>"), "Due: 1 May 8 May", ["1 May"]),
        (run("1 May", '<w:strike w:val="0"/><w:dstrike/>'), "Due: 1 May 8 May", ["1 May"]),
        ("<w:del><w:r><w:delText>1 May</w:delText></w:r></w:del>", "Due: 8 May", []),
        (run("1 May", "<w:vanish/>"), "Due: 8 May", []),
    ],
    ids=["struck", "double", "tracked", "hidden"],
)
def test_what_was_replaced(old, line, struck):
    page = page_of(paragraph("Due: ", old, f"<w:ins>{run('8 May')}</w:ins>"))
    assert (lines(page), texts(page, page.struck)) == ([line], struck)


def test_a_raised_number_is_no_digit_of_the_day():
    page = page_of(paragraph("Due: May 1", run("2", '<w:vertAlign w:val="superscript"/>')))
    assert page.text.startswith("Due: May 1")
    assert "12" not in page.text


BOX = f"<w:txbxContent>{paragraph('Due: 8 May')}</w:txbxContent>"
NEW_BOX = f"<w:drawing>{BOX}</w:drawing>"
OLD_BOX = f"<w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict>"
BOTH = (
    f"<mc:AlternateContent><mc:Choice>{NEW_BOX}</mc:Choice><mc:Fallback>{OLD_BOX}</mc:Fallback></mc:AlternateContent>"
)


@pytest.mark.parametrize("box", [NEW_BOX, OLD_BOX, BOTH], ids=["new", "old", "both"])
def test_a_text_box_is_read_once(box):
    assert lines(page_of(paragraph("Welcome", f"<w:r>{box}</w:r>"))) == ["Welcome", "Due: 8 May"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (docx, "holds no text"),
        (lambda: docx("<w:p>"), "damaged"),
        (lambda: docx(" " * MAX_DOCUMENT_BYTES), "too large"),
    ],
    ids=["empty", "damaged", "bomb"],
)
def test_an_unreadable_document_names_the_cause(make, cause):
    with pytest.raises(SourceError, match=cause):
        read(make(), MediaType.DOCX)


def test_a_folder_gives_its_documents_whatever_they_are_called(tmp_path):
    for name in ("call.docx", "call.txt"):
        (tmp_path / name).write_bytes(docx(paragraph("Moss")))
    (tmp_path / "~$call.docx").write_bytes(b"\0" * 162)
    assert [document.media_type for document in read_sources([str(tmp_path)])] == [MediaType.DOCX] * 2


def test_attachments_are_read_or_named():
    mail = EmailMessage()
    mail.set_content("See both.")
    for name, content in {"a.docx": docx(paragraph("Due: 8 May")), "b.rtf": rb"{\rtf1 Moss}"}.items():
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    page = read(mail.as_bytes(), MediaType.MAIL)
    assert lines(page) == ["See both.", "Due: 8 May"]
    assert [fault.partition(" (")[0] for fault in page.faults] == ["the attachment b.rtf was not read: an RTF document"]


def compound_file(stream):
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + stream.encode("utf-16-le")


def open_document():
    with ZipFile(output := BytesIO(), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.text")
    return output.getvalue()


FOREIGN = {
    ".doc": compound_file("WordDocument"),
    ".msg": compound_file("__substg1.0_0037001F"),
    ".odt": open_document(),
    ".pptx": zipped({"ppt/presentation.xml": ""}),
    ".xlsx": zipped({"xl/workbook.xml": ""}),
    ".epub": zipped({"META-INF/container.xml": ""}),
    ".rtf": rb"{\rtf1\ansi Moss}",
    ".ics": "BEGIN:VCALENDAR\r\nVERSION:2.0".encode("utf-8-sig"),
    ".ps": b"%!PS-Adobe-3.0\n",
    ".webarchive": plistlib.dumps({"WebMainResource": {"WebResourceData": b"<html>"}}, fmt=plistlib.FMT_BINARY),
}


@pytest.mark.parametrize("declared", [None, MediaType.HTML, MediaType.DOCX])
@pytest.mark.parametrize("suffix", FOREIGN)
def test_other_formats_are_refused_by_name(suffix, declared):
    with pytest.raises(SourceError, match=rf"\({suffix}\) cannot be read"):
        detect_media_type("call", FOREIGN[suffix], declared)
