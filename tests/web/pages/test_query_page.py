"""The query page, in a real browser and over HTTP."""

import html
import http.client
import json

import pytest
from playwright.sync_api import expect

from ontoextract.web.query_page.downloads import DOWNLOADS
from ontoextract.web.query_page.result_view import Cell, bar_chart

FRUIT = "SELECT ?fruit ?kilos { VALUES (?fruit ?kilos) { ('pear' 9.5) ('<b>fig' UNDEF) ('Quince' 38) ('apple' 9.25) } }"
GRAPH = "CONSTRUCT WHERE { ?event sci:acronym 'QUILL' }"


def box(page):
    return page.get_by_label("SPARQL query")


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def run(page, query):
    page.goto("query")
    box(page).fill(query)
    with page.expect_navigation():
        press(page, "Run")


def download(page, label):
    with page.expect_download() as started:
        press(page, label)
    return started.value.suggested_filename, started.value.path().read_text()


def first_column(page):
    return page.locator("tbody td:first-child")


def test_run_uses_the_typed_parameter_also_after_an_edit(page):
    page.goto("query")
    page.get_by_role("link", name="by-country", exact=True).click()
    expect(page.get_by_label("country")).to_be_focused()
    page.get_by_label("country").fill("NO")
    press(page, "Run")
    expect(first_column(page)).to_have_text(["NIB"])
    assert page.url.endswith("/query?example=by-country&country=NO#result")
    box(page).fill(box(page).input_value().replace("SELECT ?acronym", "SELECT (LCASE(?acronym) AS ?short)"))
    page.get_by_label("country").fill("PT")
    box(page).press("Control+Enter")
    expect(first_column(page).first).to_have_text("quill")


def test_a_download_is_of_the_query_in_the_box(page):
    page.goto("query?example=by-country")
    page.get_by_label("country").fill("NO")
    name, text = download(page, "JSON")
    assert (name, [row["acronym"] for row in json.loads(text)]) == ("by-country-no.json", ["NIB"])
    page.goto("query?example=events")
    box(page).fill("SELECT ('=1+1' AS ?sum) {}")
    assert download(page, "CSV") == ("query.csv", "sum\n'=1+1\n")
    expect(page.get_by_role("button", name="Turtle")).to_be_hidden()
    box(page).fill(f"# Select nothing\n{GRAPH}")
    expect(page.get_by_role("button", name="TSV")).to_be_hidden()
    assert download(page, "Turtle")[0] == "query.ttl"


@pytest.mark.parametrize(("extension", "format_"), DOWNLOADS.items())
def test_each_format_is_a_named_file(client, extension, format_):
    query = GRAPH if format_.suits == "graph" else "SELECT ?acronym { [] sci:acronym ?acronym }"
    response = client.post("query", data={"query": query, "download": extension})
    assert response.headers["content-type"].startswith(format_.media_type)
    assert response.headers["content-disposition"] == f'attachment; filename="query.{extension}"'
    assert "QUILL" in response.text


@pytest.mark.parametrize(
    ("values", "status", "said"),
    [
        ({"query": FRUIT, "download": "ttl"}, 406, "Turtle needs a CONSTRUCT or DESCRIBE query"),
        ({"query": FRUIT, "download": "xls"}, 400, "choose one of csv"),
        ({"example": "by-country", "download": "csv"}, 400, "the query needs country="),
        ({"example": "absent"}, 404, "there is no stored query"),
        ({"query": ""}, 400, "it is empty"),
        ({"query": "ASK {} #".ljust(1_000_001, "x")}, 413, "larger than 1000 kB"),
        ({"query": "# @param x string\nASK { VALUES ?x { 'typed over' } }"}, 200, "Yes."),
    ],
)
def test_the_page_says_what_is_wrong_and_keeps_the_query(client, values, status, said):
    response = client.post("query", data=values, follow_redirects=True)
    assert (response.status_code, said in response.text) == (status, True)
    assert values.get("query", "") in html.unescape(response.text.partition("<textarea")[2])


def test_a_syntax_error_is_shown_and_marked_until_the_next_edit(page):
    query = "SELECT * {\n  ?s ?p '</textarea>'\n}\nORDER BYY (?s)\nLIMIT 3"
    run(page, query)
    expect(page.get_by_role("alert")).to_contain_text("line 4, column 7: 'BYY' is not expected here: did you mean BY?")
    expect(page.locator(".excerpt")).to_have_text("4 ORDER BYY (?s)")
    expect(page.locator("mark")).to_have_text(["4", "BYY"])
    expect(page.locator(".line-numbers")).to_have_text("1 2 3 4 5")
    expect(box(page)).to_have_value(query)
    box(page).press("Enter")
    expect(page.locator(".line-numbers")).to_have_text("1 2 3 4 5 6")
    expect(page.locator("mark")).to_have_text(["BYY"])


