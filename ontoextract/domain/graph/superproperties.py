"""The super-properties that the published graph states, so that a query needs no reasoner."""

from collections.abc import Iterator, Mapping, Sequence

from pyoxigraph import NamedNode

from ontoextract.rdf.namespaces import OWL, RDFS, SH
from ontoextract.rdf.turtle import Term, Triples

Superproperties = Mapping[NamedNode, Sequence[NamedNode]]
"""For each property, all those that are stated along with it."""


def implied_superproperties(ontologies: Sequence[Triples], shapes: Sequence[Triples]) -> Superproperties:
    """Return the super-properties, at any distance, that can be added without changing a record or a validation.

    That leaves out a property that a shape or a view names, which has values of its own, and whatever would be added
    to the nodes of a closed shape.
    """
    named = {value for triples in shapes for _, _, value in triples.statements()}
    excluded = named | {OWL.topObjectProperty, OWL.topDataProperty}
    closed = {path for triples in shapes for path in _paths_of_closed_shapes(triples)}
    implied = {}
    for property_ in (subject for triples in ontologies for subject in triples.subjects(RDFS.subPropertyOf)):
        lineage = [property_]
        for known in lineage:
            parents = (parent for triples in ontologies for parent in triples.objects(known, RDFS.subPropertyOf))
            lineage.extend(parent for parent in parents if parent not in lineage)
        added = [parent for parent in lineage[1:] if isinstance(parent, NamedNode) and parent not in excluded]
        if added and isinstance(property_, NamedNode) and property_ not in closed:
            implied[property_] = added
    return implied


def _paths_of_closed_shapes(shapes: Triples) -> Iterator[Term]:
    for shape in shapes.subjects(SH.closed):
        if shapes.is_true(shape, SH.closed):
            yield from shapes.items(shapes.one(shape, SH.ignoredProperties))
            for property_shape in shapes.objects(shape, SH.property):
                yield from shapes.objects(property_shape, SH.path)
