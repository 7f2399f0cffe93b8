"""Under which track and round a page's own layout puts each deadline."""

import pytest
from support.extracting import call, record

MAIN = "<li>Paper submission: 12 Feb 2027<li>Notification: 9 Apr 2027"
LATER = "<li>Submission: 23 Apr 2027<li>Notification: 21 May 2027"
LATER_ROWS = "<tr><td>Submission<td>23 Apr 2027<tr><td>Notification<td>21 May 2027"
MAIN_ROWS = "<tr><td>Submission<td>12 Feb 2027<tr><td>Notification<td>9 Apr 2027"
MAIN_STEPS = {("submission", "main", "02-12"), ("notification", "main", "04-09")}
NOTE = "<p>Contributions are limited to four pages, and are read by three members of the committee."


def steps(page, key="trackKey"):
    return {(deadline["kind"], deadline.get(key), deadline["date"][5:]) for deadline in record(page)["deadlines"]}


@pytest.mark.parametrize(
    ("body", "track"),
    [
        (f"<h3>Research track</h3><ul>{MAIN}</ul><h3>Posters</h3>{NOTE}<ul>{LATER}</ul>", "posters"),
        (f"<h3>Papers</h3><ul>{MAIN}</ul><h3>Posters</h3><p>(all times AoE)<ul>{LATER}</ul>", "posters"),
        (
            f"<h3>Research track</h3><h4>Dates</h4><ul>{MAIN}</ul>"
            f"<h3>Doctoral symposium</h3>{NOTE}<h4>Dates</h4><ul>{LATER}</ul>",
            "doctoral",
        ),
        (
            f"<h3>Main track</h3><table><tr><th>Step<th>Date{MAIN_ROWS}</table>"
            f"<h3>Demos</h3><table><tr><th>Step<th>Date{LATER_ROWS}</table>",
            "demos",
        ),
        (f"<table><tr><th>Papers<th>Date{MAIN_ROWS}</table><table><tr><th>Demos<th>Date{LATER_ROWS}</table>", "demos"),
        (f"<table>{MAIN_ROWS}</table><table><caption>Vision track</caption>{LATER_ROWS}</table>", "new-ideas"),
        (
            "<table><tr><td rowspan=2>Main track<td>Submission<td>12 Feb 2027<tr><td>Notification<td>9 Apr 2027"
            "<tr><td rowspan=2>Tide Pool<td>Submission<td>23 Apr 2027<tr><td>Notification<td>21 May 2027</table>",
            "tide-pool",
        ),
        (
            f"<h3>Important dates</h3><h4>Research track</h4><ul>{MAIN}</ul><h4>Ripples (new)</h4><ul>{LATER}</ul>",
            "ripples",
        ),
        (
            f"<ul><li>Research track<ul>{MAIN}</ul><li>Industry track<ul><li>Full paper submission: 23 Apr 2027"
            "<li>Notification: 21 May 2027</ul></ul>",
            "industry",
        ),
        (
            "<table><tr><td>12 Feb 2027<td>Research Papers<td>Submission<tr><td>9 Apr 2027<td>Research Papers"
            "<td>Notification<tr><td>23 Apr 2027<td>Tide Pool<td>Submission"
            "<tr><td>21 May 2027<td>Tide Pool<td>Notification</table>",
            "tide-pool",
        ),
        (
            "<dl><dt>Main track<dd>Submission: 12 Feb 2027<dd>Notification: 9 Apr 2027"
            "<dt>Doctoral consortium<dd>Application deadline: 23 Apr 2027<dd>Notification: 21 May 2027</dl>",
            "doctoral",
        ),
        (f"<ul>{MAIN}<li>Poster submission: 23 Apr 2027<li>Notification: 21 May 2027</ul>", "posters"),
        (f"<ul>{MAIN}<li>WAVE submission: 23 Apr 2027<li>WAVE notification: 21 May 2027</ul>", "wave"),
        (
            f"<ul>{MAIN}<li>Applied research paper submission: 23 Apr 2027<li>Notification: 21 May 2027</ul>",
            "applied",
        ),
    ],
)
def test_a_second_track_keeps_its_own_steps(body, track):
    assert steps(call(body)) == MAIN_STEPS | {("submission", track, "04-23"), ("notification", track, "05-21")}


@pytest.mark.parametrize(
    "body",
    [
        f"<h3>Tutorials</h3>{NOTE}<p><b>Important dates</b><ul>{MAIN}</ul>",
        f"<ul><li>Tidal models<li>Industrial applications</ul>{NOTE}<ul>{MAIN}</ul>",
        f"<p>Poster notification: to be announced<p>{MAIN.replace('<li>', '<p>')}",
        f"<h3>Best Paper Award</h3>{NOTE * 9}<p><b>Important dates</b><ul>{MAIN}</ul>",
    ],
)
def test_what_only_happens_to_stand_above_the_dates_names_no_track(body):
    assert steps(call(body), "track") == {("submission", None, "02-12"), ("notification", None, "04-09")}


