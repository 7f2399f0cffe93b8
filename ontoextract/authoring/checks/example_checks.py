"""Run the examples and counter-examples that a domain gives for its extractors."""

from collections.abc import Iterator
from datetime import UTC, datetime

from pyoxigraph import NamedNode

from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator
from ontoextract.domain.domain import Domain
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
    found = _values(domain, finder, triples.text(example, EX.text))
    wanted = [value.value for value in triples.objects(example, EX.gives)]
    shown = ", ".join(f"'{value}'" for value in found) or "nothing"
    # An extension may change what it imports on purpose.
    is_imported = not locator.file(example).is_relative_to(domain.folders.ontologies)
    if kind == EX.counterExample:
        messages = [f"takes {shown} from a counter-example"] if found else []
    else:
        messages = [
            f"should take '{value}' from an example, but takes {shown}"
            for value in wanted
            if _plain(value) not in found
        ]
    for message in messages:
        yield locator.mistake(example, EX.text, triples.one(example, EX.text), message, is_warning=is_imported)


def _values(domain: Domain, finder: Term, text: str) -> list[str]:
    """Return the values with which an information extractor wins its field, or those that another finder finds."""
    media_type = MediaType.HTML if text.lstrip().startswith("<") else MediaType.TEXT
    workspace = PageWorkspace(read_page(Document("example", text.encode(), media_type, _FETCHED)), domain)
    if not workspace.page.blocks or not isinstance(finder, NamedNode):
        return []
    owners = [
        wrapper
        for wrapper in domain.extraction.wrappers
        if domain.triples.one(finder, EX.fills) in {own.iri for own in wrapper.fields}
    ]
    choices = [
        choice
        for wrapper in owners or domain.extraction.wrappers
        for choice in fill_fields(wrapper, workspace).values()
    ]
    won = [winner.datum for choice in choices for winner in choice.winners if winner.extractor == finder]
    return [_plain(datum.text) for datum in won or workspace.find(finder)]


def _plain(value: str) -> str:
    """Shorten an IRI to its local name, since an example may give a term either way."""
    return value.rpartition("#")[2] if "://" in value else value
