"""The less usual ways in which calls write, pair, move and withdraw their dates."""

import pytest
from support.extracting import call, extracted, record

INVITE = "<p>We invite papers on tides.</p>"
ABSTRACT, DUE = "2027-02-05", "2027-02-12"
LIST = "<ul><li>Abstracts due: 29 January 2027<li>Paper submission: {}<li>Notification: 9 April 2027</ul>"


def due(body):
    return record(call(INVITE + body)).get("submissionDeadline")


def warnings(body):
    return [problem["message"] for problem in extracted(call(INVITE + body))["problems"]]


def in_language(language, body):
    return f'<html lang="{language}">{call(body)}'


@pytest.mark.parametrize(
    "written",
    [
        "𝟭𝟮 𝗙𝗲𝗯𝗿𝘂𝗮𝗿𝘆 𝟮𝟬𝟮𝟳",
        "Feb 12<sup>3</sup>, 2027",
        "Feb 12<sup>[1]</sup>, 2027",
        "Feb 12<sup>b</sup>, 2027",
        "Feb 12<a href='#n1'><sup>1</sup></a>, 2027",
        "Feb 12<span style='vertical-align: super'>2</span>, 2027",
        "12<sup>th</sup><sup>1,2</sup> February 2027",
        "12 February<sup>1</sup> 2027",
        "12 February 2027<sup>1</sup>",
        "2027-02-12<sup>4</sup>",
        "12² February 2027",
        "12† February 2027",
        "12[1] February 2027",
        "12 <s>January</s> February 2027",
        "<del>March</del> February 12, 2027",
        "12 <s>January 2027</s> February 2027",
        "February <s>5, 2027</s> 12, 2027",
        "12 February <s>March</s> 2027",
        "<s>29</s> 12 <s>January</s> February 2027",
        "<s>30 January</s> February 12, 2027",
        "2027-02-<s>01</s>12",
        "12.<s>01</s>02.2027",
        "February twelfth, 2027",
        "February the twelfth",
        "the twelfth day of February, 2027",
        "Friday, twelfth February 2027",
        "2027. 2. 12.",
        "2027. 02. 12 (금)",
        "2027年2月12日（金）",
        "2027년 2월 12일",
        "2027 02 12",
        "20270212",
        "12.II.2027",
        "12 II 2027",
        "12. 2. 2027",
        "12.2. 2027",
        "12FEB2027",
        "26 February 2027 → 12 February 2027",
        "brought forward from 26 February to 12 February 2027",
        "12 February 2027, not 26 February 2027",
        "not 26 February but 12 February 2027",
        "the 12th day of February 2027",
        "two weeks after abstracts, which are due on 29 January 2027",
        "26 February 2027, corrected to 12 February 2027",
        "10 February 2027 → 12 February 2027",
        "two weeks after the abstract deadline",
        "14 days after 29 January 2027",
        "a fortnight later",
        "eight weeks before the notification on 9 April 2027",
        "12 February 2027 (two weeks after the abstracts)",
        "12 February 2027 (extended by one week)",
        "12 February 2027 (TBC)",
        "TBC 12 February 2027",
    ],
)
def test_forms_of_a_deadline(written):
    assert due(LIST.format(written)) == DUE


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("pt", "Prazo de submissão de artigos: doze de fevereiro de 2027"),
        ("es", "Fecha límite de envío de trabajos: doce de febrero de 2027"),
        ("fr", "Date limite de soumission : le douze février 2027"),
        ("de", "Einreichung der Beiträge bis zum zwölften Februar 2027"),
        ("pt", "Submissão de artigos: 5 de fevereiro de 2027<p>O prazo de submissão foi prorrogado por uma semana."),
        ("de", "Einreichung: 5. Februar 2027<p>Die Frist wurde um eine Woche verlängert."),
        ("fr", "Soumission : 26 février 2027<p>La date limite de soumission est avancée au 12 février 2027."),
        ("es", "Envío de resúmenes / artículos: 5 de febrero / 12 de febrero de 2027"),
        ("de", "Du kannst Beiträge bis 12.02.2027 23:59 (Europe/Berlin) einreichen."),
    ],
)
def test_forms_in_other_languages(language, line):
    assert record(in_language(language, f"<p>{line}")).get("submissionDeadline") == DUE


