"""The command `watch`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.output.terminal import INTERRUPTED, note, progress_bar
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    BaseOption,
    DelayOption,
    MaxMinutesOption,
    PageTimeoutOption,
    StoreDomainOption,
    StoreOption,
    TimeoutOption,
)
from ontoextract.crawl.scope import CrawlLimits
from ontoextract.services.options import Execution
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS

DEFAULT_WATCH_LIST = Path("watch.yml")


class AlertFormat(StrEnum):
    """The output formats of `watch`."""

    TABLE = "table"
    MARKDOWN = "markdown"
    JSONL = "jsonl"


def watch(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The watch list.")] = DEFAULT_WATCH_LIST,
    format_: Annotated[
        AlertFormat,
        typer.Option("--format", help="markdown suits an issue or a mail; jsonl prints one alert per line."),
    ] = AlertFormat.TABLE,
    max_minutes: MaxMinutesOption = CrawlLimits.max_minutes,
    delay: DelayOption = CrawlLimits.delay_seconds,
    timeout: TimeoutOption = CrawlLimits.timeout_seconds,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
    base: BaseOption = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Bring the store in line with a watch list, and print alerts.

    New series are crawled within their sites, known ones are refreshed, and their next editions are looked for.

    \b
    Example:
      ontoextract watch
      ontoextract watch lab/watch.yml --format markdown > alerts.md
    """
    from ontoextract.services import watch as service

    limits = CrawlLimits(max_minutes=max_minutes, delay_seconds=delay, timeout_seconds=timeout)
    with progress_bar("Watching") as progress:
        report = service.watch(
            store, file, None, limits, Execution(1, page_timeout), domain=domain, base=base, progress=progress
        )
    for message in report.crawl.notes:
        note(message)
    if report.crawl.waiting:
        note(f"Stopped with {report.crawl.waiting} still to fetch. The next run starts with those sites.")
    if report.crawl.interrupted:
        raise typer.Exit(INTERRUPTED)
