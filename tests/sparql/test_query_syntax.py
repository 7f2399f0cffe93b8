import pytest

from ontoextract.sparql.query_guard import bad_syntax

ALL = "SELECT * { ?s ?p ?o }"


def explain(query):
    return bad_syntax(query, "https://events.example/", {"sci": "https://science.example/"})


@pytest.mark.parametrize(
    ("query", "marked", "said"),
    [
        (f"{ALL}\nORDER BYY (?s)\nLIMIT 3", "BYY", "line 2, column 7: 'BYY' is not expected here: did you mean BY?"),
        (f"# it's {{\r\n{ALL}\r\nLIMT 3", "LIMT", "line 3, column 1: 'LIMT' is not expected here: did you mean LIMIT?"),
        ("ASK { ?s ?p '''é\n😀''' ) }", ")", "line 2, column 6: ')' is not expected here"),
        ("ASK { ?s sci:a/foo:b ?o }", "sci:a/foo:b", "the prefix 'foo:' is not known"),
        ("ASK { ?service x:service ?o }", "x:service", "the prefix 'x:' is not known"),
        (
            "ASK { ?s ?p ?o\n ?a ?b ?c }",
            "?a",
            "line 2, column 2: '?a' is not expected here: is a '.' missing before it",
        ),
        ("ASK { ?s ?p ?o FILTER (?o < 3 }", "}", "is a ')' missing before it?"),
        ("ASK {\n OPTIONAL { ?s ?p ?o }\n", "{", "line 1, column 5: this '{' is never closed"),
        (f"{ALL} ORDER BY # what?", "BY", "the query ends too soon, after 'BY'"),
        ('ASK { ?s ?p "abc }\nLIMIT 1', '"abc }', "this string is not closed"),
        ("ASK { ?s ?p <https://a.example/b c> }", "<https://a.example/b c>", "is not a valid IRI"),
        ("select ?o { { SELECT * { ?s ?p ?o } } } GROUP BY ?s", "select", "neither in GROUP BY nor inside"),
        ("select * { { SELECT ?o { ?s ?p ?o } GROUP BY ?s } }", "SELECT", "neither in GROUP BY nor inside"),
        (f"{ALL} GROUP BY ?s", "SELECT", "SELECT * cannot be used with GROUP BY"),
        ("SELECT ?s ?s { ?s ?p ?o }", "SELECT", "names a variable twice"),
        ("SELECT (1 AS ?s) { ?s ?p ?o }", "SELECT", "already in use"),
        ("ASK { ?s ?p ?o BIND (1 AS ?o) }", "BIND", "already in use"),
        ("ASK { VALUES (?a ?b) { (1) } }", "VALUES", "each row of VALUES needs one value"),
        ("ASK { \x1b[2J }", "\x1b", "'\N{REPLACEMENT CHARACTER}' is not expected here"),
    ],
)
def test_a_syntax_error_is_placed_and_named(query, marked, said):
    error = explain(query)
    assert said in error.message
    assert query[slice(*error.span)] == marked


def test_a_query_of_comments_is_empty():
    assert explain("# to do\n").message == "bad query: it is empty"
