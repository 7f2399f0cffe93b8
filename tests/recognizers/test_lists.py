"""The list recognisers know no words of their own: here they read recipes."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode
from support.dated_scenes import lexicon

from ontoextract.page.page_reader import read_page
from ontoextract.recognizers.lists import complete_enumeration, find_lists
from ontoextract.recognizers.scene import Scene
from ontoextract.sources.document import Document, MediaType

WORDS = {
    "cue": ["ingredients"],
    "hint": ["you need"],
    "opener": ["are", "such as"],
    "foreign": ["oven"],
    "filler": ["etc"],
    "conjunction": ["and"],
    "section": ["method"],
}


def scene_with(content, words, media_type=MediaType.HTML):
    turtle = "".join(f"<urn:test:{name}> a ex:Concept ; ex:term {json.dumps(words[name])[1:-1]} ." for name in words)
    page = read_page(Document("sample", content.encode(), media_type, datetime(2027, 1, 1, tzinfo=UTC)))
    return Scene(page, lexicon(turtle)), {name: NamedNode(f"urn:test:{name}") for name in words}


def lists(content, media_type=MediaType.HTML):
    return list(find_lists(*scene_with(content, WORDS, media_type)))


def enumerations(content, media_type=MediaType.HTML):
    scene, arguments = scene_with(content, WORDS, media_type)
    return [found for cue in scene.find(arguments["cue"]) for found in complete_enumeration(scene, arguments, cue)]


def items(found):
    return [part.text for part in found.parts]


def test_traits_tell_of_the_lead_in_the_layout_and_the_items():
    (found,) = lists("<p>You need:</p><ul><li>Flour<li>2 eggs<li>An oven<li>Salt</ul>")
    held = {name: value for name, value in found.traits.items() if value}
    assert held == {"hinted": 1, "caption": 1, "colon": 1, "bullets": 1, "many": 0.5, "numbers": 0.25, "foreign": 0.25}


def test_a_cue_inside_a_list_starts_no_other():
    (found,) = lists("<h2>Ingredients</h2><ul><li>Dry ingredients<ul><li>Flour<li>Salt</ul><li>Milk</ul>")
    assert items(found) == ["Flour", "Salt", "Milk"]


def test_an_item_as_lead_in_gives_only_what_hangs_from_it():
    (found,) = lists("<ul><li>Ingredients<ul><li>Flour<li>Salt</ul><li>Tools<ul><li>Whisk</ul></ul>")
    assert items(found) == ["Flour", "Salt"]


def test_groups_end_at_a_section():
    group = "<p><b>{}</b></p><ul><li>{}<li>{}</ul>"
    groups = [("Dough", "Flour", "Salt"), ("Icing", "Sugar", "Lemon"), ("Method", "Mix", "Bake")]
    (found,) = lists("<h2>Ingredients</h2>" + "".join(group.format(*parts) for parts in groups))
    assert items(found) == ["Flour", "Salt", "Sugar", "Lemon"]


def test_descriptions_may_stand_between_bullets():
    entry = "<ul><li>{}</ul><p>As fresh as the market has it.</p>"
    (found,) = lists("<p>Ingredients:</p>" + "".join(map(entry.format, ["Fish", "Dill", "Lemon"])))
    assert items(found) == ["Fish", "Dill", "Lemon"]


@pytest.mark.parametrize(
    "sentence",
    [
        "The ingredients are flour, fat (butter, oil), milk and salt. Mix them, then rest, then bake.",
        "Take ingredients such as flour, fat (butter, oil), milk, and salt, etc.",
        "Ingredients: flour; fat (butter, oil); milk; salt",
        "Ingredients: (a) flour, (b) fat (butter, oil), (c) milk and (d) salt.",
    ],
)
def test_enumerations(sentence):
    (found,) = enumerations(f"<p>{sentence}</p>")
    assert items(found) == ["flour", "fat (butter, oil)", "milk", "salt"]


def test_arguments_may_be_left_out():
    (found,) = find_lists(*scene_with("<h2>Ingredients</h2><ul><li>Flour<li>etc</ul>", {"cue": ["ingredients"]}))
    assert items(found) == ["Flour", "etc"]


SCRAPS = ["Ingredients", "You need", "Method", "Flour", "and", "are", "etc", "1.", "x", *":;,.()•*\t\n", "\n\n", "\n- "]
TAGS = ["<p>", "<br>", "<h2>", "<h3>", "</h2>", "<ul><li>", "<li>", "</ul>", "<b>", "</b>", "<table><tr><td>", "<td>"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS + TAGS), max_size=40), st.sampled_from([MediaType.HTML, MediaType.TEXT]))
def test_items_are_stretches_of_the_page_in_order(scraps, media_type):
    content = "Ingredients: " + " ".join(scraps)
    page = scene_with(content, WORDS, media_type)[0].page
    for found in lists(content, media_type) + enumerations(content, media_type):
        assert all(part.text == page[part] == page[part].strip() != "" for part in found.parts)
        assert [part.start for part in found.parts] == sorted({part.start for part in found.parts})
        assert all(0 <= value <= 1 for value in found.traits.values())
