import os
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoreOption
from ontoextract.cli.terminal import counted, note, progress_bar
from ontoextract.errors import OntoextractError


def publish(
    url: Annotated[str, typer.Argument(metavar="URL", help="The other store's SPARQL Update endpoint.")],
    graph: Annotated[
        str | None, typer.Option(metavar="IRI", help="The named graph to write to.  [default: the default graph]")
    ] = None,
    evidence: Annotated[
        bool | None,
        typer.Option(help="Copy each source's graph too, with the quotes.  [default: as last time; at first, no]"),
    ] = None,
    query_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The query endpoint, if it has another address.")
    ] = None,
    graph_store_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Send additions there, by the Graph Store Protocol.")
    ] = None,
    batch_size: Annotated[int, typer.Option(min=1, metavar="TRIPLES", help="The most in one request.")] = 1000,
    timeout: Annotated[float, typer.Option(min=0.1, metavar="SECONDS", help="The longest wait for an answer.")] = 300,
    afresh: Annotated[bool, typer.Option("--afresh", help="Send everything again, as to an emptied target.")] = False,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Remove all that was published there.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the changes, and send nothing.")] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Copy the graph to another SPARQL store: only what has changed since the last time.

    Credentials come from ONTOEXTRACT_PUBLISH_USER and ONTOEXTRACT_PUBLISH_PASSWORD, or ONTOEXTRACT_PUBLISH_TOKEN.
    If it is interrupted, the same command finishes the job.

    \b
    Example:
      ontoextract publish http://localhost:7878/sparql
      ontoextract publish http://localhost:8890/sparql-auth --graph https://events.example/
    """
    import httpx
    from pyoxigraph import DefaultGraph, NamedNode

    from ontoextract.sparql.replication.replicator import ReplicationOptions, Replicator
    from ontoextract.sparql.replication.sent_log import open_sent_log
    from ontoextract.sparql.replication.target_connection import (
        Credentials,
        TargetConnection,
        display_url,
        parse_endpoint_url,
    )
    from ontoextract.sparql.replication.target_store import TargetEndpoints, TargetStore
    from ontoextract.store.reader import open_snapshot

    if withdraw and (afresh or evidence):
        raise OntoextractError("--withdraw removes everything: give it without --afresh and --evidence")
    try:
        wish = ReplicationOptions(DefaultGraph() if graph is None else NamedNode(graph), evidence, afresh, withdraw)
    except ValueError as error:
        raise OntoextractError(f"--graph needs a full IRI, such as https://events.example/: {error}") from error
    endpoints = TargetEndpoints(
        parse_endpoint_url(url),
        parse_endpoint_url(query_url or url),
        parse_endpoint_url(graph_store_url) if graph_store_url else None,
    )
    credentials, name = Credentials.from_environment(os.environ), display_url(endpoints.update)
    with open_snapshot(store) as snapshot, open_sent_log(store, str(endpoints.update), create=not dry_run) as sent:
        mirror = Replicator(snapshot, sent, wish)
        added, removed, kept = counted(mirror.to_add, "triple"), mirror.to_remove, mirror.unchanged
        if dry_run:
            note(f"{name}: would add {added}, remove {removed}, and leave {kept} unchanged.")
            return
        with httpx.Client(timeout=timeout, headers={"User-Agent": "ontoextract"}) as client:
            with progress_bar("Publishing") as advance:
                mirror.apply(TargetStore(TargetConnection(client, credentials), endpoints), batch_size, advance)
            note(f"{name}: added {added}, removed {removed - mirror.not_found}, and left {kept} unchanged.")
    if mirror.not_found:
        note(f"Not found there, and so not removed: {counted(mirror.not_found, 'triple')}.")
