"""The words that the query editor completes."""

from collections.abc import Iterable, Mapping

from ontoextract.rdf.namespaces import RDFS, SKOS
from ontoextract.sparql.query_syntax import KEYWORDS
from ontoextract.web.pages.ontology_reference import OntologyReference

_VOCABULARY_TERMS = (RDFS.label, RDFS.subClassOf, SKOS.prefLabel, SKOS.altLabel, SKOS.broader)
"""These are in the vocabularies' graphs, and so may not be among the terms in use."""


def completions(
    ontologies: Iterable[OntologyReference], terms_in_use: Iterable[str], prefixes: Mapping[str, str]
) -> dict[str, object]:
    """Return, as JSON, the keywords, the prefixes, and the IRI of each term with what it means."""
    terms = dict.fromkeys([*terms_in_use, *(term.value for term in _VOCABULARY_TERMS)], "")
    for ontology in ontologies:
        for term in (*ontology.classes, *ontology.properties, *ontology.individuals):
            terms[term.iri.value] = term.definition or term.label
    return {"keywords": KEYWORDS, "prefixes": prefixes, "terms": terms}
