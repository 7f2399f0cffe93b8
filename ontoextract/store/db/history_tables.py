"""The tables `history`, `revisions` and `journal`: what changed and when, and what the graph has yet to take in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontoextract.store.db import codecs
from ontoextract.store.db.codecs import SummaryLine
from ontoextract.store.db.connection import Connection, Table
from ontoextract.store.db.entity_tables import WITH_ABSORBED
from ontoextract.store.db.source_state_table import STATES_GRAPH


class HistoryValues(NamedTuple):
    """One change of an entity, and the source or correction that caused it."""

    subject: str
    """The path of the entity, or of its part."""
    field: str | None = None
    """None where the entity itself came, went or was merged."""
    old: str | None = None
    new: str | None = None
    quote: str | None = None
    source: int | None = None
    correction: int | None = None


class HistoryRow(NamedTuple):
    id: int
    time: str
    domain: str
    entity: str
    values: HistoryValues


class Revision(NamedTuple):
    """The fact that an entity or one of its parts changed, without the values."""

    time: str
    subject: str
    """The path of the entity, or of its part."""
    field: str | None = None
    """None for a part, and where the entity itself came, went or was merged."""
    is_new: bool = False
    """Whether the entity came."""


class Baseline(NamedTuple):
    """An entity as the last snapshot has it."""

    entry: int
    """The entity's first entry in the journal since then."""
    summary: dict[str, SummaryLine]
    is_new: bool
    """Whether it had no description."""


class DescriptionChange(NamedTuple):
    """An entity's Turtle before and after some changes. Either may be empty."""

    old: str
    new: str


class GraphRow(NamedTuple):
    path: str
    turtle: str


_SELECT_HISTORY = """SELECT id, changed, domain, entity, subject, field, old, new, quote, source, correction
                     FROM history JOIN iris ON iris.path = entity"""


class HistoryTable(Table):
    """What differs from one snapshot to the next."""

    def select(self, since: str = "", entity: str | None = None, up_to: int | None = None) -> Iterator[HistoryRow]:
        """Yield the changes since a time and up to an entry of the journal, oldest first.

        An entity's changes include those of the entities that were merged into it.
        """
        of_entity = "AND entity IN absorbed" if entity else ""
        rows = self._db.execute(
            f"""{WITH_ABSORBED} {_SELECT_HISTORY}
                WHERE changed >= ? AND entry <= coalesce(?, entry) {of_entity} ORDER BY changed, id""",
            entity,
            since,
            up_to,
        )
        for row_id, time, domain, path, *values in rows:
            yield HistoryRow(row_id, time, domain, path, HistoryValues(*values))

    def old_values(self, entity: str) -> dict[int, str]:
        """Return the values of an entity that were replaced or removed, by the ids of their rows."""
        query = "SELECT id, old FROM history WHERE entity = ? AND field NOT NULL AND old NOT NULL"
        return dict(self._db.execute(query, entity))

    def values_from(self, source: int) -> list[str]:
        """Return the new values of the changes that a source caused."""
        return self._db.column("SELECT new FROM history WHERE source = ? AND new NOT NULL", source)

    def last_id(self) -> int:
        return int(self._db.scalar("SELECT coalesce(max(id), 0) FROM history"))

    def add(self, entity: str, entry: int, values: HistoryValues) -> None:
        self._db.insert(
            "history",
            changed=codecs.timestamp(),
            entry=entry,
            entity=entity,
            subject=values.subject,
            field=values.field,
            old=values.old,
            new=values.new,
            quote=values.quote,
            source=values.source,
            correction=values.correction,
        )

    def set_quote(self, row_id: int, quote: str) -> None:
        self._db.update("history", row_id, quote=quote)

    def delete(self, row_id: int) -> None:
        self._db.execute("DELETE FROM history WHERE id = ?", row_id)

    def delete_after(self, row_id: int) -> None:
        self._db.execute("DELETE FROM history WHERE id > ?", row_id)

    def delete_from_entry(self, entity: str, entry: int) -> None:
        """Delete the entity's changes that belong to this entry of the journal or a later one."""
        self._db.execute("DELETE FROM history WHERE entity = ? AND entry >= ?", entity, entry)


