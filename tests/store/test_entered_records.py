import pytest
from support.quill_site import save_site

from ontoextract import open_store

QUILL = ("acronym=QUILL", "startDate=2027-06-14", "venue=Old Library", "submissionDeadline=2027-03-12", "timeZone=AoE")


def test_an_entered_event_is_published_survives_a_rebuild_and_can_be_undone(keeper):
    assert "event/quill-2027" in keeper("correct", "add", *QUILL).stderr
    assert "correction 1" in keeper("correct", "add", *QUILL).stderr
    event = keeper.events()["quill-2027"]
    assert (event["year"], event["series"]) == (2027, {"acronym": "QUILL"})
    assert event["submissionInstant"] == "2027-03-12T23:59:59-12:00"
    assert "DTSTART:20270313T115959Z" in keeper("export", "--format", "ics").stdout
    assert "timezone: AoE" in keeper("export", "--format", "ccf-deadlines").stdout
    (year,) = (line for line in keeper("explain", "quill-2027").stdout.splitlines() if line.split()[:1] == ["year"])
    assert "correction 1" in year
    before = keeper.quads()
    assert "not saved" not in keeper("rebuild", "--all").stderr
    assert keeper.quads() == before

    keeper("correct", "undo", 1)
    assert keeper.quads() == set()
    keeper("correct", "add", *QUILL, "type=Workshop")
    keeper("correct", "remove", "quill-2027", "venue")
    event = keeper.events()["quill-2027"]
    assert (event["type"], "venue" in event) == ("Workshop", False)


@pytest.mark.parametrize("pages_first", [False, True])
def test_an_entered_event_is_merged_with_its_pages(keeper, tmp_path, pages_first):
    commands = [("correct", "add", *QUILL), ("ingest", save_site(tmp_path / "site"))]
    for command in reversed(commands) if pages_first else commands:
        keeper(*command)
    ((path, event),) = keeper.events().items()
    assert (path, event["type"], event["city"], event["venue"]) == ("quill-2027", "Conference", "Porto", "Old Library")
    assert event["submissionDeadline"] == "2027-03-12"
    assert ("outdated" in keeper.lines("correct", "list")[0]) is not pages_first
    keeper("correct", "undo", 1)
    event = keeper.events()["quill-2027"]
    assert (event["submissionDeadline"], "venue" in event) == ("2027-03-05", False)


def test_pages_take_the_iri_of_an_entry_that_was_undone(keeper, tmp_path):
    keeper("correct", "add", *QUILL)
    keeper("correct", "undo", 1)
    keeper("ingest", save_site(tmp_path / "site"))
    assert list(keeper.events()) == ["quill-2027"]


@pytest.mark.parametrize(
    ("value", "said"),
    [("endDate=2027-01-01", "end before it starts"), ("nmae=Q", "did you mean 'name'"), ("name", "name=VALUE")],
)
def test_an_invalid_record_makes_no_store(keeper, value, said):
    assert said in keeper("correct", "add", *QUILL, value, status=2).stderr
    assert not keeper.store.exists()


def test_a_record_of_any_domain_can_be_entered(tmp_path):
    store = open_store(tmp_path / "store", create=True)
    report = store.add({"name": "Ada Reed"}, note="From the staff list", domain="researchers")
    (record,) = store.records()
    assert (record["id"], record["type"], record["name"]) == (report.id, "Researcher", "Ada Reed")
    assert record["evidence"]["name"]["quote"] == "From the staff list"
    store.forget(person="Ada Reed")
    assert (store.records(), store.corrections()) == ([], [])
