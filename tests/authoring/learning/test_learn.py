import json

import pytest
from support.quill_site import Keeper, front, save

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.learning.cue_phrases import propose_cues
from ontoextract.authoring.learning.observations import Observation


def call(number, label="Fair copies"):
    body = f"<h2>Dates</h2><p>{label}: {number + 1} May 2027<p>Banquet tickets: 2 June 2027"
    return front(acronym=f"Q{'ABCDEFGHI'[number]}", subject=f"Quills {'ABCDEFGHI'[number] * 5}", body=body, menu="")


def labelled_set(folder, pages):
    for number, (text, _) in enumerate(pages):
        save(folder / f"{number}.html", text)
    lines = (json.dumps({"file": f"{number}.html", **fields}) for number, (_, fields) in enumerate(pages))
    return save(folder / "labels.jsonl", "\n".join(lines)).parent


def keep(turtle, folder):
    imports = "<> <http://www.w3.org/2002/07/owl#imports> <https://w3id.org/ontoextract/science> ."
    save(folder / "ontologies/learnt.ttl", turtle + imports)
    return folder


@pytest.fixture
def keeper(tmp_path):
    return Keeper(tmp_path / ".store")


def test_a_missing_cue_is_learnt_and_works_on_another_page(keeper, tmp_path):
    pages = [(call(number), {"cameraReadyDate": [f"2027-05-0{number + 1}"]}) for number in range(6)]
    learnt = keeper("learn", labelled_set(tmp_path / "set", pages))
    assert "cfp:cameraReadyCue ex:term" in learnt.stdout
    assert "banquet" not in learnt.stdout
    assert ["cameraReadyDate", "0.0", "100.0"] in map(str.split, learnt.stderr.splitlines())
    keeper("ingest", save(tmp_path / "new.html", call(8)), "--domain", keep(learnt.stdout, tmp_path / "mine"))
    assert keeper.event()["cameraReadyDate"] == "2027-05-09"


def test_what_only_one_page_shows_earns_nothing_in_cross_validation(keeper, tmp_path):
    words = ["Fair copies", "Polished prose", "Gilded pages"]
    pages = [(call(n, word), {"cameraReadyDate": [f"2027-05-0{n + 1}"]}) for n, word in enumerate(words)]
    learnt = keeper("learn", labelled_set(tmp_path / "set", pages), "--no-weights")
    assert learnt.stdout.count("ex:term") == 3
    assert ["cameraReadyDate", "0.0", "0.0"] in map(str.split, learnt.stderr.splitlines())


def test_weights_move_toward_the_labels(keeper, tmp_path):
    pages = [(call(number, "Deadline"), {"submissionDeadline": []}) for number in range(9)]
    folder = labelled_set(tmp_path / "set", pages)
    learnt = keeper("learn", folder, "--folds", 0).stdout
    assert "ex:reweighs" in learnt
    keeper("ingest", folder / "0.html")
    assert "submissionDeadline" in keeper.event()
    keeper("rebuild", "--domain", keep(learnt, tmp_path / "mine"))
    assert "submissionDeadline" not in keeper.event()


def test_one_correction_teaches_a_cue_for_the_other_pages(keeper, tmp_path):
    keeper("ingest", *(save(tmp_path / f"{number}.html", call(number)) for number in range(2)))
    assert "no corrected value" in keeper("learn", status=2).stderr
    keeper("correct", "set", "qa-2027", "cameraReadyDate=2027-05-01")
    learnt = keeper("learn")
    assert "Not cross-validated" in learnt.stderr
    keeper("rebuild", "--domain", keep(learnt.stdout, tmp_path / "mine"))
    assert keeper.events()["qb-2027"]["cameraReadyDate"] == "2027-05-02"


def test_a_phrase_that_also_labels_other_values_is_not_proposed():
    def page(number):
        sightings = [Observation("1", ("final", "copy"), "en", False), Observation("2", ("final", "call"), "en", False)]
        return PageLabel("", None, {"due": ["1"] if number < 4 else []}), sightings[number >= 4 :]

    assert [cue.text for cue in propose_cues("due", [page(number) for number in range(8)])] == ["copy*"]


def test_reweighing_a_signal_that_is_not_there_is_a_warning(keeper, tmp_path):
    turtle = """@prefix ex: <https://w3id.org/ontoextract/extraction#> .
        <https://w3id.org/ontoextract/science/extractors#deadlines> ex:reweighs [ ex:signal "odd" ; ex:weight 1 ] ."""
    page = save(tmp_path / "a.html", call(0))
    stderr = keeper("ingest", page, "--domain", keep(turtle, tmp_path / "mine")).stderr
    assert stderr.count("ontoextract: warning: cfp:deadlines reweighs 'odd', which is not one of its signals") == 1
