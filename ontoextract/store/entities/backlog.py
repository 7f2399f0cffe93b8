"""When entities are merged: at once, before the next snapshot, or after a migration.

A merge takes time in proportion to the entity's pages. Merging a large entity after each of its pages would be
quadratic, so that work goes into a backlog, which is merged once for each snapshot.
"""

from itertools import islice

from ontoextract.errors import OntoextractError
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.member_tables import BacklogRow
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository, open_members
from ontoextract.store.format_1 import save_missing_texts

MAX_MERGED_AT_ONCE = 12
"""The number of other records that a page may affect without its merge being postponed."""


def merge_or_postpone(members: MemberRepository, work: BacklogRow, page_records: int) -> list[str]:
    """Regroup and merge what one page affects, or postpone that. Return the messages about what SHACL withheld.

    Call it in the page's own transaction, so that a crash cannot lose the work that is postponed.
    """
    grouping, limit = Grouping(members), page_records + MAX_MERGED_AT_ONCE
    if len(list(islice(grouping.component(work.members), limit + 1))) > limit:
        members.ledger.backlog.add(members.domain.name, work)
        return []
    entities = [*work.entities, *grouping.regroup(work.members)]
    withheld = EntityWriter(members, Cause(work.source)).update_entities(entities)
    return list(dict.fromkeys(violation.message for violation in withheld))


def merge_backlog(ledger: Ledger) -> None:
    """Do all the merging that was postponed."""
    for domain_name in ledger.backlog.domains():
        with ledger.transaction():
            members = open_members(ledger, domain_name)
            rows = ledger.backlog.of_domain(domain_name)
            causes = {entity: Cause(row.source) for row in rows for entity in row.entities}
            regrouped = Grouping(members).regroup(member_id for row in rows for member_id in row.members)
            EntityWriter(members, Cause()).update_entities([*causes, *regrouped], causes)
            ledger.backlog.clear(domain_name)


def remerge_after_migration(ledger: Ledger) -> None:
    """Merge all entities again, in the domains for which a migration asked for it.

    A domain that cannot be loaded stays due, so that `rebuild --domain` can open the store to give its new folder.
    """
    for domain_name in ledger.domains.awaiting_remerge():
        try:
            members = open_members(ledger, domain_name)
        except OntoextractError:
            continue
        with ledger.transaction():
            save_missing_texts(ledger, domain_name)
            for member_id in ledger.members.of_domain(domain_name):
                members.clear_cache()
                members.update_profile(member_id)
            for entity in ledger.members.entities_of_domain(domain_name):
                members.clear_cache()  # Otherwise the claims of all pages would be in memory at once.
                EntityWriter(members, Cause()).update_entities([entity])
            ledger.domains.finish_remerge(domain_name)
