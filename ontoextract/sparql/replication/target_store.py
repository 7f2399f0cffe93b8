"""The operations on the target, in SPARQL 1.1 Query, Update and the Graph Store Protocol."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import httpx
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from ontoextract.rdf.namespaces import XSD
from ontoextract.sparql.replication.target_connection import (
    RequestTooLargeError,
    TargetConnection,
    TargetError,
    UnsupportedRequestError,
    display_url,
)

GraphName = NamedNode | DefaultGraph
SUBJECT_KEY_DIGITS = 16
"""A subject's key is this many hex digits of the MD5 of a salt and its IRI, which the target can compute too."""
_MAX_REQUEST_CHARACTERS = 1_000_000
_ESCAPE = re.compile(r"\\\\[uU]|\\.")
_Row = tuple[NamedNode | Literal | None, ...]


@dataclass(frozen=True)
class TargetEndpoints:
    """The target's addresses. Additions use the Graph Store Protocol if it has an address, and otherwise Update."""

    update: httpx.URL
    query: httpx.URL
    graph_store: httpx.URL | None


class TargetStore:
    """The SPARQL store that receives the copy. Where a method takes a graph, None means any named graph."""

    def __init__(self, connection: TargetConnection, endpoints: TargetEndpoints) -> None:
        self._connection = connection
        self._endpoints = endpoints
        self._rejected_batch_size: int | None = None

    def check_queries(self) -> None:
        """Raise TargetError unless the target answers the queries that are needed to remove triples later."""
        try:
            self._select("SELECT (MD5(STR(1)) AS ?n) WHERE {}", ["n"])
        except UnsupportedRequestError as error:
            raise TargetError(f"{error}. If the target takes queries at another address, give --query-url") from error

    def check_visible(self, added: Quad) -> None:
        """Raise TargetError unless queries see an added quad. If they reach another store, nothing can be removed."""
        pattern = _in_graph(added.graph_name, f"{added.subject} {added.predicate} ?o ")
        if not self._select(f"SELECT ?o WHERE {{ {pattern} }} LIMIT 1", ["o"]):
            url = display_url(self._endpoints.query)
            raise TargetError(f"{url} does not show what was just added: check that it queries the same store")

    def add(self, quads: Sequence[Quad]) -> None:
        if self._endpoints.graph_store:
            for _, group in groupby(quads, lambda quad: quad.graph_name):
                self._send_splitting(list(group), self._post_graph)
        else:
            self._send_splitting(quads, lambda batch: self._update(f"INSERT DATA {{\n{_quad_data(batch)}}}"))

    def remove(self, quads: Sequence[Quad], copies: Collection[Quad] = ()) -> None:
        """Remove the quads, and keep `copies`: the same triples in named graphs.

        RDF4J applies a delete without a graph to every graph, so the same request inserts the copies again.
        """

        def delete(batch: Sequence[Quad]) -> None:
            update = f"DELETE DATA {{\n{_quad_data(batch)}}}"
            triples = {quad.triple for quad in batch}
            if kept := [copy for copy in copies if copy.triple in triples]:
                update += f" ;\nINSERT DATA {{\n{_quad_data(kept)}}}"
            self._update(update)

        self._send_splitting(quads, delete)

    def remove_rounded(self, quad: Quad) -> None:
        """Remove a number that the target stores with more digits than it returns, and that `remove` thus misses."""
        if isinstance(quad.object, Literal) and quad.object.datatype in (XSD.double, XSD.float, XSD.decimal):
            pattern = _in_graph(quad.graph_name, f"{quad.subject} {quad.predicate} ?o ")
            condition = f"isNumeric(?o) && STR(?o) = {Literal(quad.object.value)}"
            self._update(f"DELETE {{ {pattern} }} WHERE {{ {pattern} FILTER({condition}) }}")

    def find_subjects(self, graph: GraphName | None, salt: str, keys: Collection[str]) -> list[str]:
        """Return the subjects that have these keys, and possibly others. The target has to scan the whole graph."""
        key = f'SUBSTR(MD5(CONCAT("{salt}", STR(?s))), 1, {SUBJECT_KEY_DIGITS})'
        subjects = f"SELECT DISTINCT ?s WHERE {{ {_any_triple(graph)} }}"
        # Virtuoso does not hash the UTF-8 of an IRI, so all IRIs that are not ASCII are fetched.
        condition = f'CONTAINS("{" ".join(keys)}", {key}) || REGEX(STR(?s), "[^ -~]")'
        rows = self._select_all(f"{{ {subjects} }} FILTER({condition})", ["s"])
        return [subject.value for (subject,) in rows if isinstance(subject, NamedNode)]

    def quads_about(self, graph: GraphName | None, subjects: Iterable[str]) -> list[Quad]:
        """Return the target's quads that have one of these subjects."""
        values = " ".join(str(NamedNode(subject)) for subject in subjects)
        pattern = f'VALUES ?s {{ {values} }} {_any_triple(graph)} BIND(IF(isNumeric(?o), STR(?o), "") AS ?digits)'
        quads = []
        for subject, predicate, value, digits, name in self._select_all(pattern, ["s", "p", "o", "digits", "g"]):
            # Virtuoso's results round a double to six digits, but its STR does not.
            exact = Literal(digits.value, datatype=XSD.double) if digits and _is_double(value) else value
            if subject and predicate and exact and (graph or name):
                quads.append(Quad(subject, predicate, exact, graph or name))  # type: ignore[arg-type]
        return quads

    def _send_splitting(self, quads: Sequence[Quad], send: Callable[[Sequence[Quad]], None]) -> None:
        """Send a batch, halving it for as long as it is too large."""
        if len(quads) == 1:
            send(quads)
            return
        if self._may_fit(quads):
            try:
                send(quads)
                return
            except RequestTooLargeError:
                self._rejected_batch_size = len(quads)
        middle = len(quads) // 2
        self._send_splitting(quads[:middle], send)
        self._send_splitting(quads[middle:], send)

    def _may_fit(self, quads: Sequence[Quad]) -> bool:
        if self._rejected_batch_size and len(quads) >= self._rejected_batch_size:
            return False
        return sum(len(str(quad)) for quad in quads) <= _MAX_REQUEST_CHARACTERS

    def _update(self, update: str) -> None:
        headers = {"Content-Type": "application/sparql-update", "Accept": "application/sparql-results+json, */*;q=0.1"}
        self._connection.post(self._endpoints.update, content=update.encode(), headers=headers)

    def _post_graph(self, quads: Sequence[Quad]) -> None:
        """Add quads of one graph through the Graph Store Protocol."""
        assert self._endpoints.graph_store
        graph = quads[0].graph_name
        parameters = {"graph": graph.value} if isinstance(graph, NamedNode) else {"default": ""}
        url = self._endpoints.graph_store.copy_merge_params(parameters)
        turtle = "".join(map(_triple_line, quads))
        self._connection.post(url, content=turtle.encode(), headers={"Content-Type": "text/turtle"})

    def _select_all(self, pattern: str, names: list[str]) -> list[_Row]:
        """Return all the distinct rows of a pattern, fetching them in pages if the server silently truncates them."""
        variables = " ".join(f"?{name}" for name in names)
        query = f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}"
        rows = self._select(query, names)
        counts = self._select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {query} }}", ["n"])
        total = sum(int(count.value) for (count,) in counts if count)
        if len(rows) < total:
            page_size = max(len(rows), 1)
            rows = []
            # Virtuoso refuses a large OFFSET together with ORDER BY, but accepts it around a sorted subquery.
            ordered = f"SELECT {variables} WHERE {{ {query} ORDER BY {variables} }}"
            for offset in range(0, total, page_size):
                rows += self._select(f"{ordered} LIMIT {page_size} OFFSET {offset}", names)
        if len(rows) < total:
            raise TargetError(f"{display_url(self._endpoints.query)} returned only {len(rows)} of {total} rows")
        return rows

    def _select(self, query: str, names: list[str]) -> list[_Row]:
        url = self._endpoints.query
        headers = {"Accept": "application/sparql-results+json"}
        response = self._connection.post(url, data={"query": query}, headers=headers)
        if "X-SQL-State" in response.headers:
            raise TargetError(f"{display_url(url)} timed out and returned a partial result: raise its time limit")
        try:
            rows = response.json()["results"]["bindings"]
            return [tuple(_parse_binding(row.get(name)) for name in names) for row in rows]
        except (ValueError, KeyError, TypeError):
            raise TargetError(f"{display_url(url)} does not answer SPARQL queries: give --query-url") from None


