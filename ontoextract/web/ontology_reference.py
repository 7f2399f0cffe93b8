"""What a domain's ontology says of each of its terms, gathered for people to read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from ontoextract.common.decoding import decode
from ontoextract.domain.domain import Domain
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, SH, SKOS, Namespace, local_name
from ontoextract.rdf.turtle import Term, Triples

DCTERMS = Namespace("http://purl.org/dc/terms/")
_CLASSES = (OWL.Class, RDFS.Class)
_PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty, RDF.Property)
_ALIGNMENTS = {
    OWL.equivalentClass: "equivalent",
    OWL.equivalentProperty: "equivalent",
    RDFS.subClassOf: "subclass",
    RDFS.subPropertyOf: "subproperty",
    SKOS.exactMatch: "exact match",
    SKOS.closeMatch: "close match",
    SKOS.broadMatch: "broader match",
    SKOS.narrowMatch: "narrower match",
    SKOS.relatedMatch: "related",
}


def in_english(values: Iterable[Term]) -> str:
    """Or else in any language. On one line."""
    texts = [value for value in values if isinstance(value, Literal)]
    best = min(texts, key=lambda text: not (text.language or "en").startswith("en"), default=None)
    return " ".join(best.value.split()) if best else ""


def definition_of(triples: Triples, term: Term) -> str:
    return in_english(triples.objects(term, SKOS.definition) or triples.objects(term, RDFS.comment))


@dataclass(frozen=True)
class Entry:
    iri: NamedNode
    label: str
    translations: list[Literal]
    definition: str
    parents: list[NamedNode]
    """A class's superclasses, a property's superproperties, or an individual's classes."""
    domain: list[NamedNode]
    range: list[NamedNode]
    disjoint: list[NamedNode]
    is_single: bool
    alignments: list[tuple[str, NamedNode]]


