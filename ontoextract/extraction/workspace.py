"""The second stage, recognising: all that has been found on one page, each thing when it is first asked for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from operator import attrgetter

from cssselect import SelectorError
from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Call, DataExtractor, Selector
from ontoextract.domain.extractors.signals import InScope
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.comparisons import letters
from ontoextract.extraction.labels import Label, Labels
from ontoextract.extraction.outline import Outline
from ontoextract.extraction.scoring import meeting
from ontoextract.page.model import Page, Sentences
from ontoextract.page.size_limits import MAX_CANDIDATES, check_limit
from ontoextract.rdf.namespaces import WORDS, local_name
from ontoextract.recognizers.page_features import find_selected
from ontoextract.recognizers.registry import RECOGNIZERS
from ontoextract.recognizers.scene import Datum, Scene, Value

_START = attrgetter("start")


class Workspace(Scene):
    """A scene in which data extractors and filled fields are finders too."""

    def __init__(self, page: Page, domain: Domain, languages: tuple[str, ...] = ()) -> None:
        super().__init__(page, domain.extraction.lexicon, languages)
        self.domain = domain
        self.sentences = Sentences(page)
        self.page_tests: dict[InScope, float] = {}
        """How well each test holds whose scope is the same for all candidates."""
        self._labels: dict[NamedNode, Labels] = {}
        self._values: dict[NamedNode, set[str]] = {}

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.page)

    def labels(self, finder: NamedNode) -> Labels:
        if finder not in self._labels:
            cues = [cue for context in self.domain.extraction.contexts.get(finder, ()) for cue in self.find(context)]
            self._labels[finder] = Labels(self.page, self.sentences, self.find(finder), cues, self.find(WORDS.revision))
        return self._labels[finder]

    def label_of(self, candidate: Candidate) -> Label | None:
        return self.labels(candidate.finder).of(candidate.datum) if candidate.finder else None

    def values_of(self, finder: NamedNode) -> set[str]:
        """The letters and digits of each value."""
        if finder not in self._values:
            self._values[finder] = {letters(datum.text) for datum in self.find(finder)}
        return self._values[finder]

    def settle(self, field: NamedNode, data: Iterable[Datum]) -> bool:
        """Make a field's values known to other extractors, and tell whether they are new."""
        values = sorted(data, key=lambda datum: datum.start)
        if values == list(self.find(field)):
            return False
        self._found[field] = values
        self._bounds.pop(field, None)
        self._values.clear()
        self.page_tests.clear()
        for finder in self.domain.extraction.dependent_extractors.get(field, ()):
            for known in (self._found, self._bounds, self._labels):
                known.pop(finder, None)
        return True

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        if finder in self.domain.extraction.lexicon:
            return super()._recognize(finder)
        if (extractor := self.domain.extraction.data_extractors.get(finder)) is None:
            return []  # a field that is not filled yet
        data = list(islice(self._run(extractor), MAX_CANDIDATES + 1))
        check_limit(len(data), MAX_CANDIDATES, f"candidates of {local_name(finder)}")
        if extractor.requirements:
            data = [it.datum for it in meeting(extractor.requirements, list(map(Candidate, data)), self)]
        if extractor.datatype:
            data = [_typed(datum, extractor.datatype) for datum in data]
        return sorted(data, key=_START)

    def _run(self, extractor: DataExtractor) -> Iterable[Datum]:
        match extractor.means:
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
                return _matches(pattern, self.page.text)
            case finders:
                return (datum for finder in finders for datum in self.find(finder))


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[Datum]:
    """Named groups become facets, and also traits where they took part."""
    for match in pattern.finditer(text):
        groups = {name: value for name, value in match.groupdict().items() if value is not None}
        facets: dict[str, Value] = {"value": match[0], **groups}
        if match[0]:
            yield Datum(match.start(), match.end(), facets, dict.fromkeys(groups, 1.0))


def _typed(datum: Datum, datatype: NamedNode) -> Datum:
    return replace(datum, facets={**datum.facets, "value": Literal(str(datum.facets["value"]), datatype=datatype)})
