"""The command `watch`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.output.terminal import INTERRUPTED, note, progress_bar
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    AlertFormat,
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

if TYPE_CHECKING:
    from ontoextract.events.alerts.alert import Alert

DEFAULT_WATCH_LIST = Path("watch.yml")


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
    from ontoextract.cli.output.alert_listing import print_alerts
    from ontoextract.services import watch as service

    limits = CrawlLimits(max_minutes=max_minutes, delay_seconds=delay, timeout_seconds=timeout)
    with ExitStack() as bar:
        progress = bar.enter_context(progress_bar("Watching"))

        def deliver(alerts: "Sequence[Alert]") -> None:
            bar.close()
            print_alerts(alerts, format_)

        report = service.watch(
            store,
            file,
            None,
            limits,
            Execution(1, page_timeout),
            domain=domain,
            base=base,
            progress=progress,
            deliver=deliver,
        )
    for message in (*report.crawl.notes, *report.corrections):
        note(message)
    if report.crawl.waiting:
        note(f"Stopped with {report.crawl.waiting} still to fetch. The next run starts with those sites.")
    if report.crawl.interrupted:
        raise typer.Exit(INTERRUPTED)
