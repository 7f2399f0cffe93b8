"""One request at a time through Scrapy, whose defaults are not ours."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import scrapy
from scrapy import exceptions
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.resolver import dnscache
from scrapy.utils.response import get_meta_refresh
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.logger import globalLogBeginner

from ontoextract.common.urls import PRIVATE, host_of, look_up, may_visit
from ontoextract.errors import OntoextractError
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES, TOO_LARGE
from ontoextract.sources.web import USER_AGENT

_LONGEST_REFRESH_SECONDS = 5
_SETTINGS: dict[str, Any] = {
    "USER_AGENT": USER_AGENT,
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html, */*;q=0.8"},
    "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
    "DOWNLOAD_MAXSIZE": MAX_DOCUMENT_BYTES,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "TWISTED_DNS_RESOLVER": "scrapy.resolver.CachingHostnameResolver",
    # These two would listen on ports.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    # Each retry and each hop must pass robots.txt, the delay and the guard, so `manners` makes them.
    "RETRY_ENABLED": False,
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "COOKIES_ENABLED": False,
    "LOG_INSTALL_ROOT_HANDLER": False,
}
_CAUSES: dict[type[Exception], tuple[str, bool]] = {
    exceptions.DownloadTimeoutError: ("timed out", True),
    exceptions.DownloadConnectionRefusedError: ("cannot connect", True),
    exceptions.ResponseDataLossError: ("the reply broke off", True),
    exceptions.CannotResolveHostError: ("no such host", False),
    exceptions.DownloadCancelledError: (TOO_LARGE, False),
    exceptions.IgnoreRequest: (TOO_LARGE, False),
}


class FetchError(OntoextractError):
    def __init__(self, cause: str, may_pass: bool = False, is_refusal: bool = False) -> None:
        """A refusal is ours: the address was not asked for."""
        super().__init__(cause)
        self.may_pass, self.is_refusal = may_pass, is_refusal


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    """Their names in lower case."""
    body: bytes
    location: str | None
    """Where it redirects, by its status or at once by its markup."""


class Downloader:
    def __init__(self, spider: scrapy.Spider) -> None:
        self._spider = spider

    async def admit(self, url: str, given_hosts: Collection[str]) -> None:
        """Scrapy then connects to the very addresses that were checked, whatever the name's server says next."""
        numbers = await asyncio.to_thread(look_up, host := host_of(url))
        if not may_visit(host, numbers, given_hosts):
            raise FetchError(PRIVATE, is_refusal=True)
        dnscache[host] = [(IPv6Address if ":" in number else IPv4Address)("TCP", number, 0) for number in numbers]

    async def get(self, url: str, headers: Mapping[str, str]) -> Reply:
        engine = self._spider.crawler.engine
        assert engine
        try:
            response = await engine.download_async(scrapy.Request(url, headers=dict(headers)))
        except Exception as error:
            raise _fetch_error(error) from error
        found = {
            name.decode("latin-1").lower(): it[-1].decode("latin-1") for name, it in response.headers.items() if it
        }
        location = found.get("location") if response.status in (301, 302, 303, 307, 308) else None
        if response.status == 200 and isinstance(response, HtmlResponse):
            seconds, target = get_meta_refresh(response)
            location = target if seconds is not None and seconds <= _LONGEST_REFRESH_SECONDS and target != url else None
        return Reply(response.status, found, response.body, location)


def _fetch_error(error: Exception) -> FetchError:
    if known := _CAUSES.get(type(error)):
        return FetchError(*known)
    if "certificate" in str(error).lower() or "verification" in str(error).lower():
        return FetchError("its certificate cannot be verified")
    return FetchError("the download failed", may_pass=True)


def run_scrapy(work: Callable[[Downloader], Awaitable[None]], timeout_seconds: float) -> bool:
    """Once in a process. Returns False if a signal stopped the work."""
    failures: list[BaseException] = []

    class Crawl(scrapy.Spider):
        name = "ontoextract"

        async def start(self) -> AsyncIterator[Any]:
            task = asyncio.ensure_future(work(Downloader(self)))
            for stop in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
            try:
                await task
            except (Exception, asyncio.CancelledError) as error:  # Scrapy would only log it.
                failures.append(error)
            # Scrapy itself would wait for the downloads that were given up.
            import_module("twisted.internet.reactor").stop()
            return
            yield  # Scrapy wants a generator of requests, but ours go straight to its downloader.

    # Each failure is reported with its address; the libraries would add tracebacks.
    logging.disable()
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    process = AsyncCrawlerProcess({**_SETTINGS, "DOWNLOAD_TIMEOUT": timeout_seconds})
    process.crawl(Crawl)
    process.start(install_signal_handlers=False)
    if failures and isinstance(failures[0], Exception):
        raise failures[0]
    return not failures
