import pytest
from support.pages import items, lines, read_plain, texts

from ontoextract.page.model import Role

PROSE = """\
The makers of quills meet each summer to compare their nibs, and this
year they do so in the old town hall of Porto, at the invitation of the
Guild of Scribes. Everyone who has cut a feather is welcome to bring a
well-tried recipe for ink.
"""
JOINED = " ".join(PROSE.split())


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        PROSE.replace(" the ", "  the  "),
        PROSE.replace("a\nwell-", "a well-\n"),
        "> " + PROSE.replace("\n", "\n> "),
    ],
    ids=["plain", "justified", "hyphen", "quoted"],
)
def test_wrapped_prose_is_one_block(text):
    assert lines(read_plain(text)) == [JOINED]


def test_double_spacing_is_undone():
    page = read_plain("\n".join([PROSE] * 3).replace("\n", "\n\n"))
    assert lines(page) == [JOINED] * 3
    assert len({block.group for block in page.blocks}) == 3


@pytest.mark.parametrize(
    "kept",
    [
        ["Fourth Meeting on Quill Systems", "Porto, Portugal", "14-17 June 2027"],
        ["ink flow", "nib wear on rough paper", "blotting"],
        ["Ana Reis, University of the Northern Coast and its Islands, Portugal"] * 3,
        ["Last day for the submission of full papers and posters: 5 March 2027", "Replies go out to all: 2 April 2027"],
        [JOINED, JOINED],
    ],
    ids=["banner", "topics", "people", "dates", "a paragraph a line"],
)
def test_lines_that_the_author_broke_stay_apart(kept):
    page = read_plain(PROSE + "\n" + "\n".join(kept))
    assert lines(page) == [JOINED, *kept]
    assert len({block.group for block in page.blocks[1:]}) == 1


def test_items_are_unwrapped_and_nested():
    page = read_plain("""
        * The flow of ink through nibs that were cut from goose, swan or
          Turkey feathers
            - Viscosity
            - Drying
        * Paper
        o Rag
        o Wood
        * Blotting
    """)
    assert items(page) == [
        (1, "The flow of ink through nibs that were cut from goose, swan or Turkey feathers"),
        *[(2, "Viscosity"), (2, "Drying"), (1, "Paper"), (2, "Rag"), (2, "Wood"), (1, "Blotting")],
    ]
    assert len({block.group for block in page.blocks}) == 1


@pytest.mark.parametrize("line", ["A. Reis", "6. Juni 2027", "o evento", "+351 555 0100", "1.5 pages"])
def test_what_only_looks_like_a_bullet_is_kept(line):
    assert lines(read_plain(f"{line}\nB. Lima\nJ. Sá\n"), Role.TEXT) == [line, "B. Lima", "J. Sá"]


@pytest.mark.parametrize(
    "heading", ["Topics\n------", "=====\nTopics\n=====", "*** Topics ***", "== Topics", "T O P I C S"]
)
def test_headings_lose_their_decoration(heading):
    page = read_plain(f"{heading}\nInk\n")
    assert page.text.lower() == "topics\nink"
    assert (page.blocks[0].role, page.blocks[1].heading) == (Role.HEADING, 0)


@pytest.mark.parametrize("gap", ["    ", "\t\t", " \t ", " ........ ", " . . . . . "])
def test_a_gap_between_columns_is_one_tab(gap):
    assert read_plain(f"Papers due{gap}5 March  2027").text == "Papers due\t5 March 2027"


def test_centred_lines_are_emphasised():
    page = read_plain("Meeting on Quills".center(72) + "\n" + "Porto".center(72) + "\n\n" + PROSE)
    assert [block.emphasised for block in page.blocks] == [True, True, False]


def test_terminal_colours_are_dropped():
    assert read_plain("Due \x1b[1;32m5 March\x1b[0m").text == "Due 5 March"


def test_typed_strikes_and_addresses():
    page = read_plain("~~5 March~~ 9 March, see <www.quill.example/call>.")
    assert texts(page, page.struck) == ["5 March"]
    assert [(page[link], link.target) for link in page.links] == [
        ("www.quill.example/call", "http://www.quill.example/call")
    ]
