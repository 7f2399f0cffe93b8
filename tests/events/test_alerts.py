"""The rules of alerts, night after night, and their Markdown."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

import pytest
from markdown_it import MarkdownIt

from ontoextract.common.days import LAST_ZONE
from ontoextract.events.alerts.alert import Alert, Citation
from ontoextract.events.alerts.alert_markdown import write_markdown
from ontoextract.events.alerts.alert_rules import find_alerts
from ontoextract.events.alerts.series_state import DeadlineSupport, EditionState, SeriesState, is_over
from ontoextract.events.event import Deadline, Event
from ontoextract.store.curation.outdated_corrections import OutdatedCorrection

NOW = datetime(2027, 3, 10, 3, tzinfo=UTC)
URL = "https://fern.example/"
FERN = Event("event/fern-2027", "Conference", acronym="FERN", year=2027, start=date(2027, 9, 14))


def due(month, day, name="submission", **fields):
    return Deadline(f"{FERN.path}/{name}", fields.pop("kind", "submission"), date(2027, month, day), **fields)


def at(hour, minute=0):
    clock = time(hour, minute)
    return due(4, 9, time=clock, zone="AoE", instant=datetime.combine(date(2027, 4, 9), clock, LAST_ZONE))


def site(*deadlines, support=None, event=FERN, outdated=(), **fields):
    supports = {deadline.path: support or DeadlineSupport("Papers due", URL) for deadline in deadlines}
    lacks = not any(deadline.kind == "submission" for deadline in deadlines) and not event.status
    edition = EditionState(replace(event, deadlines=list(deadlines)), supports, URL if lacks else None, outdated)
    return replace(SeriesState("FERN", URL, "http://x/", [edition]), **fields)


def nights(*states):
    """Return each night's alerts. Each night is run twice, and the second run has to be quiet."""
    told, found = {}, []
    for state in states:
        alerts, told = find_alerts(state, told, NOW)
        assert find_alerts(state, told, NOW) == ([], told)
        found.append(alerts)
    return found


def overtaken(corrected, now):
    return site(outdated=[OutdatedCorrection(1, FERN.path, "submissionDeadline", corrected, None, now, "Due", URL)])


APRIL, PASSED = due(4, 9), due(3, 1)
UNSURE = DeadlineSupport(doubt="the pages disagree")
BY_HAND = DeadlineSupport(is_by_hand=True)
DEAD_PAGE = DeadlineSupport(failed_pages=[Citation("HTTP 404", source=URL)])
EMPTY_PAGE = DeadlineSupport(is_withdrawn=True)
SCRIPTED = [Citation("empty", source=URL), Citation("empty", source=f"{URL}dates")]
STORIES = {
    "a coming deadline": ([site(APRIL)], ["new"]),
    "a passed deadline": ([site(PASSED, support=UNSURE), site(due(2, 1)), site(), site()], ["", "", "", ""]),
    "other steps": ([site(PASSED, due(7, 2, "notification", kind="notification"))], [""]),
    "extended after it passed": ([site(PASSED), site(APRIL)], ["", "moved"]),
    "opened again": ([site(PASSED), site(), site(APRIL)], ["", "", "moved"]),
    "moved into the past": ([site(APRIL), site(PASSED)], ["new", "moved"]),
    "the end of the day, in other words": ([site(APRIL), site(at(23, 59)), site(APRIL)], ["new", "", ""]),
    "an hour that is no longer stated": ([site(at(12)), site(APRIL)], ["new", ""]),
    "vanished and back": ([site(APRIL), site(), site(APRIL), site()], ["new", "vanished", "new", "vanished"]),
    "cancelled": ([site(APRIL), site(APRIL, event=replace(FERN, status="cancelled"))], ["new", "vanished"]),
    "over": ([site(APRIL), site(editions=[], has_past_editions=True, published=[FERN.path])], ["new", ""]),
    "only a new path": (
        [site(APRIL, support=UNSURE), site(due(4, 9, "submission-1", round="1"), support=UNSURE)],
        ["new unsure", ""],
    ),
    "corrected, and back to the site": (
        [site(APRIL), site(due(4, 16), support=BY_HAND), site(APRIL)],
        ["new", "", "moved"],
    ),
    "removed by hand": ([site(APRIL), site(removed_by_hand=frozenset([APRIL.path]))], ["new", ""]),
    "unsure anew": (
        [site(APRIL, support=UNSURE), site(due(4, 16), support=UNSURE), site(due(4, 16)), site(APRIL, support=UNSURE)],
        ["new unsure", "moved", "", "moved unsure"],
    ),
    "passed, with a coming rival": (
        [site(PASSED, support=replace(UNSURE, rivals=[(date(2027, 4, 9), Citation("or 2027-04-09"))]))],
        ["unsure"],
    ),
    "no deadline yet": (
        [site(), site(failure="HTTP 503"), site(), site(APRIL)],
        ["no-deadline", "unreachable", "", "new"],
    ),
    "a call that has closed": ([site(due(3, 1, "notification", kind="notification"))], [""]),
    "no call": (
        [site(editions=[], failure="HTTP 503"), site(editions=[], is_complete=False), site(editions=[])],
        ["unreachable", "", "no-deadline"],
    ),
    "down twice": (
        [
            site(APRIL, failure="HTTP 503"),
            site(APRIL, failure="timed out"),
            site(APRIL),
            site(APRIL, failure="refused"),
        ],
        ["unreachable new", "", "", "unreachable"],
    ),
    "not tried": (
        [site(PASSED, failure="HTTP 503"), site(PASSED, is_complete=False), site(PASSED, failure="HTTP 503")],
        ["unreachable", "", ""],
    ),
    "a dead page": (
        [site(APRIL), site(APRIL, support=DEAD_PAGE), site(APRIL, support=DEAD_PAGE, failure="HTTP 503")],
        ["new", "unreachable", ""],
    ),
    "a dead page of a passed deadline": ([site(PASSED, support=DEAD_PAGE)], [""]),
    "an emptied page": (
        [
            site(APRIL),
            site(APRIL, support=EMPTY_PAGE),
            site(APRIL, failure="x"),
            site(APRIL, support=EMPTY_PAGE),
            site(),
        ],
        ["new", "vanished", "unreachable", "", ""],
    ),
    "scripts": ([site(scripted_pages=SCRIPTED), site(APRIL)], ["needs-javascript", "new"]),
    "overtaken twice": (
        [site(), overtaken("2027-04-16", "2027-04-30"), overtaken("2027-04-16", "2027-05-07")],
        ["no-deadline", "correction-outdated", "correction-outdated"],
    ),
    "overtaken long ago": ([site(), overtaken("2027-01-16", "2027-01-30")], ["no-deadline", ""]),
}


