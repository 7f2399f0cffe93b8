"""A site wrapper, induced from example values, then run."""

import shutil
from dataclasses import replace

import pytest
from support.extracting import document, extracted

from ontoextract.authoring.induction.induce_wrapper import induce
from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import locate
from ontoextract.errors import OntoextractError

ROWS = [
    ("Ink Days", "14 June 2027", "5 March 2027"),
    ("Nibs and Quills", "6 July 2027", "2 April 2027"),
    ("Paper Futures", "1 September 2027", "7 May 2027"),
    ("Wax Matters", "11 October 2027", "4 June 2027"),
]
EXPECTED = [
    ("Ink Days", "2027-06-14", "2027-03-05"),
    ("Nibs and Quills", "2027-07-06", "2027-04-02"),
    ("Paper Futures", "2027-09-01", "2027-05-07"),
    ("Wax Matters", "2027-10-11", "2027-06-04"),
]
KEYS = ("name", "startDate", "submissionDeadline")
HEAD = "<link rel=canonical href='https://diary.example/all'><ul class=menu><li>Home<li>About</ul>"
LAYOUTS = {
    "table": ("<table><tr><th>Send<th>What<th>Go{}</table>", "<tr><td>{2}<td>{0}<td>{1}"),
    "cards": ("{}", "<div class='card'><i class=due>{2}</i> <h4>{0}</h4><p class=day>{1}</p></div>"),
    "items": ("<ol>{}</ol>", "<li>{0} - by {2}; on {1}."),
}


def page(layout):
    frame, row = LAYOUTS[layout]
    return HEAD + frame.format("".join(row.format(*values) for values in ROWS))


def examples(*rows):
    return [pair for row in rows for pair in zip(KEYS, row, strict=True)]


def records(folder, turtle, html):
    science = locate("science")
    for part in ("ontologies", "shapes", "queries"):
        shutil.copytree(getattr(science, part), folder / part)
    (folder / "ontologies/site.ttl").write_text(turtle)
    return [tuple(record.get(key) for key in KEYS) for record in extracted(html, folder)["records"]]


@pytest.mark.parametrize(("layout", "count"), [("table", 2), ("cards", 2), ("items", 2), ("cards", 1)])
def test_example_rows_give_the_others(tmp_path, layout, count):
    turtle = induce(document(page(layout)), examples(*ROWS[:count]), load_domain())
    assert records(tmp_path, turtle, page(layout)) == EXPECTED


def test_one_page_of_a_site_gives_the_wrapper_for_its_neighbours(tmp_path):
    html = "<link rel=canonical href='https://diary.example/e/{3}'><h2>{0}</h2><dl><dt>In<dd>{2}<dt>Go<dd>{1}</dl>"
    turtle = induce(document(html.format(*ROWS[0], 1)), examples(ROWS[0]), load_domain())
    assert records(tmp_path, turtle, html.format(*ROWS[1], 2)) == EXPECTED[1:2]


def test_the_turtle_reads_as_a_person_would_write_it():
    source = replace(document(page("table")), url="https://www.diary.example/all?page=1")
    turtle = induce(source, examples(*ROWS[:2]), load_domain())
    assert '[ ex:readsAs cfp:listedStart ; ex:column "Go" ]' in turtle
    assert r'ex:addressMatches "^https?://(www\\.)?diary\\.example/all/?([?#]|$)"' in turtle


@pytest.mark.parametrize(
    ("text", "pairs", "cause"),
    [
        (page("table"), [("name", "Glue Week")], "does not show 'Glue Week'"),
        (page("table"), [("colour", "Ink Days")], "gives colour: the keys are .*startDate"),
        (page("table"), [("startDate", "Ink Days")], "do not read it as startDate"),
        (page("table"), [], "at least one example"),
        ("Ink Days", [("name", "Ink Days")], "needs an HTML page"),
        ("<p>Ink Days, Wax Matters", [("name", "Ink Days"), ("name", "Wax Matters")], "not in separate HTML elements"),
    ],
)
def test_what_cannot_be_learnt_is_named(text, pairs, cause):
    with pytest.raises(OntoextractError, match=cause):
        induce(document(text), pairs, load_domain())