def test_a_step_that_is_given_once_is_meant_for_all_tracks():
    body = "<ul><li>Paper submission: 12 Feb 2027<li>Poster submission: 5 Mar 2027<li>Notification: 9 Apr 2027</ul>"
    assert steps(call(body)) == MAIN_STEPS | {("submission", "posters", "03-05")}


@pytest.mark.parametrize(
    "label", ["Paper/Talk/Early-Poster submission", "Papers, talks and posters due", "Manuscript & demo submission"]
)
def test_a_label_that_lists_papers_beside_other_forms_is_the_main_tracks(label):
    body = f"<ul><li>{label}: 12 Feb 2027<li>Notification: 9 Apr 2027</ul>"
    assert steps(call(body), "track") == {("submission", None, "02-12"), ("notification", None, "04-09")}


@pytest.mark.parametrize(
    "label",
    [
        "Opinion paper/talk/poster submission",
        "Extended abstracts and posters due",
        "Paper/abstract submission for posters",
    ],
)
def test_a_list_of_side_tracks_is_not_the_main_tracks(label):
    body = f"<ul><li>Paper submission: 12 Feb 2027<li>{label}: 5 Mar 2027<li>Notification: 9 Apr 2027</ul>"
    assert steps(call(body)) == MAIN_STEPS | {("submission", "posters", "03-05")}


def test_the_events_own_acronym_is_no_track():
    body = "<p>Paper submission: 12 Feb 2027<p>TIDE notification: 9 Apr 2027"
    assert steps(call(body), "track") == {("submission", None, "02-12"), ("notification", None, "04-09")}


@pytest.mark.parametrize(
    ("label", "route"),
    [
        ("Regular paper, ARR submission deadline", "rolling-review"),
        ("Commitment deadline for reviewed long papers", "commitment"),
        ("Fast-track submission of full papers", "fast-track"),
    ],
)
def test_a_later_route_does_not_replace_the_direct_one(label, route):
    body = f"<ul><li>12 Feb 2027: Regular paper submission<li>5 Mar 2027: {label}<li>9 Apr 2027: Notification</ul>"
    assert steps(call(body)) == MAIN_STEPS | {("submission", route, "03-05")}


@pytest.mark.parametrize(
    ("body", "first", "second"),
    [
        (
            f"<h3>First round</h3><table><tr><th>Step<th>Date{MAIN_ROWS}</table>"
            f"<h3>Second round</h3><table><tr><th>Step<th>Date{LATER_ROWS}</table>",
            "1",
            "2",
        ),
        (
            "<ul><li>First submission deadline: 12 Feb 2027<li>Notification: 9 Apr 2027"
            "<li>Second submission deadline: 23 Apr 2027<li>Notification: 21 May 2027</ul>",
            "1",
            "2",
        ),
        (
            "<ul><li>Abstracts (round 1): 5 Feb 2027<li>Papers due: 12 Feb 2027<li>Notification: 9 Apr 2027"
            "<li>Abstracts (round 2): 16 Apr 2027<li>Papers due: 23 Apr 2027<li>Notification: 21 May 2027</ul>",
            "1",
            "2",
        ),
        (f"<h3>Deadline 1</h3><ul>{MAIN}</ul><h3>Deadline 2</h3><ul>{LATER}</ul>", "1", "2"),
        (f"<p><b>Winter</b><ul>{MAIN}</ul><p><b>Spring</b><ul>{LATER}</ul>", "winter", "spring"),
        (f"<h3>February cycle</h3><ul>{MAIN}</ul><h3>April cycle</h3><ul>{LATER}</ul>", "february", "april"),
        (f"<h3>Cycle 1</h3><h4>Dates</h4><ul>{MAIN}</ul><h3>Cycle 2</h3><h4>Dates</h4><ul>{LATER}</ul>", "1", "2"),
    ],
)
def test_rounds(body, first, second):
    assert {step for step in steps(call(body), "round") if step[0] != "abstract"} == {
        ("submission", first, "02-12"),
        ("notification", first, "04-09"),
        ("submission", second, "04-23"),
        ("notification", second, "05-21"),
    }


