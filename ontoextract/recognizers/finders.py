"""Look up, by position, what the arguments of a recognizer find."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from pyoxigraph import NamedNode

from ontoextract.common.text import Span, fold
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.recognizers.scene import Arguments, Datum, Scene


class Finders:
    """The finders that Turtle passed to a function, by argument name. An omitted argument finds nothing."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self.scene = scene
        self.page = scene.page
        self._arguments = arguments
        self._starts: dict[str, list[int]] = {}

    def _starts_of(self, name: str) -> list[int]:
        self._starts[name] = self.scene.bounds(self._arguments[name])[0] if name in self._arguments else []
        return self._starts[name]

    def within(self, name: str, span: Span) -> Sequence[Datum]:
        """Return the argument's data that start inside the span."""
        starts = self._starts[name] if name in self._starts else self._starts_of(name)
        first = bisect_left(starts, span.start)
        if first == len(starts) or starts[first] >= span.end:
            return []
        return self.scene.sliced(self._arguments[name], first, bisect_left(starts, span.end, first))

    def at_start(self, name: str, span: Span) -> Datum | None:
        """Return the argument's datum that starts where the span does, if there is one."""
        starts = self._starts[name] if name in self._starts else self._starts_of(name)
        index = bisect_left(starts, span.start)
        if index == len(starts) or starts[index] != span.start:
            return None
        return self.scene.sliced(self._arguments[name], index, index + 1)[0]

    def covers(self, name: str, span: Span) -> bool:
        """Return whether one datum of the argument covers the span, except perhaps for its last character."""
        mention = self.at_start(name, span)
        return mention is not None and mention.end >= span.end - 1

    def terms(self, name: str) -> frozenset[str]:
        """Return the folded terms of the argument's concept."""
        if name not in self._arguments:
            return frozenset()
        return _folded_terms(self.scene.index, self._arguments[name])


@lru_cache(maxsize=1024)
def _folded_terms(index: ConceptIndex, concept: NamedNode) -> frozenset[str]:
    return frozenset(map(fold, index.terms(concept)))
