"""The recogniser of people knows no words of its own: here it reads a ship's papers."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode
from support.dated_scenes import lexicon

from ontoextract.page.page_reader import read_page
from ontoextract.recognizers.people import find_people
from ontoextract.recognizers.scene import Scene
from ontoextract.sources.document import Document, MediaType

WORDS = {
    "role": ["crew", "captain", "sailed by"],
    "otherPeople": ["passengers"],
    "title": ["sir", "jun"],
    "particle": ["van"],
    "body": ["navy"],
    "organisation": ["navy"],
    "notName": ["navy", "crew", "captain"],
    "conjunction": ["and"],
}


def scene_with(content, words, media_type=MediaType.HTML):
    turtle = "".join(f"<urn:test:{name}> a ex:Concept ; ex:term {json.dumps(words[name])[1:-1]} ." for name in words)
    page = read_page(Document("sample", content.encode(), media_type, datetime(2027, 1, 1, tzinfo=UTC)))
    return Scene(page, lexicon(turtle)), {name: NamedNode(f"urn:test:{name}") for name in words}


def people(content, media_type=MediaType.HTML):
    return list(find_people(*scene_with(content, WORDS, media_type)))


def names(content):
    return [person.text for person in people(content)]


def test_facets_and_traits():
    (person,) = people("<h2>1. Crew:</h2><p>Sir Piet van Dam, Dutch Navy, Netherlands</p>")
    affiliation = {"affiliation": "Dutch Navy", "country": "NL"}
    assert person.facets == {"value": "Piet van Dam", "role": "Crew", "roles": ("Crew",), **affiliation}
    assert {name for name, value in person.traits.items() if value} == {"captioned", "affiliated", "atBody", "titled"}


@pytest.mark.parametrize(
    ("html", "trait"),
    [
        ("<p>Captain: Ana Reis</p>", "labelled"),
        ("<p>Ana Reis, Captain</p>", "signed"),
        ("<p>The ship, which is old and which leaks in the bow, is sailed by Ana Reis.</p>", "inSentence"),
        ("<h2>Crew</h2><h3>Below deck</h3><p>Ana Reis</p>", "nested"),
    ],
)
def test_a_trait_tells_how_the_role_is_given(html, trait):
    (person,) = people(html)
    assert person.text == "Ana Reis"
    assert person.traits[trait]


@pytest.mark.parametrize("end", ["<h2>Cargo</h2>", "<h3>Passengers</h3>", "<h2>Ivory Tower</h2>"])
def test_a_roster_ends(end):
    assert names(f"<h2>Crew</h2><p>Ana Reis</p>{end}<p>Tom Okafor</p>") == ["Ana Reis"]


def test_a_title_that_is_a_given_name_stays():
    assert names("<h2>Crew</h2><p>Jun Wang</p><p>Jun. Ana Reis</p>") == ["Jun Wang", "Ana Reis"]


def test_surnames_may_come_first():
    assert names("<h2>Crew</h2><p>Reis, A., Okafor, T., van Dam, P.</p>") == ["Reis, A.", "Okafor, T.", "van Dam, P."]


def test_words_that_the_page_also_has_in_lower_case_are_no_name():
    assert names("<p>We sail in fair weather only.</p><h2>Crew</h2><p>Fair Weather</p><p>Ana Reis</p>") == ["Ana Reis"]


def test_a_series_shares_what_follows_it():
    found = people("<h2>Crew</h2><p>Ana Reis, Tom Okafor and Mei Tanaka (Royal Navy)</p>")
    assert [person.facets["affiliation"] for person in found] == ["Royal Navy"] * 3


SCRAPS = [
    "Crew",
    "Captain",
    "Sir",
    "Ana Reis",
    "Tom",
    "T.",
    "van",
    "Navy",
    "and",
    "Chile",
    "a@b.example",
    *":;,.()&-\t\n",
]
TAGS = ["<p>", "<br>", "<h2>", "<h3>", "</h2>", "<ul><li>", "<li>", "</ul>", "<b>", "</b>", "<table><tr><td>", "<td>"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS + TAGS), max_size=40), st.sampled_from([MediaType.HTML, MediaType.TEXT]))
def test_facets_are_as_written(scraps, media_type):
    scene, arguments = scene_with("Crew:\n" + " ".join(scraps), WORDS, media_type)
    for person in find_people(scene, arguments):
        assert scene.page[person].startswith(person.text)
        facets = dict(person.facets)
        values = [*facets.pop("roles", ()), *facets.values()]
        assert all(value.strip() and value in scene.page.text for value in values)
