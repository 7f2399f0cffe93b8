"""What the graph takes from the domain: super-properties, and the graphs of its vocabularies."""

import shutil
import tarfile
from pathlib import Path

import pytest
from support.quill_site import BASE, Keeper, front, save

from ontoextract.domain.graph.superproperties import implied_superproperties
from ontoextract.rdf.namespaces import local_name
from ontoextract.rdf.turtle import Triples

PREFIXES = """@prefix : <https://ink.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
    @prefix sci: <https://w3id.org/ontoextract/science#> .
"""


def values(keeper, pattern):
    return sorted(row["x"] for row in keeper.lines("query", f"SELECT ?x {{ {pattern} }}"))


def test_super_properties_come_and_go_with_their_statements(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save(tmp_path / "a.html", front(menu="")))
    assert values(keeper, "?e schema:about/schema:name ?x") == ["Feather care", "Ink flow", "Nib design"]
    assert values(keeper, "?e schema:superEvent ?x") == [f"{BASE}series/quill"]
    keeper("correct", "remove", "quill-2027", "topics=Ink flow")
    assert values(keeper, "?e schema:about ?x") == [f"{BASE}topic/feather-care", f"{BASE}topic/nib-design"]
    assert keeper.event()["topics"] == ["Nib design", "Feather care"]
    assert values(keeper, "GRAPH ?x { ?e schema:about ?topic }") == []


def test_a_released_store_gets_them_and_the_vocabularies(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "compatibility/0.1/store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    keeper = Keeper(next(tmp_path.rglob("ledger.sqlite")).parent)
    assert values(keeper, "?e schema:about ?x") == values(keeper, "?e sci:topic ?x") != []
    assert "topic" in values(keeper, "GRAPH <ontology/science> { sci:topic rdfs:label ?x }")


def test_an_extension_is_published_without_its_path_and_follows_its_turtle(tmp_path):
    header = f"{PREFIXES} :ink a owl:Ontology ; owl:imports <https://w3id.org/ontoextract/science>, <ink.ttl> ."
    turtle = save(tmp_path / "my ink/ontologies/ink.ttl", f"{header} :code a owl:DatatypeProperty .")
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save(tmp_path / "a.html", front(menu="")), "--domain", tmp_path / "my ink")
    assert values(keeper, "GRAPH <ontology/my%20ink> { ?s owl:imports ?x }") == ["https://w3id.org/ontoextract/science"]
    turtle.write_text(f"{header} :sign a owl:DatatypeProperty .")
    keeper("settings", "title=Ink")
    assert values(keeper, "GRAPH <ontology/my%20ink> { ?x a owl:DatatypeProperty }") == ["https://ink.example/sign"]
    shutil.move(tmp_path / "my ink", tmp_path / "moved")
    keeper("rebuild", "--domain", tmp_path / "moved")
    assert len(values(keeper, "?e schema:about ?x")) == 3


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        ("", {"a": "b c", "b": "c a", "c": "a b"}),
        (":S sh:property [ sh:path :b ; sh:maxCount 1 ] .", {"a": "c", "b": "c a", "c": "a"}),
        (":S sh:closed true ; sh:property [ sh:path :a ] .", {"b": "c", "c": "b"}),
    ],
)
def test_nothing_is_implied_that_a_shape_would_see(tmp_path, shapes, expected):
    cycle = ":a rdfs:subPropertyOf :b . :b rdfs:subPropertyOf :c . :c rdfs:subPropertyOf :a, owl:topObjectProperty ."
    files = save(tmp_path / "ontology.ttl", PREFIXES + cycle), save(tmp_path / "shapes.ttl", PREFIXES + shapes)
    implied = implied_superproperties(*([Triples([file])] for file in files))
    assert {local_name(child): " ".join(map(local_name, parents)) for child, parents in implied.items()} == expected
