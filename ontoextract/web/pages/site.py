"""Which reply each path of one publication gets, and in which form."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from http import HTTPStatus
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.claims.masking import mask_pieces
from ontoextract.claims.provenance import Statement
from ontoextract.claims.record_views import RecordField, record_fields
from ontoextract.errors import QueryError
from ontoextract.search.search_types import SearchRequest, SearchResponse
from ontoextract.sparql.query_types import TURTLE
from ontoextract.store.curation.dataset_settings import Settings
from ontoextract.web.negotiation import acceptable
from ontoextract.web.ontology_reference import Reference
from ontoextract.web.pages import dataset_description as dataset
from ontoextract.web.pages import passage_search as passages
from ontoextract.web.pages.ontology_page import page_values
from ontoextract.web.pages.quotes import quote_of
from ontoextract.web.pages.rendering import Links, environment
from ontoextract.web.pages.replies import BY_EXTENSION, HTML, PageRequest, PageResponse, rdf_reply
from ontoextract.web.pages.resource_describer import Resources
from ontoextract.web.pages.site_data import SiteData
from ontoextract.web.pages.terms import Terms

PER_PAGE = 50
_ASSET_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
ASSETS = {f"assets/{file.name}": file for file in sorted(Path(__file__).with_name("assets").iterdir())}


@dataclass(frozen=True)
class SiteOptions:
    shows_saved_pages: bool = False
    is_static: bool = False
    """It is written out as files, so it has no endpoint and takes no parameters."""


class Site:
    """A domain's own browser extends it."""

    default_title = "Records"
    template_packages: tuple[str, ...] = ("ontoextract.web.pages",)

    def __init__(self, publication: SiteData, options: SiteOptions) -> None:
        self.publication, self.options = publication, options
        self.terms = Terms(publication)
        self._resources = Resources(publication, self.terms)

    def settings(self) -> Settings:
        settings = self.publication.settings()
        return replace(settings, title=settings.title or self.default_title)

    def reply(self, visit: PageRequest) -> PageResponse:
        try:
            return self.file(visit) or self._negotiated(visit)
        except QueryError as error:
            if HTML not in visit.accept:
                raise
            return self.html("error.html", visit, error.status, error=error)

    def files(self) -> Iterator[str]:
        """The paths that have one form only."""
        yield from (*ASSETS, *dataset.DUMPS)

    def file(self, visit: PageRequest) -> PageResponse | None:
        if asset := ASSETS.get(visit.path):
            return PageResponse(_ASSET_TYPES[asset.suffix], asset.read_bytes())
        if format_ := dataset.DUMPS.get(visit.path):
            return PageResponse(format_.media_type, dataset.dump(self.publication, visit.path))
        if visit.path == passages.PATH and not self.options.is_static:
            answer = self._passages.search(passages.read_request(visit.parameters), self.entities_chosen(visit))
            return PageResponse("application/json", json.dumps(answer.as_json(is_public=True)).encode())
        return None

    def home(self, visit: PageRequest) -> PageResponse:
        wanted = visit.parameters.get("q", "").casefold()
        found = [record for record in self._resources.record_titles if wanted in record[0].casefold()]
        return self.html("records.html", visit, HTTPStatus.OK, **self.paged(found, visit), **self.found_passages(visit))

    def found_passages(self, visit: PageRequest) -> dict[str, object]:
        """For the front page, which stands even if the search is refused."""
        request = SearchRequest(visit.parameters.get("q", "").strip(), limit=passages.USUAL_PASSAGES)
        answer = None
        if request.phrase and _number(visit, "page") <= 1:
            try:
                answer = self._passages.search(request, self.entities_chosen(visit))
            except QueryError as error:
                answer = SearchResponse(request, notes=(f"{error}.",))
        return {"answer": answer, "title_of": self.title_of, "chosen": {"q": request.phrase}}

    def entities_chosen(self, visit: PageRequest) -> set[str] | None:
        """The paths of those to which the visit's filters, other than its phrase, narrow the passages."""
        return None

    def title_of(self, path: str) -> str:
        return self.terms.title(self.publication.node(path)) or path

    @cached_property
    def _passages(self) -> passages.Passages:
        return passages.Passages(self.publication, self.options.shows_saved_pages)

    def record_page(
        self, visit: PageRequest, path: str, entries: Sequence[RecordField], values: dict[str, object]
    ) -> PageResponse:
        return self.html("record.html", visit, HTTPStatus.OK, **values)

    def html(
        self, template: str, visit: PageRequest, status: HTTPStatus = HTTPStatus.OK, **values: object
    ) -> PageResponse:
        shared = {"visit": visit, "options": self.options, "settings": self.settings(), "links": self.links(visit)}
        quote = partial(quote_of, publication=self.publication)
        page = environment(*self.template_packages).get_template(template).render(quote_of=quote, **shared, **values)
        return PageResponse(HTML, page.encode(errors="replace"), status)

    def links(self, visit: PageRequest) -> Links:
        return Links(visit.path, self.publication.base, self.options.is_static)

    def paged(self, items: Sequence[object], visit: PageRequest) -> dict[str, object]:
        size = len(items) or 1 if self.options.is_static else PER_PAGE
        last = max(-(-len(items) // size), 1)
        number = min(max(_number(visit, "page"), 1), last)
        return {"items": items[(number - 1) * size : number * size], "total": len(items), "page": number, "pages": last}

    def _negotiated(self, visit: PageRequest) -> PageResponse:
        stem, _, extension = visit.path.rpartition(".")
        path, extension = (stem, extension) if extension in BY_EXTENSION else (visit.path, "")
        source, _, last = path.rpartition("/")
        if last == "text" and self.options.shows_saved_pages and self._resources.is_source(source):
            return self._saved_text(visit, self.publication.node(source))
        is_dataset = path in ("", "index", "about", dataset.VOID_PATH)
        reference = self.publication.references.get(path)
        statements = [] if is_dataset or reference else self._resources.description(path)
        if not (statements or is_dataset or reference):
            return self._elsewhere(visit, path, extension)
        offered = [TURTLE] * (path == dataset.VOID_PATH) + list(BY_EXTENSION.values())
        accepted = (BY_EXTENSION[extension],) if extension else acceptable(visit.accept, offered)
        if not accepted:
            raise QueryError(f"this is given as {', '.join(BY_EXTENSION.values())}", HTTPStatus.NOT_ACCEPTABLE)
        if reference:
            return self._ontology(visit, path, reference, accepted[0])
        if accepted[0] != HTML:
            return rdf_reply(statements or self._dataset(), accepted[0], self.publication.prefixes | dataset.PREFIXES)
        if is_dataset:
            return self.home(visit) if path in ("", "index") else self._about(visit)
        return self._resource_page(visit, path, statements)

    def _about(self, visit: PageRequest) -> PageResponse:
        return self.html("about.html", visit, base=self.publication.base, references=self.publication.references)

    def _ontology(self, visit: PageRequest, path: str, reference: Reference, media_type: str) -> PageResponse:
        if media_type != HTML:
            return rdf_reply(reference.published, media_type, reference.published.prefixes)
        return self.html("ontology.html", visit, HTTPStatus.OK, frame="base.html", path=path, **page_values(reference))

    def _dataset(self) -> Iterator[Statement]:
        return dataset.describe_dataset(self.publication, self.settings(), self._triples, not self.options.is_static)

    @cached_property
    def _triples(self) -> int:
        return sum(1 for _ in self.publication.snapshot.default_graph())

    def _elsewhere(self, visit: PageRequest, path: str, extension: str) -> PageResponse:
        plain = path.rstrip("/")
        is_known = plain != path and (plain in self.publication.references or self._resources.description(plain))
        target = plain if is_known else self.publication.successor(path)
        if not target:
            raise QueryError("there is nothing at this address", HTTPStatus.NOT_FOUND)
        if target == path:
            raise QueryError("no source tells of this any longer", HTTPStatus.GONE)
        links = self.links(visit)
        location = links.file(f"{target}.{extension}") if extension else links.page(target)
        status = (
            HTTPStatus.SEE_OTHER if path.startswith(f"{target}/") and plain == path else HTTPStatus.MOVED_PERMANENTLY
        )
        return replace(self.html("moved.html", visit, status, location=location), location=location)

    def _resource_page(self, visit: PageRequest, path: str, statements: list[Statement]) -> PageResponse:
        resources, node = self._resources, self.publication.node(path)
        if resources.is_source(path):
            return self.html("source.html", visit, HTTPStatus.OK, **resources.source_values(path))
        values = resources.node_values(path, statements)
        for domain, records in self.publication.records.items():
            if node in records.entities:
                entries = record_fields(records.facts(node), node, domain)
                return self.record_page(visit, path, entries, values | resources.record_values(path, entries))
        rows = self.terms.rows(statement for statement in statements if statement[0] == node)
        return self.html("resource.html", visit, HTTPStatus.OK, rows=rows, **values)

    def _saved_text(self, visit: PageRequest, graph: NamedNode) -> PageResponse:
        if not (page := self.publication.saved_page(graph)):
            raise QueryError("this page is not kept", HTTPStatus.NOT_FOUND)
        start = _number(visit, "start")
        pieces = mask_pieces(page.text, (start, max(_number(visit, "end"), start)))
        return self.html("saved-page.html", visit, path=self.publication.path(graph), pieces=pieces)


def _number(visit: PageRequest, name: str) -> int:
    text = visit.parameters.get(name, "")
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else 0