class Reference:
    """It covers the domains that this one extends too, since its data uses their terms."""

    def __init__(self, domain: Domain) -> None:
        self.domain, self.name = domain, domain.name
        self._all, self._shapes = domain.triples, domain.shapes.triples
        self._files = [
            [path for path in domain.folders.ontology_files() if path.is_relative_to(it.ontologies) and _defines(path)]
            for it in domain.folders.lineage
        ]
        self._triples = Triples(path for files in self._files for path in files)
        self.published = Triples(next(filter(None, reversed(self._files)), []))
        """The domain's own files that declare terms; if it has none, those of the domain that it extends."""
        self.iri = next(iter(self.published.instances(OWL.Ontology)), None)
        self.title = self.header(DCTERMS.title) or self.header(RDFS.label) or self.name
        self.description = self.header(DCTERMS.description) or self.header(RDFS.comment)
        self._terms = {it: None for it in self._triples.subjects(RDF.type) if self._is_term(it)}

    def header(self, property_: NamedNode) -> str:
        values = self.published.objects(self.iri, property_) if self.iri else []
        return in_english(values) or next((it.value for it in values if isinstance(it, NamedNode)), "")

    def _is_term(self, term: Term) -> bool:
        """Not another vocabulary's term that is only declared, and not an extractor."""
        about = self._triples.about(term)
        types = about[RDF.type]
        kinds = (*_CLASSES, *_PROPERTIES, OWL.NamedIndividual)
        is_typed = any(it in kinds or OWL.Class in self._triples.objects(it, RDF.type) for it in types)
        is_own = self.iri is not None and term.value.startswith(self.iri.value)
        return isinstance(term, NamedNode) and is_typed and SKOS.Concept not in types and (is_own or len(about) > 1)

    @cached_property
    def classes(self) -> list[Entry]:
        return [self._entry(it) for it in self._terms if self._is_a(it, _CLASSES)]

    @cached_property
    def properties(self) -> list[Entry]:
        return [self._entry(it) for it in self._terms if self._is_a(it, _PROPERTIES)]

    @cached_property
    def individuals(self) -> list[Entry]:
        return [self._entry(it) for it in self._terms if not self._is_a(it, (*_CLASSES, *_PROPERTIES))]

    @cached_property
    def anchors(self) -> dict[Term, str]:
        """A term's local name, so that its hash IRI finds it. A later namesake gets a number."""
        uses, anchors = Counter[str](), dict[Term, str]()
        for term in (*self._terms, *(it for scheme in self.domain.schemes for it in scheme.broader)):
            uses[name := local_name(term.value)] += 1
            anchors.setdefault(term, name if uses[name] == 1 else f"{name}-{uses[name]}")
        return anchors

    def _is_a(self, term: Term, kinds: tuple[NamedNode, ...]) -> bool:
        return any(it in kinds for it in self._triples.objects(term, RDF.type))

    def _entry(self, term: Term) -> Entry:
        assert isinstance(term, NamedNode)
        labels = [it for it in self._all.objects(term, RDFS.label) if isinstance(it, Literal)]
        types = [it for it in self._named(term, RDF.type) if it in self._terms]
        constraints = self._shapes.subjects(SH.path, term)
        kinds = [it for constraint in constraints for it in self._allowed_by(constraint)]
        return Entry(
            iri=term,
            label=in_english(labels) or local_name(term),
            translations=[it for it in labels if it.language and not it.language.startswith("en")],
            definition=definition_of(self._all, term),
            parents=[*self._named(term, RDFS.subClassOf), *self._named(term, RDFS.subPropertyOf), *types],
            domain=self._named(term, RDFS.domain) or self._constrained_by(constraints),
            range=self._named(term, RDFS.range) or list(dict.fromkeys(kinds)),
            disjoint=self._disjoint_with(term),
            is_single=self._is_a(term, (OWL.FunctionalProperty,))
            or (bool(constraints) and all(self._shapes.text(it, SH.maxCount) == "1" for it in constraints)),
            alignments=[
                (relation, other)
                for property_, relation in _ALIGNMENTS.items()
                for other in self._named(term, property_)
                if other not in self._terms
            ],
        )

    def _named(self, term: Term, property_: NamedNode) -> list[NamedNode]:
        """A union counts as its members."""
        values = self._all.objects(term, property_)
        members = (it for value in values for it in self._all.items(self._all.one(value, OWL.unionOf)) or [value])
        return [it for it in dict.fromkeys(members) if isinstance(it, NamedNode)]

    def _constrained_by(self, constraints: list[Term]) -> list[NamedNode]:
        """The most general of the classes at which these property shapes are aimed."""
        shapes, above = self._shapes, self.domain.ontology.superclasses
        holders = (shape for constraint in constraints for shape in shapes.subjects(SH.property, constraint))
        targets = {it: None for shape in holders for it in shapes.objects(shape, SH.targetClass)}
        return [it for it in targets if isinstance(it, NamedNode) and targets.keys().isdisjoint(above(it))]

    def _allowed_by(self, constraint: Term) -> list[NamedNode]:
        shapes = (constraint, *self._shapes.objects(constraint, SH.node))
        return [
            it for shape in shapes for kind in (SH["class"], SH.datatype) if (it := self._shapes.named(shape, kind))
        ]

    def _disjoint_with(self, term: Term) -> list[NamedNode]:
        triples = self._triples
        groups = [
            triples.items(triples.one(it, OWL.members)) for it in triples.subjects(RDF.type, OWL.AllDisjointClasses)
        ]
        others = [*triples.objects(term, OWL.disjointWith), *triples.subjects(OWL.disjointWith, term)]
        others += (it for group in groups if term in group for it in group)
        return [it for it in dict.fromkeys(others) if isinstance(it, NamedNode) and it != term]


def _defines(path: Path) -> bool:
    text = decode(path.read_bytes())  # Most files hold only extractors, and need no parsing here.
    if "Class" not in text and "Property" not in text:
        return False
    triples = Triples([path])
    return any(triples.instances(kind) for kind in (*_CLASSES, *_PROPERTIES))
