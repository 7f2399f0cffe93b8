"""Roles and lists as calls outside computer science write them."""

import pytest
from support.extracting import call, record


@pytest.mark.parametrize(
    ("body", "names"),
    [
        (
            "<p>Organising committee (by surname): Ines Amaro, Tom Birch and Lena Voss.",
            "Ines Amaro, Tom Birch, Lena Voss",
        ),
        ("<p>Papers due: 1 May 2027<p>Dr. Ines Amaro<p>Prof. Tom Birch<p>Guest Editors", "Ines Amaro, Tom Birch"),
        ("<h2>SOC</h2><ul><li>Ines Amaro (Tide Observatory)<li>Tom Birch (ESO)</ul>", "Ines Amaro, Tom Birch"),
        ("<p>The meeting is organised by Indira Varma University, Pune.", ""),
        ("<h2>Organised by</h2><p>Indira Varma University & Tide Society", ""),
        ("<h2>Scientific Committee</h2><ul><li>Updated Soon</ul>", ""),
    ],
)
def test_committee(body, names):
    assert ", ".join(member["name"] for member in record(call(body)).get("committee", [])) == names


def test_abstract_categories_are_topics():
    body = "<h2>Abstract categories</h2><ul><li>Sepsis<li>Trauma<li>Burns<li>Nutrition<li>PDF version of this call</ul>"
    assert record(call(body))["topics"] == ["Sepsis", "Trauma", "Burns", "Nutrition"]
