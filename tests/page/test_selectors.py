"""A domain's selectors pick what they pick in parsel, which is how the docs define them."""

import pytest
from parsel import Selector

from ontoextract.page.html.selectors import select
from ontoextract.page.html.tree import parse_as_written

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
