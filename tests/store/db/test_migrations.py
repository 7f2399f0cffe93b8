"""A store of an older format is upgraded whole or not at all. Two migrations for tests stand for a later release."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.killed_upgrade import STEPS
from support.quill_site import Keeper, save_site
from support.readings import extended_science

from ontoextract.store.db import migrations
from ontoextract.store.db.migrations import Migration, current_format
from ontoextract.store.store_files import locked
from ontoextract.store.writer import open_writer

TESTS = Path(__file__).parents[2]
OLD = current_format()
NEW = OLD + len(STEPS)


def sql(store, statement):
    with closing(sqlite3.connect(store / "ledger.sqlite")) as connection:
        return connection.execute(statement).fetchall()


def dump(store):
    with closing(sqlite3.connect(store / "ledger.sqlite")) as connection:
        return list(connection.iterdump())


def formats(store):
    """Return the format of the ledger and that of the snapshot."""
    return sql(store, "PRAGMA user_version")[0][0], json.loads((store / "current.json").read_text())["format"]


def contents(keeper):
    return keeper.quads(), keeper.lines("changes"), keeper.lines("correct", "list")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    keeper = Keeper(tmp_path_factory.mktemp("original"))
    keeper("ingest", save_site(tmp_path_factory.mktemp("site")))
    keeper("correct", "set", "quill-2027", "venue=Old Library")
    return keeper.store, contents(keeper)


@pytest.fixture
def later_release(monkeypatch):
    """Call it to add migrations."""
    return lambda *steps: monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, *steps])


@pytest.fixture
def old(original, later_release, keeper):
    shutil.copytree(original[0], keeper.store)
    later_release(*STEPS)
    return keeper


@pytest.mark.parametrize("command", ["export", "changes", "rebuild"])
def test_any_command_upgrades_the_store_once_and_says_so(old, original, command):
    result = old(command)
    assert f"upgrading the store from format {OLD} to {NEW}" in result.stderr
    assert "upgrading" not in result.stdout
    assert formats(old.store) == (NEW, NEW)
    assert sql(old.store, "SELECT DISTINCT label, note FROM sources, domains") == [("one; two", "migrated")]
    assert contents(old) == original[1]
    assert "upgrading" not in old(command).stderr


def test_the_earlier_release_refuses_the_upgraded_store(old, monkeypatch):
    old("export")
    monkeypatch.undo()
    assert f"format {NEW}" in old("export", status=2).stderr


@pytest.mark.parametrize(
    ("statement", "message"), [("DELETE FROM pages", "refer to missing rows"), ("DROP TABLE absent", "no such table")]
)
def test_a_failing_step_takes_back_all_steps(old, later_release, statement, message):
    before = dump(old.store)
    later_release(Migration(lambda connection: connection.execute_script(statement)))
    assert message in old("rebuild", status=2).stderr
    assert (dump(old.store), formats(old.store)) == (before, (OLD, OLD))


def test_readers_beside_an_earlier_writer_read_the_store_as_it_is(old, original):
    before = dump(old.store)
    with locked(old.store):
        assert contents(old) == original[1]
    assert (dump(old.store), formats(old.store)) == (before, (OLD, OLD))


def test_a_read_only_store_is_read_as_it_is(old, original, monkeypatch):
    before = dump(old.store)
    access = os.access  # File modes would not stop the tests where they run as root.
    monkeypatch.setattr(os, "access", lambda path, mode, **options: mode != os.W_OK and access(path, mode, **options))
    assert contents(old) == original[1]
    assert (dump(old.store), formats(old.store)) == (before, (OLD, OLD))


def test_a_store_whose_domain_has_moved_is_merged_again_once_that_is_found(keeper, later_release, tmp_path):
    extended_science(tmp_path / "here/science", ontologies="sci:Grant a sci:DeadlineKind .")
    keeper("ingest", save_site(tmp_path / "site"), "--domain", tmp_path / "here/science")
    before = keeper.lines("export")
    (tmp_path / "here").rename(tmp_path / "there")
    later_release(*STEPS)
    keeper("rebuild", "--domain", tmp_path / "there/science")
    assert (keeper.lines("export"), formats(keeper.store)) == (before, (NEW, NEW))


def test_a_kill_at_any_moment_leaves_one_format_and_the_next_command_finishes(original, later_release, tmp_path):
    command = [sys.executable, "-m", "support.killed_upgrade", original[0], tmp_path, "24"]
    fates = subprocess.run(command, cwd=TESTS, capture_output=True, text=True, check=True).stdout.split()
    assert fates == ["died"] * 24
    later_release(*STEPS)
    states = set()
    for store in tmp_path.glob("*-*"):
        state = formats(store)
        states.add(state)
        if state[0] == OLD:
            assert dump(store) == dump(original[0])
        assert contents(Keeper(store)) == original[1]
        assert formats(store) == (NEW, NEW)
        assert sql(store, "SELECT DISTINCT label, note FROM sources, domains") == [("one; two", "migrated")]
    assert {(OLD, OLD), (NEW, OLD)} <= states <= {(OLD, OLD), (NEW, OLD), (NEW, NEW)}


def test_the_migrations_give_a_ledger_of_format_1_the_tables_of_a_new_one(tmp_path):
    def structure(store):
        with open_writer(store):
            pass
        columns = """SELECT m.name, c.name, c.type, c."notnull", c.pk
                     FROM sqlite_master AS m, pragma_table_info(m.name) AS c"""
        indexes = "SELECT m.name, m.tbl_name, c.name FROM sqlite_master AS m, pragma_index_info(m.name) AS c"
        return set(sql(store, columns)), set(sql(store, indexes))

    (tmp_path / "old").mkdir()
    with closing(sqlite3.connect(tmp_path / "old/ledger.sqlite")) as connection:
        connection.executescript((TESTS / "store/format-1/ledger.sql").read_text(encoding="utf-8"))
    assert structure(tmp_path / "old") == structure(tmp_path / "new")
