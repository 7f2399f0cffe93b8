from datetime import date

import pytest
from support.pages import items, lines, read, texts

from ontoextract.page.model import Region, Role

FILLER = "<p>The makers of quills meet each summer to compare their nibs, inks and blotters.</p>"


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>gone</script>",
        "<template><p>gone</p></template>",
        "<!-- gone -->",
        "<svg><title>gone</title><text>gone</text></svg>",
        "<select><option>gone</select>",
        "<p hidden>gone</p>",
        "<p style='DISPLAY : none'>gone</p>",
        "<style>/* old */ p.past, #x {display:none}</style><p class='a past'>gone</p><p id=x>gone</p>",
        "<span class=sr-only>gone</span>",
        "<noscript>Turn on JavaScript</noscript>",
    ],
)
def test_what_a_reader_does_not_see_is_dropped_but_not_what_follows(unseen):
    assert lines(read(f"{FILLER}{unseen}kept"))[1:] == ["kept"]


@pytest.mark.parametrize(
    "seen",
    [
        "<style>@media print {.x {display:none}}</style><p class=x>kept",
        "<style>.x {display:none} .x.on {display:block}</style><p class='x on'>kept",
        "<style>div.x {display:none}</style><p class=x>kept",
        "<div role=tabpanel hidden>kept</div>",
        "<div class=accordion-body style='display:none'>kept</div>",
        "<button aria-controls=d></button><div id=d hidden>kept</div>",
    ],
)
def test_what_is_shown_or_a_click_reveals_is_kept(seen):
    assert lines(read(FILLER + seen))[1:] == ["kept"]


def test_a_page_that_hides_everything_is_read_anyway():
    assert lines(read("<body style='display:none'><p>Quills</p>")) == ["Quills"]


@pytest.mark.parametrize(
    "html",
    ["<html><body><p>a</p></body></html><p>last", "<font size=2>a<br>" * 5000 + "last", "<div>a" * 5000 + "<p>last"],
    ids=["after the end", "unclosed font", "unclosed div"],
)
def test_broken_structure_loses_no_text(html):
    assert lines(read(html))[-1] == "last"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("1<sup>st</sup> <b>C</b>onference", "1st Conference"),
        ("<span>20</span><span>27</span> <span>Neur</span><span>IPS</span>", "2027 NeurIPS"),
        ("<span>Papers due</span><span>5 March</span>", "Papers due 5 March"),
        ("<div style='display:flex'><span>ink</span><span>flow</span></div>", "ink flow"),
        ("5 March<span class=badge>new</span>", "5 March new"),
        ("<a href=a>one</a><a href=b>two</a>", "one two"),
        ("March <del>5</del>12", "March 5 12"),
        ("(<s>5</s>th)", "(5th)"),
        ("co&shy;op\u200berate&nbsp; now\x07", "cooperate now"),
        ("SimpÃ³sio â€“ â€œSÃO JOÃOâ€\x9d", "Simpósio – “SÃO JOÃO”"),
        ("“AMANHÃ” veriﬁed", "“AMANHÃ” verified"),
    ],
)
def test_words_are_parted_and_spelt_as_they_are_seen(html, text):
    assert read(html).text == text


@pytest.mark.parametrize(
    "old",
    [
        "<s>5 <b>March</b></s>",
        "<strike>5 March </strike>",
        "<span style='text-decoration: red line-through'>5 March</span>",
        "<span class=was>5 March</span>",
        "<span class=text-decoration-line-through>5 March</span>",
        "~~5 March~~",
    ],
)
def test_struck_text(old):
    page = read(f"<style>.was {{text-decoration: line-through}}</style><p>Due: {old} 19 March")
    assert page.text == "Due: 5 March 19 March"
    assert texts(page, page.struck) == ["5 March"]


def test_links_are_made_absolute_by_the_canonical_address():
    page = read(
        "<html lang=pt-BR><link rel=canonical href='https://quill.example/a/'>"
        "<p>See <a href='b.html'>the <b>rules</b></a> (or https://ink.example/x)."
    )
    assert (page.url, page.language) == ("https://quill.example/a/", "pt")
    assert [(page[link], link.target) for link in page.links] == [
        ("the rules", "https://quill.example/a/b.html"),
        ("https://ink.example/x", "https://ink.example/x"),
    ]
    assert texts(page, page.bold) == ["rules"]


def test_the_fetched_address_beats_the_declared_one():
    page = read("<meta property=og:url content='https://a.example/'>x", url="https://b.example/")
    assert page.url == "https://b.example/"


def test_alt_text_counts_only_as_a_whole_heading():
    page = read("<h1><img alt='QUILL 2027'></h1><h2><img alt=pen>Dates</h2><p><img alt=logo>")
    assert lines(page) == ["QUILL 2027", "Dates"]


