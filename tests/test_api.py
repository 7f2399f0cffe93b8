import doctest
from pathlib import Path

import pytest
from support.little_web import hosting
from support.quill_site import Keeper, front, save_site

import ontoextract

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "docs/python.md"


def test_the_manual_runs_and_names_all_that_is_public(monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(str(MANUAL), module_relative=False)
    assert results.attempted
    assert not results.failed
    for name in ontoextract.__all__:
        assert f"`{getattr(ontoextract, name).__name__}" in MANUAL.read_text(encoding="utf-8")


def test_bytes_a_path_and_a_url_give_the_same_record(tmp_path):
    (path := tmp_path / "call.html").write_text(text := front(menu=""))
    with hosting() as host:
        host.pages["/"] = text
        records = [ontoextract.extract(source).records for source in (text.encode(), path, str(path), host.address)]
    assert records[0][0]["acronym"] == "QUILL"
    assert records == [records[0]] * 4


def test_an_error_takes_its_pages_place(tmp_path):
    found = list(ontoextract.extract_all(b"", save_site(tmp_path)))
    assert [getattr(it, "cause", None) or it.kind for it in found] == ["empty", "auxiliary", "auxiliary", "content"]
    with pytest.raises(ontoextract.SourceError, match="extract_all"):
        ontoextract.extract(tmp_path)


def test_a_store_is_the_one_that_the_commands_use(tmp_path):
    store = ontoextract.open_store(tmp_path / ".store", create=True)
    assert store.records() == []
    done = store.ingest(tmp_path / "nowhere.html", save_site(tmp_path / "site"))
    assert [it.outcome for it in done] == ["failed", "new", "new", "new"]
    keeper = Keeper(store.folder)
    assert store.records() == keeper.lines("export")
    assert len(store.graph()) == len(keeper.triples()) > len(store.graph("DESCRIBE <place/porto-pt>")) > 0
    assert store.query("ASK { [] a sci:Conference }") == [{"answer": True}]
    for query in ("SELECT {", "by-topic", "DROP ALL"):
        with pytest.raises(ontoextract.QueryError):
            store.query(query)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda folder: ontoextract.open_store(folder / "none"), ontoextract.StoreError),
        (lambda folder: ontoextract.extract(folder / "none.html"), ontoextract.SourceError),
        (lambda folder: ontoextract.extract(b"<p>Ink", url="ink.example"), ontoextract.SourceError),
        (lambda folder: ontoextract.extract(b"<p>Ink", domain=folder), ontoextract.KnowledgeError),
    ],
)
def test_mistakes_raise_the_documented_errors(tmp_path, call, error):
    with pytest.raises(error):
        call(tmp_path)
    assert list(tmp_path.iterdir()) == []
