from datetime import date
from email.message import EmailMessage
from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject
from support.pages import items, lines, named, read, read_plain, texts

from ontoextract.errors import SourceError
from ontoextract.page.model import Role
from ontoextract.sources.document import MediaType


def test_a_mail_gives_its_headers_and_its_richest_part():
    mail = EmailMessage()
    mail["From"] = "João <joao@quill.example>"
    mail["Subject"] = "Chamada de trabalhos: Simpósio de Penas, Tintas e Mata-borrões, edição de verão"
    mail["Date"] = "Tue, 02 Feb 2027 23:30:00 -0300"
    mail["Received"] = "by relay"
    mail.set_content("Até 5 9 de março")
    mail.add_alternative("<p>Até <s>5</s> 9 de março", subtype="html", charset="iso-8859-1", cte="base64")
    mail.add_attachment(b"\x89PNG", maintype="image", subtype="png")
    page = read(mail.as_bytes(), MediaType.MAIL)
    assert lines(page, Role.TITLE) == [mail["Subject"]]
    assert named(page, Role.HEADER) == [("from", "João <joao@quill.example>"), ("date", mail["Date"])]
    assert (lines(page, Role.TEXT), texts(page, page.struck)) == (["Até 5 9 de março"], ["5"])
    assert (page.is_mail, page.written) == (True, date(2027, 2, 2))


def test_flowed_and_quoted_text():
    mail = "Content-Type: text/plain; format=flowed\n\nSee below\n\n>> Quill \n>> Systems\n> Porto\n"
    assert lines(read(mail, MediaType.MAIL)) == ["See below", "Quill Systems", "Porto"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_mail_with_raw_accents_a_bad_date_and_an_unknown_charset(encoding):
    mail = "Subject: Simpósio\nDate: 31 Feb 2027\nContent-Type: text/plain; charset=nonsense\n\nOlá"
    page = read(mail.encode(encoding), MediaType.MAIL)
    assert (lines(page), page.written) == (["Simpósio", "31 Feb 2027", "Olá"], None)


@pytest.mark.parametrize(
    "head",
    [
        "\nFrom: Ana\nDate: Tue, 2 Feb 2027 10:00:00 +0100\nSubject: Quill\n  Systems\n",
        "   * Subject: Quill Systems\n   * From: Ana\n   * Date: 2 Feb 2027\n",
        ">From ana@quill.example Tue Feb  2 10:00:00 2027\nSubject: Quill Systems\n",
    ],
)
def test_text_that_starts_with_headers_is_a_mail(head):
    page = read(head + "\nHello\n", MediaType.TEXT)
    assert (lines(page, Role.TITLE), lines(page, Role.TEXT)) == (["Quill Systems"], ["Hello"])
    assert (page.is_mail, page.written) == (True, date(2027, 2, 2))


def test_a_labelled_date_does_not_make_a_mail():
    page = read_plain("Date: 14 June 2027\nPlace: Porto\n")
    assert (page.is_mail, lines(page)) == (False, ["Date: 14 June 2027", "Place: Porto"])


def test_markdown():
    page = read_plain(
        """\
        ---
        title: "QUILL 2027"
        lang: en
        ---
        ## Dates
        Papers: ~~5 March~~ 9 March
        Reply: 2 April, or so
        we hope

        | Step | Day |
        |---|---|
        | Talks | 14 June |

        - Ink
          - Flow
        """,
        MediaType.MARKDOWN,
    )
    assert (lines(page, Role.TITLE), lines(page, Role.HEADING), page.language) == (["QUILL 2027"], ["Dates"], "en")
    assert lines(page, Role.TEXT) == ["Papers: 5 March 9 March", "Reply: 2 April, or so we hope"]
    assert texts(page, page.struck) == ["5 March"]
    assert lines(page, Role.ROW) == ["Step\tDay", "Talks\t14 June"]
    assert items(page) == [(1, "Ink"), (2, "Flow")]


def pdf(*placed, password=None):
    writer = PdfWriter()
    sheet = writer.add_blank_page(595, 842)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Courier"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})}
    sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
    stream = DecodedStreamObject()
    stream.set_data("\n".join(f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed).encode())
    sheet.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(output := BytesIO())
    return output.getvalue()


def test_a_pdf_keeps_its_lines_and_columns():
    page = read(pdf((72, 700, "KEY DATES"), (72, 686, "Papers due"), (300, 686, "5 March 2027")), MediaType.PDF)
    assert lines(page) == ["KEY DATES", "Papers due\t5 March 2027"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(pdf(), "no text"), (pdf((72, 700, "x"), password="p"), "encrypted"), (b"%PDF-1.4 and no more", "damaged")],
    ids=["scan", "encrypted", "damaged"],
)
def test_an_unreadable_pdf_names_the_cause(content, cause):
    with pytest.raises(SourceError, match=cause):
        read(content, MediaType.PDF)


def mail_with(attachment, subtype="pdf"):
    mail = EmailMessage()
    mail.set_content("The call is attached.")
    mail.add_attachment(attachment, maintype="application", subtype=subtype, filename="call.pdf")
    return read(mail.as_bytes(), MediaType.MAIL)


@pytest.mark.parametrize("subtype", ["pdf", "octet-stream"])
def test_an_attached_pdf_is_read_after_the_mail(subtype):
    page = mail_with(pdf((72, 700, "Papers due: 5 March 2027")), subtype)
    assert (lines(page), list(page.faults)) == (["The call is attached.", "Papers due: 5 March 2027"], [])


def test_an_unreadable_attachment_is_named_and_costs_nothing_else():
    page = mail_with(pdf())
    assert lines(page) == ["The call is attached."]
    assert list(page.faults) == ["the attachment call.pdf was not read: the PDF holds no text: a scan needs OCR first"]
