"""What the graph needs of a domain's ontology: the class hierarchy, and names for people to read."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from ontoextract.rdf.facts import Fact, Value
from ontoextract.rdf.namespaces import EX, RDF, RDFS, REC, SH, XSD, local_name
from ontoextract.rdf.turtle import Term, Triples

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_ZERO_SECONDS = re.compile(r"(?<=^\d\d:\d\d):00$")


class Ontology:
    """Look-ups in the statements of a domain's `ontologies/`."""

    def __init__(self, triples: Triples, shapes: Triples) -> None:
        self.triples = triples
        self._shape_names = {
            shapes.one(shape, SH.path): shapes.objects(shape, SH.name) for shape in shapes.subjects(SH.name)
        }
        self._described = frozenset(triples.named_subjects())
        self._short_names: dict[Term, str] = {}
        self.hints = frozenset(triples.instances(EX.Hint))
        """The properties that only inform the merge."""
        self.has_plain_values = any(shapes.is_true(view, REC.plainValues) for view in shapes.subjects(REC.plainValues))
        """Whether records show values as `rec:plainValues` says."""
        self._superclasses = {class_: self._find_superclasses(class_) for class_ in triples.subjects(RDFS.subClassOf)}

    @cached_property
    def members(self) -> set[NamedNode]:
        """The named values that concepts mean."""
        return set(filter(None, (self.triples.named(concept, EX.means) for concept in self.triples.subjects(EX.means))))

    def short(self, term: Term) -> str:
        """Return the term as a prefixed name, if one of the ontology's prefixes fits."""
        if (name := self._short_names.get(term)) is None:
            name = self._short_names[term] = self.triples.short(term)
        return name

    def _find_superclasses(self, class_: Term) -> list[NamedNode]:
        found = [class_]
        for known in found:
            found.extend(parent for parent in self.triples.objects(known, RDFS.subClassOf) if parent not in found)
        return [parent for parent in found[1:] if isinstance(parent, NamedNode)]

    def superclasses(self, class_: Value) -> list[NamedNode]:
        """Return all the superclasses of a class, nearest first."""
        return self._superclasses.get(class_, [])

    def family(self, class_: Term | None) -> list[NamedNode]:
        """Return a class and all its subclasses."""
        subclasses = (child for child, parents in self._superclasses.items() if class_ in parents)
        return [member for member in (class_, *subclasses) if isinstance(member, NamedNode)]

    def most_specific(self, classes: Iterable[Value]) -> Value | None:
        """Return the class with the most superclasses. The IRI breaks a tie."""
        return max(classes, key=lambda class_: (len(self.superclasses(class_)), class_.value), default=None)

    def with_superclasses(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """Yield the facts, and after each `rdf:type` fact those that it implies."""
        for fact in facts:
            yield fact
            if fact.property == RDF.type:
                for superclass in self.superclasses(fact.value):
                    yield Fact(fact.subject, RDF.type, superclass)

    def range(self, property_: NamedNode) -> NamedNode | None:
        return self.triples.named(property_, RDFS.range)

    def individuals(self, property_: NamedNode) -> list[NamedNode]:
        """Return the values that the ontology itself defines for a property: the instances of its range."""
        class_ = self.range(property_)
        return self.triples.instances(class_) if class_ else []

    def labels(self, term: NamedNode) -> list[Literal]:
        """Return the term's labels. A property without any, as another vocabulary's is, takes `sh:name`."""
        labels = self.triples.objects(term, RDFS.label) or self._shape_names.get(term, [])
        return [label for label in labels if isinstance(label, Literal)]

    def label(self, term: NamedNode) -> str:
        """Return the term's English label, or else its local name."""
        for label in self.labels(term):
            if label.language in (None, "en"):
                return label.value
        return local_name(term)

    def plain(self, value: Value) -> str:
        """Return a value as plain text. One of the ontology's own terms becomes a keyword: `InPerson`, `in-person`."""
        if self.has_plain_values:
            if isinstance(value, Literal) and value.datatype == XSD.time:
                return _ZERO_SECONDS.sub("", value.value)
            return local_name(value.value) if value in self.members else value.value
        if value in self._described:
            return _CAMEL_CASE_BOUNDARY.sub("-", local_name(value.value)).lower()
        return value.value
