"""With any shapes of SHACL Core, our two ways of validating agree with plain pyshacl."""

from collections import Counter
from pathlib import Path

import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from ontoextract.claims.shacl import ShaclRunner
from ontoextract.rdf.facts import Fact, Facts
from ontoextract.rdf.rdflib_bridge import to_graph
from ontoextract.rdf.turtle import Triples

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

PREFIXES = """@prefix : <http://x.example/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def violations(folder, shapes, data):
    """Assert that all three ways give the same results, and return how many there are."""
    (path := Path(folder, "shapes.ttl")).write_text(PREFIXES + shapes)
    triples = Triples([path])
    facts = Facts(Fact(*quad.triple) for quad in parse(PREFIXES + data, RdfFormat.TURTLE))
    _, report, _ = pyshacl.validate(to_graph(facts.quads, {}), shacl_graph=to_graph(triples, {}))
    expected = Counter(
        (str(report.value(result, rdflib.SH.focusNode)), str(report.value(result, rdflib.SH.sourceConstraintComponent)))
        for result in report.objects(None, rdflib.SH.result)
    )
    runner = ShaclRunner(triples, folder)
    for results in (runner.check_facts(facts), runner.check_graph(facts.quads)):
        assert Counter((result.focus.value, result.constraint.value) for result in results) == expected
    return expected.total()


def select(body):
    return f'sh:sparql [ sh:select "SELECT $this WHERE {{ {body} }}" ]'


@pytest.mark.parametrize(
    ("constraint", "data", "count"),
    [
        ("sh:property [ sh:path :p ; sh:hasValue 1 ]", "", 1),
        ("sh:property [ sh:path :p ; sh:equals :q ]", ":a :q 1 .", 1),
        ("sh:property [ sh:path :p ; sh:qualifiedValueShape [ sh:class :C ] ; sh:qualifiedMinCount 1 ]", "", 1),
        ("sh:property [ sh:path :p ; sh:minCount 1 ]", ":a :p 1 . :b a :D . :D rdfs:subClassOf :C .", 1),
        ("sh:property [ sh:path :p ; sh:in ( 1.50 ) ]", ":a :p 1.50 .", 0),
        ("sh:property [ sh:path :p ; sh:property [ sh:path :q ; sh:minCount 1 ] ]", ":a :p 1 .", 1),
        ("sh:property [ sh:path :p ; sh:closed true ]", ":a :p 1 .", 0),
        ("sh:property [ sh:path ( :p :q ) ; sh:minCount 1 ]", ":a :p 1 .", 1),
        (select("FILTER NOT EXISTS { $this <http://x.example/p> ?v }"), ":b :p 1 .", 1),
        (select("FILTER (isIRI($this))"), "", 1),
        (select("{ FILTER (BOUND($this)) } UNION { $this <http://x.example/p> 1 }"), "", 1),
        (select("$this a ?c . { FILTER ($this = <http://x.example/a>) }"), "", 1),
        (
            select("$this <http://x.example/p> ?v . OPTIONAL { $this <http://x.example/q> ?w } FILTER (!BOUND(?w))"),
            ":a :p 1 .",
            1,
        ),
        (
            """sh:property [ sh:path :p ; :forbidden "x" ] .
            :Forbidden a sh:ConstraintComponent ; sh:parameter [ sh:path :forbidden ] ;
                sh:validator [ a sh:SPARQLAskValidator ; sh:ask "ASK { FILTER ($value != $forbidden) }" ]""",
            ':a :p "x", "y" .',
            1,
        ),
    ],
)
def test_shapes_that_are_easy_to_get_wrong(tmp_path, constraint, data, count):
    assert violations(tmp_path, f":S a sh:NodeShape ; sh:targetClass :C ; {constraint} .", f":a a :C . {data}") == count


VALUES = st.sampled_from([":a", ":b", "1", "7", "1.50", "true", '"ab"', '"ab"@en', '"2027-03-05"^^xsd:date'])
PROPERTIES = st.sampled_from([":p", ":q"])
PATHS = PROPERTIES | st.sampled_from(
    [":p", "( :p :q )", "[ sh:inversePath :p ]", "[ sh:alternativePath ( :p :q ) ]", "[ sh:zeroOrMorePath :p ]"]
)
ON_VALUES = st.one_of(
    st.sampled_from(
        """sh:class :C|sh:datatype xsd:integer|sh:datatype xsd:string|sh:datatype xsd:decimal|sh:nodeKind sh:IRI|\
        sh:nodeKind sh:Literal|sh:minInclusive 2|sh:maxInclusive 2|sh:minExclusive 1|sh:maxExclusive 7|sh:minLength 2|\
        sh:maxLength 1|sh:pattern "^a"|sh:languageIn ( "en" )|sh:closed true|sh:deactivated true""".split("|")  # noqa: SIM905
    ),
    st.builds("sh:hasValue {}".format, VALUES),
    st.builds("sh:in ( {} {} )".format, VALUES, VALUES),
    st.builds("sh:{} {}".format, st.sampled_from(["equals", "disjoint"]), PROPERTIES),
)
ON_PROPERTIES = st.sampled_from(
    ["sh:minCount 1", "sh:maxCount 1", "sh:uniqueLang true", "sh:lessThan :q", "sh:lessThanOrEquals :q"]
)


def combined(inner):
    qualified = "sh:property [ sh:path {} ; sh:qualifiedValueShape [ {} ] ; sh:qualified{}Count 1 ]"
    return st.one_of(
        st.builds("sh:property [ sh:path {} ; {} ]".format, PATHS, inner | ON_PROPERTIES),
        st.builds(qualified.format, PATHS, inner, st.sampled_from(["Min", "Max"])),
        st.builds("sh:{} [ {} ]".format, st.sampled_from(["node", "not"]), inner),
        st.builds("sh:{} ( [ {} ] [ {} ] )".format, st.sampled_from(["and", "or", "xone"]), inner, inner),
    )


TARGETS = st.sampled_from(["sh:targetClass :C", "sh:targetSubjectsOf :p", "sh:targetObjectsOf :p", "sh:targetNode :a"])
STATEMENTS = st.builds("{} {} {} .".format, st.sampled_from([":a", ":b"]), PROPERTIES, VALUES) | st.sampled_from(
    [":b a :C .", ":b a :D . :D rdfs:subClassOf :C ."]
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(TARGETS, combined(st.recursive(ON_VALUES, combined, max_leaves=2)), st.lists(STATEMENTS, max_size=4))
def test_generated_shapes(tmp_path_factory, target, constraint, statements):
    shapes = f":S a sh:NodeShape ; {target} ; {constraint} ."
    violations(tmp_path_factory.getbasetemp(), shapes, " ".join([":a a :C .", *statements]))
