"""The JSON-LD in an event's page, and the schema.org statements of the graph that it is read from."""

import json

import pytest
from parsel import Selector
from pyoxigraph import NamedNode, RdfFormat, Store, parse
from support.quill_site import BASE, Keeper, front, save

from ontoextract.domain.folders import SHIPPED
from ontoextract.rdf.namespaces import RDF, SCHEMA

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    keeper = Keeper(folder / "store")
    calls = [save(folder / f"{name}.html", front(2027, name, name, menu="")) for name in ("NIB", "INK")]
    keeper("ingest", SHIPPED / "examples" / "pages", *calls)
    keeper("correct", "set", "nib-2027", "attendanceMode=online", "status=postponed", "homePage=https://nib.example/")
    keeper("correct", "remove", "nib-2027", "city", "country")
    keeper("correct", "set", "ink-2027", "type=Journal", "attendanceMode=online")
    return keeper


@pytest.fixture(scope="module")
def site(keeper):
    folder = keeper.store.parent / "site"
    keeper("export", "--site", folder)
    return folder


@pytest.fixture(scope="module")
def events(keeper):
    return {record.get("acronym", record["type"]): record for record in keeper.lines("export")}


def markup(site, event):
    page = site / event["id"].removeprefix(BASE) / "index.html"
    return json.loads(Selector(page.read_text()).css("script[type='application/ld+json']::text").get())


def triples(text, format_):
    store = Store()  # It gives each typed literal one spelling.
    store.extend(parse(text, format_))
    return {quad.triple for quad in store}


def test_the_markup_is_what_the_rdf_says_in_schema_orgs_terms(keeper, site, events):
    graph = triples(keeper("export", "--format", "turtle").stdout, RdfFormat.TURTLE)
    in_schema = {one for one in graph if (one.object if one.predicate == RDF.type else one.predicate) in SCHEMA}
    assert len(events) == 7
    for event in events.values():
        marked = triples(json.dumps(markup(site, event)), RdfFormat.JSON_LD)
        nodes = {NamedNode(event["id"]), *(triple.object for triple in marked)}
        assert marked == {triple for triple in in_schema if triple.subject in nodes}

        own = triples((site / f"{event['id'].removeprefix(BASE)}.ttl").read_text(), RdfFormat.TURTLE)
        assert {triple for triple in marked if triple.subject.value.startswith(event["id"])} <= own


def test_an_online_event_has_a_virtual_location(site, events):
    found = markup(site, events["NIB"])
    assert (found["@type"], found["alternateName"], found["startDate"]) == ("Event", "NIB 2027", "2027-06-14")
    assert (found["location"]["@type"], found["location"]["url"]) == ("VirtualLocation", "https://nib.example/")
    assert found["eventAttendanceMode"] == SCHEMA.OnlineEventAttendanceMode.value
    assert found["eventStatus"] == SCHEMA.EventPostponed.value


def test_a_hybrid_event_has_both_locations_and_its_record_one_city(keeper, site, events):
    assert [place["@type"] for place in markup(site, events["SSCI"])["location"]] == ["VirtualLocation", "Place"]
    assert markup(site, events["TIDE"])["location"]["@type"] == "Place"
    assert events["SSCI"]["city"] == "Split"
    assert [row["city"] for row in keeper.lines("query", "events") if row["acronym"] == "SSCI"] == ["Split"]
    keeper("validate")


@pytest.mark.parametrize("name", ["SpecialIssue", "INK"])
def test_a_call_for_a_publication_is_no_event(site, events, name):
    found = markup(site, events[name])
    assert found["@type"] == "CreativeWork"
    assert "VirtualLocation" not in json.dumps(found)


def test_every_record_is_still_a_scientific_event(keeper, events):
    rows = keeper.lines("query", "SELECT ?event { ?event a sci:ScientificEvent }")
    assert sorted(row["event"] for row in rows) == sorted(event["id"] for event in events.values())
