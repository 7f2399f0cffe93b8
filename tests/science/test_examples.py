"""The examples that the Turtle gives for its extractors, and the pages that ship with the project."""

import json
from pathlib import Path

import pytest
from extracting import document
from running import ontoextract

from ontoextract.extraction.stages import fill_fields
from ontoextract.extraction.workspace import Workspace
from ontoextract.knowledge.domain import load_domain
from ontoextract.page.reader import read_page
from ontoextract.vocabulary import EX, local_name

DOMAIN = load_domain()
TRIPLES = DOMAIN.triples
EXTRACTORS = TRIPLES.instances(EX.InformationExtractor)


def examples(predicate):
    return [
        pytest.param(extractor, example, id=f"{local_name(extractor)}-{number}")
        for extractor in EXTRACTORS
        for number, example in enumerate(TRIPLES.objects(extractor, predicate))
    ]


def values(extractor, example):
    workspace = Workspace(read_page(document(TRIPLES.text(example, EX.text))), DOMAIN)
    choices = fill_fields(DOMAIN.wrappers[0], workspace).values()
    winners = [winner for choice in choices for winner in choice.winners if winner.extractor == extractor]
    return [winner.datum.text.rpartition("#")[2] for winner in winners]


def test_every_extractor_has_an_example():
    assert [local_name(it) for it in EXTRACTORS if not TRIPLES.objects(it, EX.example)] == []


@pytest.mark.parametrize(("extractor", "example"), examples(EX.example))
def test_example(extractor, example):
    assert TRIPLES.text(example, EX.gives) in values(extractor, example)


@pytest.mark.parametrize(("extractor", "example"), examples(EX.counterExample))
def test_counter_example(extractor, example):
    assert values(extractor, example) == []


@pytest.mark.parametrize("folder", [Path(__file__).parent / "cases", Path(__file__).parents[2] / "examples"])
def test_labelled_pages_are_read_without_a_miss(folder):
    report = json.loads(ontoextract("evaluate", folder, "--format", "json").stdout)
    assert report["misses"] == []
    assert report["overall"]["pages"] > 50
