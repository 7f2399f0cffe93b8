"""Maps each path of a site to its response, in the format that was asked for."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from http import HTTPStatus

from ontoextract.claims.provenance import Statement
from ontoextract.claims.record_views import RecordField
from ontoextract.common.text import Span
from ontoextract.domain.vocabularies import Vocabulary, graph_name
from ontoextract.errors import QueryError
from ontoextract.search.search_types import SearchRequest, SearchResponse
from ontoextract.sparql.query_types import TURTLE
from ontoextract.store.curation.dataset_settings import DatasetSettings
from ontoextract.web.negotiation import HTML, negotiate
from ontoextract.web.pages.dataset_description import DUMPS, VOID_PATH, VOID_PREFIXES, DatasetDescription
from ontoextract.web.pages.ontology_page import ontology_context
from ontoextract.web.pages.passage_search import (
    PASSAGES_ON_PAGE,
    PASSAGES_PATH,
    PassageSearch,
    link_to_sentence,
    parse_search_request,
    with_signs_matched,
)
from ontoextract.web.pages.quotes import find_quote, quote_runs
from ontoextract.web.pages.rendering import (
    ASSETS_FOLDER,
    MEDIA_TYPE_BY_EXTENSION,
    PageRequest,
    PageResponse,
    RelativeLinks,
    TemplateContext,
    render_rdf,
    template_environment,
)
from ontoextract.web.pages.resource_describer import ResourceDescriber
from ontoextract.web.pages.site_data import SiteData

ITEMS_PER_PAGE = 50
_ASSETS = {f"assets/{file.name}": file for file in sorted(ASSETS_FOLDER.iterdir())}
_ASSET_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_SUBJECT_NAME = re.compile(r"[a-z][\w-]*:([\w-]+) ")
_FRONT_PAGE_PATHS = ("", "index")
_DATASET_PATHS = (*_FRONT_PAGE_PATHS, "about", VOID_PATH)
"""The paths whose RDF is the description of the dataset."""


@dataclass(frozen=True)
class SiteOptions:
    """How a site is served."""

    shows_saved_pages: bool = False
    """Whether the whole text of each source is public."""
    is_static: bool = False
    """Whether the site is written out as files, and so has no endpoint and takes no parameters."""


class Site:
    """The pages and linked data of one snapshot, for any domain.

    A subclass gives a domain pages of its own: see `ontoextract.web.event_pages.event_site`.
    """

    default_title = "Records"
    template_packages: tuple[str, ...] = ("ontoextract.web.pages",)
    about_template = "about.html"

    def __init__(self, data: SiteData, options: SiteOptions) -> None:
        self.data = data
        self.options = options
        self._resources = ResourceDescriber(data)
        self._dataset_description = DatasetDescription(data, has_endpoint=not options.is_static)

    def respond(self, request: PageRequest) -> PageResponse:
        """Return the response to a request. A browser gets an error as a page; for other clients it is raised."""
        try:
            return self.file_response(request) or self._negotiated_response(request)
        except QueryError as error:
            if HTML not in request.accept:
                raise
            return self.render("error.html", request, {"error": error}, error.status)

    def file_paths(self) -> Iterator[str]:
        """Yield the paths that have only one format and belong in a static export."""
        yield from _ASSETS
        yield from DUMPS

    def file_response(self, request: PageRequest) -> PageResponse | None:
        """Return the response for a path that has only one format, or None for any other path."""
        if asset := _ASSETS.get(request.path):
            return PageResponse(_ASSET_MEDIA_TYPES[asset.suffix], asset.read_bytes())
        if rdf_format := DUMPS.get(request.path):
            return PageResponse(rdf_format.media_type, self._dataset_description.dump(request.path, self.settings()))
        if request.path == PASSAGES_PATH and not self.options.is_static:
            search = parse_search_request(request.parameters)
            result = self._passage_search.search(search, self.filtered_entities(request))
            return PageResponse("application/json", json.dumps(result.as_json(is_public=True)).encode())
        return None

    def front_page(self, request: PageRequest) -> PageResponse:
        """List the records whose title contains the parameter `q`."""
        wanted = request.parameters.get("q", "").casefold()
        records = [record for record in self._resources.record_links if wanted in record.text.casefold()]
        return self.render("records.html", request, self.paginate(records, request) | self.passages_context(request))

    def record_page(
        self, request: PageRequest, path: str, fields: Sequence[RecordField], context: TemplateContext
    ) -> PageResponse:
        """Render a record. `fields` are its values, and `context` has all that the generic template needs."""
        return self.render("record.html", request, context)

    def resource_page(self, request: PageRequest, path: str, context: TemplateContext) -> PageResponse:
        """Render a node that is not a record. `context` has all that the generic template needs."""
        return self.render("resource.html", request, context)

    def record_title(self, path: str) -> str:
        return self._resources.title(self.data.node(path)) or path

    def filtered_entities(self, request: PageRequest) -> set[str] | None:
        """Return the paths of the entities that pass the request's filters, apart from `q`. None means no filter."""
        return None

    def terms_in_use(self) -> list[str]:
        """Return the IRIs of the merged graph's properties and classes."""
        return sorted(term.value for term in self._dataset_description.statistics.terms)

    def settings(self) -> DatasetSettings:
        """Return the store's settings, with a default for the title."""
        settings = self.data.settings()
        return replace(settings, title=settings.title or self.default_title)

    def shared_context(self, request: PageRequest) -> TemplateContext:
        """Return the variables that every template has."""
        return {
            "request": request,
            "options": self.options,
            "settings": self.settings(),
            "links": self._links(request),
            "find_quote": partial(find_quote, data=self.data),
            "quote_runs": partial(quote_runs, data=self.data),
        }

    def render(
        self, template: str, request: PageRequest, context: TemplateContext, status: HTTPStatus = HTTPStatus.OK
    ) -> PageResponse:
        environment = template_environment(*self.template_packages)
        html = environment.get_template(template).render(self.shared_context(request) | context)
        return PageResponse(HTML, html.encode(errors="replace"), status)

    def paginate(self, items: Sequence[object], request: PageRequest) -> TemplateContext:
        """Return the variables for the requested page of a list. A static site has the whole list on one page."""
        if self.options.is_static:
            return {"items": items, "total": len(items), "page": 1, "page_count": 1}
        page_count = max(math.ceil(len(items) / ITEMS_PER_PAGE), 1)
        page = min(max(request.number("page"), 1), page_count)
        shown = items[(page - 1) * ITEMS_PER_PAGE : page * ITEMS_PER_PAGE]
        return {"items": shown, "total": len(items), "page": page, "page_count": page_count}

    def passages_context(self, request: PageRequest, source: str | None = None) -> TemplateContext:
        """Return the variables of `passages.html`. A failed search becomes a note, so the rest of the page still shows.

        A `source` gets its own passages among those of the search. Given offsets instead, it would show any text.
        """
        search = SearchRequest(request.parameters.get("q", "").strip(), limit=PASSAGES_ON_PAGE)
        result = None
        if search.phrase and request.number("page") <= 1:
            try:
                result = with_signs_matched(self._passage_search.search(search, self.filtered_entities(request)))
            except QueryError as error:
                result = SearchResponse(search, notes=(f"{error}.",))
        if result and source:
            result = replace(result, passages=tuple(one for one in result.passages if source in one.source.graphs))
        return {
            "search_result": result,
            "record_title": self.record_title,
            "link_to_sentence": link_to_sentence,
            "filters": {"q": search.phrase},
        }

    @cached_property
    def _passage_search(self) -> PassageSearch:
        return PassageSearch(self.data, self.options.shows_saved_pages)

    def _links(self, request: PageRequest) -> RelativeLinks:
        return RelativeLinks(request.path, self.data.base, self.options.is_static, self.data.terms.pages)

    def _negotiated_response(self, request: PageRequest) -> PageResponse:
        """Respond in the format that the path's extension names, or else in the one that Accept prefers."""
        path, _, extension = request.path.rpartition(".")
        if extension not in MEDIA_TYPE_BY_EXTENSION:
            path, extension = request.path, ""
        parent, _, last_segment = path.rpartition("/")
        if last_segment == "text" and self.options.shows_saved_pages and self._resources.is_source(parent):
            return self._saved_page(request, parent)
        if path in _DATASET_PATHS:
            return self._dataset(request, path, _choose_media_type(request, path, extension))
        if path in self.data.terms.ontologies or path in self.data.terms.vocabularies:
            return self._vocabulary(request, path, _choose_media_type(request, path, extension))
        if statements := self._resources.statements(path):
            return self._resource(request, path, statements, _choose_media_type(request, path, extension))
        return self._redirect(request, path, extension)

    def _dataset(self, request: PageRequest, path: str, media_type: str) -> PageResponse:
        if media_type != HTML:
            statements = self._dataset_description.statements(self.settings())
            return render_rdf(statements, media_type, self.data.prefixes | VOID_PREFIXES)
        if path in _FRONT_PAGE_PATHS:
            return self.front_page(request)
        data = self.data
        context: TemplateContext = {
            "base": data.base,
            "ontologies": data.terms.ontologies,
            "vocabularies": data.terms.vocabularies,
        }
        return self.render(self.about_template, request, context)

    def _vocabulary(self, request: PageRequest, path: str, media_type: str) -> PageResponse:
        """Respond with a vocabulary. As a page, a domain's ontology has its reference, and any other its Turtle."""
        if media_type == HTML and (reference := self.data.terms.ontologies.get(path)):
            context = {"layout": "base.html", "path": path, **ontology_context(reference, self._links(request).iri)}
            return self.render("ontology.html", request, context)
        vocabulary = self.data.terms.vocabularies.get(path, Vocabulary([]))
        triples, prefixes = vocabulary.public_triples(), vocabulary.read().prefixes
        if media_type != HTML:
            return render_rdf(triples, media_type, prefixes, graph_name(self.data.base, path))
        turtle = render_rdf(triples, TURTLE, prefixes).content
        assert isinstance(turtle, bytes)
        return self.render("vocabulary.html", request, {"path": path, "blocks": _turtle_blocks(turtle.decode())})

    def _resource(self, request: PageRequest, path: str, statements: list[Statement], media_type: str) -> PageResponse:
        resources, prefixes = self._resources, self.data.prefixes | VOID_PREFIXES
        if resources.is_source(path):
            if media_type != HTML:
                return render_rdf(statements, media_type, prefixes, self.data.node(path))
            return self.render(
                "source.html", request, resources.source_context(path) | self.passages_context(request, path)
            )
        if media_type != HTML:
            return render_rdf(resources.with_names(statements), media_type, prefixes)
        statements = resources.without_implied(statements)
        if (fields := resources.fields_of_record(path)) is not None:
            return self.record_page(request, path, fields, resources.record_context(path, statements, fields))
        return self.resource_page(request, path, resources.resource_context(path, statements))

    def _saved_page(self, request: PageRequest, source_path: str) -> PageResponse:
        """Render the whole text of a source, with the span from `start` to `end` marked."""
        text = self.data.saved_text(self.data.node(source_path))
        if not text:
            raise QueryError("the store has no saved copy of this page", HTTPStatus.NOT_FOUND)
        start = request.number("start")
        runs = text.runs([Span(start, max(request.number("end"), start))])
        return self.render("saved-page.html", request, {"path": source_path, "runs": runs})

    def _redirect(self, request: PageRequest, path: str, extension: str) -> PageResponse:
        """Redirect from a path that has no resource, or raise a 404 or 410 error."""
        status = HTTPStatus.MOVED_PERMANENTLY
        target: str | None = path.rstrip("/")
        if not (target and target != path and self._exists(target)):
            target = self.data.redirect_target(path)
        if not target:
            raise QueryError("there is nothing at this address", HTTPStatus.NOT_FOUND)
        if target == path:
            raise QueryError("this was removed, because no source mentions it any more", HTTPStatus.GONE)
        if path.startswith(f"{target}/") and not path.endswith("/"):
            status = HTTPStatus.SEE_OTHER  # From a part that is gone, to its record.
        links = self._links(request)
        location = links.file(f"{target}.{extension}") if extension else links.page(target)
        return replace(self.render("moved.html", request, {"location": location}, status), location=location)

    def _exists(self, path: str) -> bool:
        return (
            path in self.data.terms.ontologies
            or path in self.data.terms.vocabularies
            or bool(self._resources.statements(path))
        )


def _turtle_blocks(turtle: str) -> list[tuple[str | None, str]]:
    """Split Turtle into the statements about each subject, each after the subject's local name, if it has one."""
    return [(name[1] if (name := _SUBJECT_NAME.match(block)) else None, block) for block in turtle.split("\n\n")]


def _choose_media_type(request: PageRequest, path: str, extension: str) -> str:
    if extension:
        return MEDIA_TYPE_BY_EXTENSION[extension]
    offered = list(MEDIA_TYPE_BY_EXTENSION.values())
    if path == VOID_PATH:
        offered.insert(0, TURTLE)  # Its clients are programs, which may send no Accept header.
    return negotiate(request.accept, offered)
