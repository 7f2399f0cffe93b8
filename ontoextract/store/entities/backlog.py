"""Merging costs as much as the entity has pages, so for a crowded one it is done once for each snapshot."""

import json
from collections import defaultdict

from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.descriptions import Entities
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.roster import Roster, roster_of

MOST_MERGED_AT_ONCE = 12


def postpone(roster: Roster, source: int, members: list[int], entities: list[str]) -> None:
    """In the page's own transaction, so that a crash cannot lose the work that is left."""
    work = {"members": json.dumps(members), "entities": json.dumps(entities)}
    roster.ledger.insert("backlog", domain=roster.domain_name, source=source, **work)


def settle(ledger: Ledger) -> None:
    for domain in ledger.column("SELECT DISTINCT domain FROM backlog"):
        with ledger.transaction():
            _settle(roster_of(ledger, domain))


def _settle(roster: Roster) -> None:
    ledger, seeds = roster.ledger, dict[int, None]()
    causes: dict[str, Cause] = defaultdict(Cause)
    rows = ledger.run(
        "SELECT source, members, entities FROM backlog WHERE domain = ? ORDER BY rowid", roster.domain_name
    )
    for source, members, entities in rows.fetchall():
        seeds |= dict.fromkeys(json.loads(members))
        causes |= dict.fromkeys(json.loads(entities), Cause(source))
    for entity in causes | Grouping(roster).regroup(seeds):
        Entities(roster, causes[entity]).describe_all([entity])
    ledger.run("DELETE FROM backlog WHERE domain = ?", roster.domain_name)
