"""Finds the query that a user names: a domain's stored query, a file, or SPARQL text."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ontoextract.common.decoding import decode
from ontoextract.domain.domain import Domain
from ontoextract.domain.stored_queries import StoredQuery, parse_query
from ontoextract.errors import QueryError


def stored_queries(domains: Sequence[Domain]) -> dict[str, StoredQuery]:
    """Return the domains' queries by name. Where two domains use one name, each query is named `domain/name`."""
    uses = Counter(name for domain in domains for name in domain.queries)
    return {
        name if uses[name] == 1 else f"{domain.name}/{name}": query
        for domain in domains
        for name, query in domain.queries.items()
    }


def find_query(given: str, stored: Mapping[str, StoredQuery]) -> StoredQuery:
    """Return the query for `given`, which is a stored query's name, a file's path, or SPARQL text."""
    if given in stored:
        return stored[given]
    if "{" not in given and os.path.exists(given):  # noqa: PTH110 (Path raises on a long name)
        return parse_query(decode(Path(given).read_bytes()))
    if not re.search(r"[\s{<]", given):
        raise QueryError(
            f"'{given}' is neither a file nor a stored query. The stored queries are: {', '.join(stored) or 'none'}"
        )
    return parse_query(given)
