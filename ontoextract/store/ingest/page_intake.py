"""One page's claims enter the ledger, and the entities that they touch are made anew."""

from itertools import islice
from typing import Literal as OneOf

from ontoextract.claims.claims import Claims, origin_of
from ontoextract.sources.document import Document
from ontoextract.store import saved_pages as sources
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.entities import backlog, members
from ontoextract.store.entities.descriptions import Entities
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.roster import Roster
from ontoextract.store.ingest import readings

Outcome = OneOf["new", "changed", "unchanged", "passed over", "forgotten", "not kept", "outdated", "empty"]


class Intake:
    """Serves one page, within one transaction."""

    def __init__(self, roster: Roster, knowledge: str) -> None:
        self._roster = roster
        self._ledger = roster.ledger
        self._knowledge = knowledge
        self.conflicts: list[str] = []
        """What the gate withheld from the merged entities."""

    def take(self, document: Document, claims: Claims, keeps_bytes: bool) -> Outcome:
        ledger = self._ledger
        old_pages = sources.pages_of(ledger, origin_of(document))
        source = sources.save_source(ledger, document, keeps_bytes)
        outcome = self._take_version(source, sources.page_digest(document), claims)
        sources.drop_unused_pages(ledger, old_pages)
        return outcome

    def read_again(self, reading: int, claims: Claims) -> Outcome:
        """The same bytes, read with other knowledge."""
        source = self._ledger.value("SELECT source FROM readings WHERE id = ?", reading)
        self._replace(source, reading, readings.in_place_of(self._ledger, reading, claims), is_new_text=False)
        return "changed"

    def _take_version(self, source: int, page: str, claims: Claims) -> Outcome:
        ledger, now = self._ledger, timestamp()
        reading, old_page = readings.current_reading(ledger, source, claims.domain)
        if reading and page == old_page:
            ledger.update("readings", reading, passed_over=None)
            return self.read_again(reading, claims)
        old = members.members_of(self._roster, reading)
        if reading and old and not claims.records:
            ledger.update("readings", reading, passed_over=page)
            return "passed over"
        version = {"page": page, "dated": timestamp(claims.dated), "seen": now, "passed_over": None}
        if reading and old and members.has_turned(self._roster, old[0], claims):
            readings.retire(ledger, reading, now)
            self._roster.known_facts.clear()
            self._roster.profile.cache_clear()
            self._replace(source, None, claims, True, old, **version, succeeded=now)
        else:
            self._replace(source, reading, claims, True, [], **version)
        return "changed" if reading else "new"

    def _replace(
        self,
        source: int,
        reading: int | None,
        claims: Claims,
        is_new_text: bool,
        retired: list[int] | None = None,
        **version: str | None,
    ) -> None:
        roster, grouping = self._roster, Grouping(self._roster)
        old = {row: roster.member(row) for row in members.members_of(roster, reading)}
        beside = grouping.beside([*old, *(retired or ())])
        before = roster.entities_of([*old, *(retired or ())])
        reading = readings.save_reading(
            self._ledger, reading, claims, source=source, knowledge=self._knowledge, **version
        )
        roster.known_facts[reading] = claims.facts
        enrolled = members.enrol(roster, reading, claims, old, is_new_text)
        seeds = [*enrolled, *(retired or ()), *beside]
        most = len(enrolled) + backlog.MOST_MERGED_AT_ONCE
        if len(list(islice(grouping.around(seeds), most + 1))) > most:
            backlog.postpone(roster, source, seeds, before)
        else:
            self.conflicts += Entities(roster, Cause(source)).describe_all([*before, *grouping.regroup(seeds)])
