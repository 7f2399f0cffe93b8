"""The statements by which the default graph tells how sure each merged value is."""

from collections.abc import Iterator, Mapping

from pyoxigraph import Literal, NamedNode

from ontoextract.identity.merge import MergedEntity
from ontoextract.rdf.facts import Fact, Value
from ontoextract.rdf.namespaces import WEB, XSD, local_name


def assessment_facts(record: NamedNode, merged: MergedEntity, iris: Mapping[Value, NamedNode]) -> Iterator[Fact]:
    """Yield an assessment of each single value and shortcut of a record, and of each part's main value.

    The items of lists are left out: they are most of a record's values, and few would ask.
    """
    of_parts: dict[Value, float] = {}
    for slot, assessment in merged.assessments.items():
        winner, confidence = merged.slots[slot][0], assessment.confidence
        if not slot.key:
            yield from _assessment(record, slot.property, confidence)
        if winner.rule and winner.rule.main_value and not winner.rule.shared and winner.value in iris:
            of_parts[winner.value] = confidence
            yield from _assessment(iris[winner.value], winner.rule.main_value, confidence)
    for shortcut, part in merged.shortcut_parts.items():
        if part in of_parts and merged.facts.get(record, shortcut):
            yield from _assessment(record, shortcut, of_parts[part])


def _assessment(subject: NamedNode, property_: NamedNode, confidence: float) -> Iterator[Fact]:
    node = NamedNode(f"{subject.value}#confidence-{local_name(property_)}")
    yield Fact(node, WEB.assesses, subject)
    yield Fact(node, WEB.assessedProperty, property_)
    yield Fact(node, WEB.probability, Literal(f"{confidence:.2f}", datatype=XSD.decimal))
