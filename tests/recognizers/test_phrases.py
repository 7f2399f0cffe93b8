"""The general functions from which a domain builds its own data: daytimes, entries, runs and names."""

import pytest
from pyoxigraph import NamedNode
from support.dated_scenes import facet, scene_of, table

from ontoextract.recognizers.dates.date_finder import find_daytimes
from ontoextract.recognizers.people.person_names import find_person_names
from ontoextract.recognizers.phrases import find_labelled_text, find_runs


def found(function, body, **concepts):
    turtle = "".join(f"<urn:test:{name}> a ex:Concept ; ex:term {terms} .\n" for name, terms in concepts.items())
    return list(function(scene_of(body, "en", turtle), {name: NamedNode(f"urn:test:{name}") for name in concepts}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tea at 3:30", [("15:30", None)]),
        ("Tea at 03:30", [("03:30", None)]),
        ("Tea at 6:30 am", [("06:30", None)]),
        ("Tea 9:00 - 5:00", [("09:00", "17:00")]),
        ("Tea 11:30-1", [("11:30", "13:00")]),
        ("Tea from noon to 1 pm", [("12:00", "13:00")]),
        ("Tea between 3:30 and 5:00", [("15:30", "17:00")]),
        ("Tea at 3:30 and 5:00", [("15:30", None), ("17:00", None)]),
        ("Tea at 3:30 - 5 May 2027", [("15:30", None)]),
        ("Tea for 3 on 3-5 May", []),
    ],
)
def test_daytimes(text, expected):
    assert [(datum.text, facet(datum, "end")) for datum in found(find_daytimes, text)] == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Colour: deep blue.</p>", ["deep blue"]),
        ("<dl><dt>Colour</dt><dd>deep blue</dd></dl>", ["deep blue"]),
        (table(["Colour", "deep blue"], ["Size", "large"]), ["deep blue"]),
        ("<p>Colour: “Deep<br>Blue”<br>Made to last</p>", ["Deep Blue"]),
        ("<p>Colour: blue, approximately so</p>", ["blue"]),
        ("<p>Colour:<br>Size: large</p>", []),
        ("<p>We like the colour: it is blue.</p>", []),
        (table(["Pen", "blue", "large"], header=["Colour", "Shade", "Size"]), []),
    ],
)
def test_entries(body, expected):
    assert [
        datum.text for datum in found(find_labelled_text, body, label='"colour"', stop='"approximately"')
    ] == expected


def test_runs_join_over_links_and_end_at_stops():
    body = "<p>red green and blue, red or green blue sky</p><p>red</p>"
    runs = found(find_runs, body, part='"red", "green", "blue"', link='"and"', stop='"blue sky"')
    assert [datum.text for datum in runs] == ["red green and blue", "red", "green", "red"]


def test_person_names():
    body = "<p>We met Dr. J. van Holt, Ana Reis Institute staff and Mr. Qiao in Leeds.</p>"
    names = found(
        find_person_names, body, title='"dr", "mr"', particle='"van"', givenName='"ana"', notName='"institute"'
    )
    assert [(datum.text, {trait for trait, holds in datum.traits.items() if holds}) for datum in names] == [
        ("J. van Holt", {"titled", "initial"}),
        ("Ana Reis", {"givenName", "cutAfter"}),
        ("Qiao", {"titled", "surnameOnly"}),
    ]
