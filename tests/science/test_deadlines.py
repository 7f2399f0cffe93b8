"""The layouts in which calls give their dates."""

import pytest
from pyoxigraph import NamedNode
from support.extracting import call, extracted, record

from ontoextract.domain.domain import load_domain
from ontoextract.domain.extractors.declarations import Labelled

DUE, TOLD, FINAL = "2027-02-12", "2027-04-09", "2027-05-14"


def deadlines(body, *keys):
    return [tuple(deadline.get(key) for key in keys) for deadline in record(call(body))["deadlines"]]


@pytest.mark.parametrize(
    "body",
    [
        "<dl><dt>Manuscripts<dd>12 Feb 2027<dt>Decisions<dd>9 Apr 2027<dt>Final copy<dd>14 May 2027</dl>",
        "<p>12 Feb 2027<p>Submission closes<p>9 Apr 2027<p>Authors notified<p>14 May 2027<p>Final versions",
        "<table><tr><td>Feb 12<td>Papers due<tr><td>Apr 9<td>Acceptance<tr><td>May 14<td>Camera-ready</table>",
        "<p>Feb 12: papers due. Apr 9: notification. May 14: final versions.",
        "<p>Papers due Feb 12; notification Apr 9; final versions May 14",
        "<p>Papers must reach us by 12 February."
        " We will inform the authors by 9 April, and need the final copy by 14 May.",
        "<div><p>Paper deadline<p>Notification<p>Camera-ready</div><div><p>12 Feb 2027<p>9 Apr 2027"
        "<p>14 May 2027</div>",
        "<div><p>Feb 12<h4>Submission</h4><p>Upload a PDF</div><div><p>Apr 9<h4>Notification</h4><p>With reviews</div>"
        "<div><p>May 14<h4>Camera-ready</h4><p>Ten pages</div>",
        "<div><h4>Submission</h4><p>Upload a PDF<p>Feb 12</div><div><h4>Notification</h4><p>With reviews<p>Apr 9</div>"
        "<div><h4>Camera-ready</h4><p>Ten pages<p>May 14</div>",
        "<table><tr><th>Track<th>Submission<th>Notification<th>Camera-ready"
        "<tr><td>Demos<td>2 Mar 2027<td>20 Apr 2027<td>21 May 2027"
        "<tr><td>Full papers<td>12 Feb 2027<td>9 Apr 2027<td>14 May 2027</table>",
        "<p>Papers due: 12/02/2027<p>Notification: 09/04/2027<p>Final version: 14/05/2027",
        "<p>Tutorial proposals: 8 Jan<p>Demo deadline: 2 Mar<p>Paper deadline: 12 Feb<p>Hotel deadline: 1 Jun"
        "<p>Notification: 9 Apr<p>Final version: 14 May<p>Registration deadline: 2 Jul",
        "<p><s>Papers due: 12 Feb 2027</s><p><s>Notification: 9 Apr 2027</s><p>Final version: 14 May 2027",
        "<!-- <p>Papers due: 1 Jan 2027 --><p style='display:none'>Papers due: 2 Jan 2027</p>"
        "<p>Papers due: 12 Feb 2027<p>Notification: 9 Apr 2027<p>Final version: 14 May 2027",
        "<p>Final version: 14 May 2027<p>Notification: 9 Apr 2027</body></html><p>Papers due: 12 Feb 2027",
    ],
)
def test_layouts(body):
    event = record(call(body))
    assert [event.get(key) for key in ("submissionDeadline", "notificationDate", "cameraReadyDate")] == [
        DUE,
        TOLD,
        FINAL,
    ]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Paper deadline: <strike>29 January 2027</strike> 12 February 2027",
        "<style>.old { text-decoration: line-through }</style><p>Papers due: <i class=old>29 Jan</i> 12 Feb 2027",
        "<p>Paper deadline: 29 January 2027<p>Extended paper deadline: 12 February 2027",
        "<p><del>Paper deadline: 29 January 2027</del><p>Paper deadline: 12 February 2027",
        "<table><tr><td>Papers due<td><s>29 Jan 2027</s><tr><td><td>12 Feb 2027</table>",
        "<table><tr><td>Papers due<td>29 Jan 2027<tr><td>Extended<td>12 Feb 2027</table>",
        "<table><tr><th><th>Original<th>Extended<tr><td>Papers due<td>29 Jan 2027<td>12 Feb 2027</table>",
        "<h3>News</h3><p>Deadline postponed to 12 February!<h3>Important dates</h3><p>Paper submission: 29 January",
        "<p>The submission deadline has been extended from 29 January to 12 February.",
        "<p>Good news: the paper deadline is extended to 12 February!<h3>Dates</h3><p>Papers due: 29 January 2027",
    ],
)
def test_an_extension_keeps_the_date_that_it_replaced(body):
    assert deadlines(body, "kind", "date", "replaces") == [("submission", DUE, ["2027-01-29"])]


