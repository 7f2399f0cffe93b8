"""Pages that speak of an event without announcing it."""

import pytest
from support.extracting import extracted

NAME = "9th Conference on Tidal Data Engineering (TIDE 2027)"
EVENT_SITE = (
    "<title>TIDE 2027</title><nav><a href=index.html class=active>Home</a> <a href=cfp>Call for Papers</a> "
    "<a href=pc>Committee</a> <a href=v>Venue</a> <a href=r>Registration</a> <a href=faq>FAQ</a></nav>"
    f"<h1>{NAME}</h1><p>7-10 September 2027, Bergen, Norway</p>"
)
OWN_SITE = (
    "<nav><a href=/>Ingrid Solvang</a> <a href=p>Publications</a> <a href=k>Talks</a> <a href=t>Teaching</a></nav>"
)
PAGES = {
    "a part of a site whose menu always marks the front page": (
        "auxiliary",
        f"{EVENT_SITE}<h2>TIDE 2027 registration</h2><p>Please sign up with the form below. Researchers pay 400 "
        "euros, and students half of that. The fee covers the proceedings, the keynotes and lunch on all four days. "
        "Each paper needs one author who pays in full. We take cards and bank transfers, and give receipts.",
    ),
    "an event's questions and answers": (
        "message",
        f"{EVENT_SITE}<h2>FAQ</h2><h3>When are papers due?</h3><p>The submission deadline is 12 February 2027."
        "<h3>Where will the conference be held?</h3><p>TIDE 2027 will be held at the Harbour Hotel in Bergen."
        "<h3>When will we hear from you?</h3><p>Authors will be notified by 9 April 2027.",
    ),
    "a report": (
        "message",
        f"<title>Tide Lab at TIDE 2027</title><h1>Tide Lab at the {NAME}</h1><p>Four researchers took part in the "
        "conference on 7-10 September 2027 in Bergen, Norway, where they presented their papers at the Harbour Hotel. "
        "This conference brought together 200 people from science and industry, and the keynotes were lively.",
    ),
    "a mail about an event": (
        "message",
        "Subject: Slides from the TIDE 2027 conference\nFrom: ana@lists.example\nDate: Mon, 4 Oct 2027 10:00:00 +0000"
        f"\n\nHello,\n\nmy slides for the {NAME} are on the wiki.\n\nAna",
    ),
    "one paper": (
        "recommendation",
        f"<title>Buoys that count waves - Ingrid Solvang</title>{OWN_SITE}<h1>Buoys that count waves</h1>"
        f"<p>Published in {NAME}, 2027<p><a href=a.pdf>Download paper here</a><p>Recommended citation: I. Solvang. "
        f"Buoys that count waves. In Proceedings of the {NAME}, 7-10 September 2027, Bergen, Norway.",
    ),
}


@pytest.mark.parametrize("page", PAGES)
def test_a_page_that_only_speaks_of_an_event(page):
    kind, text = PAGES[page]
    result = extracted(text)
    assert (result["kind"], bool(result["records"])) == (kind, kind == "auxiliary")


def test_a_front_page_that_thanks_its_guests_still_announces_the_event():
    page = f"{EVENT_SITE}<h2>Welcome</h2><p>TIDE 2027 was a great success, and brought together 200 researchers."
    assert extracted(page)["kind"] == "content"


@pytest.mark.parametrize("subject", ["Program Analysis", "Privacy", "Extreme Events", "Group Theory"])
def test_an_event_s_subject_does_not_name_the_page(subject):
    name = f"Workshop on {subject}"
    page = (
        f"<title>{name}</title><nav><a href=/>Home</a> <a href=pc>Committee</a> <a href=v>Venue</a> "
        f"<a href=r>Registration</a></nav><h1>{name}</h1><p>7 September 2027, Bergen, Norway<p>More is to come."
    )
    assert extracted(page)["kind"] == "content"


def test_a_series_that_lists_its_editions():
    towns = {2026: "Halifax", 2025: "Brest", 2024: "Kiel", 2023: "Porto", 2022: "Bergen"}
    items = "".join(f"<li><a href={year}/>TIDE {year}</a>, {town}" for year, town in towns.items())
    page = f"<title>TIDE</title><h1>Conference on Tidal Data</h1><p>TIDE is a yearly research conference.<ul>{items}"
    assert extracted(page)["kind"] == "list"


def test_a_researcher_who_is_named_only_in_the_heading():
    page = (
        "<title>Home</title><h1>Ingrid Solvang</h1><p>Postdoc, University of Bergen<h2>News</h2>"
        "<p>Co-organizing the Workshop on Buoy Telemetry in Delft, Netherlands, on 15 July 2027."
    )
    assert extracted(page)["kind"] == "recommendation"


def test_a_seminar_for_students_is_a_course():
    page = (
        "<title>Seminar on Tides (Winter 2027/28)</title><h1>Seminar on Tides</h1><p>Each student writes a paper, "
        "for 5 ECTS.<h2>Important dates</h2><p>Kick-off meeting: 19 October 2027<p>Paper submission: 14 January 2028"
        "<p>Final version: 1 February 2028<p>Grades depend on the paper."
    )
    assert extracted(page)["kind"] == "junk"
