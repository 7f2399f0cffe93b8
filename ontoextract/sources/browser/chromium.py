"""Finds, starts and stops the machine's Chromium. Playwright is optional, and imported with the first page."""

import asyncio
import os
import shutil
from contextlib import AsyncExitStack, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from httpx import Cookies

from ontoextract.common.extras import install_command
from ontoextract.errors import UsageError
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.fetcher import FetchError
from ontoextract.sources.site_resources import SiteResources

if TYPE_CHECKING:
    from playwright.async_api import Browser

PROGRAM_VARIABLE = "ONTOEXTRACT_CHROMIUM"
SANDBOX_VARIABLE = "ONTOEXTRACT_CHROMIUM_SANDBOX"
_PROGRAM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_NO_NETWORK = (
    # No name or IP address resolves, and whatever escapes our interception is sent to a proxy that therefore has none.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://no-network.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    # WebRTC needs no resolver, and by default ignores the proxy. Builds differ in the name of the switch.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_MAX_OPEN_PAGES = 3
_MAX_HEAP_MIB = 1024
_CLOSE_TIMEOUT_SECONDS = 10


def find_chromium() -> str:
    """Return the browser's path. Raise UsageError if it or Playwright is missing."""
    if not find_spec("playwright"):
        raise UsageError(f"rendering needs Playwright: {install_command('render')}")
    if named := os.environ.get(PROGRAM_VARIABLE):
        if path := shutil.which(named):
            return path
        raise UsageError(f"{PROGRAM_VARIABLE} names {named}, which is not a program")
    if path := next(filter(None, map(shutil.which, _PROGRAM_NAMES)), None):
        return path
    raise UsageError(f"rendering needs Chromium or Chrome: install it, or give its path in {PROGRAM_VARIABLE}")


class Chromium:
    """One browser for a run, started on demand. Each page gets an empty profile, which is then thrown away."""

    def __init__(self, resources: SiteResources, timeout_seconds: float) -> None:
        self._resources = resources
        self._timeout_seconds = timeout_seconds
        self._browser: Browser | None = None
        self._running = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._slots = asyncio.Semaphore(_MAX_OPEN_PAGES)

    async def render(self, response: FetchResponse, cookies: Cookies) -> FetchResponse:
        """Return the response with the rendered page as its body, or a redirect if a script leaves the page.

        Raise FetchError if the page cannot be rendered.
        """
        async with self._slots:
            browser = await self._started()
            from ontoextract.sources.browser.browser_tab import BrowserTab

            return await BrowserTab(response, self._resources, cookies).render(browser, self._timeout_seconds)

    async def aclose(self) -> None:
        with suppress(Exception):  # Ctrl-C reaches the browser and its driver too, so they may be gone.
            await asyncio.wait_for(self._running.aclose(), _CLOSE_TIMEOUT_SECONDS)

    async def _started(self) -> "Browser":
        async with self._starting:
            if not self._browser or not self._browser.is_connected():
                await self.aclose()
                self._browser = await self._launch()
            return self._browser

    async def _launch(self) -> "Browser":
        try:
            program = find_chromium()
        except UsageError as error:
            raise FetchError(str(error)) from error
        from playwright.async_api import Error, async_playwright

        # Chromium refuses to start its sandbox as root.
        has_sandbox = os.geteuid() != 0 and os.environ.get(SANDBOX_VARIABLE) != "0"
        arguments = [*_NO_NETWORK, f"--js-flags=--max-old-space-size={_MAX_HEAP_MIB}"]
        try:
            playwright = await self._running.enter_async_context(async_playwright())
            browser = await playwright.chromium.launch(
                executable_path=program, args=arguments, chromium_sandbox=has_sandbox
            )
        except Error as error:
            advice = f". If this machine allows it no sandbox, set {SANDBOX_VARIABLE}=0" if has_sandbox else ""
            raise FetchError(f"{program} did not start: {error.message.splitlines()[0]}{advice}") from error
        self._running.push_async_callback(browser.close)
        return browser
