"""All that a domain declares about its graph, compiled once."""

from functools import cache
from hashlib import sha256

from ontoextract.graph.gate import Gate
from ontoextract.graph.ontology import Ontology
from ontoextract.graph.shapes import Shapes
from ontoextract.graph.shortcuts import Shortcuts
from ontoextract.graph.views import Views
from ontoextract.knowledge.folders import DomainFolders
from ontoextract.knowledge.turtle import Triples


class Model:
    def __init__(self, folders: DomainFolders) -> None:
        self.folders = folders
        self.declarations = Triples(folders.shape_files())
        self.ontology = Ontology(Triples(folders.ontology_files()))
        self.prefixes = self.declarations.prefixes | self.ontology.triples.prefixes
        self.shapes = Shapes(self.declarations, folders.shapes)
        self.gate = Gate(self.shapes, self.ontology)
        self.shortcuts = Shortcuts(self.declarations)
        self.views = Views(self.declarations, self.ontology)
        files = [*folders.ontology_files(), *folders.shape_files()]
        self.fingerprint = sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()
        """Changes whenever the domain's Turtle does."""


@cache
def load_model(folders: DomainFolders) -> Model:
    return Model(folders)
