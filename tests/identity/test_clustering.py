"""Which pages' records are one event."""

from dataclasses import replace

import pytest
from pyoxigraph import NamedNode
from support.readings import SCI, claims, document, event, place, science

from ontoextract.claims.page_location import locate_page
from ontoextract.identity.match_profiles import MatchProfile, profile_values
from ontoextract.identity.resolution import resolve_entities
from ontoextract.page.model import Link, Page

QUILL = {"acronym": "QUILL", "year": 2027}
NAME, OTHER_NAME = {"name": "Conference on Quill Systems"}, {"name": "Quantum Illumination"}
JUNE, MAY = {"startDate": "2027-06-14"}, {"startDate": "2027-05-03"}
PORTO, OSLO = {"location": place(city="Porto")}, {"location": place(city="Oslo")}
HOME = {"url": NamedNode("https://www.quill.example/2027/index.html")}
WORKSHOP = {"type": [SCI.ScientificEvent, SCI.Workshop]}


def page(name, values, *links, is_primary=True, language="en"):
    """The name is a file's, or an address."""
    url = name if name.startswith("http") else None
    where = locate_page(
        document(name.replace("://", "-")), Page("", (), tuple(Link(0, 0, link) for link in links), url=url)
    )
    domain, found = science(), claims(event(**values))
    (record,) = found.records
    values = profile_values(found.facts, record, where, domain)
    return MatchProfile(name, domain.identity.rule_for(found.facts, record), values, language, is_primary, where)


def detail(name, values, *links):
    return page(name, values, *links, is_primary=False)


def grouped(*pages):
    return sorted([profile.name for profile in group] for group in resolve_entities(pages).clusters)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (QUILL | NAME, QUILL | {"name": "9th Intl. Conference on Quill System"}),
        (QUILL | NAME | JUNE | PORTO, QUILL | NAME | MAY | PORTO),
        (QUILL | NAME | JUNE | PORTO, QUILL | NAME | MAY | OSLO),
        (QUILL | NAME | JUNE, QUILL | JUNE | {"acronym": "Quill"}),
        (QUILL | NAME | PORTO, QUILL | PORTO),
        (NAME | JUNE, QUILL | NAME | JUNE),
        (QUILL | HOME, {"url": NamedNode("http://quill.example/2027/#top")}),
    ],
)
def test_one_edition(one, other):
    assert grouped(page("a", one), page("b", other)) == [["a", "b"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (QUILL, QUILL),
        (QUILL | JUNE | PORTO, QUILL | PORTO | {"startDate": "2028-06-14"}),
        (QUILL | NAME | JUNE | PORTO, QUILL | OTHER_NAME | JUNE | PORTO),
        (QUILL | NAME | JUNE | PORTO | {"editionNumber": 8}, QUILL | NAME | MAY | OSLO | {"editionNumber": 9}),
        (QUILL | NAME | JUNE | PORTO | HOME, QUILL | NAME | MAY | OSLO | {"url": NamedNode("https://oslo.example/")}),
        (QUILL | NAME | HOME, QUILL | NAME | HOME | {"year": 2028}),
        (QUILL | NAME | JUNE | PORTO | HOME, QUILL | JUNE | PORTO | HOME | WORKSHOP | {"name": "Workshop on Nibs"}),
        (QUILL | NAME | JUNE | PORTO, JUNE | PORTO | WORKSHOP | {"name": "Workshop on Quill Systems"}),
    ],
)
def test_two_events(one, other):
    assert grouped(page("a", one), page("b", other)) == [["a"], ["b"]]


def test_a_name_in_another_language_is_no_contradiction():
    other = page("b", QUILL | JUNE | {"name": "Encontro de Penas"}, language="pt")
    assert grouped(page("a", QUILL | NAME | JUNE), other) == [["a", "b"]]


