"""A mail that only passes another on is as old as that one."""

from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from support.quill_site import Keeper, save

from ontoextract.domain.domain import load_domain
from ontoextract.services.reading import process_document
from ontoextract.sources.document import Document, MediaType

CALL = """NIB 2027: 2nd Workshop on Nib Design
14-17 June 2027, Porto, Portugal

We invite papers on the design of nibs, and of the pens that hold them.

Paper submission deadline: 5 March 2027
"""
GMAIL = (
    "---------- Forwarded message ---------\nFrom: Ann <a@v.example>\nDate: Tue, Dec 1, 2026 at 10:00 AM\nSubject: NIB"
)
ORIGINAL, FORWARDED = "2026-12-01", "2026-12-20"


def mail(body, subject="Fwd: NIB", sent="20 Dec 2026", subtype="plain"):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "b@v.example", subject, f"{sent} 10:00:00 +0000"
    message.set_content(body, subtype=subtype)
    return message


def claims_of(message):
    document = Document("mail", bytes(message), MediaType.MAIL, datetime(2027, 2, 1, tzinfo=UTC))
    return process_document(document, load_domain())[2]


def age(message):
    return claims_of(message).dated.date().isoformat()


@pytest.mark.parametrize(
    "header",
    [
        GMAIL,
        "-------- Forwarded Message --------\nSubject: \tNIB\nDate: \tTue, 1 Dec 2026 10:00:00 +0100\nFrom: \tAnn",
        "Begin forwarded message:\n\n> From: Ann\n> Subject: NIB\n> Date: 1 December 2026 at 10:00:00 CET\n> To: all",
        "________________\nFrom: Ann\nSent: Tuesday, December 1, 2026 10:00 AM\nTo: all\nSubject: NIB",
        "-----Original Message-----\n*From:* Ann\n*Sent:* 12/1/2026 10:00 AM\n*Subject:* NIB",
        "----- Forwarded message from Ann -----\n\nDate: Tue, 1 Dec 2026 10:00:00 -0500\nFrom: Ann\nSubject: NIB",
        "De: Ann <a@v.example>\nDate: ter., 1 de dez. de 2026 às 10:00\nSubject: NIB",
        "De: Ann\nEnviada em: terça-feira, 1 de dezembro de 2026 10:00\nPara: todos\nAssunto: NIB",
        "De: Ann\nEnviado el: martes, 1 de diciembre de 2026 10:00\nPara: todos\nAsunto: NIB",
        "De: Ann\nFecha: mar, 1 dic 2026 a las 10:00\nAsunto: NIB",
        "De\u00a0: Ann\nEnvoyé\u00a0: mardi 1 décembre 2026 10:00\nÀ\u00a0: tous\nObjet\u00a0: NIB",
        "Sujet : NIB\nDate : 01/12/2026 10:00\nDe : Ann",
        "Von: Ann\nGesendet: Dienstag, 1. Dezember 2026 10:00\nAn: alle\nBetreff: NIB",
        "Betreff: NIB\nDatum: 01.12.2026 10:00\nVon: Ann",
        "On Tue, 1 Dec 2026 at 10:00, Ann <a@v.example> wrote:",
        "Am 01.12.2026 um 10:00 schrieb Ann:",
        "Le mar. 1 déc. 2026 à 10:00, Ann a écrit :",
    ],
)
def test_the_forms_of_mail_programs(header):
    assert age(mail(f"This may be of interest.\n\n{header}\n\n{CALL}")) == ORIGINAL


def test_headers_in_an_html_table():
    headers = {"Subject": "NIB", "Date": "Tue, 1 Dec 2026 10:00:00 +0100", "From": "Ann"}
    rows = "".join(f"<tr><th>{name}: </th><td>{value}</td></tr>" for name, value in headers.items())
    assert age(mail(f"<table>{rows}</table><pre>{CALL}</pre>", subtype="html")) == ORIGINAL


def test_an_attached_mail():
    message = mail("See the attachment.")
    message.add_attachment(mail(CALL, "NIB", "1 Dec 2026"))
    assert age(message) == ORIGINAL


def test_a_forward_of_a_forward_goes_back_to_the_last_one_with_news():
    middle = "From: Cy\nSent: 9 December 2026 08:00\nSubject: FW: NIB"
    assert age(mail(f"{middle}\n\nFor you.\n\n{GMAIL}\n\n{CALL}")) == ORIGINAL
    assert age(mail(f"{middle}\n\nThey accept papers until 19 March.\n\n{GMAIL}\n\n{CALL}")) == "2026-12-09"


@pytest.mark.parametrize(
    ("note", "day"),
    [
        ("Mind the deadline, March 5.", ORIGINAL),
        ("Sent on 20 December from my desk.", ORIGINAL),
        ("Papers are now due on 19 March 2027.", FORWARDED),
        ("The workshop has moved to Braga.", FORWARDED),
        ("O evento foi cancelado.", FORWARDED),
    ],
)
def test_only_a_note_with_news_makes_the_mail_new(note, day):
    assert age(mail(f"{note}\n\n{GMAIL}\n\n{CALL}")) == day


def test_a_new_date_in_the_subject_is_news():
    assert age(mail(f"{GMAIL}\n\n{CALL}", "Now due on 19 March (Fwd: NIB)")) == FORWARDED


@pytest.mark.parametrize(
    "body",
    [
        f"On 1 Dec 2026, Ann wrote:\n> Is the deadline firm?\n\n{CALL}",
        f"From: the chairs\nSubject: nibs\nDate: 14 June 2027\n\n{CALL}",
        f"Date: 1 December 2026\n\n{CALL}",
    ],
)
def test_what_is_no_forward_keeps_its_day(body):
    assert age(mail(body, "Re: NIB")) == FORWARDED


def test_a_date_without_a_year_follows_the_original():
    call = "Workshop on Nib Design: call for papers\n\nWe invite papers.\n\nPaper submission deadline: 15 January"
    claims = claims_of(mail(f"{GMAIL}\n\n{call}", sent="20 Oct 2027"))
    assert "2027-01-15" in {fact.value.value for fact in claims.facts}


def test_a_late_forward_does_not_undo_an_extension(tmp_path):
    mails = [
        mail(CALL, "CFP: NIB 2027", "1 Dec 2026"),
        mail(CALL.replace("5 March", "19 March"), "NIB 2027: deadline extended", "10 Dec 2026"),
        mail(f"{GMAIL}\n\n{CALL}", "Fwd: CFP: NIB 2027"),
    ]
    keeper = Keeper(tmp_path / ".store")
    keeper("ingest", *(save(tmp_path / f"{number}.eml", str(message)) for number, message in enumerate(mails)))
    assert keeper.event()["submissionDeadline"] == "2027-03-19"
