"""RDF terms, as a page shows them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.provenance import Statement
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import RDF, RDFS, SCHEMA, SKOS, local_name
from ontoextract.web.ontology_reference import in_english
from ontoextract.web.pages.site_data import SiteData

MOST_SHOWN = 200
_NAMING = (SCHEMA.name, SKOS.prefLabel, RDFS.label)


@dataclass(frozen=True)
class Term:
    text: str
    iri: str | None = None


@dataclass(frozen=True)
class Row:
    property: Term
    values: list[Term]
    more: int


class Terms:
    def __init__(self, publication: SiteData) -> None:
        self._publication = publication

    def show(self, value: Value) -> Term:
        if isinstance(value, Literal):
            return Term(value.value)
        path = self._publication.path(value)
        if path is None:
            return Term(self._concept_name(value) or self._short(value), self._address(value))
        return Term(self.title(value) or path or value.value, value.value)

    def title(self, node: NamedNode) -> str:
        """Its name, or else what its class declares as its summary."""
        publication = self._publication
        if name := next((value for it in _NAMING for value in publication.values(node, it)), None):
            return name.value
        classes = tuple(publication.values(node, RDF.type))
        values: list[str] = []
        for domain in publication.domains:
            for aspect in domain.identity.for_classes(classes).summary:
                reached: list[Value] = [node]
                for step in aspect.path:
                    reached = [it for at in reached if isinstance(at, NamedNode) for it in publication.values(at, step)]
                values += map(domain.ontology.plain, reached)
        return ", ".join(dict.fromkeys(values))

    def class_name(self, facts: Facts, node: NamedNode) -> str:
        for ontology in (domain.ontology for domain in self._publication.domains):
            class_ = ontology.most_specific(facts.classes(node))
            if isinstance(class_, NamedNode) and ontology.triples.about(class_):
                return ontology.label(class_).capitalize()
        return ""

    def rows(self, statements: Iterable[Statement], are_inverse: bool = False) -> list[Row]:
        by_property: dict[NamedNode, list[Value]] = defaultdict(list)
        for subject, property_, value in statements:
            by_property[property_].append(subject if are_inverse else value)
        rows = [
            Row(
                Term(self.label(property_), self._address(property_)),
                sorted(map(self.show, sorted(values, key=str)[:MOST_SHOWN]), key=lambda term: term.text.casefold()),
                max(len(values) - MOST_SHOWN, 0),
            )
            for property_, values in by_property.items()
        ]
        return sorted(rows, key=lambda row: row.property.text.casefold())

    def label(self, property_: NamedNode) -> str:
        labels = (domain.ontology.label(property_) for domain in self._publication.domains)
        return next((label for label in labels if label != local_name(property_)), local_name(property_))

    def _concept_name(self, node: NamedNode) -> str:
        return in_english(self._publication.values(node, SKOS.prefLabel))

    def _address(self, term: NamedNode) -> str:
        """A domain's term leads to its entry on our own reference page, since its IRI need not resolve."""
        for path, reference in self._publication.references.items():
            if anchor := reference.anchors.get(term):
                return f"{self._publication.base}{path}#{anchor}"
        return term.value

    def _short(self, node: NamedNode) -> str:
        for prefix, namespace in self._publication.prefixes.items():
            if node.value.startswith(namespace):
                return f"{prefix}:{node.value.removeprefix(namespace)}"
        return node.value
