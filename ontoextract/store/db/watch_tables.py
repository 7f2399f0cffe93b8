"""The table `watched_pages`: the pages of the sites on a watch list."""

from collections import defaultdict
from typing import NamedTuple

from ontoextract.store.db.connection import Table


class WatchedPage(NamedTuple):
    """A URL that is fetched for one site. schema.sql describes the fields."""

    site: str
    url: str
    role: str
    root: str
    depth: int = 0
    score: float = 0
    target: str | None = None
    followed: str | None = None

    @property
    def address(self) -> str:
        """The URL after its redirects."""
        return self.target or self.url


class WatchedPageTable(Table):
    def of_site(self, site: str) -> list[WatchedPage]:
        """Return a site's pages, those nearest to their roots first."""
        query = f"SELECT {', '.join(WatchedPage._fields)} FROM watched_pages WHERE site = ? ORDER BY depth, url"
        return [WatchedPage(*row) for row in self._db.execute(query, site)]

    def get(self, site: str, url: str) -> WatchedPage | None:
        query = f"SELECT {', '.join(WatchedPage._fields)} FROM watched_pages WHERE site = ? AND url = ?"
        row = self._db.execute(query, site, url).fetchone()
        return WatchedPage(*row) if row else None

    def sites(self) -> list[str]:
        return self._db.column("SELECT DISTINCT site FROM watched_pages")

    def entities(self, site: str, domain: str) -> dict[str, set[str]]:
        """Return the entities of which each of a site's pages is a source, or was before it changed its subject."""
        rows = self._db.execute(
            """SELECT DISTINCT watched_pages.url, entity FROM watched_pages JOIN sources ON origin = target
               JOIN readings ON source = sources.id JOIN members ON reading = readings.id
               WHERE site = ? AND domain = ? AND entity NOT NULL""",
            site,
            domain,
        )
        entities = defaultdict(set)
        for url, entity in rows:
            entities[url].add(entity)
        return dict(entities)

    def last_read(self, url: str) -> str | None:
        """Return when a page that is watched at this URL was last read, or found unchanged."""
        time: str | None = self._db.scalar("SELECT max(read) FROM watched_pages WHERE url = ?", url)
        return time

    def last_tried(self, site: str) -> dict[str, str]:
        """Return when each of a site's pages was last visited, with any outcome. One that never was is left out."""
        return dict(self._db.execute("SELECT url, tried FROM watched_pages WHERE site = ? AND tried NOT NULL", site))

    def save(self, page: WatchedPage) -> None:
        self._db.upsert("watched_pages", "site, url", **page._asdict())

    def record_visit(self, site: str, url: str, time: str, was_read: bool) -> None:
        statement = "UPDATE watched_pages SET tried = ?1, read = iif(?2, ?1, read) WHERE site = ?3 AND url = ?4"
        self._db.execute(statement, time, was_read, site, url)

    def delete_root(self, site: str, root: str) -> None:
        """Delete a root, and the pages that were reached from it."""
        self._db.execute("DELETE FROM watched_pages WHERE site = ? AND root = ?", site, root)

    def delete_site(self, site: str) -> None:
        self._db.execute("DELETE FROM watched_pages WHERE site = ?", site)