def test_real_lists_nest_and_share_a_group():
    page = read("<ul><li><p>Ink<ul><li>- Flow<br>and drying</ul><li>Nibs</ul><ul><li>Other</ul>")
    assert items(page) == [(1, "Ink"), (2, "Flow"), (2, "and drying"), (1, "Nibs"), (1, "Other")]
    assert [block.continues for block in page.blocks] == [False, False, True, False, False]
    assert len({block.group for block in page.blocks[:4]}) == 1
    assert page.blocks[4].group != page.blocks[0].group


@pytest.mark.parametrize(
    "html",
    [
        "<p>• Ink<br>• Nibs",
        "<p>– Ink<p>– Nibs",
        "<p>🖋️ Ink<p>📜 Nibs",
        "<p>1. Ink<p>2. Nibs",
        "(a) Ink<br>(b) Nibs",
        "<table><tr><td>•<td>Ink<tr><td>•<td>Nibs</table>",
    ],
)
def test_typed_bullets_make_a_list(html):
    page = read(html)
    assert items(page) == [(1, "Ink"), (1, "Nibs")]
    assert page.blocks[0].group == page.blocks[1].group


@pytest.mark.parametrize("line", ["<b>Key dates</b>", "<font size=5>Key dates</font>", "KEY DATES", "Key dates:"])
def test_a_line_that_is_set_off_is_a_heading(line):
    heading, text = read(f"<p>{line}<br>None yet").blocks
    assert (heading.role, heading.level, text.heading) == (Role.HEADING, 7, 0)


@pytest.mark.parametrize("line", ["Papers: 5 March", "5 March 2027", "September 5", "22 de agosto"])
def test_a_bold_value_is_no_heading(line):
    (block,) = read(f"<p><b>{line}</b>").blocks
    assert (block.role, block.emphasised) == (Role.TEXT, True)


def test_blocks_know_the_heading_they_stand_under():
    page = read("<title>T</title><h1>A</h1><h2>B<br>b</h2><p>c<nav><h2>Menu</h2></nav><p>d<h2>E</h2>")
    assert [block.heading for block in page.blocks] == [None, None, 1, 1, 2, None, 2, 1]


def test_lines_of_one_card_share_more_ancestors():
    first, second, third = (set(b.ancestors) for b in read("<div><p>a<p>b</div><div><p>c</div>").blocks)
    assert len(first & second) > len(second & third)


def test_regions():
    page = read(
        "<header><h1>Banner</h1><nav><a href=a>Home</a></nav></header>"
        "<p><a href=a>Call</a><p><a href=b>Venue</a><p><a href=c>People</a>"
        f"{FILLER}<p><a href='https://a.example'>Ana</a><p><a href='https://b.example'>Bo</a>"
        "<p><a href='https://c.example'>Cy</a><div class=site-footer>Imprint</div>"
    )
    assert [page[b] for b in page.blocks if b.region is Region.NAVIGATION] == ["Home", "Call", "Venue", "People"]
    assert [page[b] for b in page.blocks if b.region is Region.FOOTER] == ["Imprint"]


def test_an_unclosed_menu_does_not_swallow_the_page():
    assert read("<nav>" + "<p>Ink and nibs" * 50).blocks[-1].region is Region.MAIN


@pytest.mark.parametrize(
    ("html", "needs_script"),
    [
        ("<div id=app></div><script src=app.js></script>", True),
        ("<noscript>This site needs JavaScript.</noscript>", True),
        (FILLER + "<script src=app.js></script>", False),
        ("<p>Soon", False),
    ],
)
def test_needs_script(html, needs_script):
    assert read(html).needs_script is needs_script


def test_preformatted_text_keeps_its_styles():
    page = read("<pre>\nPapers     <s>5 March</s> 9 March\n * Ink\n * Nibs</pre>")
    assert lines(page) == ["Papers\t5 March 9 March", "Ink", "Nibs"]
    assert texts(page, page.struck) == ["5 March"]


@pytest.mark.parametrize(
    "head", ["<I>Tue Feb  2 14:05:49 CST 2027</I><!--beginarticle-->", "<!--X-Date: 2 Feb 2027 10:00 &#45;0500 -->"]
)
def test_a_list_archive_page_is_a_mail(head):
    page = read(f"<a href=1>Previous message</a> <a href=2>[ thread ]</a>{head}<pre>&gt; Hello</pre>")
    assert (page.is_mail, page.written, lines(page)[-1]) == (True, date(2027, 2, 2), "Hello")


def test_a_browser_notes_where_it_saved_the_page_from():
    assert read("<!-- saved from url=(0027)https://quill.example/2027/ --><p>Ink").url == "https://quill.example/2027/"
