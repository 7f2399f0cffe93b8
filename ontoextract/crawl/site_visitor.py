"""Visits the pages of watched sites: it follows links only within a site, and tries those to later editions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ontoextract.claims.claims import Claims
from ontoextract.crawl import url_lists
from ontoextract.crawl.agents import score_links
from ontoextract.crawl.frontier import FrontierEntry
from ontoextract.crawl.page_loader import PageLoader
from ontoextract.crawl.site_frontier import PageRole, SiteFrontier
from ontoextract.crawl.site_links import is_in_site, linked_year, page_links
from ontoextract.crawl.visitor import PagePipeline, Redirect, RedirectChain, Visitor, VisitResult
from ontoextract.domain.domain import Domain
from ontoextract.page.model import Page
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document
from ontoextract.store.db.codecs import page_digest
from ontoextract.store.db.watch_tables import WatchedPage
from ontoextract.store.writer import Writer

_MAX_CANDIDATES_PER_PAGE = 3


@dataclass(frozen=True)
class _SiteLinks:
    within: dict[str, float]
    """The URLs within the site, each with the agent's score, or 0 if the agent would not follow it."""
    editions: dict[str, int]
    """The URLs outside it that may be those of other editions, each with its year."""


class SiteVisitor(Visitor):
    """Requests each page again, and reads it only if it is not the version whose links were followed.

    A page at a candidate's address is stored only if `is_later_edition` holds for its site's key and its claims.
    """

    def __init__(
        self,
        writer: Writer,
        pipeline: PagePipeline,
        frontier: SiteFrontier,
        agent: Domain,
        fresh_since: str,
        is_later_edition: Callable[[str, Claims], bool],
    ) -> None:
        super().__init__(writer, pipeline, frontier, [agent], fresh_since)
        self._sites = frontier
        self._table = writer.ledger.watched_pages
        self._is_later_edition = is_later_edition

    async def _visit_url(
        self, entry: FrontierEntry, url: str, loader: PageLoader, chain: RedirectChain
    ) -> VisitResult | Redirect:
        if self._sites.sites[entry.site].render:
            loader.render_also(url)
        result = await super()._visit_url(entry, url, loader, chain)
        if isinstance(result, Redirect) or result.outcome not in ("unchanged", "known"):
            return result
        response = self._sites.last_response(url)
        if response and response.state in ("failed", "refused"):  # Another site's visit has found that in this run.
            return VisitResult(entry, response.state, response.detail)
        # Another command, or a visit for another site, may have stored this version without following its links.
        page, version = self._sites.page_of(entry), self._writer.ledger.sources.latest_version(url)
        is_followed = not version or (page.target, page.followed) == (url, version.page)
        if not is_followed and (saved := self._saved_document(url)):
            return self._read_page(entry, saved, is_new=False)
        return result

    def _may_be_unchanged(self, entry: FrontierEntry, url: str) -> bool:
        return self._sites.page_of(entry).target == url or bool(self._writer.ledger.sources.latest_version(url))

    def _read_page(self, entry: FrontierEntry, document: Document, is_new: bool) -> VisitResult:
        page, agent, digest = self._sites.page_of(entry), self._agents[entry.agent], page_digest(document)
        if page.role == PageRole.CANDIDATE and (page.target, page.followed) == (document.url, digest):
            return VisitResult(entry, "unchanged")
        page = page._replace(target=document.url, followed=digest)
        root = self._table.get(page.site, page.root) if page.role == PageRole.LINKED else page
        short_name = self._sites.sites[page.site].short_name
        find_links = partial(_find_site_links, root.address if root else page.root, short_name, entry.is_seed)
        claims, links = self._pipeline.read(replace(document, source=entry.url), agent, find_links)
        if page.role == PageRole.CANDIDATE:
            if not self._is_later_edition(page.site, claims):
                self._table.save(page)
                return VisitResult(entry, "unrelated")
            page = page._replace(role=PageRole.EDITION)
        if is_new:
            self._pipeline.store(document, claims, agent)
        with self._writer.ledger.transaction():
            self._table.save(page)
            self._add_links(page, links)
        lack = claims.script_need.message(document.is_rendered) if claims.script_need else None
        return VisitResult(entry, claims.kind_name, needs_javascript=lack)

    def _handle_index(self, entry: FrontierEntry, url: str, links: list[url_lists.IndexLink]) -> VisitResult:
        """Watch the entries of a sitemap or a feed that the list names, as far as they are in its folder."""
        page, short_name = self._sites.page_of(entry), self._sites.sites[entry.site].short_name
        if page.role in (PageRole.HOME, PageRole.LISTED):
            within = {link.url: 0.0 for link in links if is_in_site(link.url, url, short_name)}
            with self._writer.ledger.transaction():
                self._add_links(page, _SiteLinks(within, {}))
        return VisitResult(entry, "index")

    def _add_links(self, page: WatchedPage, links: _SiteLinks) -> None:
        """Save the links. Which of them are due is decided when the queue is empty."""
        for url, score in sorted(links.within.items(), key=lambda item: -item[1]):
            if url != page.target:
                self._sites.discover(WatchedPage(page.site, url, PageRole.LINKED, page.root, page.depth + 1, score))
        for url, year in sorted(links.editions.items(), key=lambda item: -item[1])[:_MAX_CANDIDATES_PER_PAGE]:
            self._sites.discover(WatchedPage(page.site, url, PageRole.CANDIDATE, root=url, score=year))


def _find_site_links(
    root: str, short_name: str, is_root: bool, domain: Domain, page: Page, claims: Claims
) -> tuple[Claims, _SiteLinks]:
    """Return the claims and the links to follow: all of a root's, and those of other pages that the agent favours.

    The list vouches for the site, so links count whatever kind of page they are on.
    """
    scores: dict[str, float] = {}
    for suggestion in score_links(page, WEB.Content, domain):
        if not suggestion.agent:
            scores[suggestion.url] = max(suggestion.score, scores.get(suggestion.url, 0))
    links = _SiteLinks({}, {})
    for url, text in page_links(page):
        if not is_in_site(url, root, short_name):
            if year := linked_year(url, text, root, short_name):
                links.editions[url] = year
        elif is_root or url in scores:
            links.within[url] = scores.get(url, 0)
    return claims, links
