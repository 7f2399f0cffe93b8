"""How a host is treated: its robots.txt (RFC 9309), a delay between requests, and few retries."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from urllib.parse import urljoin

from protego import Protego

from ontoextract.common.decoding import decode
from ontoextract.common.urls import host_of, normal_address
from ontoextract.crawl.downloading import Downloader, FetchError, Reply

PRODUCT_TOKEN = "ontoextract"
RETRIES = 2
LONGEST_WAIT_SECONDS = 120
"""A host that asks for a longer one is left alone for the rest of the run."""
_ROBOTS_BYTES = 512 * 1024
_ROBOTS_REDIRECTS = 5
_BACKOFF_SECONDS = 0.5


class PostponedError(FetchError):
    """The host is not to be asked in this run. The lead stays for the next."""


class Manners:
    def __init__(self, downloader: Downloader, delay_seconds: float, given_hosts: Collection[str]) -> None:
        self._downloader, self._given_hosts = downloader, given_hosts
        self._delays: dict[str, float] = defaultdict(lambda: delay_seconds)
        self._longest_wait = max(LONGEST_WAIT_SECONDS, delay_seconds)
        self._answered: dict[str, float] = {}
        self._not_before: dict[str, float] = defaultdict(float)
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._robots: dict[str, asyncio.Task[Protego]] = {}

    async def get(self, url: str, headers: Mapping[str, str], heeds_robots: bool = True) -> Reply:
        await self._downloader.admit(url, self._given_hosts)
        if heeds_robots:
            address = urljoin(url, "/robots.txt")
            if address not in self._robots:
                self._robots[address] = asyncio.create_task(self._read_robots(address))
            if not (await self._robots[address]).can_fetch(url, PRODUCT_TOKEN):
                raise FetchError("robots.txt forbids it", is_refusal=True)
        return await self._with_retries(url, headers)

    async def _read_robots(self, url: str) -> Protego:
        """§2.3.1: one that is missing allows everything, and one that cannot be had allows nothing."""
        host = host_of(url)
        reply = await self._with_retries(url, {})
        for _ in range(_ROBOTS_REDIRECTS):
            if reply.status >= 300 and (target := reply.location and normal_address(urljoin(url, reply.location))):
                reply = await self.get(url := target, {}, heeds_robots=False)
        if _may_pass(reply):
            raise PostponedError(f"robots.txt answers HTTP {reply.status}, so nothing is allowed")
        text = decode(reply.body[:_ROBOTS_BYTES]) if reply.status < 300 else ""
        robots = Protego.parse(text)
        self._delays[host] = max(self._delays[host], robots.crawl_delay(PRODUCT_TOKEN) or 0)
        return robots

    async def _with_retries(self, url: str, headers: Mapping[str, str]) -> Reply:
        host = host_of(url)
        async with self._turns[host]:
            for attempt in range(RETRIES):
                try:
                    if not _may_pass(reply := await self._in_turn(host, url, headers)):
                        return reply
                except FetchError as error:
                    if not error.may_pass:
                        raise
                self._hold(host, _BACKOFF_SECONDS * 2**attempt)
            return await self._in_turn(host, url, headers)

    async def _in_turn(self, host: str, url: str, headers: Mapping[str, str]) -> Reply:
        rested = self._answered[host] + self._delays[host] if host in self._answered else 0
        wait = max(rested, self._not_before[host]) - time.monotonic()
        if wait > self._longest_wait:
            raise PostponedError("the host asks to be left alone for longer than this run waits")
        await asyncio.sleep(max(wait, 0))
        try:
            reply = await self._downloader.get(url, headers)
        finally:
            self._answered[host] = time.monotonic()
        if _may_pass(reply):
            self._hold(host, _retry_after(reply.headers.get("retry-after", "")))
        return reply

    def _hold(self, host: str, seconds: float) -> None:
        self._not_before[host] = max(self._not_before[host], time.monotonic() + seconds)


def _may_pass(reply: Reply) -> bool:
    return reply.status >= 500 or reply.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT)


def _retry_after(value: str) -> float:
    """Seconds, or an HTTP date (RFC 9110 §10.2.3)."""
    with suppress(ValueError, TypeError):
        return float(value) if value.isdigit() else (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0
