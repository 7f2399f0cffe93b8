import pytest
from pyoxigraph import Literal, NamedNode
from support.readings import SCI, science

from ontoextract.claims.derived_facts import constructed_facts
from ontoextract.claims.validation import Validator
from ontoextract.domain.graph.derivations import compile_derivations
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import RDF, REC, SCHEMA
from ontoextract.rdf.turtle import Triples

EVENT = local("source/1#r1")


def event(class_, *facts):
    return Facts(science().ontology.with_superclasses([Fact(EVENT, RDF.type, class_), *facts]))


@pytest.mark.parametrize(
    ("class_", "is_event"),
    [(SCI.ScientificEvent, True), (SCI.Workshop, True), (SCI.Journal, False), (SCI.SpecialIssue, False)],
)
def test_all_but_calls_for_publications_are_events_to_schema_org(class_, is_event):
    facts = event(class_)
    classes = Facts([*facts, *constructed_facts(facts, science())]).classes(EVENT)
    assert (SCHEMA.Event in classes) == is_event
    assert science().ontology.most_specific(classes) == class_


def test_a_pages_online_event_has_a_virtual_location_in_the_pages_graph():
    facts = constructed_facts(event(SCI.School, Fact(EVENT, SCI.attendanceMode, SCI.Online)), science())
    assert Fact(EVENT, SCHEMA.location, local("source/1#r1-virtual-location")) in facts


def test_of_two_places_one_is_withheld():
    places = [
        fact
        for city in ("Porto", "Oslo")
        for place in [NamedNode(f"{EVENT.value}-{city}")]
        for fact in (
            Fact(EVENT, SCHEMA.location, place),
            Fact(place, RDF.type, SCI.Place),
            Fact(place, SCI.city, Literal(city)),
        )
    ]
    result = Validator(science()).validate(event(SCI.Workshop, *places), [EVENT])
    assert len(result.facts.get(EVENT, SCHEMA.location)) == len(result.withheld) == 1
    assert SCHEMA.location in science().shapes.single_valued(SCI.ScientificEvent)


@pytest.mark.parametrize(("query", "message"), [("CONSTRUCT {", "a valid rec:construct"), ("ASK {}", "a CONSTRUCT")])
def test_a_bad_derivation_is_named(tmp_path, query, message):
    path = tmp_path / "rules.ttl"
    path.write_text(f'<https://ink.example/rule> {REC.construct} "{query}" .')
    with pytest.raises(KnowledgeError, match=f"ink.example/rule> needs {message}"):
        compile_derivations(Triples([path]))
