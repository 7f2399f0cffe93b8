"""Site wrappers, which read one site by its selectors. `ontologies/core/sites.ttl` defines their terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Field, InformationExtractor, Wrapper
from ontoextract.domain.extractors.signals import Resource
from ontoextract.rdf.namespaces import EX, local_name
from ontoextract.rdf.turtle import Term


@dataclass(frozen=True)
class Locator:
    """One way to find stretches of a page. With no selector and no column, it finds the stretch that it is given."""

    css: str = ""
    xpath: str = ""
    columns: tuple[str, ...] = ()
    pattern: re.Pattern[str] | None = None

    def __str__(self) -> str:
        parts = [self.css or self.xpath, *self.columns, self.pattern.pattern if self.pattern else ""]
        return ", ".join(f"'{part}'" for part in parts if part) or "the whole"


@dataclass(frozen=True)
class SelectionRole:
    """The field that a selection fills, and the general extractors that it replaces."""

    field: Field
    extractors: tuple[InformationExtractor, ...]

    def __hash__(self) -> int:
        return hash((self.field, *(extractor.iri for extractor in self.extractors)))


@dataclass(frozen=True, eq=False)
class Selection:
    """Stretches of a page, what they mean, and what is selected within them."""

    locators: tuple[Locator, ...] = (Locator(),)
    """Alternatives: the first that finds anything is used."""
    role: SelectionRole | None = None
    facet: str | None = None
    verbatim: bool | None = None
    """Whether the text itself is the value. If None, it is only when no recognizer finds anything in it."""
    optional: bool = False
    selects: tuple["Selection", ...] = ()
    records: tuple["Selection", ...] = ()

    @property
    def has_values(self) -> bool:
        """Whether it selects any values. If not, the site wrapper only says where the records are."""
        return bool(self.selects) or any(nested.has_values for nested in self.records)


@dataclass(frozen=True)
class SiteWrapper:
    """Refines a general wrapper for the pages that match its address or have its landmark."""

    iri: NamedNode
    wrapper: Wrapper
    address: re.Pattern[str] | None
    landmark: Selection | None
    page: Selection
    """What is selected from the page as a whole."""


def compile_site_wrapper(resource: Resource, wrappers: Sequence[Wrapper]) -> SiteWrapper:
    iri, triples = resource.iri, resource.triples
    refined = resource.required(EX.refines)
    wrapper = next((wrapper for wrapper in wrappers if wrapper.iri == refined), None)
    if wrapper is None:
        raise resource.mistake(f"refines {triples.short(refined)}, which is not an ex:Wrapper")
    address, landmark = triples.one(iri, EX.addressMatches), triples.one(iri, EX.landmark)
    if address is None and landmark is None:
        raise resource.mistake("needs ex:addressMatches or ex:landmark, to say which pages it reads")
    compiler = _SelectionCompiler(resource, wrapper)
    page = compiler.selection(iri)
    if not page.selects and not page.records:
        raise resource.mistake("needs ex:selects or ex:records")
    return SiteWrapper(
        iri=iri,
        wrapper=wrapper,
        address=None if address is None else resource.pattern(address),
        landmark=None if landmark is None else compiler.selection(landmark),
        page=page,
    )


class _SelectionCompiler:
    """Compiles the selections of one site wrapper, which its error messages name."""

    def __init__(self, site: Resource, wrapper: Wrapper) -> None:
        self._site = site
        self._triples = site.triples
        self._wrapper = wrapper

    def selection(self, node: Term, enclosing: tuple[Term, ...] = ()) -> Selection:
        triples = self._triples
        if node in enclosing:
            raise self._site.mistake(f"has a selection that is nested in itself: {triples.short(node)}")

        def nested(predicate: NamedNode) -> tuple[Selection, ...]:
            return tuple(self.selection(child, (*enclosing, node)) for child in triples.objects(node, predicate))

        fallbacks = [locator for fallback in nested(EX.otherwise) for locator in fallback.locators]
        selects = nested(EX.selects)
        for selection in selects:
            if not (selection.role or selection.facet or selection.selects):
                raise self._site.mistake(f"selects {selection.locators[0]} for nothing: give it ex:readsAs")
        facet = triples.named(node, EX.facet)
        return Selection(
            locators=(self._locator(node), *fallbacks),
            role=self._role(triples.one(node, EX.readsAs)),
            facet=local_name(facet) if facet else None,
            verbatim={"true": True, "false": False}.get(triples.text(node, EX.verbatim)),
            optional=triples.is_true(node, EX.optional),
            selects=selects,
            records=nested(EX.records),
        )

    def _locator(self, node: Term) -> Locator:
        triples = self._triples
        selectors = [*triples.objects(node, EX.css), *triples.objects(node, EX.xpath)]
        if len(selectors) > 1:
            raise self._site.mistake(f"has two selectors in one selection: put {selectors[1]} in an ex:otherwise")
        css, xpath = triples.text(node, EX.css), triples.text(node, EX.xpath)
        if error := _selector_error(css, xpath):
            raise self._site.mistake(f"has a broken selector, {selectors[0]}: {error}")
        pattern = triples.one(node, EX.pattern)
        columns = tuple(column.value for column in triples.objects(node, EX.column))
        return Locator(css, xpath, columns, None if pattern is None else self._site.pattern(pattern))

    def _role(self, term: Term | None) -> SelectionRole | None:
        """Return the role for an `ex:readsAs`, which names a field or one of a field's extractors."""
        if term is None:
            return None
        for field in self._wrapper.fields:
            if term == field.iri:
                return SelectionRole(field, field.extractors)
            if extractors := tuple(extractor for extractor in field.extractors if extractor.iri == term):
                return SelectionRole(field, extractors)
        short = self._triples.short
        raise self._site.mistake(
            f"reads as {short(term)}, which is not a field or extractor of {short(self._wrapper.iri)}"
        )


def _selector_error(css: str, xpath: str) -> Exception | None:
    """Try a selector on a tiny page, and return the error if it is invalid."""
    # These are slow to import, and commands that only read a store never get here.
    from cssselect import SelectorError
    from parsel import Selector

    page = Selector(text="<p>", type="html")
    try:
        if css:
            page.css(css)
        else:
            page.xpath(xpath or ".")
    except (SelectorError, ValueError) as error:
        return error
    return None
