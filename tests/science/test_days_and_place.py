"""The event's own days, town and home page, among the other dates, towns and links of a page."""

import pytest
from support.extracting import call, extracted, record

TITLE = "<h1>9th Conference on Tidal Data Engineering (TIDE 2027)</h1>"
MENU = "<nav><a href='index.html'>Home</a> <a href='cfp.html'>Call for Papers</a> <a href='venue.html'>Venue</a></nav>"
DUE = "<p>We invite papers on tides.<p>Papers due: 12 February 2027"
SURE = 0.95


def days(event):
    return event.get("startDate"), event.get("endDate")


def detail_page(name, body):
    return f"<title>{name} | TIDE 2027: Conference on Tidal Data Engineering</title>{MENU}<h1>{name}</h1>{body}"


@pytest.mark.parametrize(
    "written",
    [
        "September 7〜10, 2027",
        "7\ufffd10 September 2027",
        "7 | 8 | 9 | 10 September 2027",
        "7 → 10 September 2027",
        "When: Sep 7, 2027, 9:00 AM → Sep 10, 2027, 4:00 PM",
        "2027-09-07 to 09-10",
        "Start date: 7 September 2027<br>End date: 10 September 2027",
        "<dl><dt>Starts<dd>7 September 2027<dt>Ends<dd>10 September 2027</dl>",
        "The conference begins on 7 September and concludes on 10 September 2027.",
    ],
)
def test_forms_of_a_range(written):
    event = record(call(DUE, banner=f"<p>{written}<p>Bergen, Norway"))
    assert days(event) == ("2027-09-07", "2027-09-10")


def test_an_arrow_after_a_label_still_revises_a_deadline():
    (deadline,) = record(call("<p>Papers due: 12 February 2027 → 15 February 2027"))["deadlines"]
    assert (deadline["date"], deadline["replaces"]) == ("2027-02-15", ["2027-02-12"])


def test_a_first_day_is_not_also_the_last():
    event = record(call(f"{DUE}<p>7 September 2027: Conference starts", banner=""))
    assert days(event) == ("2027-09-07", None)


def test_a_day_with_its_opening_hour_is_the_only_one():
    event = record(call(f"{DUE}<p>The conference starts at 9:00 on 7 September 2027 in Bergen, Norway.", banner=""))
    assert days(event) == ("2027-09-07", "2027-09-07")


def test_a_workshop_s_day_beats_its_host_s_days_in_the_banner():
    event = record(
        "<h1>3rd Workshop on Kelp Sensing (KELP 2027)</h1><p>Bergen, Norway | 7–10 September 2027"
        "<p>In conjunction with TIDE 2027<h2>Important dates</h2><p>Papers due: 4 June 2027"
        "<p>Workshop date: 10 September 2027"
    )
    assert days(event) == ("2027-09-10", "2027-09-10")


def test_the_whole_conference_beats_its_parts():
    body = (
        f"{DUE}<p>The ninth edition and its workshops will take place on 6–10 September 2027 in Bergen, Norway."
        "<h2>Important dates</h2><p>Workshops: 6 September 2027<p>Main conference: 7–10 September 2027"
    )
    assert days(record(call(body, banner=""))) == ("2027-09-06", "2027-09-10")


def test_a_programme_gives_all_its_days_without_being_sure():
    body = "".join(f"<h2>{day} September</h2><p>09:00 Talks" for day in ("Tuesday, 7", "Wednesday, 8", "Thursday, 9"))
    event = record(detail_page("Programme", body))
    assert days(event) == ("2027-09-07", "2027-09-09")
    assert max(event["evidence"][key]["confidence"] for key in ("startDate", "endDate")) < SURE


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("Panels", "<p>Coming soon.<p>March 3, 2027<p>Copyright 2027 the organisers"),
        ("Keynotes", "<h2>Waves and what they carry</h2><p>Room B, 8 September 2027, 10:00"),
        ("Registration", "<p>The conference registration deadline is 15 July 2027."),
        ("Reviewer guidelines", "<ul><li>Reviewers talk to the area chairs: 3–9 April 2027</ul>"),
        ("Important dates", "<h3>Workshop proposal submission</h3><h3>1 March 2027</h3><h3>Papers</h3><h3>2 May</h3>"),
    ],
)
def test_a_detail_page_gives_no_days_rather_than_wrong_ones(name, body):
    result = extracted(detail_page(name, body))
    assert result["kind"] in ("auxiliary", "content")
    assert [days(event) for event in result["records"]] == [(None, None)]


def test_a_detail_page_keeps_what_its_banner_says():
    page = f"<title>Committee | TIDE 2027</title>{MENU}{TITLE}<p>7–10 September 2027, Bergen, Norway<h2>Committee</h2>"
    event = record(f"{page}<p>Ana Reis (University of Porto, Portugal)")
    assert (*days(event), event["city"]) == ("2027-09-07", "2027-09-10", "Bergen")


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("Accepted papers", "<p>Ebb at scale. Ana Reis (University of Porto, Portugal); Li Wen (Tide Lab, Porto)"),
        ("Speakers", "<h3>Ana Reis</h3><p>University of Sydney"),
        ("Awards", "<p>30 June 2027: report to the Steering Committee (SC)"),
    ],
)
def test_a_detail_page_gives_no_town_rather_than_a_wrong_one(name, body):
    assert "city" not in record(detail_page(name, body))


@pytest.mark.parametrize(
    ("banner", "city", "country"),
    [
        ("<p>Co-located with Oakland 2027<p>7 September 2027", None, None),
        ("<p>It will be held on 7–10 September 2027 at Lima 250, Buenos Aires.", "Buenos Aires", "AR"),
        ("<p>Tuesday 7 September 2027<p>Maison de la Mer, Concarneau", "Concarneau", "FR"),
        ("<p>7 September 2027<p>Aquapolis Grenoble", "Grenoble", "FR"),
        ("<p>7–10 September 2027, Washington D.C., USA", "Washington D.C.", "US"),
        ("<p>7–10 September 2027<footer>© Tide Laboratory, Osaka University</footer>", None, None),
    ],
)
def test_the_town_of_a_banner(banner, city, country):
    event = record(call(DUE, banner=banner))
    assert (event.get("city"), event.get("country")) == (city, country)


@pytest.mark.parametrize(
    "address",
    [
        "https://twitter.com/tide2027",
        "https://www.linkedin.com/company/tide-2027",
        "https://social.example/@tide2027",
        "https://github.com/tide2027",
        "https://easychair.org/cfp/TIDE2027",
        "https://hotcrp.sea.example/tide2027",
        "https://link.springer.com/conference/tide2027",
    ],
)
def test_what_is_never_a_home_page(address):
    markup = f'<script type="application/ld+json">{{"@type": "Event", "url": "{address}"}}</script>'
    banner = f"<p>Conference website: <a href='{address}'>{address}</a>{markup}"
    assert "homePage" not in record(call(DUE, banner=banner))


@pytest.mark.parametrize(
    ("link", "home_page"),
    [
        ("<a href='https://tide2027.github.io/'>https://tide2027.github.io/</a>", "https://tide2027.github.io/"),
        ("<nav><a href='https://tide.example/2027/#top'>Home</a></nav>", "https://tide.example/2027/"),
        ("<nav><a href='https://tide.example/#/2027'>Home</a></nav>", "https://tide.example/#/2027"),
        ("<a href='https://tide.example/2027/speakers.html'>Speakers</a> " * 3, None),
    ],
)
def test_the_home_page_among_a_site_s_links(link, home_page):
    assert record(call(DUE, banner=link)).get("homePage") == home_page
