"""The data behind a site: one snapshot of the graph, and the parts of the private ledger that may be shown."""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

from pyoxigraph import DefaultGraph, NamedNode

from ontoextract.claims.masked_text import MaskedText
from ontoextract.claims.provenance import Statement, statements_of
from ontoextract.domain.domain import Domain, prefixes_of
from ontoextract.errors import StoreError
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import WEB
from ontoextract.services.review import snapshot_changes
from ontoextract.store.curation.dataset_settings import DatasetSettings, read_settings
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.history import Change
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.format_1 import text_from_saved_page
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.store.store_domains import store_domains
from ontoextract.web.pages.domain_terms import DomainTerms
from ontoextract.web.pages.unnamed_file import UnnamedFile

Result = TypeVar("Result")
_MAX_CACHED_PAGES = 64


class SiteData:
    """Read access to the store's newest snapshot, which stays open for as long as this object is referenced."""

    def __init__(self, store: Path, domains: Sequence[Domain], terms: DomainTerms | None = None) -> None:
        self.store = store
        self._stack = ExitStack()
        weakref.finalize(self, self._stack.close)
        self.snapshot = self._stack.enter_context(open_snapshot(store))
        self.graph = self.snapshot.graph
        self.base = self.snapshot.pointer.base
        self.domains = list(domains)
        self.terms = terms or DomainTerms(domains)
        self.prefixes = prefixes_of(domains)
        self.lock = threading.Lock()
        """Guards what must be created only once, however many requests arrive together."""
        self.dumps: dict[str, tuple[DatasetSettings, UnnamedFile]] = {}
        """The dumps that have been written so far, by path, each with the settings that it states."""
        self._load_text = lru_cache(_MAX_CACHED_PAGES)(_load_text)

    @cached_property
    def records(self) -> dict[Domain, MergedRecords]:
        return {domain: MergedRecords(self.snapshot, domain) for domain in self.domains}

    def latest(self) -> "SiteData":
        """Return the data of the store's newest snapshot: this object, unless a newer one has been written."""
        if self.snapshot.pointer == read_pointer(self.store):
            return self
        return SiteData(self.store, self.domains, self.terms)

    def node(self, path: str) -> NamedNode:
        """Return the IRI of a path under the store's base."""
        return NamedNode(self.base + path)

    def path(self, node: Value) -> str | None:
        """Return a node's path under the store's base, or None if it lies elsewhere."""
        is_under_base = isinstance(node, NamedNode) and node.value.startswith(self.base)
        return node.value.removeprefix(self.base) if is_under_base else None

    def statements_about(self, node: NamedNode) -> list[Statement]:
        return statements_of(self.graph.quads_for_pattern(node, None, None, DefaultGraph()))

    def statements_pointing_to(self, node: NamedNode) -> list[Statement]:
        return statements_of(self.graph.quads_for_pattern(None, None, node, DefaultGraph()))

    def values(self, node: NamedNode, property_: NamedNode, graph: NamedNode | None = None) -> Iterator[Value]:
        """Return a node's values for a property, in a named graph or else in the default graph."""
        return self.snapshot.values(node, property_, graph)

    def subjects(self, property_: NamedNode, value: Value) -> Iterator[NamedNode]:
        """Return the nodes that have this value for a property, in the default graph."""
        quads = self.graph.quads_for_pattern(None, property_, value, DefaultGraph())
        return (subject for subject, _, _ in statements_of(quads))

    def settings(self) -> DatasetSettings:
        return _read_ledger(self.store, read_settings) or DatasetSettings()

    def changes(self, entity: str) -> list[Change]:
        """Return the history of an entity, as far as the snapshot reaches."""
        return _read_ledger(self.store, lambda ledger: snapshot_changes(ledger, self.snapshot, entity)) or []

    def last_read(self, entity: str) -> datetime | None:
        """Return when an entity's site was last read. Only the ledger knows: a quiet refresh writes no snapshot."""
        time = _read_ledger(self.store, lambda ledger: ledger.source_states.last_read(entity))
        return datetime.fromisoformat(time) if time else None

    def redirect_target(self, path: str) -> str | None:
        """Return where a path that has no statements leads, or None if it was never minted.

        A merged entity leads to the one that absorbed it, and a part to its record. Anything else leads to itself.
        """

        def look_up(ledger: Ledger) -> str | None:
            if not (iri := ledger.iris.get(path)):
                return None
            target = ledger.iris.follow(path)
            return ledger.iris.follow(iri.owner) if target == path and iri.owner else target

        return _read_ledger(self.store, look_up)

    def retired_paths(self) -> list[str]:
        """Return the paths that were minted once, and have no statements now."""
        paths = _read_ledger(self.store, lambda ledger: ledger.iris.without_description()) or []
        return [path for path in paths if not self.statements_about(self.node(path))]

    def saved_text(self, graph: NamedNode) -> MaskedText | None:
        """Return the text into which a source's offsets point, if the ledger still has it."""
        text_hash = next(self.values(graph, WEB.textHash, graph), None)
        return self._load_text(self.store, self.path(graph), text_hash.value) if text_hash else None


def open_site_data(store: Path, domain: str | None) -> SiteData:
    """Return the data of a store's newest snapshot, for the named domain or else for all that the store has."""
    # Opening a snapshot first checks the store, and builds the graph if a restored ledger has none yet.
    with open_snapshot(store):
        return SiteData(store, store_domains(store, domain))


def _read_ledger(store: Path, look_up: Callable[[Ledger], Result]) -> Result | None:
    """Run a look-up, or return None if the ledger cannot be read: the site then works without what it holds."""
    with suppress(StoreError, OSError), open_ledger(store) as ledger:
        return look_up(ledger)
    return None


def _load_text(store: Path, graph: str, text_hash: str) -> MaskedText | None:
    text = _read_ledger(store, lambda ledger: ledger.readings.text(graph) or text_from_saved_page(ledger, graph))
    # The ledger may already hold a later version of the page than the snapshot does.
    return text if text and text.original_hash == text_hash else None
