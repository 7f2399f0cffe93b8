"""The events of a list."""

import pytest
from support.extracting import document, extracted

from ontoextract.domain.domain import load_domain
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page

EVENTS = [
    ("WIF", "Workshop on Ink Flow", "14-17 June 2027", "Porto, Portugal", "5 March 2027"),
    ("CQS", "Conference on Quill Systems", "6-8 July 2027", "Bergen, Norway", "2 April 2027"),
    ("SPM", "Symposium on Paper Making", "1-3 September 2027", "Kyoto, Japan", "7 May 2027"),
    ("WNG", "Workshop on Nib Grinding", "11-12 October 2027", "Lyon, France", "4 June 2027"),
    ("CSW", "Conference on Sealing Wax", "8-9 November 2027", "Graz, Austria", "2 July 2027"),
]
HEAD = "<title>Upcoming conferences</title><h1>Upcoming conferences</h1>"
LINK = "<a href='https://{0}.example/'>{1} ({0} 2027)</a>"
LAYOUTS = {
    "items": (HEAD + "<ul>{}<li>Write to us to add your workshop.</ul>", f"<li>{LINK}, {{2}}, {{3}}. Deadline: {{4}}"),
    "table": (
        HEAD + "<table><tr><th>Event<th>Deadline<th>When<th>Where{}</table>",
        f"<tr><td>{LINK}<td>{{4}}<td>{{2}}<td>{{3}}",
    ),
    "cards": (HEAD + "{}", f"<div><p>{{2}}</p><h3>{LINK}</h3><p>{{3}}</p><p>Papers due: {{4}}</p></div>"),
    "sections": (HEAD + "{}", f"<h3>{LINK}</h3><p>{{2}}, {{3}}</p><p>Submission deadline: {{4}}</p>"),
    "text": ("UPCOMING CONFERENCES\n\n{}", "{1} ({0} 2027)\n{2}, {3}\nDeadline: {4}\nhttps://{0}.example/\n\n"),
}


def page(layout):
    frame, entry = LAYOUTS[layout]
    return frame.format("".join(entry.format(*event) for event in EVENTS))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_entry_gives_its_own_event(layout):
    result = extracted(page(layout))
    assert result["kind"] == "list"
    assert [(record["acronym"], record["name"]) for record in result["records"]] == [event[:2] for event in EVENTS]
    keys = ("type", "startDate", "endDate", "city", "country", "submissionDeadline", "homePage")
    assert [result["records"][1].get(key) for key in keys] == [
        *("Conference", "2027-07-06", "2027-07-08", "Bergen", "NO", "2027-04-02", "https://CQS.example/")
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_quotes_stand_where_they_say_in_the_whole_page(layout):
    whole = read_page(document(page(layout)))
    quotes = [fact.evidence for fact in extract_page(whole, load_domain()).facts if fact.evidence]
    assert any("Graz" in evidence.quote for evidence in quotes)
    assert all(whole.text[evidence.start : evidence.end] == evidence.quote for evidence in quotes)


@pytest.mark.parametrize(
    "entry",
    [
        "The office is closed on 1-3 May 2027, Porto, Portugal",
        "On pens. In Proceedings of the 3rd Conference on Blotting Paper (CBP 2026), Faro, Portugal",
        "4 May 2026: our chair is a reviewer for CBP 2027",
    ],
)
def test_an_entry_that_announces_no_event_gives_no_record(entry):
    text = page("items").replace("</ul>", f"<li>{entry}</ul>")
    assert len(extracted(text)["records"]) == len(EVENTS)


def test_the_events_that_a_researcher_lists_as_a_career_are_not_read():
    result = extracted(page("items") + "<p>I am an associate professor.</p>")
    assert (result["kind"], result["records"]) == ("list", [])
