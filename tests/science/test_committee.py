from collections import defaultdict
from datetime import UTC, datetime

import pytest

from ontoextract.domain.domain import load_domain
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import local_name
from ontoextract.sources.document import Document, MediaType

OPENING = """<title>QUILL 2027</title><h1>QUILL 2027: 5th International Workshop on Pens</h1>
<p>3-4 May 2027, Porto, Portugal</p><h2>Call for papers</h2><p>Submission deadline: 1 March 2027</p>"""
CLOSING = "<h2>Sponsors</h2><p>Golden Nib</p><p>Blue Heron</p>"
MAIL = """CALL FOR PAPERS

QUILL 2027: 5th International Workshop on Pens
3-4 May 2027, Porto, Portugal

Submission deadline: 1 March 2027

"""
PEOPLE = [("Ana Reis", "University of Porto"), ("Tom Okafor", "Grey Goose"), ("Mei Tanaka", "INRIA")]
HEADING = "<h2>Organizers</h2>"


def roles(content, media_type=MediaType.HTML):
    page = read_page(Document("sample", content.encode(), media_type, datetime(2027, 1, 1, tzinfo=UTC)))
    reading = extract_page(page, load_domain())
    assert reading.records
    nodes = defaultdict(dict)
    for finding in reading.facts:
        nodes[finding.subject.value][local_name(finding.property)] = finding.value.value
    return [
        (nodes[node["person"]]["name"], nodes[node.get("affiliation")].get("name"), node.get("roleName"))
        for node in list(nodes.values())
        if "person" in node
    ]


def committee(html):
    return [(name, affiliation) for name, affiliation, _ in roles(OPENING + html + CLOSING)]


def each(template, people=PEOPLE):
    return "".join(template.format(*person) for person in people)


BIOGRAPHY = "<p>She has worked on pens at the University of Leeds for many years, and she has written two books.</p>"
LAYOUTS = {
    "commas": each("<li>{}, {}, Portugal"),
    "brackets": each("<li>{} ({}, USA)"),
    "country in brackets": each("<li>{}, {} (Japan)"),
    "dashes": each("<p>{} – {}</p>"),
    "titles and addresses": each("<p>Prof. Dr. {}, PhD, {}, Lyon, France, pen@quill.example</p>"),
    "posts": each("<p>{}, Associate Professor, {}</p>"),
    "table": "<table><tr><th>Name<th>Affiliation<th>Country" + each("<tr><td>{}<td>{}<td>Chile") + "</table>",
    "roles in a table": "<table>" + each("<tr><td>Chair<td>{}<td>{}") + "</table>",
    "names over affiliations": f"<table><tr>{each('<td>{0}')}<tr>{each('<td>{1}')}</table>",
    "cards in cells": f"<table><tr>{each('<td><a href=x>{}</a><br>{}')}</table>",
    "cards": each("<div><h4>{}</h4><p>{}</p><a href=x>Website</a></div>"),
    "cards with headings": each("<div><h4>{}</h4><h6>{}</h6></div>"),
    "cards with posts": each("<div><h4>{}</h4><p>Research Scientist</p><p>{}</p></div>"),
    "cards with roles": each("<div><div>{}</div><div>General Chair</div><div>{}</div><div>Italy</div></div>"),
    "cards with biographies": each("<div><h3>{}</h3><p>{}</p>" + BIOGRAPHY + "</div>"),
    "roles in headings": each("<div><h3>{} <small>General Chair</small></h3><h4>{}</h4><h5>Italy</h5></div>"),
    "biographies": each("<p><b>{}</b> is a researcher at {}. She likes pens.</p>"),
    "colons": each("<li>{}: {}"),
    "cards in items": "<ul>" + each("<li><h4>{}</h4><p>{}</p></li>") + "</ul>",
    "plain cards": each("<div><div>{}</div><div>{}</div></div>"),
    "paragraphs": each("<p><b>{}</b><br>{}<br>Email: pen@quill.example</p>"),
    "links after names": each("<p>{} <a href=x>Homepage</a><br>{}</p>"),
    "labelled lines": each("<p>Name: {}<br>Email: pen@quill.example<br>Affiliation: {}</p>"),
    "full-width brackets": each("<li>{}（{}）"),
    "short titles": each("<p>A/Prof. {}, {}</p>"),
    "bold names": each("<p><b>{}</b> {}</p>"),
    "definitions": "<dl>" + each("<dt>{}<dd>{}") + "</dl>",
    "one line": "<p>{} ({}), {} ({}) and {} ({}).</p>".format(*sum(PEOPLE, ())),
    "semicolons": f"<p>{each('{}, {}; ')}</p>",
    "labels": each("<p>Co-chair: {} ({})</p>"),
    "groups": each("<h3>Publicity</h3><p>{} ({})</p>"),
}


