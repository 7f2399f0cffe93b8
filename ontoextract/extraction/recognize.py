"""The second stage, recognition: run a domain's data extractors on a page, each when it is first needed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import TypeVar

from cssselect import SelectorError
from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Call, DataExtractor, Selector
from ontoextract.domain.extractors.signals import needed_by
from ontoextract.domain.extractors.term_trie import Mention
from ontoextract.errors import PageTooLargeError
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.needs import ROLE_TRAITS
from ontoextract.extraction.scoring.signal_tests import satisfying
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.excerpts import Excerpt
from ontoextract.page.model import Page, Role
from ontoextract.page.size_limits import MAX_CANDIDATES
from ontoextract.rdf.namespaces import local_name
from ontoextract.recognizers.page_features import find_selected
from ontoextract.recognizers.registry import RECOGNIZERS
from ontoextract.recognizers.scene import Datum, Value

_START = attrgetter("start")
_Found = TypeVar("_Found")


class PageWorkspace(Workspace):
    """The workspace of a whole page."""

    def spans(self, finder: NamedNode) -> Sequence[Span | Mention]:
        if finder in self.lacking:
            return ()
        extractor = self.domain.extraction.data_extractors.get(finder)
        if extractor and isinstance(extractor.means, tuple) and not extractor.requirements:
            return sorted(_within_limit(chain.from_iterable(map(self.spans, extractor.means)), extractor), key=_START)
        return super().spans(finder)

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        if finder in self.lacking:
            return ()
        rules = self.domain.extraction
        if finder in rules.lexicon.concepts:
            return super()._recognize(finder)
        extractor = rules.data_extractors.get(finder)  # Or else the finder is a field that is not filled yet.
        if not (data := self._extract(extractor) if extractor else ()):
            self.lacking.add(finder)
        return data

    def _extract(self, extractor: DataExtractor) -> Sequence[Datum]:
        if not extractor.requirements:
            data = _within_limit(self.run(extractor), extractor)
        elif candidates := _within_limit(self._candidates_for(extractor), extractor):
            data = [candidate.datum for candidate in satisfying(extractor.requirements, candidates, self)]
        else:
            return ()
        if extractor.datatype:
            data = [datum.with_facets(value=Literal(datum.text, datatype=extractor.datatype)) for datum in data]
        data.sort(key=_START)
        return data

    def _candidates_for(self, extractor: DataExtractor) -> Iterable[Candidate]:
        """Return what the extractor's requirements are tested on."""
        means, needs = extractor.means, needed_by(extractor.requirements)
        if not self.lacking.isdisjoint(needs):
            return ()
        if isinstance(means, tuple):
            return chain.from_iterable(map(self.candidates_of, means))
        if isinstance(means, re.Pattern) and (traits := ROLE_TRAITS.keys() & needs):
            return map(Candidate, _as_data(_matches_in_role(means, ROLE_TRAITS[min(traits)], self.page)))
        return map(Candidate, self.run(extractor))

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
                return _as_data(pattern.finditer(self.page.text))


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


def _within_limit(found: Iterable[_Found], extractor: DataExtractor) -> list[_Found]:
    listed = list(islice(found, MAX_CANDIDATES + 1))
    if len(listed) > MAX_CANDIDATES:
        raise PageTooLargeError(f"candidates of {local_name(extractor.iri)}", MAX_CANDIDATES)
    return listed


def _matches_in_role(pattern: re.Pattern[str], role: Role, page: Page) -> Iterator[re.Match[str]]:
    """Yield the matches that start in a block with this role. The search ends with the last such block."""
    end = next((block.end for block in reversed(page.blocks) if block.role is role), -1)
    for match in pattern.finditer(page.text):
        if match.start() > end:
            break
        if page.block_at(match.start()).role is role:
            yield match


def _as_data(matches: Iterable[re.Match[str]]) -> Iterator[Datum]:
    """Yield a datum for each match that is not empty. Each named group that took part becomes a facet and a trait."""
    for match in matches:
        if not match[0]:
            continue
        if match.lastindex:
            groups = {name: value for name, value in match.groupdict().items() if value is not None}
            facets: dict[str, Value] = {"value": match[0], **groups}
            yield Datum(match.start(), match.end(), facets, dict.fromkeys(groups, 1.0))
        else:
            yield Datum(match.start(), match.end(), {"value": match[0]}, {})
