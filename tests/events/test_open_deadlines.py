"""The stored query, the filter and the server's pages agree on what is open, and in what order."""

import time
from datetime import date, datetime

import pytest
from support.readings import deadline, event, put, science

from ontoextract.events.catalog import read_events
from ontoextract.events.event import Deadline
from ontoextract.events.event_filter import EventFilter
from ontoextract.events.formatting import format_time_left
from ontoextract.events.search_names import SearchNames
from ontoextract.sparql.query_lookup import stored_queries
from ontoextract.store.reader import open_snapshot
from ontoextract.store.writer import open_writer
from ontoextract.web.event_pages.timeline import build_timeline

DEADLINES = {
    "AOE": deadline(
        "Submission", "2027-03-05", time="23:00:00", utcOffset="-12:00", instant="2027-03-05T23:00:00-12:00"
    ),
    "NZ": deadline(
        "Submission", "2027-03-06", time="09:00:00", utcOffset="+13:00", instant="2027-03-06T09:00:00+13:00"
    ),
    "BARE": deadline("Submission", "2027-03-05"),
}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder) as writer:
        for acronym, due in DEADLINES.items():
            put(writer, acronym, event(acronym=acronym, startDate="2027-06-01", deadline=[due]))
    with open_snapshot(folder) as snapshot:
        yield snapshot


@pytest.fixture(params=["CST-8", "HST10"])
def local_zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


def upcoming(snapshot, now, parameters):
    query = stored_queries([science()])["upcoming-deadlines"].bind(parameters, datetime.fromisoformat(now))
    return [row["acronym"].value for row in snapshot.graph.query(query)]


@pytest.mark.usefixtures("local_zone")
@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("2027-03-05T17:48Z", ["NZ", "AOE", "BARE"]),
        ("2027-03-05T20:01Z", ["AOE", "BARE"]),
        ("2027-03-06T11:59Z", ["BARE"]),
        ("2027-03-06T12:00Z", []),
    ],
)
def test_one_rule_holds_everywhere(snapshot, now, expected):
    assert upcoming(snapshot, now, {}) == expected
    events, moment = read_events(snapshot, science()), datetime.fromisoformat(now)
    selected = EventFilter(is_open=True).select(events, moment, SearchNames())
    assert {found.acronym for found in selected} == set(expected)
    timeline = build_timeline(events, moment)
    assert ([found.acronym for found, _ in timeline.rows] if timeline else []) == expected


def test_a_given_day_selects_by_the_written_date(snapshot):
    assert upcoming(snapshot, "2028-01-01T00:00Z", {"from": "2027-03-05"}) == ["NZ", "AOE", "BARE"]
    assert upcoming(snapshot, "2028-01-01T00:00Z", {"from": "2027-03-06"}) == ["NZ"]


@pytest.mark.parametrize(
    ("now", "text"), [("05T23:00", "today"), ("06T11:59", "may have closed"), ("06T12:00", "passed")]
)
def test_a_deadline_with_no_zone_is_not_shown_as_passed_too_early(now, text):
    bare = Deadline("event/bare/submission", "submission", date(2027, 3, 5))
    assert format_time_left(bare, datetime.fromisoformat(f"2027-03-{now}Z")) == text
