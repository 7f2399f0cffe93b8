"""Confidence: what lowers it on a page and after a merge, and where it can be read."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.extracting import extracted
from support.running import ontoextract as run

import ontoextract
from ontoextract.authoring.evaluation.coverage import Judged, coverage_at
from ontoextract.domain.calibration import compile_calibrations
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.facts import SURE
from ontoextract.rdf.turtle import Triples

BANNER = """<title>QUILL 2027</title><h1>4th Conference on Quill Systems (QUILL 2027)</h1>
    <p>14-17 June 2027, Porto, Portugal<h2>Call for papers</h2><p>We invite original papers."""
DATES = "<h2>Important dates</h2><ul><li>Paper submission deadline: {}<li>Notification: 20 April 2027</ul>"


def confidence(html, key="submissionDeadline"):
    return extracted(html)["records"][0]["evidence"][key]["confidence"]


def test_a_labelled_deadline_is_sure_and_surer_than_one_in_passing():
    labelled = confidence(BANNER + DATES.format("5 March 2027"))
    assert labelled >= SURE
    assert confidence(f"{BANNER}<p>Some papers might reach us by 5 March 2027, with luck and a fair wind.") < labelled


def test_a_rival_on_the_page_lowers_the_confidence():
    alone = BANNER + "<p>Papers are due on 5 March 2027."
    assert confidence(alone + "<p>Papers are due on 12 March 2027.") < min(confidence(alone), SURE)


def test_pages_that_disagree_lower_it_and_sparql_tells_it(tmp_path):
    def merged(name, other_day):
        site = tmp_path / name
        site.mkdir()
        menu = '<nav><a href="index.html">Home</a> <a href="cfp.html">Call</a> <a href="x.html">Venue</a></nav>'
        (site / "index.html").write_text(menu + BANNER + DATES.format("5 March 2027"))
        (site / "cfp.html").write_text(f"{menu}{BANNER}<h2>Dates</h2><p>Paper submission deadline: {other_day}")
        store = ontoextract.open_store(tmp_path / f"{name}-store", create=True)
        store.ingest(site)
        (record,) = store.records()
        (row,) = store.query(
            "SELECT ?p { ?e sci:submissionDeadline [] . "
            "[] web:assesses ?e ; web:assessedProperty sci:submissionDeadline ; web:probability ?p }"
        )
        assert float(row["p"]) == record["evidence"]["submissionDeadline"]["confidence"]
        return float(row["p"])

    assert merged("differ", "12 March 2027") < SURE <= merged("agree", "March 5, 2027")


def test_an_unknown_measure_is_named(tmp_path):
    path = tmp_path / "calibration.ttl"
    path.write_text("""@prefix ex: <https://w3id.org/ontoextract/extraction#> .
        <urn:c> a ex:PageCalibration ; ex:forClass <urn:C> ; ex:calibrates <urn:p> ; ex:intercept 0 ;
            ex:coefficient [ ex:measure "luck" ; ex:weight 1 ] .""")
    with pytest.raises(KnowledgeError, match='unknown measure "luck"'):
        compile_calibrations(Triples([path]))


def test_precision_and_coverage_at_a_level():
    values = [Judged(0.99, True), Judged(0.95, False), Judged(0.6, True), Judged(0.5, False)]
    assert [coverage_at(level, values)[1:] for level in (0.5, 0.96, 1)] == [(100, 50), (25, 100), (0, None)]


def test_evaluate_reports_and_draws_them(tmp_path):
    examples, picture = Path(__file__).parents[2] / "examples", tmp_path / "curves.svg"
    report = json.loads(run("evaluate", examples, "--format", "json", "--plot", picture).stdout)
    coverages = [point["coverage"] for point in report["byConfidence"]["all fields"]]
    assert coverages == sorted(coverages, reverse=True)
    assert "submissionDeadline" in ElementTree.parse(picture).getroot().itertext()
