import json

import pytest
from support.pages import named, read

from ontoextract.page.model import Role

EVENT = {"@type": "schema:Event", "startDate": "2027-06-14", "location": {"@type": "Place", "name": ["Porto"]}}


def script(source):
    return f"<script type='application/ld+json'>{source}</script>"


@pytest.mark.parametrize(
    "html",
    [
        script(json.dumps(EVENT)),
        script(json.dumps({"@context": "https://schema.org", "@graph": [EVENT]})),
        script(f"//<![CDATA[\n{json.dumps([EVENT])}\n//]]>"),
        "<div itemscope itemtype='https://schema.org/Event'><time itemprop=startDate datetime=2027-06-14>June</time>"
        "<p itemprop=location itemscope><b itemprop=name>Porto</b></div>",
        "<div typeof='schema:Event'><meta property='schema:startDate' content=2027-06-14>"
        "<p property=location typeof=Place><b property=name>Porto</b></div>",
    ],
)
def test_each_syntax_gives_the_same_paths(html):
    assert named(read(html), Role.MARKUP) == [("Event.startDate", "2027-06-14"), ("Event.location.name", "Porto")]


def test_markup_follows_the_text_with_a_group_for_each_item():
    page = read(f"<meta name=Description content='On quills'>{script(json.dumps([EVENT, EVENT]))}<p>Seen")
    assert page[page.blocks[0]] == "Seen"
    assert named(page, Role.MARKUP)[-1] == ("meta.description", "On quills")
    assert len({block.group for block in page.blocks[1:]}) == 3


@pytest.mark.parametrize("broken", ['{"name": }', "[" * 100_000], ids=["syntax", "depth"])
def test_a_broken_block_costs_nothing_else(broken):
    page = read(script(broken) + script(json.dumps(EVENT)))
    assert len(named(page, Role.MARKUP)) == 2
    assert len(page.faults) == 1
    assert "JSON-LD" in page.faults[0]
