"""The crawler's politeness to a host: robots.txt (RFC 9309), a delay between requests, and few retries."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from urllib.parse import urljoin

from protego import Protego
from w3lib.html import get_meta_refresh

from ontoextract.common.decoding import decode
from ontoextract.common.urls import host_of, normalize_url
from ontoextract.sources.document import MediaType
from ontoextract.sources.fetcher import Fetcher, FetchError, FetchResponse, RefusedError, TransientError
from ontoextract.sources.format_detection import parse_content_type

PRODUCT_TOKEN = "ontoextract"
"""The name by which robots.txt addresses us."""
MAX_RETRIES = 2
MAX_WAIT_SECONDS = 120
"""A host that asks for a longer wait is left alone for the rest of the run."""
_BACKOFF_SECONDS = 0.5
_MAX_ROBOTS_BYTES = 512 * 1024
_MAX_ROBOTS_REDIRECTS = 5
_MAX_META_REFRESH_SECONDS = 5
_META_REFRESH_SCAN_BYTES = 4096


class PostponedError(FetchError):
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

    async def get(self, url: str, headers: Mapping[str, str], obey_robots: bool = True) -> FetchResponse:
        """Request the URL when its host's turn comes. The caller follows redirects, so each hop obeys the rules."""
        if obey_robots:
            robots_url = urljoin(url, "/robots.txt")
            if robots_url not in self._robots:
                self._robots[robots_url] = asyncio.create_task(self._read_robots(robots_url))
            robots = await self._robots[robots_url]
            if not robots.can_fetch(url, PRODUCT_TOKEN):
                raise RefusedError("robots.txt forbids it")
        return await self._get_with_retries(url, headers)

    async def _read_robots(self, url: str) -> Protego:
        """Fetch and parse robots.txt. By §2.3.1 a missing one allows everything, and an unreachable one nothing."""
        response = await self._get_with_retries(url, {})
        for _ in range(_MAX_ROBOTS_REDIRECTS):
            if not response.redirect or not (target := normalize_url(str(response.redirect.url))):
                break
            response = await self._get_with_retries(target, {})
        if _is_transient(response):
            raise PostponedError(f"robots.txt answers HTTP {response.status}, so nothing is allowed")
        robots = Protego.parse(decode(response.body[:_MAX_ROBOTS_BYTES]))
        host = host_of(url)
        self._delays[host] = max(self._delays[host], robots.crawl_delay(PRODUCT_TOKEN) or 0)
        return robots

    async def _get_with_retries(self, url: str, headers: Mapping[str, str]) -> FetchResponse:
        host = host_of(url)
        async with self._locks[host]:
            for attempt in range(MAX_RETRIES):
                try:
                    response = await self._get_after_delay(host, url, headers)
                    if not _is_transient(response):
                        return response
                except TransientError:
                    pass
                self._pause(host, _BACKOFF_SECONDS * 2**attempt)
            return await self._get_after_delay(host, url, headers)

    async def _get_after_delay(self, host: str, url: str, headers: Mapping[str, str]) -> FetchResponse:
        ready_at = self._paused_until[host]
        if host in self._last_response_at:
            ready_at = max(ready_at, self._last_response_at[host] + self._delays[host])
        wait_seconds = ready_at - time.monotonic()
        if wait_seconds > self._max_wait_seconds:
            raise PostponedError("the host asks to be left alone for longer than this run waits")
        await asyncio.sleep(max(wait_seconds, 0))
        try:
            response = await self._fetcher.get(url, headers)
        finally:
            self._last_response_at[host] = time.monotonic()
        if _is_transient(response):
            self._pause(host, _retry_after_seconds(response.headers.get("retry-after", "")))
        return response

    def _pause(self, host: str, seconds: float) -> None:
        self._paused_until[host] = max(self._paused_until[host], time.monotonic() + seconds)


def redirect_target(response: FetchResponse) -> str | None:
    """Return where the response redirects, by its status or by a `meta` refresh with a short delay."""
    if response.redirect:
        return str(response.redirect.url)
    content_type = response.headers.get("content-type", MediaType.HTML)
    if response.status != HTTPStatus.OK or parse_content_type(content_type) is not MediaType.HTML:
        return None
    seconds, target = get_meta_refresh(decode(response.body[:_META_REFRESH_SCAN_BYTES]), response.url)
    if seconds is None or seconds > _MAX_META_REFRESH_SECONDS or target == response.url:
        return None
    return target


def _is_transient(response: FetchResponse) -> bool:
    return response.status >= 500 or response.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT)


def _retry_after_seconds(header: str) -> float:
    """Parse `Retry-After`, which holds seconds or an HTTP date (RFC 9110 §10.2.3). Return 0 if it is invalid."""
    try:
        if header.isdigit():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
