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
_LONGEST_CAUSE = 200


def refuse_updates(query: str) -> None:
    """Only for the sake of a clear message: an update does not parse as a query."""
    if _UPDATE.match(query):
        raise QueryError(READ_ONLY)


def refuse_service(query: str, base: str, prefixes: Mapping[str, str]) -> None:
    """The parser decides. With the word respelt everywhere, a query still parses unless the word was a keyword."""
    if not _SERVICE.search(query):
        return
    fresh = _fresh_word(query)

    def respell(text: str) -> str:
        return _SERVICE.sub(lambda found: _in_case_of(found[0], fresh), text)

    def fault(text: str) -> SyntaxError | None:
        try:
            Store().query(respell(text), base_iri=base, prefixes={respell(name): iri for name, iri in prefixes.items()})
        except SyntaxError as error:
            return error
        return None

    if error := fault(query):
        if fault(_SERVICE_CLAUSE.sub("GRAPH", query)) is None:
            raise QueryError("SERVICE is refused: this endpoint calls no other")
        raise bad_syntax(error)


def bad_syntax(error: SyntaxError) -> QueryError:
    cause = " ".join(str(error).split())
    return QueryError(f"bad query: {cause[:_LONGEST_CAUSE]}{'…' * (len(cause) > _LONGEST_CAUSE)}")


def _fresh_word(query: str) -> str:
    used = set(re.findall(r"(?=(zq[a-z]{5}))", query.lower()))
    words = ("zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=5))
    return next(word for word in words if word not in used)


def _in_case_of(model: str, word: str) -> str:
    return "".join(letter.upper() if like.isupper() else letter for like, letter in zip(model, word, strict=True))
