"""How much one page may hold. Real pages stay far below."""

from ontoextract.errors import ExcessError

MOST_TAGS = 500_000
DEEPEST_NESTING = 250
"""libxml2 gives up silently at a depth of 256 or 2048, by version."""
MOST_COLUMNS = 500
MOST_LINES = 50_000
MOST_CHARACTERS = 2_000_000
MAX_CANDIDATES = 20_000
"""That one data extractor finds."""


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ExcessError(what, limit)
