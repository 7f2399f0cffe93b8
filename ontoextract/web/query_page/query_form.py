"""What the query form holds: a query, and the values of the parameters that its comments declare."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from ontoextract.domain.stored_queries import Parameter, StoredQuery, parse_edited_query
from ontoextract.errors import QueryError
from ontoextract.identity.node_keys import slug
from ontoextract.sparql.town_parameter import find_town

_DEFAULT_QUERY = "SELECT ?class (COUNT(*) AS ?count) WHERE { [] a ?class }\nGROUP BY ?class ORDER BY DESC(?count)"
_OWN_FIELDS = ("example", "query", "download")


@dataclass(frozen=True)
class QueryForm:
    query: StoredQuery
    values: Mapping[str, str]
    """All that was sent."""
    example: str = ""
    """The name of the stored query, for as long as its text is not edited."""

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {name: parameter for name, parameter in self.query.parameters.items() if name not in _OWN_FIELDS}

    @property
    def arguments(self) -> dict[str, str]:
        return {name: self.values[name] for name in self.parameters if self.values.get(name)}

    @property
    def missing(self) -> list[str]:
        """The parameters that have neither a value nor a default."""
        given = self.arguments
        return [name for name, parameter in self.parameters.items() if parameter.default is None and name not in given]

    @property
    def should_run(self) -> bool:
        """False for the first view of the page, and for that of an example whose parameters are yet to be typed."""
        is_sent = "query" in self.values or "download" in self.values
        return is_sent or (bool(self.example) and not self.missing)

    def link_parameters(self) -> dict[str, str]:
        """Return the parameters of the shortest URL that shows the same form."""
        is_named = self.example and not self.missing
        return ({"example": self.example} if is_named else {"query": self.query.text}) | self.arguments

    def file_stem(self) -> str:
        return slug(" ".join((self.example or "query", *self.arguments.values()))) or "query"

    def sparql(self, now: datetime) -> str:
        """Return the query with the values of its parameters, or raise `QueryError`."""
        return self.query.bind(self.arguments, now, written_as="", find_town=find_town)


def default_form() -> QueryForm:
    return QueryForm(parse_edited_query(_DEFAULT_QUERY), {})


def read_form(values: Mapping[str, str], examples: Mapping[str, StoredQuery]) -> QueryForm:
    """Return the form that a request's parameters describe. The text of `query` goes before that of `example`."""
    name = values.get("example", "")
    if "query" in values:
        text = _with_plain_line_ends(values["query"])
        is_example = name in examples and text.strip() == _with_plain_line_ends(examples[name].text).strip()
        return QueryForm(examples[name], values, name) if is_example else QueryForm(parse_edited_query(text), values)
    if name and name not in examples:
        raise QueryError(f"there is no stored query '{name}'", HTTPStatus.NOT_FOUND)
    return QueryForm(examples[name], values, name) if name else default_form()


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n")
