"""The loop: several hosts at once, the best lead of each, until none is left or a limit is reached."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from ontoextract.common.urls import host_of
from ontoextract.crawl.bounds import Limits
from ontoextract.crawl.downloading import Downloader, run_scrapy
from ontoextract.crawl.frontier import Frontier, Lead
from ontoextract.crawl.manners import Manners
from ontoextract.crawl.visiting import Visit, Visitor
from ontoextract.domain.domain import Domain
from ontoextract.store.writer import Writer

HOSTS_AT_ONCE = 8


class Crawler:
    def __init__(
        self, store: Writer, frontier: Frontier, agents: Sequence[Domain], limits: Limits, fresh_since: str = ""
    ) -> None:
        for agent in agents:
            _ = agent.compile().agent  # A mistake should stop the crawl before it starts.
            store.remember(agent)
        self._frontier, self._limits = frontier, limits
        self._agents = [agent.name for agent in agents]
        self._visitor = Visitor(store, frontier, agents, limits.max_search_pages, fresh_since)

    def run(self, report: Callable[[Visit], None]) -> bool:
        """Returns False if a signal stopped it."""

        async def work(downloader: Downloader) -> None:
            manners = Manners(downloader, self._limits.delay_seconds, self._frontier.given_hosts())
            running: dict[asyncio.Task[Visit], Lead] = {}
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._loop(running, manners, report), self._limits.max_minutes * 60)
            finally:
                for task in running:
                    task.cancel()

        return run_scrapy(work, self._limits.timeout_seconds)

    async def _loop(
        self, running: dict[asyncio.Task[Visit], Lead], manners: Manners, report: Callable[[Visit], None]
    ) -> None:
        while True:
            while len(running) < HOSTS_AT_ONCE and self._visitor.fetched < self._limits.max_pages:
                busy = {host_of(lead.url) for lead in running.values()}
                if not (lead := self._frontier.best(self._agents, busy)):
                    break
                running[asyncio.create_task(self._visitor.follow(lead, manners))] = lead
                await asyncio.sleep(0)  # It counts its fetch before the next is chosen.
            if not running:
                return
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                del running[task]
                report(task.result())
