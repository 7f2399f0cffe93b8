"""Claims: what one page says to one domain, about nodes of its own, once it has passed the gate."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from functools import cache
from hashlib import sha256
from urllib.parse import quote

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import derive_shortcuts, link_concepts
from ontoextract.claims.masking import mask, mask_value, public_address
from ontoextract.claims.page_location import PageLocation, locate_page
from ontoextract.claims.validation import Validator, Withheld
from ontoextract.domain.domain import Domain
from ontoextract.extraction.page_extraction import PAGE_NODES, PageExtraction, Problem
from ontoextract.page.model import Page
from ontoextract.rdf.facts import Evidence, Fact, Facts, local
from ontoextract.rdf.namespaces import local_name
from ontoextract.sources.document import Document

_KEY_LENGTH = 16


@dataclass(frozen=True)
class Claims:
    graph: NamedNode
    """Names the source's graph, and the page in it."""
    domain: str
    address: NamedNode | None
    kind: NamedNode
    language: str
    text_hash: str
    retrieved: datetime
    dated: datetime
    """When the page said this: the day on which a mail was sent, or else when it was retrieved."""
    whereabouts: PageLocation
    records: tuple[NamedNode, ...]
    facts: Facts
    withheld: tuple[Withheld, ...]
    problems: tuple[Problem, ...]

    @property
    def kind_name(self) -> str:
        return local_name(self.kind).lower()


def origin_of(document: Document) -> str:
    """What makes two documents the same source. Private: it may hold a local path."""
    if document.path:
        place = document.path.as_uri()
    elif document.url:
        place = document.url
    else:
        place = f"sha256:{sha256(document.content).hexdigest()}"
    return f"{place}#{quote(document.member, errors='replace')}" if document.member else place


def graph_name(origin: str, domain: str) -> NamedNode:
    key = sha256(f"{domain} {origin}".encode(errors="replace")).hexdigest()
    return local(f"source/{key[:_KEY_LENGTH]}")


def make_claims(document: Document, page: Page, reading: PageExtraction, domain: Domain) -> Claims:
    graph = graph_name(origin_of(document), domain.name)

    @cache
    def name(node: NamedNode) -> NamedNode:
        return NamedNode(f"{graph.value}#{node.value.removeprefix(str(PAGE_NODES))}")

    found = [
        Fact(
            name(fact.subject),
            fact.property,
            name(fact.value)
            if isinstance(fact.value, NamedNode) and fact.value in PAGE_NODES
            else mask_value(fact.value),
            _masked(fact.evidence),
        )
        for fact in reading.facts
    ]
    records = [name(record) for record in reading.records]
    stated = (fact for fact in found if fact.property not in domain.shortcuts)
    passage = Validator(domain).validate(
        Facts(domain.ontology.with_superclasses(stated)).reached_from(records), records
    )
    problems = [replace(problem, message=mask(problem.message)) for problem in reading.problems]
    problems += [
        Problem("warning", f"{domain.ontology.short(fact.property)} is a shortcut: it is derived, not extracted")
        for fact in found
        if fact.property in domain.shortcuts
    ]
    return Claims(
        graph=graph,
        domain=domain.name,
        address=public_address(page.url or document.url),
        kind=reading.kind,
        language=reading.language,
        text_hash=sha256(page.text.encode(errors="replace")).hexdigest(),
        retrieved=document.retrieved,
        dated=datetime.combine(page.written, time(), UTC) if page.written else document.retrieved,
        whereabouts=locate_page(document, page),
        records=tuple(record for record in records if passage.facts.describes(record)),
        facts=link_concepts(derive_shortcuts(passage.facts, domain), domain),
        withheld=passage.withheld,
        problems=(*problems, *passage.problems),
    )


def _masked(evidence: Evidence | None) -> Evidence | None:
    if evidence is None or (masked := mask(evidence.quote)) == evidence.quote:
        return evidence
    return replace(evidence, quote=masked)
