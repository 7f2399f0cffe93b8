"""Following one lead: to a page that is read and stored, to an index of further leads, or to a failure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from typing import Protocol, TypeVar

from ontoextract.claims.claims import Claims
from ontoextract.common.urls import normal_address
from ontoextract.crawl import url_lists as indexes
from ontoextract.crawl.agents import Suggestion, score_links, suggest_addresses
from ontoextract.crawl.frontier import Address, Frontier, Lead, Tier
from ontoextract.crawl.politeness import PoliteFetcher, PostponedError, redirect_target
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.page.model import Page, Role
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.fetcher import INVALID_REDIRECT, MAX_REDIRECTS, FetchError, FetchResponse, RefusedError
from ontoextract.sources.formats import fetched_document
from ontoextract.store.ingest.source_state import Receipt
from ontoextract.store.writer import Writer
from ontoextract.sources.format_detection import fetched_document
from ontoextract.store.writer import Receipt, Writer

_MOST_RESULTS_A_PAGE = 100
_LINKED_SHARE = 0.6


@dataclass(frozen=True)
class Visit:
    lead: Lead
    outcome: str
    """A kind of page, `index`, `unchanged`, `known`, `forgotten`, `refused` or `failed`."""
    cause: str | None = None


Inspected = TypeVar("Inspected")


class PagePipeline(Protocol):
    """Reads and stores pages for the crawler. Both methods raise SourceError for a page that fails."""

    def read(
        self, document: Document, domain: Domain, inspect: Callable[[Domain, Page, Claims], Inspected]
    ) -> Inspected:
        """Read the document, and return what `inspect` makes of it. That may run in a worker, so it is pickled."""

    def store(self, document: Document, claims: Claims, domain: Domain) -> None: ...


class Visitor:
    def __init__(
        self,
        store: Writer,
        pipeline: PagePipeline,
        frontier: Frontier,
        agents: Sequence[Domain],
        search_pages: int,
        fresh_since: str,
    ) -> None:
        """An address that answered since `fresh_since` is not asked again."""
        self._store, self._frontier, self._fresh_since, self._search_pages = store, frontier, fresh_since, search_pages
        self._pipeline = pipeline
        self._agents = {agent.name: agent for agent in agents}
        self._answering = {base.name: agent.name for agent in agents for base in agent.folders.lineage}
        """An extension answers for the domain that it extends."""
        self.fetched = 0

    async def follow(self, lead: Lead, fetcher: PoliteFetcher) -> Visit:
        """The lead is closed last, so that whatever stops this leaves it to be followed again."""
        url, hops = lead.url, []
        try:
            while isinstance(step := await self._step(lead, url, fetcher), str):
                hops.append(url)
                if (url := step) in hops or len(hops) > MAX_REDIRECTS:
                    url = lead.url
                    raise FetchError(f"a loop of redirects, or more than {MAX_REDIRECTS}")
                if lead.depth and not self._frontier.filters.admit(url):
                    self._frontier.close(lead, "held")
                    return Visit(lead, "refused", "it redirects to where the filters forbid")
        except PostponedError as error:
            self._frontier.close(lead, "held")
            return Visit(lead, "failed", str(error))
        except (FetchError, SourceError) as error:
            step = self._fail(lead, url, error)
        self._frontier.close(lead)
        return step

    async def _step(self, lead: Lead, url: str, fetcher: PoliteFetcher) -> Visit | str:
        """A redirect gives the next address."""
        if self._frontier.is_forgotten(url):
            return Visit(lead, "forgotten")
        if known := self._frontier.address(url, self._fresh_since):
            if known.state == "moved" and known.detail:
                return known.detail
            if known.state != "read":
                return Visit(lead, "known")
            if saved := self._saved(url):
                return self._take_saved(lead, saved)
        self.fetched += url == lead.url
        before = self._frontier.address(url) or Address("")
        conditions = {"If-None-Match": before.etag, "If-Modified-Since": before.modified} if not known else {}
        headers = {name: value for name, value in conditions.items() if value}
        reply = await fetcher.get(url, headers, obey_robots=lead.role != "search")
        if reply.status == HTTPStatus.NOT_MODIFIED and headers:
            self._frontier.note(url, before)
            self._store.record_unchanged(url)
            return Visit(lead, "unchanged")
        if location := redirect_target(reply):
            if not (target := normal_address(location)):
                raise FetchError(INVALID_REDIRECT)
            self._frontier.note(url, Address("moved", target))
            return target
        if not reply.is_success:
            hint = indexes.SEARCH_HINTS.get(reply.status, "") if lead.role == "search" else ""
            raise FetchError(reply.status_text + hint)
        visit = self._take(lead, url, reply)
        state = "index" if visit.outcome == "index" else "read"
        if visit.outcome != "forgotten":
            self._frontier.note(
                url, Address(state, None, reply.headers.get("etag"), reply.headers.get("last-modified"))
            )
        return visit

    def _take(self, lead: Lead, url: str, reply: FetchResponse) -> Visit:
        if lead.role == "search":
            return self._take_results(lead, indexes.search_results(lead.url, reply.body))
        if (entries := indexes.index_entries(url, reply.body)) is not None:
            return self._take_index(lead, url, entries)
        document = fetched_document(lead.url, url, reply.body, reply.headers.get("content-type", ""))
        screened = self._store.check_source(document, self._agents[lead.agent])
        if isinstance(screened, Receipt) and (screened.change == "forgotten" or self._fresh_since):
            return Visit(lead, screened.change)
        return self._read(lead, document, is_new=isinstance(screened, Document))

    def _take_saved(self, lead: Lead, document: Document) -> Visit:
        """Another agent, or another link, has fetched it already."""
        is_new = isinstance(self._store.check_source(document, self._agents[lead.agent]), Document)
        if is_new or lead.role == "list":
            return self._read(lead, replace(document, source=lead.url), is_new)
        return Visit(lead, "known")

    def _read(self, lead: Lead, document: Document, is_new: bool) -> Visit:
        agent, document = self._agents[lead.agent], replace(document, hints=lead.hints)
        lead, claims, suggestions = self._pipeline.read(document, agent, partial(_find_links, lead))
        with self._store.ledger.transaction():
            self._frontier.add(lead)
            self._suggest(lead, suggestions)
        if is_new:
            self._pipeline.store(document, claims, agent)
        return Visit(lead, claims.kind_name)

    def _suggest(self, lead: Lead, suggestions: list[Suggestion]) -> None:
        for it in suggestions:
            if agent := self._answering.get(it.agent) if it.agent else lead.agent:
                self._frontier.add(Lead(it.url, agent, Tier.SUGGESTED, it.score, lead.depth + 1, it.hints))

    def _take_index(self, lead: Lead, url: str, entries: list[indexes.Entry]) -> Visit:
        """Every entry of an index that the user gave is followed. The agent only says which go first."""
        listed = Document(url, indexes.as_list(entries), MediaType.HTML, datetime.now(UTC), url)
        with self._store.ledger.transaction():
            for address in filter(None, (normal_address(address) for address, _ in entries)):
                self._frontier.add(Lead(address, lead.agent, Tier.SUGGESTED, 0, lead.depth + 1))
            for it in score_links(read_page(listed), WEB.List, self._agents[lead.agent]):
                if not it.agent:
                    self._frontier.add(Lead(it.url, lead.agent, Tier.SUGGESTED, it.score, lead.depth + 1))
        return Visit(lead, "index")

    def _take_results(self, lead: Lead, results: list[str]) -> Visit:
        with self._store.ledger.transaction():
            for place, url in enumerate(filter(None, map(normal_address, results)), start=1):
                self._frontier.add(Lead(url, lead.agent, Tier.SEARCHED, lead.score - place / _MOST_RESULTS_A_PAGE, 1))
            if results and (following := indexes.next_search_page(lead.url, self._search_pages)):
                self._frontier.add(replace(lead, url=following, score=lead.score - 1))
        return Visit(lead, "index")

    def _fail(self, lead: Lead, url: str, error: FetchError | SourceError) -> Visit:
        cause = error.cause if isinstance(error, SourceError) else str(error)
        state = "refused" if isinstance(error, RefusedError) else "failed"
        self._frontier.note(url, Address(state, cause))
        self._store.record_failure(SourceError(lead.url, cause))
        return Visit(lead, state, cause)

    def _saved(self, url: str) -> Document | None:
        ledger = self._store.ledger
        version = ledger.sources.latest_version(url)
        return ledger.pages.document(version) if version else None


def _find_links(lead: Lead, domain: Domain, page: Page, claims: Claims) -> tuple[Lead, Claims, list[Suggestion]]:
    """Return the entry with its final role, the page's claims, and the addresses that the page suggests."""
    if not lead.depth and claims.kind == WEB.Junk and _is_only_links(page):
        lead = replace(lead, role="list")
    suggestions = list(suggest_addresses(page, claims, domain))
    if lead.role == "list":
        suggestions += score_links(page, WEB.List, domain)
    return lead, claims, suggestions


def _is_only_links(page: Page) -> bool:
    """Whoever starts from such a page means it as a list, though it has no word to show that."""
    body = [block for block in page.blocks if block.role not in (Role.TITLE, Role.HEADING, Role.MARKUP)]
    linked = sum(link.end - link.start for link in page.links)
    return linked > _LINKED_SHARE * sum(block.end - block.start for block in body)
