"""Look-ups in OWL, RDFS, SKOS, SHACL and schema.org's way of giving domains and ranges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode

from ontoextract.authoring.field_plans.wording import label_words
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, SH, SKOS, local_name
from ontoextract.rdf.turtle import Term, Triples

_LABELS = (SH.name, SKOS.prefLabel, RDFS.label, SKOS.altLabel, SKOS.hiddenLabel)
_DEFINITIONS = (SH.description, SKOS.definition, RDFS.comment)
_CLASS_TYPES = (OWL.Class, RDFS.Class)
_PROPERTY_TYPES = (OWL.DatatypeProperty, OWL.ObjectProperty, OWL.FunctionalProperty, RDF.Property)
_RESTRICTED_RANGES = (OWL.allValuesFrom, OWL.someValuesFrom, OWL.onClass, OWL.onDataRange)
_TOWARDS_SCHEME = (RDFS.subClassOf, OWL.equivalentClass, OWL.intersectionOf, SH.node, SH.property, RDF.first, RDF.rest)


class Schema:
    """The statements of a user's ontologies and shapes, indexed both ways."""

    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self._referrers: dict[tuple[NamedNode, Term], list[Term]] = defaultdict(list)
        for subject, predicate, value in triples.statements():
            self._referrers[predicate, value].append(subject)
        self._predicates = list(dict.fromkeys(predicate for predicate, _ in self._referrers))

    def referrers(self, predicate: NamedNode, value: Term) -> list[Term]:
        return self._referrers.get((predicate, value), [])

    def values(self, subjects: Iterable[Term], *predicates: NamedNode) -> list[Term]:
        objects = self.triples.objects
        return list(dict.fromkeys(value for one in subjects for link in predicates for value in objects(one, link)))

    def predicates_named(self, name: str) -> list[NamedNode]:
        """Return the predicates with this local name: `domainIncludes` is in three namespaces."""
        return [predicate for predicate in self._predicates if local_name(predicate) == name]

    def labels(self, term: NamedNode, *shapes: Term) -> list[Literal]:
        """Return the names that the shapes give a term, then its labels, and then its local name."""
        labels = self.values([*shapes, term], *_LABELS, *self.predicates_named("alternateName"))
        return [*(label for label in labels if isinstance(label, Literal)), Literal(local_name(term))]

    def definitions(self, *terms: Term) -> list[Literal]:
        return [text for text in self.values(terms, *_DEFINITIONS) if isinstance(text, Literal)]

    def classes(self) -> list[NamedNode]:
        """Return the classes that are declared, targeted by a shape, or the domain of a property."""
        declared = (class_ for type_ in _CLASS_TYPES for class_ in self.referrers(RDF.type, type_))
        links = (SH.targetClass, RDFS.domain, *self.predicates_named("domainIncludes"))
        used = self.alternatives(value for predicate, value in self._referrers if predicate in links)
        return _named([*declared, *used])

    def ancestors(self, term: Term) -> list[Term]:
        """Return a class or property, and then all that it specialises or equals, restrictions included."""
        found = [term]
        for known in found:
            links = (RDFS.subClassOf, RDFS.subPropertyOf, OWL.equivalentClass, OWL.equivalentProperty)
            parts = (part for head in self.values([known], OWL.intersectionOf) for part in self.triples.items(head))
            found += [other for other in (*self.values([known], *links), *parts) if other not in found]
        return found

    def descendants(self, class_: Term) -> list[Term]:
        found = [class_]
        for known in found:
            found += [child for child in self.referrers(RDFS.subClassOf, known) if child not in found]
        return found

    def alternatives(self, classes: Iterable[Term]) -> list[Term]:
        """Replace each union by its members, and each restricted datatype by its base."""
        found = list(dict.fromkeys(classes))
        for class_ in found:
            if isinstance(class_, BlankNode):
                members = self.triples.items(self.triples.one(class_, OWL.unionOf))
                found += [one for one in (*members, *self.values([class_], OWL.onDatatype)) if one not in found]
        return found

    def node_shapes(self, class_: Term) -> list[Term]:
        """Return the shapes that apply to a class's instances. A class that has property shapes is one itself."""
        classes = self.ancestors(class_)
        shapes = [shape for one in classes for shape in self.referrers(SH.targetClass, one)]
        return self.with_included([*shapes, *(one for one in classes if self.triples.objects(one, SH.property))])

    def with_included(self, shapes: Iterable[Term]) -> list[Term]:
        found = list(dict.fromkeys(shapes))
        for shape in found:
            conjuncts = (part for head in self.values([shape], SH["and"]) for part in self.triples.items(head))
            found += [other for other in (*self.values([shape], SH.node), *conjuncts) if other not in found]
        return found

    def paths(self, node_shapes: Iterable[Term]) -> dict[tuple[NamedNode, ...], list[Term]]:
        """Return the property shapes by their paths. Only a property or a sequence of them can be filled."""
        found = defaultdict(list)
        for shape in self.values(node_shapes, SH.property):
            steps = self.triples.items(self.triples.one(shape, SH.path)) or self.triples.objects(shape, SH.path)
            is_off = self.triples.is_true(shape, SH.deactivated) or self.triples.text(shape, SH.maxCount) == "0"
            path = tuple(step for step in steps if isinstance(step, NamedNode))
            if path and len(path) == len(steps) and path != (RDF.type,) and not is_off:
                found[path].append(shape)
        return found

    def own_properties(self, class_: Term) -> list[NamedNode]:
        """Return the properties that have the class or an ancestor as their domain, or that it restricts."""
        classes = set(self.ancestors(class_))
        owned = (
            property_
            for property_ in self.triples.subjects(RDFS.domain)
            if not classes.isdisjoint(self.alternatives(self.triples.objects(property_, RDFS.domain)))
        )
        return _named([*owned, *self.values(self.ancestors(class_), OWL.onProperty)])

    def suggested_properties(self, class_: Term) -> list[NamedNode]:
        """Return the properties whose `domainIncludes` has the class or an ancestor, less the superseded ones."""
        links, superseded = self.predicates_named("domainIncludes"), self.predicates_named("supersededBy")
        found = (one for parent in self.ancestors(class_) for link in links for one in self.referrers(link, parent))
        return _named(one for one in found if not self.values([one], *superseded))

    def free_properties(self) -> list[NamedNode]:
        """Return the declared properties that have no domain."""
        links = (RDFS.domain, *self.predicates_named("domainIncludes"))
        declared = (one for type_ in _PROPERTY_TYPES for one in self.referrers(RDF.type, type_))
        return _named(one for one in declared if not self.values([one], *links))

    def restrictions(self, class_: Term, property_: NamedNode) -> list[Term]:
        return [one for one in self.ancestors(class_) if property_ in self.triples.objects(one, OWL.onProperty)]

    def ranges(self, class_: Term, property_: NamedNode, shapes: list[Term]) -> list[Term]:
        """Return what a property's values may be: by its shapes, or else by a restriction, or else by its range."""
        options = [one for head in self.values(shapes, SH["or"], SH.xone) for one in self.triples.items(head)]
        shapes = self.with_included([*shapes, *options])
        links = (RDFS.range, *self.predicates_named("rangeIncludes"))
        stated = (
            self.values(shapes, SH.datatype, SH["class"]) or self.values(shapes, SH.targetClass),
            self.values(self.restrictions(class_, property_), *_RESTRICTED_RANGES),
            *(self.values([one], *links) for one in self.ancestors(property_)),
        )
        return self.alternatives(next(filter(None, stated), []))

    def listed_members(self, shapes: list[Term], ranges: list[Term]) -> list[Term]:
        """Return the values that `sh:in` or `owl:oneOf` lists."""
        classes = (*ranges, *self.values(ranges, OWL.equivalentClass))
        heads = self.values(self.with_included(shapes), SH["in"]) or self.values(classes, OWL.oneOf)
        return [member for head in heads for member in self.triples.items(head)]

    def instances(self, property_: NamedNode, shapes: list[Term], ranges: list[Term]) -> list[Term]:
        """Return the concepts of the scheme that a property draws on, or else the instances of its ranges."""
        schemes = self.referrers(RDF.type, SKOS.ConceptScheme)
        linked = [scheme for scheme in self._near([property_, *shapes, *ranges]) if scheme in schemes]
        if not linked and SKOS.Concept in ranges:
            words = self._label_words(property_)
            linked = [one for one in schemes if isinstance(one, NamedNode) and words & self._label_words(one)]
        if linked:
            return self._concepts(linked)
        classes = (class_ for range_ in ranges for class_ in self.descendants(range_))
        return [*_named(one for class_ in classes for one in self.referrers(RDF.type, class_))]

    def _label_words(self, term: NamedNode) -> set[str]:
        """Return the starts of the words of a term's labels, which singular and plural share."""
        return {word[:5] for label in self.labels(term) for word in label_words(label.value) if len(word) > 3}

    def _near(self, terms: list[Term]) -> Iterator[Term]:
        """Yield the terms, and all that they, their restrictions and their nested shapes refer to."""
        found = list(terms)
        for known in found:
            yield known
            yield from (value for values in self.triples.about(known).values() for value in values)
            found += [other for other in self.values([known], *_TOWARDS_SCHEME) if other not in found]

    def _concepts(self, schemes: list[Term]) -> list[Term]:
        inside = (
            one for link in (SKOS.inScheme, SKOS.topConceptOf) for top in schemes for one in self.referrers(link, top)
        )
        found = list(dict.fromkeys([*inside, *self.values(schemes, SKOS.hasTopConcept)]))
        seen = set(found)
        for known in found:
            narrower = [*self.values([known], SKOS.narrower), *self.referrers(SKOS.broader, known)]
            found += [one for one in dict.fromkeys(narrower) if one not in seen]
            seen.update(narrower)
        return found


def _named(terms: Iterable[Term]) -> list[NamedNode]:
    return [term for term in dict.fromkeys(terms) if isinstance(term, NamedNode)]
