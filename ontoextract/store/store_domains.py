"""The domains that a store remembers."""

from pathlib import Path

from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import StoreError
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.snapshots.pointer import read_pointer


def store_domains(folder: Path, wanted: str | None = None) -> list[Domain]:
    """Return the wanted domain, which may be one of the store's by its name; or else all of the store's, if any."""
    pointer = read_pointer(folder)
    references = pointer.domains if pointer else {}
    if not wanted:
        return [load_remembered_domain(reference) for reference in references.values()]
    if wanted in references:
        return [load_remembered_domain(references[wanted])]
    return [load_domain(wanted)]


def select_domains(folder: Path, wanted: str | None = None) -> list[Domain]:
    """Return the wanted domain, else the store's domains, else the default domain. The store need not exist."""
    return store_domains(folder, wanted) or [load_domain()]


def load_remembered_domain(reference: str) -> Domain:
    """Load a domain by the reference that a store keeps, with a helpful error if its folder has gone."""
    if Path(reference).is_absolute() and not (Path(reference) / "ontologies").is_dir():
        raise StoreError(
            f"the store's domain is no longer at {reference}: "
            "if it has moved, run `ontoextract rebuild --domain NEW` with its new folder"
        )
    return load_domain(reference)


def remember_domain(ledger: Ledger, domain: Domain) -> None:
    """Make a domain one of the store's, or update its reference."""
    _ = domain.identity  # Compile the identity rules now, so that a mistake in them stops the work before it starts.
    ledger.domains.save(domain.name, domain.reference)
