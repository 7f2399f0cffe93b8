"""The literal forms in which values are stored. A failure here means that the store format has changed."""

import zlib
from datetime import datetime, timedelta, timezone
from hashlib import sha256

import pytest
from pyoxigraph import Literal, NamedNode

from ontoextract.claims.page_location import PageLocation
from ontoextract.claims.provenance import relative_turtle
from ontoextract.extraction.page_extraction import Problem
from ontoextract.identity.node_keys import digest
from ontoextract.rdf.facts import Evidence, Fact, local
from ontoextract.store.db import codecs
from ontoextract.store.store_files import Pointer

FORMS = [
    (
        "location",
        PageLocation(("a.example/é",), ("a.example",), ("a.example/b",), True),
        '{"locations": ["a.example/\\u00e9"], "folders": ["a.example"], "links": ["a.example/b"], "is_web_page": true}',
    ),
    ("location", None, "{}"),
    ("problems", [Problem("warning", "odd")], '[{"severity": "warning", "message": "odd"}]'),
    (
        "profile",
        codecs.StoredProfile((NamedNode("urn:Class"),), {"ex:name": ["quill"]}, False, True),
        '{"classes": ["urn:Class"], "values": {"ex:name": ["quill"]}, "listed": false, "alone": true}',
    ),
    ("ages", {"ab12": ("2027-01-02", True)}, '{"ab12": ["2027-01-02", true]}'),
    ("join_entry", codecs.JoinEntry("person/1", True, "urn:p", ["ab"]), '["person/1", true, "urn:p", ["ab"]]'),
    ("hints", (("name", "José"),), '[["name", "José"]]'),
    ("hints", (), "[]"),
    (
        "filters",
        codecs.StoredFilters(("a",), ("b",), ("/c",), ("/d",)),
        '{"hosts": ["a"], "skipped_hosts": ["b"], "paths": ["/c"], "skipped_paths": ["/d"]}',
    ),
    (
        "search",
        codecs.SearchParameters("café", "rank", "pt", 20, None, "a.example", ("city=Porto",), True),
        '{"phrase": "café", "mode": "rank", "language": "pt", "limit": 20, "filter": null, "site": "a.example", '
        '"where": ["city=Porto"], "synonyms": true}',
    ),
    (
        "pointer",
        Pointer("7-ab", "cd", 7, "https://b.example/", {"mine": "/mine"}, "oxigraph 0.5", 1, "ef"),
        '{\n  "snapshot": "7-ab",\n  "store": "cd",\n  "entry": 7,\n  "base": "https://b.example/",\n'
        '  "domains": {\n    "mine": "/mine"\n  },\n  "engine": "oxigraph 0.5",\n  "format": 1,\n'
        '  "vocabulary": "ef"\n}',
    ),
]


@pytest.mark.parametrize(("codec", "value", "stored"), FORMS, ids=[form[0] for form in FORMS])
def test_a_value_has_its_stored_form_and_comes_back(codec, value, stored):
    assert getattr(codecs, f"encode_{codec}")(value) == stored
    assert getattr(codecs, f"decode_{codec}")(stored) == value


def test_a_summary_is_sorted_and_compressed_and_an_empty_one_is_null():
    summary = {"b": codecs.SummaryLine("x/1", "city", "Porto"), "a": codecs.SummaryLine("x/1", "name", "Quill")}
    stored = codecs.encode_summary(summary)
    assert zlib.decompress(stored) == b'{"a": ["x/1", "name", "Quill"], "b": ["x/1", "city", "Porto"]}'
    assert codecs.decode_summary(stored) == summary
    assert (codecs.encode_summary({}), codecs.decode_summary(None)) == (None, {})


def test_a_time_is_in_utc_with_microseconds():
    moment = datetime(2027, 3, 19, 1, tzinfo=timezone(timedelta(hours=2)))
    assert codecs.timestamp(moment) == "2027-03-18T23:00:00.000000+00:00"


@pytest.mark.parametrize(
    ("part", "hashed"),
    [
        ("josé", "josé"),
        (NamedNode("urn:Class"), "<urn:Class>"),
        (None, "None"),
        (True, "True"),
        (12, "12"),
        ([], "[]"),
        (["é", "it's", "a\nb"], """['é', "it's", 'a\\nb']"""),
        (("urn:p", "v"), "('urn:p', 'v')"),
    ],
)
def test_the_text_that_is_hashed_for_each_part_of_a_key(part, hashed):
    assert digest("first", part) == sha256(f"first\0{hashed}".encode()).hexdigest()[:32]


def test_an_object_with_no_stored_form_cannot_be_part_of_a_key():
    with pytest.raises(TypeError):
        digest(PageLocation())


def test_the_evidence_of_one_property_is_read_without_the_rest():
    wanted, other, node = (NamedNode(f"https://terms.example/{name}") for name in ("wanted", "other", "node"))
    evidence = Evidence(f'["{node.value}", "{wanted.value}", ', 0, 9, node, 0.5, graph=node)
    values = (wanted, Literal("["), Literal(evidence.quote))
    data = codecs.encode_evidence(Fact(node, name, value, evidence) for name in (wanted, other) for value in values)
    expected = [fact for fact in codecs.decode_evidence(data, "") if fact.property == wanted]
    assert len(expected) == 3
    assert codecs.decode_evidence(data, "", only=wanted) == expected


def test_only_our_own_iris_are_relative_in_stored_turtle():
    ours, theirs = local("event/é"), NamedNode("https://terms.example/ontoextract:/a")
    statements = [(ours, theirs, theirs), (ours, theirs, Literal("<ontoextract:/a>\n")), (theirs, theirs, ours)]
    assert relative_turtle(statements).splitlines() == [
        f"<event/é> {theirs} {theirs} .",
        f'<event/é> {theirs} "<ontoextract:/a>\\n" .',
        f"{theirs} {theirs} <event/é> .",
    ]
