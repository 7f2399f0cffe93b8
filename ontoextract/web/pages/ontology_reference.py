"""Collects what a domain's ontology and shapes say about each of its terms, for its reference page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.vocabularies import CLASS_TYPES, PROPERTY_TYPES, ontology_files, term_files
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, SH, SKOS, Namespace, local_name
from ontoextract.rdf.turtle import Term, Triples

DCTERMS = Namespace("http://purl.org/dc/terms/")
_ALIGNMENT_LABELS = {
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
    """Return the first English or untagged literal, or else one in any language, on one line."""
    literals = [value for value in values if isinstance(value, Literal)]
    best = min(literals, key=lambda literal: not _is_english(literal), default=None)
    return " ".join(best.value.split()) if best else ""


def definition_of(triples: Triples, term: Term) -> str:
    """Return a term's `skos:definition`, or else its `rdfs:comment`."""
    return in_english(triples.objects(term, SKOS.definition) or triples.objects(term, RDFS.comment))


@dataclass(frozen=True)
class TermDescription:
    """The reference entry of a class, a property or an individual."""

    iri: NamedNode
    label: str
    translations: list[Literal]
    definition: str
    parents: list[NamedNode]
    """A class's superclasses, a property's superproperties, or an individual's classes."""
    domain: list[NamedNode]
    range: list[NamedNode]
    disjoint: list[NamedNode]
    is_single_valued: bool
    alignments: list[tuple[str, NamedNode]]
    """Each related term of another vocabulary, after the name of the relation."""


