import doctest
import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.archiving import call, record
from support.little_web import hosting
from support.quill_site import Keeper, front, save_site
from support.running import ontoextract as run_command

import ontoextract

ROOT = Path(__file__).parents[2]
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
    assert [getattr(page, "cause", None) or page.kind for page in found] == [
        "empty",
        "auxiliary",
        "auxiliary",
        "content",
    ]
    with pytest.raises(ontoextract.SourceError, match="extract_all"):
        ontoextract.extract(tmp_path)


def test_a_store_is_the_one_that_the_commands_use(tmp_path):
    store = ontoextract.open_store(tmp_path / ".store", create=True)
    assert store.records() == []
    done = store.ingest(tmp_path / "nowhere.html", save_site(tmp_path / "site"))
    assert [page.outcome for page in done] == ["failed", "new", "new", "new"]
    keeper = Keeper(store.folder)
    assert store.records() == keeper.lines("export")
    assert len(store.graph()) == len(keeper.triples()) > len(store.graph("DESCRIBE <place/porto-pt>")) > 0
    assert store.query("ASK { [] a sci:Conference }") == [{"answer": True}]
    for query in ("SELECT {", "by-topic", "DROP ALL"):
        with pytest.raises(ontoextract.QueryError):
            store.query(query)


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda folder: ontoextract.open_store(folder / "none"), ontoextract.StoreError),
        (lambda folder: ontoextract.extract(folder / "none.html"), ontoextract.SourceError),
        (lambda folder: ontoextract.extract(b"<p>Ink", url="ink.example"), ontoextract.SourceError),
        (lambda folder: ontoextract.extract(b"<p>Ink", domain=folder), ontoextract.KnowledgeError),
    ],
)
def test_mistakes_raise_the_documented_errors(tmp_path, mistake, error):
    with pytest.raises(error):
        mistake(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def archive(tmp_path):
    """One call for papers, and five pages that fail the prefilter."""
    recipes = [record(f"https://soup.example/{number}", b"<p>Chop %d onions." % number) for number in range(5)]
    path = tmp_path / "crawl.warc"
    path.write_bytes(b"".join([record("https://quill.example/", call()), *recipes]))
    return path


@pytest.mark.parametrize(("first_test", "pages"), [(None, 1), ("none", 6)])
def test_the_api_and_the_command_read_the_same_pages_of_an_archive(archive, empty_store, tmp_path, first_test, pages):
    keywords, options = ({"first_test": first_test}, ["--first-test", first_test]) if first_test else ({}, [])
    other = Keeper(tmp_path / ".other")
    assert f"{pages} new" in other("ingest", archive, *options).stderr
    assert [page.outcome for page in empty_store.ingest(archive, **keywords)] == ["new"] * pages
    assert Keeper(empty_store.folder).triples() == other.triples()
    printed = run_command("extract", archive, "--format", "jsonl", *options).stdout.splitlines()
    sources = [page.source for page in ontoextract.extract_all(archive, **keywords)]
    assert sources == [json.loads(line)["source"] for line in printed]
    assert len(sources) == pages


@pytest.mark.slow
def test_workers_give_the_same_pages_and_graphs(tmp_path):
    site = save_site(tmp_path)
    here, there = (list(ontoextract.extract_all(site, workers=workers)) for workers in (0, 2))
    assert here == there
    assert set(here[2].graph()) == set(there[2].graph()) != set()


def test_a_slow_page_fails_at_the_time_limit(empty_store):
    slow = front(body="<p>Papers due: 5 March 2027" * 3000).encode()
    (error,) = ontoextract.extract_all(slow, page_timeout=0.01)
    assert "time limit" in error.cause
    with pytest.raises(ontoextract.SourceError, match="time limit"):
        ontoextract.extract(slow, page_timeout=0.01)
    (page,) = empty_store.ingest(slow, page_timeout=0.01)
    assert (page.outcome, "time limit" in page.problems[0]) == ("failed", True)


def test_ingest_takes_a_manifest_and_can_drop_empty_pages(empty_store, tmp_path):
    (tmp_path / "call.html").write_bytes(call())
    (tmp_path / "soup.html").write_text("<p>Chop two onions.")
    (tmp_path / "pages.csv").write_text("file,url\ncall.html,https://quill.example/\nsoup.html,https://soup.example/\n")
    pages = empty_store.ingest(manifest=tmp_path / "pages.csv", keep_empty=False)
    assert [page.outcome for page in pages] == ["new", "empty"]
    assert "<https://quill.example/>" in empty_store.export("nquads").text


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text("""import sys, ontoextract
print("started")
pages = list(ontoextract.extract_all(sys.argv[1], workers=2))
store = ontoextract.open_store("store", create=True)
done = store.ingest(sys.argv[1], workers=2)
print(len(pages), len(done), len(store.rebuild(all=True, page_timeout=60)), len(store.query("events", timeout=60)))
""")
    script = [sys.executable, "script.py", save_site(tmp_path / "site")]
    assert subprocess.check_output(script, cwd=tmp_path, text=True) == "started\n3 3 3 1\n"
