"""Two migrations for tests, and a script that kills children while they upgrade copies of a store with them.

python -m support.killed_upgrade STORE COPIES COUNT [--shipped-only]
"""

import random
import shutil
import signal
import sys
from pathlib import Path

from ontoextract.domain.domain import load_domain
from ontoextract.store.db import migrations
from ontoextract.store.db.codecs import compress_text
from ontoextract.store.db.ledger import connect_for_writing
from ontoextract.store.reader import open_snapshot
from support.killing import in_child


def add_column(connection):
    connection.execute_script(
        """ALTER TABLE sources ADD COLUMN label TEXT;  -- a comment; with a semicolon
           UPDATE sources SET label = 'one; two';"""
    )


def replace_table_and_blank_records(connection):
    """Replace a table to which others refer. The records can come back only by being merged again."""
    connection.execute_script(
        """CREATE TABLE new_domains (name TEXT PRIMARY KEY, reference TEXT NOT NULL, note TEXT) WITHOUT ROWID;
           INSERT INTO new_domains SELECT name, reference, 'migrated' FROM domains;
           DROP TABLE domains;
           ALTER TABLE new_domains RENAME TO domains;"""
    )
    connection.execute("UPDATE entities SET description = ? WHERE summary NOT NULL", compress_text(""))


STEPS = [migrations.Migration(add_column), migrations.Migration(replace_table_and_blank_records, needs_remerge=True)]


def upgrade_ledger(_pages, store):
    with connect_for_writing(store, "https://unused.example/"):
        pass


def upgrade_store(_pages, store):
    with open_snapshot(store):
        pass


if __name__ == "__main__":
    original, copies, kills = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    if "--shipped-only" not in sys.argv:
        migrations.MIGRATIONS += STEPS
    load_domain().compile()
    # The migration is a small part of a whole upgrade, so half of the kills are aimed at it alone.
    for job in (upgrade_ledger, upgrade_store):
        whole = shutil.copytree(original, copies / job.__name__)
        total = int(in_child(None, whole, signal.SIGKILL, None, job))
        for moment in random.Random(1).sample(range(1, total * 49 // 50), kills // 2):
            copy = shutil.copytree(original, copies / f"{job.__name__}-{moment}")
            print("lived" if in_child(None, copy, signal.SIGKILL, moment, job) else "died")
