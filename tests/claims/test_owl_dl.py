"""The restrictions of OWL 2 DL (Structural Specification §5.8, §11) that show in the science ontology's triples."""

import pytest
from pyoxigraph import NamedNode, RdfFormat, Store
from support.readings import SCI, science

from ontoextract.rdf.namespaces import OWL, RDF, RDFS, XSD, Namespace
from ontoextract.web.pages.ontology_reference import DCTERMS, OntologyReference

FILE = science().folders.ontologies / "science.ttl"
PREFIXES = {"owl": str(OWL), "rdf": str(RDF), "rdfs": str(RDFS), "xsd": str(XSD)}
KINDS = "(owl:Class, owl:ObjectProperty, owl:DatatypeProperty, owl:AnnotationProperty, owl:NamedIndividual)"
NOT_BUILT_IN = 'FILTER (isIRI(?term) && !REGEX(STR(?term), "^http://www.w3.org/(1999/02|2000/01|2001/XML|2002/07)"))'
# Each rule: a pattern that finds what breaks it, and Turtle that does.
RULES = {
    "properties are declared": (
        f"?s ?term ?o {NOT_BUILT_IN} FILTER NOT EXISTS {{ ?term a ?kind FILTER (?kind IN {KINDS}) }}",
        'sci:Topic skos:note "x" .',
    ),
    "classes are declared": (
        "?s a|rdfs:subClassOf|rdfs:domain|rdfs:range|owl:disjointWith|(owl:unionOf/rdf:rest*/rdf:first) ?term "
        f"{NOT_BUILT_IN} FILTER NOT EXISTS {{ ?term a owl:Class }}",
        "sci:Topic rdfs:subClassOf schema:Thing .",
    ),
    "members are declared": (
        "VALUES (?group ?kind) { (owl:AllDifferent owl:NamedIndividual) (owl:AllDisjointClasses owl:Class) } "
        "[] a ?group ; owl:members/rdf:rest*/rdf:first ?term FILTER NOT EXISTS { ?term a ?kind }",
        "[] a owl:AllDifferent ; owl:members ( sci:Online sci:Topic ) .",
    ),
    "no term is of two kinds": (
        f"?term a ?one, ?other FILTER (?one IN {KINDS} && ?other IN {KINDS} && ?one != ?other)",
        "sci:Online a owl:Class .",
    ),
    "a superproperty is of the same kind": (
        f"?term a ?kind ; rdfs:subPropertyOf ?above FILTER (?kind IN {KINDS}) FILTER NOT EXISTS {{ ?above a ?kind }}",
        "sci:city rdfs:subPropertyOf schema:about .",
    ),
    "a data property's range is in the datatype map": (
        "?term a owl:DatatypeProperty ; rdfs:range ?range "
        "FILTER (?range NOT IN (xsd:string, xsd:integer, xsd:decimal, xsd:boolean, xsd:dateTime, xsd:anyURI))",
        "sci:date rdfs:range xsd:date .",
    ),
    "an object property's range is a class": (
        "?term a owl:ObjectProperty ; rdfs:range ?range FILTER NOT EXISTS { ?range a owl:Class }",
        "sci:topic rdfs:range xsd:string .",
    ),
    "only object properties have their characteristics": (
        "?term a owl:DatatypeProperty, ?kind FILTER (?kind NOT IN (owl:DatatypeProperty, owl:FunctionalProperty))",
        "sci:acronym a owl:InverseFunctionalProperty .",
    ),
    "restricted properties are simple": (
        "?term a ?kind ; ^rdfs:subPropertyOf* ?below "
        "FILTER (?kind IN (owl:FunctionalProperty, owl:IrreflexiveProperty, owl:AsymmetricProperty)) "
        "{ ?below a owl:TransitiveProperty } UNION { ?below owl:propertyChainAxiom [] }",
        "sci:partOf a owl:TransitiveProperty .",
    ),
}


def breaches(pattern, added=""):
    store = Store()
    store.load(FILE.read_text(encoding="utf-8") + added, RdfFormat.TURTLE)
    return [row["term"] for row in store.query(f"SELECT ?term {{ {pattern} }}", prefixes=PREFIXES)]


@pytest.mark.parametrize(("pattern", "breach"), RULES.values(), ids=RULES)
def test_the_rule_holds_and_can_fail(pattern, breach):
    assert breaches(pattern) == []
    assert breaches(pattern, breach)


def test_it_describes_itself_and_needs_nothing_else_of_ours():
    reference, vann = OntologyReference(science()), Namespace("http://purl.org/vocab/vann/")
    header = (DCTERMS.title, DCTERMS.description, DCTERMS.license, DCTERMS.creator, OWL.versionIRI)
    assert all(map(reference.header, (*header, vann.preferredNamespacePrefix)))
    iris = {term.value for triple in reference.published for term in triple if isinstance(term, NamedNode)}
    ours = {iri for iri in iris if "ontoextract" in iri and not iri.startswith(str(SCI))}
    assert ours == {reference.iri.value, reference.header(OWL.versionIRI)}


def test_each_property_has_a_domain_and_a_range_in_the_axioms_unless_owl_lacks_its_datatype():
    reference = OntologyReference(science())
    for entry in (item for item in reference.properties if item.iri in SCI):
        assert reference.published.one(entry.iri, RDFS.domain), entry.iri
        assert reference.published.one(entry.iri, RDFS.range) or entry.range in ([XSD.date], [XSD.time]), entry.iri
