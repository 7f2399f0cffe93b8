"""A user's copy of the domain learns more by an edit of Turtle and nothing else."""

import shutil

import pytest
from extracting import call, record

from ontoextract.knowledge.folders import locate

PREFIXES = """
@prefix cfp: <https://w3id.org/ontoextract/science/extractors#> .
@prefix ex: <https://w3id.org/ontoextract/extraction#> .
@prefix facet: <https://w3id.org/ontoextract/facet#> .
@prefix my: <https://mine.example/> .
@prefix rec: <https://w3id.org/ontoextract/record#> .
@prefix sci: <https://w3id.org/ontoextract/science#> .
@prefix shape: <https://w3id.org/ontoextract/science/shapes#> .
"""


@pytest.fixture
def extended(tmp_path):
    def extend(ontology, shapes=""):
        science = locate("science")
        shutil.copytree(science.ontologies, tmp_path / "ontologies")
        shutil.copytree(science.shapes, tmp_path / "shapes")
        (tmp_path / "ontologies/mine.ttl").write_text(PREFIXES + ontology)
        (tmp_path / "shapes/mine.ttl").write_text(PREFIXES + shapes)
        return tmp_path

    return extend


def test_a_synonym(extended):
    page = call("<p>Papers due: 5 March 2027<p>White smoke: 2 April 2027")
    assert "notificationDate" not in record(page)
    domain = extended('cfp:notificationCue ex:term "white smoke"@en .')
    assert record(page, domain)["notificationDate"] == "2027-04-02"


def test_a_new_kind_of_deadline(extended):
    page = call("<p>Papers due: 5 March 2027<p>Ask for childcare by 7 May")
    domain = extended(
        """
        my:Childcare a sci:DeadlineKind .
        my:childcareCue a ex:Concept ; ex:term "childcare"@en .
        my:childcareDate a ex:InformationExtractor ; ex:fills cfp:deadlines ; ex:sets [ facet:kind my:Childcare ] ;
            ex:context my:childcareCue ; ex:datum cfp:date ; ex:score 4 .""",
        """
        my:childcareDeadline rec:choice shape:lastOfMainTrack ; rec:case my:Childcare ; rec:copies sci:date .
        shape:EventView rec:field [ rec:key "childcareDeadline" ; rec:path my:childcareDeadline ] .""",
    )
    event = record(page, domain)
    assert (event["submissionDeadline"], event["childcareDeadline"]) == ("2027-03-05", "2027-05-07")
    assert event["evidence"]["childcareDeadline"]["quote"] == "Ask for childcare by 7 May"


def test_a_whole_new_field(extended):
    domain = extended(
        """
        my:limitCue a ex:Concept ; ex:term "at most"@en, "page limit"@en .
        my:pages a ex:DataExtractor ; ex:pattern "(?P<value>\\\\d+) pages" ;
            ex:datatype <http://www.w3.org/2001/XMLSchema#integer> .
        my:limit a ex:Field ; ex:wrapper cfp:events ; ex:property my:pageLimit .
        my:statedLimit a ex:InformationExtractor ; ex:fills my:limit ; ex:context my:limitCue ; ex:datum my:pages .""",
        'shape:EventView rec:field [ rec:key "pageLimit" ; rec:path my:pageLimit ] .',
    )
    page = call("<p>Last year's volume had 400 pages. Papers may have at most 12 pages.")
    assert record(page, domain)["pageLimit"] == 12
