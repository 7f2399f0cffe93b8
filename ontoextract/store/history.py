"""The record of how published values changed."""

from collections import defaultdict
from itertools import zip_longest

from ontoextract.graph.facts import Fact
from ontoextract.graph.provenance import relative, resolve, statements_of
from ontoextract.store.ledger import Ledger, timestamp
from ontoextract.vocabulary import PROV


def note_changes(ledger: Ledger, entity: str, before: str, after: list[Fact], source: int) -> None:
    """One row for each value that was replaced, added or removed."""
    old = {statement for statement in statements_of(resolve(before)) if statement[1] != PROV.wasDerivedFrom}
    new = {fact[:3]: fact for fact in after}
    changes: dict[tuple[str, str], tuple[list[str], list[Fact]]] = defaultdict(lambda: ([], []))
    for subject, property_, value in old - new.keys():
        changes[relative(subject), relative(property_)][0].append(relative(value))
    for fact in (fact for statement, fact in new.items() if statement not in old):
        changes[relative(fact.subject), relative(fact.property)][1].append(fact)
    now = timestamp()
    for (node, name), (removed, added) in sorted(changes.items()):
        for gone, come in zip_longest(sorted(removed), added):
            ledger.insert(
                "history",
                changed=now,
                entity=entity,
                subject=node,
                property=name,
                old=gone,
                new=relative(come.value) if come else None,
                quote=come.evidence.quote if come and come.evidence else None,
                source=source,
            )
