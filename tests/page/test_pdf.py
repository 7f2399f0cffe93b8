from email.message import EmailMessage
from itertools import chain

import pytest
from support.pages import items, lines, read, texts
from support.papers import column, pdf, text

from ontoextract.errors import SourceError
from ontoextract.page.model import Role
from ontoextract.page.pdf import pdf_reader
from ontoextract.sources.document import MediaType


def page_of(*operators, **options):
    return read(pdf(*operators, **options), MediaType.PDF)


def by_rows(left, right):
    return chain.from_iterable(zip(left, right, strict=True))


def by_columns(left, right):
    return [*left, *right]


def right_first(left, right):
    return [*right, *left]


@pytest.mark.parametrize("order", [by_rows, by_columns, right_first])
def test_a_table_is_read_by_rows_in_whatever_order_it_is_drawn(order):
    labels, days = column(72, 700, "Papers due", "Decisions"), column(300, 700, "5 March 2027", "9 April 2027")
    page = page_of(text(72, 712, "KEY DATES"), *order(labels, days))
    assert lines(page) == ["KEY DATES", "Papers due\t5 March 2027", "Decisions\t9 April 2027"]


@pytest.mark.parametrize("order", [by_rows, by_columns, right_first])
def test_a_side_box_is_read_apart_from_the_text_beside_it(order):
    prose = ["We welcome all studies of", "mosses that grow on the walls", "and roofs of northern towns."]
    box = ["Papers: 5 March", "Decisions: 9 April", "Talks: 2 June"]
    title = text(72, 730, "The Ninth Meeting on Mosses and Liverworts", 14)
    page = page_of(title, *order(column(72, 700, *prose), column(300, 700, *box)))
    assert lines(page)[1:] == [" ".join(prose), *box]


def test_a_table_inside_a_column_keeps_its_rows():
    table = by_rows(column(300, 700, "Papers", "Decisions", "Talks"), column(400, 700, "5 March", "9 April", "2 June"))
    page = page_of(*column(72, 700, "1-3 June 2027", "Tartu"), *table)
    assert lines(page) == ["1-3 June 2027", "Tartu", "Papers\t5 March", "Decisions\t9 April", "Talks\t2 June"]


@pytest.mark.parametrize("height", [700, 694, 688])
def test_a_label_of_two_lines_stays_with_its_value(height):
    first = [*column(72, 700, "Submission of", "Full Papers"), text(300, height, "5 March")]
    page = page_of(*first, text(72, 676, "Decisions"), text(300, 676, "9 April"))
    assert lines(page) == ["Submission of Full Papers\t5 March", "Decisions\t9 April"]


def test_rows_whose_cells_all_wrap():
    first = [text(72, 694, "Abstracts"), *column(200, 700, "1 April", "2027")]
    second = [*column(72, 670, "Submission of", "full papers"), *column(200, 670, "12 April", "2027")]
    assert lines(page_of(*first, *second)) == ["Abstracts\t1 April 2027", "Submission of full papers\t12 April 2027"]


def test_a_sentence_runs_on_into_the_next_column():
    page = page_of(
        *column(72, 700, "We will meet for three", "days in the town of Reyk-"), *column(300, 700, "javik, Iceland.")
    )
    assert lines(page) == ["We will meet for three days in the town of Reykjavik, Iceland."]


@pytest.mark.parametrize(
    ("rows", "joined"),
    [
        (["Sympo-", "sium on Moss"], "Symposium on Moss"),
        (["THE SYMPO-", "SIUM ON MOSS"], "THE SYMPOSIUM ON MOSS"),
        (["in Aix-en-", "Provence"], "in Aix-en-Provence"),
        (["in Baden-", "Baden"], "in Baden-Baden"),
        (["on 14-", "17 June"], "on 14-17 June"),
        (["a peer-review of peer-", "review"], "a peer-review of peer-review"),
        (["https://moss.example/key-", "dates"], "https://moss.example/key-dates"),
    ],
)
def test_hyphens_at_the_end_of_a_line(rows, joined):
    assert lines(page_of(*column(72, 700, *rows))) == [joined]


@pytest.mark.parametrize(
    ("pieces", "word"),
    [
        ([(72, 0, "Z¨"), (78, 0, "urich")], "Zürich"),
        ([(72, 2, "´"), (72, 0, "Evora")], "Évora"),
        ([(72, 0, "Besanc"), (102, 0, "¸on")], "Besançon"),
        ([(72, 0, "a ~b")], "a ~b"),
    ],
)
def test_an_accent_belongs_to_the_letter_under_it(pieces, word):
    assert lines(page_of(*(text(x, 700 + rise, part) for x, rise, part in pieces))) == [word]


