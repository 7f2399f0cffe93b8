"""The saved pages that a domain must extract again, as `rebuild` asks."""

from collections.abc import Iterator

from pyoxigraph import Literal

from ontoextract.domain.domain import Domain
from ontoextract.rdf.facts import Facts
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.ingest.source_state import Receipt, extraction_fingerprint
from ontoextract.store.store_domains import remember_domain


class SavedPages:
    """The pages that a domain read with other Turtle or another release, or has not read; or else all of them.

    Creating it adds the domain to the store. Iterating gives each page, or a receipt if its bytes are not kept.
    """

    def __init__(self, ledger: Ledger, domain: Domain, everything: bool) -> None:
        self._ledger = ledger
        with ledger.transaction():
            _add_domain(ledger, domain)
        self._rows = ledger.readings.outdated(domain.name, extraction_fingerprint(domain), everything)
        self.readings: list[int | None] = [row.reading for row in self._rows]
        """The reading that each page is to replace. None where the domain has not read the page before."""

    def __iter__(self) -> Iterator[Document | Receipt]:
        for row in self._rows:
            document = self._ledger.pages.document(row.version)
            yield document or Receipt(self._ledger.sources.get(row.version.source).given, "not kept")


def _add_domain(ledger: Ledger, domain: Domain) -> None:
    """Add a domain to the store. If it is new and has the same class of records as another, it replaces that one.

    This is how a user's edited copy of a domain takes over from the original.
    """
    is_new = domain.name not in ledger.domains.references()
    remember_domain(ledger, domain)
    if not is_new:
        return
    for other, sample in ledger.members.first_of_each_domain().items():
        if MemberRepository(ledger, domain).profile(sample).rule.class_ in domain.identity.by_class:
            _replace_domain(ledger, other, domain.name)
            return


def _replace_domain(ledger: Ledger, old: str, new: str) -> None:
    for reading in ledger.readings.ids(old):
        facts = ledger.readings.facts(reading)
        renamed = (fact._replace(value=Literal(new)) if fact.property == WEB.domain else fact for fact in facts)
        ledger.readings.set_facts(reading, Facts(renamed))
    ledger.domains.replace(old, new)
