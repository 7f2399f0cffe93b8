from datetime import UTC, datetime

import pytest

from ontoextract.domain.domain import load_domain
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import local_name
from ontoextract.sources.document import Document, MediaType

OPENING = """<title>QUILL 2027</title><h1>QUILL 2027: 5th International Workshop on Pens</h1>
<p>3-4 May 2027, Porto, Portugal</p><h2>Call for papers</h2><p>Submission deadline: 1 March 2027</p>"""
CLOSING = "<h2>Important dates</h2><ul><li>Notification: 1 April 2027<li>Camera-ready: 15 April 2027</ul>"
MAIL = """CALL FOR PAPERS

QUILL 2027: 5th International Workshop on Pens
3-4 May 2027, Porto, Portugal

{}

IMPORTANT DATES

Submission deadline: 1 March 2027
Notification: 1 April 2027
"""
FOUR = ["Ink flow", "Nib design", "Paper ageing", "History of writing"]


def names(content, media_type):
    page = read_page(Document("sample", content.encode(), media_type, datetime(2027, 1, 1, tzinfo=UTC)))
    reading = extract_page(page, load_domain())
    assert reading.records
    nodes = {finding.value for finding in reading.facts if local_name(finding.property) == "topic"}
    return [finding for finding in reading.facts if finding.subject in nodes and local_name(finding.property) == "name"]


def topics(html):
    return [finding.value.value for finding in names(OPENING + html + CLOSING, MediaType.HTML)]


def typed_topics(text):
    return [finding.value.value for finding in names(MAIL.format(text), MediaType.TEXT)]


def each(template, items=FOUR):
    return "".join(template.format(item, number) for number, item in enumerate(items, 1))


def bullets(items=FOUR):
    return f"<ul>{each('<li>{}', items)}</ul>"


HEADING = "<h2>Topics</h2>"
ABOUT = "How this is done today, and what could be done better."
LAYOUTS = {
    "bullets": HEADING + bullets(),
    "after paragraphs": HEADING + "<p>Pens are old. We like them.</p><p>They are also useful.</p>" + bullets(),
    "after a subtitle": HEADING + "<h3>What we like</h3>" + bullets(),
    "closing punctuation": HEADING + bullets(["Ink flow;", "Nib design;", "Paper ageing; and", "History of writing."]),
    "fillers": HEADING + bullets([*FOUR, "Any other aspect of pens", "... and many more!"]),
    "nested": f"{HEADING}<ol><li>Tools{bullets(FOUR[:2])}<li>Uses{bullets(FOUR[2:])}</ol>",
    "sub-headings": f"{HEADING}<h3>Tools</h3>{bullets(FOUR[:2])}<h3>Uses</h3><p>{ABOUT}</p>{bullets(FOUR[2:])}",
    "numbered tracks": f"{HEADING}<h3>Track 1</h3>{bullets(FOUR[:2])}<h3>Track 2</h3>{bullets(FOUR[2:])}",
    "bold captions": f"{HEADING}<p><b>Tools:</b></p>{bullets(FOUR[:2])}<p><b>Uses:</b></p>{bullets(FOUR[2:])}",
    "plain captions": f"{HEADING}<p>Tools</p>{bullets(FOUR[:2])}<p>Uses</p>{bullets(FOUR[2:])}",
    "two ranks": f"{HEADING}<h3>Old</h3><h4>Tools</h4>{bullets(FOUR[:2])}<h3>New</h3><h4>Uses</h4>{bullets(FOUR[2:])}",
    "groups of lines": f"{HEADING}<h4>Tools</h4><p>{'<br>'.join(FOUR[:2])}<h4>Uses</h4><p>{'<br>'.join(FOUR[2:])}",
    "a first group without caption": f"{HEADING}{bullets(FOUR[:2])}<p><b>Uses</b></p>{bullets(FOUR[2:])}",
    "groups of the heading's rank": f"{HEADING}<h2>Tools</h2>{bullets(FOUR[:2])}<h2>Uses</h2>{bullets(FOUR[2:])}",
    "columns": f"{HEADING}<div><div>{bullets(FOUR[:2])}</div><div>{bullets(FOUR[2:])}</div></div>",
    "cells": HEADING + "<table><tr><td>{}<td>{}<tr><td>{}<td>{}</table>".format(*FOUR),
    "described rows": f"{HEADING}<table>{each('<tr><td>{1}<td>{0}<td>' + ABOUT)}</table>",
    "cards": HEADING + each("<div><span>0{1}</span><h3>{0}</h3><p>" + ABOUT + "</p></div>"),
    "bold cards": HEADING + each("<div><p><b>{}</b></p><p>" + ABOUT + "</p></div>"),
    "plain cards": HEADING + each("<div><div>{}</div><div>" + ABOUT + "</div></div>"),
    "cards in items": f"{HEADING}<ul>{each('<li><b>{}</b><br>' + ABOUT)}</ul>",
    "headings in items": f"{HEADING}<ul>{each('<li><h4>{}</h4><p>' + ABOUT + '</p></li>')}</ul>",
    "definitions": f"{HEADING}<dl>{each('<dt>{}<dd>' + ABOUT)}</dl>",
    "tiles": HEADING + each("<div><div>🖋</div><h5>{}</h5></div>"),
    "typed bullets": HEADING + each("<p>• {}</p>"),
    "icons": HEADING + each("<p>✔️ {}</p>"),
    "bare lines": f"<p>Topics of interest include:</p><p>{'<br>'.join(FOUR)}</p><p>See you in Porto</p>",
    "paragraphs": HEADING + each("<p>{}</p>") + "<p>We look forward to your work.</p>",
    "commas": "<p>Topics include, but are not limited to, {}, {}, {} and {}. Join us.</p>".format(*FOUR),
    "semicolons": f"<p>The areas of interest are: {'; '.join(FOUR)}; etc.</p>",
    "running text": f"{HEADING}<p>{', '.join(FOUR)}.</p>",
    "no word for topics": "<p>We invite original work on all aspects of pens, including:</p>" + bullets(),
    "before other lists": HEADING + bullets() + "<h3>Paper types</h3>" + bullets(["Long", "Short", "Visionary"]),
}