def test_a_former_date_in_brackets_is_not_the_deadline():
    assert deadlines("<p>12 February 2027: papers due (originally 29 January)", "date") == [(DUE,)]


def test_a_struck_year():
    assert deadlines("<p>Papers due: 12 February <s>2026</s> 2027", "date") == [(DUE,)]


def test_a_struck_day():
    assert deadlines("<p>Papers due: <del>5</del> 12 February 2027", "date", "replaces") == [(DUE, ["2027-02-05"])]


def test_every_kind_with_its_label():
    body = """<ul><li>Workshop proposals: 8 January 2027<li>Title and abstract: 5 February 2027
        <li>Full text: 12 February 2027
        <li>Rebuttal: 15–18 March 2027<li>Decision: 9 April 2027<li>Final copy: 14 May 2027
        <li>Early bird: 2 July 2027</ul>"""
    assert deadlines(body, "kind", "label", "opens", "date") == [
        ("proposal", "Workshop proposals", None, "2027-01-08"),
        ("abstract", "Title and abstract", None, "2027-02-05"),
        ("submission", "Full text", None, DUE),
        ("rebuttal", "Rebuttal", "2027-03-15", "2027-03-18"),
        ("notification", "Decision", None, TOLD),
        ("camera-ready", "Final copy", None, FINAL),
        ("registration", "Early bird", None, "2027-07-02"),
    ]


def test_tracks_under_headings():
    body = """<h3>Research track</h3><ul><li>Submission: 12 Feb 2027<li>Notification: 9 Apr 2027</ul>
        <h3>Deep Sea Track</h3><ul><li>Submission: 5 Mar 2027<li>Notification: 23 Apr 2027</ul>"""
    assert deadlines(body, "track", "trackKey", "date") == [
        ("Research track", "main", DUE),
        ("Research track", "main", TOLD),
        ("Deep Sea Track", "deep-sea-track", "2027-03-05"),
        ("Deep Sea Track", "deep-sea-track", "2027-04-23"),
    ]


def test_an_extension_that_the_list_has_overtaken():
    assert deadlines("<p>Deadline extended to 29 January!<p>Paper submission: 12 February", "date") == [(DUE,)]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Research papers due: 12 Feb 2027<p>Blue Sky papers submission deadline: 5 Mar 2027",
        "<table><tr><th><th>Research<th>Blue Sky<tr><td>Submission<td>12 Feb 2027<td>5 Mar 2027</table>",
        "<table><tr><th>Track<th>Submission<th>Notification<tr><td>Research<td>12 Feb 2027<td>9 Apr 2027"
        "<tr><td>Blue Sky<td>5 Mar 2027<td>23 Apr 2027</table>",
    ],
)
def test_a_track_that_no_word_list_knows(body):
    found = deadlines(body, "kind", "trackKey", "date")
    submissions = [(key.removesuffix("-papers"), date) for kind, key, date in found if kind == "submission"]
    assert submissions == [("main", DUE), ("blue-sky", "2027-03-05")]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Abstracts due: 5 February 2027<p>Paper submission: TBA",
        "<p>Notification: 9 April 2027<p>Camera-ready: 14 May 2027<p>Poster submission deadline: 4 June 2027",
    ],
)
def test_nothing_stands_in_for_papers_whose_date_is_not_given(body):
    assert "submissionDeadline" not in record(call(body))


def test_a_weekday_that_does_not_fit_is_reported():
    result = extracted(call("<p>Papers due: Monday, 12 February 2027"))
    assert result["records"][0]["submissionDeadline"] == DUE
    assert "names a weekday on which 2027-02-12 does not fall" in result["problems"][0]["message"]


