"""Extractions and claims built by hand, for the tests of everything after extraction."""

import shutil
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.claims import make_claims
from ontoextract.claims.record_views import record_json
from ontoextract.domain.domain import load_domain
from ontoextract.extraction.page_extraction import PAGE_NODES, PageExtraction, Verdict
from ontoextract.page.model import Page
from ontoextract.rdf.facts import Evidence, Fact
from ontoextract.rdf.namespaces import RDF, SCHEMA, WEB, XSD, Namespace
from ontoextract.sources.document import Document, MediaType

SCI = Namespace("https://w3id.org/ontoextract/science#")
RULE = NamedNode("https://rules.example/byHand")
SCHEMA_TERMS = {"name", "startDate", "endDate", "url", "location"}
DATATYPES = dict.fromkeys(("startDate", "endDate", "date", "opens", "replaces"), XSD.date) | {
    "time": XSD.time,
    "instant": XSD.dateTime,
}


def science():
    return load_domain("science")


def event(**values):
    return {"type": [SCI.ScientificEvent, SCI.Conference]} | values


def deadline(kind, date, track="main", **values):
    return {"type": SCI.Deadline, "kind": SCI[kind], "date": date, "trackKey": track} | values


def topic(name):
    return {"type": SCI.Topic, "name": name}


def place(**values):
    return {"type": SCI.Place} | values


def member(name, affiliation=None, role="Chair"):
    organization = affiliation and {"type": SCI.Organization, "name": affiliation}
    person = {"type": SCI.Person, "name": name}
    return {"type": SCI.CommitteeRole, "roleName": role, "person": person, "affiliation": organization}


def quill(**changes):
    """Return a complete, valid event. A change to None removes a value."""
    submission = {"instant": "2027-03-19T23:59:59-12:00", "utcOffset": "-12:00", "replaces": ["2027-03-05"]}
    values = {
        "name": "Conference on Quill Systems",
        "acronym": "QUILL",
        "year": 2027,
        "startDate": "2027-06-14",
        "endDate": "2027-06-17",
        "location": place(city="Porto", countryCode="PT", geoNames=NamedNode("https://sws.geonames.org/2735943/")),
        "deadline": [deadline("Submission", "2027-03-19", **submission), deadline("Notification", "2027-04-20")],
        "topic": [topic("Nib design"), topic("Ink flow")],
        "committeeRole": [member("Ada Reed", "University of Vellum")],
    }
    return event(**values | changes)


def reading(*records, kind=WEB.Content):
    """Return a `PageExtraction`. Each value has the quote 'key: value', and less confidence than the one before."""
    facts, numbers = [], count()

    def describe(values):
        node = PAGE_NODES[f"n{next(numbers)}"]
        for key, given in values.items():
            property_ = RDF.type if key == "type" else (SCHEMA if key in SCHEMA_TERMS else SCI)[key]
            if given is None:
                continue
            for value in given if isinstance(given, list) else [given]:
                if isinstance(value, dict):
                    facts.append(Fact(node, property_, describe(value), None))
                else:
                    facts.append(found(node, key, property_, value))
        return node

    def found(node, key, property_, value):
        term = value if isinstance(value, NamedNode | Literal) else Literal(value, datatype=DATATYPES.get(key))
        quote, start = f"{key}: {term.value}", 100 * len(facts)
        evidence = Evidence(quote, start, start + len(quote), RULE, 0.9 - len(facts) / 1000, (("cue", 2.0),))
        return Fact(node, property_, term, None if key == "type" and value != SCI.Conference else evidence)

    nodes = tuple(describe(record) for record in records)
    return PageExtraction((Verdict(kind, 1.0, ()),), "en", nodes, tuple(facts))


def document(name="quill.html", content=b"a page", day=1):
    retrieved = datetime(2027, 1, day, tzinfo=UTC)
    return Document(name, content, MediaType.HTML, retrieved, path=Path("/home/someone/private") / name)


def claims(*records, kind=WEB.Content, source=None, url=None, domain=None):
    page = Page("a page", (), url=url)
    return make_claims(source or document(), page, reading(*records, kind=kind), domain or science())


def record(found, domain=None):
    return record_json(found.facts, found.records[0], domain or science())


def put(writer, name, *records, day=1, kind=WEB.Content, domain=None):
    """Store a page with these records, and merge it."""
    domain = domain or science()
    source = document(name, repr((records, kind)).encode(), day)
    writer.remember_domain(domain)
    receipt = writer.store_page(source, claims(*records, kind=kind, source=source, domain=domain), domain)
    writer.merge()
    return receipt


def extended_science(folder, **files):
    """Return a copy of the domain, with further Turtle: `ontologies="..."`, `shapes="..."`."""
    shipped = science().folders
    prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in science().prefixes.items())
    for part in ("ontologies", "shapes", "queries"):
        shutil.copytree(getattr(shipped, part), folder / part)
    for part, turtle in files.items():
        (folder / part / "zz-mine.ttl").write_text(prefixes + turtle)
    return load_domain(folder).compile()
