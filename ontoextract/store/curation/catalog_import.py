"""Linking a catalogue: a list of things by name, with values for the shared nodes that have those names."""

from collections.abc import Sequence

from ontoextract.rdf.facts import Facts, local
from ontoextract.store.entities.catalog import catalog_facts, catalog_rows, read_description
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.entities.shared_nodes import save_shared_nodes


def link_catalog(repository: MemberRepository, name: str, entries: Sequence[Facts]) -> tuple[int | None, int, int]:
    """Replace the store's catalogue, within the caller's transaction.

    Return the correction, or None if the catalogue is unchanged; how many nodes it lists; and how many have changed.
    """
    ledger, domain = repository.ledger, repository.domain
    rows, correction = catalog_rows(entries, domain), None
    if rows != ledger.catalog.entries():
        correction = ledger.corrections.add("link", domain.name, None, name, None)
        ledger.catalog.add(correction, rows)
    matched = changed = 0
    for path in ledger.catalog.nodes_in_blocks():
        before = list(ledger.entities.facts(path))
        save_shared_nodes(ledger, domain, [path])
        changed += before != list(ledger.entities.facts(path))
        stated = read_description(ledger.mentions.fullest_description(path))
        matched += bool(catalog_facts(ledger, domain, local(path), stated))
    return correction, matched, changed
