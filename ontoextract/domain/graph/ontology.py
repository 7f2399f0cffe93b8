"""What the graph needs from an ontology: the class hierarchy, and names for people to read."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from pyoxigraph import Literal, NamedNode

from ontoextract.rdf.facts import Fact, Value
from ontoextract.rdf.namespaces import RDF, RDFS, local_name
from ontoextract.rdf.turtle import Term, Triples

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


class Ontology:
    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self.short = cache(triples.short)
        self._superclasses = {class_: self._climb(class_) for class_ in triples.subjects(RDFS.subClassOf)}

    def _climb(self, class_: Term) -> list[NamedNode]:
        found = [class_]
        for known in found:
            found.extend(parent for parent in self.triples.objects(known, RDFS.subClassOf) if parent not in found)
        return [parent for parent in found[1:] if isinstance(parent, NamedNode)]

    def superclasses(self, class_: Value) -> list[NamedNode]:
        """Nearest first."""
        return self._superclasses.get(class_, [])

    def family(self, class_: Term | None) -> list[NamedNode]:
        """The class and all below it."""
        found = [class_, *(child for child, parents in self._superclasses.items() if class_ in parents)]
        return [member for member in found if isinstance(member, NamedNode)]

    def range(self, property_: NamedNode) -> NamedNode | None:
        return self.triples.named(property_, RDFS.range)

    def individuals(self, property_: NamedNode) -> list[NamedNode]:
        """The ontology's own values for a property."""
        return self.triples.instances(class_) if (class_ := self.range(property_)) else []

    def most_specific(self, classes: Iterable[Value]) -> Value | None:
        return max(classes, key=lambda class_: (len(self.superclasses(class_)), class_.value), default=None)

    def with_superclasses(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        for fact in facts:
            yield fact
            if fact.property == RDF.type:
                yield from (Fact(fact.subject, RDF.type, parent) for parent in self.superclasses(fact.value))

    def label(self, term: NamedNode) -> str:
        """The English label, or else the local name."""
        for label in self.triples.objects(term, RDFS.label):
            if isinstance(label, Literal) and label.language in (None, "en"):
                return label.value
        return local_name(term)

    def plain(self, value: Value) -> str:
        """A value as text. One of the ontology's own terms is a keyword: `InPerson` is `in-person`."""
        if isinstance(value, NamedNode) and self.triples.about(value):
            return _WORD_START.sub("-", local_name(value)).lower()
        return value.value
