"""The hour and zone of a deadline."""

import pytest
from support.extracting import call, extracted, record

DATES = "<h2>Important dates</h2><p>Paper deadline: 12 February 2027"


@pytest.mark.parametrize(
    "rest",
    [
        "<p>Talks begin at 10:00 CET.",
        "<p>Coffee: 10:30 CET",
        ". The workshop itself starts at 14:00 UTC.",
        "; the talks are at 14:00 CET",
        "<p>Sessions are in JST.",
        "<p>All times for the keynotes are given in Pacific Time.",
        "<p>The schedule of talks follows Berlin time.",
    ],
)
def test_the_hours_of_the_event_are_not_the_deadlines(rest):
    found = record(call(DATES + rest))
    assert (found["submissionDeadline"], found.get("timeZone")) == ("2027-02-12", None)


@pytest.mark.parametrize("rest", ["<p>All deadlines and sessions are in CET.", "<p>Submissions close at 17:00 CET."])
def test_a_zone_that_names_the_deadlines(rest):
    assert record(call(DATES + rest))["timeZone"] == "+01:00"


def test_a_guessed_zone_is_a_problem_with_a_kind():
    [problem] = extracted(call(DATES + ", 17:00 IST"))["problems"]
    assert problem["kind"] == "ambiguous-zone"
    assert "read as UTC+05:30" in problem["message"]
