"""Keeping a register of organisations in the store, by which present and later spellings get their identifiers."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ontoextract.identity.names.register_matching import Candidate
from ontoextract.sources import ror_dump
from ontoextract.store.curation.link_import import LinkError
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.entities.spellings import join_spellings


class RegisterStatus(NamedTuple):
    """What the register has given one published node."""

    name: str
    identifier: str
    candidates: tuple[Candidate, ...]
    """The records that it may be, if it has no identifier."""


def import_ror_dump(members: MemberRepository, file: Path) -> int | None:
    """Keep the dump's records and match all spellings. Return the correction, or None if nothing is new."""
    ledger, domain = members.ledger, members.domain
    named = (rule for rule in domain.identity.by_class.values() if rule.naming)
    authority = next((one for rule in named for one in rule.authorities if one.name == ror_dump.AUTHORITY), None)
    if not authority:
        raise LinkError(f"the domain '{domain.name}' has no class with a rec:namedBy that is identified in ROR")
    records, digest = ror_dump.read_ror_dump(file), sha256()
    for record in records:
        if authority.iri(str(record.identifier)) != record.identifier:
            raise LinkError(f"{file}: '{record.identifier}' is not the address of a ROR record")
        digest.update(ascii(record).encode())
    if any(row.digest == digest.hexdigest() for row in ledger.registers.all()):
        return None
    correction = ledger.corrections.add("link", domain.name, None, f"--ror {file}", None)
    ledger.registers.replace(authority.name, correction, digest.hexdigest(), records)
    join_spellings(EntityWriter(members, Cause(correction=correction)))
    return correction


def register_statuses(members: MemberRepository) -> Iterator[tuple[str, RegisterStatus]]:
    """Yield the path and the status of each named node that a register has matched, surely or not."""
    ledger, domain = members.ledger, members.domain
    if not ledger.registers.all():
        return
    for class_, rule in domain.identity.by_class.items():
        statuses: dict[str, RegisterStatus] = {}
        for row in ledger.spellings.of_class(domain.name, class_.value) if rule.naming else ():
            if row.is_mentioned and row.match and (row.match.candidates or row.outcome.identifier):
                path = ledger.iris.follow(row.path)
                known = statuses.get(path, RegisterStatus(row.outcome.name, "", ()))
                candidates = tuple(sorted({*known.candidates, *row.match.candidates}))
                statuses[path] = RegisterStatus(known.name, known.identifier or row.outcome.identifier, candidates)
        for path, status in statuses.items():
            if status.identifier or not ledger.links.public_identifiers(path):
                yield path, status
