"""`publish` and `settings`: copy the graph to another SPARQL store, and describe the dataset to the public."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import httpx
from pyoxigraph import DefaultGraph, NamedNode

from ontoextract.errors import UsageError
from ontoextract.services.options import PUBLISH_BATCH_SIZE, PUBLISH_TIMEOUT_SECONDS, Progress, ignore
from ontoextract.sparql.replication.replicator import ReplicationOptions, Replicator
from ontoextract.sparql.replication.sent_log import open_sent_log
from ontoextract.sparql.replication.target_connection import (
    Credentials,
    TargetConnection,
    display_url,
    parse_endpoint_url,
)
from ontoextract.sparql.replication.target_store import TargetEndpoints, TargetStore
from ontoextract.store.curation.curator import open_curator
from ontoextract.store.curation.dataset_settings import change_setting, read_settings
from ontoextract.store.reader import open_ledger, open_snapshot


@dataclass(frozen=True)
class PublishTarget:
    """Another SPARQL store, and how to talk to it."""

    url: str
    """Its SPARQL Update endpoint."""
    query_url: str | None = None
    graph_store_url: str | None = None
    graph: str | None = None
    """The named graph to write to. None means the default graph."""
    batch_size: int = PUBLISH_BATCH_SIZE
    timeout_seconds: float = PUBLISH_TIMEOUT_SECONDS


@dataclass(frozen=True)
class PublishReport:
    """The triples that `publish` changed in the other store, or would change in a dry run."""

    target: str
    """The other store's address, without credentials."""
    added: int
    removed: int
    unchanged: int
    not_found: int = 0
    """How many triples should have been removed, but were no longer there."""


def publish(
    store: Path,
    target: PublishTarget,
    *,
    evidence: bool | None = None,
    afresh: bool = False,
    withdraw: bool = False,
    dry_run: bool = False,
    progress: Progress = ignore,
) -> PublishReport:
    """Send the changes since the last call to a SPARQL Update endpoint. Credentials come from the environment."""
    if withdraw and (afresh or evidence):
        raise UsageError("--withdraw removes everything: give it without --afresh and --evidence")
    if target.batch_size < 1:
        raise UsageError(f"the batch size cannot be {target.batch_size}: give 1 or more")
    options = ReplicationOptions(_target_graph(target.graph), evidence, afresh, withdraw)
    endpoints = TargetEndpoints(
        parse_endpoint_url(target.url),
        parse_endpoint_url(target.query_url or target.url),
        parse_endpoint_url(target.graph_store_url) if target.graph_store_url else None,
    )
    credentials, name = Credentials.from_environment(os.environ), display_url(endpoints.update)
    with open_snapshot(store) as snapshot, open_sent_log(store, str(endpoints.update), create=not dry_run) as sent:
        replicator = Replicator(snapshot, sent, options)
        to_add, to_remove, unchanged = replicator.to_add, replicator.to_remove, replicator.unchanged
        if dry_run:
            return PublishReport(name, to_add, to_remove, unchanged)
        with httpx.Client(timeout=target.timeout_seconds, headers={"User-Agent": "ontoextract"}) as client:
            replicator.apply(TargetStore(TargetConnection(client, credentials), endpoints), target.batch_size, progress)
    return PublishReport(name, to_add, to_remove - replicator.not_found, unchanged, replicator.not_found)


def settings(store: Path, changes: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
    """Apply the changes, if any, and return all settings with the store's base. An empty value resets a setting."""
    if changes := list(changes):
        with open_curator(store) as curator:
            for name, value in changes:
                change_setting(curator.ledger, name, value)
    with open_ledger(store) as ledger:
        return {"base": ledger.base, **asdict(read_settings(ledger))}


def _target_graph(iri: str | None) -> NamedNode | DefaultGraph:
    try:
        return DefaultGraph() if iri is None else NamedNode(iri)
    except ValueError as error:
        raise UsageError(f"--graph needs a full IRI, such as https://events.example/: {error}") from error
