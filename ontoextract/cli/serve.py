from typing import Annotated, Any

import typer

from ontoextract.cli.options import DEFAULT_STORE, SavedPagesOption, StoredDomain, StoreOption
from ontoextract.cli.terminal import note
from ontoextract.sparql.query_types import QueryLimits


def _limit(metavar: str, help_: str, least: float = 1) -> Any:
    return typer.Option(metavar=metavar, min=least, help=help_)


def serve(
    host: Annotated[str, typer.Option(metavar="HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    timeout: Annotated[float, _limit("SECONDS", "The longest a query may run.", 0.001)] = QueryLimits.timeout_seconds,
    max_memory_mb: Annotated[int, _limit("MB", "The most memory a worker may take.", 200)] = QueryLimits.max_memory_mb,
    max_query_kb: Annotated[int, _limit("KB", "The largest query.")] = QueryLimits.max_query_kb,
    max_result_mb: Annotated[int, _limit("MB", "The largest result.")] = QueryLimits.max_result_mb,
    max_queue: Annotated[int, _limit("N", "How many queries may wait for a worker.", 0)] = QueryLimits.max_queue,
    workers: Annotated[int, _limit("N", "How many queries may run at once.")] = QueryLimits.workers,
    show_saved_pages: SavedPagesOption = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Serve the store as pages, linked data and a read-only SPARQL endpoint. New data appears without a restart.

    \b
    Example:
      ontoextract serve --port 8000
      curl localhost:8000/sparql --data-urlencode 'query=ASK { ?s ?p ?o }'
    """
    from ontoextract.web import server

    server.serve(
        store,
        domain=domain,
        host=host,
        port=port,
        limits=QueryLimits(timeout, max_memory_mb, max_query_kb, max_result_mb, max_queue, workers),
        show_saved_pages=show_saved_pages,
        on_listening=lambda url: note(f"Serving {store} at {url}sparql and, for a browser, at {url}"),
    )
