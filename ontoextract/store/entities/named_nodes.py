"""Describing the shared nodes whose class has a `rec:namedBy`: each has one name, however its pages spell it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.naming_rules import NamingRule
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.names.affiliation import parse_affiliation
from ontoextract.identity.names.vocabulary import vocabulary_of
from ontoextract.rdf.facts import Fact, Facts, Value, local
from ontoextract.rdf.namespaces import OWL
from ontoextract.store.db.ledger import Ledger


def read_spelling(naming: NamingRule, facts: Facts, node: Value) -> tuple[str, str, str]:
    """Return a node's name as written, its country, and the name without departments and address."""
    text, country = (
        next((fact.value.value for fact in facts.all_about(node) if fact.property == property_), "")
        for property_ in (naming.name, naming.country)
    )
    return text, country, parse_affiliation(vocabulary_of(naming), text, country).body.text


def with_written_names(merged: MergedEntity, domain: Domain) -> MergedEntity:
    """Return the entity with each named node's spelling on the node that refers to it, by `rec:writtenAs`."""
    facts = merged.facts
    written: list[Fact] = []
    classes = {class_: rule.naming for class_, rule in domain.identity.by_class.items() if rule.naming}
    named = {fact.subject: classes[fact.value] for fact in facts if fact.value in classes}
    for fact in facts if named else ():
        if isinstance(fact.value, NamedNode) and (naming := named.get(fact.value)) and naming.written_as:
            names = facts.get(fact.value, naming.name)
            written += (name._replace(subject=fact.subject, property=naming.written_as) for name in names)
    return replace(merged, facts=Facts([*facts, *written])) if written else merged


def name_facts(ledger: Ledger, domain: Domain, path: str, identifiers: list[str]) -> Iterator[Fact]:
    """Yield the name, the country and the register's identifier of a node, if it is a named one.

    A user's merge may have joined several clusters. The one with an identifier, or else the largest, names the node.
    `identifiers` are those that users gave, which overrule the register.
    """
    counts = Counter(ledger.spellings.outcomes(path))
    if not counts or ledger.mentions.has_other_than_spellings(path):  # What was split off brings its own name.
        return
    class_, outcome = max(counts, key=lambda row: (bool(row[1].identifier), counts[row], row[1].name))
    rule = domain.identity.by_class.get(NamedNode(class_))
    if not rule or not rule.naming:
        return
    yield Fact(local(path), rule.naming.name, Literal(outcome.name))
    if outcome.country and rule.naming.country:
        yield Fact(local(path), rule.naming.country, Literal(outcome.country))
    register = [authority for authority in rule.authorities if authority.iri(outcome.identifier)]
    if register and not any(map(register[0].iri, identifiers)):
        yield Fact(local(path), OWL.sameAs, NamedNode(outcome.identifier))
