"""The concepts that Turtle hands to a function, and the punctuation that parts a line."""

from bisect import bisect_left
from collections.abc import Sequence

from ontoextract.common.text import Span, fold
from ontoextract.recognizers.scene import Arguments, Datum, Scene


class Wording:
    """An argument that Turtle leaves out finds nothing."""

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
        found, starts = self._found.get(name) or self._look_up(name)
        return found[bisect_left(starts, span.start) : bisect_left(starts, span.end)]

    def at_start(self, name: str, span: Span) -> Datum | None:
        found, starts = self._found.get(name) or self._look_up(name)
        index = bisect_left(starts, span.start)
        return found[index] if index < len(starts) and starts[index] == span.start else None

    def fills(self, name: str, span: Span) -> bool:
        """Whether one mention is all of the span, but for a closing mark."""
        mention = self.at_start(name, span)
        return mention is not None and mention.end >= span.end - 1

    def terms(self, name: str) -> frozenset[str]:
        """Folded."""
        return frozenset(map(fold, self.scene.index.terms(self._arguments[name]) if name in self._arguments else ()))