def test_a_long_query_runs_but_has_no_link(page):
    run(page, f"SELECT (STRLEN('{'é' * 40_000}') AS ?length) {{}}")
    expect(first_column(page)).to_have_text(["40000"])
    press(page, "Share")
    expect(page.locator("#shared")).to_contain_text("too long for a link")


def test_a_url_that_is_too_long_is_named(client):
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port)
    connection.request("GET", "/query?query=" + "x" * 70_000)
    assert b"send a long query by POST" in connection.getresponse().read()
    connection.close()


def test_terms_are_completed_by_keyboard(page):
    page.goto("query")
    box(page).fill("PREFIX s: <https://schema.org/>\nSELECT ?acronym { ?e ")
    box(page).press_sequentially("sci:acro")
    chosen = page.get_by_role("option", selected=True)
    expect(chosen).to_contain_text("sci:acronym")
    expect(box(page)).to_have_attribute("aria-activedescendant", chosen.get_attribute("id"))
    page.keyboard.type("\n ?ac")
    page.keyboard.press("Control+Space")
    page.keyboard.type("\n ; s:Date")
    expect(chosen).to_contain_text("s:endDate")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    page.keyboard.type(" [] } # sci:")
    expect(page.get_by_role("listbox")).to_be_hidden()
    assert box(page).input_value().endswith("{ ?e sci:acronym ?acronym ; s:startDate [] } # sci:")
    page.keyboard.type("\ns:Postal")
    expect(chosen).to_contain_text("s:PostalAddress")  # The graph uses it, but the ontology does not declare it.
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Run")).to_be_focused()


def test_a_result_is_sorted_and_charted(page):
    run(page, FRUIT)
    expect(page.locator(".chart li")).to_have_text(["pear 9.5", "<b>fig", "Quince 38", "apple 9.25"])
    widths = page.locator(".chart rect").evaluate_all("bars => bars.map(bar => bar.getBBox().width)")
    assert widths[0] / widths[2] == pytest.approx(9.5 / 38, abs=0.01)
    for column, order in [
        ("fruit", ["<b>fig", "apple", "pear", "Quince"]),
        ("kilos", ["apple", "pear", "Quince", "<b>fig"]),
        ("kilos", ["Quince", "pear", "apple", "<b>fig"]),
        ("kilos", ["pear", "<b>fig", "Quince", "apple"]),
    ]:
        page.get_by_role("button", name=column).press("Enter")
        expect(first_column(page)).to_have_text(order)


@pytest.mark.parametrize(
    ("rows", "title"),
    [
        ([["PT", 2026, 3], ["NO", 2027, 1]], "c by a and b"),
        ([[3, "PT"], [1, "NO"]], "a by b"),
        ([["QUILL", 2026], ["NIB", 2027]], None),
        ([["PT", -3], ["NO", 1]], None),
        ([["PT", 3], ["NO", "many"]], None),
        ([["PT", 3]], None),
    ],
)
def test_only_labels_and_amounts_are_charted(rows, title):
    cells = [[Cell(str(value), number=value if isinstance(value, int) else None) for value in row] for row in rows]
    chart = bar_chart("abc"[: len(rows[0])], cells)
    assert (chart and chart.title) == title


def test_only_web_addresses_become_links(page):
    run(page, "SELECT ?e ?x { VALUES (?e ?x) { (<event/nib-2020> <javascript:alert(1)>) } }")
    expect(page.locator("tbody td")).to_have_count(2)
    expect(page.locator("tbody a")).to_have_count(1)


def test_a_link_shares_what_was_typed_but_not_yet_run(page):
    page.goto("query?example=by-country")
    page.get_by_label("country").fill("NO")
    press(page, "Share")
    link = page.get_by_label("Link to this query")
    assert link.input_value().endswith("/query?example=by-country&country=NO")
    box(page).fill(FRUIT)
    press(page, "Share")
    page.goto(link.input_value())
    expect(first_column(page)).to_have_count(4)


def test_the_form_works_without_scripts(browser, address):
    with browser.new_context(base_url=address, java_script_enabled=False) as context:
        page = context.new_page()
        run(page, FRUIT)
        assert page.locator(".chart li").count() == 4
        assert download(page, "CSV")[1].startswith("fruit,kilos\npear,9.5\n")
        assert page.get_by_role("button", name="Share").is_hidden()
