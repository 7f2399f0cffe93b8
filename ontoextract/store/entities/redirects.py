"""Redirects between shared nodes that are one thing: by an identifier in common, or as variants of one name."""

from collections.abc import Iterable

from ontoextract.store.db.ledger import Ledger


def linked_paths(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """Return these paths, and all that a chain of shared identifiers and variants connects to them."""
    reached = list(dict.fromkeys(paths))
    for path in reached:  # The list grows as the loop runs: a breadth-first walk.
        others = dict.fromkeys([*ledger.links.paths_sharing_identifier(path), *ledger.variants.same_cluster(path)])
        reached += [other for other in others if other not in reached]
    return reached


def redirect_to_oldest(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """Redirect these nodes, and all that are linked to them, each to the oldest of its group. Return them all."""
    affected = linked_paths(ledger, paths)
    for path in affected:
        oldest = min(linked_paths(ledger, [path]), key=ledger.iris.minted)
        ledger.iris.set_redirect(path, None if oldest == path else oldest)
    return affected
