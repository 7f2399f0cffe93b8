"""The commands `domain`, `evaluate` and `learn`. Their work is done in `authoring/`."""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.help_layout import CommandGroup
from ontoextract.cli.output.terminal import SOME_FAILED, Tally, exit_with, note, pluralize, print_line, progress_bar
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    DOMAIN_HELP,
    DomainOption,
    StoreDomainOption,
    StoreOption,
    WorkersOption,
)
from ontoextract.domain.folders import DEFAULT_DOMAIN, shipped_domains
from ontoextract.errors import UsageError

_DOMAIN_GROUP_HELP = """Create, check and document a domain.

\b
Example:
  ontoextract domain new mine --extend science
  ontoextract domain check mine
"""

DomainArgument = Annotated[str, typer.Argument(metavar="[NAME|DIR]", help=DOMAIN_HELP)]


class DocsFormat(StrEnum):
    """The output formats of `domain docs`."""

    HTML = "html"
    MARKDOWN = "markdown"


class EvaluationFormat(StrEnum):
    """The output formats of `evaluate`."""

    TABLE = "table"
    JSON = "json"


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder. The domain takes its name.")],
    extend: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Extend this domain instead of starting a separate one.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="FILE", help="Draft it from this OWL, RDFS, SKOS or SHACL. Can be repeated."),
    ] = None,
    class_name: Annotated[
        str | None,
        typer.Option("--class", metavar="NAME", help="The class to read.  [default: the only one that fits]"),
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(metavar="SET", help="Teach the draft by a folder with pages and their labels.jsonl.")
    ] = None,
) -> None:
    """Write a small working domain, or draft one from your ontology.

    \b
    Example:
      ontoextract domain new jobs
      ontoextract domain new mine --extend science
      ontoextract domain new grants --from grants.ttl --examples labelled/
    """
    from ontoextract.authoring.drafting.draft_domain import draft_domain
    from ontoextract.authoring.scaffold import write_domain
    from ontoextract.cli.output.score_tables import print_draft

    if files and extend:
        raise UsageError("give either --from or --extend")
    if files:
        print_draft(draft_domain(folder, files, class_name, examples))
    elif class_name or examples:
        raise UsageError("--class and --examples need an ontology: give --from FILE")
    else:
        for path in write_domain(folder, extend):
            print_line(str(path))
    reference = f"./{folder}" if str(folder) in shipped_domains() else str(folder)
    note(f"Next: ontoextract domain check {shlex.quote(reference)}")


def check(domain: DomainArgument = DEFAULT_DOMAIN) -> None:
    """Report the mistakes in a domain's Turtle and stored queries, and run its examples.

    The exit status is 1 if there is a mistake. Warnings do not count.

    \b
    Example:
      ontoextract domain check jobs
    """
    from ontoextract.authoring.checks.check_domain import check as check_domain
    from ontoextract.domain.domain import load_domain

    report = check_domain(load_domain(domain))
    for mistake in sorted(report.mistakes):
        print_line(str(mistake))
    warnings = sum(mistake.is_warning for mistake in report.mistakes)
    mistakes = len(report.mistakes) - warnings
    examples = "the examples cannot run yet"
    if report.examples is not None:
        examples = f"{pluralize(report.examples, 'example')} run"
    print_line(f"{report.folders.name}: {pluralize(mistakes, 'mistake')}, {pluralize(warnings, 'warning')}; {examples}")
    if mistakes:
        exit_with(SOME_FAILED)


