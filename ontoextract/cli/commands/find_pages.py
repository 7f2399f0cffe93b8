"""The commands `crawl`, `refresh` and `addresses`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontoextract.cli.commands.init_command import init
from ontoextract.cli.commands.watch_command import watch
from ontoextract.cli.output.summaries import print_crawl_summary
from ontoextract.cli.output.terminal import INTERRUPTED, finish, note, print_error, progress_bar
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    BaseOption,
    DelayOption,
    ListFormat,
    ListFormatOption,
    MaxMinutesOption,
    PageTimeoutOption,
    RenderSiteOption,
    StoreDomainOption,
    StoreOption,
    TimeoutOption,
)
from ontoextract.crawl.scope import CrawlLimits, UrlFilters
from ontoextract.services.options import Execution
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS
from ontoextract.sources.rendering_scope import RenderingScope

if TYPE_CHECKING:
    from ontoextract.services.crawl import CrawlReport

MaxPagesOption = Annotated[int, typer.Option(min=1, metavar="N", help="Stop after fetching this many addresses.")]
MaxDepthOption = Annotated[
    int, typer.Option(min=0, metavar="N", help="Go at most this many links from a starting point.")
]
CrawlRenderOption = Annotated[
    bool | None,
    typer.Option(
        "--render/--no-render",
        help="Read pages through a browser, so that their scripts run.  [default: on the sites rendered before]",
    ),
]
Texts = list[str] | None


def _repeatable(name: str, metavar: str, help_: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help_} May be repeated.")


def crawl(
    urls: Annotated[
        Texts, typer.Argument(metavar="[URL...]", help="Pages, sitemaps, feeds, or files with one URL per line.")
    ] = None,
    as_list: Annotated[
        bool, typer.Option("--as-list", help="Treat the starting pages as lists, and follow their links.")
    ] = False,
    searxng: Annotated[
        str | None, typer.Option(metavar="URL", help="Also start from the results of this SearXNG instance.")
    ] = None,
    keywords: Annotated[
        Texts, _repeatable("--keyword", "WORDS", "Search for this instead of the domain's keywords.")
    ] = None,
    other_domains: Annotated[
        Texts, _repeatable("--agent", "NAME|DIR", "Also crawl for this domain, such as researchers.")
    ] = None,
    hosts: Annotated[Texts, _repeatable("--host", "HOST", "Follow links only to this host.")] = None,
    skipped_hosts: Annotated[Texts, _repeatable("--skip-host", "HOST", "Do not follow links to this host.")] = None,
    paths: Annotated[Texts, _repeatable("--path", "PATH", "Follow links only to paths with this prefix.")] = None,
    skipped_paths: Annotated[
        Texts, _repeatable("--skip-path", "PATH", "Do not follow links to paths with this prefix.")
    ] = None,
    max_pages: MaxPagesOption = CrawlLimits.max_pages,
    max_depth: MaxDepthOption = CrawlLimits.max_depth,
    max_minutes: MaxMinutesOption = CrawlLimits.max_minutes,
    max_search_pages: Annotated[
        int, typer.Option(min=1, metavar="N", help="Read at most this many pages of results for each keyword.")
    ] = CrawlLimits.max_search_pages,
    delay: DelayOption = CrawlLimits.delay_seconds,
    timeout: TimeoutOption = CrawlLimits.timeout_seconds,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
    render: CrawlRenderOption = None,
    render_sites: RenderSiteOption = None,
    base: BaseOption = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Find pages from a few starting points, and ingest them. If it is stopped, the same command resumes.

    \b
    Example:
      ontoextract crawl https://society.example/events --max-pages 200
      ontoextract crawl --searxng https://search.example/ --agent researchers
    """
    from ontoextract.services import crawl as service

    with progress_bar("Crawling") as progress:
        report = service.crawl(
            store,
            service.Seeds(urls or (), as_list, searxng, keywords or ()),
            UrlFilters(*(tuple(values or ()) for values in (hosts, skipped_hosts, paths, skipped_paths))),
            CrawlLimits(max_pages, max_depth, max_minutes, max_search_pages, delay, timeout),
            Execution(1, page_timeout),
            service.CrawlMonitor(print_error, note, progress),
            domain=domain,
            rendering=RenderingScope.of(render, render_sites),
            other_domains=other_domains or (),
            base=base,
        )
    print_crawl_summary(report, store, "Nothing new to fetch. Use `ontoextract refresh` to fetch known pages again.")
    _finish_crawl(report)


def refresh(
    everything: Annotated[
        bool, typer.Option("--all", help="Also fetch the pages of past events, and pages that gave no record.")
    ] = False,
    format_: ListFormatOption = ListFormat.TABLE,
    max_pages: MaxPagesOption = CrawlLimits.max_pages,
    max_depth: MaxDepthOption = CrawlLimits.max_depth,
    max_minutes: MaxMinutesOption = CrawlLimits.max_minutes,
    delay: DelayOption = CrawlLimits.delay_seconds,
    timeout: TimeoutOption = CrawlLimits.timeout_seconds,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
    render: CrawlRenderOption = None,
    render_sites: RenderSiteOption = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Fetch the store's web pages again, look for next editions, and print what changed.

    Pages with the nearest dates come first. Pages of past events are fetched once a month.

    \b
    Example:
      ontoextract refresh --max-minutes 20
    """
    from ontoextract.cli.output.listings import print_changes
    from ontoextract.services import crawl as service

    with progress_bar("Crawling") as progress:
        report = service.refresh(
            store,
            CrawlLimits(max_pages, max_depth, max_minutes, delay_seconds=delay, timeout_seconds=timeout),
            Execution(1, page_timeout),
            service.CrawlMonitor(print_error, note, progress),
            domain=domain,
            rendering=RenderingScope.of(render, render_sites),
            everything=everything,
        )
    print_crawl_summary(report, store, "Nothing is due. Use --all to fetch every known address.")
    print_changes(report.changes, format_)
    _finish_crawl(report)


def addresses(format_: ListFormatOption = ListFormat.TABLE, store: StoreOption = DEFAULT_STORE) -> None:
    """List every address that the crawler has seen, with its state and last check.

    \b
    Example:
      ontoextract addresses --format jsonl
    """
    from ontoextract.cli.output.listings import print_addresses
    from ontoextract.services import crawl as service

    print_addresses(service.addresses(store), format_)


def _finish_crawl(report: "CrawlReport") -> None:
    """Set the exit status. Only a starting point counts as a failure, because dead links are normal on the web."""
    if report.interrupted:
        raise typer.Exit(INTERRUPTED)
    if report.failures:
        finish(report.succeeded, len(report.failures))


COMMANDS = (crawl, refresh, init, watch, addresses)