def _parse_binding(binding: dict[str, str] | None) -> NamedNode | Literal | None:
    """Return the term, or None for one that cannot have come from this store: a blank node, or an invalid term."""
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


def _in_graph(graph: object, pattern: str) -> str:
    return pattern if isinstance(graph, DefaultGraph) else f"GRAPH {graph} {{\n{pattern}}}\n"


def _any_triple(graph: GraphName | None) -> str:
    return _in_graph(graph or "?g", "?s ?p ?o ")


def _quad_data(quads: Iterable[Quad]) -> str:
    """Return the body of an INSERT DATA or DELETE DATA."""
    groups = groupby(quads, lambda quad: quad.graph_name)
    return "".join(_in_graph(graph, "".join(map(_triple_line, group))) for graph, group in groups)


def _triple_line(quad: Quad) -> str:
    r"""Return the quad's triple as a line that is both N-Triples and SPARQL.

    A server may expand \u escapes before it parses (SPARQL 1.1 Query §19.2), so a "u" that follows a literal backslash
    is itself escaped.
    """
    line = f"{quad.triple} .\n"
    return _ESCAPE.sub(_escape_u, line) if "\\\\" in line else line


def _escape_u(escape: re.Match[str]) -> str:
    if len(escape[0]) == 2:  # An ordinary escape, matched only so that it is skipped whole.
        return escape[0]
    return f"\\\\\\u{ord(escape[0][2]):04X}"
