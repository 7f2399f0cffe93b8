"""Reads the URLs that a user names into documents, for callers that are not asynchronous."""

import asyncio
import sys
from concurrent.futures import Future
from contextlib import aclosing, closing
from dataclasses import replace
from threading import Thread

import httpx

from ontoextract.common.urls import normalize_url
from ontoextract.errors import SourceError
from ontoextract.sources.browser.chromium import Chromium
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.fetcher import (
    FETCH_TIMEOUT_SECONDS,
    MAX_REDIRECTS,
    TOO_MANY_REDIRECTS,
    Fetcher,
    FetchError,
    RefusedError,
    ascii_host,
)
from ontoextract.sources.format_detection import document_from_response
from ontoextract.sources.rendering_scope import NO_RENDERING, RenderingScope
from ontoextract.sources.site_resources import SiteResources


def fetch(url: str, timeout_seconds: float = FETCH_TIMEOUT_SECONDS) -> Document:
    """Download the page that a URL leads to, with its style sheets. Raise SourceError if that fails."""
    with closing(WebReader(timeout_seconds=timeout_seconds)) as reader:
        return reader.read(url)


class WebReader:
    """Reads one URL after another. They share their style sheets and one browser until `close`."""

    def __init__(
        self, rendering: RenderingScope = NO_RENDERING, timeout_seconds: float = FETCH_TIMEOUT_SECONDS
    ) -> None:
        self._rendering = rendering
        self._timeout_seconds = timeout_seconds
        self._given_hosts: set[str] = set()
        """The host of the URL that is being read."""
        self._fetcher = Fetcher(self._given_hosts, timeout_seconds)
        self._resources = SiteResources(self._fetcher.get_with_retries)
        self._browser = Chromium(self._resources, timeout_seconds)
        self._closing = asyncio.Event()
        self._closed: Future[None] = Future()
        started: Future[asyncio.AbstractEventLoop] = Future()
        # The caller's thread may run an event loop already, as in a notebook. Nor can a DNS look-up be cancelled.
        Thread(target=asyncio.run, args=(self._serve(started),), daemon=True).start()
        self._loop = started.result()

    def read(self, url: str) -> Document:
        """Return the page that the URL leads to. Raise SourceError if that fails."""
        if not normalize_url(url):
            raise SourceError(url, "not a valid URL")
        try:
            return asyncio.run_coroutine_threadsafe(self._read(url), self._loop).result()
        except TimeoutError:
            raise SourceError(url, "timed out") from None
        except RefusedError as error:
            raise SourceError(url, f"it redirects to {error}") from error
        except FetchError as error:
            raise SourceError(url, str(error)) from error

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        if not sys.is_finalizing():  # By then the thread no longer runs.
            self._closed.result()

    async def _serve(self, started: Future[asyncio.AbstractEventLoop]) -> None:
        try:
            async with aclosing(self._fetcher), aclosing(self._resources), aclosing(self._browser):
                started.set_result(asyncio.get_running_loop())
                await self._closing.wait()
        finally:
            self._closed.set_result(None)

    async def _read(self, source: str) -> Document:
        self._given_hosts.clear()
        self._given_hosts.add(ascii_host(source))
        url, cookies = source, httpx.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            async with asyncio.timeout(self._timeout_seconds):
                response = await self._fetcher.follow(url, cookies)
            document = _as_document(source, response)
            is_wanted = self._rendering.includes(source) or self._rendering.includes(response.url)
            if is_wanted and document.media_type is MediaType.HTML:
                response = await self._browser.render(response, cookies)
                if response.redirect:
                    url = str(response.redirect.url)
                    continue
                document = replace(_as_document(source, response), is_rendered=True)
            return await self._resources.with_sheets(document, self._timeout_seconds)
        raise FetchError(TOO_MANY_REDIRECTS)


def _as_document(source: str, response: FetchResponse) -> Document:
    if not response.is_success:
        raise SourceError(source, response.status_text)
    return document_from_response(source, response.url, response.body, response.headers.get("content-type", ""))