def docs(
    domain: DomainArgument = DEFAULT_DOMAIN,
    format_: Annotated[
        DocsFormat, typer.Option("--format", help="Only html includes the class diagram.")
    ] = DocsFormat.HTML,
) -> None:
    """Print a domain's reference page: its classes, properties, alignments and stored queries.

    \b
    Example:
      ontoextract domain docs science > science.html
    """
    from ontoextract.domain.domain import load_domain
    from ontoextract.web.pages.ontology_page import render_ontology_html, render_ontology_markdown
    from ontoextract.web.pages.ontology_reference import OntologyReference

    render = render_ontology_html if format_ is DocsFormat.HTML else render_ontology_markdown
    sys.stdout.write(render(OntologyReference(load_domain(domain))))


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="SET", help="A folder with pages and their labels.jsonl.")],
    format_: Annotated[
        EvaluationFormat, typer.Option("--format", help="json prints one object, for scripts.")
    ] = EvaluationFormat.TABLE,
    misses: Annotated[bool, typer.Option(help="List each value that differs from its label.")] = True,
    domain: DomainOption = DEFAULT_DOMAIN,
    workers: WorkersOption = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw precision against coverage, as SVG, in this file.")
    ] = None,
) -> None:
    """Measure precision, recall and F1 for each field against labelled pages.

    \b
    Example:
      ontoextract evaluate examples --no-misses
    """
    from ontoextract.authoring.evaluation.coverage import coverage_svg
    from ontoextract.authoring.evaluation.evaluate import compare, new_report
    from ontoextract.authoring.evaluation.labelled_sets import read_labels
    from ontoextract.cli.output.score_tables import print_scores, print_scores_as_json
    from ontoextract.domain.domain import load_domain

    labels, loaded, tally = read_labels(folder), load_domain(domain).compile(), Tally()
    report = new_report(loaded)
    with progress_bar("Reading") as progress:
        for _ in tally.successes(compare(folder, labels, loaded, report, workers)):
            progress(tally.succeeded + tally.failed, len(labels))
    if tally.succeeded:
        print_report = print_scores_as_json if format_ is EvaluationFormat.JSON else print_scores
        print_report(report, misses)
        if plot:
            plot.write_text(coverage_svg(report.stated), encoding="utf-8")
    tally.finish()


def learn(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[SET]", help="A folder with labels.jsonl.  [default: the store's corrections]"),
    ] = None,
    page: Annotated[str | None, typer.Option(metavar="SOURCE", help="Induce a wrapper for this page's site.")] = None,
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A value as that page shows it. Repeat a key for a second row."),
    ] = None,
    weights: Annotated[bool, typer.Option(help="Fit the weights too, not only the cue phrases.")] = True,
    folds: Annotated[
        int, typer.Option(min=0, metavar="N", help="The number of cross-validation folds. 0 skips it.")
    ] = 3,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
    workers: WorkersOption = None,
) -> None:
    """Propose Turtle from labels, corrections or example values.

    Labels and corrections give cue phrases, weights, and extractors for a field that has none.
    Example values give a wrapper for one site.
    Check the output, and save it among your domain's ontologies.

    \b
    Example:
      ontoextract learn labelled/ --domain mine > learnt.ttl
      ontoextract learn --page https://list.example/ --example acronym=QUILL --example acronym=NIB > site.ttl
    """
    from ontoextract.authoring.learning import learn as use_cases
    from ontoextract.cli.output.score_tables import print_learnt_turtle

    if bool(page) != bool(example) or (page and folder):
        raise UsageError("give either a labelled SET or --page with --example. Give neither to learn from corrections")
    tally = Tally()
    if page and example:
        sys.stdout.writelines(tally.successes([use_cases.induce_wrapper(page, _parse_examples(example), domain)]))
    else:
        loaded, outcomes = use_cases.load_examples(folder, store, domain)
        pages = list(tally.successes(outcomes))
        note(f"Learning from {pluralize(len(pages), 'page')}.")
        print_learnt_turtle(
            use_cases.learn(loaded, pages, fit_weights=weights, folds=folds, workers=workers, on_note=note)
        )
    tally.finish()


def _parse_examples(texts: list[str]) -> list[tuple[str, str]]:
    pairs = []
    for text in texts:
        key, _, value = text.partition("=")
        if not value:
            raise typer.BadParameter("write KEY=VALUE", param_hint="--example")
        pairs.append((key.strip(), value))
    return pairs


COMMANDS = (CommandGroup("domain", _DOMAIN_GROUP_HELP, (new, check, docs)), evaluate, learn)
