"""What a person should review: conflicts, withheld facts, doubtful values, and unattached or stale pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ontoextract.claims.provenance import relative_term
from ontoextract.identity.candidate_values import CandidateValue
from ontoextract.identity.merge import MergedEntity
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.lookup import source_name

Concern = Literal["conflict", "withheld", "doubtful", "unattached", "stale"]


@dataclass(frozen=True)
class SourcedValue:
    """A value, with its evidence and its source. Each part is None where it does not apply."""

    value: str | None = None
    quote: str | None = None
    confidence: float | None = None
    source: str | None = None


@dataclass(frozen=True)
class ReviewRemark:
    """One item of the review queue."""

    concern: Concern
    entity: str | None
    field: str | None
    statement: SourcedValue
    rivals: tuple[SourcedValue, ...] = ()
    """In a conflict, the values that lost."""
    message: str | None = None


def review(repository: MemberRepository, min_confidence: float, entity: str | None = None) -> Iterator[ReviewRemark]:
    """Yield the items of one entity; or those of each entity, and then the pages that belong to none.

    What a correction has settled is left out.
    """
    ledger, domain = repository.ledger, repository.domain.name
    for path in ledger.entities.records(domain, only=entity):
        repository.clear_cache()  # So that memory does not grow with the store.
        merged = repository.merged(path)
        yield from _conflicting_and_doubtful(repository, path, merged, min_confidence)
        yield from _withheld(repository, path, merged)
        yield from _stale(repository, path)
    if entity is None:
        for source in ledger.members.unattached_sources(domain):
            message = "an auxiliary page that fits no record: ingest its site's front page, or use `correct merge`"
            yield ReviewRemark("unattached", None, None, SourcedValue(source=source), message=message)


def _conflicting_and_doubtful(
    repository: MemberRepository, entity: str, merged: MergedEntity, min_confidence: float
) -> Iterator[ReviewRemark]:
    for winner, *others in merged.slots.values():
        rivals = [other for other in others if other.contradicts(winner)]
        statement, field = _statement(repository, winner), merged.field_name(winner, repository.domain)
        is_confirmed = len(others) > len(rivals)
        if rivals and not winner.member.correction:
            yield ReviewRemark(
                "conflict", entity, field, statement, tuple(_statement(repository, rival) for rival in rivals)
            )
        elif statement.confidence is not None and statement.confidence < min_confidence and not is_confirmed:
            yield ReviewRemark("doubtful", entity, field, statement)


def _statement(repository: MemberRepository, candidate: CandidateValue) -> SourcedValue:
    evidence, member = candidate.evidence, candidate.member
    return SourcedValue(
        value=candidate.text(repository.domain),
        quote=evidence.quote if evidence else None,
        confidence=evidence.confidence if evidence else None,
        source=source_name(repository.ledger, member.source, member.correction),
    )


def _withheld(repository: MemberRepository, entity: str, merged: MergedEntity) -> Iterator[ReviewRemark]:
    corrected = {
        relative_term(property_)
        for (property_, key), (winner, *_) in merged.slots.items()
        if winner.member.correction and not key
    }
    for row in repository.ledger.withheld.of_entity(entity):
        if row.property not in corrected:
            statement = SourcedValue(None, row.quote, row.confidence, source_name(repository.ledger, row.source))
            yield ReviewRemark("withheld", entity, None, statement, message=row.message.removeprefix("withheld "))


def _stale(repository: MemberRepository, entity: str) -> Iterator[ReviewRemark]:
    for row in repository.ledger.members.stale_sources(entity):
        message = f"{row.cause or 'the page now gives nothing'}: what it said before stands"
        yield ReviewRemark("stale", entity, None, SourcedValue(source=row.given), message=message)
