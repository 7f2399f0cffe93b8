"""A domain's selectors pick what they pick in parsel, which is how the docs define them."""

import pytest
from parsel import Selector
from support.extracting import document

from ontoextract.page.html.selectors import select
from ontoextract.page.html.tree import parse_as_written, parse_html
from ontoextract.page.page_reader import read_page
from ontoextract.recognizers.page_features import find_selected

ROOT = parse_as_written('<p class="due date">1 <b>May</b></p><a href="/cfp">Call</a>')


@pytest.mark.parametrize(
    "xpath",
    ["//p", "//p//text()", "//@href", "count(//p)", "//a[re:test(@href, 'CFP', 'i')]", "//*[has-class('due')]"],
)
def test_xpath(xpath):
    expected = [selected.root for selected in Selector(root=ROOT, type="html").xpath(xpath)]
    assert select(ROOT, None, xpath) == expected != []


def test_css_can_pick_text_and_attributes():
    assert select(ROOT, "b::text, a::attr(href)", None) == ["May", "/cfp"]


def test_broken_xpath_is_named():
    with pytest.raises(ValueError, match=r"XPath error: .* in //p\["):
        select(ROOT, None, "//p[")


@pytest.mark.parametrize("html", ["", " \0 ", "<!-- only a comment -->"])
def test_a_page_without_elements_has_a_root(html):
    assert parse_as_written(html).tag == "html"


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ("<html><body><p>Leek</p><p>Pea</p></body></html><p>Advert</p>", "body > p:last-child"),
        ("<p>Leek</br> soup</p><p>Pea<br></p>", "p:has(br)"),
        ("<p><font>Pea</font></p>" + "<font>" * 3000 + "Leek", "p > font"),
    ],
    ids=["after the end", "closing break", "deep nesting"],
)
def test_a_data_extractor_selects_in_broken_markup_as_parsel_does(html, css):
    expected = Selector(text=html, type="html").css(css).xpath("string()").getall()
    assert [datum.text for datum in find_selected(read_page(document(html)), css, None)] == expected != []


def test_a_page_that_needs_no_repair_is_parsed_once():
    html = "<html><body><p>Leek</p></body>\n</html>\n"
    assert parse_html(html) is parse_as_written(html)
