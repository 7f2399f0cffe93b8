"""External identifiers of shared nodes. Nodes that have one in common are merged, under the oldest of their IRIs."""

from collections.abc import Iterable

from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.entities.redirects import linked_paths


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
    paths = list(paths)
    if any(map(members.ledger.spellings.has, paths)):  # An identifier bears on which spellings are one.
        members.ledger.spellings.set_due(True)
    EntityWriter(members, cause).update_redirects(paths)
