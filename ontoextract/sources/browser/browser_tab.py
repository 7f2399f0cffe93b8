"""Renders one page. The browser's requests are intercepted, and answered through our own fetcher."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import urlsplit

import httpx
from playwright.async_api import Browser, Error, Page, Request, Route

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.urls import is_same_site, normalize_url
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, SCREEN_HEIGHT, SCREEN_WIDTH, TOO_LARGE
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.fetcher import USER_AGENT, FetchError, TransientError
from ontoextract.sources.site_resources import SiteResources

MAX_REQUESTS = 200
MAX_LOADED_BYTES = 50 * 2**20
_STATIC_TYPES = ("script", "stylesheet")
_DATA_TYPES = ("fetch", "xhr")
_ALLOWED_TYPES = (*_STATIC_TYPES, *_DATA_TYPES, "other")
"""Chromium gives a worker's script the type `other`. Images, media and fonts add no text."""
_ALLOW_ORIGIN = "access-control-allow-origin"
_PASSED_HEADERS = ("content-type", _ALLOW_ORIGIN, "access-control-allow-credentials")
_LOOK_INTERVAL_SECONDS = 0.2
_QUIET_LOOKS = 5
"""A page has settled once it is the same at this many looks, with no request open."""
_MAX_IDLE_LOOKS = 25
"""A page that keeps changing, as with a clock, is cut off after this many looks with no request open."""
_CLOSE_TIMEOUT_SECONDS = 5
# Rules that a script inserts are not in the markup, and `noscript` is not shown where scripts run.
_SERIALISE = """limit => {
    const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
    const styles = copy.querySelectorAll("style");
    document.querySelectorAll("style").forEach((style, index) => {
        if (style.sheet && !style.textContent.trim())
            styles[index].textContent = Array.from(style.sheet.cssRules, rule => rule.cssText).join(" ");
    });
    copy.querySelectorAll("noscript").forEach(element => element.remove());
    return document.readyState === "loading" ? null : "<!doctype html>" + copy.outerHTML.slice(0, limit);
}"""


