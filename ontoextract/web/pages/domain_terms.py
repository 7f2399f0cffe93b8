"""The ontologies and vocabularies that a site describes. They do not change from one snapshot to the next."""

from collections.abc import Sequence
from functools import cached_property

from ontoextract.domain.domain import Domain
from ontoextract.domain.vocabularies import Vocabulary, find_vocabularies
from ontoextract.rdf.namespaces import OWL, RDF, local_name
from ontoextract.web.pages.ontology_reference import OntologyReference


class DomainTerms:
    """The terms of some domains, each part read when it is first needed."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self.domains = domains

    @cached_property
    def ontologies(self) -> dict[str, OntologyReference]:
        """Each domain's ontology, by the path of its page."""
        return {f"ontology/{domain.name}": OntologyReference(domain) for domain in self.domains}

    @cached_property
    def vocabularies(self) -> dict[str, Vocabulary]:
        """The ontologies, SKOS schemes and shapes, by path."""
        return find_vocabularies(domain.folders for domain in self.domains)

    @cached_property
    def pages(self) -> dict[str, str]:
        """The path and fragment at which this site describes each term, by the term's IRI, which need not resolve."""
        pages: dict[str, str] = {}
        for path, vocabulary in self.vocabularies.items():
            triples = vocabulary.read()
            for ontology in triples.instances(OWL.Ontology):
                terms = (term.value for term in triples.subjects(RDF.type))
                own = (term for term in terms if term.startswith(f"{ontology.value}#"))
                pages |= {ontology.value: path} | {term: f"{path}#{local_name(term)}" for term in own}
        for path, reference in reversed(self.ontologies.items()):
            pages |= {term.value: f"{path}#{anchor}" for term, anchor in reference.anchors.items()}
        return pages
