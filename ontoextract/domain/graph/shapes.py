"""A domain's SHACL shapes, and what they say about each property. `claims/shacl.py` validates with them."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import REC, SH
from ontoextract.rdf.turtle import Term, Triples


@dataclass(frozen=True)
class ExpectedValue:
    """What the shapes require of a property's values."""

    datatype: NamedNode | None
    class_: NamedNode | None
    choices: list[NamedNode]
    is_iri: bool


@dataclass(frozen=True, eq=False)
class Shapes:
    triples: Triples
    """All that the files in `shapes/` say: the shapes, and also the views, shortcuts and identity rules."""

    def single_valued(self, class_: Value) -> set[Term | None]:
        """Return the properties of which the shapes for this class allow at most one value."""
        return {
            self.triples.one(shape, SH.path)
            for shape in self._property_shapes([class_])
            if self.triples.text(self.triples.one(shape, REC.stated) or shape, SH.maxCount) == "1"
        }

    def expected(self, classes: Iterable[Value], property_: NamedNode) -> ExpectedValue:
        """Return what the shapes for these classes require of the property's values."""
        triples = self.triples
        shapes = [shape for shape in self._property_shapes(classes) if triples.one(shape, SH.path) == property_]
        shapes += [
            nested for shape in shapes for link in (SH.node, REC.stated) for nested in triples.objects(shape, link)
        ]

        def first_iri(parameter: NamedNode) -> NamedNode | None:
            return next(filter(None, (triples.named(shape, parameter) for shape in shapes)), None)

        choices = (choice for shape in shapes for choice in triples.items(triples.one(shape, SH["in"])))
        return ExpectedValue(
            datatype=first_iri(SH.datatype),
            class_=first_iri(SH["class"]),
            choices=[choice for choice in choices if isinstance(choice, NamedNode)],
            is_iri=first_iri(SH.nodeKind) not in (None, SH.Literal),
        )

    def _property_shapes(self, classes: Iterable[Value]) -> list[Term]:
        node_shapes = (shape for class_ in classes for shape in self.triples.subjects(SH.targetClass, class_))
        return [shape for node_shape in node_shapes for shape in self.triples.objects(node_shape, SH.property)]
