import json

import pytest
from support.extracting import call
from support.running import ontoextract

from ontoextract.authoring.evaluation.value_matching import values_match

PAGE = call(
    "<p>Papers due: 5 March 2027<h3>Topics of interest</h3><ul><li>Tidal models<li>Buoy networks<li>Wave archives</ul>"
    "<h3>Programme committee</h3><ul><li>Ana Reis (Fjord University)<li>Omar Haddad (Delta Institute)</ul>"
)


def labelled(folder, *labels):
    (folder / "call.html").write_text(PAGE)
    (folder / "labels.jsonl").write_text("\r\n".join(map(json.dumps, labels)), encoding="utf-8-sig")
    return folder


def test_figures_and_misses(tmp_path):
    label = {
        "file": "call.html",
        "kind": "content",
        "city": ["Bjørgvin", "Bergen"],
        "submissionDeadline": ["2027-03-12"],
        "acronym": [],
        "topics": ["tidal models", "Coral"],
        "committee": [
            {"name": "Ana Reis", "affiliation": "Shelf College"},
            {"name": "Omar Haddad", "affiliation": "Delta Institute"},
        ],
    }
    report = json.loads(ontoextract("evaluate", labelled(tmp_path, label), "--format", "json").stdout)
    assert {key: figures["f1"] for key, figures in report["fields"].items()} == {
        "city": 100, "submissionDeadline": 0, "acronym": 0, "topics": 40, "committee": 100, "committee.affiliation": 50,
    }  # fmt: skip
    assert [(miss["field"], miss["found"], miss["wanted"]) for miss in report["misses"]] == [
        ("submissionDeadline", ["2027-03-05"], ["2027-03-12"]),
        ("acronym", ["TIDE"], []),
        ("topics", ["Buoy networks", "Wave archives"], ["Coral"]),
        ("committee.affiliation", ["Fjord University"], ["Shelf College"]),
    ]


def test_a_missing_page_is_named_and_counts_as_missed(tmp_path):
    labels = [{"file": name, "city": ["Bergen"]} for name in ("call.html", "gone.html")]
    done = ontoextract("evaluate", labelled(tmp_path, *labels))
    assert done.returncode == 1
    assert "gone.html" in done.stderr
    assert ["city", "2", "100.0", "50.0", "66.7"] in [line.split() for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "has no labels.jsonl"), ("{", "line 1: broken JSON"), ('{"file": "a", "city": "Rome"}', "must be a list")],
)
def test_a_broken_set(tmp_path, content, message):
    if content:
        (tmp_path / "labels.jsonl").write_text(content)
    done = ontoextract("evaluate", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_signs_and_zones_matter():
    assert not values_match("-12:00", "+12:00")
    assert values_match("2027-03-05T23:59:59-12:00", "2027-03-06T11:59:00+00:00")
    assert not values_match("2027-03-05T23:59:59-12:00", "2027-03-05T23:59:59+00:00")
