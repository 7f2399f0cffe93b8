import pytest
from pyoxigraph import NamedNode
from support.ontologies import FILES, KINDS, SCHEMES, is_term_of
from support.readings import SCI, science

from ontoextract.authoring.scaffold import write_domain
from ontoextract.domain.folders import CORE, OUR_ADDRESS, SHIPPED
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, REC, SCHEMA, SH, SKOS, WEB, XSD, Namespace
from ontoextract.rdf.turtle import Triples
from ontoextract.web.pages.ontology_reference import OntologyReference

DCTERMS = Namespace("http://purl.org/dc/terms/")
VANN = Namespace("http://purl.org/vocab/vann/")
# What FOOPS! asks for in its checks OM1, OM2, OM4.1, OM5.1, OM5.2 and FIND1.
METADATA = (
    *(DCTERMS["title"], DCTERMS.description, DCTERMS.license, DCTERMS.creator, DCTERMS.publisher),
    *(DCTERMS.created, DCTERMS.issued, DCTERMS.bibliographicCitation, OWL.versionIRI, OWL.versionInfo),
    *(VANN.preferredNamespacePrefix, VANN.preferredNamespaceUri),
)
SCIENCE = Triples([science().folders.ontologies / "science.ttl"])


@pytest.mark.parametrize(("triples", "namespace"), [(SCIENCE, SCI), (Triples([CORE / "web.ttl"]), WEB)])
def test_every_term_has_labels_and_a_definition(triples, namespace):
    terms = {term for triple in triples for term in triple if term in namespace}
    assert terms
    for term in terms:
        assert {label.language for label in triples.objects(term, RDFS.label)} == {"en", "pt"}, term
        assert triples.text(term, SKOS.definition), term


@pytest.mark.parametrize("name", FILES)
def test_an_ontology_describes_itself(name):
    triples, ontology = Triples(FILES[name]), NamedNode(OUR_ADDRESS + name)
    assert triples.instances(OWL.Ontology) == [ontology]
    assert [property_ for property_ in METADATA if not triples.text(ontology, property_)] == []
    assert triples.text(ontology, OWL.versionIRI) == f"{ontology.value}/{triples.text(ontology, OWL.versionInfo)}"
    prefix = triples.text(ontology, VANN.preferredNamespacePrefix)
    assert triples.prefixes[prefix] == triples.text(ontology, VANN.preferredNamespaceUri) == f"{ontology.value}#"


@pytest.mark.parametrize("name", FILES)
def test_every_term_is_documented_and_names_its_ontology(name):
    triples = Triples([*FILES[name], *SCHEMES.get(name, ())])
    terms = [term for term in triples.subjects(RDF.type) if is_term_of(name, term)]
    assert terms
    assert [term for term in terms if triples.text(term, RDFS.isDefinedBy) != OUR_ADDRESS + name] == []
    for term in terms:
        assert any(triples.text(term, label) for label in (RDFS.label, SKOS.prefLabel, DCTERMS["title"])), term
        assert any(triples.text(term, meaning) for meaning in (SKOS.definition, DCTERMS.description)), term


def claims_about_others(triples):
    """The statements about others' terms, but for their declarations. OWL's symmetric axioms count both ways."""

    def is_others(term):
        return isinstance(term, NamedNode) and not term.value.startswith((OUR_ADDRESS, "https://example.org/"))

    groups = triples.subjects(OWL.members)
    return [
        *(term for group in groups for term in triples.items(triples.one(group, OWL.members)) if is_others(term)),
        *(
            (subject, property_)
            for subject, property_, value in triples.statements()
            if (is_others(subject) and not (property_ == RDF.type and value in KINDS))
            or (is_others(value) and property_ in (OWL.equivalentClass, OWL.equivalentProperty, OWL.inverseOf))
        ),
    ]


def test_nothing_is_said_about_the_terms_of_others(tmp_path):
    shipped = [path for folder in ("ontologies", "shapes") for path in (SHIPPED / folder).rglob("*.ttl")]
    write_domain(tmp_path / "jobs")
    write_domain(tmp_path / "ink", "science")
    assert claims_about_others(Triples([*shipped, *tmp_path.rglob("*.ttl")])) == []

    planted = tmp_path / "planted.ttl"
    planted.write_text(f"<https://schema.org/name> {RDFS.range} {XSD.string} .")
    assert claims_about_others(Triples([planted]))


def test_the_published_ontology_says_nothing_of_extraction():
    assert list(OntologyReference(science()).published.written) == FILES["science"]


def test_others_properties_take_their_names_from_the_shapes():
    assert science().ontology.label(SCHEMA.url) == "home page"
    [entry] = (entry for entry in OntologyReference(science()).properties if entry.iri == SCHEMA.startDate)
    assert (entry.label, entry.definition, entry.range) == ("start date", "The first day of an event.", [XSD.date])


def test_each_property_has_a_domain_and_a_range_in_the_axioms_unless_owl_lacks_its_datatype():
    for entry in (item for item in OntologyReference(science()).properties if item.iri in SCI):
        assert SCIENCE.one(entry.iri, RDFS.domain), entry.iri
        assert SCIENCE.one(entry.iri, RDFS.range) or entry.range in ([XSD.date], [XSD.time]), entry.iri


def test_no_axiom_uses_a_datatype_outside_owl_2():
    assert not {XSD.date, XSD.time} & {triple.object for triple in SCIENCE}


@pytest.mark.parametrize(
    ("namespace", "definitions"),
    [(SCI, Triples(FILES["science"] + SCHEMES["science"])), (REC, Triples([SHIPPED / "shapes/record.ttl"]))],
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
