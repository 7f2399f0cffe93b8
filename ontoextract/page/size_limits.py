"""Limits on the size of one page. Real pages stay far below them."""

from ontoextract.errors import PageTooLargeError

MAX_TAGS = 500_000
MAX_NESTING = 250
"""Below the depth at which libxml2 silently stops parsing: 256 or 2048, depending on its version."""
MAX_COLUMNS = 500
MAX_LINES = 50_000
MAX_CHARACTERS = 2_000_000
MAX_CANDIDATES = 20_000
"""For each data extractor."""


def check_limit(count: int, limit: int, what: str) -> None:
    """Raise an error that names `what` was counted if the count exceeds the limit."""
    if count > limit:
        raise PageTooLargeError(what, limit)
