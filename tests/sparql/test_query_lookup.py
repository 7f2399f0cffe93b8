from datetime import UTC, datetime

import pytest
from support.readings import SCI, deadline, event, place, put, quill, science, topic

from ontoextract.domain.stored_queries import parse_query
from ontoextract.errors import QueryError
from ontoextract.sparql.query_engine import evaluate
from ontoextract.sparql.query_lookup import stored_queries
from ontoextract.sparql.query_results import parse_table, term_text
from ontoextract.sparql.query_types import RESULTS_JSON, QueryRequest
from ontoextract.store.reader import open_snapshot
from ontoextract.store.writer import open_writer

QUERIES = stored_queries([science()])
NOW = datetime(2027, 3, 19, 12, tzinfo=UTC)
TRICKY = '" } } # \\u0022 \\ \n'
CASES = [
    ("events", {}, "acronym", ["NIB", "QUILL", "OFF"]),
    ("upcoming-deadlines", {}, "date", ["2027-03-19", "2027-04-01"]),
    ("upcoming-deadlines", {"from": "2027-01-01"}, "date", ["2027-01-05", "2027-03-19", "2027-04-01"]),
    ("by-topic", {"topic": "INK"}, "topics", ["Ink flow"]),
    ("by-topic", {"topic": TRICKY}, "acronym", ["NIB"]),
    ("by-country", {"country": "br"}, "acronym", ["NIB"]),
    ("evidence", {"acronym": "nib"}, "quote", ["acronym: NIB", "startDate: 2027-05-01", "date: 2027-01-05"]),
]


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    deadlines = [deadline("Submission", "2027-01-05"), deadline("Submission", "2027-04-01", "posters")]
    nib = {"type": SCI.ScientificEvent, "acronym": "NIB", "startDate": "2027-05-01", "deadline": deadlines}
    with open_writer(folder) as writer:
        put(writer, "a", quill())
        put(writer, "b", nib | {"location": place(countryCode="BR"), "topic": topic(TRICKY)})
        put(writer, "c", event(acronym="OFF", status=SCI.Cancelled, deadline=deadlines))
    with open_snapshot(folder) as snapshot:
        yield snapshot


@pytest.mark.parametrize(("name", "values", "column", "expected"), CASES)
def test_stored_queries(snapshot, name, values, column, expected):
    text = QUERIES[name].bind(values, NOW)
    columns, rows = parse_table(evaluate(QueryRequest(text, (RESULTS_JSON,)), snapshot))
    assert [term_text(row[columns.index(column)]) for row in rows] == expected


def test_every_stored_query_has_a_summary():
    assert {name for name, query in QUERIES.items() if query.summary} == set(QUERIES)


@pytest.mark.parametrize(
    ("name", "values", "said"),
    [
        ("by-topic", {}, "--param topic="),
        ("events", {"topic": "x"}, "no parameter 'topic'"),
        ("upcoming-deadlines", {"from": "2027-02-30"}, "type date"),
    ],
)
def test_wrong_parameters_are_named(name, values, said):
    with pytest.raises(QueryError, match=said):
        QUERIES[name].bind(values, NOW)


@pytest.mark.parametrize("value", ["NaN", "1e999999999", "1.2.3"])
def test_a_decimal_is_written_in_digits(value):
    query = parse_query("# @param n decimal\nASK { VALUES ?n { UNDEF } }")
    assert '"-0.5"^^' in query.bind({"n": "-.5"}, NOW)
    with pytest.raises(QueryError, match="type decimal"):
        query.bind({"n": value}, NOW)


@pytest.mark.parametrize(
    ("text", "said"), [("# @param n colour\nASK {}", "should read"), ("# @param n iri\nASK {}", "UNDEF")]
)
def test_wrong_declarations_are_named(text, said):
    with pytest.raises(QueryError, match=said):
        parse_query(text)
