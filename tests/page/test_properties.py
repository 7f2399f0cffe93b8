import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.pages import read

from ontoextract.errors import SourceError
from ontoextract.page.model import Role
from ontoextract.sources.document import MediaType

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

TAGS = ["p", "div", "b", "s", "span", "h2", "ul", "li", "table", "tr", "td", "th", "pre", "nav", "dl", "dt", "html"]
MARKUP = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")] + ["<br>", "<a href=x>", "<td rowspan=2>"]
WORDS = [
    "Ink",
    "flow of the",
    "SIMPÓSIO",
    "ação",
    "5 March",
    "Due:",
    "–",
    "“nib”",
    "http://a.example",
    " ",
    "\n",
    "\n\n",
]
LAYOUT = ["* ", "- ", "1. ", "2. ", "> ", "***", "====", "~~", "**", "....", "\t", "    ", "|", "#", "o ", "•"]
ODDITIES = ["\r", "\0", "\u200b", "\u0301", "\x85", "\u2028", "&#0;", "&#13;", "Subject: ", "From: ", "=?utf-8?b?x?="]


def soup(*pieces):
    return st.lists(st.sampled_from([piece for group in pieces for piece in group]), max_size=60).map("".join)


def assert_well_formed(page):
    assert page.text == "\n".join(page[block] for block in page.blocks)
    assert not re.search(r"[^\S \t\n]|\s\s|^\s|\s$|[\x00-\x08]", page.text)
    for index, block in enumerate(page.blocks):
        assert block.start < block.end
        assert "\n" not in page[block]
        assert block.heading is None or (block.heading < index and page.blocks[block.heading].role is Role.HEADING)
        assert (block.level > 0) == (block.role in (Role.HEADING, Role.ITEM))
        assert [page[cell] for cell in block.cells] == (page[block].split("\t") if block.role is Role.ROW else [])
    for span in (*page.links, *page.struck, *page.bold):
        assert span.start < span.end
        assert page.block_at(span.start).contains(span)


@pytest.mark.parametrize("media_type", [MediaType.HTML, MediaType.TEXT, MediaType.MARKDOWN, MediaType.MAIL])
@seeded
@given(soup(MARKUP, WORDS, LAYOUT, ODDITIES))
def test_blocks_tile_the_text_and_spans_lie_within_them(media_type, text):
    assert_well_formed(read(text, media_type))


@seeded
@given(st.binary(max_size=200), st.sampled_from(MediaType))
def test_any_bytes_give_a_page_or_a_source_error(content, media_type):
    try:
        page = read(content, media_type)
    except SourceError as error:
        assert "\n" not in str(error)
    else:
        assert_well_formed(page)


@seeded
@given(soup(MARKUP, ["Ink", "nib ", "ação"]))
def test_no_visible_letter_is_lost(html):
    assert "".join(read(html).text.split()) == "".join(re.sub("<[^>]*>", "", html).split())


SAVED_AS = {
    "Windows-1252": lambda text: text.encode("cp1252"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without BOM": lambda text: text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "NBSP": lambda text: re.sub(" (?!href|rowspan)", "\xa0", text),
}


@seeded
@given(soup(MARKUP, WORDS, LAYOUT), st.sampled_from([MediaType.HTML, MediaType.TEXT]))
def test_the_way_a_file_was_saved_makes_no_difference(text, media_type):
    text = "A first line, which is long enough to show the byte order of UTF-16\n" + text
    clean_text = read(text, media_type)
    for name, save in SAVED_AS.items():
        assert read(save(text), media_type) == clean_text, name


@seeded
@given(soup(MARKUP, WORDS))
def test_the_case_of_tags_makes_no_difference(html):
    assert read(re.sub(r"</?\w+", lambda tag: tag[0].upper(), html)) == read(html)
