"""Saving the descriptions of the nodes that entities share, and the links under join keys."""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode

from ontoextract.claims.provenance import sorted_turtle
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.rdf.facts import Fact, local
from ontoextract.rdf.namespaces import OWL
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities import joins
from ontoextract.store.entities.catalog import catalog_facts, read_description
from ontoextract.store.entities.named_nodes import name_facts
from ontoextract.store.entities.places import describe_place


def save_shared_nodes(ledger: Ledger, domain: Domain, paths: Iterable[str]) -> None:
    """Save each node as its fullest mention describes it, with what else is known of it. Delete one that has none."""
    rules = {str(class_): rule for class_, rule in domain.identity.by_class.items()}
    for path in paths:
        if joins.is_join_path(path):
            description = sorted_turtle(joins.joined_facts(ledger, path))
        elif description := ledger.mentions.fullest_description(path):
            # Most nodes have nothing to be looked up, and are not worth parsing.
            own_rules = [rule for class_, rule in rules.items() if class_ in description]
            identifiers = ledger.links.public_identifiers(path)
            description += sorted_turtle(Fact(local(path), OWL.sameAs, NamedNode(iri)) for iri in identifiers)
            if any(rule.naming for rule in own_rules):
                description += sorted_turtle(name_facts(ledger, domain, path, identifiers))
            description += sorted_turtle(_looked_up(ledger, domain, path, description, own_rules))
        ledger.entities.save(path, description)


def _looked_up(
    ledger: Ledger, domain: Domain, path: str, description: str, rules: Iterable[IdentityRule]
) -> Iterator[Fact]:
    """Yield what the gazetteer and a linked catalogue add to a node's description."""
    for rule in rules:
        if rule.location:
            yield from describe_place(read_description(description), local(path), rule.location)
        if rule.variants:
            yield from catalog_facts(ledger, domain, local(path), read_description(description))
