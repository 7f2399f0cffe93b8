"""A log that release 0.1 wrote must still identify the quads that were published."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from ontoextract.rdf.namespaces import XSD
from ontoextract.sparql.replication.sent_log import open_sent_log

VALUES = {
    "string": "é",
    "boolean": "true",
    "double": "0.1234567890123456",
    "float": "1.1234567",
    "decimal": "0.50",
    "dateTime": "2027-03-05T23:00:00-12:00",
    "gYear": "2027",
    "gYearMonth": "2027-03",
}
QUADS = [
    Quad(NamedNode("urn:s"), NamedNode("urn:p"), Literal(text, datatype=XSD[name])) for name, text in VALUES.items()
]


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "published/bf7d019bd56d6e34/sent.sqlite"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(Path(__file__).with_name("released_sent_log.sql").read_text())
    with open_sent_log(tmp_path, "https://copy.example/sparql", create=False) as log:
        yield log


def test_what_was_sent_is_not_sent_again(log):
    assert log.compare(log.part_id(str(DefaultGraph())), QUADS) == (0, 0, len(QUADS))


def test_what_was_sent_can_be_removed(log):
    part = log.part_id(str(DefaultGraph()))
    assert log.compare(part, []) == (0, len(QUADS), 0)
    assert all(log.is_stale(part, quad) for quad in QUADS)
