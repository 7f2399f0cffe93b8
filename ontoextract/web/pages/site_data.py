"""One snapshot, with the little of the ledger that may be shown beside it."""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from pyoxigraph import DefaultGraph, NamedNode

from ontoextract.claims.provenance import Statement, statements_of
from ontoextract.domain.domain import Domain, prefixes_of
from ontoextract.errors import SourceError, StoreError
from ontoextract.page.model import Page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.curation.dataset_settings import Settings, read_settings
from ontoextract.store.db.ledger import Ledger, reading_ledger
from ontoextract.store.entities import history
from ontoextract.store.entities.iris import follow
from ontoextract.store.entities.records import Records
from ontoextract.store.reader import open_snapshot
from ontoextract.store.saved_pages import saved_document
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.web.ontology_reference import Reference

Found = TypeVar("Found")
_PAGES_AT_HAND = 64


class SiteData:
    """It holds its snapshot for as long as anyone holds it."""

    def __init__(self, store: Path, domains: Sequence[Domain]) -> None:
        self.store, self._stack = store, ExitStack()
        weakref.finalize(self, self._stack.close)
        self.snapshot = self._stack.enter_context(open_snapshot(store))
        self.graph, self.base = self.snapshot.graph, self.snapshot.pointer.base
        self.domains = list(domains)
        self.prefixes = prefixes_of(domains)
        self.lock = threading.Lock()
        self._saved_page = lru_cache(_PAGES_AT_HAND)(_saved_page)

    @cached_property
    def records(self) -> dict[Domain, Records]:
        return {domain: Records(self.graph, domain) for domain in self.domains}

    @cached_property
    def references(self) -> dict[str, Reference]:
        """Each domain's ontology, by its path."""
        return {f"ontology/{domain.name}": Reference(domain) for domain in self.domains}

    @cached_property
    def scratch(self) -> Path:
        """A folder that goes when the publication does."""
        return Path(self._stack.enter_context(TemporaryDirectory(prefix="ontoextract-")))

    def node(self, path: str) -> NamedNode:
        return NamedNode(self.base + path)

    def path(self, node: Value) -> str | None:
        """None for what is not ours."""
        is_ours = isinstance(node, NamedNode) and node.value.startswith(self.base)
        return node.value.removeprefix(self.base) if is_ours else None

    def about(self, node: NamedNode) -> list[Statement]:
        return statements_of(self.graph.quads_for_pattern(node, None, None, DefaultGraph()))

    def pointing_to(self, node: NamedNode) -> list[Statement]:
        return statements_of(self.graph.quads_for_pattern(None, None, node, DefaultGraph()))

    def values(self, node: NamedNode, property_: NamedNode, graph: NamedNode | None = None) -> Iterator[Value]:
        quads = self.graph.quads_for_pattern(node, property_, None, graph or DefaultGraph())
        return (value for _, _, value in statements_of(quads))

    def settings(self) -> Settings:
        return _from_ledger(self.store, read_settings) or Settings()

    def changes(self, entity: str | None = None) -> list[history.Change]:
        """Only those that the snapshot holds."""
        reached = self.snapshot.pointer.entry
        return _from_ledger(self.store, lambda it: list(history.changes(it, None, entity, up_to=reached))) or []

    def successor(self, path: str) -> str | None:
        """Where a minted IRI with no description leads: to what it was merged into, to its record, or to itself."""

        def look_up(ledger: Ledger) -> str | None:
            if not (scope := ledger.value("SELECT scope FROM iris WHERE path = ?", path)):
                return None
            target = follow(ledger, path)
            return follow(ledger, scope[1:]) if target == path and scope.startswith("/") else target

        return _from_ledger(self.store, look_up)

    def redirected_paths(self) -> list[str]:
        unpublished = "SELECT path FROM iris WHERE path NOT IN (SELECT path FROM entities)"
        paths = _from_ledger(self.store, lambda ledger: ledger.column(unpublished)) or []
        return [path for path in paths if not self.about(self.node(path))]

    def saved_page(self, graph: NamedNode) -> Page | None:
        """The page into which the graph's offsets point, if it is kept and still reads the same."""
        text_hash = next(self.values(graph, WEB.textHash, graph), None)
        return self._saved_page(self.store, self.path(graph), text_hash.value) if text_hash else None


class SiteDataLoader:
    def __init__(self, store: Path, domains: Sequence[Domain]) -> None:
        self._store, self._domains = store, domains
        self._newest = SiteData(store, domains)

    def newest(self) -> SiteData:
        if self._newest.snapshot.pointer != read_pointer(self._store):
            self._newest = SiteData(self._store, self._domains)
        return self._newest


def _from_ledger(store: Path, look_up: Callable[[Ledger], Found]) -> Found | None:
    """A server that may not read the ledger goes on without history, redirects and context."""
    with suppress(StoreError, OSError), reading_ledger(store) as ledger:
        return look_up(ledger)
    return None


def _saved_page(store: Path, graph: str, text_hash: str) -> Page | None:
    def look_up(ledger: Ledger) -> Page | None:
        row = ledger.run("SELECT source, page FROM readings WHERE graph = ?", graph).fetchone()
        document = saved_document(ledger, *row) if row else None
        with suppress(SourceError):
            return read_page(document) if document else None
        return None

    page = _from_ledger(store, look_up)
    return page if page and sha256(page.text.encode(errors="replace")).hexdigest() == text_hash else None
