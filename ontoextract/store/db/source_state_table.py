"""Questions about the sources that are in trouble: failed, giving nothing, or lacking what comes by script."""

from typing import NamedTuple

from ontoextract.rdf.namespaces import WEB
from ontoextract.store.db.connection import Table

STATES_GRAPH = "source-states"
"""The path of the graph of sources' states, and the name of the setting that holds its Turtle."""


class FailedSource(NamedTuple):
    given: str
    cause: str


class TroubledSource(NamedTuple):
    """A source in trouble, as one domain has read it. `graph` is None if none ever has."""

    origin: str
    path: str | None
    url: str | None
    graph: str | None
    has_failed: bool
    cause: str | None
    is_passed_over: bool
    script_need: str | None


_CURRENT_MEMBERS = "members JOIN readings ON readings.id = reading AND retired IS NULL"


class SourceStateTable(Table):
    """Reads the outcome of the last attempt on each source, and keeps the graph that publishes it."""

    def published(self) -> str:
        return str(self._db.scalar("SELECT value FROM settings WHERE name = ?", STATES_GRAPH) or "")

    def publish(self, turtle: str) -> None:
        self._db.upsert("settings", "name", name=STATES_GRAPH, value=turtle)
        self._db.insert("journal", graph=STATES_GRAPH)

    def failed_without_record(self) -> list[FailedSource]:
        """Return the failed sources that describe no entity, and the failed addresses that a user gave to a crawl."""
        rows = self._db.execute(
            f"""SELECT given, cause FROM sources WHERE state = 'failed'
                AND NOT EXISTS (SELECT 1 FROM {_CURRENT_MEMBERS} WHERE source = sources.id AND entity NOT NULL)
                UNION SELECT url, detail FROM addresses WHERE state IN ('failed', 'refused')
                AND url IN (SELECT url FROM leads WHERE depth = 0) AND url NOT IN (SELECT given FROM sources)
                ORDER BY 1"""
        )
        return [FailedSource(*row) for row in rows]

    def entity_of(self, given: str) -> str | None:
        """Return the first entity that a source describes."""
        entity: str | None = self._db.scalar(
            f"""SELECT entity FROM {_CURRENT_MEMBERS} JOIN sources ON sources.id = source
                WHERE given = ? AND entity NOT NULL ORDER BY members.id""",
            given,
        )
        return entity

    def last_read(self, entity: str) -> str | None:
        """Return when one of the entity's own web pages was last read, or was found to be unchanged."""
        time: str | None = self._db.scalar(
            """SELECT max(iif(retired NOT NULL, readings.read, iif(path IS NULL, reached, retrieved)))
               FROM members JOIN readings ON readings.id = reading JOIN sources ON sources.id = source
               WHERE entity = ? AND url NOT NULL AND kind != ?""",
            entity,
            WEB.List.value,
        )
        return time

    def troubled(self) -> list[TroubledSource]:
        rows = self._db.execute(
            """SELECT origin, path, url, graph, state = 'failed', cause, passed_over NOT NULL, script_need
               FROM sources LEFT JOIN readings ON source = sources.id AND retired IS NULL
               WHERE state = 'failed' OR passed_over NOT NULL OR script_need NOT NULL ORDER BY graph, origin"""
        )
        return [TroubledSource(*row) for row in rows]
