"""The tables `iris`, `mentions` and `entities`: the minted IRIs, and the ledger's copy of the default graph."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ontoextract.rdf.facts import Fact, Facts
from ontoextract.store.db import codecs
from ontoextract.store.db.codecs import SummaryLine
from ontoextract.store.db.connection import Table

RECORD_SCOPE = "record"
SHARED_SCOPE = "shared"
CONCEPT_SCOPE = "concept"
JOIN_SCOPE = "join"

WITH_ABSORBED = """
    WITH RECURSIVE absorbed (path) AS (
        SELECT ? UNION SELECT iris.path FROM iris JOIN absorbed ON redirect = absorbed.path)
"""
"""The start of a statement in which `absorbed` holds one path and all those that redirect to it."""


def part_scope(record: str) -> str:
    """Return the scope of the IRIs of a record's parts."""
    return f"/{record}"


class IriRow(NamedTuple):
    domain: str
    scope: str

    @property
    def is_record(self) -> bool:
        return self.scope == RECORD_SCOPE

    @property
    def owner(self) -> str | None:
        """The path of the record of which this is a part, if it is one."""
        return self.scope[1:] if self.scope.startswith("/") else None


class PartRow(NamedTuple):
    path: str
    key: str


class MentionRow(NamedTuple):
    """How one entity would describe a node that it shares with others."""

    slot: str
    own: str
    """The path that was minted for the node's key."""
    shared: str
    """The path to which that redirects."""
    description: str


class IriTable(Table):
    """Every IRI that was minted, by its path: the IRI without the base."""

    def get(self, path: str) -> IriRow | None:
        row = self._db.execute("SELECT domain, scope FROM iris WHERE path = ?", path).fetchone()
        return IriRow(*row) if row else None

    def minted(self, path: str) -> str:
        """Return when the IRI was minted, or "" if never."""
        return self._db.scalar("SELECT minted FROM iris WHERE path = ?", path) or ""

    def key(self, path: str) -> str:
        """Return the key by which the IRI is found again, or "" if it has none."""
        return self._db.scalar("SELECT key FROM iris WHERE path = ?", path) or ""

    def follow(self, path: str) -> str:
        """Return the path at the end of the chain of redirects."""
        while target := self._db.scalar("SELECT redirect FROM iris WHERE path = ?", path):
            path = target
        return path

    def absorbed(self, path: str) -> list[str]:
        """Return the path and all those that redirect to it, directly or not."""
        return self._db.column(f"{WITH_ABSORBED} SELECT path FROM absorbed", path)

    def with_key(self, scope: str, key: str, domain: str) -> list[str]:
        """Return the domain's paths that have this key, oldest first."""
        query = "SELECT path FROM iris WHERE scope = ? AND key = ? AND domain = ? ORDER BY minted"
        return self._db.column(query, scope, key, domain)

    def join_path(self, key: str) -> str | None:
        """Return the path of a join key, which all domains share."""
        path: str | None = self._db.scalar("SELECT path FROM iris WHERE scope = ? AND key = ?", JOIN_SCOPE, key)
        return path

    def records_named(self, slug: str) -> list[str]:
        """Return the records' paths whose last segment is this slug."""
        return self._db.column("SELECT path FROM iris WHERE scope = ? AND path LIKE ?", RECORD_SCOPE, f"%/{slug}")

    def redirected_records(self) -> list[str]:
        return self._db.column("SELECT path FROM iris WHERE scope = ? AND redirect NOT NULL", RECORD_SCOPE)

    def parts(self, record: str) -> list[str]:
        return self._db.column("SELECT path FROM iris WHERE scope = ?", part_scope(record))

    def unredirected_parts(self, record: str) -> list[PartRow]:
        rows = self._db.execute("SELECT path, key FROM iris WHERE scope = ? AND redirect IS NULL", part_scope(record))
        return [PartRow(*row) for row in rows]

    def without_description(self) -> list[str]:
        """Return the paths that have no row in `entities`: parts, and what was merged away or withdrawn."""
        return self._db.column("SELECT path FROM iris WHERE path NOT IN (SELECT path FROM entities)")

    def add(self, path: str, domain: str, scope: str, key: str) -> None:
        self._db.insert("iris", path=path, domain=domain, scope=scope, key=key, minted=codecs.timestamp())

    def set_key(self, path: str, scope: str, key: str) -> None:
        self._db.execute("UPDATE iris SET scope = ?, key = ? WHERE path = ?", scope, key, path)

    def set_redirect(self, path: str, target: str | None) -> None:
        self._db.execute("UPDATE iris SET redirect = ? WHERE path = ?", target, path)

    def redirect_permanently(self, path: str, target: str) -> None:
        """Redirect a path and clear its key, so that it is never found again."""
        self._db.execute("UPDATE iris SET key = '', redirect = ? WHERE path = ?", target, path)

    def clear_keys(self, record: str) -> None:
        """Clear the keys of a record and its parts, so that they are never found again."""
        self._db.execute("UPDATE iris SET key = '' WHERE path = ? OR scope = ?", record, part_scope(record))

    def restore_parts(self, record: str) -> None:
        """Give a record back the parts that were minted for it, but for linked or permanently redirected ones."""
        self._db.execute(
            """UPDATE iris SET scope = ?1, redirect = NULL WHERE key != '' AND path NOT IN (SELECT path FROM links)
               AND (scope = ?1 OR path BETWEEN ?2 || '/' AND ?2 || '0')""",
            part_scope(record),
            record,
        )

    def erase(self, path: str) -> None:
        """Delete an IRI with its corrections, history, revisions and links."""
        self._db.execute("DELETE FROM corrections WHERE subject = ?", path)
        self._db.execute("DELETE FROM history WHERE entity = ?", path)
        self._db.execute("DELETE FROM revisions WHERE entity = ?", path)
        self._db.execute("DELETE FROM links WHERE path = ?", path)
        self._db.execute("DELETE FROM iris WHERE path = ?", path)


