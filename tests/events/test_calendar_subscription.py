"""The calendar as a subscriber gets it. The client is vobject, which shares no code with the library that writes it."""

from dataclasses import fields, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

import pytest
import vobject
from support.quill_site import BASE, Keeper, save_site

from ontoextract.events.calendar import write_calendar
from ontoextract.events.calendar_selection import describe_filter, select_for_calendar
from ontoextract.events.event import Deadline, Event
from ontoextract.events.event_filter import EventFilter
from ontoextract.events.search_names import SearchNames

DUE = Deadline("event/q/submission", "submission", date(2027, 3, 5))
NOTIFICATION = Deadline("event/q/notification", "notification", date(2027, 4, 20))
EVENT = Event("event/q", "Workshop", acronym="Q", end=date(2027, 6, 17), deadlines=[DUE, NOTIFICATION])


def read(content):
    return vobject.readOne(content.decode(), validate=True)


def subscribed(event, day, **conditions):
    now = datetime.fromisoformat(day).replace(tzinfo=UTC)
    events = select_for_calendar(EventFilter(is_open=True, **conditions), [event], now, SearchNames())
    entries = read(write_calendar(events, [], BASE, "Calls")).contents.get("vevent", [])
    return {entry.summary.value: entry.uid.value for entry in entries}


def test_an_open_call_stays_until_its_last_date_has_passed():
    while_open = subscribed(EVENT, "2027-03-01")
    assert set(while_open) == {"Q: Submission", "Q: Notification", "Q"}
    assert subscribed(EVENT, "2027-03-10") == subscribed(EVENT, "2027-06-18") == while_open
    assert subscribed(EVENT, "2027-06-19") == {}
    assert "Q: Notification" in subscribed(replace(EVENT, end=None), "2027-04-20")


def test_a_subscriber_sees_a_cancellation():
    assert "Cancelled: Q" in subscribed(replace(EVENT, status="cancelled"), "2027-03-01")


def test_an_event_needs_a_call_and_the_other_conditions():
    assert subscribed(replace(EVENT, deadlines=[NOTIFICATION]), "2027-03-01") == {}
    assert subscribed(EVENT, "2027-03-01", type="conference") == {}


@pytest.mark.parametrize(
    ("due", "end"),
    [
        ("2027-03-05T23:59:59-12:00", "2027-03-06T12:00:00Z"),
        ("2027-03-05T23:59:00+01:00", "2027-03-05T23:00:00Z"),
        ("2027-03-05T17:00:00+05:30", "2027-03-05T11:31:00Z"),
    ],
)
def test_a_timed_entry_ends_with_its_minute(due, end):
    due, end = map(datetime.fromisoformat, (due, end))
    event = replace(EVENT, end=None, deadlines=[replace(DUE, instant=due)])
    entry = read(write_calendar([event], [], BASE, "Calls")).vevent
    assert (entry.dtstart.value, entry.dtend.value) == (due, end)


def test_an_exported_calendar_is_named_after_its_filter(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    whole, filtered = (
        read(keeper("export", "--format", "ics", *options).stdout_bytes)
        for options in ((), ("--country", "pt", "--type", "conference"))
    )
    assert whole.x_wr_calname.value == "Calls for papers"
    assert filtered.x_wr_calname.value == "Calls for papers: Conference · Portugal"
    assert [entry.dtend.value - entry.dtstart.value for entry in filtered.vevent_list] == [
        timedelta(seconds=1),
        timedelta(days=1),
        timedelta(days=4),
    ]


@pytest.mark.parametrize("condition", fields(EventFilter), ids=lambda condition: condition.name)
def test_every_condition_shows_in_the_name(condition):
    value = {str: "ink", bool: True, type(None): date(2027, 3, 5)}[type(condition.default)]
    assert describe_filter(EventFilter(**{condition.name: value}))


def test_deadlines_of_one_day_sort_by_instant_then_by_time_track_and_step():
    ordered = [
        replace(NOTIFICATION, date=DUE.date, instant=datetime.fromisoformat("2027-03-05T23:00:00+09:00")),
        replace(DUE, instant=datetime.fromisoformat("2027-03-05T09:00:00-08:00")),
        replace(DUE, time=time(9)),
        replace(DUE, kind="abstract", time=time(17)),
        replace(DUE, kind="abstract"),
        DUE,
        replace(NOTIFICATION, date=DUE.date),
        replace(DUE, track_key="demos"),
    ]
    assert all(earlier.order < later.order for earlier, later in pairwise(ordered))
