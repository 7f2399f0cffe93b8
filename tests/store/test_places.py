from datetime import UTC, datetime
from math import asin, cos, radians, sin, sqrt

import pytest
from pyoxigraph import Store
from support.readings import event, place, put, science

from ontoextract.errors import QueryError
from ontoextract.sparql.town_parameter import find_town
from ontoextract.store.entities import descriptions
from ontoextract.store.reader import open_snapshot
from ontoextract.store.writer import open_writer

BASE = "http://localhost:8000/"
PLACES = {
    "A": {"city": "Paris"},
    "B": {"city": "Paris", "countryCode": "FR"},
    "C": {"city": "Paris", "countryCode": "US"},
    "D": {"city": "Cambridge"},
    "E": {"countryCode": "PT"},
    "F": {"city": "Lisboa", "countryCode": "PT"},
    "I": {"city": "Austin"},
    "G": {"city": "Suva"},
    "H": {"city": "Tromsø", "countryCode": "NO"},
}


def put_places(writer, acronyms):
    for acronym in acronyms:
        put(writer, acronym, event(acronym=acronym, year=2027, location=place(**PLACES[acronym])))


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder) as writer:
        put_places(writer, PLACES)
    copy = Store()
    with open_snapshot(folder) as snapshot:
        copy.extend(snapshot.graph)
    return copy


def select(graph, query):
    rows = graph.query(query, prefixes=science().prefixes, base_iri=BASE)
    return [tuple(term and term.value.removeprefix(BASE) for term in row) for row in rows]


def near(graph, town, km):
    query = science().queries["near"].bind({"town": town, "km": km}, datetime.now(UTC), find_town=find_town)
    return {acronym: int(distance) for distance, acronym, *_ in select(graph, query)}


def test_a_town_without_a_country_is_looked_up_unless_it_is_in_doubt(graph):
    places = dict(select(graph, "SELECT ?a ?p { ?e sci:acronym ?a ; schema:location ?p }"))
    assert [places[key] for key in "ABCD"] == ["place/paris-fr", "place/paris-fr", "place/paris-us", "place/cambridge"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("lisboa-pt", ("Lisbon", "Lisbon", "PT", "38.73", "https://sws.geonames.org/2267057/")),
        ("pt", ("Portugal", None, "PT", None, "https://sws.geonames.org/2264397/")),
        ("cambridge", ("Cambridge", "Cambridge", None, None, None)),
    ],
)
def test_a_place_is_described_in_schema_terms(graph, path, expected):
    query = f"""SELECT ?name ?town ?country ?latitude ?same {{
        BIND (<place/{path}> AS ?place) ?place schema:name ?name ; schema:address ?address FILTER isIRI(?address)
        OPTIONAL {{ ?address schema:addressLocality ?town }} OPTIONAL {{ ?address schema:addressCountry ?country }}
        OPTIONAL {{ ?place schema:latitude ?latitude }} OPTIONAL {{ ?place owl:sameAs ?same }} }}"""
    assert select(graph, query) == [expected]


def test_an_iri_from_before_the_look_up_leads_to_the_town(tmp_path, monkeypatch):
    with open_writer(tmp_path) as writer:
        with monkeypatch.context() as patch:
            patch.setattr(descriptions, "locate_places", lambda facts, _: facts)
            put_places(writer, "A")
        assert writer.ledger.mentions.entities("place/paris") == ["event/a-2027"]
        put(writer, "again", event(acronym="A", year=2027, location=place(city="Paris")))
        assert writer.ledger.iris.follow("place/paris") == "place/paris-fr"
        assert not writer.ledger.entities.facts("place/paris")


@pytest.mark.parametrize(
    ("town", "acronym", "other"),
    [("Porto", "F", "Lisbon"), ("Nuku'alofa", "G", "Suva"), ("Umeå", "H", "Tromsø"), ("Dallas, TX", "I", "Austin")],
)
def test_near_measures_within_a_hundredth_of_the_great_circle(graph, town, acronym, other):
    ours, theirs = ([radians(float(term.value)) for term in find_town(name)[1:]] for name in (town, other))
    north, east = theirs[0] - ours[0], theirs[1] - ours[1]
    km = 2 * 6371 * asin(sqrt(sin(north / 2) ** 2 + cos(ours[0]) * cos(theirs[0]) * sin(east / 2) ** 2))
    assert near(graph, town, "900") == {acronym: pytest.approx(km, rel=0.01)}
    assert near(graph, town, str(round(km * 0.98))) == {}


def test_near_includes_the_town_itself_and_names_an_unknown_one(graph):
    assert near(graph, "paris, France", "0") == {"A": 0, "B": 0}
    with pytest.raises(QueryError, match="no town 'Porto, NO'"):
        near(graph, "Porto, NO", "10")
