"""Stored queries: a domain's `.rq` files, with typed parameters.

A file opens with a comment that says what it answers. A parameter is a variable that a further comment declares:

    # @param from date = today : the first day to list

The query holds `VALUES ?from { UNDEF }` where the value belongs. Binding replaces `UNDEF` by an RDF term, never by
the user's raw text, so a value cannot inject SPARQL.

A day cannot tell what is still to come at this hour. So while a date parameter is `today`, `VALUES ?fromNow { UNDEF }`
(its name and `Now`) gets the present moment. For any other day it stays unbound.

A parameter of type `town` gets the town's GeoNames IRI, and `?townLatitude` and `?townLongitude` get its coordinates.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.decoding import decode
from ontoextract.errors import KnowledgeError, QueryError
from ontoextract.rdf.namespaces import XSD

_DECLARATION = re.compile(
    r"#\s*@param\s+(?P<name>\w+)\s+(?P<type>\w+)(?:\s*=\s*(?P<default>\S+))?(?:\s+:\s*(?P<help>.*))?"
)
_PLACEHOLDER = re.compile(r"VALUES\s+[?$](\w+)\s*\{\s*UNDEF\s*\}", re.IGNORECASE)
_MAX_EDITED_PARAMETERS = 20
"""An edited query comes from a visitor, and is read in the server's own process."""


def _decimal(text: str) -> Literal:
    # Decimal alone would accept NaN, and would write 1e999999999 out in full.
    if not re.fullmatch(r"\s*[+-]?[\d.]+\s*", text):
        raise ValueError(text)
    return Literal(f"{Decimal(text):f}", datatype=XSD.decimal)


_CONVERTERS: dict[str, Callable[[str], Literal | NamedNode]] = {
    "string": Literal,
    "integer": lambda text: Literal(int(text)),
    "decimal": _decimal,
    "date": lambda text: Literal(date.fromisoformat(text).isoformat(), datatype=XSD.date),
    "iri": NamedNode,
    "town": Literal,
}


class TownTerms(NamedTuple):
    iri: NamedNode
    latitude: Literal
    longitude: Literal


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None
    help: str

    def is_today(self, given: str | None) -> bool:
        return self.type == "date" and (self.default if given is None else given) == "today"

    def term(self, given: str | None, today: date, written_as: str) -> Literal | NamedNode:
        """Convert the given text, or else the default, to an RDF term of the parameter's type."""
        text = self.default if given is None else given
        if text is None:
            raise QueryError(f"the query needs {written_as}{self.name}=... ({self.help or self.type})")
        if self.is_today(given):
            text = today.isoformat()
        try:
            return _CONVERTERS[self.type](text)
        except (ValueError, ArithmeticError):
            example = ", such as 2027-03-19" if self.type == "date" else ""
            raise QueryError(
                f"the parameter {self.name} takes a value of type {self.type}{example}: '{text}'"
            ) from None


@dataclass(frozen=True)
class StoredQuery:
    text: str
    summary: str
    """Its first comment."""
    parameters: dict[str, Parameter]

    def bind(
        self,
        values: Mapping[str, str],
        now: datetime,
        written_as: str = "--param ",
        find_town: Callable[[str], TownTerms] | None = None,
    ) -> str:
        """Return the SPARQL with these values for its parameters, or raise `QueryError`.

        `written_as` is what the user types before a parameter's name. The message for a missing one shows it.
        Without `find_town`, a town is bound as its name.
        """
        for name in values:
            if name not in self.parameters:
                known = ", ".join(self.parameters) or "none"
                raise QueryError(f"the query has no parameter '{name}': it takes {known}")
        terms = {}
        for name, parameter in self.parameters.items():
            terms[name] = parameter.term(values.get(name), now.astimezone().date(), written_as)
            if parameter.type == "town" and find_town:
                terms[name], terms[f"{name}Latitude"], terms[f"{name}Longitude"] = find_town(terms[name].value)
            if parameter.is_today(values.get(name)):
                terms.setdefault(f"{name}Now", Literal(now.isoformat(timespec="seconds"), datatype=XSD.dateTime))

        def fill(placeholder: re.Match[str]) -> str:
            name = placeholder[1]
            return f"VALUES ?{name} {{ {terms[name]} }}" if name in terms else placeholder[0]

        return _PLACEHOLDER.sub(fill, self.text)


def parse_query(text: str) -> StoredQuery:
    """Read a query's summary and parameters from its comments. The SPARQL itself is not parsed."""
    return _with_parameters(text, [_parse_parameter(comment, text) for comment in _declarations(text)])


def parse_edited_query(text: str) -> StoredQuery:
    """Do as `parse_query`, but skip a declaration that does not apply, as when a value was typed over its `UNDEF`."""
    parameters = []
    for comment in _declarations(text)[:_MAX_EDITED_PARAMETERS]:
        with suppress(QueryError):
            parameters.append(_parse_parameter(comment, text))
    return _with_parameters(text, parameters)


def _comments(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.lstrip().startswith("#")]


def _declarations(text: str) -> list[str]:
    return [comment for comment in _comments(text) if re.match(r"#\s*@param\b", comment)]


def _with_parameters(text: str, parameters: list[Parameter]) -> StoredQuery:
    summary = next((comment.lstrip("# ") for comment in _comments(text) if "@param" not in comment), "")
    return StoredQuery(text, summary, {parameter.name: parameter for parameter in parameters})


def _parse_parameter(comment: str, query: str) -> Parameter:
    match = _DECLARATION.fullmatch(comment)
    if not match or match["type"] not in _CONVERTERS:
        raise QueryError(f"'{comment}' should read '# @param NAME {'|'.join(_CONVERTERS)} [= DEFAULT] [: HELP]'")
    name = match["name"]
    if name not in _PLACEHOLDER.findall(query):
        raise QueryError(f"the parameter {name} needs 'VALUES ?{name} {{ UNDEF }}' in the query")
    return Parameter(name, match["type"], match["default"], match["help"] or "")


def read_stored_query(path: Path) -> StoredQuery:
    """Read one of a domain's query files. A mistake in it is a `KnowledgeError`."""
    try:
        return parse_query(decode(path.read_bytes()))
    except QueryError as error:
        raise KnowledgeError(f"{path}: {error}") from error