@pytest.mark.parametrize("html", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(html):
    assert topics(html) == FOUR


@pytest.mark.parametrize(
    "lead_in",
    [
        "Os tópicos de interesse do evento incluem, mas não se limitam a:",
        "Los trabajos deben tratar de uno de los siguientes ejes temáticos, que son los del congreso:",
        "Les thèmes de la conférence sont les suivants, et la liste est ouverte :",
        "Die Themenbereiche der Tagung sind die folgenden, und sie sind nicht fest:",
    ],
)
def test_languages(lead_in):
    assert topics(f"<p>{lead_in}</p>" + bullets()) == FOUR


def test_an_item_keeps_its_details_and_brackets():
    items = ["Inks: flow, colour and price", "Nibs (steel, gold)", "3D printing of barrels", "Web 2.0 and letters"]
    assert topics(HEADING + bullets(items)) == items


def test_each_topic_is_stated_once_with_its_own_quote():
    found = names(OPENING + HEADING + bullets([*FOUR, "Ink Flow"]) + CLOSING, MediaType.HTML)
    assert [finding.evidence.quote for finding in found] == FOUR


def test_each_track_may_have_its_list():
    more = ["Quills", "Brushes", "Chalk", "Slates"]
    html = f"<p>The topics of the first track are:</p>{bullets()}<p>The second has these topics:</p>{bullets(more)}"
    assert topics(html) == FOUR + more


def test_a_list_outweighs_a_sentence():
    assert (
        topics("<p>Earlier years had topics such as quills, brushes, chalk and slates.</p>" + HEADING + bullets())
        == FOUR
    )


def test_wrapped_mail():
    text = """Topics of interest include, but are not
limited to:

  * Ink flow in pens that are held upside down for a long time, in space
    and under water
  * Nib design
  * Paper ageing"""
    first = "Ink flow in pens that are held upside down for a long time, in space and under water"
    assert typed_topics(text) == [first, "Nib design", "Paper ageing"]


def test_typed_lines_end_at_the_next_caption():
    assert typed_topics("\n".join(["Topics:", *FOUR, "Submission", "Send us what you have."])) == FOUR


@pytest.mark.parametrize(
    "html",
    [
        "<p>We invite papers on these topics, of three kinds:</p>"
        + bullets(["Full papers (8 pages)", "Short papers (4 pages)", "Posters"]),
        "<p>Proposals should include:</p>" + bullets(["Title", "Topics", "Audience", "Length", "Equipment"]),
        "<nav>" + each("<a href=#{1}>{0}</a><br>", ["Topics", "Venue", "People", "Travel", "Photos"]) + "</nav>",
        HEADING + "<p>To be announced.</p><h2>Hotels</h2>" + bullets(["Grand", "Ribeira", "Douro", "Infante"]),
        HEADING + "<p>To be announced.</p>" + each("<h2>{}</h2><p>More soon.</p>", ["Porto", "Wine", "Trams"]),
        "<p>Harassment includes, but is not limited to:</p>" + bullets(["Insults", "Stalking", "Threats", "Shouting"]),
        "<p>These topics are old, hard, and, as we all know, still open.</p>",
    ],
)
def test_other_lists_are_no_topics(html):
    assert topics(html) == []