def test_a_notice_with_only_acronym_and_year_joins_the_one_event_that_has_them():
    event, notice = page("a", QUILL | NAME | JUNE), page("notice", QUILL)
    assert grouped(event, notice, detail("pc", QUILL)) == [["a", "notice", "pc"]]
    namesake = page("b", QUILL | OTHER_NAME)
    assert grouped(event, namesake, notice, detail("pc", QUILL)) == [["a"], ["b"], ["notice"]]


def test_a_preview_address_does_not_join_two_saved_sites():
    def saved(name, values, address, is_primary):
        links = (Link(0, 0, "http://localhost:4000/"), Link(0, 0, "http://localhost:4000/pc.html"))
        where = locate_page(document(name), Page("", (), links, url=f"http://localhost:4000/{address}"))
        return replace(page(name, values, is_primary=is_primary), location=where)

    fronts = saved("a/index.html", NAME, "", True), saved("b/index.html", OTHER_NAME, "", True)
    details = (saved(f"{folder}/pc.html", {}, "pc.html", False) for folder in "abc")
    assert grouped(*fronts, *details) == [["a/index.html", "a/pc.html"], ["b/index.html", "b/pc.html"]]


def test_a_mail_finds_the_page_that_it_names_as_home():
    assert len(grouped(page("https://quill.example/2027/", NAME), page("mail", QUILL | HOME))) == 1


def test_a_page_that_says_little_does_not_bridge_two_events():
    pages = page("a", QUILL | NAME | JUNE), page("b", QUILL | OTHER_NAME | JUNE), page("vague", QUILL | JUNE)
    assert len(grouped(*pages)) == 2


@pytest.mark.parametrize("link", ["index.html", "./", "/", "/2027/index.html#top"])
def test_links_make_a_site(link):
    assert grouped(page("index.html", QUILL), detail("pc.html", {}, link)) == [["index.html", "pc.html"]]


def test_a_folder_is_not_a_site():
    assert grouped(page("index.html", QUILL), detail("pc.html", {}), page("b.html", {})) == [["b.html"], ["index.html"]]


def test_two_sites_on_one_host_stay_apart():
    ann, bo = "https://uni.example/~ann/", "https://uni.example/~bo/"
    pages = [
        page(ann, NAME, f"{ann}pc.html", bo, f"{bo}pc.html"),
        page(bo, OTHER_NAME, ann),
        detail(f"{ann}pc.html", {}, ann),
        detail(f"{bo}pc.html", {}, bo),
    ]
    assert grouped(*pages) == [[ann, f"{ann}pc.html"], [bo, f"{bo}pc.html"]]


def test_a_workshop_within_its_hosts_site_keeps_its_own_details():
    pages = [
        page("index.html", QUILL | NAME | JUNE, "nib/", "venue.html"),
        detail("venue.html", {}, "index.html"),
        page("nib/index.html", WORKSHOP | JUNE | {"name": "Workshop on Nibs"}, "../", "pc.html", "../venue.html"),
        detail("nib/pc.html", {}, "index.html", "../index.html"),
    ]
    assert grouped(*pages) == [["index.html", "venue.html"], ["nib/index.html", "nib/pc.html"]]


def test_a_detail_that_fits_two_events_alike_joins_neither():
    pages = page("a.html", NAME), page("b.html", OTHER_NAME), detail("pc.html", {}, "a.html", "b.html")
    assert grouped(*pages) == [["a.html"], ["b.html"]]


def test_linked_details_stand_for_a_missing_front_page():
    assert grouped(detail("dates.html", QUILL, "pc.html"), detail("pc.html", {})) == [["dates.html", "pc.html"]]


def test_last_years_details_make_no_second_event_beside_a_front_page():
    old = QUILL | {"year": 2026}
    pages = page("index.html", QUILL), detail("dates.html", old, "pc.html", "./"), detail("pc.html", old, "./")
    assert grouped(*pages) == [["dates.html", "index.html", "pc.html"]]
