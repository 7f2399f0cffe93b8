from datetime import UTC, datetime
from typing import Annotated

import typer

from ontoextract.cli.changes import write_changes
from ontoextract.cli.crawling import Delay, MaxDepth, MaxMinutes, MaxPages, Outing, Timeout
from ontoextract.cli.options import DEFAULT_STORE, Listing, ListingOption, StoredDomain, StoreOption
from ontoextract.crawl.bounds import Limits


def refresh(
    everything: Annotated[bool, typer.Option("--all", help="Also what is over, and what gave nothing.")] = False,
    format_: ListingOption = Listing.TABLE,
    max_pages: MaxPages = Limits.max_pages,
    max_depth: MaxDepth = Limits.max_depth,
    max_minutes: MaxMinutes = Limits.max_minutes,
    delay: Delay = Limits.delay_seconds,
    timeout: Timeout = Limits.timeout_seconds,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Ask again for the pages that came from the web, look for next editions, and print what changed.

    The nearest dates go first. What is over is asked for once a month.

    \b
    Example:
      ontoextract refresh --max-minutes 20
    """
    from ontoextract.crawl.crawler import Crawler
    from ontoextract.crawl.frontier import Frontier
    from ontoextract.crawl.revisiting import due_leads
    from ontoextract.store.db.codecs import timestamp
    from ontoextract.store.db.ledger import require_store
    from ontoextract.store.entities import history
    from ontoextract.store.reader import open_snapshot
    from ontoextract.store.store_domains import store_domains
    from ontoextract.store.writer import open_writer

    require_store(store)
    limits = Limits(max_pages, max_depth, max_minutes, delay_seconds=delay, timeout_seconds=timeout)
    outing, now = Outing(), datetime.now(UTC)
    with open_writer(store) as writer:
        agents = [it.compile() for it in store_domains(store, domain)]
        frontier = Frontier(writer.ledger, None, max_depth)
        with open_snapshot(store) as snapshot:
            frontier.revisit(
                [lead for it in agents for lead in due_leads(writer.ledger, snapshot, it, now, everything)]
            )
        outing.run(Crawler(writer, frontier, agents, limits, timestamp(now)), frontier)
        writer.publish()
        changes, records = list(history.changes(writer.ledger, now)), writer.count_entities()
        base = writer.ledger.setting("base")
    outing.summarise(store, records, "Nothing is due. --all asks for every address that is known.")
    write_changes(changes, base, format_)
    outing.finish()