@pytest.mark.parametrize(
    "written",
    [
        "Dates: 7 September 2027 → 10 September 2027",
        "Tue 7 Sep ➜ Fri 10 Sep 2027",
        "7???10 September 2027",
        "September 7 \ufffd\ufffd 10, 2027",
        "7-8-9-10 September 2027",
        "7/8/9/10 September 2027",
        "7.8.9.10 September 2027",
        "7 8 9 10 September 2027",
        "September 7 · 8 · 9 · 10, 2027",
        "7 Sep | 8 Sep | 9 Sep | 10 Sep 2027",
        "Conference start: 7 September 2027<br>Conference end: 10 September 2027",
        "2027-09-07/10",
        "2027-09-07/2027-09-10",
        "2027-09-07 – 10",
        "2027/09/07–09/10",
        "2027.09.07-09.10",
        "2027. 9. 7.(Tue) ~ 10.(Fri)",
        "2027年9月7日（火）～9月10日（金）",
        "7–<s>11</s> 10 September 2027",
        "September <s>6</s> 7 - <s>9</s> 10, 2027",
        "7 September – <s>12 September</s> 10 September 2027",
        "7–10 <s>August</s> September 2027",
        "the seventh to the tenth of September 2027",
        "TIDE opens on Tuesday 7 September 2027 and closes on Friday 10 September.",
        "The conference begins on 7 September 2027 and runs until the 10th.",
        "We kick off on September 7 and end on September 10, 2027.",
        "From: 7 September 2027<br>To: 10 September 2027",
        "Start: 7 September 2027 | End: 10 September 2027",
        "<dl><dt>From<dd>7 September 2027<dt>Until<dd>10 September 2027</dl>",
        "<table><tr><td>Opens<td>7 September 2027<tr><td>Closes<td>10 September 2027</table>",
        "<table><tr><th>Start<th>End<tr><td>7 September 2027<td>10 September 2027</table>",
    ],
)
def test_forms_of_the_days(written):
    event = record(call(INVITE + LIST.format("12 February 2027"), f"<div>{written}</div><p>Bergen, Norway</p>"))
    assert (event.get("startDate"), event.get("endDate")) == ("2027-09-07", "2027-09-10")


@pytest.mark.parametrize(
    "body",
    [
        "<p>The deadlines for abstracts and papers are 5 and 12 February 2027, respectively.",
        "<p>Abstracts and manuscripts must be submitted by February 5 and February 12, 2027.",
        "<p>Papers and abstracts are due on 12 February and 5 February 2027 respectively.",
        "<p>Abstracts, papers and final versions are due 5 February, 12 February and 14 May 2027, respectively.",
        "<p>Paper (abstract) deadline: 12 February 2027 (5 February 2027)",
        "<p>Abstract deadline (full paper): Feb 5 (Feb 12), 2027",
        "<p>Submission of abstracts/papers: 5/12 February 2027",
        "<p>5 Feb / 12 Feb 2027: abstracts / papers due",
        "<dl><dt>Abstract / full paper due<dd>5 Feb 2027 / 12 Feb 2027</dl>",
        "<table><tr><td>Abstract &amp; paper deadlines<td>5 Feb 2027 | 12 Feb 2027</table>",
        "<p>Abstracts are due on 5 February 2027, and full papers are due one week later.",
        "<p>Full papers are due seven days after the abstract deadline (5 February 2027).",
    ],
)
def test_each_label_gets_its_own_date(body):
    event = record(call(INVITE + body))
    assert (event.get("abstractDeadline"), event.get("submissionDeadline")) == (ABSTRACT, DUE)


