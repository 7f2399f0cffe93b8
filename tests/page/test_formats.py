from datetime import date
from email.message import EmailMessage

import pytest
from support.pages import items, lines, named, read, read_plain, texts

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
