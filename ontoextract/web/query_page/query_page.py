"""Answers the requests of the query form: with the page, with a file, or with a redirect to a link to share."""

from http import HTTPStatus
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ontoextract.errors import QueryError
from ontoextract.sparql.query_types import RESULTS_JSON, TURTLE, QueryRequest
from ontoextract.web.endpoint.sparql_endpoint import SparqlEndpoint
from ontoextract.web.endpoint.sparql_protocol import body_parameters
from ontoextract.web.pages.rendering import PageRequest, PageResponse, TemplateContext
from ontoextract.web.pages.site import Site
from ontoextract.web.query_page.completions import completions
from ontoextract.web.query_page.downloads import DOWNLOADS
from ontoextract.web.query_page.query_form import QueryForm, default_form, read_form
from ontoextract.web.query_page.result_view import error_excerpt, result_context

_MAX_REDIRECT_LENGTH = 3000
"""By default, nginx passes on 4 kB of a response's headers."""
_MAX_LINK_LENGTH = 7500
"""By default, nginx and Apache accept a URL of 8 kB."""
_FORM_GROWTH = 4
"""A form's encoding makes a query longer. One that is somewhat over the limit must still come back in its box."""


class QueryPage:
    """The form is sent by POST, so that a query of any length arrives."""

    def __init__(self, endpoint: SparqlEndpoint) -> None:
        self._endpoint = endpoint

    async def respond(self, request: Request, site: Site) -> Response | PageResponse:
        page_request, form, status = PageRequest("query"), default_form(), HTTPStatus.OK
        context: TemplateContext = {"sparql": "", "result": None, "error": None, "excerpt": None}
        sparql = ""
        try:
            form = read_form(await self._values(request), self._endpoint.queries)
            link, extension = f"query?{urlencode(form.link_parameters())}", form.values.get("download")
            if request.method == "POST" and not extension and len(link) <= _MAX_REDIRECT_LENGTH:
                return RedirectResponse(link, HTTPStatus.SEE_OTHER)
            if form.should_run:
                sparql = context["sparql"] = await run_in_threadpool(form.sparql, page_request.now)
                if extension:
                    return await self._download(sparql, form.file_stem(), extension, request)
                query = QueryRequest(sparql, (RESULTS_JSON, TURTLE), self._endpoint.prefixes)
                result = await self._endpoint.run_query(query, request)
                context["result"] = await run_in_threadpool(result_context, result)
        except QueryError as error:
            context |= {"error": error, "excerpt": error.span and error_excerpt(sparql, error.span)}
            status = error.status
        return await run_in_threadpool(self._render, site, page_request, form, context, status)

    async def _values(self, request: Request) -> dict[str, str]:
        if request.method != "POST":
            return dict(request.query_params)
        sent = await body_parameters(request, self._endpoint.limits, _FORM_GROWTH)
        return {name: values[-1] for name, values in sent.items()}

    async def _download(self, sparql: str, file_stem: str, extension: str, request: Request) -> Response:
        if not (download := DOWNLOADS.get(extension)):
            raise QueryError(f"there is no format '{extension}': choose one of {', '.join(DOWNLOADS)}")
        query = QueryRequest(sparql, (download.media_type,), self._endpoint.prefixes, flat=download.is_flat)
        try:
            result = await self._endpoint.run_query(query, request)
        except QueryError as error:
            if error.status != HTTPStatus.NOT_ACCEPTABLE:
                raise
            forms = "CONSTRUCT or DESCRIBE" if download.suits == "graph" else "SELECT or ASK"
            raise QueryError(f"{download.label} needs a {forms} query: choose another format", error.status) from None
        disposition = f'attachment; filename="{file_stem}.{extension}"'
        return Response(result.content, media_type=result.media_type, headers={"Content-Disposition": disposition})

    def _render(
        self, site: Site, request: PageRequest, form: QueryForm, context: TemplateContext, status: HTTPStatus
    ) -> PageResponse:
        fixed = {
            "examples": self._endpoint.queries,
            "downloads": DOWNLOADS,
            "completions": completions(
                site.data.terms.ontologies.values(), site.terms_in_use(), self._endpoint.prefixes
            ),
            "max_link_length": _MAX_LINK_LENGTH,
        }
        return site.render("query.html", request, {**fixed, **context, "form": form}, status)
