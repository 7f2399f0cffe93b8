"""Calls that are posted on a blog or a society's site, among other news. All events are invented."""

import pytest
from support.extracting import extracted

TEXT = "Scholars of all ages are welcome, and the talks will range over everything that a pen can do on paper. " * 3
SIDEBAR = """<aside><h3>Recent posts</h3><ul><li><a href="/a">7th Annual Formal Blotting Workshop</a></ul>
    <h3>Contact</h3><p>Department of Geography, Kent, OH, USA</p></aside>"""
MARKUP = {
    "WordPress": ('class="post-template-default single single-post"', ""),
    "Drupal": ('class="path-node page-node-type-news"', ""),
    "Jekyll": ("", 'itemscope itemtype="http://schema.org/BlogPosting"'),
}


def post(heading, text, maker="WordPress"):
    body, article = MARKUP[maker]
    return extracted(f"""<title>{heading} | The Ink and Paper Lab</title><body {body}>
        <header><h1>The Ink and Paper Lab</h1></header>{SIDEBAR}
        <article {article}><h1>{heading}</h1><p>Posted on 27 February 2027</p>{text}<p>{TEXT}</p></article>
        <section><h5>Other events</h5><h1>43rd Annual Meeting of the Society for Nibs (SFN 2027)</h1>
        <p>26-30 May 2027, Bucharest, Romania</p></section></body>""")


@pytest.mark.parametrize("maker", MARKUP)
def test_the_post_is_the_event_and_the_site_around_it_is_not(maker):
    page = post("9th Cologne Summer School in Calligraphy", "<p>Cologne, September 15–19, 2027.</p>", maker)
    event = page["records"][0]
    assert (page["kind"], event["name"], event["startDate"], event["city"], event.get("acronym")) == (
        "content",
        "Cologne Summer School in Calligraphy",
        "2027-09-15",
        "Cologne",
        None,
    )


def test_a_posted_call_of_a_journal_is_a_special_issue():
    text = """<p>The journal Nibs has a call for papers on ink.<p>Deadline for manuscript submissions: 30 June 2027
        <p>Guest editor: Ada Reed"""
    event = post("Call for Papers: Remote Sensing of Ink", text)["records"][0]
    assert (event["type"], event["name"], event.get("city")) == ("SpecialIssue", "Remote Sensing of Ink", None)


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Two postdoc positions", "<p>Applicants send a CV by 1 April 2027. The salary is good.</p>"),
        ("Travel fellowships announced", "<p>The fund supports stays from 1 to 10 May 2027 in Brno, Czechia.</p>"),
    ],
)
def test_a_post_that_announces_no_event_is_a_message(heading, text):
    page = post(heading, text)
    assert (page["kind"], page["records"]) == ("message", [])
