from typing import Annotated, Any

import typer

from ontoextract.cli.crawling import Delay, MaxDepth, MaxMinutes, MaxPages, Outing, Timeout
from ontoextract.cli.options import DEFAULT_STORE, BaseOption, StoredDomain, StoreOption
from ontoextract.cli.terminal import Tally
from ontoextract.crawl.bounds import Filters, Limits
from ontoextract.domain.folders import DEFAULT_DOMAIN


def _many(name: str, metavar: str, help_: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help_} May be repeated.")


def crawl(
    urls: Annotated[
        list[str] | None, typer.Argument(metavar="[URL...]", help="Pages, sitemaps, feeds, or files with a URL a line.")
    ] = None,
    as_list: Annotated[bool, typer.Option("--as-list", help="Judge the starting pages' links as a list's.")] = False,
    searxng: Annotated[str | None, typer.Option(metavar="URL", help="Also start from this SearXNG instance.")] = None,
    keywords: Annotated[list[str] | None, _many("--keyword", "WORDS", "Search for this, not the domain's own.")] = None,
    others: Annotated[list[str] | None, _many("--agent", "NAME|DIR", "Call on another domain: researchers.")] = None,
    hosts: Annotated[list[str] | None, _many("--host", "HOST", "Follow links only to this host.")] = None,
    skipped_hosts: Annotated[list[str] | None, _many("--skip-host", "HOST", "Follow no link to this host.")] = None,
    paths: Annotated[list[str] | None, _many("--path", "PATH", "Follow links only to paths that start so.")] = None,
    skipped_paths: Annotated[list[str] | None, _many("--skip-path", "PATH", "Follow no link to such a path.")] = None,
    max_pages: MaxPages = Limits.max_pages,
    max_depth: MaxDepth = Limits.max_depth,
    max_minutes: MaxMinutes = Limits.max_minutes,
    max_search_pages: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most pages of results for each keyword.")
    ] = Limits.max_search_pages,
    delay: Delay = Limits.delay_seconds,
    timeout: Timeout = Limits.timeout_seconds,
    base: BaseOption = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Find pages from a few starting points, and ingest them. If it is stopped, the same command resumes.

    \b
    Example:
      ontoextract crawl https://society.example/events --max-pages 200
      ontoextract crawl --searxng https://search.example/ --agent researchers
    """
    from ontoextract.crawl.crawler import Crawler
    from ontoextract.crawl.frontier import Frontier, Lead
    from ontoextract.crawl.starting import first_domain, given_addresses, search_leads
    from ontoextract.domain.domain import load_domain
    from ontoextract.store.writer import open_writer

    if not urls and not searxng:
        raise typer.BadParameter("give an address to start from, or --searxng", param_hint="URL")
    first = first_domain(store, domain) or DEFAULT_DOMAIN
    agents = [load_domain(name).compile() for name in [first, *(others or ())]]
    agents = list(dict.fromkeys(agents))
    outing, role = Outing(), "list" if as_list else "page"
    leads = [Lead(url, agents[0].name, role=role) for url in outing.successes(given_addresses(urls or ()))]
    leads += search_leads(searxng, agents[0], keywords or []) if searxng else ()
    if not leads:
        Tally.finish(outing)
    filters = Filters(*(tuple(given or ()) for given in (hosts, skipped_hosts, paths, skipped_paths)))
    limits = Limits(max_pages, max_depth, max_minutes, max_search_pages, delay, timeout)
    outing.done = 0
    with open_writer(store, base) as writer:
        frontier = Frontier(writer.ledger, filters, max_depth)
        crawler = Crawler(writer, frontier, agents, limits)
        frontier.start_from(leads)
        outing.run(crawler, frontier)
        writer.publish()
        records = writer.count_entities()
    outing.summarise(store, records, "Nothing new to fetch: `ontoextract refresh` asks again for what is known.")
    outing.finish()
