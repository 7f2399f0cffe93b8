import json
from datetime import date

from support.quill_site import Keeper, save, save_site

from ontoextract.events.catalog import commonest_topics, find_events_domain, read_events
from ontoextract.store.reader import open_snapshot
from ontoextract.store.store_domains import store_domains

EXTENSION = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
    <https://ink.example/terms> a owl:Ontology ; owl:imports <https://w3id.org/ontoextract/science> ."""
VENUE_IS_CITY = """@prefix rec: <https://w3id.org/ontoextract/record#> .
    @prefix sci: <https://w3id.org/ontoextract/science#> .
    <https://ink.example/terms#View> a rec:View ; rec:of sci:Conference ;
        rec:field [ rec:key "venue" ; rec:path ( <https://schema.org/location> sci:city ) ] ."""


def stored_events(store):
    with open_snapshot(store) as snapshot:
        return read_events(snapshot, find_events_domain(store_domains(store)))


def test_an_event_has_the_values_of_its_record_and_the_paths_of_its_parts(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    (event,) = stored_events(keeper.store)
    record = json.loads(keeper("export", "--format", "jsonl").stdout)
    assert (event.type, event.name, event.year, event.city) == (record["type"], record["name"], 2027, "Porto")
    assert event.topics == sorted(record["topics"])
    assert event.series == "series/quill"
    assert [(deadline.path, deadline.date) for deadline in event.deadlines] == [
        ("event/quill-2027/submission", date(2027, 3, 5)),
        ("event/quill-2027/notification", date(2027, 4, 20)),
    ]
    assert not any("id" in part for part in (record["series"], *record["deadlines"]))


def test_the_commonest_topics_come_first_and_ties_by_their_iris(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    keeper("correct", "add", "acronym=NIB", "year=2027", "topics=Nib design")
    with open_snapshot(keeper.store) as snapshot:
        assert commonest_topics(snapshot, 2) == ["Nib design", "Feather care"]


def test_events_follow_the_shipped_view_even_if_the_domain_declares_another(tmp_path):
    save(tmp_path / "ink/ontologies/ink.ttl", EXTENSION)
    save(tmp_path / "ink/shapes/views.ttl", VENUE_IS_CITY)
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"), "--domain", tmp_path / "ink")
    assert [record["venue"] for record in keeper.lines("export")] == ["Porto"]
    (event,) = stored_events(keeper.store)
    assert (event.venue, event.city, len(event.deadlines)) == (None, "Porto", 2)
