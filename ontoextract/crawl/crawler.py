"""The crawler's main loop: it visits several hosts at once, until the frontier is empty or a limit is reached."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress

from ontoextract.common.urls import host_of
from ontoextract.crawl.frontier import BaseFrontier
from ontoextract.crawl.page_loader import PageLoader
from ontoextract.crawl.politeness import PoliteFetcher
from ontoextract.crawl.scope import CrawlLimits
from ontoextract.crawl.url_lists import MAX_SITEMAP_BYTES
from ontoextract.crawl.visitor import Visitor, VisitResult
from ontoextract.domain.domain import Domain
from ontoextract.errors import UsageError
from ontoextract.sources.fetcher import Fetcher
from ontoextract.sources.rendering_scope import NO_RENDERING, RenderingScope
from ontoextract.store.writer import Writer

MAX_CONCURRENT_HOSTS = 8


class Crawler:
    """One run over the frontier."""

    def __init__(
        self,
        writer: Writer,
        visitor: Visitor,
        frontier: BaseFrontier,
        agents: Sequence[Domain],
        limits: CrawlLimits,
        rendering: RenderingScope = NO_RENDERING,
    ) -> None:
        for agent in agents:
            _ = agent.compile().agent  # A mistake should stop the crawl before it starts.
            writer.remember_domain(agent)
        self._frontier = frontier
        self._ledger = writer.ledger
        self._limits = limits
        self._rendering = rendering
        self._agent_names = [agent.name for agent in agents]
        self._visitor = visitor
        self._running: dict[asyncio.Task[VisitResult], str] = {}
        """The visits in progress, each with its host."""

    def run(self, report: Callable[[VisitResult], None], refill: Callable[[], None] = lambda: None) -> bool:
        """Crawl, and call `report` after each visit. Return False if a signal stopped the crawl.

        `refill` is called whenever there is nothing to visit, and may add entries to the frontier.
        """
        if _has_running_loop():
            raise UsageError("cannot crawl inside a running event loop: use `await asyncio.to_thread(store.crawl, …)`")
        try:
            asyncio.run(self._run(report, refill))
        except asyncio.CancelledError:
            return False
        return True

    async def _run(self, report: Callable[[VisitResult], None], refill: Callable[[], None]) -> None:
        fetcher = Fetcher(self._frontier.given_hosts(), self._limits.timeout_seconds, MAX_SITEMAP_BYTES)
        polite = PoliteFetcher(fetcher, self._limits.delay_seconds)
        loader = PageLoader(polite, self._ledger, self._rendering, self._limits.timeout_seconds)
        async with aclosing(fetcher), aclosing(loader):
            visits = self._visit_all(loader, report, refill)
            try:
                with _cancel_on_signal(), suppress(TimeoutError):
                    await asyncio.wait_for(visits, self._limits.max_minutes * 60)
            finally:
                for task in self._running:
                    task.cancel()
                await asyncio.gather(*self._running, return_exceptions=True)

    async def _visit_all(
        self, loader: PageLoader, report: Callable[[VisitResult], None], refill: Callable[[], None]
    ) -> None:
        while True:
            await self._start_visits(loader)
            if not self._running:
                refill()
                await self._start_visits(loader)
            if not self._running:
                return
            done, _ = await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                del self._running[task]
                report(task.result())

    async def _start_visits(self, loader: PageLoader) -> None:
        """Start a visit to the best entry of each idle host, as far as the limits allow."""
        while len(self._running) < MAX_CONCURRENT_HOSTS and self._visitor.fetched < self._limits.max_pages:
            entry = self._frontier.next_entry(self._agent_names, busy_hosts=set(self._running.values()))
            if not entry:
                return
            self._running[asyncio.create_task(self._visitor.visit(entry, loader))] = host_of(entry.url)
            await asyncio.sleep(0)  # Let the visit count its fetch before the limit is checked again.


def _has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def _cancel_on_signal() -> Iterator[None]:
    """Cancel the current task on SIGINT or SIGTERM, so that the crawl stops between two writes to the store."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    previous_handlers = {}
    if threading.current_thread() is threading.main_thread():  # No other thread may set a handler.
        for number in (signal.SIGINT, signal.SIGTERM):
            previous_handlers[number] = signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
