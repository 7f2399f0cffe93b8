"""Upgrading a ledger from an older store format.

To change the format, edit schema.sql, from which new ledgers are made, and append a `Migration` that gives an
existing ledger the same tables.

All pending migrations run in one transaction, under the writer's lock, so a kill leaves the ledger wholly in the old
format or wholly in the new one. The work that follows can be repeated, and the next command resumes it: entities are
merged again if a migration asks for that, and the graph is always built anew, since current.json has the old format.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ontoextract.errors import StoreError
from ontoextract.store.db.connection import Connection
from ontoextract.store.db.setting_tables import DomainTable


@dataclass(frozen=True)
class Migration:
    """One step from a format to the next."""

    apply: Callable[[Connection], None]
    """Changes the tables. Foreign keys are checked only at the end, so a table can be copied and replaced."""
    needs_remerge: bool = False
    """Whether every entity must then be merged again from its members, as when the merge is to store more."""


def _add_evidence_and_text(connection: Connection) -> None:
    """Add the columns of format 2. They are filled when the entities are merged again."""
    connection.execute("ALTER TABLE entities ADD COLUMN evidence BLOB")
    connection.execute("ALTER TABLE readings ADD COLUMN text BLOB")
    connection.execute("ALTER TABLE members ADD COLUMN placement TEXT")


def _add_revisions(connection: Connection) -> None:
    """Add the table `revisions`, with a row for each change in the history."""
    connection.execute_script(
        """CREATE TABLE revisions (
               changed TEXT NOT NULL, entry INTEGER NOT NULL, entity TEXT NOT NULL REFERENCES iris,
               subject TEXT NOT NULL, field TEXT, is_new INTEGER NOT NULL
           );
           CREATE INDEX revisions_by_entity ON revisions (entity, entry);
           INSERT INTO revisions
           SELECT changed, entry, entity, subject, CASE WHEN subject = entity THEN field END,
                  coalesce(field, old, new) IS NULL
           FROM history ORDER BY id;"""
    )


def _add_sheets_and_rendering(connection: Connection) -> None:
    """Add what is kept of style sheets and scripts. `rebuild` finds the saved pages that need JavaScript."""
    connection.execute_script(
        """ALTER TABLE pages ADD COLUMN is_rendered INTEGER NOT NULL DEFAULT 0;
           ALTER TABLE sources ADD COLUMN script_need TEXT;
           CREATE TABLE style_sheets (digest TEXT PRIMARY KEY, text BLOB NOT NULL);
           CREATE TABLE page_sheets (
               page TEXT NOT NULL REFERENCES pages ON DELETE CASCADE, position INTEGER NOT NULL,
               reference TEXT NOT NULL, sheet TEXT NOT NULL REFERENCES style_sheets, PRIMARY KEY (page, position)
           ) WITHOUT ROWID;
           CREATE INDEX page_sheets_by_sheet ON page_sheets (sheet);"""
    )


def _add_splits_and_pages_said(connection: Connection) -> None:
    connection.execute_script(
        """ALTER TABLE corrections ADD COLUMN pages_said TEXT;
           CREATE TABLE splits (
               entity TEXT NOT NULL REFERENCES iris ON DELETE CASCADE, key TEXT NOT NULL,
               correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
               PRIMARY KEY (entity, key, correction)
           ) WITHOUT ROWID;"""
    )


def _add_variants_and_catalogs(connection: Connection) -> None:
    connection.execute_script(
        """CREATE TABLE variants (
               path TEXT NOT NULL REFERENCES iris ON DELETE CASCADE, block TEXT NOT NULL, names TEXT NOT NULL,
               cluster TEXT NOT NULL, PRIMARY KEY (path, block)
           ) WITHOUT ROWID;
           CREATE INDEX variants_by_block ON variants (block);
           CREATE INDEX variants_by_cluster ON variants (cluster);
           CREATE TABLE catalog_entries (
               correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE, block TEXT NOT NULL,
               names TEXT NOT NULL, description TEXT NOT NULL
           );
           CREATE INDEX catalog_entries_by_block ON catalog_entries (block);
           CREATE INDEX catalog_entries_by_correction ON catalog_entries (correction);"""
    )


def _add_told_and_reached(connection: Connection) -> None:
    connection.execute_script(
        """ALTER TABLE sources ADD COLUMN reached TEXT;
           UPDATE sources SET reached = iif(state = 'read', checked, retrieved);
           CREATE TABLE told (
               topic TEXT NOT NULL, name TEXT NOT NULL, subject TEXT REFERENCES iris ON DELETE CASCADE,
               state TEXT NOT NULL
           );"""
    )


def _add_watched_pages(connection: Connection) -> None:
    connection.execute(
        """CREATE TABLE watched_pages (
               site TEXT NOT NULL, url TEXT NOT NULL, role TEXT NOT NULL, root TEXT NOT NULL, depth INTEGER NOT NULL,
               score REAL NOT NULL, target TEXT, followed TEXT, tried TEXT, read TEXT, PRIMARY KEY (site, url)
           ) WITHOUT ROWID"""
    )


def _add_filed_corrections(connection: Connection) -> None:
    connection.execute(
        """CREATE TABLE filed_corrections (
               correction INTEGER PRIMARY KEY REFERENCES corrections ON DELETE CASCADE,
               entry TEXT NOT NULL, digest TEXT NOT NULL
           )"""
    )


def _add_spellings_and_registers(connection: Connection) -> None:
    connection.execute_script(
        """CREATE TABLE spellings (
               path TEXT PRIMARY KEY REFERENCES iris ON DELETE CASCADE, class TEXT NOT NULL, text TEXT NOT NULL,
               given_country TEXT NOT NULL, match TEXT, cluster TEXT NOT NULL DEFAULT '', name TEXT NOT NULL,
               country TEXT NOT NULL, identifier TEXT NOT NULL DEFAULT ''
           ) WITHOUT ROWID;
           CREATE INDEX spellings_by_cluster ON spellings (cluster);
           CREATE TABLE registers (
               authority TEXT PRIMARY KEY, correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
               digest TEXT NOT NULL, fingerprint TEXT NOT NULL
           ) WITHOUT ROWID;
           CREATE TABLE register_records (
               id INTEGER PRIMARY KEY, authority TEXT NOT NULL REFERENCES registers ON DELETE CASCADE,
               record TEXT NOT NULL
           );
           CREATE TABLE register_keys (
               authority TEXT NOT NULL REFERENCES registers ON DELETE CASCADE, key TEXT NOT NULL,
               number INTEGER NOT NULL, PRIMARY KEY (authority, key, number)
           ) WITHOUT ROWID;"""
    )


def _to_format_2(connection: Connection) -> None:
    _add_evidence_and_text(connection)
    _add_revisions(connection)
    _add_sheets_and_rendering(connection)
    _add_filed_corrections(connection)
    _add_variants_and_catalogs(connection)
    _add_told_and_reached(connection)
    _add_splits_and_pages_said(connection)
    _add_watched_pages(connection)
    _add_spellings_and_registers(connection)


def _add_wordings(connection: Connection) -> None:
    connection.execute_script(
        """CREATE TABLE wordings (
               member INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE, knowledge TEXT NOT NULL,
               digests TEXT NOT NULL
           );
           CREATE TRIGGER member_changed AFTER UPDATE OF profile, ages, placement ON members BEGIN
               DELETE FROM wordings WHERE member = new.id;
           END;
           CREATE TRIGGER claims_changed AFTER UPDATE OF claims ON readings BEGIN
               DELETE FROM wordings WHERE member IN (SELECT id FROM members WHERE reading = new.id);
           END;"""
    )


def _to_format_3(connection: Connection) -> None:
    """Take the readings out of the view `graphs`, since they may now be JSON, and the descriptions out of an index."""
    connection.execute_script(
        """DROP VIEW graphs;
           CREATE VIEW graphs AS
               SELECT 'correction/' || id AS graph, claims FROM corrections WHERE claims IS NOT NULL AND undone IS NULL
               UNION ALL SELECT 'search/' || id, claims FROM searches;
           DROP INDEX mentions_by_rank;
           CREATE INDEX mentions_by_rank ON mentions (shared, size);"""
    )
    _add_wordings(connection)


MIGRATIONS: list[Migration] = [Migration(_to_format_2, needs_remerge=True), Migration(_to_format_3)]
"""The first leads from format 1 to format 2, the second from 2 to 3, and so on."""


def current_format() -> int:
    """Return the store format that this release writes."""
    return len(MIGRATIONS) + 1


def ledger_format(connection: Connection) -> int:
    return int(connection.scalar("PRAGMA user_version"))


def refuse_newer_format(folder: Path, found: int) -> None:
    if found > current_format():
        raise StoreError(
            f"{folder}: the store has format {found}, and this release reads formats up to {current_format()}: "
            "upgrade ontoextract"
        )


def upgrade_ledger(connection: Connection, folder: Path) -> None:
    """Migrate the store's ledger if its format is older, with a notice on stderr. The caller holds the lock."""
    found = ledger_format(connection)
    if found < current_format():
        print(
            f"{folder}: upgrading the store from format {found} to {current_format()}. "
            "Older releases of ontoextract will no longer open it.",
            file=sys.stderr,
        )
        migrate(connection, folder)
        # Write the new format into the main file, where readers look for it without taking a lock.
        connection.execute("PRAGMA wal_checkpoint(FULL)")


def migrate(connection: Connection, folder: Path) -> None:
    """Apply all pending migrations in one transaction. Foreign keys must not be switched on yet."""
    with connection.transaction():
        pending = MIGRATIONS[ledger_format(connection) - 1 :]
        for migration in pending:
            migration.apply(connection)
        if any(migration.needs_remerge for migration in pending):
            DomainTable(connection).request_remerge()
        if table := connection.scalar("PRAGMA foreign_key_check"):
            raise StoreError(
                f"{folder}: the store was not upgraded, because its table '{table}' would refer to missing rows. "
                "It is unchanged: use the release that wrote it, or restore a backup"
            )
        connection.execute(f"PRAGMA user_version = {current_format()}")
