"""Read pages into a validated knowledge graph, guided by an ontology. Only what `__all__` lists is public."""

from importlib import import_module
from typing import TYPE_CHECKING

from ontoextract.errors import KnowledgeError, OntoextractError, QueryError, SourceError, StoreError

if TYPE_CHECKING:
    from ontoextract.api import Extraction, Ingestion, Store, extract, extract_all, open_store

__all__ = [
    "Extraction",
    "Ingestion",
    "KnowledgeError",
    "OntoextractError",
    "QueryError",
    "SourceError",
    "Store",
    "StoreError",
    "extract",
    "extract_all",
    "open_store",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API is loaded on first use, so that `--help` need not wait for it."""
        if name in __all__:
            return getattr(import_module("ontoextract.api"), name)
        raise AttributeError(f"module 'ontoextract' has no attribute '{name}'")
