"""One `Domain` for each folder, whose parts are compiled on first use from files that are parsed once."""

import shutil
from collections import Counter
from dataclasses import FrozenInstanceError
from hashlib import sha256

import pytest

from ontoextract.domain.domain import load_domain
from ontoextract.errors import KnowledgeError
from ontoextract.rdf import turtle
from ontoextract.rdf.turtle import Triples

PREFIXES = """
@prefix : <https://mine.example/> .
@prefix ex: <https://w3id.org/ontoextract/extraction#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rec: <https://w3id.org/ontoextract/record#> .
"""


def extension(folder, ontologies="", shapes="", base="https://w3id.org/ontoextract/science"):
    for part, text in (("ontologies", f"<> owl:imports <{base}> . {ontologies}"), ("shapes", shapes)):
        (folder / part).mkdir(parents=True)
        (folder / part / "mine.ttl").write_text(PREFIXES + text)
    return load_domain(folder)


def test_a_folder_has_one_immutable_domain(tmp_path, monkeypatch):
    domain = extension(tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    assert load_domain("mine") is domain
    assert load_domain(domain.reference) is domain
    with pytest.raises(FrozenInstanceError):
        domain.folders = load_domain().folders


def test_each_turtle_file_is_parsed_once(tmp_path, monkeypatch):
    # A copy, because another test may have parsed the shipped files already.
    for part in ("ontologies", "shapes"):
        shutil.copytree(getattr(load_domain().folders, part), tmp_path / "base" / part)
    parsed, parse = Counter(), turtle.parse

    def counting_parse(*arguments, base_iri, **options):
        parsed[base_iri] += 1
        return parse(*arguments, base_iri=base_iri, **options)

    monkeypatch.setattr(turtle, "parse", counting_parse)
    for domain in (extension(tmp_path / "mine", base="../../base/"), load_domain(tmp_path / "base")):
        _ = domain.compile(), domain.identity, domain.agent, domain.first_tests, domain.queries
    assert {path.resolve().as_uri() for path in tmp_path.rglob("*.ttl")} <= parsed.keys()
    assert set(parsed.values()) == {1}


def test_an_edited_file_is_parsed_again(tmp_path):
    path = tmp_path / "edited.ttl"
    for value in ("first", "other"):
        path.write_text(f'{PREFIXES} :thing :says "{value}" .')
        assert [triple.object.value for triple in Triples([path])] == [value]


def test_reading_the_graph_does_not_compile_the_extractors(tmp_path):
    domain = extension(tmp_path, ontologies=':broken a ex:DataExtractor ; ex:pattern "(" .')
    assert "deadlines" in domain.views.list_keys()
    assert "sci" in domain.prefixes
    assert domain.identity.by_class
    assert domain.queries
    with pytest.raises(KnowledgeError, match=":broken has a broken pattern"):
        domain.compile()


@pytest.mark.parametrize("part", ["prefixes", "ontology", "shapes", "fingerprint"])
def test_a_mistake_in_a_view_is_reported_by_every_part_of_the_data_model(tmp_path, part):
    domain = extension(tmp_path, shapes=":View rec:of :Thing .")
    assert domain.extraction.wrappers
    with pytest.raises(KnowledgeError, match=":View is used as a view"):
        getattr(domain, part)


def test_the_fingerprint_is_the_hash_that_stores_hold(tmp_path):
    domain = extension(tmp_path)
    files = [*domain.folders.ontology_files(), *domain.folders.shape_files()]
    assert domain.fingerprint == sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()
    assert domain.fingerprint != load_domain().fingerprint
