"""A damaged graph is built again from the ledger. A damaged ledger is refused, and the graph is left alone."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from support.quill_site import Keeper, save_site

ALL_VALUES = "SELECT ?value { [] ?property ?value }"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    keeper = Keeper(tmp_path_factory.mktemp("original"))
    site = save_site(tmp_path_factory.mktemp("site"))
    keeper("ingest", site)
    return keeper.store, site, (keeper.quads(), keeper.lines("export"))


@pytest.fixture
def copy(original, keeper):
    shutil.copytree(original[0], keeper.store, ignore=shutil.ignore_patterns("*-wal", "*-shm"))
    return keeper


def files(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


def zero(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(bytes(min(4096, path.stat().st_size - offset)))


def drop_tables(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("VACUUM")


LEDGER_DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "missing": lambda path: path.unlink(),
    "no tables": drop_tables,
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "header zeroed": lambda path: zero(path, 0),
    "page zeroed": lambda path: zero(path, 5 * 4096),
}


@pytest.mark.parametrize("damage", LEDGER_DAMAGE)
def test_a_damaged_ledger_is_refused_and_the_graph_survives(copy, original, damage):
    LEDGER_DAMAGE[damage](copy.store / "ledger.sqlite")
    before = files(copy.store)
    for command in (["ingest", original[1]], ["rebuild", "--all"], ["forget", original[1]]):
        assert "restore the ledger from a backup" in copy(*command, status=2).stderr
        assert files(copy.store) == before
    assert copy.quads() == original[2][0]


def test_an_empty_ledger_with_no_graph_is_a_new_store(keeper, original):
    keeper.store.mkdir()
    (keeper.store / "ledger.sqlite").touch()
    keeper("ingest", original[1])
    assert list(keeper.events()) == ["quill-2027"]


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        *(("*.sst", command) for command in ("query", "export", "validate", "rebuild", "ingest")),
        *(("evidence.sqlite", command) for command in ("export", "ingest")),
        ("checksums.json", "export"),
    ],
)
def test_a_damaged_snapshot_is_built_again_with_a_notice(copy, original, pattern, command):
    path = max(copy.store.glob(f"snapshots/*/{pattern}"), key=lambda path: path.stat().st_size)
    zero(path, path.stat().st_size // 3)
    arguments = {"query": [ALL_VALUES], "rebuild": ["--all"], "ingest": [original[1]]}.get(command, [])
    assert "building it again from the ledger" in copy(command, *arguments).stderr
    assert "building it again" not in copy("export").stderr
    assert (copy.quads(), copy.lines("export")) == original[2]
