"""The second stage, recognition: run a domain's data extractors on a page, each when it is first needed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter

from cssselect import SelectorError
from pyoxigraph import Literal, NamedNode

from ontoextract.domain.extractors.declarations import Call, DataExtractor, Selector
from ontoextract.errors import PageTooLargeError
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.signal_tests import satisfying
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.excerpts import Excerpt
from ontoextract.page.size_limits import MAX_CANDIDATES
from ontoextract.rdf.namespaces import local_name
from ontoextract.recognizers.page_features import find_selected
from ontoextract.recognizers.registry import RECOGNIZERS
from ontoextract.recognizers.scene import Datum, Value

_START = attrgetter("start")


class PageWorkspace(Workspace):
    """The workspace of a whole page."""

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        if finder in self.fruitless:
            return ()
        rules = self.domain.extraction
        if finder in rules.lexicon.concepts:
            return super()._recognize(finder)
        extractor = rules.data_extractors.get(finder)  # Or else the finder is a field that is not filled yet.
        if not (data := self._extract(extractor) if extractor else ()):
            self.fruitless.add(finder)
        return data

    def _extract(self, extractor: DataExtractor) -> Sequence[Datum]:
        if not (data := list(islice(self.run(extractor), MAX_CANDIDATES + 1))):
            return data
        if len(data) > MAX_CANDIDATES:
            raise PageTooLargeError(f"candidates of {local_name(extractor.iri)}", MAX_CANDIDATES)
        if extractor.requirements:
            candidates = satisfying(extractor.requirements, list(map(Candidate, data)), self)
            data = [candidate.datum for candidate in candidates]
        if extractor.datatype:
            data = [datum.with_facets(value=Literal(datum.text, datatype=extractor.datatype)) for datum in data]
        data.sort(key=_START)
        return data

    def run(self, extractor: DataExtractor) -> Iterable[Datum]:
        """Return what the extractor finds, before its requirements are tested."""
        match extractor.means:
            case tuple() as finders:
                return chain.from_iterable(map(self.find, finders))
            case Call(function, arguments):
                if function not in RECOGNIZERS:
                    raise self.domain.triples.mistake(extractor.iri, f"calls an unknown function, '{function}'")
                return RECOGNIZERS[function](self, arguments)
            case Selector(css, xpath):
                try:
                    return list(find_selected(self.page, css, xpath))
                except (SelectorError, ValueError) as error:
                    raise self.domain.triples.mistake(extractor.iri, f"has a broken selector: {error}") from None
            case re.Pattern() as pattern:
                return _find_pattern(pattern, self.page.text)


class ExcerptWorkspace(PageWorkspace):
    """The workspace of a part of a page. Selectors refer to the whole page's tree, so they run there, once."""

    def __init__(self, excerpt: Excerpt, whole: Workspace, *, own_language: bool = False) -> None:
        super().__init__(excerpt.page, whole.domain, () if own_language else whole.languages)
        self._excerpt = excerpt
        self._whole = whole

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        extractor = self.domain.extraction.data_extractors.get(finder)
        if extractor and isinstance(extractor.means, Selector):
            return [inside for datum in self._whole.find(finder) if (inside := self._excerpt.to_excerpt(datum))]
        return super()._recognize(finder)


def _find_pattern(pattern: re.Pattern[str], text: str) -> Iterator[Datum]:
    """Yield a datum for each match. Each named group that took part becomes a facet and a trait."""
    for match in pattern.finditer(text):
        if not match[0]:
            continue
        if pattern.groupindex:
            groups = {name: value for name, value in match.groupdict().items() if value is not None}
            facets: dict[str, Value] = {"value": match[0], **groups}
            yield Datum(match.start(), match.end(), facets, dict.fromkeys(groups, 1.0))
        else:
            yield Datum(match.start(), match.end(), {"value": match[0]}, {})
