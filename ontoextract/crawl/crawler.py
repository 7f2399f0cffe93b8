"""The loop: several hosts at once, the best lead of each, until none is left or a limit is reached."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress

from ontoextract.common.urls import host_of
from ontoextract.crawl.frontier import Frontier, Lead
from ontoextract.crawl.politeness import PoliteFetcher
from ontoextract.crawl.scope import Limits
from ontoextract.crawl.visitor import PagePipeline, Visit, Visitor
from ontoextract.domain.domain import Domain
from ontoextract.sources.fetcher import Fetcher
from ontoextract.store.writer import Writer

HOSTS_AT_ONCE = 8


class Crawler:
    def __init__(
        self,
        store: Writer,
        pipeline: PagePipeline,
        frontier: Frontier,
        agents: Sequence[Domain],
        limits: Limits,
        fresh_since: str = "",
    ) -> None:
        for agent in agents:
            _ = agent.compile().agent  # A mistake should stop the crawl before it starts.
            store.remember_domain(agent)
        self._frontier, self._limits = frontier, limits
        self._agents = [agent.name for agent in agents]
        self._visitor = Visitor(store, pipeline, frontier, agents, limits.max_search_pages, fresh_since)

    def run(self, report: Callable[[Visit], None]) -> bool:
        """Returns False if a signal stopped it."""
        try:
            asyncio.run(self._run(report))
        except asyncio.CancelledError:
            return False
        return True

    async def _run(self, report: Callable[[Visit], None]) -> None:
        running: dict[asyncio.Task[Visit], Lead] = {}
        async with aclosing(Fetcher(self._frontier.given_hosts(), self._limits.timeout_seconds)) as fetcher:
            polite_fetcher = PoliteFetcher(fetcher, self._limits.delay_seconds)
            try:
                with _cancel_on_signal(), suppress(TimeoutError):
                    await asyncio.wait_for(self._loop(running, polite_fetcher, report), self._limits.max_minutes * 60)
            finally:
                for task in running:
                    task.cancel()
                await asyncio.gather(*running, return_exceptions=True)

    async def _loop(
        self, running: dict[asyncio.Task[Visit], Lead], fetcher: PoliteFetcher, report: Callable[[Visit], None]
    ) -> None:
        while True:
            while len(running) < HOSTS_AT_ONCE and self._visitor.fetched < self._limits.max_pages:
                busy = {host_of(lead.url) for lead in running.values()}
                if not (lead := self._frontier.best(self._agents, busy)):
                    break
                running[asyncio.create_task(self._visitor.follow(lead, fetcher))] = lead
                await asyncio.sleep(0)  # It counts its fetch before the next is chosen.
            if not running:
                return
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                del running[task]
                report(task.result())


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
