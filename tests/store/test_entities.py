"""What the default graph says after pages come and change."""

import sqlite3
from contextlib import closing

from pyoxigraph import NamedNode
from support.readings import SCI, claims, deadline, event, member, put, quill, record, science, topic

from ontoextract.claims.shacl import check_graph
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.reader import open_snapshot
from ontoextract.store.writer import open_writer

BASE = "http://localhost:8000/"


def ingest(store, name, *records, **options):
    with open_writer(store) as writer:
        return put(writer, name, *records, **options)


def events(store):
    """By path. The graph must conform whenever it is looked at."""
    with open_snapshot(store) as snapshot:
        assert [
            result for result in check_graph(list(snapshot.default_graph()), science()) if result.severity != "warning"
        ] == []
        return {found.pop("id").removeprefix(BASE): found for found in MergedRecords(snapshot, science())}


def subjects(store):
    with open_snapshot(store) as snapshot:
        iris = {quad.subject.value for quad in snapshot.default_graph()}
    return {iri.removeprefix(BASE).partition("#")[0] for iri in iris if iri.startswith(BASE)}


def ledger(store, sql):
    with closing(sqlite3.connect(store / "ledger.sqlite")) as connection:
        return connection.execute(sql).fetchall()


def test_one_page_is_exported_as_it_was_extracted(tmp_path):
    ingest(tmp_path, "a", quill())
    assert events(tmp_path) == {"event/quill-2027": record(claims(quill()))}


def test_iris_are_readable_but_never_name_a_person(tmp_path):
    ingest(tmp_path, "a", quill(deadline=[deadline("CameraReady", "2027-05-01", "posters", round="2")]))
    opaque = {path for path in subjects(tmp_path) if path.startswith(("person/", "event/quill-2027/role/"))}
    assert len(opaque) == 2
    assert not any("reed" in path for path in opaque)
    assert subjects(tmp_path) - opaque == {
        "event/quill-2027",
        "event/quill-2027/camera-ready-posters-2",
        "place/porto-pt",
        "topic/ink-flow",
        "topic/nib-design",
        "organization/university-of-vellum",
    }


def test_a_changed_page_replaces_its_claims_keeps_its_iris_and_leaves_history(tmp_path):
    ingest(tmp_path, "a", quill(deadline=[deadline("Submission", "2027-03-05")]))
    before = subjects(tmp_path)
    changed = quill(name="Quill Days", startDate="2027-06-15", deadline=[deadline("Submission", "2027-03-19")])
    assert ingest(tmp_path, "a", changed).change == "changed"
    assert subjects(tmp_path) == before
    assert events(tmp_path)["event/quill-2027"]["submissionDeadline"] == "2027-03-19"
    with open_snapshot(tmp_path) as snapshot:
        assert not any("2027-03-05" in str(quad) for quad in snapshot.graph)
    assert ledger(tmp_path, "SELECT field, old, new, quote FROM history WHERE subject LIKE '%/submission'") == [
        ("submissionDeadline", "2027-03-05", "2027-03-19", "date: 2027-03-19")
    ]
    assert ledger(tmp_path, "SELECT count(*) FROM pages") == [(1,)]


def test_a_namesake_never_gets_an_iri_that_was_used(tmp_path):
    ingest(tmp_path, "list", quill(), kind=WEB.List)
    ingest(tmp_path, "list", event(acronym="NIB"), kind=WEB.List)
    ingest(tmp_path, "b", event(acronym="QUILL", year=2027, name="Another Thing"))
    assert list(events(tmp_path)) == ["event/nib", "event/quill-2027-2"]


def test_an_event_that_comes_back_has_its_iri_again(tmp_path):
    ingest(tmp_path, "list", event(acronym="NIB"), quill(), kind=WEB.List)
    before = subjects(tmp_path)
    ingest(tmp_path, "list", event(acronym="NIB"), kind=WEB.List)
    assert subjects(tmp_path) == {"event/nib"}
    ingest(tmp_path, "list", quill(), event(acronym="NIB"), kind=WEB.List)
    assert subjects(tmp_path) == before


