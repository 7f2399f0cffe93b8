from dataclasses import replace

import pytest
from pyoxigraph import NamedNode
from support.readings import SCI, claims, deadline, document, extended_science, member, quill, record, science

from ontoextract.claims.outputs import page_turtle
from ontoextract.claims.shacl import check_graph
from ontoextract.errors import KnowledgeError


def severities(found):
    return [problem.severity for problem in found.problems]


def test_a_sound_page_passes_whole():
    found = claims(quill())
    assert (found.problems, found.withheld) == ((), ())


@pytest.mark.parametrize(
    ("change", "key", "value"),
    [
        ({"startDate": "2027-02-30"}, "startDate", "2027-02-30"),
        ({"endDate": "2027-06-13"}, "endDate", "2027-06-13"),
        ({"startDate": "2027-06-31"}, "startDate", "2027-06-31"),  # The end is not blamed for an impossible start.
        ({"url": NamedNode("file:///home/someone/call.html")}, "homePage", "file:///home/someone/call.html"),
    ],
)
def test_a_violation_withholds_only_the_fact_at_fault(change, key, value):
    found = claims(quill(**change))
    assert record(found).keys() == record(claims(quill())).keys() - {key}
    assert severities(found) == ["violation"]
    assert value in found.problems[0].message
    assert [fact.value.value for entry in found.withheld for fact in entry.facts] == [value]
    assert value not in page_turtle(found, science())
    assert check_graph(found.facts.quads, science()) == []


def test_a_part_goes_with_the_value_that_it_needs():
    found = claims(quill(deadline=[deadline("Submission", "2027-02-30"), deadline("Notification", "2027-04-20")]))
    assert [item["kind"] for item in record(found)["deadlines"]] == ["notification"]
    assert "submissionDeadline" not in record(found)
    assert severities(found) == ["violation"]
    assert SCI.Submission in [fact.value for entry in found.withheld for fact in entry.facts]
    assert "Submission" not in page_turtle(found, science())


def test_a_role_goes_with_its_nameless_person_and_takes_its_affiliation():
    found = claims(quill(committeeRole=[member(" ", "Lost Institute"), member("Ada Reed")]))
    assert record(found)["committee"] == [{"name": "Ada Reed", "role": "Chair", "roleKinds": ["chair"]}]
    assert "Lost Institute" not in page_turtle(found, science())


def test_of_two_values_for_one_place_the_more_confident_stays():
    assert record(claims(quill(acronym=["QUILL", "NIB"])))["acronym"] == "QUILL"


@pytest.mark.parametrize(
    ("others", "withheld"),
    [
        ([deadline("Submission", "2027-03-19")], True),
        ([deadline("Abstract", "2027-03-12")], True),
        ([deadline("Submission", "2027-03-01")], False),
        ([deadline("Abstract", "2027-02-01"), deadline("Submission", "2027-03-19")], False),
        ([deadline("Submission", "2027-03-19", "posters")], False),
        ([deadline("Submission", "2027-03-19", round="2")], False),
        ([deadline("Registration", "2027-03-19")], False),
    ],
)
def test_a_notification_is_compared_with_the_earliest_deadline_of_its_track_and_round(others, withheld):
    found = claims(quill(deadline=[*others, deadline("Notification", "2027-03-01")]))
    assert severities(found) == (["violation"] if withheld else [])
    assert len(record(found)["deadlines"]) == (len(others) if withheld else len(others) + 1)


@pytest.mark.parametrize(
    ("kind", "date", "warns"),
    [
        ("CameraReady", "2027-06-18", True),
        ("CameraReady", "2027-06-17", False),
        ("Registration", "2027-06-18", False),
        ("Submission", "2026-06-13", True),
        ("Submission", "2026-06-14", False),
    ],
)
def test_the_unusual_is_published_with_a_warning(kind, date, warns):
    found = claims(quill(deadline=[deadline(kind, date)]))
    assert severities(found) == (["warning"] if warns else [])
    assert record(found)["deadlines"][0]["date"] == date


def test_a_users_shape_counts_even_where_the_screen_does_not_know_its_constraint(tmp_path):
    shapes = "shape:Short sh:targetClass sci:Conference ; sh:property [ sh:path sci:acronym ; sh:maxLength 4 ] ."
    domain = extended_science(tmp_path, shapes=shapes)
    assert "acronym" not in record(claims(quill(), domain=domain), domain)
    assert record(claims(quill(acronym="NIB"), domain=domain), domain)["acronym"] == "NIB"


def test_a_record_without_a_required_value_is_withheld_whole(tmp_path):
    shapes = "shape:Housed sh:targetClass sci:Conference ; sh:property [ sh:path sci:venue ; sh:minCount 1 ] ."
    found = claims(quill(), domain=extended_science(tmp_path, shapes=shapes))
    assert (found.records, len(found.facts), severities(found)) == ((), 0, ["violation"])


def test_an_ill_formed_shape_is_the_domains_fault(tmp_path):
    shapes = 'shape:Odd sh:targetClass sci:Conference ; sh:property [ sh:path sci:venue ; sh:minCount "many" ] .'
    with pytest.raises(KnowledgeError, match="ill-formed"):
        claims(quill(), domain=extended_science(tmp_path, shapes=shapes))


def test_withheld_facts_are_compared_by_shape_and_value_not_by_wording_or_source():
    def withheld(day, source):
        (entry,) = claims(quill(endDate=day), source=document(source)).withheld
        return entry

    first = withheld("2027-06-01", "first.html")
    assert first.key == replace(withheld("2027-06-01", "second.html"), message="in other words").key
    assert first.key != withheld("2027-06-02", "first.html").key
    assert first.key != replace(first, shape=SCI.AnotherShape).key
