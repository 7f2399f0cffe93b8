"""The researchers domain, on pages written for these tests."""

import json
from dataclasses import replace

import pytest
from support.extracting import document, extracted, record
from support.quill_site import Keeper, committee, front, save
from support.running import ontoextract

from ontoextract.domain.domain import load_domain
from ontoextract.services.reading import process_document

ORCID = "0000-0002-1825-0097"
LECTURER = "<p>I am a Senior Lecturer in the School of Ink at the University of Vellum. My research is on nibs."


def home(body=LECTURER, name="Ada Reed"):
    return f"<title>{name}</title><h1>{name}</h1>{body}"


def facts(page):
    found = record(page, "researchers")
    return {key: found[key] for key in ("name", "position", "affiliation", "orcid", "homePage") if key in found}


def service(body):
    entries = record(home(LECTURER + body), "researchers").get("service", [])
    return {(entry["role"], entry["event"], entry.get("year")) for entry in entries}


def test_the_domain_checks_clean():
    done = ontoextract("domain", "check", "researchers")
    assert done.returncode == 0
    assert "warning:" not in done.stdout + done.stderr


def test_a_home_page_gives_one_record_without_mail_or_phone():
    page = home(
        f"""{LECTURER}<p>Mail: ada@vellum.example<p>Phone: +44 20 7946 0000
        <p><a href="https://orcid.org/{ORCID}">ORCID</a>
        <p>Home page: <a href="https://vellum.example/~ada/">vellum.example/~ada</a>"""
    )
    assert facts(page) == {
        "name": "Ada Reed",
        "position": "Senior Lecturer",
        "affiliation": "University of Vellum",
        "orcid": ORCID,
        "homePage": "https://vellum.example/~ada/",
    }
    assert not any(private in json.dumps(extracted(page, "researchers")) for private in ("ada@", "7946"))


@pytest.mark.parametrize(
    ("body", "position", "affiliation"),
    [
        (
            "<p>Associate Professor<br>Department of Ink<br>Vellum University",
            "Associate Professor",
            "Vellum University",
        ),
        ("<p>Professor<br>Ink Department, Vellum A&amp;M University", "Professor", "Vellum A&M University"),
        (
            "<p>I was a postdoc at Parchment University. I am now a research scientist at Inkworks.",
            "research scientist",
            "Inkworks",
        ),
        (
            "<p>I am a PhD student at Vellum University, advised by Professor Bo Wren of Parchment University.",
            "PhD student",
            "Vellum University",
        ),
        (
            "<p>Sou professora adjunta da Universidade Federal do Pará, e a minha pesquisa é sobre as tintas.",
            "professora adjunta",
            "Universidade Federal do Pará",
        ),
    ],
)
def test_the_present_post(body, position, affiliation):
    assert facts(home(body)) == {"name": "Ada Reed", "position": position, "affiliation": affiliation}


def test_a_coauthors_orcid_is_not_taken():
    assert "orcid" not in facts(home(f'{LECTURER}<p>With <a href="https://orcid.org/{ORCID}">Peter Wren</a>.'))


@pytest.mark.parametrize(
    ("body", "entries"),
    [
        (
            "<h2>Service</h2><ul><li>General chair: INK 2027<li>PC member: NIB'25, PENS 2026</ul>",
            {("General chair", "INK", 2027), ("PC member", "NIB", 2025), ("PC member", "PENS", 2026)},
        ),
        (
            "<h2>Program committees</h2><ul><li>INK 2027 (co-chair), NIB 2026</ul>",
            {("co-chair", "INK", 2027), ("Program committees", "NIB", 2026)},
        ),
        (
            "<h2>Activities</h2><ul><li>2026: Organiser, Workshop on Feather Care</ul>",
            {("Organiser", "Workshop on Feather Care", 2026)},
        ),
        (
            "<p>I am area chair of INK 2027 and a reviewer for NIB 2026.",
            {("area chair", "INK", 2027), ("reviewer", "NIB", 2026)},
        ),
        ("<h2>Publications</h2><ul><li>Why ink dries. INK 2027</ul><p>Our paper was accepted at NIB 2026.", set()),
    ],
)
def test_service(body, entries):
    assert service(body) == entries


@pytest.mark.parametrize(
    "page",
    [
        front(),
        committee(),
        home("<p>We are a research group at the University of Vellum, led by Professor Ada Reed.", "Ada Reed Lab"),
        home("<h3>Ada Reed</h3><p>Professor<h3>Peter Wren</h3><p>Lecturer, Vellum University", "Staff directory"),
        "<title>Keynote - INK 2027</title><h1>Ada Reed</h1><p>She is a professor at Vellum University.",
        home("<p>I am a baker in Porto, and I have a shop by the river."),
    ],
    ids=["event", "committee", "laboratory", "directory", "speaker", "baker"],
)
def test_other_pages_give_no_record(page):
    assert extracted(page, "researchers")["records"] == []


def test_a_hint_finds_a_name_that_does_not_look_like_one():
    page, domain = document(home(name="sky park")), load_domain("researchers")
    hints = [(), (("name", "Bo Wren"),), (("name", "Sky Park"),)]
    kinds = [process_document(replace(page, hints=hint), domain)[2].kind_name for hint in hints]
    assert kinds == ["junk", "junk", "content"]


def test_pages_are_one_researcher_by_orcid_or_site_and_never_by_name(tmp_path):
    pages = {
        "a/index": home(f'{LECTURER}<p>ORCID: {ORCID}<p><a href="service.html">Service</a> <a href="bo.html">Bo</a>'),
        "a/service": "<title>Service</title><h1>Service</h1><ul><li>PC member: NIB 2026</ul>",
        "a/bo": home(f'{LECTURER}<p><a href="index.html">A colleague</a>', "Peter Wren"),
        "b/index": home(f"{LECTURER}<p>ORCID: {ORCID}", "Ada M. Reed"),
        "c/index": home(),
    }
    for name, page in pages.items():
        save(tmp_path / "pages" / f"{name}.html", page)
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", tmp_path / "pages", "--domain", "researchers")
    found = [(row["name"].split()[-1], "orcid" in row, len(row.get("service", []))) for row in keeper.lines("export")]
    assert sorted(found) == [("Reed", False, 0), ("Reed", True, 1), ("Wren", False, 0)]
