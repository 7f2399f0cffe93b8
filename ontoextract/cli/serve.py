from typing import Annotated, Any

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.cli.terminal import note
from ontoextract.mediator.limits import Limits


def _limit(metavar: str, help_: str, least: float = 1) -> Any:
    return typer.Option(metavar=metavar, min=least, help=help_)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    timeout: Annotated[float, _limit("SECONDS", "The longest a query may run.", 0.001)] = Limits.timeout_seconds,
    max_memory_mb: Annotated[int, _limit("MB", "The most memory a worker may take.", 200)] = Limits.max_memory_mb,
    max_query_kb: Annotated[int, _limit("KB", "The largest query.")] = Limits.max_query_kb,
    max_result_mb: Annotated[int, _limit("MB", "The largest result.")] = Limits.max_result_mb,
    max_queue: Annotated[int, _limit("N", "How many queries may wait for a worker.", 0)] = Limits.max_queue,
    workers: Annotated[int, _limit("N", "How many queries may run at once.")] = Limits.workers,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Serve the store as a read-only SPARQL endpoint. What is ingested meanwhile appears without a restart.

    \b
    Example:
      ontoextract serve --port 8000
      curl localhost:8000/sparql --data-urlencode 'query=ASK { ?s ?p ?o }'
    """
    from ontoextract.mediator import server
    from ontoextract.mediator.endpoint import Endpoint
    from ontoextract.store.reader import open_snapshot, store_domains

    limits = Limits(timeout, max_memory_mb, max_query_kb, max_result_mb, max_queue, workers)
    with open_snapshot(store):
        endpoint = Endpoint(store, store_domains(store, domain), limits)
    listener = server.listen(host, port)
    authority = f"[{host}]" if ":" in host else host
    note(f"Serving {store} at http://{authority}:{listener.getsockname()[1]}/sparql")
    server.run(server.make_app(endpoint, [], lambda: "/"), listener)
