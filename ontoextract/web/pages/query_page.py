"""The query page: a form, the stored queries as examples, and the answer as a table."""

import json
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from ontoextract.errors import QueryError
from ontoextract.sparql.query_types import RESULTS_JSON, TURTLE, QueryRequest, QueryResponse
from ontoextract.web.endpoint.sparql_endpoint import Endpoint
from ontoextract.web.pages.replies import PageRequest
from ontoextract.web.pages.terms import Term

MOST_ROWS = 1000
_FIRST_QUERY = "SELECT ?class (COUNT(*) AS ?count) WHERE { [] a ?class }\nGROUP BY ?class ORDER BY DESC(?count)"


async def query_page_values(
    visit: PageRequest, request: Request, endpoint: Endpoint
) -> tuple[HTTPStatus, dict[str, object]]:
    given = dict(visit.parameters)
    name, text = given.pop("example", ""), given.pop("query", "")
    values: dict[str, object] = {"examples": endpoint.queries, "example": name, "text": text or _FIRST_QUERY}
    values |= {"error": None, "answer": None}
    try:
        if example := endpoint.queries.get(name):
            values["text"] = example.text
            filled = {key: value for key, value in given.items() if value and key in example.parameters}
            values["filled"] = filled
            if all(key in filled or it.default is not None for key, it in example.parameters.items()):
                values["text"] = text = example.bind(filled, visit.now.date(), written_as="")
        elif name:
            raise QueryError(f"there is no stored query '{name}'", HTTPStatus.NOT_FOUND)
        if text:
            answer = await endpoint.ask(QueryRequest(text, (RESULTS_JSON, TURTLE), endpoint.prefixes), request)
            values["answer"] = await run_in_threadpool(_shown, answer)
    except QueryError as error:
        return error.status, values | {"error": error}
    return HTTPStatus.OK, values


def _shown(answer: QueryResponse) -> dict[str, object]:
    if answer.media_type == TURTLE:
        return {"text": answer.content.decode() or "No statements."}
    results = json.loads(answer.content)
    if "boolean" in results:
        return {"text": "Yes." if results["boolean"] else "No."}
    columns, found = results["head"]["vars"], results["results"]["bindings"]
    cells = ([row.get(column, {"type": "", "value": ""}) for column in columns] for row in found[:MOST_ROWS])
    rows = [[Term(str(it["value"]), it["value"] if it["type"] == "uri" else None) for it in row] for row in cells]
    return {"columns": columns, "rows": rows, "total": len(found)}