@pytest.mark.parametrize("html", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(html):
    assert committee(f"{HEADING}<div>{html}</div>") == PEOPLE


@pytest.mark.parametrize(
    "name",
    [
        "Jan van der Berg",
        "Maria da Conceição dos Santos e Silva",
        "J.-P. d'Arcy",
        "Hélène DUPONT",
        "MARTA NOWAK",
        "Seán O'Brien",
        "Wei (Vivian) Zhang",
        "Okafor, T.",
        "Łukasz Żak",
        "Will Page",
        "Dean Head",
        "Li He",
    ],
)
def test_names(name):
    assert committee(f"{HEADING}<p>{name} (University of Porto)</p>") == [(name, "University of Porto")]


@pytest.mark.parametrize(
    ("written", "affiliation"),
    [
        ("University of California, Berkeley, USA", "University of California, Berkeley"),
        ("Microsoft Research, Redmond, WA", "Microsoft Research"),
        ("LIRIS, Université de Lyon, France", "LIRIS, Université de Lyon"),
        ("Institute of Pens (IoP), The Netherlands", "Institute of Pens (IoP)"),
        ("Google Inc. &lt;ana at quill dot example&gt;", "Google Inc."),
        ("Professor at the University of Porto", "University of Porto"),
        ("Brazil", None),
        ("DE", None),
        ("BT, UK", "BT"),
        ("Aachen, DE", None),
        ("Hamburg, D", None),
        ("Stanford, USA", "Stanford"),
        ("ana.reis.at.quill.example", None),
        ("Independent", None),
        ("UC Irvine, USA", "UC Irvine"),
        ("Distinguished University Professor, University of Porto", "University of Porto"),
        ("Indiana University - Purdue University", "Indiana University - Purdue University"),
        ("MIT, PhD Student", "MIT"),
        ("Intel (Registration)", "Intel"),
        ("University of Porto, UK (to be completed)", "University of Porto"),
        ("Imperial College, UK, and University of Brasilia", "Imperial College"),
        ("University of Tokyo, Japan and University of Leeds", "University of Tokyo"),
        ("University of Porto / Kyoto University", "University of Porto"),
        ("University of Porto, Kyoto University", "University of Porto"),
        ("Ink Laboratory (IL), Kyoto University", "Ink Laboratory (IL), Kyoto University"),
        ("Institute of Pens and Inks, Kyoto University", "Institute of Pens and Inks, Kyoto University"),
        ("Virginia Polytechnic Institute and State University", "Virginia Polytechnic Institute and State University"),
        ("Associate Dean for Research, University of Porto", "University of Porto"),
        ("Московский государственный университет, Russia", "Московский государственный университет"),
        ("Εθνικό Μετσόβιο Πολυτεχνείο, Greece", "Εθνικό Μετσόβιο Πολυτεχνείο"),
        ("清华大学，China", "清华大学"),
        ("서울대학교", "서울대학교"),
        ("جامعة القاهرة, Egypt", "جامعة القاهرة"),
        ("Łukasiewicz, Poland", "Łukasiewicz"),
    ],
)
def test_affiliations(written, affiliation):
    assert committee(f"{HEADING}<p>Ana Reis, {written}</p>") == [("Ana Reis", affiliation)]


@pytest.mark.parametrize(
    ("caption", "title", "sentence"),
    [
        (
            "Comissão Organizadora",
            "Profa. Dra.",
            "O evento é uma das atividades da escola, e não tem custo para os alunos.",
        ),
        ("Comité Científico", "Dra.", "El evento es una de las actividades del año, y los alumnos no pagan por ello."),
        (
            "Comité de programme",
            "Mme",
            "La journée est une des activités pour les étudiants, et elle est dans la ville.",
        ),
        ("Programmkomitee", "Prof. Dr.-Ing.", "Die Tagung ist eine der Aktivitäten, und sie ist für die Schule da."),
    ],
)
def test_languages(caption, title, sentence):
    html = f"<p>{sentence}</p><h2>{caption}</h2><p>{title} Ana Reis (INRIA)</p>"
    assert roles(OPENING + html) == [("Ana Reis", "INRIA", caption)]


def test_roles_are_as_written_and_each_person_is_stated_once():
    html = """<h2>Committees</h2><h3>General Chair:</h3><p>Ana Reis, INRIA</p><p>Web Chair: Mei Tanaka</p>
    <h3>Program Committee (tentative)</h3><ul><li>Ana Reis, INRIA<li>Tom Okafor (co-chair), MIT<li>Eva Lund, KTH</ul>"""
    assert roles(OPENING + html) == [
        ("Ana Reis", "INRIA", "General Chair"),
        ("Mei Tanaka", None, "Web Chair"),
        ("Tom Okafor", "MIT", "co-chair"),
        ("Eva Lund", "KTH", "Program Committee"),
    ]


@pytest.mark.parametrize(
    "html",
    [
        HEADING + "<p>Ana Reis, Tom Okafor, Mei Tanaka</p>",
        HEADING + "<p>Ana Reis<br>Tom Okafor<br>Mei Tanaka</p>",
        HEADING + "<table><tr><td>Ana Reis<td>Tom Okafor<tr><td>Mei Tanaka<td></table>",
        HEADING + each("<h4>{}</h4>"),
        "<p>Program Chairs: Ana Reis, Tom Okafor</p><p>Web Chair: Mei Tanaka</p>",
        HEADING + "<p>Ana Reis | Tom Okafor | Mei Tanaka</p>",
        HEADING + "<p>To UNSUBSCRIBE:</p>".join([each("<p>{}</p>"), "<p>http://quill.example/leave</p>"]),
        HEADING + "<p>Ana Reis<sup>1</sup> • Tom Okafor<sup>2</sup> • Mei Tanaka<sup>1</sup></p>",
        HEADING + "<p>Ana Reis (chair), Tom Okafor and Mei Tanaka</p>",
        "<p>For questions, contact the program chairs Ana Reis, Tom Okafor and Mei Tanaka at pen@quill.example.</p>",
        "<p>The workshop is organized by Ana Reis, Tom Okafor and Mei Tanaka. It is free.</p>",
        "<p>It is organized by Ana Reis (a@quill.example), Tom Okafor (t[at]quill.example) and Mei Tanaka.</p>",
        "<p>Ana Reis, Tom Okafor and Mei Tanaka<br>QUILL 2027 Program Chairs</p>",
        "<p>If you have questions, please write to the chairs:</p><ul>" + each("<li>{}") + "</ul>",
    ],
)
def test_names_alone(html):
    assert committee(html) == [(name, None) for name, _ in PEOPLE]


def test_cards_of_any_heading_level_under_a_caption_that_starts_like_a_name():
    html = (
        "<h2>QUILL Young Scientist Committee</h2><h5>Ana Reis</h5><p>INRIA</p><h2>Eva Lund</h2><p>Lund University</p>"
    )
    assert committee(html) == [("Ana Reis", "INRIA"), ("Eva Lund", "Lund University")]


def test_a_country_code_after_the_name_is_no_employer():
    assert committee(f"{HEADING}<p>Ana Reis (PT), University of Porto</p>") == PEOPLE[:1]


@pytest.mark.parametrize(
    ("caption", "affiliation"),
    [
        ("Local Organizers from the University of Porto", "University of Porto"),
        ("Organizers: staff and students, all at Kyoto University", "Kyoto University"),
        ("Chairs of the International Workshop", None),
    ],
)
def test_a_caption_may_give_the_affiliation_of_all(caption, affiliation):
    found = committee(f"<h2>{caption}</h2>" + each("<p>{}</p>"))
    assert found == [(name, affiliation) for name, _ in PEOPLE]


def test_a_card_gives_the_university_before_the_department():
    html = "<h2>Guest Editor</h2><p>Ana Reis<br>Department of Pens<br>University of Porto<br>4200 Porto, Portugal</p>"
    assert committee(html) == PEOPLE[:1]


@pytest.mark.parametrize(
    "text",
    [
        "Ana Reis (University of\nPorto, Portugal), Tom\nOkafor (Grey Goose), Mei Tanaka\n(INRIA, France)",
        "Ana Reis (University of Porto)      Tom Okafor (Grey Goose)\nMei Tanaka (INRIA)",
        "Ana Reis      University of Porto\nTom Okafor    Grey Goose\nMei Tanaka    INRIA",
    ],
)
def test_typed_text(text):
    found = roles(f"{MAIL}PROGRAM COMMITTEE\n\n{text}\n\nINVITED SPEAKERS\n\nEva Lund (KTH)\n", MediaType.TEXT)
    assert [(name, affiliation) for name, affiliation, _ in found] == PEOPLE


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Keynote Speakers</h2>" + each("<p>{}, {}</p>"),
        HEADING + "<p>To be announced</p><h3>Invited speakers</h3>" + each("<p>{}, {}</p>"),
        HEADING + "<ul><li>University of Porto, Portugal<li>George Mason University<li>Royal Pen Society</ul>",
        "<h2>Programme</h2><p>9:00 Inks</p><p>Chair: Ana Reis (INRIA)</p><p>Tom Okafor and Mei Tanaka: On ink</p>",
        "<p>Session chair: Ana Reis, University of Porto</p>",
        "<p>The program committee will read each paper.</p><h2>Accepted papers</h2>" + each("<p>{} ({})</p>"),
        "<nav><a href=a>Committee</a><br><a href=b>Douro Valley</a></nav>",
    ],
)
def test_others_are_no_members(html):
    assert committee(html) == []
