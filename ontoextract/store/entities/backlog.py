"""Merging costs as much as the entity has pages, so for a crowded one it is done once for each snapshot."""

from collections import defaultdict

from ontoextract.errors import OntoextractError
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.member_tables import BacklogRow
from ontoextract.store.entities.descriptions import Entities
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.roster import Roster, roster_of

MOST_MERGED_AT_ONCE = 12


def postpone(roster: Roster, source: int, members: list[int], entities: list[str]) -> None:
    """In the page's own transaction, so that a crash cannot lose the work that is left."""
    roster.ledger.backlog.add(roster.domain_name, BacklogRow(source, members, entities))


def settle(ledger: Ledger) -> None:
    for domain in ledger.backlog.domains():
        with ledger.transaction():
            _settle(roster_of(ledger, domain))


def remerge_after_migration(ledger: Ledger) -> None:
    """Merge all entities again in the domains for which a migration asked for it.

    A domain that cannot be loaded stays due, so that `rebuild --domain` can open the store to give its new folder.
    """
    for name in ledger.domains.awaiting_remerge():
        try:
            roster = roster_of(ledger, name)
        except OntoextractError:
            continue
        with ledger.transaction():
            for entity in ledger.members.entities_of_domain(name):
                # A new roster for each entity, so that the facts of all pages are never in memory at once.
                Entities(Roster(ledger, roster.domain), Cause()).describe_all([entity])
            ledger.domains.finish_remerge(name)


def _settle(roster: Roster) -> None:
    ledger, seeds = roster.ledger, dict[int, None]()
    causes: dict[str, Cause] = defaultdict(Cause)
    for row in ledger.backlog.of_domain(roster.domain_name):
        seeds |= dict.fromkeys(row.members)
        causes |= dict.fromkeys(row.entities, Cause(row.source))
    for entity in causes | Grouping(roster).regroup(seeds):
        Entities(roster, causes[entity]).describe_all([entity])
    ledger.backlog.clear(roster.domain_name)
