"""The Turtle that ships is fit to be read, and to be learnt from."""

import re
from collections import Counter
from pathlib import Path

import pytest

from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import shipped_domains
from ontoextract.rdf.namespaces import EX, RDF

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", shipped_domains())
def test_every_information_extractor_has_an_example(name):
    triples = load_domain(name).triples
    extractors = list(triples.subjects(RDF.type, EX.InformationExtractor))
    assert extractors
    assert [item.value for item in extractors if not list(triples.objects(item, EX.example))] == []


@pytest.mark.parametrize("name", shipped_domains())
def test_every_signal_has_a_lasting_name_of_its_own(name):
    triples = load_domain(name).triples
    names = [
        (triples.short(owner), triples.text(signal, EX.signal))
        for owner in triples.subjects(EX.weighs)
        for signal in triples.objects(owner, EX.weighs)
    ]
    assert names
    assert [pair for pair in names if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", pair[1])] == []
    assert [pair for pair, count in Counter(names).items() if count > 1] == []


@pytest.mark.parametrize("name", shipped_domains())
def test_no_name_is_declared_twice(name):
    """Two declarations under one name would merge without a warning."""
    files = (ROOT / "ontologies" / name).rglob("*.ttl")
    texts = (file.read_text(encoding="utf-8") for file in files if file.parent.name != "generated")
    counts = Counter(declared for text in texts for declared in re.findall(r"(?m)^(\w+:\w+) a ex:", text))
    assert counts
    assert [declared for declared, count in counts.items() if count > 1] == []


def test_no_line_is_longer_than_those_of_the_code():
    files = [file for folder in ("ontologies", "shapes", "ontoextract") for file in (ROOT / folder).rglob("*.ttl")]
    assert files
    assert [
        f"{file.relative_to(ROOT)}:{number}"
        for file in files
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1)
        if len(line) > 120 and file.parent.name != "generated"
    ] == []