def test_pages_about_one_edition_merge_and_the_later_wins(tmp_path):
    later = {"type": SCI.ScientificEvent, "acronym": "Quill", "startDate": "2027-06-14", "topic": [topic("Wax")]}
    ingest(tmp_path, "b", later | {"deadline": [deadline("Submission", "2027-03-26")]}, day=2)
    ingest(tmp_path, "a", quill())
    [found] = events(tmp_path).values()
    assert (found["type"], found["city"], found["submissionDeadline"]) == ("Conference", "Porto", "2027-03-26")
    assert "submissionInstant" not in found  # That was the old deadline's.
    assert found["evidence"]["submissionDeadline"]["quote"] == "date: 2027-03-26"
    assert sorted(found["topics"]) == ["Ink flow", "Nib design", "Wax"]


def test_an_events_own_page_beats_a_later_list(tmp_path):
    ingest(tmp_path, "a", quill())
    ingest(tmp_path, "list", quill(name="Quills"), event(acronym="NIB"), kind=WEB.List, day=9)
    assert {path: found.get("name") for path, found in events(tmp_path).items()} == {
        "event/nib": None,
        "event/quill-2027": "Conference on Quill Systems",
    }


def test_people_are_one_only_by_name_and_affiliation(tmp_path):
    def people():
        return {path for path in subjects(tmp_path) if path.startswith("person/")}

    ingest(tmp_path, "a", quill(committeeRole=[member("Ada Reed")]))
    first = people()
    ingest(tmp_path, "b", event(acronym="B", committeeRole=[member("Ada Reed")]))
    ingest(tmp_path, "c", event(acronym="C", committeeRole=[member("Ada Reed", "Ink Labs")]))
    assert len(people()) == 3
    ingest(tmp_path, "a", quill())
    ingest(tmp_path, "d", event(acronym="D", committeeRole=[member("ADA RÉED", "University of Vellum")]))
    assert len(people()) == 3
    assert first < people()


def test_editions_share_a_series_however_they_word_its_name(tmp_path):
    names = {2026: "Conference on Quill Systems", 2027: "9th International Conference on Quill Systems", 2028: "Quanta"}
    for year, name in names.items():
        series = {"type": SCI.EventSeries, "acronym": "QUILL", "name": name}
        ingest(tmp_path, name, event(acronym="QUILL", year=year, inSeries=series))
    assert {path for path in subjects(tmp_path) if "series" in path} == {"series/quill", "series/quill-2"}


def test_an_opaque_iri_becomes_readable_only_until_it_is_published(tmp_path):
    home = {"url": NamedNode("https://quill.example/"), "deadline": [deadline("Submission", "2027-03-19")]}
    with open_writer(tmp_path / "at-once") as writer:
        put(writer, "a", event(**home))
        put(writer, "b", event(acronym="QUILL", **home))
    assert subjects(tmp_path / "at-once") == {"event/quill", "event/quill/submission"}
    ingest(tmp_path / "in-turn", "a", event(**home))
    before = subjects(tmp_path / "in-turn")
    ingest(tmp_path / "in-turn", "b", event(acronym="QUILL", **home))
    assert subjects(tmp_path / "in-turn") == before


def test_a_guest_is_linked_to_its_host_while_only_one_fits(tmp_path):
    def hosts():
        with open_snapshot(tmp_path) as snapshot:
            return [quad.object.value for quad in snapshot.default_graph() if quad.predicate == SCI.partOf]

    ingest(tmp_path, "guest", event(acronym="NIB", year=2027, hostAcronym="Quill"))
    ingest(tmp_path, "earlier", event(acronym="QUILL", year=2026))
    assert hosts() == []
    ingest(tmp_path, "host", quill())
    assert hosts() == [f"{BASE}event/quill-2027"]
    ingest(tmp_path, "namesake", quill(name="Quantum Illumination", startDate="2027-06-15"))
    assert hosts() == []


def test_a_page_redoes_only_the_events_that_it_touches(tmp_path):
    ingest(tmp_path, "a", quill())
    with open_writer(tmp_path) as writer:
        put(writer, "b", quill(acronym="NIB", name="Nib Days"))
        redone = [entity for (entity,) in ledger(tmp_path, "SELECT entity FROM journal WHERE entity LIKE 'event/%'")]
    assert redone == ["event/nib-2027"]


