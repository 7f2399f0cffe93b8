"""What a recogniser sees, and what it gives."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal as OneOf
from typing import Protocol

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import Lexicon, Mention
from ontoextract.page.model import Page

Value = str | int | bool | Literal | NamedNode
_TERMS = (Literal, NamedNode)
Side = OneOf["before", "after", "around"]


class Unanchored(Protocol):
    """A datum whose year the page leaves out."""

    def anchored(self, day: date, side: Side) -> "Datum":
        """The datum in the year that puts it nearest to `day` on that side."""


@dataclass(unsafe_hash=True, slots=True)
class Datum(Span):
    """Something that was recognised, not yet given a role."""

    facets: Mapping[str, Value | tuple[Value, ...]] = field(default_factory=dict, compare=False)
    """Its parts, which Turtle names as `facet:…`. The one called `value` stands for the whole."""
    traits: Mapping[str, float] = field(default_factory=dict, compare=False)
    """What speaks for or against it, each from 0 to 1, for Turtle to weigh with `ex:trait`."""
    doubt: str | None = None
    """Why it has no single reading. If it wins a role, this is reported and nothing is stated."""
    unanchored: Unanchored | None = field(default=None, compare=False)
    parts: tuple["Datum", ...] = field(default=(), compare=False)
    """The items of a list. The list is scored as a whole, and each item is stated."""
    remark: str | None = None
    """What is odd about its text. If it wins a role, this is reported and the value is stated all the same."""

    @property
    def text(self) -> str:
        """Its value, as text."""
        value = self.facets.get("value", "")
        return value if type(value) is str else value.value if isinstance(value, _TERMS) else str(value)


class Scene:
    """A page with its languages and the concepts that it mentions."""

    def __init__(self, page: Page, lexicon: Lexicon, languages: tuple[str, ...] = ()) -> None:
        self.page = page
        self.languages = languages or lexicon.languages_of(page.text, page.language)
        self.index = lexicon.index(self.languages)
        self._mentions = self.index.scan(page.text)
        self._found: dict[NamedNode, Sequence[Datum]] = {}
        self._bounds: dict[NamedNode, tuple[list[int], list[int]]] = {}

    def find(self, finder: NamedNode) -> Sequence[Datum]:
        """What a concept or a data extractor finds, in the order of the text."""
        if (found := self._found.get(finder)) is None:
            found = self._found[finder] = self._recognize(finder)
        return found

    def within(self, finder: NamedNode, span: Span) -> Sequence[Datum]:
        """What it finds that starts inside the span."""
        starts, _ = self.bounds(finder)
        return self.find(finder)[bisect_left(starts, span.start) : bisect_left(starts, span.end)]

    def bounds(self, finder: NamedNode) -> tuple[list[int], list[int]]:
        """Where its data start, and where they end."""
        if (bounds := self._bounds.get(finder)) is None:
            spans = self._spans(finder)
            bounds = self._bounds[finder] = [it.start for it in spans], [it.end for it in spans]
        return bounds

    def _spans(self, finder: NamedNode) -> Sequence[Span | Mention]:
        """Most concepts are only ever asked where they are, which needs no data."""
        return self._mentions.of(finder) if finder in self._mentions else self.find(finder)

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        return [
            Datum(start, end, {"value": self.page.text[start:end] if meaning is None else meaning})
            for start, end, meaning in self._mentions.of(finder)
        ]


Arguments = Mapping[str, NamedNode]
"""The concepts or data extractors that Turtle hands to a function, by name."""

Recognizer = Callable[[Scene, Arguments], Iterable[Datum]]
"""Finds data anywhere in the page."""

Completer = Callable[[Scene, Arguments, Span], Iterable[Datum]]
"""Finds the data that a cue introduces, such as the list below it."""
