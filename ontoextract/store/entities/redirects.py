"""Redirects between shared nodes that are one thing: by an identifier in common, or as variants of one name."""

from collections.abc import Iterable

from ontoextract.store.db.ledger import Ledger


def linked_paths(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """Return these paths, and all that a chain of shared identifiers, variants and spellings connects to them."""
    reached = list(dict.fromkeys(paths))
    seen = set(reached)
    for path in reached:  # The list grows as the loop runs: a breadth-first walk.
        alike = (*ledger.variants.same_cluster(path), *ledger.spellings.paths_in_cluster(path))
        for other in (*ledger.links.paths_sharing_identifier(path), *alike):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return reached


def redirect_to_oldest(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """Redirect these nodes, and all that are linked to them, each to the oldest of its group. Return them all."""
    affected = linked_paths(ledger, paths)
    oldest: dict[str, str] = {}
    for path in affected:
        if path not in oldest:
            group = linked_paths(ledger, [path])
            oldest |= dict.fromkeys(group, min(sorted(group), key=ledger.iris.minted))
        ledger.iris.set_redirect(path, None if oldest[path] == path else oldest[path])
    return affected
