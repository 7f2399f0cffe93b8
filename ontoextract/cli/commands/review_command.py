"""The command `review`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from ontoextract.cli.output.terminal import note
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    RECORD_HELP,
    ListFormat,
    ListFormatOption,
    StoreDomainOption,
    StoreOption,
)
from ontoextract.rdf.facts import SURE
from ontoextract.services.options import REVIEW_BELOW


def review(
    record: Annotated[str | None, typer.Argument(metavar="[RECORD]", help=RECORD_HELP)] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also list past records, minor fields, and sure values that have a rival.")
    ] = False,
    queue: Annotated[
        bool, typer.Option("--queue", help="With jsonl, print the table's entries in its order, not record by record.")
    ] = False,
    below: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="CONFIDENCE",
            help=f"List the values with a lower confidence.  [default: {SURE}; {REVIEW_BELOW} for plain jsonl]",
        ),
    ] = None,
    today: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Order the queue as on this day, such as 2027-03-01."),
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Work through the queue in a browser, on this machine only.")
    ] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port for --serve. 0 takes any free one.")
    ] = 8001,
    format_: ListFormatOption = ListFormat.TABLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """List what a person should check, with the most at stake first: unsure values, gaps and failed sources.

    \b
    Example:
      ontoextract review
      ontoextract review quill-2027 --all
      ontoextract review --serve
    """
    from ontoextract.cli.output.review_listing import print_review_lines, print_review_table
    from ontoextract.services import review as service

    now = today.replace(hour=12, tzinfo=UTC) if today else datetime.now(UTC)
    if serve:
        from ontoextract.web.review.review_server import serve_review

        def read_queue() -> list[service.ReviewEntry]:
            limit, moment = SURE if below is None else below, now if today else None
            queued = service.review_queue(store, record, below=limit, domain=domain, now=moment, everything=everything)
            return service.add_page_rivals(store, queued)

        serve_review(store, read_queue, port, lambda url: note(f"Open {url} to review. Press Ctrl-C to stop."))
        return
    if format_ is ListFormat.JSONL and not queue and not everything:
        limit = REVIEW_BELOW if below is None else below
        print_review_lines(service.review(store, record, below=limit, domain=domain, now=now))
        return
    entries = service.review_queue(
        store, record, below=SURE if below is None else below, domain=domain, now=now, everything=True
    )
    shown = service.add_page_rivals(store, [entry for entry in entries if everything or entry.is_queued])
    if format_ is ListFormat.JSONL:
        print_review_lines(shown)
    else:
        print_review_table(shown, len(entries) - len(shown), now.date())
