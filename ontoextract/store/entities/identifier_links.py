"""Identifiers of shared nodes. Nodes that have one in common are one node, under the oldest of their IRIs."""

from collections.abc import Iterable

from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.descriptions import Entities
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.iris import Iris
from ontoextract.store.entities.roster import Roster


def joined_with(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """These, and all that a chain of identifiers joins them with."""
    found = list(dict.fromkeys(paths))
    for path in found:
        others = ledger.links.paths_sharing_identifier(path)
        found += [other for other in others if other not in found]
    return found


def contradiction(ledger: Ledger, path: str) -> str | None:
    """One authority has one entry for a thing."""
    entries: dict[str, str] = {}
    for joined in joined_with(ledger, [path]):
        for authority, identifier in ledger.links.identifiers(joined):
            if entries.setdefault(authority, identifier) != identifier:
                return f"{path} would be both {entries[authority]} and {identifier}"
    return None


def rejoin(roster: Roster, paths: Iterable[str], cause: Cause) -> None:
    """Bring redirects and descriptions up to date, after the links of these have changed."""
    ledger, iris = roster.ledger, Iris(roster.ledger, roster.domain_name)
    affected = joined_with(ledger, paths)
    for path in affected:
        oldest = min(joined_with(ledger, [path]), key=iris.minted)
        iris.redirect(path, None if oldest == path else oldest)
    entities = Entities(roster, cause)
    entities.describe_all(
        [entity for path in affected for entity in ledger.mentions.entities_with_stale_redirect(path)]
    )
    for path in affected:
        entities.describe_shared(path)