class MentionTable(Table):
    """Each entity's description of each node that it shares with others, and its entries in joins."""

    def of_entity(self, entity: str) -> set[MentionRow]:
        rows = self._db.execute("SELECT slot, own, shared, description FROM mentions WHERE entity = ?", entity)
        return {MentionRow(*row) for row in rows}

    def descriptions(self, shared: str) -> list[str]:
        return self._db.column("SELECT description FROM mentions WHERE shared = ?", shared)

    def entities(self, shared: str) -> list[str]:
        """Return the entities that mention a shared node."""
        return self._db.column("SELECT DISTINCT entity FROM mentions WHERE shared = ? ORDER BY entity", shared)

    def fullest_description(self, shared: str) -> str:
        """Return the description with the most triples, or "" if no entity mentions the node."""
        query = "SELECT description FROM mentions WHERE shared = ? ORDER BY size DESC, description DESC LIMIT 1"
        return self._db.scalar(query, shared) or ""

    def exclusive_path(self, entity: str, slot: str) -> str | None:
        """Return the path of the node in this slot, if no other entity mentions it."""
        path: str | None = self._db.scalar(
            """SELECT own FROM mentions AS ours WHERE entity = ?1 AND slot = ?2
               AND NOT EXISTS (SELECT 1 FROM mentions WHERE own = ours.own AND entity != ?1)""",
            entity,
            slot,
        )
        return path

    def has_other_than_spellings(self, shared: str) -> bool:
        query = "SELECT 1 FROM mentions WHERE shared = ? AND own NOT IN (SELECT path FROM spellings)"
        return bool(self._db.scalar(query, shared))

    def published_path(self, entity: str, slot: str) -> str:
        """Return the path under which the entity last mentioned the node in this slot, or ""."""
        return self._db.scalar("SELECT shared FROM mentions WHERE entity = ? AND slot = ?", entity, slot) or ""

    def entities_with_stale_redirect(self, own: str) -> list[str]:
        """Return the entities whose mention of this path does not follow its present redirect."""
        return self._db.column(
            """SELECT DISTINCT entity FROM mentions JOIN iris ON path = own
               WHERE own = ? AND shared != coalesce(redirect, own)""",
            own,
        )

    def own_paths(self) -> set[str]:
        return set(self._db.column("SELECT DISTINCT own FROM mentions"))

    def used_paths(self) -> set[str]:
        """Return the paths that are mentioned, directly or through a redirect."""
        return set(self._db.column("SELECT own FROM mentions UNION SELECT shared FROM mentions"))

    def add(self, entity: str, mention: MentionRow) -> None:
        self._db.insert(
            "mentions",
            entity=entity,
            slot=mention.slot,
            own=mention.own,
            shared=mention.shared,
            size=mention.description.count("\n"),
            description=mention.description,
        )

    def add_if_missing(self, entity: str, mention: MentionRow) -> None:
        """Add a mention unless the entity has one in that slot."""
        if not self.published_path(entity, mention.slot):
            self.add(entity, mention)

    def delete(self, entity: str, slot: str) -> None:
        self._db.execute("DELETE FROM mentions WHERE entity = ? AND slot = ?", entity, slot)


