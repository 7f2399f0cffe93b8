"""Fetches what a page loads besides itself: its style sheets, and in a browser its scripts and data."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import urldefrag

from httpx import Cookies

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.urls import is_same_site
from ontoextract.sources.document import Document, MediaType, StyleSheet
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.fetcher import MAX_REDIRECTS, TOO_MANY_REDIRECTS, FetchError, RefusedError, TransientError
from ontoextract.sources.style_links import MAX_SHEET_BYTES, SheetCollector, sheet_text

Get = Callable[[str, Mapping[str, str], Cookies], Awaitable[FetchResponse]]
"""Sends one request, with these headers and cookies, and follows no redirect."""
_ACCEPT_CSS = {"Accept": "text/css, */*;q=0.1"}
_SHEET_TYPES = ("text/css", "text/plain", "")
_MAX_CACHE_BYTES = 256 * 2**20
"""Compressed. Past it, the oldest responses are dropped."""


class SiteResources:
    """Requests resources through `get`, which holds the guard and any politeness. A sheet or a script is kept."""

    def __init__(self, get: Get) -> None:
        self._get = get
        self._requests: dict[str, asyncio.Task[FetchResponse | FetchError]] = {}
        self._sizes: dict[str, int] = {}

    async def follow(
        self, url: str, headers: Mapping[str, str], cookies: Cookies, *, once: bool, within_site: bool = False
    ) -> FetchResponse:
        """Return the response at the end of the redirects. With `once`, each URL is requested only once a run."""
        start = url
        for _ in range(MAX_REDIRECTS + 1):
            response = await (self._get_once if once else self._get)(urldefrag(url).url, headers, cookies)
            if not response.redirect:
                return response
            url = str(response.redirect.url)
            if within_site and not is_same_site(url, start):
                raise RefusedError("it redirects to another site")
        raise FetchError(TOO_MANY_REDIRECTS)

    async def with_sheets(
        self, document: Document, timeout_seconds: float, saved: Sequence[StyleSheet] = ()
    ) -> Document:
        """Return the document with the style sheets that it links on its own site.

        For a sheet that is unavailable just now, the `saved` one stands in, so that struck text does not come back.
        """
        if document.media_type is not MediaType.HTML or not document.url:
            return document
        collector, unavailable = SheetCollector(document.content, document.url), set()
        end = asyncio.get_running_loop().time() + timeout_seconds
        for link in collector:
            if not has_web_scheme(link.address) or not is_same_site(link.address, document.url):
                continue
            try:
                async with asyncio.timeout_at(end):
                    response = await self.follow(link.address, _ACCEPT_CSS, Cookies(), once=True, within_site=True)
            except (TransientError, TimeoutError):
                unavailable.add(link.reference)
            except FetchError:
                continue
            else:
                if response.is_transient:
                    unavailable.add(link.reference)
                elif _is_sheet(response):
                    collector.add(link, sheet_text(response.body), response.url)
        unavailable &= {sheet.reference for sheet in saved}
        sheets = [sheet for sheet in collector.sheets() if sheet.reference not in unavailable]
        sheets += (sheet for sheet in saved if sheet.reference in unavailable)
        # Sorted, so that the page's digest is the same with a saved sheet. The page itself gives their order.
        return replace(document, style_sheets=tuple(sorted(sheets, key=lambda sheet: sheet.reference)))

    async def aclose(self) -> None:
        for request in self._requests.values():
            request.cancel()
        await asyncio.gather(*self._requests.values(), return_exceptions=True)

    async def _get_once(self, url: str, headers: Mapping[str, str], cookies: Cookies) -> FetchResponse:
        if url not in self._requests:
            self._requests[url] = asyncio.create_task(self._get_compressed(url, headers, cookies))
        # Other pages wait for the same request, so one that runs out of time must not cancel it.
        outcome = await asyncio.shield(self._requests[url])
        if isinstance(outcome, FetchError):
            raise outcome
        return replace(outcome, body=zlib.decompress(outcome.body))

    async def _get_compressed(
        self, url: str, headers: Mapping[str, str], cookies: Cookies
    ) -> FetchResponse | FetchError:
        try:
            response = await self._get(url, headers, cookies)
        except FetchError as error:
            return error
        body = zlib.compress(response.body, 1)
        while self._sizes and sum(self._sizes.values()) + len(body) > _MAX_CACHE_BYTES:
            oldest = next(iter(self._sizes))
            del self._sizes[oldest], self._requests[oldest]
        self._sizes[url] = len(body)
        return replace(response, body=body)


def _is_sheet(response: FetchResponse) -> bool:
    """Return whether it is CSS. Many sites answer any unknown address with a page."""
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return response.is_success and media_type in _SHEET_TYPES and len(response.body) <= MAX_SHEET_BYTES
