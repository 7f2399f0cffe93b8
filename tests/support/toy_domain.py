"""A domain with nothing of science in it, to show that the engine knows none."""

from ontoextract.domain.domain import load_domain
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import RDF, local_name
from support.extracting import document

FRAME = """
@prefix : <https://soup.example/> .
@prefix ex: <https://w3id.org/ontoextract/extraction#> .
@prefix facet: <https://w3id.org/ontoextract/facet#> .
@prefix web: <https://w3id.org/ontoextract/web#> .
:recipes a ex:Wrapper ; ex:extracts :Recipe ; ex:reads web:Content ; ex:margin 2 .
:recipe a ex:Case ; ex:concludes web:Content .
:minutes a ex:DataExtractor ; ex:pattern "(?P<value>\\\\d+) min" .
:time a ex:Field ; ex:wrapper :recipes ; ex:property :time .
"""


def toy(folder, turtle):
    (folder / "ontologies").mkdir()
    (folder / "ontologies/soup.ttl").write_text(FRAME + turtle)
    return load_domain(folder).compile()


def reading(domain, text):
    return extract_page(read_page(document(text)), domain)


def facts(domain, text):
    facts = reading(domain, text).facts
    return [
        (local_name(fact.property), fact.value.value) for fact in facts if fact.evidence and fact.property != RDF.type
    ]