@pytest.mark.parametrize(
    ("mark", "line"), [("3", "May 1"), ("1,2", "May 1"), ("†", "May 1"), ("b", "May 1"), ("st", "May 1st")]
)
def test_a_raised_mark_is_dropped_unless_it_ends_an_ordinal(mark, line):
    after = text(102 + 4.2 * len(mark), 700, ", 2027")
    assert lines(page_of(text(72, 700, "May 1"), text(102, 704, mark, 7), after)) == [f"{line}, 2027"]


@pytest.mark.parametrize(
    ("stroke", "struck"),
    [
        ("102 703 m 132 703 l S", ["1 May"]),
        ("102 702.5 30 0.6 re f", ["1 May"]),
        ("102 699 m 132 708 l S", ["1 May"]),
        ("102 698.5 m 132 698.5 l S", []),
        ("102 697 30 12 re f", []),
        ("0 703 m 595 703 l S", []),
    ],
    ids=["line", "bar", "diagonal", "underline", "highlight", "ornament"],
)
def test_a_line_through_text_strikes_it(stroke, struck):
    page = page_of(text(72, 700, "Due: 1 May 8 May"), stroke)
    assert texts(page, page.struck) == struck


def test_annotations_and_fields():
    annotations = [
        {"Subtype": "/StrikeOut", "Rect": [102, 697, 132, 709]},
        {"Subtype": "/Link", "Rect": [72, 697, 96, 709], "A": {"URI": "https://moss.example/"}},
        {"Subtype": "/Widget", "Rect": [136, 697, 200, 709], "V": "8 May"},
    ]
    page = page_of(text(72, 700, "Due: 1 May"), annotations=annotations)
    assert (lines(page), texts(page, page.struck)) == (["Due: 1 May 8 May"], ["1 May"])
    assert [(page[link], link.target) for link in page.links] == [("Due:", "https://moss.example/")]


@pytest.mark.parametrize("matrix", ["0 1 -1 0 800 0", "0 -1 1 0 -600 800", "-1 0 0 -1 595 842", ".8 .6 -.6 .8 400 0"])
def test_rotated_text_follows_the_upright(matrix):
    page = page_of(f"q {matrix} cm ", *column(72, 700, "Papers: 5 March", "Talks: 2 June"), "Q ", text(72, 50, "Moss"))
    assert lines(page) == ["Moss", "Papers: 5 March", "Talks: 2 June"]


def test_a_form_object_is_read_in_its_place():
    page = page_of("/X Do ", text(72, 650, "Above"), text(72, 550, "Below"), form=text(72, 700, "Between"))
    assert lines(page) == ["Above", "Between", "Below"]


def test_headings_bullets_shadows_and_page_numbers():
    page = page_of(
        *(text(72, 700, "Themes", font="B"), text(72.5, 699.5, "Themes", font="B")),
        *(text(72, 688, "•"), text(90, 688, "Spores"), "74 677 3 3 re f ", text(90, 676, "Peat"), text(290, 40, "1")),
    )
    assert (lines(page), lines(page, Role.HEADING)) == (["Themes", "Spores", "Peat"], ["Themes"])
    assert items(page) == [(1, "Spores"), (1, "Peat")]


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256-R5"])
def test_encryption_without_a_password_is_no_obstacle(algorithm):
    assert lines(page_of(text(72, 700, "Moss"), password="", algorithm=algorithm)) == ["Moss"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(), "no text"),
        (pdf(text(72, 700, "x"), password="p"), "encrypted"),
        (b"%PDF-1.4 and no more", "damaged"),
        (pdf(pages=201), "more than 200 pages"),
        (pdf(" " * 2000), "too large: over 1,000 bytes in a stream"),
    ],
    ids=["scan", "encrypted", "damaged", "long", "bomb"],
)
def test_an_unreadable_pdf_names_the_cause(content, cause, monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_STREAM_BYTES", 1000)
    with pytest.raises(SourceError, match=cause):
        read(content, MediaType.PDF)


def mail_with(attachment, subtype="pdf"):
    mail = EmailMessage()
    mail.set_content("The call is attached.")
    mail.add_attachment(attachment, maintype="application", subtype=subtype, filename="call.pdf")
    return read(mail.as_bytes(), MediaType.MAIL)


@pytest.mark.parametrize("subtype", ["pdf", "octet-stream"])
def test_an_attached_pdf_is_read_after_the_mail(subtype):
    page = mail_with(pdf(text(72, 700, "Papers due: 5 March 2027")), subtype)
    assert (lines(page), list(page.faults)) == (["The call is attached.", "Papers due: 5 March 2027"], [])


def test_an_unreadable_attachment_is_named_and_costs_nothing_else():
    page = mail_with(pdf())
    assert lines(page) == ["The call is attached."]
    assert list(page.faults) == ["the attachment call.pdf was not read: the PDF holds no text: a scan needs OCR first"]
