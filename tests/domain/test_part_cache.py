"""A domain that comes from the cache is the one that its present Turtle gives."""

import subprocess

import pytest
from pyoxigraph import NamedNode
from support.running import ontoextract
from support.unprivileged import make_read_only, unprivileged_command

from ontoextract.authoring.trial_domains import extended
from ontoextract.domain import part_cache
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import SHIPPED, locate, shipped_domains
from ontoextract.errors import KnowledgeError, KnowledgeWarning
from ontoextract.workers.cluster.domain_bundle import bundle_domain

PREFIXES = """
@prefix : <https://mine.example/> .
@prefix ex: <https://w3id.org/ontoextract/extraction#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
THING = NamedNode("https://mine.example/thing")


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PREFIXES + text)


def next_run(domain):
    return Domain(locate(domain))


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A domain that extends the folder beside it, with an empty cache."""
    monkeypatch.setenv("ONTOEXTRACT_CACHE", str(tmp_path / "cache"))
    save(tmp_path / "base/ontologies/base.ttl", ':thing rdfs:label "first" .')
    save(tmp_path / "mine/ontologies/mine.ttl", "<> owl:imports <../../base/> .")
    return tmp_path / "mine"


def forbid_compiling(monkeypatch):
    monkeypatch.setattr(part_cache, "write_entry", lambda name, *_: pytest.fail(f"{name} was compiled again"))


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_domains())
def test_a_shipped_domain_comes_back_whole(name, monkeypatch):
    first = next_run(name).compile()
    tests = first.first_tests
    forbid_compiling(monkeypatch)
    again = next_run(name).compile()
    assert (again.fingerprint, again.prefixes, again.first_tests) == (first.fingerprint, first.prefixes, tests)
    assert again.extraction.lexicon.concepts == first.extraction.lexicon.concepts
    assert again.triples.written == first.triples.written
    assert again.ontology.triples is again.triples


def test_an_edit_of_an_imported_folder_counts_at_once(mine):
    base = mine.with_name("base")
    assert next_run(mine).ontology.label(THING) == "first"
    save(base / "ontologies/base.ttl", ':thing rdfs:label "other" .')
    assert next_run(mine).ontology.label(THING) == "other"
    save(base / "shapes/new.ttl", ":thing :is :new .")
    assert next_run(mine).shapes.triples.about(THING)
    (base / "shapes/new.ttl").unlink()
    assert not next_run(mine).shapes.triples.about(THING)


def test_an_edit_during_a_run_does_not_spoil_later_runs(mine):
    running = next_run(mine)
    assert running.triples.about(THING)
    save(mine / "shapes/new.ttl", ":thing :is :new .")
    assert running.shapes.triples.about(THING)
    (mine / "shapes/new.ttl").unlink()
    assert not next_run(mine).shapes.triples.about(THING)


def test_other_code_compiles_again(mine, monkeypatch):
    assert next_run(mine).triples.about(THING)
    forbid_compiling(monkeypatch)
    monkeypatch.setattr(part_cache, "_CODE", "another release")
    with pytest.raises(pytest.fail.Exception, match="compiled again"):
        next_run(mine).triples.about(THING)


def test_every_run_reports_a_mistake(mine):
    save(mine / "ontologies/more.ttl", ':odd ex:term "odd"@en .')
    for _ in range(2):
        with pytest.raises(KnowledgeError, match=r"more\.ttl: :odd has terms, but is not declared"):
            next_run(mine).compile()


def test_every_run_gives_a_warning(mine, monkeypatch):
    reweighs = '<https://w3id.org/ontoextract/science/extractors#deadlines> ex:reweighs [ ex:signal "odd" ] .'
    save(mine / "ontologies/more.ttl", f"<> owl:imports <https://w3id.org/ontoextract/science> . {reweighs}")
    for _ in range(2):
        with pytest.warns(KnowledgeWarning, match="reweighs 'odd'"):
            next_run(mine).compile()
        forbid_compiling(monkeypatch)


def test_pages_read_the_same_with_and_without_the_cache(tmp_path, monkeypatch):
    outputs = []
    for cache in ("off", tmp_path, tmp_path):
        monkeypatch.setenv("ONTOEXTRACT_CACHE", str(cache))
        outputs.append(ontoextract("extract", SHIPPED / "examples/pages", "--format", "jsonl").stdout)
    assert '"submissionDeadline"' in outputs[0]
    assert outputs == [outputs[0]] * 3


def test_a_read_only_cache_does_no_harm(mine, tmp_path):
    assert next_run("science").triples.prefixes
    entries = set(tmp_path.glob("cache/*/*"))
    make_read_only(tmp_path / "cache")
    command = [*unprivileged_command(), "extract", SHIPPED / "tests/science/cases/pages/impossible-date.html"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ("acronym" in done.stdout, done.stderr) == (True, "")
    assert set(tmp_path.glob("cache/*/*")) == entries != set()


def test_a_trial_domain_and_a_bundle_leave_no_entries(mine, tmp_path):
    with extended(next_run(mine), PREFIXES + ':thing rdfs:comment "words of a page" .') as trial:
        assert trial.ontology.label(THING) == "first"
    assert next_run(bundle_domain(locate(mine)).unpack()).ontology.label(THING) == "first"
    assert list(tmp_path.glob("cache/*/*")) == []


def test_a_domain_is_loaded_where_the_locale_is_not_utf_8(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert "acronym" in ontoextract("extract", SHIPPED / "tests/science/cases/pages/impossible-date.html").stdout
