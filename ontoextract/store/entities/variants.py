"""Merging the shared nodes that are variants of one name. Each keeps its IRI, which redirects to the oldest."""

from collections import defaultdict
from collections.abc import Iterable

from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.identity.name_variants import group_variants
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.variant_tables import VariantRow


def regroup_variants(ledger: Ledger, rows: list[VariantRow], rules: Iterable[IdentityRule]) -> list[str]:
    """Group some connected variants again, and return those whose group has changed."""
    if len(rows) <= 1:
        return []
    matches = [
        match
        for rule in rules
        for match in rule.variants
        if all(comparator.name in rows[0].names[0] for comparator in match.equal)
    ]
    mentioned = {row.path: row.names for row in rows if row.is_mentioned}
    groups = {own: group for group in group_variants(mentioned, matches) for own in group}
    for row in rows:
        if not row.is_mentioned:
            # A name that no page gives any more must not bridge two groups, but its IRI still leads to the one it fits.
            trials = group_variants(mentioned | {row.path: row.names}, matches)
            trial = next(group for group in trials if row.path in group)
            fitting = {groups[own] for own in trial if own in mentioned}
            groups[row.path] = fitting.pop() if len(fitting) == 1 else trial & {row.path}
    changed = []
    by_group: dict[frozenset[str], list[VariantRow]] = defaultdict(list)
    for row in rows:
        by_group[groups[row.path]].append(row)
    for members in by_group.values():
        is_contradicted = _have_rival_identifiers(ledger, members)
        for row in members:
            cluster = row.path if is_contradicted else members[0].path
            if cluster != row.cluster:
                ledger.variants.set_cluster(row.path, cluster)
                changed += [row.path, row.cluster, cluster]
    return sorted(set(changed))


def _have_rival_identifiers(ledger: Ledger, rows: list[VariantRow]) -> bool:
    """Return whether a user has told the nodes apart, by two identifiers from one authority."""
    identifiers = {identifier for row in rows for identifier in ledger.links.identifiers(row.path)}
    return len(identifiers) > len({authority for authority, _ in identifiers})