def test_rounds_as_columns():
    body = """<table><tr><th><th>Cycle 1<th>Cycle 2<tr><td>Submission<td>2 Oct 2026<td>12 Feb 2027
        <tr><td>Notification<td>4 Dec 2026<td>9 Apr 2027</table>"""
    assert deadlines(body, "kind", "round", "date") == [
        ("submission", "1", "2026-10-02"),
        ("submission", "2", DUE),
        ("notification", "1", "2026-12-04"),
        ("notification", "2", TOLD),
    ]
    assert record(call(body))["submissionDeadline"] == DUE


@pytest.mark.parametrize("body", ["<p>Abstracts due: 12 February 2027", "<p>Poster submission: 12 February 2027"])
def test_the_only_thing_called_for_is_the_submission(body):
    event = record(call(body))
    assert (event["submissionDeadline"], event.get("abstractDeadline")) == (DUE, None)


@pytest.mark.parametrize(
    ("body", "instant", "inferred"),
    [
        ("<p>Papers due: 12 February 2027", None, None),
        ("<p>Papers due: 12 February 2027, 17:00", None, None),
        ("<p>Papers due: 12 February 2027 AoE", "2027-02-12T23:59:59-12:00", True),
        ("<p>Papers due: 12 February 2027, 9am GMT−5", "2027-02-12T09:00:00-05:00", None),
        ("<p>Papers due: 12 February 2027, noon EST (18:00 CET)", "2027-02-12T12:00:00-05:00", None),
        ("<p>Papers due: 7 May 2027, 6pm Eastern Time", "2027-05-07T18:00:00-04:00", None),
        ("<p>All deadlines are at 23:59 AoE.<p>Papers due: 12 February 2027", "2027-02-12T23:59:00-12:00", None),
        ("<p>Papers due: 12 Feb<p>Be brief.<p>All deadlines are at<br>5pm PST.", "2027-02-12T17:00:00-08:00", None),
        ("<p>Papers due: 12 February 2027<h2>Programme</h2><p>All times are CET.", None, None),
        ("<p>Deadlines are not AoE, but 17:00 UTC.<p>Papers due: 12 Feb", "2027-02-12T17:00:00+00:00", None),
        ("<p>All times are AoE.<p>Papers due: 12 February 2027, 12:00 JST", "2027-02-12T12:00:00+09:00", None),
        (
            "<div><p>12 Feb<h4>Papers due</h4><p>By 5pm UTC</div><div><p>9 Apr<h4>Notification</h4><p>By mail</div>",
            "2027-02-12T17:00:00+00:00",
            None,
        ),
    ],
)
def test_time_and_zone_only_where_stated(body, instant, inferred):
    assert deadlines(body, "instant", "timeInferred")[0] == (instant, inferred)


def test_a_vague_date_is_marked_and_is_no_shortcut():
    event = record(call("<p>Papers due: 12 February 2027<p>Notification: mid-April 2027"))
    assert (event["deadlines"][1]["date"], event["deadlines"][1]["approximate"]) == ("2027-04-15", True)
    assert "notificationDate" not in event


def test_a_missing_year_falls_before_the_event():
    assert deadlines("<p>Papers due: 4 December<p>Notification: 5 February", "date") == [
        ("2026-12-04",),
        ("2027-02-05",),
    ]


@pytest.mark.parametrize(
    ("page", "problem"),
    [
        (call("<p>Papers due: 31 April 2027"), "2027-04-31"),
        (call("<p>Papers due: 02/03/2027"), "02/03/2027"),
        ("<title>Call for papers</title><h1>Workshop on Tides</h1><p>Papers due: 12 February", "has no year"),
    ],
)
def test_what_is_impossible_or_unclear_is_reported_and_left_out(page, problem):
    result = extracted(page)
    assert "submissionDeadline" not in result["records"][0]
    assert any(problem in reported["message"] for reported in result["problems"])


def test_dated_news_gives_no_deadline():
    body = "<h3>News</h3><p>3 May 2027: The list of accepted papers is online.<p>4 Jan 2027: Submission is now open."
    assert "deadlines" not in record(call(body))


def test_quoted_and_hard_wrapped_mail():
    mail = """Subject: Fwd: CFP: TIDE 2027
From: someone@lists.example
Date: Mon, 4 Jan 2027 10:00:00 +0000

> The 9th Conference on Tidal Data Engineering (TIDE 2027) will be held
> in Bergen, Norway, on 7-10 September. Papers should be submitted by 12
> February, and the programme committee will notify all of the authors
> by 9 April.
"""
    event = record(mail)
    assert (event["startDate"], event["submissionDeadline"], event["notificationDate"]) == ("2027-09-07", DUE, TOLD)


