from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.cli.terminal import note


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.001, help="The longest a query may run.")] = 30,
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
    from ontoextract.mediator.limits import Limits
    from ontoextract.store.reader import open_snapshot, store_domains

    with open_snapshot(store):
        endpoint = Endpoint(store, store_domains(store, domain), Limits(timeout))
    listener = server.listen(host, port)
    authority = f"[{host}]" if ":" in host else host
    note(f"Serving {store} at http://{authority}:{listener.getsockname()[1]}/sparql")
    server.run(server.make_app(endpoint, [], lambda: "/"), listener)
