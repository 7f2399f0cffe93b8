"""Running the project's own SELECT queries. Users' queries go through `ontoextract.sparql`."""

from typing import Any

from pyoxigraph import QuerySolutions, Store


def select(graph: Store, query: str, **options: Any) -> QuerySolutions:
    """Return the rows of a query that is known to be a SELECT. The options are those of `Store.query`."""
    rows = graph.query(query, **options)
    assert isinstance(rows, QuerySolutions)
    return rows
