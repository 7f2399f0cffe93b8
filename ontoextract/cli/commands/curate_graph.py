"""The commands `changes`, `correct`, `link`, `forget` and `rebuild`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.commands.review_command import review
from ontoextract.cli.help_layout import CommandGroup
from ontoextract.cli.output.summaries import (
    print_forget_summary,
    print_ingest_summary,
    print_ingestion,
    print_link_summary,
    print_ror_summary,
)
from ontoextract.cli.output.terminal import finish, note, progress_bar
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    RECORD_HELP,
    ListFormat,
    ListFormatOption,
    PageTimeoutOption,
    StoreDomainOption,
    StoreOption,
    WorkersOption,
)
from ontoextract.errors import UsageError
from ontoextract.services.options import Execution
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS

if TYPE_CHECKING:
    from ontoextract.services.correct import CorrectionReport

_CORRECT_HELP = """Set, remove or check a value, or add, merge or split records.

A correction must pass SHACL, overrides every page, and holds until it is undone.

\b
Example:
  ontoextract correct set quill-2027 submissionDeadline=2027-03-26
"""

RecordArgument = Annotated[str, typer.Argument(metavar="RECORD", help=RECORD_HELP)]
OptionalRecordArgument = Annotated[str | None, typer.Argument(metavar="[RECORD]", help=RECORD_HELP)]
NoteOption = Annotated[
    str | None, typer.Option("--note", metavar="TEXT", help="The reason. It appears in the public graph as the quote.")
]


def changes(
    record: OptionalRecordArgument = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="A time (2027-03-01, 2027-03-01T09:00Z) or an age (12h, 7d, 2w)."),
    ] = None,
    fields: Annotated[
        list[str] | None,
        typer.Option("--field", metavar="KEY", help="Only this key of the JSON record. May be repeated."),
    ] = None,
    records: Annotated[
        list[str] | None,
        typer.Option("--record", metavar="RECORD", help="Only this record; * matches anything. May be repeated."),
    ] = None,
    format_: ListFormatOption = ListFormat.TABLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Show how the graph has changed: old value, new value, quote and time. Times are in UTC.

    \b
    Example:
      ontoextract changes --since 7d
      ontoextract changes --field submissionDeadline --record 'quill-*'
    """
    from ontoextract.cli.output.listings import print_changes
    from ontoextract.services import review as service

    found = service.changes(store, record, since=since, domain=domain, records=records or (), fields=fields or ())
    print_changes(found, format_)


def set_(
    record: RecordArgument,
    values: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...", help="Keys are those of the JSON record.")],
    reason: NoteOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Set values, or add an item to a list.

    \b
    Example:
      ontoextract correct set quill-2027 startDate=2027-07-05 endDate=2027-07-08 --note "Mail from the chair"
      ontoextract correct set quill-2027 submissionDeadline=2027-03-26 timeZone=AoE
      ontoextract correct set quill-2027 deadlines.kind=registration deadlines.date=2027-05-01
    """
    from ontoextract.services import correct as service

    _print_correction(service.set_values(store, record, service.parse_key_values(values), reason))


def add(
    values: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...", help="Keys are those of the JSON record.")],
    reason: NoteOption = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Enter a whole record by hand. Pages about the same thing are merged with it, now or later.

    \b
    Example:
      ontoextract correct add acronym=FERN startDate=2027-09-14 city=Tartu submissionDeadline=2027-04-09 timeZone=AoE
    """
    from ontoextract.services import correct as service

    _print_correction(service.add_record(store, service.parse_key_values(values), reason, domain=domain))


def remove(
    record: RecordArgument,
    values: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY[=VALUE]...]", help="What to remove. With none, the whole record is removed."),
    ] = None,
    reason: NoteOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Remove a value, the matching items of a list, or a whole record.

    \b
    Example:
      ontoextract correct remove quill-2027 venue topics="Sponsors"
    """
    from ontoextract.services import correct as service

    _print_correction(service.remove_values(store, record, service.parse_key_values(values or []), reason))


def check(
    record: RecordArgument,
    values: Annotated[list[str], typer.Argument(metavar="KEY[=VALUE]...", help="The values that you found right.")],
    reason: Annotated[str | None, typer.Option("--note", metavar="TEXT", help="A remark, for `correct list`.")] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Mark values as checked. Pages can still change a value, and its mark then lapses.

    \b
    Example:
      ontoextract correct check quill-2027 submissionDeadline startDate
    """
    from ontoextract.services.correct import check_values, parse_key_values

    report = check_values(store, record, parse_key_values(values), reason)
    note(f"Marked as checked. To undo that, run `ontoextract correct undo {report.number}`.")
    for message in report.notes:
        note(message)


