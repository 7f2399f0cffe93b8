"""Visits one frontier entry: fetches it, stores the page, and adds the links that are worth following."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from typing import Protocol, TypeVar

from httpx import Cookies

from ontoextract.claims.claims import Claims
from ontoextract.common.urls import normalize_url
from ontoextract.crawl import url_lists
from ontoextract.crawl.agents import Suggestion, score_links, suggest_addresses
from ontoextract.crawl.frontier import EntryRole, Frontier, FrontierEntry, Tier
from ontoextract.crawl.page_loader import PageLoader
from ontoextract.crawl.politeness import PostponedError
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.page.model import Page, Role
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.fetcher import (
    MAX_REDIRECTS,
    TOO_MANY_REDIRECTS,
    FetchError,
    InvalidRedirectError,
    RefusedError,
)
from ontoextract.store.db.crawl_tables import MOVED, MOVED_TEMPORARILY, AddressRow
from ontoextract.store.ingest.source_state import Receipt
from ontoextract.store.writer import Writer

_MAX_RESULTS_PER_PAGE = 100
"""A page of search results scores 1 less than the one before, and its results share the step between."""
_LINKS_PER_BATCH = 2000
"""How many links of an index are scored as one page, which must stay within the limits on a page."""
_MIN_LINKED_SHARE = 0.6
"""The share of a page's text that must be links for it to count as a bare list."""

Inspected = TypeVar("Inspected")


@dataclass(frozen=True)
class VisitResult:
    """What became of one frontier entry."""

    entry: FrontierEntry
    outcome: str
    """A kind of page, or `index`, `unchanged`, `known`, `forgotten`, `refused` or `failed`."""
    cause: str | None = None
    """Why it was refused or failed."""
    needs_javascript: str | None = None
    """A message, if the page lacks what comes by script."""


class PagePipeline(Protocol):
    """Reads and stores pages for the crawler. Both methods raise SourceError for a page that fails."""

    def read(
        self, document: Document, domain: Domain, inspect: Callable[[Domain, Page, Claims], Inspected]
    ) -> Inspected:
        """Read the document, and return what `inspect` makes of it. That may run in a worker, so it is pickled."""

    def store(self, document: Document, claims: Claims, domain: Domain) -> None: ...


@dataclass(frozen=True)
class _Redirect:
    target: str


@dataclass
class _Chain:
    """The redirects of one visit so far, and the cookies that they have set."""

    cookies: Cookies = field(default_factory=Cookies)
    hops: list[tuple[str, frozenset[str]]] = field(default_factory=list)

    def advance(self, url: str) -> bool:
        """Add a hop. Return False for one too many, or for a return to a URL with no new cookie to show there."""
        hop = (url, frozenset(cookie.name for cookie in self.cookies.jar))
        if hop in self.hops or len(self.hops) > MAX_REDIRECTS:
            return False
        self.hops.append(hop)
        return True


