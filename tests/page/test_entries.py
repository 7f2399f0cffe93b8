"""The repeating unit of a page, excerpts, and where elements stand in the text."""

import re

import pytest
from support.extracting import document

from ontoextract.common.text import Span
from ontoextract.page.entries import find_entries
from ontoextract.page.excerpts import Excerpt
from ontoextract.page.html.element_spans import ElementSpans
from ontoextract.page.page_reader import read_page


def entries(text):
    page = read_page(document(text))
    marks = [Span(*match.span()) for match in re.finditer(r"\w+ soup", page.text)]
    return [page[span].replace("\n", "|").replace("\t", "|") for span in find_entries(page, [marks])]


@pytest.mark.parametrize(
    "text",
    [
        "<p>Our menu</p><ul><li>Pea soup<br>10 min<li>Bread<li>Leek soup<br>20 min</ul><p>Enjoy</p>",
        "<table><tr><th>Dish<th>Time<tr><td>Pea soup<td>10 min<tr><td>Leek soup<td>20 min</table>",
        "<div><div><h3>Pea soup</h3><p>10 min</div><div><h3>Leek soup</h3><p>20 min</div></div><p>Enjoy</p>",
        "<h2>Pea soup</h2><p>10 min</p><h2>Leek soup</h2><p>20 min</p><h2>Contact</h2><p>Write to us</p>",
        "<dl><dt>Pea soup<dd>10 min<dt>Leek soup<dd>20 min</dl>",
        "<p>Pea soup</p><p>10 min</p><p>Leek soup</p><p>20 min</p><p>Enjoy</p>",
        "Pea soup\n10 min\n\nBread\n5 min\n\nLeek soup\n20 min\n",
    ],
)
def test_the_repeating_unit_is_found(text):
    assert entries(text) == ["Pea soup|10 min", "Leek soup|20 min"]


def test_a_line_that_stands_before_each_mark_belongs_to_it():
    assert entries("<p>10 min<h3>Pea soup</h3><p>20 min<h3>Leek soup</h3><p>Enjoy") == [
        "10 min|Pea soup",
        "20 min|Leek soup",
    ]


def test_entries_are_found_across_sections_of_any_size():
    text = "<section><h2>May</h2><ul><li>Pea soup<li>Leek soup</ul></section><section><ul><li>Kale soup</ul></section>"
    assert entries(text) == ["Pea soup", "Leek soup", "Kale soup"]


def test_a_page_where_nothing_repeats_is_one_entry():
    assert entries("<h1>Pea soup</h1><p>10 min</p><p>Pea soup is green.</p>") == ["Pea soup|10 min|Pea soup is green."]


def test_an_excerpt_of_a_row_keeps_its_header_and_its_way_back():
    page = read_page(document("<table><tr><th>Dish<th>Time<tr><td>Pea<td>10<tr><td>Leek<td>20</table>"))
    excerpt = Excerpt(page, [page.blocks[2]])
    cell = excerpt.page.blocks[1].cells[1]
    assert (excerpt.page.text, excerpt.page[cell.header]) == ("Dish\tTime\nLeek\t20", "Time")
    assert page[excerpt.to_whole(cell)] == "20"


def test_elements_that_say_the_same_are_told_apart_whatever_the_reader_drops_or_repeats():
    page = read_page(
        document(
            "<title>Soup</title><p hidden>Soup</p><p>- <i>Soup</i></p><p>- <i>Soup</i><script>Soup</script></p>"
            "<table><tr><th>Day<th>Dish<tr><td rowspan=2>Monday<td>Bread<tr><td><i>Soup</i></table>"
        )
    )
    elements = ElementSpans(page)
    starts = [match.start() for match in re.finditer("Soup", page.text)][1:]
    assert [elements.span_of(element) for element in elements.root.iter("i")] == [Span(at, at + 4) for at in starts]
