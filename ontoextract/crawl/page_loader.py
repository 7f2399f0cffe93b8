"""Completes the pages that the crawler fetches: renders them if asked to, and adds their style sheets."""

from dataclasses import replace

from httpx import Cookies

from ontoextract.common.urls import site_of
from ontoextract.crawl.politeness import PoliteFetcher
from ontoextract.sources.browser.chromium import Chromium
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.format_detection import document_from_response
from ontoextract.sources.rendering_scope import RenderingScope
from ontoextract.sources.site_resources import SiteResources
from ontoextract.store.db.ledger import Ledger


class PageLoader:
    """The crawler's access to the web for one run. All of it goes through the polite fetcher."""

    def __init__(
        self, fetcher: PoliteFetcher, ledger: Ledger, rendering: RenderingScope, timeout_seconds: float
    ) -> None:
        self.fetcher = fetcher
        self._ledger = ledger
        self._rendering = rendering
        self._timeout_seconds = timeout_seconds
        self._rendered_sites = set(map(site_of, ledger.sources.rendered_urls())) if rendering.as_before else set()
        self._resources = SiteResources(fetcher.get)
        self._browser = Chromium(self._resources, timeout_seconds)

    def renders(self, url: str) -> bool:
        return self._rendering.includes(url) or site_of(url) in self._rendered_sites

    def render_also(self, url: str) -> None:
        """Add a URL, and all below it, to what is rendered."""
        if not self._rendering.includes(url):
            self._rendering = replace(self._rendering, sites=(*self._rendering.sites, url))

    def awaits_rendering(self, saved: Document) -> bool:
        """Return whether a saved page lacks the rendering that this run was asked for."""
        return (
            saved.media_type is MediaType.HTML and not saved.is_rendered and self._rendering.includes(saved.url or "")
        )

    async def load(self, source: str, url: str, response: FetchResponse, cookies: Cookies) -> Document | str:
        """Return the response as a document, or else the URL to which one of its scripts redirects."""
        document = _as_document(source, url, response)
        if document.media_type is not MediaType.HTML:
            return document
        if self.renders(url):
            response = await self._browser.render(response, cookies)
            if response.redirect:
                return str(response.redirect.url)
            document = replace(_as_document(source, url, response), is_rendered=True)
        version = self._ledger.sources.latest_version(url)
        saved = self._ledger.pages.style_sheets(version.page) if version else ()
        return await self._resources.with_sheets(document, self._timeout_seconds, saved)

    async def aclose(self) -> None:
        await self._browser.aclose()
        await self._resources.aclose()


def _as_document(source: str, url: str, response: FetchResponse) -> Document:
    return document_from_response(source, url, response.body, response.headers.get("content-type", ""))