class Visitor:
    """Visits entries for a set of agents. A URL that has responded since `fresh_since` is not requested again."""

    def __init__(
        self,
        writer: Writer,
        pipeline: PagePipeline,
        frontier: Frontier,
        agents: Sequence[Domain],
        max_search_pages: int,
        fresh_since: str,
    ) -> None:
        self._writer = writer
        self._pipeline = pipeline
        self._frontier = frontier
        self._max_search_pages = max_search_pages
        self._fresh_since = fresh_since
        self._agents = {agent.name: agent for agent in agents}
        self._recipients = {base.name: agent.name for agent in agents for base in agent.folders.lineage}
        """The agent that gets the URLs passed to each domain. An extension gets those of the domain that it extends."""
        self.fetched = 0
        """How many entries were requested. Redirects and retries do not count."""

    async def visit(self, entry: FrontierEntry, loader: PageLoader) -> VisitResult:
        """Visit the entry, following redirects. It is marked done last, so an interrupted visit is repeated."""
        url, chain = entry.url, _Chain()
        chain.advance(url)
        try:
            while isinstance(result := await self._visit_url(entry, url, loader, chain), _Redirect):
                url = result.target
                if not chain.advance(url):
                    url = entry.url  # The failure is recorded for the start of the chain.
                    raise FetchError(TOO_MANY_REDIRECTS)
                if not entry.is_seed and not self._frontier.filters.admits(url):
                    self._frontier.hold(entry)
                    return VisitResult(entry, "refused", "it redirects to an address that the filters exclude")
        except PostponedError as error:
            self._frontier.postpone(entry)
            return VisitResult(entry, "failed", str(error))
        except (FetchError, SourceError) as error:
            result = self._record_failure(entry, url, error)
        self._frontier.mark_done(entry)
        return result

    async def _visit_url(
        self, entry: FrontierEntry, url: str, loader: PageLoader, chain: _Chain
    ) -> VisitResult | _Redirect:
        """Handle one URL in the entry's chain of redirects, from the ledger if its last response is fresh."""
        if self._frontier.is_forgotten(url):
            return VisitResult(entry, "forgotten")
        fresh = self._frontier.last_response(url, self._fresh_since)
        if not fresh:
            return await self._request(entry, url, loader, chain, self._frontier.last_response(url))
        if fresh.state in (MOVED, MOVED_TEMPORARILY) and fresh.detail:
            if chain.cookies:  # They may be what it redirected for.
                return await self._request(entry, url, loader, chain, None)
            return _Redirect(fresh.detail)
        if fresh.state != "read":
            return VisitResult(entry, "known")
        if (saved := self._saved_document(url)) and not loader.awaits_rendering(saved):
            return self._handle_saved_page(entry, saved)
        return await self._request(entry, url, loader, chain, None)

    async def _request(
        self, entry: FrontierEntry, url: str, loader: PageLoader, chain: _Chain, previous: AddressRow | None
    ) -> VisitResult | _Redirect:
        """Request the URL, conditionally if there is a previous response, and record how it responds."""
        if len(chain.hops) == 1:
            self.fetched += 1
        is_search = entry.role is EntryRole.SEARCH
        # What a script shows can change while the page that loads it stays the same.
        conditions = _conditional_headers(previous) if previous and not loader.renders(url) else {}
        response = await loader.fetcher.get(url, conditions, chain.cookies, obey_robots=not is_search)
        if previous and conditions and response.status == HTTPStatus.NOT_MODIFIED:
            self._frontier.record_response(url, previous.state, previous.detail, previous.etag, previous.modified)
            self._writer.record_unchanged(url)
            return VisitResult(entry, "unchanged")
        if location := str(response.redirect.url) if response.redirect else response.meta_refresh_target():
            if not (target := normalize_url(location)):
                raise InvalidRedirectError
            self._frontier.record_response(url, MOVED if response.is_permanent_redirect else MOVED_TEMPORARILY, target)
            return _Redirect(target)
        if is_search and response.status in url_lists.SEARXNG_ADVICE:
            raise FetchError(f"{response.status_text}: {url_lists.SEARXNG_ADVICE[response.status]}")
        if not response.is_success:
            raise FetchError(response.status_text)
        result = await self._handle_body(entry, url, response, loader, chain)
        if isinstance(result, _Redirect):
            self._frontier.record_response(url, MOVED_TEMPORARILY, result.target)
        elif result.outcome != "forgotten":
            state = "index" if result.outcome == "index" else "read"
            etag, modified = response.headers.get("etag"), response.headers.get("last-modified")
            self._frontier.record_response(url, state, etag=etag, modified=modified)
        return result

    async def _handle_body(
        self, entry: FrontierEntry, url: str, response: FetchResponse, loader: PageLoader, chain: _Chain
    ) -> VisitResult | _Redirect:
        if entry.role is EntryRole.SEARCH:
            return self._handle_search_results(entry, url_lists.parse_search_results(entry.url, response.body))
        if (links := url_lists.parse_index(url, response.body)) is not None:
            return self._handle_index(entry, url, links)
        document = await loader.load(entry.url, url, response, chain.cookies)
        if isinstance(document, str):
            return _Redirect(document)
        checked = self._writer.check_source(document, self._agents[entry.agent])
        # A crawl reads even a page that is stored already, for its links. A refresh has followed those before.
        if isinstance(checked, Receipt) and (checked.change == "forgotten" or self._fresh_since):
            return VisitResult(entry, checked.change)
        return self._read_page(entry, document, is_new=isinstance(checked, Document))

    def _handle_saved_page(self, entry: FrontierEntry, document: Document) -> VisitResult:
        """Handle a page that was already fetched for another agent, or through another link."""
        is_new = isinstance(self._writer.check_source(document, self._agents[entry.agent]), Document)
        if is_new or entry.role is EntryRole.LIST:
            return self._read_page(entry, replace(document, source=entry.url), is_new)
        return VisitResult(entry, "known")

    def _read_page(self, entry: FrontierEntry, document: Document, is_new: bool) -> VisitResult:
        """Extract the page, add the URLs that it suggests, and store it if it is new."""
        agent = self._agents[entry.agent]
        document = replace(document, hints=entry.hints)
        entry, claims, suggestions = self._pipeline.read(document, agent, partial(_find_links, entry))
        with self._writer.ledger.transaction():
            self._frontier.add(entry)  # Its role may have changed.
            for suggestion in suggestions:
                self._add_suggestion(entry, suggestion)
        if is_new:
            self._pipeline.store(document, claims, agent)
        lack = claims.script_need.message(document.is_rendered) if claims.script_need else None
        return VisitResult(entry, claims.kind_name, needs_javascript=lack)

    def _add_suggestion(self, parent: FrontierEntry, suggestion: Suggestion) -> None:
        """Add a suggested URL, unless it is for an agent that takes no part in this crawl."""
        agent = self._recipients.get(suggestion.agent) if suggestion.agent else parent.agent
        if agent:
            self._frontier.add(
                FrontierEntry(
                    suggestion.url, agent, Tier.SUGGESTED, suggestion.score, parent.depth + 1, suggestion.hints
                )
            )

    def _handle_index(self, entry: FrontierEntry, url: str, links: list[url_lists.IndexLink]) -> VisitResult:
        """Add every link of a sitemap or a feed. The agent's scores only decide which go first."""
        with self._writer.ledger.transaction():
            for link in links:
                self._add_suggestion(entry, Suggestion(link.url, agent=None, score=0))
            for start in range(0, len(links), _LINKS_PER_BATCH):
                markup = url_lists.render_as_html(links[start : start + _LINKS_PER_BATCH])
                as_page = read_page(Document(url, markup, MediaType.HTML, datetime.now(UTC), url))
                for suggestion in score_links(as_page, WEB.List, self._agents[entry.agent]):
                    if not suggestion.agent:
                        self._add_suggestion(entry, suggestion)
        return VisitResult(entry, "index")

    def _handle_search_results(self, entry: FrontierEntry, results: list[str]) -> VisitResult:
        """Add the results in their order, and after them the next page of results."""
        with self._writer.ledger.transaction():
            for rank, url in enumerate(filter(None, map(normalize_url, results)), start=1):
                score = entry.score - rank / _MAX_RESULTS_PER_PAGE
                self._frontier.add(FrontierEntry(url, entry.agent, Tier.SEARCHED, score, depth=1))
            if results and (next_page := url_lists.next_search_page(entry.url, self._max_search_pages)):
                self._frontier.add(replace(entry, url=next_page, score=entry.score - 1))
        return VisitResult(entry, "index")

    def _record_failure(self, entry: FrontierEntry, url: str, error: FetchError | SourceError) -> VisitResult:
        cause = error.cause if isinstance(error, SourceError) else str(error)
        state = "refused" if isinstance(error, RefusedError) else "failed"
        self._frontier.record_response(url, state, cause)
        self._writer.record_failure(SourceError(entry.url, cause))
        return VisitResult(entry, state, cause)

    def _saved_document(self, url: str) -> Document | None:
        ledger = self._writer.ledger
        version = ledger.sources.latest_version(url)
        return ledger.pages.document(version) if version else None


