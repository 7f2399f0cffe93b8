import sqlite3
from contextlib import closing

import pytest
from support.quill_site import dates, save
from support.readings import deadline, put, quill

from ontoextract import open_store
from ontoextract.services import correct
from ontoextract.store.writer import open_writer


def publish(keeper, day, due, **values):
    with open_writer(keeper.store) as writer:
        put(writer, "index.html", quill(deadline=[deadline("Submission", due, **values)] if due else None), day=day)


def outdated(keeper):
    return [row.outdated for row in correct.corrections(keeper.store)]


def test_only_a_new_value_that_the_correction_hides_overtakes_it(keeper):
    publish(keeper, 1, "2027-04-09")
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-04-16", "timeZone=AoE", "topics=Wax")
    assert keeper.lines("correct", "list")[0]["pages_said"] == {"submissionDeadline": "2027-04-09"}
    steps = [
        ("2027-04-09", {"time": "12:00:00"}, None),
        ("2027-04-16", {"replaces": ["2027-04-09"]}, None),
        ("2027-04-16", {"time": "12:00:00"}, "2027-04-16 12:00:00"),
        (None, {}, None),
        ("2027-04-30", {}, "2027-04-30"),
    ]
    for day, (due, values, now) in enumerate(steps, start=2):
        publish(keeper, day, due, **values)
        assert outdated(keeper) == [{"submissionDeadline": now} if now else {}]


def test_ingest_says_so_once_and_setting_the_value_again_keeps_it(keeper, site):
    command = ("correct", "set", "quill-2027", "submissionDeadline=2027-03-12")
    keeper(*command)
    said = keeper("ingest", save(site / "dates.html", dates("19 March"), day=9)).stderr
    assert "correction 1 sets submissionDeadline to 2027-03-12 AoE, but the site now says 2027-03-19 AoE" in said
    assert "correction" not in keeper("ingest", site).stderr
    assert "2027-03-19" in keeper("correct", "list").stdout
    (entry,) = [entry for entry in keeper.lines("review") if entry["concern"] == "outdated"]
    assert (entry["field"], entry["value"]) == ("submissionDeadline", "2027-03-12 AoE")
    assert "19 March" in entry["rivals"][0]["quote"]

    keeper(*command)
    assert outdated(keeper) == [{}, {}]
    (page,) = open_store(keeper.store).ingest(save(site / "dates.html", dates("26 March"), day=10))
    assert [(found.number, found.before, found.now) for found in page.outdated_corrections] == [
        (2, "2027-03-19 AoE", "2027-03-26 AoE")
    ]


def test_checking_the_corrected_value_keeps_it_until_that_is_undone(keeper):
    publish(keeper, 1, "2027-04-09")
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-04-16")
    publish(keeper, 2, "2027-04-30")
    keeper("correct", "check", "quill-2027", "acronym")
    assert outdated(keeper)[0] == {"submissionDeadline": "2027-04-30"}
    keeper("correct", "check", "quill-2027", "submissionDeadline")
    assert outdated(keeper)[0] == {}
    keeper("correct", "undo", 3)
    assert outdated(keeper)[0] == {"submissionDeadline": "2027-04-30"}


def test_a_removal_is_overtaken_too(keeper):
    publish(keeper, 1, "2027-04-09")
    keeper("correct", "remove", "quill-2027", "submissionDeadline")
    assert outdated(keeper) == [{}]
    publish(keeper, 2, "2027-04-30")
    assert outdated(keeper) == [{"submissionDeadline": "2027-04-30"}]
    assert "correction 1 removes submissionDeadline" in keeper("review", "--all").stdout


def test_a_correction_from_a_file_is_judged_by_what_the_pages_said_at_first(keeper, tmp_path):
    publish(keeper, 1, "2027-04-30")
    entry = """QUILL 2027:
      submissionDeadline: 2027-04-16
      city: Braga
      pages_said: {submissionDeadline: 2027-04-09, location: "Porto, PT"}"""
    keeper("correct", "export", save(tmp_path / "corrections.yml", entry))
    assert outdated(keeper) == [{"submissionDeadline": "2027-04-30"}]


@pytest.mark.parametrize(("made", "expected"), [("2027-01-02", True), ("2027-01-04", False)])
def test_a_correction_from_store_format_1_is_judged_by_the_age_of_the_pages_value(keeper, made, expected):
    publish(keeper, 3, "2027-04-30")
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-04-16")
    with closing(sqlite3.connect(keeper.store / "ledger.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE corrections SET pages_said = NULL, made = ?", [made])
    assert bool(outdated(keeper)[0]) is expected


def test_what_a_forgotten_page_said_is_not_kept(keeper, site):
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-12")
    keeper("forget", site / "dates.html")
    assert "pages_said" not in keeper.lines("correct", "list")[0]
