"""The ledger's readings: what one domain read in one version of a source."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import datetime
from functools import lru_cache

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims, graph_name, origin_of
from ontoextract.claims.provenance import (
    claimed_facts,
    moved,
    relative,
    relative_turtle,
    resolve,
    source_graph,
    with_evidence,
)
from ontoextract.claims.validation import Withheld
from ontoextract.rdf.facts import Facts, local, path_of
from ontoextract.rdf.namespaces import PROV
from ontoextract.sources.document import Document
from ontoextract.store.db.codecs import compress_text, decompress_text, timestamp
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.saved_pages import page_digest


def is_current(ledger: Ledger, document: Document, domain: str, knowledge: str) -> bool:
    """Whether these bytes, from this source, were already read with this knowledge."""
    found = ledger.value(
        """SELECT 1 FROM sources JOIN readings ON source = sources.id WHERE origin = ? AND domain = ?
           AND retired IS NULL AND coalesce(passed_over, readings.page) = ? AND knowledge = ? AND url IS ?""",
        *(origin_of(document), domain, page_digest(document), knowledge, document.url),
    )
    return bool(found)


def current_reading(ledger: Ledger, source: int, domain: str) -> tuple[int | None, str | None]:
    """Its id, and the digest of its page."""
    rows = ledger.run(
        "SELECT id, page FROM readings WHERE source = ? AND domain = ? AND retired IS NULL", source, domain
    )
    return rows.fetchone() or (None, None)


def save_reading(ledger: Ledger, reading: int | None, claims: Claims, **columns: object) -> int:
    """In place of what the reading said before, if there is one."""
    columns |= {
        "graph": path_of(claims.graph),
        "domain": claims.domain,
        "address": claims.address.value if claims.address else None,
        "kind": claims.kind.value,
        "language": claims.language,
        "read": timestamp(),
        "whereabouts": json.dumps(asdict(claims.whereabouts) if claims.records else {}),
        "problems": json.dumps([asdict(problem) for problem in claims.problems]),
        "claims": compress_text(relative_turtle(source_graph(claims))),
    }
    if reading is None:
        reading = ledger.insert("readings", **columns)
    else:
        ledger.update("readings", reading, **columns)
    ledger.insert("journal", graph=path_of(claims.graph))
    replace_withheld(ledger, "reading", reading, claims.withheld)
    return reading


def retire(ledger: Ledger, reading: int, when: str) -> None:
    """Keep the claims under a name of their own, for the source's name goes to what it says now."""
    path, domain = ledger.run("SELECT graph, domain FROM readings WHERE id = ?", reading).fetchone()
    old, new = local(path), graph_name(f"{path} {when}", domain)
    ledger.insert("journal", graph=path)
    facts = moved(load_facts(ledger, reading), old, new)
    ledger.update("readings", reading, graph=path_of(new), retired=when, passed_over=None)
    rewrite(ledger, reading, facts)
    ledger.run("UPDATE members SET node = replace(node, ?, ?) WHERE reading = ?", path, path_of(new), reading)


def rewrite(ledger: Ledger, reading: int, facts: Facts) -> None:
    path = graph_of(ledger, reading)
    ledger.update("readings", reading, claims=pack_facts(local(path), facts))
    ledger.insert("journal", graph=path)


def in_place_of(ledger: Ledger, reading: int, claims: Claims) -> Claims:
    """Claims that were made anew from a saved page, with the name and the time that the reading has."""
    path, dated = ledger.run("SELECT graph, dated FROM readings WHERE id = ?", reading).fetchone()
    graph = local(path)
    records = tuple(NamedNode(record.value.replace(claims.graph.value, graph.value)) for record in claims.records)
    times = load_facts(ledger, reading).get(graph, PROV.generatedAtTime)
    retrieved = datetime.fromisoformat(times[0].value.value if times else dated)
    facts = moved(claims.facts, claims.graph, graph)
    return replace(claims, graph=graph, records=records, facts=facts, retrieved=retrieved)


def graph_of(ledger: Ledger, reading: int) -> str:
    return str(ledger.value("SELECT graph FROM readings WHERE id = ?", reading))


def load_facts(ledger: Ledger, reading: int) -> Facts:
    return unpack_facts(ledger.value("SELECT claims FROM readings WHERE id = ?", reading))


def pack_facts(graph: NamedNode, facts: Facts) -> bytes:
    return compress_text(relative_turtle(with_evidence(graph, facts)))


@lru_cache(maxsize=32)  # Each further page of a site needs those before it.
def unpack_facts(packed: bytes | None) -> Facts:
    return claimed_facts(resolve(decompress_text(packed))) if packed else Facts()


def replace_withheld(ledger: Ledger, column: str, owner: int | str, withheld: Iterable[Withheld]) -> None:
    """The owner is a reading or an entity, as the column says."""
    ledger.run(f"DELETE FROM withheld WHERE {column} = ?", owner)
    for entry in withheld:
        for subject, property_, value, evidence in entry.facts:
            row: dict[str, object] = {column: owner, "component": entry.constraint.value, "message": entry.message}
            row |= {"subject": relative(subject), "property": relative(property_), "value": relative(value)}
            if evidence:
                row |= {"quote": evidence.quote, "start": evidence.start, "end": evidence.end}
                row |= {"extractor": evidence.extractor.value, "confidence": evidence.confidence}
            ledger.insert("withheld", **row)
