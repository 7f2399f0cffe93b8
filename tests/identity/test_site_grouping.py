"""How a site's pages are divided among its events, given what was read on each."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode
from support.readings import SCI, deadline, document, event, extended_science, member, place, reading, science

from ontoextract.claims.claims import make_claims
from ontoextract.identity.resolution import resolve_entities
from ontoextract.page.model import Link, Page
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.members import open_members
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.writer import open_writer

SITE = "https://fern.example/"
NAME = "Conference on Forest Edge Radio Networks"
WORKSHOP = {"type": [SCI.ScientificEvent, SCI.Workshop]}
BANNER = {"acronym": "FERN", "year": 2027}
MOSS = WORKSHOP | {"name": "Workshop on Mesh Operating Systems"}


def fern(year=2027, city="Tartu"):
    where = place(city=city, countryCode="EE")
    return {"acronym": "FERN", "name": NAME, "year": year, "startDate": f"{year}-09-14", "location": where}


def due(day):
    return {"deadline": [deadline("Submission", day)]}


def page(path, *records, kind=WEB.Content, links=()):
    return path, [event(**values) for values in records], kind, links


def store(folder, pages, domain=None):
    domain = domain or science()
    with open_writer(folder) as writer:
        writer.remember_domain(domain)
        for path, records, kind, links in pages:
            source = replace(document(SITE + path, path.encode()), path=None, url=SITE + path)
            text = Page("a page", (), tuple(Link(0, 0, SITE + link) for link in links), url=source.url)
            writer.store_page(source, make_claims(source, text, reading(*records, kind=kind), domain), domain)
    with open_snapshot(folder) as snapshot:
        return {found.pop("id").rpartition("/")[2]: found for found in MergedRecords(snapshot, domain)}


@pytest.fixture
def site(tmp_path):
    return lambda *pages: store(tmp_path / "store", pages)


@pytest.mark.parametrize(
    "heading",
    ["Industry Track", "Code of Conduct", "Doctoral Symposium", "Tutorial: Radios on Trees", "Trilha de Ferramentas"],
)
def test_a_heading_is_no_name(site, heading):
    other = WORKSHOP | BANNER | {"name": heading} | due("2027-05-01")
    (found,) = site(page("", BANNER), page("x.html", other)).values()
    assert (found["type"], found.get("name"), found["homePage"]) == ("Conference", None, SITE)


def test_the_words_of_a_heading_may_be_a_workshops_subject(site):
    guest = WORKSHOP | {"acronym": "WOT", "name": "Workshop on Tutorials and Demos for Students"} | due("2027-05-01")
    assert site(page("", fern()), page("wot.html", guest))["wot-2027"]["partOf"] == "FERN"


@pytest.mark.parametrize("path", ["workshops/7.html", "workshop-mesh.html", "ws2/", "mesh.html"])
def test_a_workshop_does_not_take_the_acronym_in_its_hosts_banner(site, path):
    events = site(page(path, BANNER | MOSS | due("2027-05-21")), page("", fern() | due("2027-04-09")))
    guest = events.pop("workshop-on-mesh-operating-systems-2027")
    assert (guest.get("acronym"), guest["partOf"], guest["homePage"]) == (None, "FERN", SITE + path)
    assert {path: found["submissionDeadline"] for path, found in events.items()} == {"fern-2027": "2027-04-09"}


def test_a_workshop_does_not_take_the_deadlines_in_its_hosts_sidebar(site):
    events = site(page("", fern() | due("2027-04-09")), page("moss/", MOSS | {"acronym": "MOSS"} | due("2027-04-09")))
    assert "deadlines" not in events["moss-2027"]


@pytest.mark.parametrize(("front", "other"), [("moss/", "moss/pc.html"), ("moss.html", "moss-people.html")])
def test_a_workshops_further_pages_are_its_own(site, front, other):
    people = BANNER | {"committeeRole": [member("Ada Reed")]}
    pages = page("", fern()), page(front, MOSS | {"acronym": "MOSS"}), page(other, people, kind=WEB.Auxiliary)
    events = site(*pages)
    assert {path: "committee" in found for path, found in events.items()} == {"fern-2027": False, "moss-2027": True}
    assert events["moss-2027"]["acronym"] == "MOSS"


@pytest.mark.parametrize("path", ["program.html", "workshops/", "call-for-workshops.html"])
def test_an_overview_is_not_the_first_workshop_in_it(site, path):
    (found,) = site(page("", BANNER), page(path, BANNER | MOSS | {"startDate": "2027-09-13"})).values()
    assert not {"name", "startDate"} & found.keys()


def test_an_overview_neither_joins_a_workshop_nor_gives_its_deadline_to_the_host(site):
    call = MOSS | due("2027-05-21") | {"committeeRole": [member("Ada Reed")]}
    events = site(page("", fern()), page("7.html", call | {"acronym": "MOSS"}), page("workshops.html", BANNER | call))
    assert {path: len(found.get("deadlines", ())) for path, found in events.items()} == {"fern-2027": 0, "moss-2027": 1}


def test_an_unrelated_event_on_the_same_host_is_no_guest(site):
    other = {"acronym": "NIB", "name": "Conference on Nibs", "year": 2027, "startDate": "2027-02-01"}
    events = site(page("", fern()), page("~bo/nib/", other | {"location": place(city="Oslo")}))
    assert {path: found.get("partOf") for path, found in events.items()} == {"fern-2027": None, "nib-2027": None}


@pytest.mark.parametrize("folder", ["2026/", "fern26/", "past/FERN-2026/", "first/"])
def test_a_stale_page_yields_to_its_folders_edition(site, folder):
    stale = fern(2025, "Porto") | due("2025-03-28")
    events = site(page("", fern()), page(folder, fern(2026, "Oulu")), page(f"{folder}cfp.html", stale))
    assert {path: (found["city"], found.get("submissionDeadline")) for path, found in events.items()} == {
        "fern-2027": ("Tartu", None),
        "fern-2026": ("Oulu", None),
    }


def test_a_front_page_yields_to_its_folders_year_if_the_other_pages_bear_it_out(site):
    (found,) = site(page("2026/", fern() | due("2027-04-09")), page("2026/cfp.html", fern(2026, "Oulu"))).values()
    assert (found["year"], found["startDate"], found.get("submissionDeadline")) == (2026, "2026-09-14", None)


def test_a_folder_that_is_named_for_another_year_proves_nothing(site):
    assert list(site(page("2019/", fern()), page("2019/cfp.html", BANNER))) == ["fern-2027"]


def test_a_misread_year_costs_a_page_nothing_else(site):
    (found,) = site(page("", fern()), page("cfp.html", BANNER | {"year": 2026} | due("2027-04-09"))).values()
    assert (found["year"], found["submissionDeadline"]) == (2027, "2027-04-09")


def test_editions_in_one_folder_are_told_by_their_files_names(site):
    pages = page("", fern()), page("2026.html", fern(2026)), page("cfp2026.html", {"year": 2026} | due("2026-04-03"))
    assert {path: found.get("submissionDeadline") for path, found in site(*pages).items()} == {
        "fern-2027": None,
        "fern-2026": "2026-04-03",
    }


def test_the_home_page_of_a_series_is_no_edition(site):
    series = {"acronym": "FERN", "name": NAME}
    events = site(page("", series), page("about.html", series), page("2026/", fern(2026)), page("2027/", BANNER))
    assert {path: found["name"] for path, found in events.items()} == {"fern-2026": NAME, "fern-2027": NAME}


def test_a_page_about_a_series_without_a_front_page_is_no_edition(site):
    events = site(
        page("about.html", {"acronym": "FERN", "name": NAME}), page("2026/", fern(2026)), page("2027/", fern())
    )
    assert list(events) == ["fern-2026", "fern-2027"]


def test_a_host_takes_the_acronym_by_which_its_guests_name_it(site):
    guests = (
        page("moss/", MOSS | {"acronym": "MOSS", "hostAcronym": "FERN"}),
        page("ws1/", WORKSHOP | {"name": "Bark Kits"}),
    )
    events = site(page("", fern() | {"acronym": None}), *guests)
    assert {path: found.get("partOf") for path, found in events.items()} == {
        "fern-2027": None,
        "moss-2027": "FERN",
        "bark-kits-2027": "FERN",
    }


def test_a_sites_lists_add_no_twins(site):
    editions = [{"name": "FERN Conference", "year": year, "startDate": f"{year}-09-14"} for year in (2027, 2026, 2025)]
    events = site(
        page("", fern()),
        page("2026/", fern(2026)),
        page("moss/", MOSS | {"acronym": "MOSS"}),
        page("past.html", *editions, kind=WEB.List),
        page("workshops.html", MOSS, WORKSHOP | BANNER | {"name": "Workshop on Bark"}, kind=WEB.List),
    )
    assert sorted((found["year"], found.get("acronym", ""), found.get("partOf", "")) for found in events.values()) == [
        (2025, "FERN", ""),
        (2026, "FERN", ""),
        (2027, "", "FERN"),
        (2027, "FERN", ""),
        (2027, "MOSS", "FERN"),
    ]


def test_a_front_page_that_is_no_index_heads_the_pages_that_it_is_linked_with(site):
    pages = page("x/cfp", BANNER | due("2027-04-09"), links=["x/home"]), page("x/home", fern(), links=["x/moss"])
    events = site(*pages, page("x/moss", MOSS | {"acronym": "MOSS"}))
    assert (events["fern-2027"]["homePage"], events["moss-2027"]["partOf"]) == (f"{SITE}x/home", "FERN")


def test_a_call_on_someone_elses_site_keeps_the_home_page_that_it_gives(site):
    home = "https://elsewhere.example/"
    events = site(page("calls/7/", fern() | {"url": NamedNode(home)}), page("calls/8.html", {"acronym": "NIB"}))
    assert [found.get("homePage") for found in events.values()] == [home, None]


def test_a_host_of_many_unrelated_calls_is_grouped_once(site, monkeypatch):
    sizes = []

    def counting(profiles, constraints, **options):
        sizes.append(len(profiles))
        return resolve_entities(profiles, constraints, **options)

    monkeypatch.setattr("ontoextract.store.entities.grouping.resolve_entities", counting)
    names = [f"{first}{second}x" for first in "klmn" for second in "pqrst"]
    calls = (page(f"call?id={name}", {"acronym": name, "name": f"Conference on {name}"}, links=[""]) for name in names)
    events = site(page("", fern()), *calls)
    assert (len(events), sizes) == (21, [21])
    assert not any("partOf" in found for found in events.values())


def test_a_user_can_reweigh_a_signal(tmp_path):
    shapes = 'shape:anotherEvent ex:reweighs [ ex:signal "own-name" ; ex:weight -20 ] .'
    domain = extended_science(tmp_path / "domain", shapes=shapes)
    pages = page("", fern()), page("moss/", MOSS | {"acronym": "MOSS"})
    assert list(store(tmp_path / "store", pages, domain)) == ["fern-2027"]


PATHS = ["", "cfp.html", "home.html", "2026/", "2026/cfp.html", "moss/", "moss/pc.html", "workshops.html", "x/y.html"]
RECORDS = [fern(), fern(2026), BANNER, BANNER | MOSS, MOSS | {"acronym": "MOSS", "year": 2027}, due("2027-04-09")]
SITES = st.lists(
    st.builds(
        lambda path, values, kind, links: page(path, values, kind=kind, links=links),
        st.sampled_from(PATHS),
        st.sampled_from(RECORDS),
        st.sampled_from([WEB.Content, WEB.Content, WEB.Auxiliary, WEB.List]),
        st.lists(st.sampled_from(PATHS), max_size=2),
    ),
    min_size=3,
    max_size=7,
    unique_by=lambda found: found[0],
)


@settings(max_examples=25, deadline=None, derandomize=True, phases=[Phase.generate])
@given(SITES, st.data())
def test_page_by_page_in_any_order_gives_what_grouping_all_at_once_does(pages, data):
    with tempfile.TemporaryDirectory() as folder:
        events = store(Path(folder, "one"), pages)
        shuffled = store(Path(folder, "other"), data.draw(st.permutations(pages)))
        assert sorted(map(repr, events.values())) == sorted(map(repr, shuffled.values()))
        with open_ledger(Path(folder, "one")) as ledger:
            members = open_members(ledger, "science")
            assert Grouping(members).regroup(ledger.members.of_domain("science")) == []
