"""A user's extension of the domain learns more by an edit of Turtle and nothing else."""

import json

import httpx
import pytest
from support.extracting import call, record
from support.running import ontoextract, serving

PREFIXES = """
@prefix cfp: <https://w3id.org/ontoextract/science/extractors#> .
@prefix ex: <https://w3id.org/ontoextract/extraction#> .
@prefix facet: <https://w3id.org/ontoextract/facet#> .
@prefix my: <https://mine.example/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rec: <https://w3id.org/ontoextract/record#> .
@prefix sci: <https://w3id.org/ontoextract/science#> .
@prefix shape: <https://w3id.org/ontoextract/science/shapes#> .
"""


@pytest.fixture
def extended(tmp_path):
    def extend(ontology, shapes=""):
        imports = "my:ontology owl:imports <https://w3id.org/ontoextract/science> .\n"
        for part, turtle in (("ontologies", imports + ontology), ("shapes", shapes)):
            (tmp_path / "mine" / part).mkdir(parents=True)
            (tmp_path / "mine" / part / "mine.ttl").write_text(PREFIXES + turtle)
        return tmp_path / "mine"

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


def test_a_language(extended):
    page = call("<p>Papers due: 5 March 2027<p>Powiadomienie: 2 kwietnia 2027").replace(
        "<title>", "<html lang=pl><title>"
    )
    assert "notificationDate" not in record(page)
    domain = extended('cfp:notificationCue ex:term "powiadomienie"@pl .')
    assert record(page, domain)["notificationDate"] == "2027-04-02"


def test_a_subclass(extended):
    domain = extended(
        """
        my:Datathon rdfs:subClassOf sci:Workshop .
        my:datathon a ex:Concept ; ex:term "datathon"@en ; ex:means my:Datathon .
        my:namedDatathon a ex:InformationExtractor ; ex:fills cfp:type ; ex:datum my:datathon ; ex:score 20 ."""
    )
    assert record(call("<p>Join the datathon. Papers due: 5 March 2027"), domain)["type"] == "Datathon"


def test_an_extension_takes_the_place_of_science_in_a_store(extended, tmp_path):
    page, store = tmp_path / "call.html", tmp_path / "store"
    page.write_text(call("<p>Papers due: 5 March 2027<p>White smoke: 2 April 2027"))
    ontoextract("ingest", page, "--store", store)
    before = json.loads(ontoextract("export", "--format", "jsonl", "--store", store).stdout)
    domain = extended('cfp:notificationCue ex:term "white smoke"@en .')
    assert ontoextract("rebuild", "--domain", domain, "--store", store).returncode == 0

    after = json.loads(ontoextract("export", "--format", "jsonl", "--store", store).stdout)
    assert "notificationDate" not in before
    assert (after["id"], after["notificationDate"]) == (before["id"], "2027-04-02")
    assert "TIDE" in ontoextract("query", "events", "--store", store).stdout
    with serving(store) as endpoint:
        assert "TIDE" in httpx.get(endpoint.removesuffix("sparql"), timeout=60).text
        assert "20270305" in httpx.get(endpoint.replace("sparql", "deadlines.ics"), timeout=60).text
