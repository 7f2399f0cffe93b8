import pytest
from support.pages import items, lines, read

from ontoextract.page.model import Role


def cells(page, row):
    return [(page[cell], cell.column, cell.header and page[cell.header]) for cell in page.blocks[row].cells]


@pytest.mark.parametrize(
    "header",
    [
        "<th>Step<th>Round 1<th>Round 2",
        "<td><b>Step</b><td><b>Round 1</b><td><b>Round 2</b>",
        "<td><td>Round 1<td>Round 2",
    ],
)
def test_cells_know_their_column_and_header(header):
    page = read(f"<table><tr>{header}<tr><td>Papers<td><td>5 Feb</table>")
    assert lines(page, Role.ROW)[1] == "Papers\t5 Feb"
    assert cells(page, 1)[1] == ("5 Feb", 2, "Round 2")


def test_a_bold_first_row_of_values_is_no_header():
    page = read("<table><tr><td><b>Papers</b><td><b>5 Feb 2027</b><tr><td>Reply<td>9 Mar 2027</table>")
    assert cells(page, 1) == [("Reply", 0, None), ("9 Mar 2027", 1, None)]


def test_spans_shift_columns():
    page = read("<table><tr><th>Track<th colspan=2>When<tr><td rowspan=2>Ink<td>a<td>b<tr><td>c<td>d</table>")
    assert cells(page, 2) == [("c", 1, "When"), ("d", 2, "When")]


def test_lines_of_a_cell_are_joined():
    assert lines(read("<table><tr><td>Papers<td>5 Feb<br>9 Feb</table>")) == ["Papers\t5 Feb 9 Feb"]


def test_cells_of_equal_height_are_zipped():
    page = read("<table><tr><td>Papers<br>Reply<td>5 Feb<br>9 Mar</table>")
    assert lines(page, Role.ROW) == ["Papers\t5 Feb", "Reply\t9 Mar"]


def test_a_layout_table_gives_ordinary_blocks_around_its_data_table():
    page = read(
        "<table><tr><td><ul><li>Ink<li>Nibs</ul><td><h2>Dates</h2><table><tr><td>Papers<td>5 Feb</table></table>"
    )
    assert items(page) == [(1, "Ink"), (1, "Nibs")]
    assert (lines(page, Role.HEADING), lines(page, Role.ROW)) == (["Dates"], ["Papers\t5 Feb"])


def test_terms_and_descriptions_are_consecutive_blocks_of_one_group():
    page = read("<dl><dt>Papers:<dd>5 Feb<dt>Reply:<dd>9 Mar</dl>")
    assert lines(page, Role.TEXT) == ["Papers:", "5 Feb", "Reply:", "9 Mar"]
    assert len({block.group for block in page.blocks}) == 1
