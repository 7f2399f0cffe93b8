"""Stored queries: the `.rq` files of a domain, with typed parameters.

A file opens with a comment that says what it answers. A parameter is a variable that is declared in a further comment:

    # @param from date = today : the first day to list

The query holds `VALUES ?from { UNDEF }` where the value belongs. That is replaced by a term, never by the user's text.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from ontoextract.common.decoding import decode
from ontoextract.errors import KnowledgeError, QueryError
from ontoextract.rdf.namespaces import XSD

_DECLARATION = re.compile(
    r"#\s*@param\s+(?P<name>\w+)\s+(?P<type>\w+)(?:\s*=\s*(?P<default>\S+))?(?:\s+:\s*(?P<help>.*))?"
)
_SLOT = re.compile(r"VALUES\s+[?$](\w+)\s*\{\s*UNDEF\s*\}", re.IGNORECASE)


def _decimal(text: str) -> Literal:
    # Decimal alone would take NaN, and write 1e999999999 out in full.
    if not re.fullmatch(r"\s*[+-]?[\d.]+\s*", text):
        raise ValueError(text)
    return Literal(f"{Decimal(text):f}", datatype=XSD.decimal)


_TERMS: dict[str, Callable[[str], Literal | NamedNode]] = {
    "string": Literal,
    "integer": lambda text: Literal(int(text)),
    "decimal": _decimal,
    "date": lambda text: Literal(date.fromisoformat(text).isoformat(), datatype=XSD.date),
    "iri": NamedNode,
}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None
    help: str

    def term(self, given: str | None, today: date, written_as: str) -> Literal | NamedNode:
        text = self.default if given is None else given
        if text is None:
            raise QueryError(f"the query needs {written_as}{self.name}=... ({self.help or self.type})")
        try:
            return _TERMS[self.type](today.isoformat() if (self.type, text) == ("date", "today") else text)
        except (ValueError, ArithmeticError):
            example = ", such as 2027-03-19" if self.type == "date" else ""
            raise QueryError(
                f"the parameter {self.name} takes a value of type {self.type}{example}: '{text}'"
            ) from None


@dataclass(frozen=True)
class StoredQuery:
    text: str
    summary: str
    parameters: dict[str, Parameter]

    def bind(self, values: Mapping[str, str], today: date, written_as: str = "--param ") -> str:
        """`written_as` is what the user puts before a parameter's name, for the message when one is missing."""
        for name in values.keys() - self.parameters.keys():
            raise QueryError(f"the query has no parameter '{name}': it takes {', '.join(self.parameters) or 'none'}")
        terms = {name: it.term(values.get(name), today, written_as) for name, it in self.parameters.items()}
        return _SLOT.sub(
            lambda slot: f"VALUES ?{slot[1]} {{ {terms[slot[1]]} }}" if slot[1] in terms else slot[0], self.text
        )


def parse_query(text: str) -> StoredQuery:
    comments = [line.strip() for line in text.splitlines() if line.lstrip().startswith("#")]
    parameters = {}
    for comment in (comment for comment in comments if re.match(r"#\s*@param\b", comment)):
        found = _DECLARATION.fullmatch(comment)
        if not found or found["type"] not in _TERMS:
            raise QueryError(f"'{comment}' should read '# @param NAME {'|'.join(_TERMS)} [= DEFAULT] [: HELP]'")
        if found["name"] not in _SLOT.findall(text):
            raise QueryError(f"the parameter {found['name']} needs 'VALUES ?{found['name']} {{ UNDEF }}' in the query")
        parameters[found["name"]] = Parameter(found["name"], found["type"], found["default"], found["help"] or "")
    summary = next((comment.lstrip("# ") for comment in comments if "@param" not in comment), "")
    return StoredQuery(text, summary, parameters)


def read_stored_query(path: Path) -> StoredQuery:
    try:
        return parse_query(decode(path.read_bytes()))
    except QueryError as error:
        raise KnowledgeError(f"{path}: {error}") from error