class OntologyReference:
    """The terms of a domain. It includes those of the domains that it extends, because its data uses them too."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._ontology = domain.triples
        self._shapes = domain.shapes.triples
        lineage = domain.folders.lineage
        self._declarations = Triples(path for folders in lineage for path in term_files(folders.ontologies))
        self.published = Triples(ontology_files(domain.folders))
        """The RDF that is served: the domain's own files that declare terms, or else those of the one it extends."""
        self.iri = next(iter(self.published.instances(OWL.Ontology)), None)
        self.title = self.header(DCTERMS.title) or self.header(RDFS.label) or domain.name
        self.description = self.header(DCTERMS.description) or self.header(RDFS.comment)
        self._terms = dict.fromkeys(filter(self._is_documented, self._declarations.subjects(RDF.type)))

    def header(self, property_: NamedNode) -> str:
        """Return a value of the ontology's own description: a text, or else an IRI. It is empty if there is none."""
        values = self.published.objects(self.iri, property_) if self.iri else []
        return in_english(values) or next((value.value for value in values if isinstance(value, NamedNode)), "")

    @cached_property
    def classes(self) -> list[TermDescription]:
        return [self._describe(term) for term in self._terms if self._has_type(term, CLASS_TYPES)]

    @cached_property
    def properties(self) -> list[TermDescription]:
        return [self._describe(term) for term in self._terms if self._has_type(term, PROPERTY_TYPES)]

    @cached_property
    def individuals(self) -> list[TermDescription]:
        other_types = (*CLASS_TYPES, *PROPERTY_TYPES)
        return [self._describe(term) for term in self._terms if not self._has_type(term, other_types)]

    @cached_property
    def anchors(self) -> dict[Term, str]:
        """The HTML id of each term and concept.

        It is the local name, so that a hash IRI leads to its entry. A later term with the same name gets a number.
        """
        concepts = (concept for scheme in self.domain.schemes for concept in scheme.broader)
        uses: Counter[str] = Counter()
        anchors: dict[Term, str] = {}
        for term in (*self._terms, *concepts):
            name = local_name(term.value)
            uses[name] += 1
            anchors.setdefault(term, name if uses[name] == 1 else f"{name}-{uses[name]}")
        return anchors

    def _is_documented(self, term: Term) -> bool:
        """Leave out extractors, SKOS concepts, and terms of other vocabularies that are declared but not named."""
        statements = self._declarations.about(term)
        types = statements[RDF.type]
        if not isinstance(term, NamedNode) or SKOS.Concept in types:
            return False
        is_term = self._has_type(term, (*CLASS_TYPES, *PROPERTY_TYPES, OWL.NamedIndividual))
        is_instance = any(self._has_type(type_, (OWL.Class,)) for type_ in types)
        is_own = self.iri is not None and term.value.startswith(self.iri.value)
        is_named_by_shape = not self._ontology.objects(term, RDFS.label) and bool(self.domain.ontology.labels(term))
        return (is_term or is_instance) and (is_own or len(statements) > 1 or is_named_by_shape)

    def _has_type(self, term: Term, types: tuple[NamedNode, ...]) -> bool:
        return any(type_ in types for type_ in self._declarations.objects(term, RDF.type))

    def _describe(self, term: Term) -> TermDescription:
        assert isinstance(term, NamedNode)
        labels = self.domain.ontology.labels(term)
        classes = [class_ for class_ in self._iris(term, RDF.type) if class_ in self._terms]
        property_shapes = self._shapes.subjects(SH.path, term)
        descriptions = (text for shape in property_shapes for text in self._shapes.objects(shape, SH.description))
        return TermDescription(
            iri=term,
            label=in_english(labels) or local_name(term),
            translations=[label for label in labels if not _is_english(label)],
            definition=definition_of(self._ontology, term) or in_english(descriptions),
            parents=[*self._iris(term, RDFS.subClassOf), *self._iris(term, RDFS.subPropertyOf), *classes],
            domain=self._iris(term, RDFS.domain) or self._domain_from_shapes(property_shapes),
            range=self._iris(term, RDFS.range) or self._range_from_shapes(property_shapes),
            disjoint=self._disjoint_classes(term),
            is_single_valued=self._has_type(term, (OWL.FunctionalProperty,)) or self._allow_one_value(property_shapes),
            alignments=[
                (relation, other)
                for property_, relation in _ALIGNMENT_LABELS.items()
                for other in self._iris(term, property_)
                if other not in self._terms
            ],
        )

    def _iris(self, term: Term, property_: NamedNode) -> list[NamedNode]:
        """Return the IRIs among a term's values, with each `owl:unionOf` replaced by its members."""
        members: list[Term] = []
        for value in self._ontology.objects(term, property_):
            members += self._ontology.items(self._ontology.one(value, OWL.unionOf)) or [value]
        return _unique_iris(members)

    def _domain_from_shapes(self, property_shapes: list[Term]) -> list[NamedNode]:
        """Return the most general of the classes that these property shapes apply to."""
        targets: list[Term] = []
        for property_shape in property_shapes:
            for node_shape in self._shapes.subjects(SH.property, property_shape):
                targets += self._shapes.objects(node_shape, SH.targetClass)
        superclasses = self.domain.ontology.superclasses
        return [target for target in _unique_iris(targets) if set(targets).isdisjoint(superclasses(target))]

    def _range_from_shapes(self, property_shapes: list[Term]) -> list[NamedNode]:
        """Return the classes and datatypes that these property shapes require, also through `sh:node` or `sh:or`."""
        required: list[Term | None] = []
        for property_shape in property_shapes:
            alternatives = self._shapes.items(self._shapes.one(property_shape, SH["or"]))
            for shape in (property_shape, *self._shapes.objects(property_shape, SH.node), *alternatives):
                required += [self._shapes.named(shape, SH["class"]), self._shapes.named(shape, SH.datatype)]
        return _unique_iris(required)

    def _allow_one_value(self, property_shapes: list[Term]) -> bool:
        return bool(property_shapes) and all(self._shapes.text(shape, SH.maxCount) == "1" for shape in property_shapes)

    def _disjoint_classes(self, term: Term) -> list[NamedNode]:
        triples = self._declarations
        others = [*triples.objects(term, OWL.disjointWith), *triples.subjects(OWL.disjointWith, term)]
        for axiom in triples.subjects(RDF.type, OWL.AllDisjointClasses):
            members = triples.items(triples.one(axiom, OWL.members))
            if term in members:
                others += members
        return [other for other in _unique_iris(others) if other != term]


def _is_english(literal: Literal) -> bool:
    return (literal.language or "en").startswith("en")


def _unique_iris(terms: Iterable[Term | None]) -> list[NamedNode]:
    return [term for term in dict.fromkeys(terms) if isinstance(term, NamedNode)]
