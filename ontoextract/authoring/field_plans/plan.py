"""The `FieldPlan`: all that is drafted or learnt about reading one property."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.kinds import Feature, Sample, Source, Test
from ontoextract.authoring.field_plans.properties import Property
from ontoextract.authoring.field_plans.turtle_text import Description
from ontoextract.authoring.field_plans.wording import families
from ontoextract.rdf.namespaces import EX, RDF, Namespace, local_name


@dataclass(frozen=True)
class FieldPlan:
    """A field with its finders, extractors and weights, ready to be written as Turtle."""

    about: Property
    namespace: Namespace
    wrapper: NamedNode
    many: bool
    finders: dict[NamedNode, Description] = field(default_factory=dict)
    """The concepts and data extractors that it may name. Only those that it does are written."""
    scores: dict[Source, float] = field(default_factory=dict)
    weights: dict[Feature, float] = field(default_factory=dict)
    markup: Source | None = None
    markup_blocks: str = ""
    samples: dict[Source, list[Sample]] = field(default_factory=dict)
    competes_with: tuple[NamedNode, ...] = ()
    differs_from: tuple[NamedNode, ...] = ()
    existing: NamedNode | None = None
    """The field, if the domain declares it already."""
    found: int = 0
    """On how many labelled pages a right value was among its candidates."""
    remark: str = ""

    def name(self, role: str) -> NamedNode:
        """Return the IRI for one of the field's own declarations."""
        return self.namespace[f"{quote(self.about.key)}-{role}"]

    @property
    def iri(self) -> NamedNode:
        return self.existing or self.name("field")

    @property
    def in_entry(self) -> Feature:
        """The test that a candidate follows one of the field's labels, as in a form."""
        return (Test(EX.inValue, self.name("entry")),)

    def extractor(self, source: Source) -> NamedNode:
        return self.name(f"from-{source.name}")


def concept(terms: Sequence[Literal], includes: Sequence[NamedNode] = ()) -> Description:
    return {RDF.type: [EX.Concept], EX.term: list(dict.fromkeys(terms)), EX.includes: list(includes)}


def call(function: str, **arguments: NamedNode | None) -> Description:
    """Return a data extractor that calls a function with those of the arguments that are given."""
    given = [{EX.name: [Literal(name)], EX.finder: [finder]} for name, finder in arguments.items() if finder]
    return {RDF.type: [EX.DataExtractor], EX.function: [Literal(function)], EX.argument: given}


def pattern(expression: str) -> Description:
    return {RDF.type: [EX.DataExtractor], EX.pattern: [Literal(expression)]}


def family_name(family: NamedNode, namespace: Namespace) -> NamedNode:
    return namespace[f"{local_name(family)}Words"]


def family_concepts(namespace: Namespace) -> dict[NamedNode, Description]:
    """Return a concept for each family of words, so that a draft has its own copy to edit."""
    return {
        family_name(iri, namespace): concept([Literal(one.text, language=one.language) for one in family.phrases])
        for iri, family in families().items()
    }
