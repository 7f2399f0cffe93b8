import pytest
from support.readings import SCI, science

from ontoextract.domain.folders import CORE, SHIPPED
from ontoextract.rdf.namespaces import RDF, RDFS, REC, SH, SKOS, WEB, XSD
from ontoextract.rdf.turtle import Triples

SCIENCE = Triples([science().folders.ontologies / "science.ttl"])


@pytest.mark.parametrize(("triples", "namespace"), [(SCIENCE, SCI), (Triples([CORE / "web.ttl"]), WEB)])
def test_every_term_has_labels_and_a_definition(triples, namespace):
    terms = {term for triple in triples for term in triple if term in namespace}
    assert terms
    for term in terms:
        assert {label.language for label in triples.objects(term, RDFS.label)} == {"en", "pt"}, term
        assert triples.text(term, SKOS.definition), term


def test_no_axiom_uses_a_datatype_outside_owl_2():
    assert not {XSD.date, XSD.time} & {triple.object for triple in SCIENCE}


@pytest.mark.parametrize(
    ("namespace", "definitions"), [(SCI, SCIENCE), (REC, Triples([SHIPPED / "shapes/record.ttl"]))]
)
def test_the_shapes_use_only_defined_terms(namespace, definitions):
    used = {term for triple in science().shapes.triples for term in triple if term in namespace}
    assert [term for term in used if not definitions.one(term, RDF.type)] == []


def test_the_event_shape_names_every_kind_of_event_so_that_it_needs_no_ontology():
    kinds = {
        item
        for item in SCIENCE.subjects(RDFS.subClassOf)
        if SCI.ScientificEvent in science().ontology.superclasses(item)
    }
    [shape] = science().shapes.triples.subjects(SH.targetClass, SCI.ScientificEvent)
    assert set(science().shapes.triples.objects(shape, SH.targetClass)) == kinds | {SCI.ScientificEvent}
