"""The pages of people, organisations, series, places, topics and sources, as served and as exported."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from parsel import Selector
from playwright.sync_api import expect


@pytest.fixture(scope="module", params=["served", "exported"])
def address(request, connected_address, connected_export):
    if request.param == "served":
        yield connected_address
        return
    handler = partial(SimpleHTTPRequestHandler, directory=connected_export)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def follow(page, name, heading=None):
    page.get_by_role("link", name=name, exact=True).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(heading or name)


def table(page, number=0):
    rows = page.locator("tbody").nth(number).locator("tr").all()
    return [[" ".join(text.split()) for text in row.locator("th, td").all_inner_texts()] for row in rows]


def test_a_person_has_their_events_with_year_and_role_and_their_rdf(page):
    page.goto("event/quill-2027")
    follow(page, "Ada Reed")
    assert table(page) == [
        ["QUILL 2027", "2027", "Program Committee", "University of Vellum"],
        ["QUILL 2026", "2026", "Program Committee", "University of Vellum"],
    ]
    expect(page.locator("main")).not_to_contain_text("wasDerivedFrom")
    turtle = page.get_by_role("link", name="Turtle").evaluate("link => link.href")
    assert '"Ada Reed"' in page.request.get(turtle).text()


def test_a_namesake_is_listed_apart(page):
    page.goto("event/quill-2027")
    follow(page, "Bo Wren")
    assert table(page) == [["QUILL 2027", "2027", "Program Committee", "Parchment Institute"]]
    assert table(page, 1) == [["QUILL 2026", "2026", "Bo Wren", "Program Committee", "Feather College"]]


def test_an_organisation_has_its_people(page):
    page.goto("event/quill-2027")
    follow(page, "University of Vellum")
    expect(page.get_by_role("heading", level=2)).to_have_text("1 person on committees")
    assert [row[:3] for row in table(page)] == [["QUILL 2027", "2027", "Ada Reed"], ["QUILL 2026", "2026", "Ada Reed"]]


def test_a_place_and_a_topic_have_their_events(page):
    page.goto("event/quill-2026")
    follow(page, "Oslo, Norway", "Oslo")
    assert [row[1] for row in table(page)] == ["14–17 Jun 2026"]
    follow(page, "QUILL 2026")
    follow(page, "Nib design")
    assert [row[1:3] for row in table(page)] == [
        ["14–17 Jun 2027", "Porto, Portugal"],
        ["14–17 Jun 2026", "Oslo, Norway"],
    ]


def test_a_topic_leads_to_the_events_of_its_area_and_a_town_to_those_of_its_country(page):
    page.goto("topic/uncertainty-in-knowledge-graphs")
    page.get_by_role("link", name="All events in").first.click()
    titles = page.locator("#events li:visible h3 a")
    expect(titles.filter(has_text="KELP")).to_have_count(1)
    expect(titles.filter(has_text="QUILL")).to_have_count(0)
    page.goto("place/oslo-no")
    page.get_by_role("link", name="Norway").click()
    expect(titles).to_have_count(3)
    assert set(titles.all_inner_texts()) == {"KELP 2027", "TIDE 2027", "QUILL 2026"}


def test_a_workshop_and_its_host_lead_to_each_other(page):
    page.goto("event/kelp-2027")
    follow(page, "TIDE 2027")
    expect(page.get_by_role("heading", name="Held at this event")).to_be_visible()
    follow(page, "KELP 2027")


def test_a_series_has_its_editions_as_a_table_and_a_picture(page):
    page.goto("event/quill-2026")
    follow(page, "the whole series", "QUILL")
    assert [[cell.removesuffix(" unconfirmed") for cell in row] for row in table(page)] == [
        ["QUILL 2027", "14–17 Jun 2027", "Porto, Portugal", "5 Dec 2026", "20 Mar 2027"],
        ["QUILL 2026", "14–17 Jun 2026", "Oslo, Norway", "5 Dec 2025", "20 Mar 2026"],
    ]
    expect(page.locator("figure text")).to_have_text(["Dec", "", "Feb", "", "Apr", "", "Jun"])
    for edition in page.locator("figure").get_by_role("img").all():
        marks = [edition.locator(mark) for mark in (".submission", ".notification", ".held")]
        percentages = [mark.get_attribute("cx") or mark.get_attribute("x1") for mark in marks]
        assert percentages == ["2.1%", "51.8%", "92.1%"]  # Early in the first of seven months, and so on.
    expect(page.locator("figure").get_by_role("img")).to_have_count(2)


def test_a_source_has_a_title_an_address_and_a_date(page):
    page.goto("event/quill-2027")
    expect(page.locator(".sources li").filter(has_text="Call for Papers")).to_have_text(
        re.compile(r"QUILL 2027: Call for Papers\s+https://quill.example/2027/ · \d{4}-\d\d-\d\d")
    )
    expect(page.locator(".sources")).to_contain_text("Values entered by hand")
    follow(page, "QUILL 2027: Call for Papers")


def test_our_terms_lead_to_their_entries_on_this_site(page):
    page.goto("event/kelp-2027/submission")
    page.get_by_role("link", name="sci:Deadline").click()
    expect(page.locator(":target h3")).to_have_text("sci:Deadline")
    page.goto("event/quill-2027")
    follow(page, "QUILL 2027: Call for Papers")
    page.get_by_role("link", name="web:Page").click()
    expect(page.locator(":target")).to_contain_text("web:Page a owl:Class")


@pytest.mark.parametrize("path", ["series/quill", "topic/nib-design", "organization/university-of-vellum"])
def test_a_table_fits_a_phone(page, path):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(path)
    assert page.locator("html").evaluate("html => html.scrollWidth") == 340
    assert page.locator(".scroll").evaluate("table => table.scrollWidth <= table.clientWidth")


@pytest.mark.slow
def test_no_link_leads_to_localhost_or_to_our_terms_elsewhere(connected_export):
    assert "http://localhost:4000/" in (connected_export / "event/quill-2026/index.html").read_text()
    for file in connected_export.rglob("*.html"):
        links = Selector(file.read_text()).css("a::attr(href)")
        assert links.re(r"^https?://(?:localhost|w3id.org/ontoextract).*") == [], file
