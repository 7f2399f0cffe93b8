import json
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest
from support.readings import claims, document, extended_science, put, quill, science

from ontoextract.errors import SourceError, StoreError
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document
from ontoextract.store.db.migrations import current_format
from ontoextract.store.reader import open_snapshot
from ontoextract.store.writer import open_writer


def quads(store):
    with open_snapshot(store) as snapshot:
        return set(snapshot.graph)


def files(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


def sql(store, statement):
    with closing(sqlite3.connect(store / "ledger.sqlite")) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def store(tmp_path):
    with open_writer(tmp_path / "store") as writer:
        put(writer, "a", quill())
    return tmp_path / "store"


def test_only_the_same_bytes_and_the_same_turtle_are_unchanged(tmp_path):
    domain, edited = science(), extended_science(tmp_path / "science", ontologies="sci:Grant a sci:DeadlineKind .")
    with open_writer(tmp_path / "store") as writer:
        writer.remember_domain(domain)
        writer.store_page(document(), claims(quill()), domain)
    pointer = (tmp_path / "store/current.json").read_text()
    with open_writer(tmp_path / "store") as writer:
        assert writer.check_source(document(day=2), domain).change == "unchanged"
        assert isinstance(writer.check_source(document(content=b"another"), domain), Document)
        assert isinstance(writer.check_source(document("copy.html"), domain), Document)
        assert isinstance(writer.check_source(document(), edited), Document)
    assert (tmp_path / "store/current.json").read_text() == pointer
    assert [zlib.decompress(row[0]) for row in sql(tmp_path / "store", "SELECT content FROM pages")] == [b"a page"]


def test_a_failing_source_takes_nothing_away(store):
    before = quads(store)
    with open_writer(store) as writer:
        writer.record_failure(SourceError("a", "no such file"))
    assert sql(store, "SELECT state, cause FROM sources") == [("failed", "no such file")]
    after = quads(store)
    assert before <= after
    assert {quad.predicate for quad in after - before} == {WEB.state, WEB.cause}


def test_a_second_writer_is_told_but_readers_go_on(store):
    with open_writer(store):
        with pytest.raises(StoreError, match="another process"), open_writer(store):
            pass
        assert quads(store)


def test_a_reader_keeps_its_snapshot_and_old_ones_go(store):
    with open_snapshot(store) as snapshot:
        before = set(snapshot.graph)
        with open_writer(store) as writer:
            put(writer, "a", quill(name="Quill Days"))
        assert set(snapshot.graph) == before != quads(store)
        assert len(list((store / "snapshots").iterdir())) == 2
    with open_writer(store):
        assert len(list((store / "snapshots").iterdir())) == 1


def test_the_graph_catches_up_after_an_interruption(store):
    before = quads(store)
    with pytest.raises(KeyboardInterrupt), open_writer(store) as writer:
        put(writer, "b", quill(acronym="NIB", name="Nib Days"))
        raise KeyboardInterrupt
    assert quads(store) == before
    with open_writer(store):
        assert quads(store) > before


def test_the_ledger_alone_is_a_backup(store, tmp_path):
    with open_writer(store) as writer:
        put(writer, "a", quill(topic=None))
        put(writer, "b", quill(name="Quill Days"), day=2)
    (tmp_path / "restored").mkdir()
    sql(store, f"VACUUM INTO '{tmp_path / 'restored/ledger.sqlite'}'")
    assert quads(tmp_path / "restored") == quads(store)


def test_an_older_ledger_put_back_overrules_a_newer_graph(store, tmp_path):
    before = quads(store)
    shutil.copy(store / "ledger.sqlite", tmp_path / "saved")
    with open_writer(store) as writer:
        put(writer, "b", quill(acronym="NIB", name="Nib Days"))
    shutil.copy(tmp_path / "saved", store / "ledger.sqlite")
    with open_writer(store):
        assert quads(store) == before


@pytest.mark.parametrize("lost", ["snapshots/*/CURRENT", "snapshots/*/evidence.sqlite", "current.json"])
def test_a_damaged_graph_is_built_again(store, lost):
    before = quads(store)
    next(store.glob(lost)).write_bytes(b"\0")
    assert quads(store) == before


@pytest.mark.parametrize("where", ["ledger", "pointer"])
@pytest.mark.parametrize("opener", [open_writer, open_snapshot])
def test_a_newer_format_is_refused_untouched(store, where, opener):
    newer = current_format() + 1
    if where == "ledger":
        sql(store, f"PRAGMA user_version = {newer}")
    else:
        (store / "current.json").write_text(json.dumps({"format": newer}))
    before = files(store)
    with pytest.raises(StoreError, match=f"format {newer}"), opener(store):
        pass
    assert files(store) == before


@pytest.mark.parametrize(("name", "said"), [("thesis.tex", "not a store"), ("ledger.sqlite", "not a database")])
def test_someone_elses_folder_is_left_alone(tmp_path, name, said):
    (tmp_path / name).write_text("my life's work" * 100)
    before = files(tmp_path)
    with pytest.raises(StoreError, match=said), open_writer(tmp_path):
        pass
    assert files(tmp_path) == before


@pytest.mark.parametrize("base", ["https://other.example/", "events", "ftp://a.example/", "https://a.example/#"])
def test_the_base_cannot_change_or_be_odd(store, base):
    with pytest.raises(StoreError, match="base"), open_writer(store, base):
        pass
