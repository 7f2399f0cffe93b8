"""axe finds no serious fault on any kind of page. The review page's check is among its own tests."""

import pytest
from support.accessibility import needs_axe, serious_faults
from support.quill_site import Keeper

from ontoextract.domain.folders import SHIPPED

pytestmark = needs_axe
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def address(connected_address):
    return connected_address


def unfold(page):
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")


@pytest.mark.parametrize(
    "path",
    [
        *("", "?q=submission", "about", "event/none", "event/tide-2027", "event/kelp-2027/submission"),
        *("series/quill", "place/porto-pt", "topic/nib-design", "organization/university-of-vellum"),
        *("query?example=events", "query?example=by-country-and-year", "query?query=SELECT"),
        *("ontology/science", "ontology/web"),
    ],
)
def test_a_served_page(page, path):
    page.set_viewport_size(PHONE)  # Only here do tables and diagrams scroll.
    page.goto(path)
    unfold(page)
    assert serious_faults(page) == []


def test_an_event_a_person_a_source_and_its_saved_page_on_a_desktop(page):
    page.goto("event/quill-2027")
    assert serious_faults(page) == []
    for link in ("Bo Wren", "QUILL 2027: Call for Papers", "The saved page"):
        page.goto(page.get_by_role("link", name=link).first.evaluate("link => link.href"))
        assert serious_faults(page) == []


def test_the_exported_list(page, connected_export):
    page.goto((connected_export / "index.html").as_uri())
    unfold(page)
    assert serious_faults(page) == []


def test_the_list_and_a_record_of_another_domain(page, tmp_path):
    keeper = Keeper(tmp_path / ".store")
    keeper("ingest", SHIPPED / "examples" / "cars", "--domain", "cars")
    keeper("export", "--site", tmp_path / "public")
    page.goto((tmp_path / "public" / "index.html").as_uri())
    assert serious_faults(page) == []
    page.goto(page.locator("#records a").first.evaluate("link => link.href") + "index.html")
    unfold(page)
    assert serious_faults(page) == []


def test_the_check_finds_a_planted_fault(page):
    page.goto("about")
    page.locator("main").evaluate("main => main.append(document.createElement('button'))")
    assert [fault.split()[0] for fault in serious_faults(page)] == ["button-name"]