def test_what_is_impossible_only_together_is_withheld_from_the_merged_event(tmp_path):
    ingest(tmp_path, "a", quill())
    with open_writer(tmp_path) as writer:
        put(writer, "b", quill(startDate="2027-07-01", endDate=None), day=2)
    assert "endDate" not in events(tmp_path)["event/quill-2027"]
    [problem] = writer.merge_problems
    assert (problem.source, "2027-06-17" in problem.message) == ("b", True)
    assert ledger(tmp_path, "SELECT entity, quote FROM withheld") == [("event/quill-2027", "endDate: 2027-06-17")]


def test_withheld_facts_are_kept_in_the_ledger_until_the_page_is_mended(tmp_path):
    ingest(tmp_path, "a", quill(startDate="2027-02-30"))
    [(quote, message)] = ledger(tmp_path, "SELECT quote, message FROM withheld")
    assert (quote, "calendar" in message) == ("startDate: 2027-02-30", True)
    with open_snapshot(tmp_path) as snapshot:
        assert not any("02-30" in str(quad) for quad in snapshot.graph)
    ingest(tmp_path, "a", quill())
    assert ledger(tmp_path, "SELECT * FROM withheld") == []


def test_a_page_that_joins_two_events_redirects_the_younger_and_can_part_them_again(tmp_path):
    ingest(tmp_path, "a", quill(name=None, location=None))
    ingest(tmp_path, "b", quill(startDate=None))
    ingest(tmp_path, "bridge", quill())
    assert list(events(tmp_path)) == ["event/quill-2027"]
    redirects = dict(ledger(tmp_path, "SELECT path, redirect FROM iris WHERE redirect NOT NULL"))
    assert redirects["event/quill-2027-2"] == "event/quill-2027"
    assert redirects["event/quill-2027-2/submission"] == "event/quill-2027/submission"
    assert set(redirects.values()) <= subjects(tmp_path)
    ingest(tmp_path, "bridge", quill(startDate=None))
    assert list(events(tmp_path)) == ["event/quill-2027", "event/quill-2027-2"]
    assert set(redirects) - subjects(tmp_path) == set()


def test_a_lone_auxiliary_pages_record_stays_a_claim(tmp_path):
    ingest(tmp_path, "dates", quill(), kind=WEB.Auxiliary)
    assert subjects(tmp_path) == set()
    with open_snapshot(tmp_path) as snapshot:
        assert list(snapshot.graph.quads_for_pattern(None, SCI.acronym, None))


def test_a_shared_node_has_one_spelling_and_lasts_while_it_is_mentioned(tmp_path):
    ingest(tmp_path, "a", event(acronym="A", topic=[topic("Ink Flow"), topic("C++"), topic("C#")]))
    ingest(tmp_path, "b", event(acronym="B", topic=[topic("Ink flow.")]))
    found = events(tmp_path)
    assert found["event/a"]["topics"] == ["Ink flow.", "C++", "C#"]
    assert found["event/a"]["evidence"]["topics"]["quote"] == "name: Ink Flow"
    ingest(tmp_path, "b", event(acronym="B"))
    assert events(tmp_path)["event/a"]["topics"][0] == "Ink Flow"
    ingest(tmp_path, "a", event(acronym="A"))
    assert subjects(tmp_path) == {"event/a", "event/b"}


def test_two_parts_under_one_key_are_both_kept(tmp_path):
    ingest(
        tmp_path, "a", quill(deadline=[deadline("Registration", "2027-04-01"), deadline("Registration", "2027-05-01")])
    )
    assert len(events(tmp_path)["event/quill-2027"]["deadlines"]) == 2


def test_the_base_is_applied_to_iris_and_never_to_text(tmp_path):
    text = '<ontoextract:/x> <y> } \\u0022 "\n'
    with open_writer(tmp_path, "https://events.example/graph") as writer:
        put(writer, "a", quill(venue=text))
    assert events(tmp_path)["https://events.example/graph/event/quill-2027"]["venue"] == text
