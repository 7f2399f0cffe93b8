"""Read pages into a validated knowledge graph, guided by an ontology. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from ontoextract.errors import (
    KnowledgeError,
    NotFoundError,
    OntoextractError,
    QueryError,
    SourceError,
    StoreError,
    UsageError,
)

if TYPE_CHECKING:
    from ontoextract.api import Store, draft_domain, extract, extract_all, init, learn, open_store
    from ontoextract.authoring.drafting.draft_report import DraftedField, DraftReport
    from ontoextract.authoring.learning.learn import LearntTurtle
    from ontoextract.events.alerts.alert import Alert
    from ontoextract.events.watch_list import WatchedSeries
    from ontoextract.services.correct import CorrectionReport, ForgetReport, LinkReport, StoredCorrection
    from ontoextract.services.crawl import CrawledAddress, CrawlReport
    from ontoextract.services.explain_record import RecordExplanation
    from ontoextract.services.export import ExportReport
    from ontoextract.services.extract import Extraction
    from ontoextract.services.ingest import Ingestion
    from ontoextract.services.link_register import RorReport
    from ontoextract.services.new_project import ProjectReport
    from ontoextract.services.publish import PublishReport
    from ontoextract.services.review import ConflictingValue, RecordChange, ReviewEntry
    from ontoextract.services.search import FoundPassage, SavedSearch, SearchReport
    from ontoextract.services.validate import ValidationIssue, ValidationReport
    from ontoextract.services.watch import WatchReport
    from ontoextract.services.watch_crawl import SeriesStatus
    from ontoextract.store.curation.outdated_corrections import OutdatedCorrection
    from ontoextract.store.curation.page_reasons import ExplainedPage, JoinReason
    from ontoextract.store.curation.value_reasons import LosingValue, WinningValue

__all__ = [
    "Alert",
    "ConflictingValue",
    "CorrectionReport",
    "CrawlReport",
    "CrawledAddress",
    "DraftReport",
    "DraftedField",
    "ExplainedPage",
    "ExportReport",
    "Extraction",
    "ForgetReport",
    "FoundPassage",
    "Ingestion",
    "JoinReason",
    "KnowledgeError",
    "LearntTurtle",
    "LinkReport",
    "LosingValue",
    "NotFoundError",
    "OntoextractError",
    "OutdatedCorrection",
    "ProjectReport",
    "PublishReport",
    "QueryError",
    "RecordChange",
    "RecordExplanation",
    "ReviewEntry",
    "RorReport",
    "SavedSearch",
    "SearchReport",
    "SeriesStatus",
    "SourceError",
    "Store",
    "StoreError",
    "StoredCorrection",
    "UsageError",
    "ValidationIssue",
    "ValidationReport",
    "WatchReport",
    "WatchedSeries",
    "WinningValue",
    "draft_domain",
    "extract",
    "extract_all",
    "init",
    "learn",
    "open_store",
]

_LAZY_MODULES = (
    "api",
    "services.review",
    "services.search",
    "services.validate",
    "services.watch",
    "store.curation.outdated_corrections",
    "store.curation.page_reasons",
    "store.curation.value_reasons",
    "authoring.drafting.draft_report",
    "authoring.learning.learn",
)
"""Between them, these define or import every public name but the errors."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import the API on first use, so that `--help` does not wait for it."""
        if name in __all__:
            for module in _LAZY_MODULES:
                if value := getattr(import_module(f"ontoextract.{module}"), name, None):
                    return value
        raise AttributeError(f"module 'ontoextract' has no attribute '{name}'")
