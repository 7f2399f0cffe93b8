"""The parts of `make weights` that need no corpus."""

import json
import runpy
from importlib import import_module
from pathlib import Path

import pytest
from support.quill_site import save
from support.toy_domain import toy

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.learning.penalty_choice import Trial

SCRIPT = Path(__file__).parents[3] / "scripts" / "fit_weights"
ANY = "https://soup.example/any"


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPT)


@pytest.fixture
def domain(tmp_path):
    (tmp_path / "soup/shapes").mkdir(parents=True)
    domain = toy(
        tmp_path / "soup",
        """:any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ;
            ex:weighs [ ex:signal "top" ; ex:trait "top" ; ex:weight 0.5 ] ;
            ex:example [ ex:text "Rest 5 min" ; ex:gives "5" ] .""",
    )
    (domain.folders.ontologies / "generated").mkdir()
    return domain


def numbers(domain):
    (extractor,) = domain.extraction.wrappers[0].fields[0].extractors
    return extractor.score, extractor.signals[0].weight


def test_the_written_file_applies_and_a_new_fit_starts_without_it(domain, tmp_path):
    file = import_module("fitted_file")
    turtle = file.as_turtle({(ANY, "top"): (0.5, 0.9), (ANY, ""): (1.0, 0.2)}, domain)
    fitted = file.copy_with(domain.folders, turtle, tmp_path)
    assert numbers(fitted) == (0.2, 0.9)
    assert numbers(file.copy_with(fitted.folders, "", tmp_path)) == (1, 0.5)


def test_only_the_fit_that_breaks_an_example_is_dropped(domain, tmp_path):
    guards = import_module("guards").Guards(tmp_path, domain, tmp_path)
    guards.names = ["examples"]
    fits = {"harmless": Trial(1, 0, 0, {(ANY, "top"): (0.5, 0.9)}), "harmful": Trial(1, 0, 0, {(ANY, ""): (1.0, -3.0)})}
    safe_fits = runpy.run_path(str(SCRIPT / "__main__.py"))["safe_fits"]
    assert list(safe_fits(fits, guards, domain, tmp_path)) == ["harmless"]


def test_a_site_teaches_by_its_front_page_and_main_call_in_one_fold(tmp_path):
    corpora = import_module("corpora")
    assert not [name for name in (*corpora.PAGE_SETS, *corpora.SITE_SETS) if name.endswith("-check")]
    for name in corpora.PAGE_SETS:
        save(tmp_path / name / "labels.jsonl", '{"file": "mail.eml"}')
    site = {"file": "nib", "acronym": ["NIB"], "submissionDeadline": ["2027-03-05"]}
    save(tmp_path / "trackers/labels.jsonl", json.dumps(site))
    save(tmp_path / "archives/labels.jsonl", "")
    for page in ("index.html", "cfp.html", "call-for-posters.html", "workshop/cfp.html"):
        save(tmp_path / "trackers/nib" / page, "")
    pages = {
        page.path.name: list(page.label.fields) for page in corpora.labelled_pages(tmp_path) if page.series == "nib"
    }
    assert pages == {"index.html": ["acronym", "submissionDeadline"], "cfp.html": ["submissionDeadline"]}


def test_a_deadline_that_a_rule_infers_teaches_nothing():
    without_inferred = import_module("corpora").without_inferred_values
    label = PageLabel("call.html", None, {"abstractDeadline": [], "submissionDeadline": ["2027-03-05"], "city": []})
    assert list(without_inferred(label, "2027-03-05").fields) == ["city"]
    assert without_inferred(label, "2027-02-26") == label
