"""Digests, newsletters, replies and alternative parts."""

from datetime import UTC, datetime
from email.message import EmailMessage
from textwrap import indent

import pytest

from ontoextract.claims.claims import make_claims
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import load_domain
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.sources.document import Document, MediaType

MOSS = """MOSS 2027: 9th Symposium on Moss Ecology
6-8 September 2027, Tartu, Estonia

We welcome papers on mosses of all kinds.

Submission deadline: 12 April 2027
Notification of acceptance: 20 May 2027
"""
PEAT = """PEAT 2027: 3rd Workshop on Peat Archives
2-3 November 2027, Galway, Ireland

Papers on bogs and fens are invited.

Submission deadline: 30 June 2027
"""
CALLS = {"CFP: MOSS 2027": MOSS, "Call for papers: PEAT 2027": PEAT, "Lost scarf": "Has anyone seen my scarf?\n"}
SENT = "Mon, 11 Jan 2027 09:00:00 +0000"


def mail(subject, body, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "Ivy <ivy@moss.example>", subject, SENT
    message.set_content(body, subtype=subtype, **options)
    return message


def extracted(message):
    document = Document("test", message.as_bytes(), MediaType.MAIL, datetime(2027, 2, 1, tzinfo=UTC))
    domain, page = load_domain("science"), read_page(document)
    extraction = extract_page(page, domain)
    return as_json(document, extraction, make_claims(document, page, extraction, domain), domain)


def summary(message):
    keys = "acronym", "startDate", "city", "submissionDeadline"
    return [tuple(map(record.get, keys)) for record in extracted(message)["records"]]


BOTH = [("MOSS", "2027-09-06", "Tartu", "2027-04-12"), ("PEAT", "2027-11-02", "Galway", "2027-06-30")]
OPENERS = {
    "rfc1153": "-" * 30 + f"\n\nDate: {SENT}\nFrom: Ivy\nSubject: {{}}\n\n",
    "mailman": "-" * 30 + f"\n\nMessage: 1\nDate: {SENT}\nFrom: Ivy\nTo: bogs\nSubject:\n\t{{}}\nMessage-ID: <a>\n\n",
    "listserv": "-" * 70 + f"\n\nDate:    {SENT}\nFrom:    Ivy\nSubject: {{}}\n\n",
    "google": "=" * 77 + "\nTopic: {}\nUrl: https://groups.example/t/1\n" + "=" * 77 + "\n\n",
}


@pytest.mark.parametrize("style", OPENERS)
def test_a_digest_gives_each_of_its_calls(style):
    body = "".join(f"\n{OPENERS[style].format(subject)}{call}" for subject, call in CALLS.items())
    digest = mail("Bogs, number 4", "In this issue:\n\n1. CFP: MOSS 2027\n2. PEAT 2027\n" + body)
    assert (extracted(digest)["kind"], summary(digest)) == ("list", BOTH)


def test_a_mime_digest_gives_each_of_its_calls():
    digest, enclosed = mail("Bogs, number 4", "Three messages."), EmailMessage()
    enclosed["Content-Type"] = "multipart/digest"
    for subject, call in CALLS.items():
        enclosed.attach(part := EmailMessage())
        part.set_content(mail(subject, call))
    digest.make_mixed()
    digest.attach(enclosed)
    assert summary(digest) == BOTH


def as_html(call):
    title, *rest = call.splitlines()
    return f"<h2>{title}</h2>" + "".join(f"<p>{line}</p>" for line in rest)


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        (f"Dear members,\n\n1. MOSS 2027\n2. PEAT 2027\n\n{MOSS}\n* * *\n\n{PEAT}", "plain"),
        (f"<h1>January</h1>{as_html(MOSS)}<hr>{as_html(PEAT)}", "html"),
    ],
    ids=["plain", "html"],
)
def test_a_newsletter_gives_each_of_its_calls(body, subtype):
    assert summary(mail("The Bog Society's newsletter", body, subtype)) == BOTH


@pytest.mark.parametrize(("subject", "body"), [("Newsletter", MOSS), ("MOSS 2027 news", f"{MOSS}\n{PEAT}")])
def test_a_newsletter_about_one_event_is_its_call(subject, body):
    assert extracted(mail(subject, body))["kind"] == "content"


WROTE = "On Mon, 4 Jan 2027 at 10:02, Ivy <ivy@moss.example> wrote:"
QUOTED = indent(MOSS, "> ", lambda _: True)
OUTLOOK = "From: Ivy\nSent: Monday, January 4, 2027 10:02 AM\nTo: Bogs\nSubject: CFP: MOSS 2027\n"
REPLIES = {
    "top": (f"{{}}\n\n{WROTE}\n{QUOTED}", "plain"),
    "bottom": (f"{WROTE}\n{QUOTED}\n{{}}\n", "plain"),
    "bare": (f"{QUOTED}{{}}\n", "plain"),
    "outlook": (f"{{}}\n\n{'_' * 32}\n{OUTLOOK}\n{MOSS}", "plain"),
    "gmail": (f"<div>{{}}</div><div>{WROTE}</div><blockquote>{as_html(MOSS)}</blockquote>", "html"),
    "html-bottom": (f"<blockquote type=cite>{as_html(MOSS)}</blockquote><p>{{}}", "html"),
}


@pytest.mark.parametrize("style", REPLIES)
@pytest.mark.parametrize(
    ("answer", "changes"),
    [
        ("Sorry, the submission deadline is 2 April 2027.", {3: "2027-04-02"}),
        ("The symposium will be held on 13-15 September 2027, not on 6-8 September 2027.", {1: "2027-09-13"}),
        ("The symposium has moved and will take place in Riga, Latvia.", {2: "Riga"}),
    ],
    ids=["deadline", "days", "place"],
)
def test_a_reply_outranks_what_it_quotes(style, answer, changes):
    body, subtype = REPLIES[style]
    expected = tuple(changes.get(index, value) for index, value in enumerate(BOTH[0]))
    assert summary(mail("Re: CFP: MOSS 2027", body.format(answer), subtype)) == [expected]


@pytest.mark.parametrize(
    "answer",
    [
        "Thanks, I will come.\n\nFern Hale\nUniversity of Oslo\nOslo, Norway",
        "Could the submission deadline be 19 April 2027?",
        "I am away until 3 February 2027.",
        "It clashes with our meeting in Oslo, Norway, on 7-9 September 2027.",
    ],
)
def test_a_reply_without_news_changes_nothing(answer):
    assert summary(mail("Re: CFP: MOSS 2027", REPLIES["top"][0].format(answer))) == BOTH[:1]


@pytest.mark.parametrize(
    ("plain", "html"),
    [
        (MOSS, "<img src='cid:poster'>"),
        (MOSS, "<style>p { color: green }</style><p><a href='https://moss.example/'>View this in your browser</a>"),
        (
            MOSS,
            "<h1>MOSS 2027</h1><p>" + " ".join(f"Smallprint{letter * 2}" for letter in "abcdefghijklmnopqrstuvwxyz"),
        ),
        ("Your mail program cannot show HTML. See https://moss.example/2027/1/5", as_html(MOSS)),
    ],
    ids=["picture", "link", "small-print", "plain-stub"],
)
def test_a_stub_does_not_hide_the_other_part(plain, html):
    message = mail("CFP: MOSS 2027", plain)
    message.add_alternative(html, subtype="html")
    assert summary(message) == BOTH[:1]