class EntityTable(Table):
    """The description of each record with its parts, and of each shared node. A record has a summary and evidence."""

    def facts(self, path: str) -> Facts:
        return codecs.decode_facts(self._db.scalar("SELECT description FROM entities WHERE path = ?", path))

    def summary(self, path: str) -> dict[str, SummaryLine]:
        """Return a record's values as the history shows them, by the digests of their slots."""
        return codecs.decode_summary(self._db.scalar("SELECT summary FROM entities WHERE path = ?", path))

    def count_records(self) -> int:
        return int(self._db.scalar("SELECT count(*) FROM entities WHERE summary NOT NULL"))

    def records(self, domain: str, only: str | None = None) -> list[str]:
        """Return the sorted paths of the domain's records, or `only` that path if it is one of them."""
        return self._db.column(
            """SELECT path FROM entities JOIN iris USING (path)
               WHERE summary NOT NULL AND domain = ? AND path = coalesce(?, path) ORDER BY path""",
            domain,
            only,
        )

    def records_starting_with(self, prefix: str, limit: int) -> list[str]:
        """Return the first records' paths in which a segment, not the first, starts with this prefix."""
        query = "SELECT path FROM entities WHERE summary NOT NULL AND path LIKE ? ORDER BY path LIMIT ?"
        return self._db.column(query, f"%/{prefix}%", limit)

    def descriptions(self) -> Iterator[str]:
        """Yield every description as Turtle."""
        for (description,) in self._db.execute("SELECT description FROM entities"):
            yield codecs.decompress_text(description)

    def encoded_evidence(self, changed_after: int | None = None) -> Iterator[tuple[str, bytes | None]]:
        """Return the path and encoded evidence of every record, or of all that changed after an entry of the journal.

        The evidence is None for a record that was removed, and for a shared node.
        """
        if changed_after is None:
            return self._db.execute("SELECT path, evidence FROM entities WHERE evidence NOT NULL")
        return self._db.execute(
            """SELECT entity, (SELECT evidence FROM entities WHERE path = entity)
               FROM (SELECT DISTINCT entity FROM journal WHERE entry > ? AND entity NOT NULL)""",
            changed_after,
        )

    def save(
        self,
        path: str,
        description: str,
        summary: Mapping[str, SummaryLine] | None = None,
        evidence: Iterable[Fact] = (),
    ) -> bool:
        """Replace a description, or delete it if the new one is empty. Return whether more than its evidence changed.

        The old description and summary go into the journal.
        """
        row = self._db.execute("SELECT description, summary, evidence FROM entities WHERE path = ?", path).fetchone()
        old_data, old_summary, old_evidence = row or (None, None, None)
        old_description = codecs.decompress_text(old_data) if old_data else ""
        new_summary = codecs.encode_summary(summary or {})
        new_evidence = codecs.encode_evidence(evidence) if summary else None
        has_changed = description != old_description or new_summary != old_summary
        if not has_changed and new_evidence == old_evidence:
            return False
        self._db.insert("journal", entity=path, replaced=old_data, summary=old_summary)
        if description:
            data = codecs.compress_text(description)
            self._db.upsert("entities", "path", path=path, description=data, summary=new_summary, evidence=new_evidence)
        else:
            self._db.execute("DELETE FROM entities WHERE path = ?", path)
        return has_changed
