"""What we ask of the other store, in SPARQL 1.1 and its Graph Store Protocol."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import httpx
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from ontoextract.rdf.namespaces import XSD
from ontoextract.sparql.replication.connection import Connection, RefusedError, TargetError, TooLargeError, shown
from ontoextract.sparql.replication.terms import statement

Graph = NamedNode | DefaultGraph
Row = tuple[NamedNode | Literal | None, ...]
KEY_DIGITS = 16
_REQUEST_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Endpoints:
    update: httpx.URL
    query: httpx.URL
    graph_store: httpx.URL | None


class Target:
    """Where a method takes a graph, None stands for any named one."""

    def __init__(self, connection: Connection, endpoints: Endpoints) -> None:
        self._connection = connection
        self._endpoints = endpoints
        self._too_many: int | None = None

    def check(self) -> None:
        """Nothing may go where we could not find it again."""
        try:
            self._select("SELECT (MD5(STR(1)) AS ?n) WHERE {}", ["n"])
        except RefusedError as error:
            raise TargetError(f"{error}. If queries have an address of their own, give --query-url") from error

    def confirm(self, added: Quad) -> None:
        """If queries went to another store than updates, nothing would ever be removed."""
        pattern = _within(added.graph_name, f"{added.subject} {added.predicate} ?o ")
        if not self._select(f"SELECT ?o WHERE {{ {pattern} }} LIMIT 1", ["o"]):
            raise TargetError(
                f"{shown(self._endpoints.query)} does not show what was just added: is it the same store?"
            )

    def add(self, quads: Sequence[Quad]) -> None:
        if self._endpoints.graph_store:
            for _, group in groupby(quads, lambda quad: quad.graph_name):
                self._in_parts(list(group), self._post_graph)
        else:
            self._in_parts(quads, lambda part: self._update(f"INSERT DATA {{\n{_blocks(part)}}}"))

    def remove(self, quads: Sequence[Quad]) -> None:
        self._in_parts(quads, lambda part: self._update(f"DELETE DATA {{\n{_blocks(part)}}}"))

    def remove_rounded(self, quad: Quad) -> None:
        """For a number that the target holds with more digits than it gives back."""
        if isinstance(quad.object, Literal) and quad.object.datatype in (XSD.double, XSD.float, XSD.decimal):
            pattern = _within(quad.graph_name, f"{quad.subject} {quad.predicate} ?o ")
            test = f"isNumeric(?o) && STR(?o) = {Literal(quad.object.value)}"
            self._update(f"DELETE {{ {pattern} }} WHERE {{ {pattern} FILTER({test}) }}")

    def subjects(self, graph: Graph | None, salt: str, keys: Collection[str]) -> list[str]:
        """Those that have these keys, and maybe others. The target reads the whole graph for this."""
        key = f'SUBSTR(MD5(CONCAT("{salt}", STR(?s))), 1, {KEY_DIGITS})'
        subjects = f"SELECT DISTINCT ?s WHERE {{ {_pattern(graph)} }}"
        # Virtuoso does not hash the UTF-8 of an IRI, so those that are not ASCII are all fetched.
        test = f'CONTAINS("{" ".join(keys)}", {key}) || REGEX(STR(?s), "[^ -~]")'
        rows = self._all(f"{{ {subjects} }} FILTER({test})", ["s"])
        return [subject.value for (subject,) in rows if isinstance(subject, NamedNode)]

    def about(self, graph: Graph | None, subjects: Iterable[str]) -> list[Quad]:
        values = " ".join(str(NamedNode(subject)) for subject in subjects)
        pattern = f'VALUES ?s {{ {values} }} {_pattern(graph)} BIND(IF(isNumeric(?o), STR(?o), "") AS ?digits)'
        quads = []
        for subject, predicate, value, digits, name in self._all(pattern, ["s", "p", "o", "digits", "g"]):
            # Virtuoso's results round a double to six digits, and its STR does not.
            exact = Literal(digits.value, datatype=XSD.double) if digits and _is_double(value) else value
            if subject and predicate and exact and (graph or name):
                quads.append(Quad(subject, predicate, exact, graph or name))  # type: ignore[arg-type]
        return quads

    def _in_parts(self, quads: Sequence[Quad], send: Callable[[Sequence[Quad]], None]) -> None:
        fits = len(quads) < (self._too_many or len(quads) + 1)
        if len(quads) == 1 or (fits and sum(len(str(quad)) for quad in quads) <= _REQUEST_CHARACTERS):
            try:
                return send(quads)
            except TooLargeError:
                if len(quads) == 1:
                    raise
                self._too_many = len(quads)
        self._in_parts(quads[: len(quads) // 2], send)
        return self._in_parts(quads[len(quads) // 2 :], send)

    def _update(self, update: str) -> None:
        headers = {"Content-Type": "application/sparql-update", "Accept": "application/sparql-results+json, */*;q=0.1"}
        self._connection.post(self._endpoints.update, content=update.encode(), headers=headers)

    def _post_graph(self, quads: Sequence[Quad]) -> None:
        assert self._endpoints.graph_store
        graph = quads[0].graph_name
        name = {"graph": graph.value} if isinstance(graph, NamedNode) else {"default": ""}
        url, turtle = self._endpoints.graph_store.copy_merge_params(name), "".join(map(statement, quads))
        self._connection.post(url, content=turtle.encode(), headers={"Content-Type": "text/turtle"})

    def _all(self, pattern: str, names: list[str]) -> list[Row]:
        """Every row, though a server may cut an answer short without a word."""
        variables = " ".join(f"?{name}" for name in names)
        query = f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}"
        rows = self._select(query, names)
        counts = self._select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {query} }}", ["n"])
        total = sum(int(count.value) for (count,) in counts if count)
        if len(rows) < total:
            size, rows = max(len(rows), 1), []
            for offset in range(0, total, size):
                # Virtuoso refuses a large OFFSET beside ORDER BY, but takes it around a sorted subquery.
                page = f"SELECT {variables} WHERE {{ {query} ORDER BY {variables} }} LIMIT {size} OFFSET {offset}"
                rows += self._select(page, names)
        if len(rows) < total:
            raise TargetError(f"{shown(self._endpoints.query)} gave {len(rows)} rows of {total}")
        return rows

    def _select(self, query: str, names: list[str]) -> list[Row]:
        url = self._endpoints.query
        response = self._connection.post(
            url, data={"query": query}, headers={"Accept": "application/sparql-results+json"}
        )
        if "X-SQL-State" in response.headers:
            raise TargetError(f"{shown(url)} ran out of time, and gave only part of an answer")
        try:
            return [tuple(_term(row.get(name)) for name in names) for row in response.json()["results"]["bindings"]]
        except (ValueError, KeyError, TypeError):
            raise TargetError(f"{shown(url)} does not answer SPARQL queries: give --query-url") from None


def _term(binding: dict[str, str] | None) -> NamedNode | Literal | None:
    """None for what cannot be ours: a blank node, or a term that is not valid."""
    try:
        if binding and binding["type"] == "uri":
            return NamedNode(binding["value"])
        if binding and binding["type"] in ("literal", "typed-literal"):
            datatype = NamedNode(binding["datatype"]) if "datatype" in binding else None
            return Literal(binding["value"], datatype=datatype, language=binding.get("xml:lang"))
    except ValueError:
        pass
    return None


def _is_double(term: object) -> bool:
    return isinstance(term, Literal) and term.datatype == XSD.double


def _within(graph: object, text: str) -> str:
    return text if isinstance(graph, DefaultGraph) else f"GRAPH {graph} {{\n{text}}}\n"


def _pattern(graph: Graph | None) -> str:
    return _within(graph or "?g", "?s ?p ?o ")


def _blocks(quads: Iterable[Quad]) -> str:
    groups = groupby(quads, lambda quad: quad.graph_name)
    return "".join(_within(graph, "".join(map(statement, group))) for graph, group in groups)