def _conditional_headers(previous: AddressRow) -> dict[str, str]:
    """Return the headers that ask for a 304 if nothing has changed. httpx sends only ASCII values."""
    headers = {"If-None-Match": previous.etag, "If-Modified-Since": previous.modified}
    return {name: value for name, value in headers.items() if value and value.isascii()}


def _find_links(
    entry: FrontierEntry, domain: Domain, page: Page, claims: Claims
) -> tuple[FrontierEntry, Claims, list[Suggestion]]:
    """Return the entry with its final role, the page's claims, and the URLs that the page suggests."""
    if entry.is_seed and claims.kind == WEB.Junk and _is_mostly_links(page):
        # Whoever starts from such a page means it as a list, though none of its words says so.
        entry = replace(entry, role=EntryRole.LIST)
    suggestions = list(suggest_addresses(page, claims, domain))
    if entry.role is EntryRole.LIST:
        suggestions += score_links(page, WEB.List, domain)
    return entry, claims, suggestions


def _is_mostly_links(page: Page) -> bool:
    body = [block for block in page.blocks if block.role not in (Role.TITLE, Role.HEADING, Role.MARKUP)]
    linked_characters = sum(link.end - link.start for link in page.links)
    return linked_characters > _MIN_LINKED_SHARE * sum(block.end - block.start for block in body)
