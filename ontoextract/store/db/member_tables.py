"""The tables `members`, `keys`, `wordings` and `backlog`: the records of each reading, and their entities."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ontoextract.claims.page_location import PageLocation
from ontoextract.identity.placements import Placement
from ontoextract.store.db import codecs
from ontoextract.store.db.codecs import StoredProfile
from ontoextract.store.db.connection import Table


class MemberValues(NamedTuple):
    """What is written for a member when its page is read."""

    node: str
    is_primary: bool
    """False where the record only adds to an entity."""
    profile: StoredProfile
    ages: Mapping[str, tuple[str, bool]]


class MemberRow(NamedTuple):
    """What merging needs of a member and of its reading."""

    reading: int
    node: str
    ages: dict[str, tuple[str, bool]]
    kind: str
    dated: str
    source: int


class ProfileRow(NamedTuple):
    """What matching needs of a member and of its reading."""

    node: str
    is_primary: bool
    profile: StoredProfile
    language: str
    location: PageLocation
    """For an entry of a list, that of the list."""
    seen: str
    retired: str | None
    succeeded: str | None


class StaleSource(NamedTuple):
    """A source that now fails, with the cause, or that now gives no record."""

    given: str
    cause: str | None


class BacklogRow(NamedTuple):
    """The merging that one page has made necessary."""

    source: int
    members: list[int]
    """Those to group again."""
    entities: list[str]
    """Those to describe again."""


_WITH_READINGS = "members JOIN readings ON readings.id = reading"


class MemberTable(Table):
    """One row for each record of each reading, with the blocking keys under which other records find it."""

    def exists(self, member: int) -> bool:
        return bool(self._db.scalar("SELECT 1 FROM members WHERE id = ?", member))

    def get(self, member: int) -> MemberRow:
        query = f"SELECT reading, node, ages, kind, dated, source FROM {_WITH_READINGS} WHERE members.id = ?"
        reading, node, ages, kind, dated, source = self._db.execute(query, member).fetchone()
        return MemberRow(reading, node, codecs.decode_ages(ages), kind, dated, source)

    def profile(self, member: int) -> ProfileRow:
        node, founds, stored, language, whereabouts, seen, retired, succeeded = self._db.execute(
            f"""SELECT node, founds, profile, language, whereabouts, seen, retired, succeeded
                FROM {_WITH_READINGS} WHERE members.id = ?""",
            member,
        ).fetchone()
        profile = codecs.decode_profile(stored)
        where = codecs.decode_location(whereabouts)
        return ProfileRow(node, bool(founds), profile, language, where or PageLocation(), seen, retired, succeeded)

    def entity(self, member: int) -> str | None:
        entity: str | None = self._db.scalar("SELECT entity FROM members WHERE id = ?", member)
        return entity

    def home(self, member: int) -> str | None:
        """Return the IRI that was minted for the member, which it takes back after a split."""
        home: str | None = self._db.scalar("SELECT home FROM members WHERE id = ?", member)
        return home

    def placement(self, member: int) -> Placement:
        return codecs.decode_placement(self._db.scalar("SELECT placement FROM members WHERE id = ?", member))

    def wording(self, member: int, fingerprint: str) -> tuple[str, ...]:
        """Return the member's wording, if one was stored for the domain with this fingerprint."""
        query = "SELECT digests FROM wordings WHERE member = ? AND knowledge = ?"
        return tuple((self._db.scalar(query, member, fingerprint) or "").split())

    def address(self, member: int) -> str | None:
        """Return the public address of the member's page."""
        address: str | None = self._db.scalar(f"SELECT address FROM {_WITH_READINGS} WHERE members.id = ?", member)
        return address

    def reading_of_graph(self, graph: str) -> int | None:
        reading: int | None = self._db.scalar("SELECT id FROM readings WHERE graph = ?", graph)
        return reading

    def source_of_node(self, node: str) -> int | None:
        """Return the source of the reading that has a record's node."""
        source: int | None = self._db.scalar(
            "SELECT source FROM readings WHERE id = ?", self.reading_of_graph(node.partition("#")[0])
        )
        return source

    def of_domain(self, domain: str) -> list[int]:
        return self._db.column(f"SELECT members.id FROM {_WITH_READINGS} WHERE domain = ?", domain)

    def of_reading(self, reading: int | None) -> list[int]:
        return self._db.column("SELECT id FROM members WHERE reading = ? ORDER BY id", reading)

    def of_entity(self, entity: str) -> list[int]:
        return self._db.column("SELECT id FROM members WHERE entity = ? ORDER BY id", entity)

    def latest_of_entity(self, entity: str) -> list[int]:
        """Return the entity's members from the last version of each source that describes it, in order of node."""
        query = f"""SELECT id FROM (
                        SELECT members.id, node, reading, max(reading) OVER (PARTITION BY source) AS latest
                        FROM {_WITH_READINGS} WHERE entity = ?)
                    WHERE reading = latest ORDER BY node"""
        return self._db.column(query, entity)

    def of_source(self, source: int, domain: str, *, include_retired: bool) -> list[int]:
        query = f"SELECT members.id FROM {_WITH_READINGS} WHERE source = ? AND domain = ? AND (? OR retired IS NULL)"
        return self._db.column(query, source, domain, include_retired)

    def with_any_key(self, keys: Sequence[str], domain: str) -> Iterator[int]:
        """Yield the members that have one of the keys. There may be thousands, so they are read as they are used."""
        # CROSS JOIN fixes the order of the join, so that SQLite starts from the keys.
        rows = self._db.execute(
            f"""SELECT DISTINCT member FROM keys CROSS JOIN members ON members.id = member
                CROSS JOIN readings ON readings.id = reading
                WHERE key IN ({", ".join("?" * len(keys))}) AND domain = ?""",
            *keys,
            domain,
        )
        return (member for (member,) in rows)

    def pinned_with(self, member: int) -> list[int]:
        """Return the members that a correction pins with or against this one."""
        query = "SELECT member FROM pins WHERE correction IN (SELECT correction FROM pins WHERE member = ?)"
        return self._db.column(query, member)

    def first_of_each_domain(self) -> dict[str, int]:
        return dict(self._db.execute(f"SELECT domain, min(members.id) FROM {_WITH_READINGS} GROUP BY domain"))

    def entities_of_domain(self, domain: str) -> list[str]:
        """Return the entities that have members in this domain."""
        entities = self._db.column(f"SELECT DISTINCT entity FROM {_WITH_READINGS} WHERE domain = ?", domain)
        return [entity for entity in entities if entity]

    def entities_by_node(self, reading: int) -> dict[str, str]:
        """Return the entity of each of the reading's records that has one."""
        return dict(self._db.execute("SELECT node, entity FROM members WHERE reading = ? AND entity NOT NULL", reading))

    def readings_of_entity(self, entity: str) -> list[int]:
        return self._db.column("SELECT reading FROM members WHERE entity = ?", entity)

    def has_primary_retired_since(self, member: int, time: str) -> bool:
        """Return whether a primary page of the member's entity turned to another subject after this time."""
        query = f"""SELECT 1 FROM {_WITH_READINGS}
                    WHERE entity = (SELECT entity FROM members WHERE id = ?) AND founds AND retired > ?"""
        return bool(self._db.scalar(query, member, time))

    def unattached_sources(self, domain: str) -> list[str]:
        """Return the source, as the user wrote it, of each current record that the merge gave no entity."""
        return self._db.column(
            f"""SELECT given FROM {_WITH_READINGS} JOIN sources ON sources.id = source
                WHERE entity IS NULL AND retired IS NULL AND domain = ?
                AND source NOT IN (SELECT source FROM backlog) ORDER BY given""",
            domain,
        )

    def stale_sources(self, entity: str) -> list[StaleSource]:
        rows = self._db.execute(
            f"""SELECT given, cause FROM {_WITH_READINGS} JOIN sources ON sources.id = source
                WHERE entity = ? AND retired IS NULL AND (state = 'failed' OR passed_over NOT NULL)""",
            entity,
        )
        return [StaleSource(*row) for row in rows]

    def add(self, reading: int, values: MemberValues) -> int:
        return self._db.insert("members", reading=reading, **_columns(values))

    def update(self, member: int, values: MemberValues) -> None:
        self._db.update("members", member, **_columns(values))

    def set_keys(self, member: int, keys: Iterable[str]) -> None:
        self._db.execute("DELETE FROM keys WHERE member = ?", member)
        query = "INSERT INTO keys (key, member) SELECT value, ? FROM json_each(?)"
        self._db.execute(query, member, json.dumps(list(keys)))

    def set_entity(self, member: int, entity: str | None) -> None:
        self._db.update("members", member, entity=entity)

    def set_profile(self, member: int, profile: StoredProfile) -> None:
        self._db.update("members", member, profile=codecs.encode_profile(profile))

    def set_alone(self, member: int, is_alone: bool) -> None:
        query = "UPDATE members SET profile = json_set(profile, '$.alone', json(?)) WHERE id = ?"
        self._db.execute(query, json.dumps(is_alone), member)

    def set_placement(self, member: int, placement: Placement) -> None:
        self._db.update("members", member, placement=codecs.encode_placement(placement))

    def set_wording(self, member: int, fingerprint: str, digests: Iterable[str]) -> None:
        self._db.upsert("wordings", "member", member=member, knowledge=fingerprint, digests=" ".join(digests))

    def set_home(self, member: int, home: str) -> None:
        self._db.update("members", member, home=home)

    def clear_home(self, home: str) -> None:
        """Make sure that no member takes this IRI back."""
        self._db.execute("UPDATE members SET home = NULL WHERE home = ?", home)

    def delete(self, member: int) -> None:
        self._db.execute("DELETE FROM members WHERE id = ?", member)