@pytest.mark.parametrize(
    ("heading", "round_"),
    [("Call for Early Submissions", "early"), ("Call for Round 2 Papers", "2"), ("Call for Submissions", None)],
)
def test_a_round_with_a_call_of_its_own(heading, round_):
    page = f"<title>QUILL 2027</title><h1>{heading}</h1>{NOTE}<h2>Important dates</h2><ul>{MAIN}</ul>"
    assert steps(page, "round") == {("submission", round_, "02-12"), ("notification", round_, "04-09")}


def test_rounds_within_a_track_whose_headings_are_only_bold():
    body = (
        f"<p><b>Research track</b><ul>{MAIN}</ul><p><b>Industry track</b>"
        "<p><b>Round 1</b><ul><li>Submission: 5 Mar 2027</ul><p><b>Round 2</b><ul><li>Submission: 7 May 2027</ul>"
    )
    assert steps(call(body)) == MAIN_STEPS | {("submission", "industry", "03-05"), ("submission", "industry", "05-07")}


def test_every_decision_is_kept_and_the_main_one_is_the_shortcut():
    body = """<ul><li>Paper submission: 12 Feb 2027<li>Early rejection: 12 Mar 2027<li>Rebuttal: 22-25 Mar 2027
        <li>Author notification: 9 Apr 2027<li>Revisions due: 7 May 2027<li>Final notification: 21 May 2027</ul>"""
    decisions = {(round_, day) for kind, round_, day in steps(call(body), "round") if kind == "notification"}
    assert decisions == {("early-reject", "03-12"), (None, "04-09"), ("final", "05-21")}
    assert record(call(body))["notificationDate"] == "2027-04-09"


def test_each_cycle_has_its_own_early_rejection():
    body = """<h3>Cycle 1</h3><ul><li>Papers due: 2 Oct 2026<li>Early reject notification: 6 Nov 2026</ul>
        <h3>Cycle 2</h3><ul><li>Papers due: 12 Feb 2027<li>Early reject notification: 12 Mar 2027</ul>"""
    assert steps(call(body), "round") >= {
        ("notification", "1-early-reject", "11-06"),
        ("notification", "2-early-reject", "03-12"),
    }
    assert "notificationDate" not in record(call(body))


@pytest.mark.parametrize(
    ("heading", "label", "track"),
    [
        ("Call for Tutorials", "Submissions due", "tutorials"),
        ("Call for Workshops", "Submission deadline", "workshops"),
        ("Call for Special Sessions", "Proposal deadline", "special-sessions"),
    ],
)
def test_what_a_call_for_organisers_asks_for_is_a_proposal(heading, label, track):
    page = (
        "<title>TIDE 2027</title><h1>9th Conference on Tidal Data Engineering (TIDE 2027)</h1>"
        f"<p>7–10 September 2027, Bergen, Norway<h2>{heading}</h2>{NOTE}<h3>Important dates</h3>"
        f"<ul><li>{label}: 8 Jan 2027<li>Notification: 29 Jan 2027</ul>"
    )
    assert steps(page) == {("proposal", track, "01-08"), ("notification", track, "01-29")}


def test_the_section_of_a_table_for_workshops_asks_for_proposals():
    body = f"<table><tr><td colspan=2>Papers{MAIN_ROWS}<tr><td colspan=2>Workshops{LATER_ROWS}</table>"
    assert steps(call(body)) == MAIN_STEPS | {
        ("proposal", "workshops", "04-23"),
        ("notification", "workshops", "05-21"),
    }


def test_a_workshops_proposal_and_its_papers_have_a_notification_each():
    body = """<ul><li>Workshop proposals: 8 Jan 2027<li>Notification: 29 Jan 2027
        <li>Workshop papers due: 7 May 2027<li>Notification: 4 Jun 2027</ul>"""
    decisions = {(track, day) for kind, track, day in steps(call(body), "track") if kind == "notification"}
    assert decisions == {("Workshop", "01-29"), ("Workshop papers", "06-04")}


def test_a_bold_line_within_an_item_heads_the_dates_below_it():
    body = """<ul><li><b>Full papers</b><br>Submission: 12 Feb 2027<br>Notification: 9 Apr 2027<br><br>
        <b>Posters</b><br>Submission: 23 Apr 2027<br>Notification: 21 May 2027</ul>"""
    assert steps(call(body)) == MAIN_STEPS | {("submission", "posters", "04-23"), ("notification", "posters", "05-21")}


def test_neither_a_later_volume_nor_a_fee_is_the_main_submission():
    body = """<ul><li>Abstract submission: 12 Feb 2027<li>Notification: 9 Apr 2027
        <li>Deadline regular fees: 3 May 2027<li>Full paper submission (special volume of Nibs): 1 Jun 2027</ul>"""
    assert steps(call(body)) == MAIN_STEPS | {("registration", "main", "05-03"), ("submission", "journal", "06-01")}
