"""Pages that stay, change, move on and break."""

import shutil
from datetime import UTC, datetime

import pytest
from support.quill_site import BASE, MENU, committee, dates, front, save

from ontoextract.services import reading


def without_states(quads):
    return {quad for quad in quads if not quad.endswith("/source-states> .")}


def test_an_unchanged_page_is_not_read_and_changes_nothing(keeper, site, monkeypatch):
    before, pointer = keeper.quads(), (keeper.store / "current.json").read_text()
    save(site / "dates.html", dates(), day=9)
    monkeypatch.delattr(reading, "read_page")
    assert "3 unchanged" in keeper("ingest", site).stderr
    assert (keeper.quads(), (keeper.store / "current.json").read_text()) == (before, pointer)


def test_a_changed_page_replaces_its_claims_and_leaves_history(keeper, site):
    start = datetime.now(UTC).isoformat()
    keeper("ingest", save(site / "dates.html", dates("19 March"), day=9))
    assert keeper.event()["submissionDeadline"] == "2027-03-19"
    assert not any("2027-03-05" in quad for quad in keeper.quads())
    (change,) = keeper.lines("changes", "--since", start)
    assert change.pop("time") > start
    assert change == {
        "id": f"{BASE}event/quill-2027",
        "change": "changed",
        "field": "submissionDeadline",
        "old": "2027-03-05 AoE",
        "new": "2027-03-19 AoE",
        "quote": "Paper submission: 19 March 2027 (AoE)",
        "source": str(site / "dates.html"),
    }
    assert [change["change"] for change in keeper.lines("changes", "quill-2027", "--since", "1h")] == ["new", "changed"]
    assert "2027-03-19" in keeper("changes").stdout
    assert "--since" in keeper("changes", "--since", "last week", status=2).stderr


def test_the_page_that_moved_a_date_beats_one_that_changed_in_other_ways(keeper, site):
    stale = "<h2>Important dates</h2><p>Paper submission: 5 March 2027 (AoE)"
    keeper("ingest", save(site / "index.html", front(body=stale), day=2))
    keeper("ingest", save(site / "dates.html", dates("19 March"), day=2))
    keeper("ingest", save(site / "index.html", front(body=f"{stale}<p>Thanks to our sponsors."), day=20))
    assert keeper.event()["submissionDeadline"] == "2027-03-19"


def test_a_site_that_rolls_over_makes_a_new_event_and_keeps_the_old(keeper, site):
    before = keeper.event()
    keeper("correct", "set", "quill-2027", "venue=Old Library")
    save(site / "index.html", front(2028), day=9)
    save(site / "dates.html", dates(year=2028), day=9)
    keeper("ingest", site)
    assert "committee" not in keeper.events()["quill-2028"]
    keeper("ingest", save(site / "committee.html", committee(["Di Dove, Ink Labs", "Ed Crow, Ink Labs"]), day=10))
    for _ in range(2):
        old, new = keeper.events().values()
        assert (old.pop("venue"), old["evidence"].pop("venue")["rule"], old) == ("Old Library", "web:byHand", before)
        assert (new["submissionDeadline"], new["committee"][0]["name"]) == ("2028-03-05", "Di Dove")
        keeper("rebuild", "--all")
    assert len({triple.split()[2] for triple in keeper.triples() if "#inSeries" in triple.split()[1]}) == 1


def test_a_site_that_rolls_back_has_its_old_event_again(keeper, site):
    for day, text in enumerate([front(2028), front().replace("Feather care", "Wax")], start=2):
        keeper("ingest", save(site / "index.html", text, day))
    assert keeper.events()["quill-2027"]["topics"] == ["Ink flow", "Nib design", "Wax"]


@pytest.mark.parametrize(
    "text",
    [
        "<h1>Under maintenance</h1>",
        "<title>503 Service Unavailable</title><p>Please try again later.",
        f"<title>QUILL 2027</title>{MENU}<h1>QUILL 2027: Conference on Quill Systems</h1>"
        "<p>14-17 June 2027, Porto, Portugal<p>This site is under maintenance. Please come back later.",
    ],
)
def test_a_page_under_maintenance_takes_nothing_away(keeper, site, text):
    before = keeper.quads()
    for name in ("index", "dates"):
        save(site / f"{name}.html", text, day=9)
    assert "its earlier facts are kept" in keeper("ingest", site).stderr
    assert "3 unchanged" in keeper("ingest", site).stderr
    keeper("rebuild", "--all")
    assert without_states(keeper.quads()) == before
    assert [remark["concern"] for remark in keeper.lines("review")] == ["stale", "stale"]
    save(site / "index.html", front(), day=10)
    keeper("ingest", site, save(site / "dates.html", dates("19 March"), day=10))
    assert (keeper.event()["submissionDeadline"], keeper.lines("review")) == ("2027-03-19", [])


def test_a_page_that_fails_takes_nothing_away(keeper, site):
    before = keeper.quads()
    (site / "dates.html").write_bytes(b"")
    keeper("ingest", site, status=1)
    shutil.rmtree(site)
    keeper("ingest", site / "index.html", status=2)
    assert without_states(keeper.quads()) == before
