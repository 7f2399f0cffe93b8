"""When entities are merged: before the next snapshot, or after a migration.

A merge takes time in proportion to the entity's pages, so merging after each page would be quadratic. A page only adds
a row to the backlog, in its own transaction, and each entity is merged once for all the pages that have come.
"""

from typing import NamedTuple

from ontoextract.errors import OntoextractError, describe_fault
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.member_tables import BacklogRow
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository, open_members
from ontoextract.store.entities.spellings import join_spellings_early
from ontoextract.store.format_1 import save_missing_texts


class MergeProblem(NamedTuple):
    """What validation withheld from a merged entity, or why a page could not be merged."""

    source: str
    """The last page that affected the entity, as the user named it."""
    message: str
    is_failure: bool = False


def merge_backlog(ledger: Ledger, *, with_spellings: bool) -> list[MergeProblem]:
    """Merge what the pages in the backlog affect. A domain that cannot be loaded keeps its backlog.

    Grouping the spellings takes time in proportion to the store, so a caller that merges often leaves it for later.
    """
    problems = []
    for domain_name in ledger.backlog.domains():
        try:
            members = open_members(ledger, domain_name)
        except OntoextractError:
            continue
        problems += _merge_isolating_faults(members, ledger.backlog.of_domain(domain_name), with_spellings)
    return problems


def _merge_isolating_faults(
    members: MemberRepository, rows: dict[int, BacklogRow], with_spellings: bool
) -> list[MergeProblem]:
    """Merge the rows in one transaction. Bisect after a fault, so that one page cannot block the store for good."""
    ledger = members.ledger
    try:
        with ledger.transaction():
            ledger.backlog.delete(rows)
            return _merge(MemberRepository(ledger, members.domain), list(rows.values()), with_spellings)
    except OntoextractError:
        raise  # A broken domain or a full disk is no page's fault.
    except Exception as error:
        cause = describe_fault(error)
    items = list(rows.items())
    if half := len(items) // 2:
        halves = dict(items[:half]), dict(items[half:])
        return [problem for part in halves for problem in _merge_isolating_faults(members, part, with_spellings)]
    source = items[0][1].source
    given = ledger.sources.given(source) or ""
    with ledger.transaction():
        ledger.backlog.delete(rows)
        ledger.readings.mark_outdated(source, members.domain.name)
        ledger.sources.mark_failed(given, cause)
    return [MergeProblem(given, cause, is_failure=True)]


def _merge(members: MemberRepository, rows: list[BacklogRow], with_spellings: bool) -> list[MergeProblem]:
    ledger = members.ledger
    regrouped = Grouping(members).regroup(member_id for row in rows for member_id in row.members)
    causes: dict[str, Cause] = {}  # In the order of the pages, which the history then has too.
    for row in rows:
        causes |= dict.fromkeys([*row.entities, *members.entities_of(row.members)], Cause(row.source))
    for entity in regrouped:
        # One that only the regrouping has changed is put down to the page that affected its successor, or to the last.
        causes.setdefault(entity, causes.get(ledger.iris.follow(entity), Cause(rows[-1].source)))

    writer = EntityWriter(members, Cause())
    withheld = writer.prepare_entities(causes)
    if with_spellings:
        join_spellings_early(writer)
    writer.finish()
    problems = (
        MergeProblem(ledger.sources.given(causes[entity].source) or "", violation.message)
        for entity, violations in withheld.items()
        for violation in violations
    )
    return list(dict.fromkeys(problems))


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
