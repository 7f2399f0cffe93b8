"""`Claims`: the validated facts that one domain read from one page, about nodes that belong to that page."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from functools import cache
from hashlib import sha256
from urllib.parse import quote

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import derive_shortcuts, link_concepts
from ontoextract.claims.masked_text import MaskedText
from ontoextract.claims.masking import mask, mask_evidence, mask_value, public_address
from ontoextract.claims.page_location import PageLocation, locate_page
from ontoextract.claims.validation import Validator, Withheld
from ontoextract.domain.domain import Domain
from ontoextract.extraction.page_extraction import PAGE_NODES, PageExtraction, Problem
from ontoextract.extraction.script_needs import ScriptNeed
from ontoextract.page.model import Page
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import local_name
from ontoextract.sources.document import Document

_GRAPH_KEY_LENGTH = 16


@dataclass(frozen=True)
class Claims:
    graph: NamedNode
    """The name of the source's graph, which is also the page's IRI in it."""
    domain: str
    address: NamedNode | None
    """The page's address on the web, if it has one."""
    kind: NamedNode
    language: str
    text_hash: str
    text: MaskedText | None
    """The page's text, for the store to show quotes in. None if it must not be kept."""
    retrieved: datetime
    dated: datetime
    """When the page said this: the day on which a mail or its original was sent, or else when it was retrieved."""
    location: PageLocation
    records: tuple[NamedNode, ...]
    """The things that the page describes, its own subject first."""
    facts: Facts
    withheld: tuple[Withheld, ...]
    problems: tuple[Problem, ...]
    script_need: ScriptNeed | None = None

    @property
    def kind_name(self) -> str:
        """The page's kind as JSON shows it, such as `content`."""
        return local_name(self.kind).lower()


def origin_of(document: Document) -> str:
    """Return the string that identifies a document's source. It may hold a local path, so it is never published."""
    if document.path:
        origin = document.path.as_uri()
    elif document.url:
        origin = document.url
    else:
        origin = f"sha256:{sha256(document.content).hexdigest()}"
    return f"{origin}#{quote(document.member, errors='replace')}" if document.member else origin


def graph_name(origin: str, domain: str) -> NamedNode:
    """Return the name of the graph for one source as one domain reads it. The name does not reveal the origin."""
    key = sha256(f"{domain} {origin}".encode(errors="replace")).hexdigest()
    return local(f"source/{key[:_GRAPH_KEY_LENGTH]}")


def make_claims(document: Document, page: Page, extraction: PageExtraction, domain: Domain) -> Claims:
    """Mask and validate the facts that were extracted from a page, and add those that are derived from them."""
    graph = graph_name(origin_of(document), domain.name)
    records = [_in_graph(record, graph) for record in extraction.records]
    problems = [replace(problem, message=mask(problem.message)) for problem in extraction.problems]
    facts = []
    for fact in _masked_in_graph(extraction.facts, graph, problems):
        if fact.property in domain.shortcuts:
            message = f"{domain.ontology.short(fact.property)} is a shortcut: it is derived, not extracted"
            problems.append(Problem("warning", message, "extracted-shortcut"))
        else:
            facts.append(fact)
    typed = Facts(domain.ontology.with_superclasses(facts)).reached_from(records)
    result = Validator(domain).validate(typed, records)
    text = MaskedText.of(page)
    written = extraction.written or page.written
    return Claims(
        graph=graph,
        domain=domain.name,
        address=public_address(page.url or document.url),
        kind=extraction.kind,
        language=extraction.language,
        text_hash=text.original_hash,
        text=text,
        retrieved=document.retrieved,
        dated=datetime.combine(written, time(), UTC) if written else document.retrieved,
        location=locate_page(document, page),
        records=tuple(record for record in records if result.facts.describes(record)),
        facts=link_concepts(derive_shortcuts(result.facts, domain), domain),
        withheld=result.withheld,
        problems=(*problems, *result.problems),
        script_need=extraction.script_need,
    )


def _in_graph(node: NamedNode, graph: NamedNode) -> NamedNode:
    """Return the IRI that one of extraction's nodes has in the source's graph."""
    return NamedNode(f"{graph.value}#{node.value.removeprefix(str(PAGE_NODES))}")


def _masked_in_graph(facts: Iterable[Fact], graph: NamedNode, problems: list[Problem]) -> Iterable[Fact]:
    """Yield the facts with their nodes named in the source's graph, and with mail addresses masked.

    A value that cannot be masked is left out, and reported in `problems`.
    """
    rename = cache(_in_graph)
    for subject, property_, value, evidence in facts:
        is_node = isinstance(value, NamedNode) and value in PAGE_NODES
        try:
            new_value = rename(value, graph) if is_node else mask_value(value)
        except ValueError:
            message = f"{local_name(property_)} left out: the link holds a mail address"
            problems.append(Problem("warning", message, "private-link"))
            continue
        yield Fact(rename(subject, graph), property_, new_value, mask_evidence(evidence) if evidence else None)
