"""The shipped shapes, judged by pyshacl alone, and the fast path against it."""

import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode
from support.readings import SCI, claims, deadline, quill, science

from ontoextract.claims.fast_path import FastPath
from ontoextract.claims.shacl import check_facts, check_graph
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import RDF, SCHEMA, SH, XSD, local_name
from ontoextract.rdf.rdflib_bridge import to_graph

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

SHAPES = science().shapes.triples
NODE = local("node")
CONSTRAINTS = [
    pytest.param(shape, constraint, id=f"{local_name(shape)}-{local_name(SHAPES.one(constraint, SH.path))}")
    for shape in SHAPES.subjects(SH.property)
    for constraint in SHAPES.objects(shape, SH.property)
]


def day(text):
    return Literal(text, datatype=XSD.date)


def failures(shape, path, *values):
    facts = [Fact(NODE, RDF.type, SHAPES.one(shape, SH.targetClass)), *(Fact(NODE, path, value) for value in values)]
    return {result.constraint for result in check_graph(Facts(facts).quads, science()) if result.path == path}


@pytest.mark.parametrize(("shape", "constraint"), CONSTRAINTS)
def test_each_property_shape_can_fail(shape, constraint):
    found = failures(shape, SHAPES.one(constraint, SH.path), Literal("a", language="en"), Literal("b", language="en"))
    assert found - {SH.MaxCountConstraintComponent}
    assert (SH.MaxCountConstraintComponent in found) == bool(SHAPES.one(constraint, SH.maxCount))


@pytest.mark.parametrize(
    ("class_", "path", "good", "bad"),
    [
        (SCI.Conference, SCHEMA.startDate, day("2028-02-29"), day("2027-02-29")),
        (SCI.Conference, SCHEMA.startDate, day("2027-02-01"), day("2027-02-01Z")),
        (SCI.Workshop, SCHEMA.name, Literal("a"), Literal(" ")),
        (SCI.School, SCHEMA.url, NamedNode("HTTPS://a.example/"), NamedNode("javascript:alert(1)")),
        (SCI.Journal, SCI.year, Literal(2027), Literal(27)),
        (SCI.Journal, SCI.year, Literal(2027), Literal(20270)),
        (SCI.Journal, SCI.year, Literal(2027), Literal("2027", datatype=XSD.int)),
        (SCI.Symposium, SCI.editionNumber, Literal(1), Literal(0)),
        (SCI.Deadline, SCI.utcOffset, Literal("+05:30"), Literal("+25:00")),
        (
            SCI.Deadline,
            SCI.instant,
            Literal("2027-03-19T23:59:59Z", datatype=XSD.dateTime),
            Literal("2027-03-19T23:59:59", datatype=XSD.dateTime),
        ),
        (SCI.Place, SCI.countryCode, Literal("PT"), Literal("Portugal")),
        (SCI.Organization, SCI.basedIn, Literal("PT"), Literal("Portugal")),
    ],
)
def test_values_on_each_side_of_the_line(class_, path, good, bad):
    for value, fails in ((good, False), (bad, True)):
        facts = Facts([Fact(NODE, RDF.type, class_), Fact(NODE, path, value)])
        assert any(result.path == path for result in check_facts(facts, science())) == fails


def test_required_values():
    required = {SCI.Deadline: {SCI.kind, SCI.date, SCI.trackKey}, SCI.CommitteeRole: {SCI.person}}
    required |= {SCI.Topic: {SCHEMA.name}, SCI.Conference: set()}
    for class_, paths in required.items():
        results = check_graph(Facts([Fact(NODE, RDF.type, class_)]).quads, science())
        assert {result.path for result in results} == paths


SOUND = claims(quill(deadline=[deadline("Submission", "2027-03-19"), deadline("Notification", "2027-04-20")])).facts
EVENT, SUBMISSION = (
    next(fact.subject for fact in SOUND if fact.value == item) for item in (SCI.Conference, SCI.Submission)
)
OUT_OF_ORDER = {
    "EndFollowsStart": (EVENT, SCHEMA.endDate, day("2027-06-13")),
    "NotificationFollowsSubmission": (SUBMISSION, SCI.date, day("2027-04-21")),
    "DeadlineBeforeEvent": (EVENT, SCHEMA.endDate, day("2027-04-01")),
    "DeadlineWithinAYear": (SUBMISSION, SCI.date, day("2026-06-13")),
    "PeriodOpensFirst": (SUBMISSION, SCI.opens, day("2027-03-20")),
}


@pytest.mark.parametrize("shape", SHAPES.subjects(SH.sparql), ids=local_name)
def test_each_sparql_shape_fails_on_rdflib_too_with_the_shapes_file_alone(shape):
    change = Fact(*OUT_OF_ORDER[local_name(shape)])
    changed = Facts([*(fact for fact in SOUND if fact[:2] != change[:2]), change])
    for facts, fails in ((SOUND, False), (changed, True)):
        shapes = str(science().folders.shapes / "shapes.ttl")
        _, report, _ = pyshacl.validate(to_graph(facts.quads, {}), shacl_graph=shapes)
        assert ((None, rdflib.SH.sourceShape, rdflib.URIRef(shape.value)) in report) == fails


def test_sound_facts_need_no_pyshacl():
    assert FastPath(SHAPES).suspects(claims(quill()).facts) == []


ODD_VALUES = [
    *map(day, ("2027-02-30", "2020-01-01", "2027-05-01", "2030-01-01", "20270501", "soon")),
    *map(Literal, ("", "text", "PT", 0, 2027, True)),
    Literal("24:61:00", datatype=XSD.time),
    *(SCI.Online, SCI.Abstract, SCI.Notification, SCI.Topic, SCI.Deadline, SUBMISSION),
]
PATHS = sorted({SHAPES.one(shape, SH.path) for shape in SHAPES.subjects(SH.path)}, key=str)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.data())
def test_the_fast_path_never_changes_pyshacls_verdict(data):
    facts = list(SOUND)
    for _ in range(data.draw(st.integers(1, 3))):
        index, value = data.draw(st.integers(0, len(facts) - 1)), data.draw(st.sampled_from(ODD_VALUES))
        fact = facts[index]._replace(value=value)
        added = fact._replace(property=data.draw(st.sampled_from(PATHS)))
        facts[index : index + 1] = data.draw(st.sampled_from([[], [fact], [facts[index], fact], [facts[index], added]]))
    changed = Facts(facts)
    assert set(check_facts(changed, science())) == set(check_graph(changed.quads, science()))


def test_a_literal_in_place_of_a_class_is_a_violation_and_no_crash():
    place = NamedNode("https://quill.example/place")
    facts = Facts(
        [
            Fact(NODE, RDF.type, SCI.ScientificEvent),
            Fact(NODE, SCHEMA.location, place),
            Fact(NODE, SCI.inSeries, place),
            Fact(place, RDF.type, Literal("Place")),
        ]
    )
    assert SH.ClassConstraintComponent in {result.constraint for result in check_graph(facts.quads, science())}