class RevisionTable(Table):
    """The changes from one snapshot to the next, without their values. They last as long as the entity's IRI."""

    def up_to(self, entry: int) -> list[Revision]:
        """Return the revisions up to an entry of the journal."""
        rows = self._db.execute("SELECT changed, subject, field, is_new FROM revisions WHERE entry <= ?", entry)
        return [Revision(time, subject, field, bool(is_new)) for time, subject, field, is_new in rows]

    def replace_from_entry(self, entity: str, entry: int, revisions: Iterable[Revision]) -> None:
        """Replace the entity's revisions that belong to this entry of the journal or a later one."""
        self._db.execute("DELETE FROM revisions WHERE entity = ? AND entry >= ?", entity, entry)
        for time, subject, field, is_new in revisions:
            self._db.insert(
                "revisions", changed=time, entry=entry, entity=entity, subject=subject, field=field, is_new=is_new
            )


def stored_graphs(connection: Connection, table: str, changed_after: int | None) -> Iterator[tuple[str, bytes]]:
    """Return the path and encoded claims of a table's graphs: all, or those that changed after a journal entry."""
    query = f"SELECT graph, claims FROM {table}"
    if changed_after is None:
        return connection.execute(query)
    return connection.execute(f"{query} WHERE graph IN (SELECT graph FROM journal WHERE entry > ?)", changed_after)


class JournalTable(Table):
    """An outbox of the changes that no snapshot includes yet. `EntityTable.save` adds the entries for entities."""

    def last_entry(self) -> int:
        """Return the highest entry that was ever added, even if it was deleted since."""
        return self._db.scalar("SELECT seq FROM sqlite_sequence WHERE name = 'journal'") or 0

    def first_entry(self) -> int | None:
        entry: int | None = self._db.scalar("SELECT min(entry) FROM journal")
        return entry

    def baseline(self, entity: str) -> Baseline | None:
        """Return the entity as the last snapshot has it, or None if it has not changed since."""
        query = "SELECT entry, summary, replaced IS NULL FROM journal WHERE entity = ? ORDER BY entry"
        row = self._db.execute(query, entity).fetchone()
        return Baseline(row[0], codecs.decode_summary(row[1]), bool(row[2])) if row else None

    def replaced_description(self, entry: int) -> str:
        """Return the description, as Turtle, that an entity had before this entry."""
        data = self._db.scalar("SELECT replaced FROM journal WHERE entry = ?", entry)
        return codecs.decompress_text(data) if data else ""

    def changed_graphs(self, after: int) -> list[str]:
        """Return the named graphs that were added, changed or removed after an entry."""
        return self._db.column("SELECT DISTINCT graph FROM journal WHERE entry > ? AND graph NOT NULL", after)

    def changed_descriptions(self, after: int) -> Iterator[DescriptionChange]:
        """Yield the descriptions that changed after an entry, as they were then and as they are."""
        # With min(), SQLite takes the other columns from the row that has the minimum.
        rows = self._db.execute(
            """SELECT min(entry), replaced, (SELECT description FROM entities WHERE path = entity) FROM journal
               WHERE entry > ? AND entity NOT NULL GROUP BY entity""",
            after,
        )
        for _, *versions in rows:
            yield DescriptionChange(*(codecs.decompress_text(data) if data else "" for data in versions))

    def graphs(self, changed_after: int | None = None) -> Iterator[GraphRow]:
        """Yield the named graphs that are no readings: all, or those that changed after an entry."""
        for graph, claims in stored_graphs(self._db, "graphs", changed_after):
            yield GraphRow(graph, codecs.decompress_text(claims))
        query = """SELECT value FROM settings WHERE name = ?1
                   AND (?2 IS NULL OR name IN (SELECT graph FROM journal WHERE entry > ?2))"""
        if states := self._db.scalar(query, STATES_GRAPH, changed_after):
            yield GraphRow(STATES_GRAPH, states)

    def add_graph(self, graph: str) -> None:
        """Note that a named graph was added, changed or removed."""
        self._db.insert("journal", graph=graph)

    def delete_up_to(self, entry: int) -> None:
        self._db.execute("DELETE FROM journal WHERE entry <= ?", entry)
