"""Visits one frontier entry: fetches it through its redirects, and hands over a page that needs reading."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Protocol, TypeVar

from httpx import Cookies

from ontoextract.claims.claims import Claims
from ontoextract.common.urls import normalize_url
from ontoextract.crawl import url_lists
from ontoextract.crawl.frontier import BaseFrontier, EntryRole, FrontierEntry
from ontoextract.crawl.page_loader import PageLoader
from ontoextract.crawl.politeness import PostponedError
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.page.model import Page
from ontoextract.sources.document import Document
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
    is_held: bool = False
    """Whether a wider crawl may get further."""
    is_postponed: bool = False
    """Whether the host was not to be asked in this run."""


class PagePipeline(Protocol):
    """Reads and stores pages for the crawler. Both methods raise SourceError for a page that fails."""

    def read(
        self, document: Document, domain: Domain, inspect: Callable[[Domain, Page, Claims], Inspected]
    ) -> Inspected:
        """Read the document, and return what `inspect` makes of it. That may run in a worker, so it is pickled."""

    def store(self, document: Document, claims: Claims, domain: Domain) -> None: ...


@dataclass(frozen=True)
class Redirect:
    target: str


@dataclass
class RedirectChain:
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


class Visitor(ABC):
    """Visits entries for a set of agents. A URL that has responded since `fresh_since` is not requested again."""

    def __init__(
        self,
        writer: Writer,
        pipeline: PagePipeline,
        frontier: BaseFrontier,
        agents: Sequence[Domain],
        fresh_since: str,
    ) -> None:
        self._writer = writer
        self._pipeline = pipeline
        self._frontier = frontier
        self._fresh_since = fresh_since
        self._agents = {agent.name: agent for agent in agents}
        self.fetched = 0
        """How many entries were requested. Redirects and retries do not count."""

    async def visit(self, entry: FrontierEntry, loader: PageLoader) -> VisitResult:
        """Visit the entry, following redirects."""
        url, chain = entry.url, RedirectChain()
        chain.advance(url)
        try:
            while isinstance(result := await self._visit_url(entry, url, loader, chain), Redirect):
                url = result.target
                if not chain.advance(url):
                    url = entry.url  # The failure is recorded for the start of the chain.
                    raise FetchError(TOO_MANY_REDIRECTS)
                if not self._admits_redirect(entry, url):
                    return VisitResult(
                        entry, "refused", "it redirects to an address that the filters exclude", is_held=True
                    )
        except PostponedError as error:
            return VisitResult(entry, "failed", str(error), is_postponed=True)
        except (FetchError, SourceError) as error:
            return self._record_failure(entry, url, error)
        return result

    async def _visit_url(
        self, entry: FrontierEntry, url: str, loader: PageLoader, chain: RedirectChain
    ) -> VisitResult | Redirect:
        """Handle one URL in the entry's chain of redirects, from the ledger if its last response is fresh."""
        if self._frontier.is_forgotten(url):
            return VisitResult(entry, "forgotten")
        fresh = self._frontier.last_response(url, self._fresh_since)
        if not fresh:
            return await self._request(entry, url, loader, chain, self._frontier.last_response(url))
        if fresh.state in (MOVED, MOVED_TEMPORARILY) and fresh.detail:
            if chain.cookies:  # They may be what it redirected for.
                return await self._request(entry, url, loader, chain, None)
            return Redirect(fresh.detail)
        if fresh.state != "read":
            return VisitResult(entry, "known")
        if (saved := self._saved_document(url)) and not loader.awaits_rendering(saved):
            return self._handle_saved_page(entry, saved)
        return await self._request(entry, url, loader, chain, None)

    async def _request(
        self, entry: FrontierEntry, url: str, loader: PageLoader, chain: RedirectChain, previous: AddressRow | None
    ) -> VisitResult | Redirect:
        """Request the URL, conditionally if there is a previous response, and record how it responds."""
        if len(chain.hops) == 1:
            self.fetched += 1
        is_search = entry.role is EntryRole.SEARCH
        # What a script shows can change while the page that loads it stays the same.
        is_conditional = not loader.renders(url) and self._may_be_unchanged(entry, url)
        conditions = _conditional_headers(previous) if previous and is_conditional else {}
        response = await loader.fetcher.get(url, conditions, chain.cookies, obey_robots=not is_search)
        if previous and conditions and response.status == HTTPStatus.NOT_MODIFIED:
            self._frontier.record_response(url, previous.state, previous.detail, previous.etag, previous.modified)
            self._writer.record_unchanged(url)
            return VisitResult(entry, "unchanged")
        if location := str(response.redirect.url) if response.redirect else response.meta_refresh_target():
            if not (target := normalize_url(location)):
                raise InvalidRedirectError
            self._frontier.record_response(url, MOVED if response.is_permanent_redirect else MOVED_TEMPORARILY, target)
            return Redirect(target)
        if is_search and response.status in url_lists.SEARXNG_ADVICE:
            raise FetchError(f"{response.status_text}: {url_lists.SEARXNG_ADVICE[response.status]}")
        if not response.is_success:
            raise FetchError(response.status_text)
        result = await self._handle_body(entry, url, response, loader, chain)
        if isinstance(result, Redirect):
            self._frontier.record_response(url, MOVED_TEMPORARILY, result.target)
        elif result.outcome != "forgotten":
            state = "index" if result.outcome == "index" else "read"
            etag, modified = response.headers.get("etag"), response.headers.get("last-modified")
            self._frontier.record_response(url, state, etag=etag, modified=modified)
        return result

    async def _handle_body(
        self, entry: FrontierEntry, url: str, response: FetchResponse, loader: PageLoader, chain: RedirectChain
    ) -> VisitResult | Redirect:
        if (links := url_lists.parse_index(url, response.body)) is not None:
            return self._handle_index(entry, url, links)
        document = await loader.load(entry.url, url, response, chain.cookies)
        if isinstance(document, str):
            return Redirect(document)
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

    @abstractmethod
    def _read_page(self, entry: FrontierEntry, document: Document, is_new: bool) -> VisitResult:
        """Extract the page, add the URLs that it leads to, and store it if it is new."""

    @abstractmethod
    def _handle_index(self, entry: FrontierEntry, url: str, links: list[url_lists.IndexLink]) -> VisitResult:
        """Add the links of a sitemap or a feed."""

    def _admits_redirect(self, entry: FrontierEntry, url: str) -> bool:
        return True

    def _may_be_unchanged(self, entry: FrontierEntry, url: str) -> bool:
        """Return whether the answer "not modified" would be enough."""
        return True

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
