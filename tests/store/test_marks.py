from datetime import UTC, datetime

import pytest
from support.quill_site import dates, save

from ontoextract import Store


def checked(keeper):
    """Return the keys whose evidence is marked, and for a list the number of items that are."""
    marked = {}
    for key, evidence in keeper.lines("export")[0]["evidence"].items():
        if count := sum("checked" in (item or {}) for item in evidence.get("items", [evidence])):
            marked[key] = count
    return marked


def test_a_mark_outlasts_ingest_and_rebuild_and_can_be_undone(keeper, site):
    triples = keeper.triples()
    keeper("correct", "check", "quill-2027", "startDate", "city", "type")
    assert keeper.triples() == triples
    keeper("ingest", save(site / "dates.html", dates("19 March"), day=9))
    keeper("rebuild", "--all")
    assert checked(keeper) == {"type": 1, "startDate": 1, "city": 1}
    assert keeper.event()["evidence"]["city"]["checked"] == datetime.now(UTC).date().isoformat()
    (mark,) = keeper.lines("correct", "list")
    assert (mark["action"], mark["said"]) == ("check", "startDate=2027-06-14 city=Porto type=Conference")
    keeper("correct", "undo", 1)
    assert checked(keeper) == {}


@pytest.mark.parametrize("page", [dates("19 March"), dates().replace("AoE", "UTC")])
def test_a_mark_lapses_when_the_day_or_the_zone_changes(keeper, site, page):
    keeper("correct", "check", "quill-2027", "submissionDeadline", "notificationDate")
    assert checked(keeper).keys() >= {"submissionDeadline", "notificationDate"}
    keeper("ingest", save(site / "dates.html", page, day=9))
    assert checked(keeper) == {"notificationDate": 1, "deadlines": 1}


def test_items_of_lists_are_named_as_in_set_and_a_set_value_is_checked(keeper, site):
    store = Store(keeper.store)
    first = store.check("quill-2027", "deadlines.kind=notification", "topics=ink flow", "committee.name=Bo Wren")
    assert checked(keeper) == {"notificationDate": 1, "deadlines": 1, "topics": 1, "committee": 1}
    assert store.check("quill-2027", "deadlines.kind=notification", "topics=ink flow", "committee=Bo Wren") == first
    store.check("quill-2027", "deadlines")
    store.correct("quill-2027", {"venue": "Ink Hall"})
    assert (checked(keeper)["deadlines"], checked(keeper)["venue"]) == (2, 1)


def test_the_events_page_shows_the_marks(keeper, site, tmp_path):
    keeper("correct", "check", "quill-2027", "submissionDeadline", "startDate")
    keeper("export", "--site", tmp_path / "public")
    assert (tmp_path / "public/event/quill-2027/index.html").read_text(encoding="utf-8").count("✓ checked") == 2


def test_what_the_record_does_not_have_cannot_be_checked(keeper, site):
    for key, message in {
        "startDat": "did you mean 'startDate'?",
        "venue": "has no venue to check",
        "startDate=2027-06-15": "is 2027-06-14, not 2027-06-15",
        "deadlines.kind=registration": "has no deadlines.kind=registration to check",
    }.items():
        assert message in " ".join(keeper("correct", "check", "quill-2027", "city", key, status=2).stderr.split())
    assert keeper.lines("correct", "list") == []
