"""`link --ror`: identify a store's organisations in ROR's data dump."""

from dataclasses import dataclass
from pathlib import Path

from ontoextract.errors import UsageError
from ontoextract.store.curation.curator import open_curator
from ontoextract.store.curation.register_import import import_ror_dump, register_statuses
from ontoextract.store.entities.members import open_members
from ontoextract.store.lookup import find_domains


@dataclass(frozen=True)
class RorReport:
    """The result of matching a store's organisations against ROR."""

    number: int | None
    """The number with which it can be undone. None if the store had this dump already."""
    matched: int
    """How many organisations have an identifier from the dump."""
    doubtful: int
    """How many more may be in it. `review` lists them."""


def link_ror(store: Path, file: Path, domain: str | None = None) -> RorReport:
    """Keep what is needed of the dump in the store, and attach the identifiers of the sure matches."""
    with open_curator(store) as curator:
        domains = find_domains(curator.ledger, domain)
        if len(domains) != 1:
            raise UsageError(f"the store has {len(domains)} domains: name the one that the dump is for with --domain")
        members = open_members(curator.ledger, domains[0])
        number = import_ror_dump(members, file)
        are_sure = [bool(status.identifier) for _, status in register_statuses(members)]
    return RorReport(number, are_sure.count(True), are_sure.count(False))
