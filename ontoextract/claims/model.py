"""All that a domain declares about its graph, compiled once."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256

from ontoextract.claims.gate import Gate
from ontoextract.claims.ontology import Ontology
from ontoextract.claims.schemes import Schemes
from ontoextract.claims.shapes import Shapes
from ontoextract.claims.shortcuts import Shortcuts
from ontoextract.claims.views import Views
from ontoextract.domain.folders import DomainFolders
from ontoextract.rdf.namespaces import OA, PROV, RDF, RDFS, SCHEMA, WEB, XSD
from ontoextract.rdf.turtle import Triples

_COMMON = {"oa": OA, "prov": PROV, "rdf": RDF, "rdfs": RDFS, "schema": SCHEMA, "web": WEB, "xsd": XSD}
COMMON_PREFIXES = {prefix: str(namespace) for prefix, namespace in _COMMON.items()}


class Model:
    def __init__(self, folders: DomainFolders) -> None:
        self.folders = folders
        self.declarations = Triples(folders.shape_files())
        self.ontology = Ontology(folders.ontology())
        self.prefixes = COMMON_PREFIXES | self.declarations.prefixes | self.ontology.triples.prefixes
        self.shapes = Shapes(self.declarations, folders.shapes)
        self.gate = Gate(self.shapes, self.ontology)
        self.shortcuts = Shortcuts(self.declarations)
        self.schemes = Schemes(self.declarations, self.ontology.triples)
        self.views = Views(self.declarations, self.ontology)
        files = [*folders.ontology_files(), *folders.shape_files()]
        self.fingerprint = sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()
        """Changes whenever the domain's Turtle does."""


@cache
def load_model(folders: DomainFolders) -> Model:
    return Model(folders)


def prefixes_of(domains: Iterable[DomainFolders]) -> dict[str, str]:
    """The prefixes of these domains' Turtle, and those that every graph uses."""
    return COMMON_PREFIXES | {name: iri for folders in domains for name, iri in load_model(folders).prefixes.items()}