@pytest.mark.parametrize(
    "written",
    [
        "TBD (the submission site is available from 4 January 2027)",
        "to be announced on 4 January 2027",
        "not yet fixed; last year it was 13 February 2026",
        "TBA (was 12 February 2027)",
        "<del>12 February 2027</del> postponed, new date to be announced",
        "<s>12 February 2027</s> postponed",
        "TBD <s>12 February 2027</s>",
        "<s>12 February 2027</s><br>to follow",
        "12 February 2027 → TBA",
    ],
)
def test_a_deadline_that_is_not_known_is_not_stated(written):
    assert due(LIST.format(written)) is None


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<table><tr><td>Papers due<td><s>12 Feb 2027</s><td>TBA</table>", None),
        ("<dl><dt>Paper deadline<dd>TBA (opens 4 January 2027)</dl>", None),
        ("<p>Papers due: <s>12 Feb 2027</s><p>Notification: TBA", DUE),
        ("<table><tr><th><th>Submission<th>Notification<tr><td>Papers<td><s>12 Feb 2027</s><td>TBA</table>", DUE),
        ("<p>Notification: TBA; papers due: 12 Feb 2027", DUE),
        ("<p>Submit papers online (link TBA) by 12 Feb 2027", DUE),
    ],
)
def test_a_placeholder_belongs_to_one_entry(body, expected):
    assert due(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        LIST.format("26 February 2027") + "<p>Correction: papers are due on 12 February 2027.",
        "<p>The paper deadline was moved up to 12 February.</p>" + LIST.format("26 February 2027"),
        LIST.format("26 February 2027") + "<p>Erratum: the submission deadline is 12 February, not 26 February.",
        LIST.format("<s>5</s> 12 February 2027") + "<p>The paper deadline has been changed to 5 February 2027.",
        LIST.format("26 February 2027") + "<p>The paper deadline is now 12 February 2027.",
        LIST.format("26 February 2027") + "<p>Papers are due on 12 February 2027 instead of 26 February.",
        "<p>The paper deadline has moved to 5 February 2027.</p>" + LIST.format("12 February 2027"),
        LIST.format("5 February 2027") + "<p>We are granting a one-week extension for papers.",
        LIST.format("2 February 2027") + "<p>We have extended the submission deadline by ten days.",
        LIST.format("9 February 2027") + "<p>Authors get a 72 hours extension of the paper deadline.",
        LIST.format("5 February 2027") + "<p>All deadlines have been pushed back by a week.",
        "<p>The paper deadline listed below is extended by 7 days.</p>" + LIST.format("5 February 2027"),
        "<p>The submission deadline of 29 January 2027 has been extended by two weeks.",
        LIST.format("<s>5</s> 12 February 2027") + "<p>The paper deadline has been extended by one week.",
        LIST.format("12 February 2027") + "<p>The paper deadline may be extended by one week.",
        LIST.format("12 February 2027") + "<p>The abstract deadline has been extended by three days.",
        "<p>The paper deadline has been extended by one week to 12 February 2027.",
    ],
)
def test_notices(body):
    assert due(body) == DUE


def test_a_moved_deadline_is_reported_and_replaces_the_written_one():
    body = LIST.format("2 February 2027") + "<p>The paper deadline is extended by ten days."
    assert warnings(body) == ['"2 February 2027" is moved by the notice "extended by ten days": 2027-02-12']
    submission = next(entry for entry in record(call(body))["deadlines"] if entry["kind"] == "submission")
    assert submission["replaces"] == ["2027-02-02"]


def test_a_month_that_is_replaced_across_new_year_was_in_the_year_before():
    deadlines = record(call(LIST.format("12 <s>December 2026</s> February 2027")))["deadlines"]
    assert [entry["replaces"] for entry in deadlines if entry["date"] == DUE] == [["2026-12-12"]]


@pytest.mark.parametrize("stamp", ["1 February 2027:", "[2027-02-01]", "Feb 1, 2027 –"])
def test_a_dated_news_item_about_an_extension_leaves_the_date_and_is_reported(stamp):
    body = LIST.format("12 February 2027") + f"<h2>News</h2><p>{stamp} The paper deadline is extended by one week."
    assert due(body) == DUE
    assert "may or may not include" in warnings(body)[0]


def test_a_headline_about_an_extension_leaves_the_date_and_is_reported():
    body = "<p>Paper deadline extended by one week!</p>" + LIST.format("12 February 2027")
    assert due(body) == DUE
    assert "may or may not include" in warnings(body)[0]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Manuscripts: 12 February 2027",
        "<p>Deadline: 12 February 2027",
        "<p>Due – 12 February 2027",
        "<dl><dt>Contributions<dd>12 February 2027</dl>",
        "<table><tr><td>12 February 2027<td>Papers</table>",
        "<p>Proposals are accepted until 12 February 2027.",
        "<p>We are accepting talk proposals until 12 February 2027.",
        "<p>You can submit proposals until 2027-02-12 23:59 (UTC), 1 month from now.",
        "<p>Proposals can be entered until 12 February 2027.",
        "<p>CFP closes at February 12, 2027 23:59 UTC",
        "<p>The call for speakers is open until 12 February 2027.",
        "<p>This Call for Papers closed on 2027-02-12 23:59 (UTC).",
    ],
)
def test_the_only_deadline_of_a_page(body):
    assert due(body) == DUE


@pytest.mark.parametrize(
    "body",
    [
        "<p>Papers that appeared online two months before the submission deadline count as prior work.",
        "<p>Papers may be submitted. In February first results were shown.",
        "<h2>Registration</h2><p>Deadline: 12 February 2027",
    ],
)
def test_what_is_no_submission_deadline(body):
    assert due(body) is None
