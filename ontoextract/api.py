"""The Python API. `ontoextract.__all__` lists it, and docs/python.md describes it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontoextract.claims.claims import Claims
from ontoextract.claims.outputs import as_json
from ontoextract.claims.provenance import relative_turtle, resolve, source_graph
from ontoextract.common.urls import normal_address
from ontoextract.domain.domain import Domain, load_domain, prefixes_of
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import SourceError
from ontoextract.extraction.page_extraction import PageExtraction
from ontoextract.rdf.facts import DEFAULT_BASE
from ontoextract.services import pipeline
from ontoextract.sources.document import Document
from ontoextract.sources.formats import identify
from ontoextract.sources.gather import gather
from ontoextract.sparql import stored
from ontoextract.sparql.query_engine import evaluate
from ontoextract.sparql.query_results import flat_rows, parse_table, parse_triples
from ontoextract.sparql.query_types import N_TRIPLES, RESULTS_JSON, QueryRequest, QueryResponse
from ontoextract.store.db.ledger import require_store
from ontoextract.store.entities.records import Records
from ontoextract.store.reader import open_snapshot
from ontoextract.store.store_domains import store_domains
from ontoextract.store.writer import open_writer

if TYPE_CHECKING:
    from rdflib import Graph

Source = bytes | str | os.PathLike[str]
"""A page's bytes; or a file, a folder or an `http(s)` URL, as on the command line."""
Record = dict[str, Any]
_BYTES = "(bytes)"


@dataclass(frozen=True)
class Extraction:
    """What one page says. The fields are those of `extract --format jsonl`."""

    source: str
    kind: str
    lang: str
    records: list[Record]
    problems: list[dict[str, str]]
    _claims: Claims = field(repr=False, compare=False)
    _domain: Domain = field(repr=False, compare=False)

    def graph(self, base: str = DEFAULT_BASE) -> "Graph":
        """The page's claims, with the evidence for each value."""
        from ontoextract.rdf.rdflib_bridge import to_graph

        return to_graph(resolve(relative_turtle(source_graph(self._claims)), base), self._domain.prefixes)


@dataclass(frozen=True)
class Ingestion:
    """What became of one page."""

    source: str
    outcome: str
    """`new`, `changed`, `unchanged`, `failed`, or another word of the summary of `ingest`."""
    kind: str | None = None
    problems: tuple[str, ...] = ()
    """Why it failed, or what SHACL withheld."""


def extract(source: Source, *, url: str | None = None, domain: str | os.PathLike[str] = DEFAULT_DOMAIN) -> Extraction:
    """Read one page. With bytes, `url` says where they are from. Raises SourceError if it cannot be read."""
    documents = _documents(source, url)
    first, second = next(documents, None), next(documents, None)
    if first is None or second is not None:
        raise SourceError(str(source), "it is not exactly one page: use extract_all")
    (found,) = _extractions([first], domain)
    if isinstance(found, SourceError):
        raise found
    return found


def extract_all(
    *sources: Source, domain: str | os.PathLike[str] = DEFAULT_DOMAIN
) -> Iterator[Extraction | SourceError]:
    """Read every page of files, folders, mailboxes and archives, in order. An error takes its page's place."""
    return _extractions((found for source in sources for found in _documents(source, None)), domain)


class Store:
    """A store's folder. Nothing is held open between calls, so each sees the newest snapshot and none needs closing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def ingest(
        self, *sources: Source, url: str | None = None, domain: str | os.PathLike[str] | None = None
    ) -> list[Ingestion]:
        """Extract, validate, store and publish; by default for each of the store's domains."""
        domains = store_domains(self.folder, os.fspath(domain) if domain else None) or [load_domain(DEFAULT_DOMAIN)]
        with open_writer(self.folder) as writer:
            return [
                Ingestion(it.source, "failed", problems=(it.cause,))
                if isinstance(it, SourceError)
                else Ingestion(it.source, it.change, it.kind, it.violations)
                for each in domains
                for it in pipeline.ingest(
                    (found for source in sources for found in _documents(source, url)),
                    each,
                    writer,
                )
            ]

    def query(self, query: str, parameters: Mapping[str, object] | None = None) -> list[dict[str, Any]]:
        """The flat rows of a stored query's name, a file or SPARQL text. It runs in this process, with no limit."""
        return list(flat_rows(*parse_table(self._answer(query, parameters or {}, (RESULTS_JSON, N_TRIPLES)))))

    def graph(self, query: str = "CONSTRUCT WHERE { ?s ?p ?o }") -> "Graph":
        """The merged graph, or what a CONSTRUCT or DESCRIBE query makes of it."""
        from ontoextract.rdf.rdflib_bridge import to_graph

        return to_graph(parse_triples(self._answer(query, {}, (N_TRIPLES,))), prefixes_of(store_domains(self.folder)))

    def records(self) -> list[Record]:
        """The merged records, as `export --format jsonl` prints them."""
        with open_snapshot(self.folder) as snapshot:
            return [it for domain in store_domains(self.folder) for it in Records(snapshot.graph, domain)]

    def _answer(self, query: str, parameters: Mapping[str, object], accept: tuple[str, ...]) -> QueryResponse:
        with open_snapshot(self.folder) as snapshot:
            domains = store_domains(self.folder) or [load_domain(DEFAULT_DOMAIN)]
            values = {name: str(value) for name, value in parameters.items()}
            text = stored.find_query(query, stored.stored_queries(domains)).bind(values, date.today(), written_as="")
            return evaluate(QueryRequest(text, accept, prefixes_of(domains)), snapshot)


def open_store(folder: str | os.PathLike[str], *, create: bool = False, base: str | None = None) -> Store:
    """With `create`, a missing store is made, and its IRIs start with `base`. Raises StoreError."""
    path = Path(folder).absolute()
    if not create:
        require_store(path)
    if create or base:
        with open_writer(path, base):
            pass
    return Store(path)


def _documents(source: Source, url: str | None) -> Iterator[Document | SourceError]:
    if not isinstance(source, bytes):
        if url:
            raise TypeError("url is for a page that is given as bytes")
        yield from gather([os.fspath(source)])
    elif url and not normal_address(url):
        yield SourceError(url, "not an http(s) address")
    else:
        try:
            media_type = identify(url or _BYTES, source, None)
            yield Document(url or _BYTES, source, media_type, datetime.now(UTC), url and normal_address(url))
        except SourceError as error:
            yield error


def _extractions(
    documents: Iterable[Document | SourceError], domain: str | os.PathLike[str]
) -> Iterator[Extraction | SourceError]:
    return pipeline.extract(documents, load_domain(os.fspath(domain)).compile(), _as_extraction)


def _as_extraction(document: Document, reading: PageExtraction, claims: Claims, domain: Domain) -> Extraction:
    return Extraction(**as_json(document, reading, claims, domain), _claims=claims, _domain=domain)
