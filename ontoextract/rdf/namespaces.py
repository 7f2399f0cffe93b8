"""The namespaces that the engine knows. A domain's own terms appear only in its Turtle."""

from pyoxigraph import NamedNode


class Namespace:
    """A factory of IRIs: by attribute, as in `RDF.type`, or by key where the name is a Python keyword."""

    def __init__(self, iri: str) -> None:
        self._iri = iri

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self[name]
        setattr(self, name, term)  # Later look-ups then skip this method.
        return term

    def __getitem__(self, name: str) -> NamedNode:
        return NamedNode(self._iri + name)

    def __contains__(self, term: object) -> bool:
        return isinstance(term, NamedNode) and term.value.startswith(self._iri)

    def __str__(self) -> str:
        return self._iri


def local_name(term: NamedNode | str) -> str:
    """Return the part of an IRI after its namespace."""
    iri = term if isinstance(term, str) else term.value
    return iri.rpartition("/")[2].rpartition("#")[2]


OA = Namespace("http://www.w3.org/ns/oa#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SCHEMA = Namespace("https://schema.org/")
SH = Namespace("http://www.w3.org/ns/shacl#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

DATA = Namespace("https://w3id.org/ontoextract/data#")
DRAFT = Namespace("https://w3id.org/ontoextract/draft#")
EX = Namespace("https://w3id.org/ontoextract/extraction#")
FACET = Namespace("https://w3id.org/ontoextract/facet#")
REC = Namespace("https://w3id.org/ontoextract/record#")
WEB = Namespace("https://w3id.org/ontoextract/web#")
WORDS = Namespace("https://w3id.org/ontoextract/words#")
