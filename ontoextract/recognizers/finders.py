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
        self._found: dict[str, tuple[Sequence[Datum], list[int]]] = {}

    def _look_up(self, name: str) -> tuple[Sequence[Datum], list[int]]:
        found = self.scene.find(self._arguments[name]) if name in self._arguments else ()
        self._found[name] = found, [datum.start for datum in found]
        return self._found[name]

    def within(self, name: str, span: Span) -> Sequence[Datum]:
        """Return the argument's data that start inside the span."""
        found, starts = self._found.get(name) or self._look_up(name)
        return found and found[bisect_left(starts, span.start) : bisect_left(starts, span.end)]

    def at_start(self, name: str, span: Span) -> Datum | None:
        """Return the argument's datum that starts where the span does, if there is one."""
        found, starts = self._found.get(name) or self._look_up(name)
        index = bisect_left(starts, span.start)
        return found[index] if index < len(starts) and starts[index] == span.start else None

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
