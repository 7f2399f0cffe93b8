"""Visits the entries of a crawl or a refresh, and adds the links that the agents find worth following."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from ontoextract.claims.claims import Claims
from ontoextract.common.urls import normalize_url
from ontoextract.crawl import url_lists
from ontoextract.crawl.agents import Suggestion, score_links, suggest_addresses
from ontoextract.crawl.frontier import EntryRole, Frontier, FrontierEntry, Tier
from ontoextract.crawl.page_loader import PageLoader
from ontoextract.crawl.visitor import PagePipeline, Redirect, RedirectChain, Visitor, VisitResult
from ontoextract.domain.domain import Domain
from ontoextract.page.model import Page, Role
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.store.writer import Writer

_MAX_RESULTS_PER_PAGE = 100
"""A page of search results scores 1 less than the one before, and its results get scores between the two."""
_LINKS_PER_BATCH = 2000
"""How many links of an index are scored as one page, which must stay within the limits on a page."""
_MIN_LINKED_SHARE = 0.6
"""The share of a page's text that must be links for it to count as a bare list."""


class AgentVisitor(Visitor):
    """Keeps the persistent frontier in step with its visits."""

    _frontier: Frontier

    def __init__(
        self,
        writer: Writer,
        pipeline: PagePipeline,
        frontier: Frontier,
        agents: Sequence[Domain],
        max_search_pages: int,
        fresh_since: str = "",
    ) -> None:
        super().__init__(writer, pipeline, frontier, agents, fresh_since)
        self._max_search_pages = max_search_pages
        self._recipients = {base.name: agent.name for agent in agents for base in agent.folders.lineage}
        """The agent that gets the URLs passed to each domain. An extension gets those of the domain that it extends."""

    async def visit(self, entry: FrontierEntry, loader: PageLoader) -> VisitResult:
        """Visit the entry. It is marked done last, so an interrupted visit is repeated."""
        result = await super().visit(entry, loader)
        if result.is_held:
            self._frontier.hold(entry)
        elif result.is_postponed:
            self._frontier.postpone(entry)
        else:
            self._frontier.mark_done(entry)
        return result

    def _admits_redirect(self, entry: FrontierEntry, url: str) -> bool:
        return entry.is_seed or self._frontier.filters.admits(url)

    async def _handle_body(
        self, entry: FrontierEntry, url: str, response: FetchResponse, loader: PageLoader, chain: RedirectChain
    ) -> VisitResult | Redirect:
        if entry.role is EntryRole.SEARCH:
            return self._handle_search_results(entry, url_lists.parse_search_results(entry.url, response.body))
        return await super()._handle_body(entry, url, response, loader, chain)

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


def _find_links(
    entry: FrontierEntry, domain: Domain, page: Page, claims: Claims
) -> tuple[FrontierEntry, Claims, list[Suggestion]]:
    """Return the entry with its final role, the page's claims, and the URLs that the page suggests."""
    if entry.is_seed and claims.kind == WEB.Junk and _is_mostly_links(page):
        # A starting page that is mostly links is meant as a list, even if it is not classified as one.
        entry = replace(entry, role=EntryRole.LIST)
    suggestions = list(suggest_addresses(page, claims, domain))
    if entry.role is EntryRole.LIST:
        suggestions += score_links(page, WEB.List, domain)
    return entry, claims, suggestions


def _is_mostly_links(page: Page) -> bool:
    body = [block for block in page.blocks if block.role not in (Role.TITLE, Role.HEADING, Role.MARKUP)]
    linked_characters = sum(link.end - link.start for link in page.links)
    return linked_characters > _MIN_LINKED_SHARE * sum(block.end - block.start for block in body)