@pytest.mark.parametrize(
    "body",
    [
        "<h3>News</h3><p>[2027-03-30] Extended deadlines<br>[2026-11-02] The site is up.",
        "<h3>What's new</h3><p>30 March 2027<p>New submission deadline!",
        "<p>3 May 2027 - Notifications sent<p>30 March 2027 - Deadline extension<p>4 January 2027 - Site launched",
        "<h3>Travel grants</h3><ul><li>Submission deadline: 4 June 2027<li>Notification: 18 June 2027</ul>",
        "<p>Student grant notification: 18 June 2027",
        "<h2>Camera-ready instructions</h2><p>Authors should register their paper by 31 August.",
        "<h2>Programme</h2><p>Tuesday, 7 September<p>Show abstracts<p>Registration desk: 8:00",
    ],
)
def test_dates_of_other_matters_are_no_deadlines(body):
    assert "deadlines" not in record(call(body))


def test_registering_an_accepted_paper_is_no_abstract_deadline():
    body = "<p>Paper submission: 12 Feb<h2>Camera-ready instructions</h2><p>Authors must register a paper by 4 June."
    assert deadlines(body, "kind", "date") == [("submission", DUE)]


def subpage(heading):
    return (
        f"<title>TIDE 2027</title><nav><a href=index.html>Home</a> <a href=venue.html>Venue</a></nav><h1>{heading}</h1>"
        "<p>TIDE 2027 will be held in Bergen, Norway, on 7–10 September 2027. Please read this page with care."
        "<h2>Important dates</h2><p>Submission deadline: 14 May 2027"
    )


@pytest.mark.parametrize("heading", ["Student Travel Grants", "Mentorship Programme", "Reviewer Guidelines"])
def test_a_page_about_another_programme_gives_no_deadline(heading):
    assert "deadlines" in record(subpage("Information for Authors"))
    assert not any("deadlines" in event for event in extracted(subpage(heading))["records"])


def test_the_deadline_of_camera_ready_instructions():
    event = record(subpage("Camera-Ready Instructions"))
    assert (event.get("submissionDeadline"), event["cameraReadyDate"]) == (None, FINAL)


@pytest.mark.parametrize(
    "body",
    [
        "<p>Papers due: <s>29 January 2027 (optional)</s> <b>12 February 2027 (AoE) (no further extension)</b>",
        "<p><s>Papers due: <b>12 February 2027</b> 29 January 2027</s>",
    ],
)
def test_an_extension_with_a_remark_or_that_has_passed(body):
    assert deadlines(body, "date", "replaces") == [(DUE, ["2027-01-29"])]


def test_a_passed_date_with_its_label_in_brackets_is_not_replaced():
    body = "<p>Deadlines: <s>5 February 2027 (abstracts)</s> 12 February 2027 (papers)"
    assert deadlines(body, "kind", "date") == [("abstract", "2027-02-05"), ("submission", DUE)]


@pytest.mark.parametrize(
    "body",
    [
        "<ul><li><div>12 February 2027 (Friday):</div> Papers due (23:59 AoE)"
        "<li><div>9 April 2027 (Friday):</div> Notification</ul>",
        "<h4>Papers due</h4><p>12 February 2027 AoE (firm deadline)"
        "<h4>Notification</h4><p>9 April 2027 (extended deadline)",
    ],
)
def test_a_date_on_its_own_line_with_a_colon_or_a_remark(body):
    assert deadlines(body, "kind", "date") == [("submission", DUE), ("notification", TOLD)]
    assert record(call(body))["timeZone"] == "-12:00"


def test_the_shipped_cues_are_the_contexts_of_the_deadline_extractors():
    cfp = "https://w3id.org/ontoextract/science/extractors#"
    rules = load_domain("science").extraction
    fields = {field.iri: field for wrapper in rules.wrappers for field in wrapper.fields}
    relations = (extractor.relation for extractor in fields[NamedNode(cfp + "deadlines")].extractors)
    contexts = {relation.context for relation in relations if isinstance(relation, Labelled)}
    assert set(rules.data_extractors[NamedNode(cfp + "shippedCue")].means) == contexts
