"""Site wrappers, compiled. `ontologies/core/sites.ttl` defines their terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cssselect import SelectorError
from parsel import Selector
from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Field, InformationExtractor, Wrapper
from ontoextract.domain.extractors.signals import Resource
from ontoextract.errors import KnowledgeError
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
        said = [self.css or self.xpath, *self.columns, self.pattern.pattern if self.pattern else ""]
        return ", ".join(f"'{part}'" for part in said if part) or "the whole"


@dataclass(frozen=True)
class Role:
    """The field that a selection fills, and the general extractors in whose place it stands."""

    field: Field
    extractors: tuple[InformationExtractor, ...]

    def __hash__(self) -> int:
        return hash((self.field, *(extractor.iri for extractor in self.extractors)))


@dataclass(frozen=True, eq=False)
class Selection:
    locators: tuple[Locator, ...] = (Locator(),)
    """The first that finds anything counts."""
    role: Role | None = None
    facet: str | None = None
    verbatim: bool | None = None
    """None where the text counts only if no recogniser finds anything in it."""
    optional: bool = False
    selects: tuple["Selection", ...] = ()
    records: tuple["Selection", ...] = ()

    @property
    def has_values(self) -> bool:
        """Without any, a site wrapper only says where the records are."""
        return bool(self.selects) or any(inner.has_values for inner in self.records)


@dataclass(frozen=True)
class SiteWrapper:
    iri: NamedNode
    wrapper: Wrapper
    address: re.Pattern[str] | None
    landmark: Selection | None
    page: Selection
    """What is selected from the page as a whole."""


def compile_site_wrapper(it: Resource, wrappers: Sequence[Wrapper]) -> SiteWrapper:
    refined = it.required(EX.refines)
    if (wrapper := next((wrapper for wrapper in wrappers if wrapper.iri == refined), None)) is None:
        raise it.triples.mistake(it.iri, f"refines {it.triples.short(refined)}, which is no ex:Wrapper")
    reader = _SelectionReader(it, wrapper)
    address, landmark = it.triples.one(it.iri, EX.addressMatches), it.triples.one(it.iri, EX.landmark)
    if address is None and landmark is None:
        raise reader.mistake("needs ex:addressMatches or ex:landmark, to know its pages")
    page = reader.selection(it.iri, ())
    if not page.selects and not page.records:
        raise reader.mistake("needs ex:selects or ex:records")
    return SiteWrapper(
        it.iri,
        wrapper,
        None if address is None else it.pattern(address),
        None if landmark is None else reader.selection(landmark, ()),
        page,
    )


class _SelectionReader:
    def __init__(self, site: Resource, wrapper: Wrapper) -> None:
        self._site = site
        self._triples = site.triples
        self._wrapper = wrapper

    def mistake(self, message: str) -> KnowledgeError:
        return self._triples.mistake(self._site.iri, message)

    def selection(self, node: Term, enclosing: tuple[Term, ...]) -> Selection:
        if node in enclosing:
            raise self.mistake(f"has a selection that is nested in itself: {self._triples.short(node)}")
        triples, within = self._triples, (*enclosing, node)
        others = [self.selection(other, within) for other in triples.objects(node, EX.otherwise)]
        facet = triples.named(node, EX.facet)
        selects = tuple(self.selection(inner, within) for inner in triples.objects(node, EX.selects))
        for inner in selects:
            if not (inner.role or inner.facet or inner.selects):
                raise self.mistake(f"selects {inner.locators[0]} for nothing: give it ex:readsAs")
        return Selection(
            (self._locator(node), *(locator for other in others for locator in other.locators)),
            self._role(triples.one(node, EX.readsAs)),
            local_name(facet) if facet else None,
            verbatim={"true": True, "false": False}.get(triples.text(node, EX.verbatim)),
            optional=triples.text(node, EX.optional) == "true",
            selects=selects,
            records=tuple(self.selection(inner, within) for inner in triples.objects(node, EX.records)),
        )

    def _locator(self, node: Term) -> Locator:
        selectors = [*self._triples.objects(node, EX.css), *self._triples.objects(node, EX.xpath)]
        if len(selectors) > 1:
            raise self.mistake(f"has two selectors in one selection: put {selectors[1]} in an ex:otherwise")
        css, xpath = self._triples.text(node, EX.css), self._triples.text(node, EX.xpath)
        try:
            trial = Selector(text="<p>", type="html")
            trial.css(css) if css else trial.xpath(xpath or ".")
        except (SelectorError, ValueError) as error:
            raise self.mistake(f"has a broken selector, {selectors[0]}: {error}") from None
        pattern = self._triples.one(node, EX.pattern)
        columns = tuple(column.value for column in self._triples.objects(node, EX.column))
        return Locator(css, xpath, columns, None if pattern is None else self._site.pattern(pattern))

    def _role(self, term: Term | None) -> Role | None:
        if term is None:
            return None
        for field in self._wrapper.fields:
            extractors = tuple(it for it in field.extractors if term in (field.iri, it.iri))
            if extractors or term == field.iri:
                return Role(field, extractors)
        short = self._triples.short
        raise self.mistake(f"reads as {short(term)}, which is no field or extractor of {short(self._wrapper.iri)}")
