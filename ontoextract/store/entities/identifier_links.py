"""External identifiers of shared nodes. Nodes that have one in common are merged, under the oldest of their IRIs."""

from collections.abc import Iterable

from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository


def linked_paths(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """Return these paths, and all that a chain of shared identifiers connects to them."""
    reached = list(dict.fromkeys(paths))
    for path in reached:  # The list grows as the loop runs: a breadth-first walk.
        reached += [other for other in ledger.links.paths_sharing_identifier(path) if other not in reached]
    return reached


def find_contradiction(ledger: Ledger, path: str) -> str | None:
    """Return a message if the links give a node two different identifiers from one authority."""
    by_authority: dict[str, str] = {}
    for linked in linked_paths(ledger, [path]):
        for authority, identifier in ledger.links.identifiers(linked):
            if by_authority.setdefault(authority, identifier) != identifier:
                return f"{path} would be both {by_authority[authority]} and {identifier}"
    return None


def apply_links(members: MemberRepository, paths: Iterable[str], cause: Cause) -> None:
    """Update redirects and descriptions after the identifiers of these nodes have changed."""
    ledger = members.ledger
    affected = linked_paths(ledger, paths)
    for path in affected:
        oldest = min(linked_paths(ledger, [path]), key=ledger.iris.minted)
        ledger.iris.set_redirect(path, None if oldest == path else oldest)
    outdated = [entity for path in affected for entity in ledger.mentions.entities_with_stale_redirect(path)]
    writer = EntityWriter(members, cause)
    writer.update_entities(outdated)
    for path in affected:
        writer.update_shared_node(path)