class BrowserTab:
    """One page in the browser, from the response that we already have until it has settled."""

    def __init__(self, response: FetchResponse, resources: SiteResources, cookies: httpx.Cookies) -> None:
        self._response = response
        self._resources = resources
        self._cookies = cookies
        self._page: Page | None = None
        self._is_opened = False
        self._html: str | None = None
        self._left_for: str | None = None
        self._failure: str | None = None
        self._open_requests: dict[asyncio.Task[FetchResponse], Request] = {}
        self._requests = 0
        self._loaded_bytes = 0

    async def render(self, browser: Browser, timeout_seconds: float) -> FetchResponse:
        """Do as `Chromium.render` says."""
        try:
            await self._run(browser, timeout_seconds)
        except Error as error:
            raise FetchError(f"the browser failed: {error.message.splitlines()[0]}") from error
        if self._left_for:
            return replace(self._response, status=HTTPStatus.FOUND, redirect=httpx.Request("GET", self._left_for))
        # A page without its own script or data would pass for one that says less than before.
        if self._failure:
            raise TransientError(f"a script or data of the page cannot be had: {self._failure}")
        if self._html is None:
            raise TransientError("timed out in the browser")
        if len(self._html) > MAX_DOCUMENT_BYTES:
            raise FetchError(TOO_LARGE)
        headers = httpx.Headers({"content-type": "text/html; charset=utf-8"})
        return replace(self._response, headers=headers, body=self._html.encode(errors="replace"))

    async def _run(self, browser: Browser, timeout_seconds: float) -> None:
        context = await browser.new_context(
            accept_downloads=False,
            service_workers="block",
            user_agent=USER_AGENT,
            viewport={"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT},
            locale="en-US",
            timezone_id="UTC",
        )
        try:
            await context.route("**/*", self._answer)
            self._page = await context.new_page()
            async with asyncio.timeout(timeout_seconds):
                await self._page.goto(self._response.url, wait_until="commit", timeout=0)
                await self._settle(self._page)
        except TimeoutError:
            if any(request.resource_type == "script" for request in self._own_open_requests()):
                self._html = None
        finally:
            self._requests = MAX_REQUESTS
            for task in self._open_requests:
                task.cancel()
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(context.close(), _CLOSE_TIMEOUT_SECONDS)

    async def _settle(self, page: Page) -> None:
        """Look at the page until it stops changing. Looks are counted, not timed, as a busy machine delays both."""
        quiet_looks = idle_looks = 0
        while quiet_looks < _QUIET_LOOKS and idle_looks < _MAX_IDLE_LOOKS and not self._left_for:
            requests = self._requests
            await asyncio.sleep(_LOOK_INTERVAL_SECONDS)
            html = await page.evaluate(_SERIALISE, MAX_DOCUMENT_BYTES)
            is_idle = isinstance(html, str) and not self._open_requests
            idle_looks += is_idle
            quiet_looks = quiet_looks + 1 if is_idle and (html, requests) == (self._html, self._requests) else 0
            self._html = html if isinstance(html, str) else self._html

    async def _answer(self, route: Route) -> None:
        """Answer or abort a request. None is ever passed on to the browser's own network."""
        request = route.request
        with suppress(Error):  # The page may be closed by now.
            if request.is_navigation_request() and self._is_of_main_frame(request):
                await self._navigate(route)
            elif response := await self._fetch(request):
                headers = {name: response.headers[name] for name in _PASSED_HEADERS if name in response.headers}
                # Where this header is missing, Playwright adds one that lets any page read the response.
                headers.setdefault(_ALLOW_ORIGIN, "none")
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            else:
                await route.abort("blockedbyclient")

    async def _navigate(self, route: Route) -> None:
        if not self._is_opened:
            self._is_opened = True
            await route.fulfill(content_type="text/html; charset=utf-8", body=decode(self._response.body))
            return
        target = normalize_url(route.request.url)
        if route.request.method == "GET" and target != normalize_url(self._response.url):
            self._left_for = self._left_for or target
        await route.fulfill(status=HTTPStatus.NO_CONTENT)  # With this status the browser stays on the page.

    async def _fetch(self, request: Request) -> FetchResponse | None:
        """Return the response to one of the page's requests, or None if it is blocked or fails."""
        if not self._admits(request):
            return None
        self._requests += 1
        accept = {"Accept": request.headers.get("accept", "*/*").encode("ascii", "ignore").decode()}
        once = request.resource_type in _STATIC_TYPES
        task = asyncio.create_task(self._resources.follow(request.url, accept, self._cookies, once=once))
        self._open_requests[task] = request
        await asyncio.wait([task])
        del self._open_requests[task]
        if task.cancelled():
            return None
        try:
            response = task.result()
        except FetchError as error:
            if isinstance(error, TransientError):
                self._note_failure(request, str(error))
            return None
        if response.is_transient:
            self._note_failure(request, response.status_text)
        self._loaded_bytes += len(response.body)
        return response if _may_be_read(request, response) else None

    def _admits(self, request: Request) -> bool:
        is_within_limits = self._requests < MAX_REQUESTS and self._loaded_bytes < MAX_LOADED_BYTES
        is_wanted = request.method == "GET" and request.resource_type in _ALLOWED_TYPES
        # A frame's content is no part of the page, and nor is a window that the page opens.
        return is_within_limits and is_wanted and has_web_scheme(request.url) and not request.is_navigation_request()

    def _is_of_main_frame(self, request: Request) -> bool:
        try:
            return self._page is not None and request.frame == self._page.main_frame
        except Error:  # A new window has no frame yet.
            return False

    def _own_open_requests(self) -> list[Request]:
        return [request for request in self._open_requests.values() if is_same_site(request.url, self._response.url)]

    def _note_failure(self, request: Request, cause: str) -> None:
        if request.resource_type in ("script", *_DATA_TYPES) and is_same_site(request.url, self._response.url):
            self._failure = cause


def _may_be_read(request: Request, response: FetchResponse) -> bool:
    """Keep to the same-origin policy where we followed a redirect that the browser does not see."""
    if request.resource_type in _STATIC_TYPES or urlsplit(request.url).netloc == urlsplit(response.url).netloc:
        return True
    return is_same_site(request.url, response.url) or response.headers.get(_ALLOW_ORIGIN) == "*"