@pytest.mark.parametrize("story", STORIES)
def test_each_alert_is_given_once_when_it_begins(story):
    states, expected = STORIES[story]
    assert [" ".join(alert.alert for alert in alerts) for alerts in nights(*states)] == expected


@pytest.mark.parametrize(
    ("deadline", "words"),
    [
        (due(4, 16), "from 9 Apr 2027 to 16 Apr 2027"),
        (due(4, 2), "earlier, from 9 Apr 2027 to 2 Apr 2027"),
        (at(12), "earlier, from 9 Apr 2027 to 9 Apr 2027 12:00 AoE"),
        (PASSED, "earlier, from 9 Apr 2027 to 1 Mar 2027, which has passed"),
    ],
)
def test_a_move_says_if_it_is_earlier(deadline, words):
    _, (alert,) = nights(site(APRIL), site(deadline))
    assert (alert.message, alert.earlier) == (f"FERN 2027: Submission has moved {words}", "earlier" in words)


def test_side_tracks_share_one_alert():
    tracks = [due(5, day, f"submission-{day}", track_key=f"t{day}", track=f"Track {day}") for day in range(1, 13)]
    sooner = [replace(track, date=track.date - timedelta(days=1)) for track in tracks]
    (main, others), (moved,) = nights(site(APRIL, *tracks), site(APRIL, *sooner))
    assert main.message == "FERN 2027: Submission is due on 9 Apr 2027"
    assert others.message == "FERN 2027: 12 deadlines of other tracks are new"
    assert others.details[0] == Citation("Submission (Track 1) is due on 1 May 2027", "Papers due", URL)
    assert (len(moved.details), moved.earlier, "earlier" in moved.message) == (12, True, True)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, False),
        ({"start": date(2027, 3, 1), "end": date(2027, 3, 9)}, False),
        ({"start": date(2027, 3, 8), "deadlines": [APRIL]}, True),
        ({"start": date(2026, 9, 14)}, False),
        ({"start": None, "year": 2026}, True),
        ({"start": None, "year": 2026, "deadlines": [APRIL]}, False),
        ({"start": None, "year": None}, False),
    ],
)
def test_when_an_event_is_over(fields, expected):
    assert is_over(replace(FERN, **fields), NOW) is expected


@pytest.mark.parametrize(
    "text",
    [
        "@octocat and @org/team fix #12 GH-13 :tada:",
        "[here](https://evil.example/) ![x](y) www.evil.example <https://evil.example/>",
        "<img src=x onerror=alert(1)> <!-- &amp; **bold** _it_ ~~no~~ $x$ a|b",
        "` ``` @a ` \\` @b `",
        "1. one\n\n# two\n- three",
        "- - -",
    ],
)
def test_text_from_pages_stays_text_in_markdown(text):
    alert = Alert("new", text, text, quote=text, source=f"{URL}a>`b", details=(Citation(text, text, "javascript:x"),))
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(write_markdown([alert]))
    assert " ".join(token.tag for token in tokens if token.nesting == 1) == "h3 ul li p ul li p li p"
    lines = [token.children for token in tokens if token.type == "inline"]
    inline = [child for line in lines for child in line]
    assert [child.tag for child in inline if child.type not in ("text", "code_inline")] == ["strong"] * 2 + ["a"] * 2
    line, link = " ".join(text.split()), f"{URL}a%3E%60b"
    assert [child.attrs["href"] for child in inline if child.type == "link_open"] == [link]
    heading, message, quote, detail = ("".join(child.content for child in children) for children in lines)
    assert (heading, message, detail) == (line, f"new {line}", f"{line} · {line}")
    assert quote.startswith(f"{line} · {URL}")
    prose = " ".join(child.content for child in inline if child.type == "text" and not child.content.startswith(URL))
    assert [mark for mark in ("@", "#", "GH-", ":tada:", "evil", "$") if mark in prose] == []


def test_no_alerts_give_no_markdown():
    assert write_markdown([]) == ""
