"""The tables `settings` and `domains`."""

from ontoextract.store.db.codecs import StoredFilters, decode_filters, encode_filters
from ontoextract.store.db.connection import Table


class SettingTable(Table):
    """Named text values. One that is not set reads as the empty string."""

    def get(self, name: str) -> str:
        return str(self._db.scalar("SELECT value FROM settings WHERE name = ?", name) or "")

    def set(self, name: str, value: str) -> None:
        self._db.upsert("settings", "name", name=name, value=value)

    def crawl_filters(self) -> StoredFilters:
        return decode_filters(self.get("filters"))

    def set_crawl_filters(self, filters: StoredFilters) -> None:
        self.set("filters", encode_filters(filters))

    def is_purge_due(self) -> bool:
        """Return whether something that was forgotten may still be in the store's files."""
        return bool(self.get("purge"))

    def set_purge_due(self, is_due: bool) -> None:
        self.set("purge", "due" if is_due else "")


class DomainTable(Table):
    """The store's domains. A reference is a shipped domain's name, or the absolute path of a user's domain."""

    def references(self) -> dict[str, str]:
        """Return the reference of each domain, by name, in order of name."""
        return dict(self._db.execute("SELECT name, reference FROM domains ORDER BY name"))

    def first_reference(self) -> str | None:
        """Return the reference of the domain that has the oldest reading."""
        reference: str | None = self._db.scalar(
            "SELECT reference FROM domains ORDER BY (SELECT min(id) FROM readings WHERE domain = name) NULLS LAST"
        )
        return reference

    def save(self, name: str, reference: str) -> None:
        self._db.upsert("domains", "name", name=name, reference=reference)

    def replace(self, old: str, new: str) -> None:
        """Move all rows of one domain to another, and delete the first."""
        for table in ("readings", "iris", "corrections"):
            self._db.execute(f"UPDATE {table} SET domain = ? WHERE domain = ?", new, old)
        self._db.execute("UPDATE leads SET agent = ? WHERE agent = ?", new, old)
        self._db.execute("UPDATE settings SET name = 'remerge ' || ? WHERE name = 'remerge ' || ?", new, old)
        self._db.execute("DELETE FROM domains WHERE name = ?", old)

    def request_remerge(self) -> None:
        """Note that the entities of every domain must be merged again."""
        self._db.execute("INSERT OR REPLACE INTO settings (name, value) SELECT 'remerge ' || name, 'due' FROM domains")

    def awaiting_remerge(self) -> list[str]:
        return self._db.column("SELECT name FROM domains WHERE 'remerge ' || name IN (SELECT name FROM settings)")

    def finish_remerge(self, name: str) -> None:
        self._db.execute("DELETE FROM settings WHERE name = 'remerge ' || ?", name)
