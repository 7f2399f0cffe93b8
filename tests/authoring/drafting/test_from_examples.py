"""Drafts that learn from twelve pages of prose. The pages are model-written and model-labelled."""

import json
import tomllib
from pathlib import Path

import pytest

import ontoextract
from ontoextract.authoring.checks.check_domain import check
from ontoextract.domain.domain import load_domain

pytestmark = pytest.mark.slow

DRAFTS = Path(__file__).parents[3] / "benchmarks" / "drafts"


def write_set(folder, keys, pages):
    folder.mkdir()
    lines = []
    for number, (text, *values) in enumerate(pages):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        lists = (value if isinstance(value, list) else [value] if value else [] for value in values)
        lines.append(json.dumps({"file": f"{number}.txt", **dict(zip(keys, lists, strict=True))}) + "\n")
    (folder / "labels.jsonl").write_text("".join(lines))
    return folder


def invented(name):
    found = tomllib.loads((DRAFTS / f"{name}.toml").read_text(encoding="utf-8"))
    return found["keys"], found["pages"][:12]


def values(domain, text):
    records = ontoextract.extract(text.encode(), domain=domain).records
    return {key: value for key, value in records[0].items() if key not in ("type", "evidence")} if records else None


@pytest.fixture(scope="module")
def recalls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recalls")
    keys, pages = invented("recalls")
    others = [
        ["Ada Reed of Quillon Ltd lit a fire for 12 friends."],
        ["Wren Inc sells 40 model trains like TR-20."],
    ]
    examples = write_set(folder / "set", keys, [*pages, *(page + [""] * len(keys) for page in others)])
    return folder / "domain", ontoextract.draft_domain(folder / "domain", DRAFTS / "recalls.ttl", examples=examples)


def test_strings_turn_out_to_be_names_phrases_codes_and_a_set_of_values(recalls):
    text = "Wren Ltd is recalling 2,500 steam irons, which can catch fire. There were 4 reports about model SI-300."
    wanted = {"company": "Wren Ltd", "product": "steam irons", "model": "SI-300", "units": 2500, "hazard": "fire"}
    assert values(recalls[0], text) == wanted


def test_labelled_lines_are_still_read(recalls):
    found = values(recalls[0], "Recall\nCompany: Wren\nProduct: The Big Iron 3\nUnits affected: 12")
    assert found == {"company": "Wren", "product": "The Big Iron 3", "units": 12}


def test_examples_of_other_pages_keep_such_pages_out(recalls):
    assert values(recalls[0], "Finch Ltd lit a fire for its guests.") is None


def test_each_field_has_a_score_and_the_draft_has_no_mistake(recalls):
    domain, report = recalls
    assert [field.key for field in report.fields if field.f1] == ["company", "product", "model", "units", "hazard"]
    assert [mistake for mistake in check(load_domain(domain)).mistakes if not mistake.is_warning] == []


def test_rivals_take_different_data_and_an_absent_value_is_left_out(tmp_path):
    examples = write_set(tmp_path / "set", *invented("acquisitions"))
    ontoextract.draft_domain(tmp_path / "domain", DRAFTS / "acquisitions.ttl", examples=examples)
    text = "Wren Foods has been bought by Alder Group, it was announced on 2 May 2027."
    wanted = {"acquirer": "Alder Group", "target": "Wren Foods", "announced": "2027-05-02"}
    assert values(tmp_path / "domain", text) == wanted


def test_lists_are_learnt_and_a_field_that_cannot_be_is_named(tmp_path):
    (ontology := tmp_path / "walks.ttl").write_text(
        """@prefix : <https://example.org/walks#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :guide rdfs:domain :Walk . :mood rdfs:domain :Walk ."""
    )
    names = ["Ann Lee", "Tom Reed", "Eva Holm", "Paul Marsh", "Ruth Adler", "John Frost", "Mary Shaw", "Mark Dahl"]
    trios = [(names[at], names[at - 1], names[at - 3]) for at in range(8)]
    pages = [
        [f"We thank {other} for the tea. The outing is led by {first} and {second}.", [first, second], f"m{'x' * at}"]
        for at, (first, second, other) in enumerate(trios)
    ]
    examples = write_set(tmp_path / "set", ["guide", "mood"], pages)
    report = ontoextract.draft_domain(tmp_path / "domain", ontology, examples=examples)
    text = "It is led by Alice Thorne and Peter Vogel. We thank Susan Pratt for the map."
    assert values(tmp_path / "domain", text) == {"guide": ["Alice Thorne", "Peter Vogel"]}
    assert [field.advice for field in report.fields] == [
        None,
        "its finders reach the labelled value on only 0 of 8 pages",
    ]


def test_learn_proposes_extractors_for_a_key_that_has_none(tmp_path):
    (ontology := tmp_path / "part.ttl").write_text(
        "".join(line for line in (DRAFTS / "recalls.ttl").read_text().splitlines(True) if not line.startswith(":model"))
    )
    for name in ("before", "after"):
        ontoextract.draft_domain(tmp_path / name / "domain", ontology)
        (tmp_path / name / "domain/shapes/model.ttl").write_text(
            """@prefix : <https://example.org/recalls#> . @prefix rec: <https://w3id.org/ontoextract/record#> .
            :more a rec:View ; rec:of :Recall ; rec:field [ rec:key "model" ; rec:path :model ] ."""
        )
    examples = write_set(tmp_path / "set", *invented("recalls"))
    learnt = ontoextract.learn(examples, domain=tmp_path / "before/domain", weights=False, folds=2)
    before, after = learnt.cross_validation
    assert learnt.fields == ("model",)
    assert before.fields["model"].f1 == 0 < after.fields["model"].f1
    (tmp_path / "after/domain/ontologies/learnt.ttl").write_text(learnt.turtle)
    assert values(tmp_path / "after/domain", "Company: Wren\nWe recall model SI-300.")["model"] == "SI-300"


def test_values_that_partly_recur_are_not_taken_for_a_closed_set(tmp_path):
    (tmp_path / "posts.ttl").write_text("""
        @prefix : <https://posts.example/#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Appointment a rdfs:Class .
        :office rdfs:domain :Appointment ; rdfs:range <http://www.w3.org/2001/XMLSchema#string> .""")
    offices = [*["chief executive", "finance director", "general counsel"] * 2, "head chef", "senior buyer", "curator"]
    sentence = "Ada Reed was chosen as {} at Quillon. She lives in a small house."
    examples = write_set(tmp_path / "set", ["office"], [(sentence.format(office), office) for office in offices])
    ontoextract.draft_domain(tmp_path / "domain", tmp_path / "posts.ttl", examples=examples)
    assert values(tmp_path / "domain", sentence.format("stage manager")) == {"office": "stage manager"}
