"""The crawler's politeness to a host: robots.txt (RFC 9309), a delay between requests, and few retries."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import urljoin

from httpx import Cookies
from protego import Protego

from ontoextract.common.decoding import decode
from ontoextract.common.urls import host_of, normalize_url
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.fetcher import (
    RETRY_PAUSES_SECONDS,
    Fetcher,
    InvalidRedirectError,
    RefusedError,
    TransientError,
)

PRODUCT_TOKEN = "ontoextract"
"""The name by which robots.txt addresses us."""
MAX_WAIT_SECONDS = 120
"""A host that asks for a longer wait is left alone for the rest of the run."""
_MAX_ROBOTS_BYTES = 512 * 1024
_MAX_ROBOTS_REDIRECTS = 5


class PostponedError(TransientError):
    """The host must not be asked again in this run. Its frontier entries are kept for the next run."""


class PoliteFetcher:
    """A fetcher that obeys robots.txt, sends one request at a time to each host, and retries transient failures."""

    def __init__(self, fetcher: Fetcher, delay_seconds: float) -> None:
        self._fetcher = fetcher
        self._max_wait_seconds = max(MAX_WAIT_SECONDS, delay_seconds)
        self._robots: dict[str, asyncio.Task[Protego]] = {}
        # These four are keyed by host, and their times are those of `time.monotonic`.
        self._delays: dict[str, float] = defaultdict(lambda: delay_seconds)
        self._last_response_at: dict[str, float] = {}
        self._paused_until: dict[str, float] = defaultdict(float)
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(
        self, url: str, headers: Mapping[str, str], cookies: Cookies, obey_robots: bool = True
    ) -> FetchResponse:
        """Request the URL when its host's turn comes. The caller follows redirects, so each hop obeys the rules."""
        if obey_robots:
            robots_url = urljoin(url, "/robots.txt")
            if robots_url not in self._robots:
                self._robots[robots_url] = asyncio.create_task(self._read_robots(robots_url))
            robots = await asyncio.shield(self._robots[robots_url])  # It serves other requests if this one is cut off.
            if not robots.can_fetch(url, PRODUCT_TOKEN):
                raise RefusedError("robots.txt forbids it")
        return await self._get_with_retries(url, headers, cookies)

    async def _read_robots(self, url: str) -> Protego:
        """Fetch and parse robots.txt. By §2.3.1 a missing one allows everything, and an unreachable one nothing."""
        try:
            response = await self._follow(url)
        except InvalidRedirectError:
            return Protego.parse("")
        except PostponedError:
            raise
        except TransientError as error:
            raise PostponedError(f"{error}; without robots.txt nothing is allowed") from error
        if response.is_transient:
            raise PostponedError(f"robots.txt answers HTTP {response.status}, so nothing is allowed")
        robots = Protego.parse(decode(response.body[:_MAX_ROBOTS_BYTES]))
        host = host_of(url)
        self._delays[host] = max(self._delays[host], robots.crawl_delay(PRODUCT_TOKEN) or 0)
        return robots

    async def _follow(self, robots_url: str) -> FetchResponse:
        cookies = Cookies()
        response = await self._get_with_retries(robots_url, {}, cookies)
        for _ in range(_MAX_ROBOTS_REDIRECTS):
            if not response.redirect or not (target := normalize_url(str(response.redirect.url))):
                break
            response = await self._get_with_retries(target, {}, cookies)
        return response

    async def _get_with_retries(self, url: str, headers: Mapping[str, str], cookies: Cookies) -> FetchResponse:
        host = host_of(url)
        async with self._locks[host]:
            for pause_seconds in RETRY_PAUSES_SECONDS:
                try:
                    response = await self._get_after_delay(url, headers, cookies)
                    if not response.is_transient:
                        return response
                except PostponedError:
                    raise
                except TransientError:
                    pass
                self._pause(host, pause_seconds)
            return await self._get_after_delay(url, headers, cookies)

    async def _get_after_delay(self, url: str, headers: Mapping[str, str], cookies: Cookies) -> FetchResponse:
        host = host_of(url)
        ready_at = self._paused_until[host]
        if host in self._last_response_at:
            ready_at = max(ready_at, self._last_response_at[host] + self._delays[host])
        wait_seconds = ready_at - time.monotonic()
        if wait_seconds > self._max_wait_seconds:
            raise PostponedError("the host asks to be left alone for longer than this run waits")
        await asyncio.sleep(max(wait_seconds, 0))
        try:
            response = await self._fetcher.get(url, headers, cookies)
        finally:
            self._last_response_at[host] = time.monotonic()
        if response.is_transient:
            self._pause(host, response.retry_after_seconds())
        return response

    def _pause(self, host: str, seconds: float) -> None:
        self._paused_until[host] = max(self._paused_until[host], time.monotonic() + seconds)
