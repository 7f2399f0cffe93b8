import shutil
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from icalendar import Calendar
from support.quill_site import BASE, Keeper, dates, mail, save, save_site

from ontoextract.events.calendar import write_calendar
from ontoextract.events.event import Deadline, Event
from ontoextract.store.db.history_tables import Revision

DUE = Deadline("event/q/submission", "submission", date(2027, 3, 5))
EVENT = Event("event/q", "Conference", acronym="Q", year=2027, deadlines=[DUE])


def entries(content):
    return {str(entry["summary"]): entry for entry in Calendar.from_ical(content).walk("VEVENT")}


def only(event, revisions=()):
    (entry,) = entries(write_calendar([event], revisions, BASE, "Calls")).values()
    return entry


def test_an_extension_keeps_the_uid_and_raises_the_sequence(tmp_path):
    keeper, site = Keeper(tmp_path / "store"), save_site(tmp_path / "site")
    keeper("ingest", site)
    content = keeper("export", "--format", "ics").stdout_bytes
    assert content == keeper("export", "--format", "ics").stdout_bytes
    assert str(tmp_path).encode() not in content
    first = entries(content)
    assert first["QUILL 2027: Submission"].start == datetime(2027, 3, 6, 11, 59, 59, tzinfo=UTC)
    assert first["QUILL 2027: Notification"].start == date(2027, 4, 20)
    assert (first["QUILL 2027"].start, first["QUILL 2027"].end) == (date(2027, 6, 14), date(2027, 6, 18))

    def versions():
        found = entries(keeper("export", "--format", "ics").stdout_bytes)
        assert {name: entry["uid"] for name, entry in found.items()} == {
            name: entry["uid"] for name, entry in first.items()
        }
        return [int(entry["sequence"]) for entry in found.values()]

    assert versions() == [0, 0, 0]
    for number, due in enumerate(("12 March", "19 March"), start=1):
        keeper("ingest", save(site / "dates.html", dates(due), day=1 + number))
        assert versions() == [number, 0, 0]
    keeper("rebuild", "--base", "https://calls.example/")
    assert versions() == [2, 0, 0]


def sequence(keeper, name):
    return entries(keeper("export", "--format", "ics").stdout_bytes)[f"QUILL 2027: {name}"]["sequence"]


def test_the_sequence_rises_when_only_a_periods_first_day_moves(tmp_path):
    keeper = Keeper(tmp_path / "store")
    for number, first_day in enumerate((1, 3, 2)):
        period = f"Rebuttal period: {first_day}-9 April 2027"
        keeper("ingest", save(tmp_path / "call.eml", mail(2 + number, "5 March", body=period), day=2 + number))
        assert (sequence(keeper, "Rebuttal"), sequence(keeper, "Submission")) == (number, 0)


def test_the_sequence_rises_when_forgetting_takes_an_extension_back(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save(tmp_path / "call.eml", mail(2, "5 March")))
    keeper("ingest", save(tmp_path / "extension.eml", mail(9, "19 March").replace("deadline:", "deadline extended:")))
    assert (keeper.event()["submissionDeadline"], sequence(keeper, "Submission")) == ("2027-03-19", 1)
    keeper("forget", tmp_path / "extension.eml")
    assert (keeper.event()["submissionDeadline"], sequence(keeper, "Submission")) == ("2027-03-05", 2)


def test_a_rebuttal_fills_its_days_but_an_open_call_does_not():
    period = replace(DUE, opens=date(2027, 3, 1))
    assert only(replace(EVENT, deadlines=[period])).start == date(2027, 3, 5)
    rebuttal = replace(period, kind="rebuttal")
    entry = only(replace(EVENT, deadlines=[rebuttal]))
    assert (entry.start, entry.duration) == (date(2027, 3, 1), timedelta(days=5))
    zoned = replace(rebuttal, instant=datetime.fromisoformat("2027-03-05T23:59:59-12:00"))
    assert only(replace(EVENT, deadlines=[zoned])).start == datetime(2027, 3, 1, 12, tzinfo=UTC)


def test_a_vague_date_is_marked():
    entry = only(replace(EVENT, deadlines=[replace(DUE, is_approximate=True)]))
    assert (entry["status"], entry["summary"]) == ("TENTATIVE", "Q 2027: Submission (approximate date)")


def test_a_cancellation_is_a_new_version():
    change = Revision("2027-01-02T00:00:00+00:00", "event/q", "status")
    entry = only(replace(EVENT, status="cancelled"), [change])
    assert (entry["status"], entry["sequence"], entry.DTSTAMP) == ("CANCELLED", 1, datetime(2027, 1, 2, tzinfo=UTC))


@pytest.mark.parametrize("text", ["a\r\nEND:VEVENT\r\nBEGIN:VEVENT", "a;b,c\x1b[2J\x00", "é" * 200])
def test_text_stays_text(text):
    event = replace(EVENT, acronym=text, name=text, home_page="javascript:alert(1)")
    content = write_calendar([event], [], BASE, text)
    assert content.count(b"\r\nBEGIN:VEVENT") == 1
    assert not any(part in content for part in (b"\x1b", b"\x00", b"javascript"))
    assert max(map(len, content.split(b"\r\n"))) <= 75


def test_an_empty_calendar_has_the_one_component_that_it_needs():
    assert [part.name for part in Calendar.from_ical(write_calendar([], [], BASE, "Calls")).subcomponents] == [
        "VTIMEZONE"
    ]


def test_a_copy_of_the_domain_with_other_keys_gives_the_same_calendar(tmp_path):
    root = Path(__file__).parents[2]
    for part in ("ontologies", "shapes"):
        shutil.copytree(root / part / "science", tmp_path / "mine" / part)
    views = tmp_path / "mine/shapes/views.ttl"
    views.write_text(views.read_text().replace('"deadlines"', '"dates"').replace('"acronym"', '"short"'))
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"), "--domain", tmp_path / "mine")
    assert "SUMMARY:QUILL 2027: Submission" in keeper("export", "--format", "ics").stdout
