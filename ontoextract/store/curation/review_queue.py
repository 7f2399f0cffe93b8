"""What a person should look at: conflicts, withheld facts, weak values, and pages that count for nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal as OneOf

from ontoextract.identity.merge import Merged
from ontoextract.identity.offers import Offer
from ontoextract.identity.wording import field_of, text_of
from ontoextract.store.entities.roster import Roster
from ontoextract.store.lookup import source_name

Concern = OneOf["conflict", "withheld", "doubtful", "unattached", "stale"]


@dataclass(frozen=True)
class Statement:
    value: str | None
    quote: str | None
    confidence: float | None
    source: str | None


@dataclass(frozen=True)
class Remark:
    concern: Concern
    entity: str | None
    field: str | None
    statement: Statement
    rivals: tuple[Statement, ...] = ()
    message: str | None = None


def review(roster: Roster, least_confidence: float, entity: str | None = None) -> Iterator[Remark]:
    """Entity by entity; then the pages that are in none. What a correction has settled is left out."""
    published = """SELECT path FROM entities JOIN iris USING (path)
                   WHERE summary NOT NULL AND domain = ? AND path = coalesce(?, path) ORDER BY path"""
    for path in roster.ledger.column(published, roster.domain_name, entity):
        roster.known_facts.clear()
        merged = roster.merged(path)
        yield from _of_values(roster, path, merged, least_confidence)
        yield from _withheld(roster, path, merged)
        yield from _stale(roster, path)
    if entity is None:
        unattached = """SELECT given FROM members JOIN readings ON readings.id = reading
                        JOIN sources ON sources.id = source
                        WHERE entity IS NULL AND retired IS NULL AND domain = ? ORDER BY given"""
        for given in roster.ledger.column(unattached, roster.domain_name):
            message = "an auxiliary page that fits no record: ingest its site's front page, or use `correct merge`"
            yield Remark("unattached", None, None, Statement(None, None, None, given), message=message)


def _of_values(roster: Roster, entity: str, merged: Merged, least_confidence: float) -> Iterator[Remark]:
    def statement(offer: Offer) -> Statement:
        evidence, member = offer.witness.evidence, offer.member
        quote, confidence = (evidence.quote, evidence.confidence) if evidence else (None, None)
        source = source_name(roster.ledger, member.source, member.correction)
        return Statement(text_of(offer, roster.domain), quote, confidence, source)

    for winner, *others in merged.slots.values():
        rivals = [other for other in others if _contradicts(other, winner, roster)]
        won, field = statement(winner), field_of(winner, merged, roster.domain)
        if rivals and not winner.member.correction:
            yield Remark("conflict", entity, field, won, tuple(map(statement, rivals)))
        elif won.confidence is not None and won.confidence < least_confidence and len(others) == len(rivals):
            yield Remark("doubtful", entity, field, won)


def _contradicts(other: Offer, winner: Offer, roster: Roster) -> bool:
    """Saying less, saying it in other words, or saying what the winner has replaced, is no conflict."""
    rule, ours, theirs = winner.rule, winner.member.profile, other.member.profile
    if rule and rule.main_value:
        return other.gist not in (winner.gist, *winner.values_of(rule.former_value))
    if winner.slot[1] or other.essence <= winner.essence or (rule and rule.wording):
        return False
    aspects = [it for it in ours.rule.comparators if it.path == winner.slot[:1] and it.method] if ours else []
    return not (ours and theirs and aspects) or ours.is_vetoed(theirs, [tuple(aspects)])


def _withheld(roster: Roster, entity: str, merged: Merged) -> Iterator[Remark]:
    corrected = {
        str(name) for (name, key), (winner, *_) in merged.slots.items() if winner.member.correction and not key
    }
    rows = roster.ledger.run(
        """SELECT message, property, quote, max(confidence), source
           FROM withheld LEFT JOIN readings ON readings.id = reading
           WHERE entity = ?1 OR reading IN (SELECT reading FROM members WHERE entity = ?1) GROUP BY message, source""",
        entity,
    )
    for message, property_, quote, confidence, source in rows.fetchall():
        if property_ not in corrected:
            statement = Statement(None, quote, confidence, source_name(roster.ledger, source))
            yield Remark("withheld", entity, None, statement, message=message.removeprefix("withheld "))


def _stale(roster: Roster, entity: str) -> Iterator[Remark]:
    rows = roster.ledger.run(
        """SELECT given, cause FROM members JOIN readings ON readings.id = reading JOIN sources ON sources.id = source
           WHERE entity = ? AND retired IS NULL AND (state = 'failed' OR passed_over NOT NULL)""",
        entity,
    )
    for given, cause in rows.fetchall():
        message = f"{cause or 'the page now gives nothing'}: what it said before stands"
        yield Remark("stale", entity, None, Statement(None, None, None, given), message=message)
