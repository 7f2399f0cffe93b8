import csv
import io

import pytest
from support.quill_site import Keeper, save, save_site
from support.toy_domain import FRAME

from ontoextract.domain.domain import load_domain
from ontoextract.services.record_csv import csv_lines

PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rec: <https://w3id.org/ontoextract/record#> .
"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    keeper = Keeper(folder / "store")
    keeper("ingest", save_site(folder / "site"))
    return keeper


def test_a_record_is_a_row(keeper):
    (row,) = rows(keeper("export", "--format", "csv").stdout)
    assert (row["series.acronym"], row["submissionDeadline"], row["venue"]) == ("QUILL", "2027-03-05", "")
    assert row["topics"] == "Ink flow | Nib design | Feather care"
    assert row["committee"].startswith("name: Ada Reed; affiliation: University of Vellum")


def test_formulas_are_text_and_numbers_are_numbers():
    record = {"name": '=HYPERLINK("x")', "topics": ["@a", "b,\nc"], "year": -1}
    (row,) = rows("".join(csv_lines([record], [load_domain("science")])))
    assert (row["name"], row["topics"], row["year"]) == ('\'=HYPERLINK("x")', "'@a | b,\nc", "-1")


@pytest.mark.parametrize("format_", ["csv", "jsonl", "ics", "ccf-deadlines", "ai-deadlines"])
def test_every_format_is_filtered(keeper, format_):
    fitting = ("--search", "quill", "--topic", "nib", "--type", "conference", "--from", "2027-06-17")
    assert "QUILL" in keeper("export", "--format", format_, *fitting, "--country", "Portugal").stdout
    assert "QUILL" not in keeper("export", "--format", format_, "--until", "2027-06-13").stdout


def test_options_that_a_format_cannot_use_are_refused(keeper):
    assert "filters are for jsonl" in keeper("export", "--open", status=2).stderr
    assert "--merge needs" in keeper("export", "--format", "csv", "--merge", "x.yml", status=2).stderr


def test_another_domain_has_csv_but_no_calendar(tmp_path):
    domain, keeper = tmp_path / "soup", Keeper(tmp_path / "store")
    classes = ":Recipe a owl:Class . :time a owl:DatatypeProperty ."
    rule = " :any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ."
    save(domain / "ontologies/soup.ttl", PREFIXES + FRAME + classes + rule)
    view = ':view rec:of :Recipe ; rec:field [ rec:key "minutes" ; rec:path :time ] .'
    save(domain / "shapes/soup.ttl", f"{PREFIXES}@prefix : <https://soup.example/> . {view}")
    keeper("ingest", save(tmp_path / "leek.txt", "Leek soup\n\nBoil for 20 min."), "--domain", domain)
    (row,) = rows(keeper("export", "--format", "csv").stdout)
    assert (row["type"], row["minutes"]) == ("Recipe", "20")
    for arguments in (("--format", "ics"), ("--format", "csv", "--open")):
        assert "needs scientific events" in keeper("export", *arguments, status=2).stderr