class BacklogTable(Table):
    """The pages that are stored, but whose records are yet to be merged."""

    def domains(self) -> list[str]:
        return self._db.column("SELECT DISTINCT domain FROM backlog")

    def has_origin(self, origin: str, domain: str) -> bool:
        query = "SELECT 1 FROM backlog WHERE domain = ? AND source = (SELECT id FROM sources WHERE origin = ?)"
        return bool(self._db.scalar(query, domain, origin))

    def of_domain(self, domain: str) -> dict[int, BacklogRow]:
        """Return the domain's rows by their ids, oldest first."""
        query = "SELECT rowid, source, members, entities FROM backlog WHERE domain = ? ORDER BY rowid"
        return {
            row_id: BacklogRow(source, json.loads(members), json.loads(entities))
            for row_id, source, members, entities in self._db.execute(query, domain)
        }

    def add(self, domain: str, row: BacklogRow) -> None:
        members, entities = json.dumps(row.members), json.dumps(row.entities)
        self._db.insert("backlog", domain=domain, source=row.source, members=members, entities=entities)

    def delete(self, row_ids: Iterable[int]) -> None:
        for row_id in row_ids:
            self._db.execute("DELETE FROM backlog WHERE rowid = ?", row_id)


def _columns(values: MemberValues) -> dict[str, object]:
    return {
        "node": values.node,
        "founds": values.is_primary,
        "profile": codecs.encode_profile(values.profile),
        "ages": codecs.encode_ages(values.ages),
    }