def merge(
    record: RecordArgument,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="Another record, or a source.")],
    reason: NoteOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Merge two records, series, organisations or people. The older IRI stays, and the other redirects to it.

    \b
    Example:
      ontoextract correct merge quill-2027 quill-2027-2
    """
    from ontoextract.services import correct as service

    _print_correction(service.merge_records(store, record, other, reason))


def split(
    record: RecordArgument,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...", help="The pages that are about something else; for a person, also records."
        ),
    ],
    reason: NoteOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Move pages out of a record and into a new one, or split a person, an organisation or a series in two.

    \b
    Example:
      ontoextract correct split quill-2027 calls/other-quill.html
      ontoextract correct split organization/ink-labs quill-2027
    """
    from ontoextract.services import correct as service

    _print_correction(service.split_record(store, record, sources, reason))


def undo(
    number: Annotated[
        int, typer.Argument(metavar="NUMBER", min=1, max=2**62, help="The number that `correct list` shows.")
    ],
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Undo a correction, or a file of links.

    \b
    Example:
      ontoextract correct undo 3
    """
    from ontoextract.services import correct as service

    _print_correction(service.undo_correction(store, number))
    note(f"Correction {number} is undone.")


def list_(format_: ListFormatOption = ListFormat.TABLE, store: StoreOption = DEFAULT_STORE) -> None:
    """List the corrections, including those that were undone or that a site has overtaken.

    \b
    Example:
      ontoextract correct list
    """
    from ontoextract.cli.output.listings import print_corrections
    from ontoextract.services import correct as service

    print_corrections(service.corrections(store), format_)


def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default corrections.yml, beside the watch list.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write the store's corrections to corrections.yml. From then on, `correct` keeps that file up to date.

    \b
    Example:
      ontoextract correct export
    """
    from ontoextract.services.corrections_filing import export_corrections

    report = export_corrections(store, file)
    note(f"Corrections added to {report.file}: {report.exported}.")
    for message in report.left_out:
        note(message)


def link(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="CSV, Turtle with owl:sameAs, or a checkout of ccf-deadlines."),
    ] = None,
    ror: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="ROR's data dump, as zip or JSON. It also serves later ingests."),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Attach Wikidata, dblp, ROR and ORCID identifiers to series, organisations and people.

    They appear in the graph as owl:sameAs, and entities that share an identifier are merged. A row of the CSV file
    names its entity by id, or by name, acronym and affiliation. A checkout gives dblp keys and ranks to series, later
    ones included.

    \b
    Example:
      printf 'name,ror\\nUniversity of Vellum,0abcdef12\\n' > links.csv
      ontoextract link links.csv
    """
    from ontoextract.services import correct as service
    from ontoextract.services.link_register import link_ror

    if ror:
        print_ror_summary(link_ror(store, ror, domain))
    if not file:
        if ror:
            return
        raise UsageError("nothing to link: give a FILE, or --ror")
    report = service.link(store, file, domain)
    print_link_summary(report)
    if not report.is_checkout:  # One that lists none of the series so far is still kept for later ingests.
        finish(report.matched, len(report.failures))


def forget(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE|PERSON...]", help="A source's file, folder or address, or a person's IRI."),
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A full name. Everyone with this name is forgotten.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Remove a source or a person from all of the store's files, and keep them out. This cannot be undone.

    \b
    Example:
      ontoextract forget calls/private.eml
      ontoextract forget --person "Ada Reed"
    """
    from ontoextract.services import correct as service

    print_forget_summary(service.forget(store, targets or (), person or ()))


def rebuild(
    base: Annotated[str | None, typer.Option(metavar="IRI", help="Move the store's IRIs to this base.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Read every page, even if nothing has changed.")] = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
    workers: WorkersOption = None,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
) -> None:
    """Read the saved pages again, after a change to the Turtle or an upgrade. IRIs and corrections stay.

    It needs neither the network nor the original files. With --domain, your edited copy of a domain replaces the
    original.

    \b
    Example:
      ontoextract rebuild --domain mine/
      ontoextract rebuild --base https://events.example/
    """
    from ontoextract.services import ingest as service

    with progress_bar("Reading") as progress:
        report = service.rebuild(
            store,
            Execution(workers, page_timeout),
            domain=domain,
            base=base,
            everything=everything,
            on_page=print_ingestion,
            progress=progress,
        )
    if base is not None:
        note(f"The store's IRIs now start with {report.base}")
    elif not report.outcomes:
        note("Every page was already read with this release and this Turtle. Use --all to read them again anyway.")
    print_ingest_summary(report, store)
    if report.failed:
        finish(report.succeeded, report.failed)


def _print_correction(report: "CorrectionReport") -> None:
    from ontoextract.cli.output.listings import print_changes

    if report.changes or not report.id:
        print_changes(report.changes, ListFormat.TABLE)
    if report.id:
        note(f"Its IRI is {report.id}")
    if report.number:
        note(f"Saved as correction {report.number}. To undo it, run `ontoextract correct undo {report.number}`.")
    for message in report.notes:
        note(message)


_CORRECT = CommandGroup("correct", _CORRECT_HELP, (set_, remove, check, add, merge, split, undo, list_, export))
COMMANDS = (changes, review, _CORRECT, link, forget, rebuild)
