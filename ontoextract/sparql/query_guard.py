"""Refuses what a read-only endpoint must not run: updates, and SERVICE, with which Oxigraph would make HTTP calls."""

import re
from collections.abc import Mapping
from itertools import product
from string import ascii_lowercase

from pyoxigraph import Store

from ontoextract.errors import QueryError
from ontoextract.sparql.query_syntax import Parser, explain_syntax_error

READ_ONLY = "updates are refused: the graph changes only through `ontoextract ingest`"
_SERVICE = re.compile("service", re.IGNORECASE | re.ASCII)
_SERVICE_CLAUSE = re.compile(r"(?<![\w?$:/#-])service\b(?!:)(\s+silent\b)?", re.IGNORECASE | re.ASCII)
_UPDATE = re.compile(
    r"(?:\s|#[^\n]*+|PREFIX\s*+[^\s:]*+:\s*+<[^>]*+>|BASE\s*+<[^>]*+>)*+"
    r"(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b",
    re.IGNORECASE,
)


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
    parse = _parser_without_service(query, base, prefixes)
    if parse(query):
        if parse(_SERVICE_CLAUSE.sub("GRAPH", query)) is None:
            raise QueryError("SERVICE is refused: this endpoint does not query other endpoints")
        raise explain_syntax_error(query, parse)


def bad_syntax(query: str, base: str, prefixes: Mapping[str, str]) -> QueryError:
    """Return the error for a query that does not parse."""
    return explain_syntax_error(query, _parser_without_service(query, base, prefixes))


def _parser_without_service(query: str, base: str, prefixes: Mapping[str, str]) -> Parser:
    """Return a parser for the query and its variants. Oxigraph may run what it parses, so "service" is replaced."""
    unused = _unused_word(query)

    def respell(text: str) -> str:
        return _SERVICE.sub(lambda found: _copy_case(found[0], unused), text)

    def parse(text: str) -> SyntaxError | None:
        try:
            Store().query(respell(text), base_iri=base, prefixes={respell(name): iri for name, iri in prefixes.items()})
        except SyntaxError as error:
            return error
        except RuntimeError:
            pass  # It parsed, but cannot be run.
        return None

    return parse


def _unused_word(query: str) -> str:
    """Return a word as long as "service" that does not occur in the query."""
    used = set(re.findall(r"(?=(zq[a-z]{5}))", query.lower()))
    words = ("zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=5))
    return next(word for word in words if word not in used)


def _copy_case(original: str, word: str) -> str:
    """Return `word` with capitals where `original` has them."""
    return "".join(new.upper() if old.isupper() else new for old, new in zip(original, word, strict=True))
