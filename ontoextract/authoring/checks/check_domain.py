"""All the mistakes in a domain that can be found in one run."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ontoextract.authoring.checks import structure_checks as structure
from ontoextract.authoring.checks import term_checks as spelling
from ontoextract.authoring.checks.example_checks import examples_of, failed_example
from ontoextract.authoring.checks.mistakes import Mistake, Places, line_of
from ontoextract.authoring.checks.pattern_checks import bad_patterns
from ontoextract.authoring.checks.query_checks import bad_query
from ontoextract.claims.shacl import check_graph
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import OUR_ADDRESS, RECORD_TERMS, DomainFolders, is_at_hand
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import OWL
from ontoextract.rdf.turtle import Triples, TurtleError


@dataclass
class Report:
    folders: DomainFolders
    mistakes: set[Mistake] = field(default_factory=set)
    examples: int | None = None
    """How many were run. None where a mistake kept them from running."""

    def add(self, error: KnowledgeError) -> None:
        """The compilers stop at their first mistake, which has often been named already."""
        if not isinstance(error, TurtleError):
            if not any(str(error) in mistake.message for mistake in self.mistakes):
                self.mistakes.add(Mistake(self.folders.ontologies.parent, 0, "", str(error)))
        elif not error.term or all(it.is_warning or it.term != error.term for it in self.mistakes):
            line = error.line or (line_of(error.term, error.file) if error.file and error.term else 0)
            self.mistakes.add(Mistake(error.file or self.folders.ontologies, line, error.term, error.message))


def check(domain: Domain) -> Report:
    folders = domain.folders
    report = Report(folders)
    if (triples := _read(folders, report)) is None:
        return report
    places, vocabulary = Places(triples), spelling.Vocabulary(triples, Triples(folders.ontology_files()))
    patterns = list(bad_patterns(places))
    report.mistakes.update(
        patterns,
        spelling.unknown_terms(places, vocabulary),
        spelling.unknown_functions(places),
        spelling.unknown_traits_and_facets(places),
        structure.violations(places, vocabulary),
        structure.double_roles(places),
        structure.unseen_fields(places),
        structure.rebound_prefixes(places),
        _unread_imports(places, folders),
        *(bad_query(path, triples) for path in folders.query_files()),
    )
    try:
        _ = domain.identity
        check_graph([], domain)
    except KnowledgeError as error:
        report.add(error)
    try:
        _ = domain.extraction
    except KnowledgeError as error:
        report.add(error)
    else:
        if not patterns:
            _run_examples(domain, report)
    return report


def _read(folders: DomainFolders, report: Report) -> Triples | None:
    """The ontologies and the shapes as one graph. While any file is broken, all else would be guesswork."""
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


def _unread_imports(places: Places, folders: DomainFolders) -> Iterator[Mistake]:
    for subject, predicate, value in places.triples.statements():
        if predicate != OWL.imports or not isinstance(value, NamedNode):
            continue
        if not value.value.startswith((OUR_ADDRESS, "file:")) and not any(
            is_at_hand(value, it) for it in folders.lineage
        ):
            message = f"imports {value}, which is never downloaded: save its Turtle under ontologies/ if it is needed"
            yield places.mistake(subject, predicate, value, message, is_warning=True)


def _run_examples(domain: Domain, report: Report) -> None:
    places, examples = Places(domain.triples), examples_of(domain)
    report.examples = len(examples)
    for example in examples:
        try:
            report.mistakes.update(failed_example(domain, places, *example))
        except KnowledgeError as error:
            report.add(error)
            report.examples = None
