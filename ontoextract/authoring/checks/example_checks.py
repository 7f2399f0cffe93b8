"""Run the examples and counter-examples that a domain gives for its extractors."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from pyoxigraph import NamedNode

from ontoextract.authoring.checks.example_diagnosis import Diagnosis, plain_value
from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Field
from ontoextract.extraction.choose import FieldChoice
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.record_builder import fill_fields
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Term
from ontoextract.sources.document import Document, MediaType

_FETCHED = datetime(2027, 1, 1, tzinfo=UTC)
"""Fixed, so that an example that passes today keeps passing."""


def examples_of(domain: Domain) -> list[tuple[Term, NamedNode, Term]]:
    """Return each example as its finder, its kind (`ex:example` or `ex:counterExample`) and its node."""
    triples = domain.triples
    return [
        (finder, kind, example)
        for kind in (EX.example, EX.counterExample)
        for finder in triples.subjects(kind)
        for example in triples.objects(finder, kind)
    ]


def check_example(
    domain: Domain, locator: SourceLocator, finder: Term, kind: NamedNode, example: Term
) -> Iterator[Mistake]:
    """Run one example, and yield its failures. The locator must be one for `domain.triples`."""
    triples = domain.triples
    wanted = None if kind == EX.counterExample else [value.value for value in triples.objects(example, EX.gives)]
    # An extension may change what it imports on purpose.
    is_imported = not locator.file(example).is_relative_to(domain.folders.ontologies)
    for message in _failures(domain, finder, triples.text(example, EX.text), wanted):
        yield locator.mistake(example, EX.text, triples.one(example, EX.text), message, is_warning=is_imported)


def values_taken(domain: Domain, extractor: NamedNode, text: str) -> list[str]:
    """Return the values with which an information extractor wins its field in an example's text."""
    workspace = _workspace(domain, text)
    choices = _fill_fields(workspace, extractor) if workspace.page.blocks else {}
    return [one.datum.text for choice in choices.values() for one in choice.winners if one.extractor == extractor]


def _workspace(domain: Domain, text: str) -> PageWorkspace:
    media_type = MediaType.HTML if text.lstrip().startswith("<") else MediaType.TEXT
    return PageWorkspace(read_page(Document("example", text.encode(), media_type, _FETCHED)), domain)


def _failures(domain: Domain, finder: Term, text: str, wanted: list[str] | None) -> Iterator[str]:
    """Yield a message for each wanted value that is not taken. A counter-example, which wants None, must give none."""
    workspace = _workspace(domain, text)
    if not workspace.page.blocks or not isinstance(finder, NamedNode):
        why = "the example shows no text" if isinstance(finder, NamedNode) else "it has no IRI"
        yield from (f"should take '{value}' from an example, but takes nothing: {why}" for value in wanted or ())
        return
    choices = _fill_fields(workspace, finder)
    found = _values(workspace, choices, finder)
    if wanted is None and found:
        yield f"takes {_listed(found)} from a counter-example"
    for value in wanted or ():
        if plain_value(value) not in found:
            message = f"should take '{value}' from an example, but takes {_listed(filter(None, found))}"
            why = Diagnosis(workspace, choices, value).why_not(finder)
            yield f"{message}: {why}" if why else message


def _listed(values: Iterable[str]) -> str:
    return ", ".join(f"'{value}'" for value in values) or "nothing"


def _fill_fields(workspace: PageWorkspace, finder: Term) -> dict[Field, FieldChoice]:
    """Fill the fields of the wrapper to which an information extractor belongs, or for another finder all fields."""
    wrappers, field = workspace.domain.extraction.wrappers, workspace.domain.triples.one(finder, EX.fills)
    owners = [wrapper for wrapper in wrappers if field in {own.iri for own in wrapper.fields}]
    return {own: choice for wrapper in owners or wrappers for own, choice in fill_fields(wrapper, workspace).items()}


def _values(workspace: PageWorkspace, choices: dict[Field, FieldChoice], finder: NamedNode) -> list[str]:
    """Return the values with which an information extractor wins its field, or those that another finder finds."""
    won = [winner.datum for choice in choices.values() for winner in choice.winners if winner.extractor == finder]
    return [plain_value(datum.text) for datum in won or workspace.find(finder)]
