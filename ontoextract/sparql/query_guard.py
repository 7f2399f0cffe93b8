"""Refuses what a read-only endpoint must not run: updates, and SERVICE, with which Oxigraph would make HTTP calls."""

import re
from collections.abc import Mapping
from itertools import product
from string import ascii_lowercase

from pyoxigraph import Store

from ontoextract.errors import QueryError

READ_ONLY = "updates are refused: the graph changes only through `ontoextract ingest`"
_SERVICE = re.compile("service", re.IGNORECASE | re.ASCII)
_SERVICE_CLAUSE = re.compile(r"(?<![\w?$:/#-])service\b(?!:)(\s+silent\b)?", re.IGNORECASE | re.ASCII)
_UPDATE = re.compile(
    r"(?:\s|#[^\n]*+|PREFIX\s*+[^\s:]*+:\s*+<[^>]*+>|BASE\s*+<[^>]*+>)*+"
    r"(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b",
    re.IGNORECASE,
)
_MAX_CAUSE_LENGTH = 200


def refuse_updates(query: str) -> None:
    """Raise QueryError for an update. This only gives a clearer message: an update would not parse as a query."""
    if _UPDATE.match(query):
        raise QueryError(READ_ONLY)


def refuse_service(query: str, base: str, prefixes: Mapping[str, str]) -> None:
    """Raise QueryError if the query has a SERVICE clause.

    The word may also occur in a string, an IRI, a name or a comment, so the parser decides: with every "service"
    replaced by an unused word, the query still parses unless one of them was the keyword.
    """
    if not _SERVICE.search(query):
        return
    unused = _unused_word(query)

    def respell(text: str) -> str:
        return _SERVICE.sub(lambda found: _copy_case(found[0], unused), text)

    def syntax_error(text: str) -> SyntaxError | None:
        try:
            Store().query(respell(text), base_iri=base, prefixes={respell(name): iri for name, iri in prefixes.items()})
        except SyntaxError as error:
            return error
        return None

    if error := syntax_error(query):
        if syntax_error(_SERVICE_CLAUSE.sub("GRAPH", query)) is None:
            raise QueryError("SERVICE is refused: this endpoint does not query other endpoints")
        raise bad_syntax(error)


def bad_syntax(error: SyntaxError) -> QueryError:
    """Return the parser's error as a QueryError of one short line."""
    cause = " ".join(str(error).split())
    if len(cause) > _MAX_CAUSE_LENGTH:
        cause = cause[:_MAX_CAUSE_LENGTH] + "…"
    return QueryError(f"bad query: {cause}")


def _unused_word(query: str) -> str:
    """Return a word as long as "service" that does not occur in the query."""
    used = set(re.findall(r"(?=(zq[a-z]{5}))", query.lower()))
    words = ("zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=5))
    return next(word for word in words if word not in used)


def _copy_case(original: str, word: str) -> str:
    """Return `word` with capitals where `original` has them."""
    return "".join(new.upper() if old.isupper() else new for old, new in zip(original, word, strict=True))
