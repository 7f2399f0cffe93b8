"""Run all checks on a domain, and collect every mistake that one run can find."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ontoextract.authoring.checks import structure_checks, term_checks
from ontoextract.authoring.checks.argument_checks import check_arguments
from ontoextract.authoring.checks.example_checks import check_example, examples_of
from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator, line_of
from ontoextract.authoring.checks.pattern_checks import check_patterns
from ontoextract.authoring.checks.query_checks import check_query
from ontoextract.authoring.checks.signal_checks import check_signal_names
from ontoextract.claims.shacl import check_graph
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import OUR_ADDRESS, RECORD_TERMS, DomainFolders, is_at_hand
from ontoextract.errors import KnowledgeError, KnowledgeWarning
from ontoextract.rdf.namespaces import OWL
from ontoextract.rdf.turtle import Triples, TurtleError


@dataclass
class CheckReport:
    """The result of `domain check`."""

    folders: DomainFolders
    mistakes: set[Mistake] = field(default_factory=set)
    examples: int | None = None
    """How many examples were run; None if a mistake prevented that."""

    def add(self, error: KnowledgeError) -> None:
        """Add the error at which a compiler stopped, unless a check has reported the same mistake."""
        if not isinstance(error, TurtleError):
            if not any(str(error) in mistake.message for mistake in self.mistakes):
                self.mistakes.add(Mistake(self.folders.ontologies.parent, 0, "", str(error)))
        elif not error.term or all(mistake.is_warning or mistake.term != error.term for mistake in self.mistakes):
            line = error.line or (line_of(error.term, error.file) if error.file and error.term else 0)
            self.mistakes.add(Mistake(error.file or self.folders.ontologies, line, error.term, error.message))


def check(domain: Domain) -> CheckReport:
    """Check a domain's Turtle and stored queries, and run its examples."""
    folders = domain.folders
    report = CheckReport(folders)
    if (triples := _read(folders, report)) is None:
        return report
    locator, known_terms = SourceLocator(triples), term_checks.KnownTerms(triples, Triples(folders.ontology_files()))
    patterns = list(check_patterns(locator))
    report.mistakes.update(
        patterns,
        term_checks.check_terms(locator, known_terms),
        term_checks.check_functions(locator),
        check_arguments(locator),
        term_checks.check_traits_and_facets(locator),
        structure_checks.check_meta_shapes(locator, known_terms),
        structure_checks.check_roles(locator),
        structure_checks.check_views(locator),
        structure_checks.check_prefixes(locator),
        check_signal_names(locator),
        _check_imports(locator, folders),
        *(check_query(path, triples) for path in folders.query_files()),
    )
    try:
        with warnings.catch_warnings(action="ignore", category=KnowledgeWarning):  # The report has them, with lines.
            _ = domain.extraction
    except KnowledgeError as error:
        report.add(error)
    else:
        if not patterns:
            _run_examples(domain, report)
    try:
        _ = domain.identity, domain.merging, domain.review
        check_graph([], domain)
    except KnowledgeError as error:
        report.add(error)
    return report


def _read(folders: DomainFolders, report: CheckReport) -> Triples | None:
    """Return the ontologies and shapes as one graph, or None if a file is broken: other checks would mislead."""
    for path in folders.own_files():
        try:
            Triples([path])
        except KnowledgeError as error:
            report.add(error)
    try:
        triples, shapes = folders.read_ontologies(), Triples([RECORD_TERMS, *folders.shape_files()])
    except KnowledgeError as error:
        report.add(error)
        return None
    triples.prefixes = shapes.prefixes | triples.prefixes
    for path, statements in shapes.written.items():
        triples.add(path, statements)
    return triples


def _check_imports(locator: SourceLocator, folders: DomainFolders) -> Iterator[Mistake]:
    for subject, predicate, value in locator.triples.statements():
        if predicate != OWL.imports or not isinstance(value, NamedNode):
            continue
        if not value.value.startswith((OUR_ADDRESS, "file:")) and not any(
            is_at_hand(value, domain) for domain in folders.lineage
        ):
            message = f"imports {value}, which is never downloaded: save its Turtle under ontologies/ if it is needed"
            yield locator.mistake(subject, predicate, value, message, is_warning=True)


def _run_examples(domain: Domain, report: CheckReport) -> None:
    locator, examples = SourceLocator(domain.triples), examples_of(domain)
    report.examples = len(examples)
    for example in examples:
        try:
            report.mistakes.update(check_example(domain, locator, *example))
        except KnowledgeError as error:
            report.add(error)
            report.examples = None
