import icalendar
import pytest
from ruamel.yaml import YAML
from support.quill_site import Keeper
from support.readings import deadline, put, quill

from ontoextract import open_store
from ontoextract.store.writer import open_writer


def write(keeper, due, day):
    """Store an event. No value of a hand-built reading is sure."""
    deadlines = [
        deadline("Submission", due, utcOffset="-12:00", instant=f"{due}T23:59:59-12:00"),
        deadline("Submission", "2027-02-02", "demos"),
        deadline("Notification", "2027-04-20"),
    ]
    with open_writer(keeper.store) as writer:
        put(writer, "index.html", quill(deadline=deadlines), day=day)


@pytest.fixture
def keeper(tmp_path):
    keeper = Keeper(tmp_path / "store")
    write(keeper, "2027-03-05", 1)
    write(keeper, "2027-03-19", 2)
    keeper("correct", "check", "quill-2027", "notificationDate", "deadlines.trackKey=demos")
    return keeper


def published(keeper, folder):
    """Return the text of the calendar, the feed, two pages and the trackers' files."""
    store = open_store(keeper.store)
    store.export(site=folder)
    (event_page,) = (path for path in folder.rglob("*.html") if "<h2>Deadlines</h2>" in path.read_text())
    files = {"ics": folder / "deadlines.ics", "feed": folder / "changes.atom", "list": folder / "index.html"}
    texts = {name: path.read_text() for name, path in (files | {"event": event_page}).items()}
    return texts | {name: keeper("export", "--format", name).stdout for name in ("ccf-deadlines", "ai-deadlines")}


def statuses(calendar):
    return {str(entry["uid"]): entry["status"] for entry in icalendar.Calendar.from_ical(calendar).events}


def test_an_unconfirmed_deadline_is_marked_until_it_is_checked(keeper, tmp_path):
    before = published(keeper, tmp_path / "before")
    assert all("unconfirmed" in text.lower() for text in before.values())
    assert sorted(statuses(before["ics"]).values()) == ["CONFIRMED"] * 3 + ["TENTATIVE"]
    assert "to 19 Mar 2027 (unconfirmed)" in before["feed"]

    keeper("correct", "check", "quill-2027", "submissionDeadline")
    after = published(keeper, tmp_path / "after")
    assert not any("unconfirmed" in text.lower() for text in after.values())
    assert statuses(after["ics"]) == dict.fromkeys(statuses(before["ics"]), "CONFIRMED")
    for name in ("ccf-deadlines", "ai-deadlines"):
        assert YAML(typ="safe").load(before[name]) == YAML(typ="safe").load(after[name])


def test_the_setting_holds_it_back_until_it_is_corrected(keeper, tmp_path):
    assert "mark or hold" in keeper("settings", "unconfirmed=yes", status=2).stderr
    keeper("settings", "unconfirmed=hold")
    held = published(keeper, tmp_path / "held")
    assert [name for name, text in held.items() if any(day in text for day in ("03-19", "0320", "19 Mar"))] == []
    assert "20 Apr" in held["event"]
    assert "Not shown until confirmed: Submission." in held["event"]
    assert YAML(typ="safe").load(held["ccf-deadlines"])[0]["confs"][0]["timeline"] == [{"deadline": "TBD"}]
    assert "held back: submission" in keeper("export", "--format", "ai-deadlines").stderr
    assert keeper.event()["submissionDeadline"] == "2027-03-19"

    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-26")
    assert "26 Mar" in published(keeper, tmp_path / "corrected")["event"]


@pytest.mark.parametrize("item", ["deadline: TBD  # ask", "deadline: TBD", "comment: Main", "{deadline: TBD}"])
def test_the_mark_keeps_a_trackers_comments(keeper, tmp_path, item):
    file = tmp_path / "quill.yml"
    head = "- title: QUILL\n  confs:\n    - year: 2027\n      timezone: AoE\n      timeline:\n"
    file.write_text(f"{head}        - {item}\n        # more to come\n      place: Porto\n")
    merged = keeper("export", "--format", "ccf-deadlines", "--merge", file).stdout
    assert YAML(typ="safe").load(merged)[0]["confs"][0]["timeline"][0]["deadline"] == "2027-03-19 23:59:59"
    assert ("23:59:59' # unconfirmed" in merged) is not item.startswith("{")
    assert ("# ask" in merged, "# more to come" in merged) == ("# ask" in item, True)
