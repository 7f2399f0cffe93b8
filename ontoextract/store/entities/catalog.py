"""What a linked catalogue adds to the shared nodes that it surely lists, whether they were ingested before or after."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from ontoextract.claims.provenance import parse_relative, relative_turtle, statements_of
from ontoextract.domain.domain import Domain
from ontoextract.identity.name_variants import blocking_keys, is_match, names_of
from ontoextract.rdf.facts import Fact, Facts, local, path_of
from ontoextract.rdf.namespaces import OWL
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.variant_tables import CatalogRow

CATALOG_ENTRY = local("entry")
"""The node of which each entry of a catalogue speaks."""


def catalog_rows(entries: Sequence[Facts], domain: Domain) -> list[CatalogRow]:
    """Return the entries as they are stored: one row for each blocking key."""
    rows = []
    for facts in entries:
        rule = domain.identity.rule_for(facts, CATALOG_ENTRY)
        names, turtle = names_of(facts, CATALOG_ENTRY, rule), relative_turtle([fact[:3] for fact in facts])
        rows += [CatalogRow(block, names, turtle) for block in sorted(blocking_keys(names, rule))]
    return rows


def catalog_facts(ledger: Ledger, domain: Domain, node: NamedNode, known: Facts) -> list[Fact]:
    """Return the values of the one entry that matches a node, for the properties that the node lacks.

    Only a match with `rec:agrees` is sure. An entry does not count if the node has another identifier already.
    """
    rule = domain.identity.rule_for(known, node)
    entries = {
        entry.description
        for names, entry in ledger.catalog.candidates(path_of(node))
        if any(is_match(match, names, entry.names) for match in rule.variants if match.agrees)
    }
    if len(entries) != 1:
        return []
    listed = [fact._replace(subject=node) for fact in read_description(entries.pop())]
    for authority in rule.authorities:
        texts = (fact.value.value for fact in (*known, *listed) if authority.iri(fact.value.value))
        if len(set(map(authority.iri, texts))) > 1:
            return []
    return [
        fact
        for fact in listed
        if not known.get(node, fact.property) or (fact.property == OWL.sameAs and fact not in list(known))
    ]


def read_description(turtle: str) -> Facts:
    return Facts(Fact(*statement) for statement in statements_of(parse_relative(turtle)))
